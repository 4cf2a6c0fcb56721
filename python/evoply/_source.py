"""What can be told of an optimiser from its factory: a name, and whether it has been edited."""

import functools
import hashlib
import inspect
from collections.abc import Iterator


def name_of(factory: object) -> str:
    if isinstance(factory, functools.partial):
        return name_of(factory.func)
    name: str = getattr(factory, "__name__", type(factory).__name__)
    return name if name.isidentifier() else "custom"


def code_hash(factory: object) -> str:
    return hashlib.sha256("\n".join(_texts(factory)).encode(errors="replace")).hexdigest()


def _texts(thing: object) -> Iterator[str]:
    """Source code and plain arguments. Nothing here differs from one process to the next."""
    if isinstance(thing, int | float | str):
        yield repr(thing)
    elif isinstance(thing, functools.partial):
        yield from _texts([thing.func, thing.args, thing.keywords])
    elif isinstance(thing, dict):
        yield from _texts(sorted(thing.items(), key=lambda item: str(item[0])))
    elif isinstance(thing, list | tuple):
        for item in thing:
            yield from _texts(item)
    elif inspect.isclass(thing):
        for base in thing.__mro__[:-1]:
            # A notebook keeps the source of methods, but not of their class.
            methods = filter(inspect.isfunction, vars(base).values())
            yield _source(base) or base.__name__ + "".join(map(_source, methods))
    elif inspect.isfunction(thing):
        # A lambda's source is its whole line, which may well hold the number of seeds.
        yield "" if thing.__name__ == "<lambda>" else _source(thing)
        classes = filter(inspect.isclass, map(thing.__globals__.get, thing.__code__.co_names))
        yield from _texts([thing.__code__.co_consts, thing.__defaults__, *classes])


def _source(code: object) -> str:
    try:
        return inspect.getsource(code)  # type: ignore[arg-type]
    except (OSError, TypeError):
        return ""
