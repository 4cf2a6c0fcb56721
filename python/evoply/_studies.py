"""Studies: several optimisers on one budget, each with several seeds."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _native
from ._custom import Factory
from ._pairs import to_json
from ._runs import (
    Folder,
    Means,
    Referee,
    Rows,
    config_keys,
    interruptibly,
    take_optimiser,
    unused_folder,
)
from ._source import name_of

SetUp = str | Factory | Mapping[str, Any]
"""A built-in optimiser's name, a factory of your own, or keys that replace the config's."""


@dataclass(frozen=True)
class Study:
    """A study's figures. Each list has rows as `pandas.DataFrame` takes them."""

    folder: Path
    table: str
    """Elo at equal games, as in `table.txt`. It is what `print` shows."""
    summary: Rows = field(repr=False, compare=False)
    """For each set-up, its mean Elo, its lead over the baseline and its CPU time."""
    trials: Rows = field(repr=False)
    """For each set-up and seed, its Elo and its learning curve."""

    def __str__(self) -> str:
        return self.table


def compare(
    config: Mapping[str, Any] | Folder,
    optimisers: Mapping[str, SetUp] | Iterable[str | Factory] = (),
    seeds: int | None = None,
    out: Folder | None = None,
    *,
    baseline: str | None = None,
    referee: Referee | None = None,
    threads: int | None = None,
    rebuilt: bool = False,
    **keys: Any,
) -> Study:
    """Tunes a config with each optimiser and seed, and writes the tables and figures into `out`.

    Called again with that folder, it goes on with the study, and takes more optimisers, seeds or
    `games`. Without `optimisers`, the config's `variant` tables are compared.
    """
    if seeds is not None and seeds < 1:
        raise ValueError(f"`seeds` is how many to try; give 1 or more, not {seeds}")
    set_ups = _by_name(optimisers)
    options = {"seeds": seeds, "baseline": baseline, **keys}
    call = _call(config, set_ups, options)
    file, keys = config_keys(config, keys, referee)
    means, variants = Means.of(referee, threads, rebuilt), []
    for name, set_up in set_ups.items():
        table = dict(set_up) if isinstance(set_up, Mapping) else {"optimiser": set_up}
        if maker := take_optimiser(table, name):
            means.factories[name] = maker
        variants.append({**table, "name": name})
    folder = Path(out) if out is not None else unused_folder(file.stem if file else "study")
    text, design = to_json(keys), (to_json({"variant": variants}), seeds, baseline)
    found = json.loads(
        interruptibly(lambda: _native.compare(file, text, folder, design, call, means))
    )
    trials = [{"name": name, **trial} for name, own in found["trials"] for trial in own]
    return Study(folder, found["table"], found["summary"]["variants"], trials)


def _by_name(optimisers: Mapping[str, SetUp] | Iterable[str | Factory]) -> dict[str, SetUp]:
    if isinstance(optimisers, str) or not isinstance(optimisers, Iterable):
        raise TypeError('give `optimisers` as a dict, as in {"mine": MyGA, "ga": "ga"}')
    if isinstance(optimisers, Mapping):
        named = [(str(name), set_up) for name, set_up in optimisers.items()]
    else:
        named = [(one if isinstance(one, str) else name_of(one), one) for one in optimisers]
    names = [name for name, _ in named]
    if not all(name.strip() and names.count(name) == 1 for name in names):
        raise ValueError(f"each optimiser needs a name of its own, but these are {names}")
    return dict(named)


def _call(config: object, set_ups: dict[str, SetUp], options: dict[str, Any]) -> str:
    """The Python that repeats a study, for its report."""

    def shown(value: object) -> str:
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{key!r}: {shown(item)}" for key, item in value.items()) + "}"
        if isinstance(value, os.PathLike):
            return repr(os.fspath(value))
        return name_of(value) if callable(value) else repr(value)

    named = [f"{key}={shown(value)}" for key, value in options.items() if value is not None]
    return f"evoply.compare({', '.join([shown(config), shown(set_ups), *named])}, out='repeat')"
