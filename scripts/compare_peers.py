"""The Elo that evoply's `ga`, Optuna and a DEAP GA leave on the simulated surfaces, at equal games.

Usage: python3 scripts/compare_peers.py, with evoply's wheel, optuna and deap installed.
The peers maximise the score against the starting weights. Each is given the best, for each surface,
of three numbers of games a trial, and the better of two answers: its best trial, and the mean of its
best tenth or its last population.
"""

import argparse
import json
import random
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from statistics import fmean, geometric_mean
from typing import Any

import evoply
import optuna
from compare_surfaces import BUDGETS, LEAST_ELO_LEFT
from deap import algorithms, base, creator, tools  # type: ignore[import-untyped]
from evoply._native import Surface

Answers = list[list[float]]
Score = Callable[[Sequence[float]], float]
POPULATION = 30
# Those of up to 12 weights. Optuna needs many minutes for each of the others.
QUICK = ["small", "peaks", "bowl", "bound", "skewed"]

creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Member", list, fitness=creator.Fitness)


def by_evoply(surface: Surface, games: int, seed: int) -> list[float]:
    tables = [dict(zip(("name", "start", "min", "max"), row)) for row in surface.parameters()]
    ga = evoply.Optimiser(tables, games=games, seed=seed)
    while pairings := ga.ask():
        ga.tell(surface.play([*p.a.values()], [*p.b.values()], p.seed) for p in pairings)
    return [*ga.weights.values()]


def centre(points: Sequence[Sequence[float]]) -> list[float]:
    return [round(fmean(values)) for values in zip(*points)]


def by_optuna(surface: Surface, score: Score, trials: int, seed: int) -> Answers:
    rows = surface.parameters()
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({name: int(start) for name, start, _, _ in rows})
    study.optimize(
        lambda it: score(
            [it.suggest_int(name, int(low), int(high)) for name, _, low, high in rows]
        ),
        trials,
    )
    ranked = [[*it.params.values()] for it in sorted(study.trials, key=lambda it: -(it.value or 0))]
    return [ranked[0], centre(ranked[: max(2, trials // 10)])]


def by_deap(surface: Surface, score: Score, trials: int, seed: int) -> Answers:
    """DEAP's usual operators. Every member plays in every generation, since results are noisy."""
    random.seed(seed)
    start, top = [row[1] for row in surface.parameters()], surface.parameters()[0][3]
    box: Any = base.Toolbox()
    box.register("mate", tools.cxBlend, alpha=0.5)
    box.register("mutate", tools.mutGaussian, mu=0, sigma=0.1 * top, indpb=0.2)
    members = [
        creator.Member(random.gauss(value, 0.1 * top) for value in start) for _ in range(POPULATION)
    ]
    for generation in range(trials // POPULATION):
        if generation:
            members = algorithms.varAnd(tools.selTournament(members, POPULATION, 3), box, 0.5, 0.2)
        for member in members:
            member[:] = [min(max(round(value), 0), top) for value in member]
            member.fitness.values = (score(member),)
    return [tools.selBest(members, 1)[0], centre(members)]


def left(surface: Surface, weights: Sequence[float]) -> float:
    return max(-surface.elo(weights), LEAST_ELO_LEFT)


def peer(
    method: Callable[[Surface, Score, int, int], Answers],
    surfaces: list[Surface],
    games: int,
    trial_counts: list[int],
) -> float:
    def run(surface: Surface, trials: int, seed: int) -> list[float]:
        start, rng = [row[1] for row in surface.parameters()], random.Random(seed)

        def score(weights: Sequence[float]) -> float:
            pairs = range(games // trials // 2)
            return fmean(fmean(surface.play(weights, start, rng.getrandbits(31))) for _ in pairs)

        return [left(surface, answer) for answer in method(surface, score, trials, seed)]

    by_setting = (
        [run(surface, trials, seed) for seed, surface in enumerate(surfaces, 1)]
        for trials in trial_counts
    )
    return min(geometric_mean(answer) for runs in by_setting for answer in zip(*runs))


def row(preset: str, seed_count: int) -> list[float]:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    games, seeds = BUDGETS[preset], range(1, seed_count + 1)
    surfaces = [Surface(json.dumps({"preset": preset, "seed": seed})) for seed in seeds]
    return [
        geometric_mean(left(it, by_evoply(it, games, seed)) for seed, it in zip(seeds, surfaces)),
        peer(by_optuna, surfaces, games, [40, 100, 250]),
        peer(by_deap, surfaces, games, [300, 1000, 3000]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--surfaces", nargs="+", choices=BUDGETS, default=QUICK)
    parser.add_argument("--evoply", help="ignored; the installed wheel is used")
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        rows = list(pool.map(row, args.surfaces, repeat(args.seeds)))
    print(f"Elo left, geometric mean of {args.seeds} seeds\n")
    print("| Surface | Games | `ga` | Optuna | DEAP |\n| --- | --: | --: | --: | --: |")
    for preset, cells in zip(args.surfaces, rows):
        print(f"| {preset} | {BUDGETS[preset]} | " + " | ".join(f"{it:.1f}" for it in cells) + " |")
    means = [geometric_mean(column) for column in zip(*rows)]
    print("| Geometric mean | | " + " | ".join(f"{it:.1f}" for it in means) + " |")
    print("| `ga` over it | | | " + " | ".join(f"{means[0] / it:.2f}" for it in means[1:]) + " |")


if __name__ == "__main__":
    main()
