"""Writes data/truth/curves.csv: the true Elo at each point of learning curves on surfaces.

Usage: python3 scripts/record_curves.py EVOPLY > data/truth/curves.csv
"""

import csv
import subprocess
import sys
import tempfile
from itertools import cycle, groupby
from pathlib import Path

PRESETS = "bowl small ridge skewed skewed-ridge useless bound coarse peaks large"
BUDGETS = (16000, 6000, 30000)
POINTS = 10


def curve_points(generations: list[dict[str, str]], budget: int) -> list[dict[str, str]]:
    """The generations in which a real game's run would measure its curve."""
    points, before = [], 0
    for done, row in enumerate(generations):
        marks = int(POINTS * (int(row["games"]) / budget) ** (1 / 3))
        if min(before, done) != min(marks, done + 1) or row is generations[-1]:
            points.append(row)
        before = marks
    return points


def main(evoply: str) -> None:
    print("run,games,elo")
    for preset, budget in zip(PRESETS.split(), cycle(BUDGETS)):
        with tempfile.TemporaryDirectory() as folder:
            config, study = Path(folder, "c.toml"), Path(folder, "study")
            config.write_text(
                f"game = 'surface'\ngames = {budget}\nseed = 11\nverdict.games = 2\n"
                f"surface = {{ preset = '{preset}', seed = 2 }}\n"
            )
            flags = ["--optimisers", "ga,spsa,cmaes,ga-textbook", "--seeds", "1", f"--out={study}"]
            subprocess.run([evoply, "compare", config, *flags], check=True, capture_output=True)
            rows = csv.DictReader((study / "generations.csv").read_text().splitlines())
            for name, generations in groupby(rows, lambda row: row["name"]):
                for row in curve_points(list(generations), budget):
                    print(f"{name} on {preset},{row['games']},{float(row['elo']):.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
