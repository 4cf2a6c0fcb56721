"""Tunes a game engine's evaluation weights with a genetic algorithm, and proves the gain."""

from ._optimiser import Optimiser
from ._pairs import Pairing
from ._runs import Run, load, resume, tune

__all__ = ["Optimiser", "Pairing", "Run", "load", "resume", "tune"]
