"""Tunes a game engine's evaluation weights with a genetic algorithm, and proves the gain."""

from ._custom import CustomOptimiser
from ._optimiser import Optimiser
from ._pairs import Pairing
from ._runs import Run, load, resume, tune
from ._studies import Study, compare

__all__ = [
    "CustomOptimiser",
    "Optimiser",
    "Pairing",
    "Run",
    "Study",
    "compare",
    "load",
    "resume",
    "tune",
]
