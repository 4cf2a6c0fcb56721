"""Random playouts and UCT on 5x5 Dots and Boxes, against OpenSpiel's C++ code.

Both sides start from the empty board, run on one thread and are timed by the clock, in turns.
Each timed OpenSpiel call does thousands of playouts, so Python adds nothing to its time.
"""

import argparse
import importlib
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from statistics import median
from typing import Any

ROUNDS = 5
# The size of the searches that `evoply bench` times.
SIMULATIONS = 20_000
EXPLORATION = 2.0
MEMORY_MB = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """OpenSpiel needs no path: it is measured if this Python can import it."""


def openspiel_rate(pyspiel: Any, simulations: int, playouts_each: int, seed: int) -> float:
    """Playouts a second in one search."""
    game = pyspiel.load_game("dots_and_boxes", {"num_rows": 5, "num_cols": 5})
    evaluator = pyspiel.RandomRolloutEvaluator(playouts_each, seed)
    bot = pyspiel.MCTSBot(game, evaluator, EXPLORATION, simulations, MEMORY_MB, False, seed, False)
    state = game.new_initial_state()
    began = time.perf_counter()
    root = bot.mcts_search(state)
    return int(root.explore_count) * playouts_each / (time.perf_counter() - began)


def measure(args: argparse.Namespace) -> Iterator[tuple[str, float, float]]:
    """Yields the median rates of several rounds."""
    try:
        pyspiel = importlib.import_module("pyspiel")
    except ImportError:
        print(
            "skipping Dots and Boxes: `pip install open_spiel` to compare",
            file=sys.stderr,
        )
        return
    command = [
        str(args.evoply),
        "bench",
        "--json",
        "--seconds",
        str(max(args.scale / 2, 0.01)),
    ]
    playouts, simulations = [], []
    for seed in range(ROUNDS):
        ours = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        # Python cannot call the rollout evaluator, but a search of two simulations is only that.
        theirs = openspiel_rate(pyspiel, 2, max(int(5000 * args.scale), 100), seed)
        playouts.append((ours["dots_playouts_per_s"], theirs))
        theirs = openspiel_rate(pyspiel, max(int(SIMULATIONS * min(args.scale, 1)), 200), 1, seed)
        simulations.append((ours["dots_uct_simulations_per_s"], theirs))
    for what, rates in (
        ("random playouts", playouts),
        ("UCT simulations", simulations),
    ):
        yield (
            f"Dots 5x5 {what} a second, against OpenSpiel",
            median(rate[0] for rate in rates),
            median(rate[1] for rate in rates),
        )
