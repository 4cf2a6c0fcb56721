"""Runs `evoply compare` on every simulated surface, and tabulates the Elo that each set-up leaves.

Usage: python3 scripts/compare_surfaces.py --out results/surfaces.csv
"""

import argparse
import csv
import math
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean, geometric_mean, stdev

ROOT = Path(__file__).resolve().parent.parent
CUSTOMARY_SPSA = "spsa c=0.05 r=0.002"
# As in `evoply compare`: an exact hit must not zero a geometric mean.
LEAST_ELO_LEFT = 0.01
# Each surface's budget in games, dearest first.
BUDGETS = {
    "large": 10_000,
    "skewed-ridge": 20_000,
    "skewed": 40_000,
    "ridge": 20_000,
    "useless": 10_000,
    "coarse": 10_000,
    "bowl": 20_000,
    "bound": 20_000,
    "peaks": 10_000,
    "small": 6_000,
}

# For each set-up, the Elo left by each seed.
Trials = dict[str, list[float]]


def compare(args: argparse.Namespace, preset: str) -> Trials:
    with tempfile.TemporaryDirectory() as folder:
        games = max(2, round(BUDGETS[preset] * args.scale))
        command = [args.evoply, "compare", args.config, "--set", f"surface.preset={preset}"]
        command += ["--games", games, "--seeds", args.seeds, "--threads", 1, "--out", folder]
        done = subprocess.run([str(word) for word in command], capture_output=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr.decode())
        trials: Trials = {}
        with Path(folder, "trials.csv").open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                left = max(float(row["elo_left"]), LEAST_ELO_LEFT)
                trials.setdefault(row["name"], []).append(left)
        return trials


def ratio(ours: list[float], theirs: list[float]) -> str:
    """The geometric mean of paired ratios, with its 95% interval."""
    logs = [math.log(a / b) for a, b in zip(ours, theirs, strict=True)]
    mean, reach = fmean(logs), 1.96 * stdev(logs) / math.sqrt(len(logs))
    return f"{math.exp(mean):.2f} [{math.exp(mean - reach):.2f}, {math.exp(mean + reach):.2f}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evoply", type=Path, default=ROOT / "target/release/evoply")
    parser.add_argument("--config", type=Path, default=ROOT / "configs/compare-surfaces.toml")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every budget")
    parser.add_argument("--out", type=Path, help="also write the table as CSV")
    args = parser.parse_args()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        surfaces = list(pool.map(lambda preset: compare(args, preset), BUDGETS))
    pooled = {name: [left for trials in surfaces for left in trials[name]] for name in surfaces[0]}
    table = [["set-up", "all", *BUDGETS]]
    for name in pooled:
        means = [geometric_mean(trials[name]) for trials in [pooled, *surfaces]]
        table.append([name, *(f"{mean:.2f}" for mean in means)])

    print(f"Elo left, geometric mean of {args.seeds} seeds\n")
    for line in [table[0], ["---"] * len(table[0]), *table[1:]]:
        print("| " + " | ".join(line) + " |")
    grid = [name for name in pooled if name.startswith("spsa")]
    best = min(grid, key=lambda name: geometric_mean(pooled[name]))
    print()
    for role, name in [("customary", CUSTOMARY_SPSA), ("best", best)]:
        print(f"ga leaves {ratio(pooled['ga'], pooled[name])} times what {role} {name} leaves")
    if args.out:
        with args.out.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows(table)


if __name__ == "__main__":
    main()
