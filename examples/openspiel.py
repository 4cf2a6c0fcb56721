"""Tunes a one-ply Othello player in OpenSpiel, from weights that are all zero.

Usage: pip install . open_spiel && python examples/openspiel.py runs/othello
"""

import random
import sys
from typing import Any

import evoply
import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

GAME = pyspiel.load_game("othello")
RANDOM_PLIES = 4


def ring(square: int) -> str:
    """One name for the squares that the board's symmetries swap."""
    near, far = sorted(min(line, 7 - line) for line in divmod(square, 8))
    return f"square_{near}{far}"


RINGS = [ring(square) for square in range(64)]


def choose(state: Any, weights: dict[str, float], rng: random.Random) -> int:
    """The move onto the best square. Action 64 is a pass, and is then the only one."""
    moves: list[int] = state.legal_actions()
    return max(moves, key=lambda move: weights[RINGS[move % 64]] + 10 * rng.random())


def play(a: dict[str, float], b: dict[str, float], seed: int) -> list[float]:
    scores = []
    for side_of_a in (0, 1):
        state, rng = GAME.new_initial_state(), random.Random(seed)
        for _ in range(RANDOM_PLIES):
            state.apply_action(rng.choice(state.legal_actions()))
        while not state.is_terminal():
            state.apply_action(choose(state, a if state.current_player() == side_of_a else b, rng))
        scores.append((state.returns()[side_of_a] + 1) / 2)
    return scores


if __name__ == "__main__":
    weights = [{"name": name, "start": 0, "min": -50, "max": 50} for name in sorted(set(RINGS))]
    run = evoply.tune({"games": 4000, "parameter": weights}, out=sys.argv[1], referee=play)
    assert run.verdict
    print(run.weights, "{verdict}: {elo:+.0f} Elo".format(**run.verdict), sep="\n")
