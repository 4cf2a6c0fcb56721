"""A genetic algorithm made of DEAP's operators, as an optimiser for evoply.

Usage: pip install . deap && python examples/deap_ga.py runs/deap
"""

import sys
from typing import Any

import evoply
from deap import algorithms, base, creator, tools  # type: ignore[import-untyped]

creator.create("Score", base.Fitness, weights=(1.0,))
creator.create("Member", list, fitness=creator.Score)
Weights = dict[str, float]


class DeapGA:
    def __init__(self, parameters: list[dict[str, Any]], games: int, seed: int) -> None:
        self.names, start, low, up = (
            [p[key] for p in parameters] for key in ("name", "start", "min", "max")
        )
        self.toolbox = box = base.Toolbox()
        box.register("mate", tools.cxUniform, indpb=0.5)
        box.register("mutate", tools.mutPolynomialBounded, eta=10, low=low, up=up, indpb=0.3)
        # evoply has seeded the `random` module, from which DEAP draws.
        self.population = [box.mutate(creator.Member(start))[0] for _ in range(100)]

    def ask(self) -> list[tuple[Weights, Weights]]:
        """Each member plays a pair of games against the population's mean."""
        mean = self.weights
        return [(dict(zip(self.names, member)), mean) for member in self.population]

    def tell(self, scores: list[float]) -> None:
        for member, score in zip(self.population, scores):
            member.fitness.values = (score,)
        parents = tools.selTournament(self.population, len(self.population), tournsize=2)
        self.population = algorithms.varAnd(parents, self.toolbox, cxpb=0.9, mutpb=0.3)

    @property
    def weights(self) -> Weights:
        columns = zip(*self.population)
        return {name: sum(column) / len(column) for name, column in zip(self.names, columns)}


if __name__ == "__main__":
    run = evoply.tune({"game": "dots", "games": 4000}, out=sys.argv[1], optimiser=DeapGA)
    assert run.verdict
    print("{verdict}: {elo:+.0f} Elo".format(**run.verdict))
