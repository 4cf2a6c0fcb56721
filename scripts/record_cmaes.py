"""Records updates of the `cma` package, against which a test checks evoply's CMA-ES.

Usage: python scripts/record_cmaes.py > data/truth/cmaes.json   (needs `cma` and `numpy`)
"""

import importlib
import json
from typing import Any


def record(size: int, population: int, generations: int) -> dict[str, Any]:
    """Minimises a tilted, ill-conditioned bowl, noting each generation and its effect."""
    cma = importlib.import_module("cma")
    start, sigma = [0.5] * size, 0.2
    options = {
        "popsize": population,
        "CMA_active": False,
        "CMA_mirrors": 0,
        "updatecovwait": 0,
        "seed": 1,
        "verbose": -9,
    }
    strategy = cma.CMAEvolutionStrategy(start, sigma, options)
    # The package's damping varies from version to version; this is the tutorial's.
    control = strategy.adapt_sigma.initialize(strategy)
    excess = ((strategy.sp.weights.mueff - 1) / (size + 1)) ** 0.5 - 1
    control.damps = 1 + control.cs + 2 * max(0, excess)
    first = rounded(strategy.sm.C.flatten())
    updates = []
    for _ in range(generations):
        points = strategy.ask()
        losses = [
            sum((i + 1) * (x + point[0]) ** 2 for i, x in enumerate(point)) for point in points
        ]
        order = sorted(range(population), key=losses.__getitem__)
        ranked = [rounded(points[index]) for index in order]
        strategy.tell(points, losses)
        covariance = strategy.sigma**2 * strategy.sm.C
        updates.append(
            {
                "ranked": ranked,
                "mean": rounded(strategy.mean),
                "covariance": rounded(covariance.flatten()),
            }
        )
    return {"start": start, "sigma": sigma, "covariance": first, "updates": updates}


def rounded(values: Any) -> list[float]:
    return [round(float(value), 11) for value in values]


if __name__ == "__main__":
    print(json.dumps([record(8, 10, 6), record(7, 40, 3)], separators=(",", ":")))
