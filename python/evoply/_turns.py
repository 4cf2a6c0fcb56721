"""Users' optimisers take turns, each with its own state of the global random generators.

Libraries such as DEAP draw from the `random` module. Without this, trials that run side by side
would take each other's numbers, and a resumed run would go another way than an unbroken one.
"""

import ctypes
import functools
import importlib
import random
import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
States = dict[str, Any]

_lock = threading.Lock()
_busy_thread: int | None = None


@functools.cache
def _numpy_random() -> Any:
    """It is loaded if it is installed, since an optimiser may import it in the middle of a turn."""
    try:
        return importlib.import_module("numpy.random")
    except ImportError:
        return None


def _get_states() -> States:
    states: States = {"random": random.getstate()}
    if numpy := _numpy_random():
        states["numpy"] = numpy.get_state(legacy=False)
        words = states["numpy"]["state"]
        # A list is set several times faster than an array, and is unpickled without NumPy.
        if "key" in words:
            words["key"] = words["key"].tolist()
    return states


def _set_states(states: States) -> None:
    random.setstate(states["random"])
    if (numpy := _numpy_random()) and "numpy" in states:
        numpy.set_state(states["numpy"])


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy := _numpy_random():
        numpy.seed(seed % 2**32)


class Turns:
    """One optimiser's turns. The caller's generators are left as they were."""

    def __init__(self, seed: int) -> None:
        self.states: States = {}
        self.take(lambda: _seed(seed))

    def take(self, work: Callable[[], T], keeps_draws: bool = True) -> T:
        global _busy_thread
        with _lock:
            callers = _get_states()
            try:
                _set_states(self.states or callers)
                _busy_thread = threading.get_ident()
                return work()
            finally:
                _busy_thread = None
                if keeps_draws:
                    self.states = _get_states()
                _set_states(callers)


def interrupt_turn() -> None:
    """Raises `KeyboardInterrupt` in any optimiser at work. Ctrl-C reaches only the main thread."""
    if (thread := _busy_thread) is not None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt)
        )
