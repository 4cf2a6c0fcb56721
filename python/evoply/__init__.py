"""Tunes a game engine's evaluation weights with a genetic algorithm, and proves the gain."""

from ._custom import CustomOptimiser
from ._optimiser import Optimiser
from ._pairs import Pairing
from ._referee import Game, Player, Referee
from ._runs import Run, load, resume, tune
from ._studies import Study, compare

__all__ = [
    "CustomOptimiser",
    "Game",
    "Optimiser",
    "Pairing",
    "Player",
    "Referee",
    "Run",
    "Study",
    "compare",
    "load",
    "resume",
    "tune",
]
