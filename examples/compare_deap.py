"""Compares the GA of deap_ga.py with evoply's own, over 10 seeds on Dots and Boxes.

Usage: pip install . deap && python examples/compare_deap.py runs/deap-study [GAME [GAMES]]

If it is stopped or killed, run it again: it goes on, and ends with the same table.
"""

import argparse

import evoply
from deap_ga import DeapGA

parser = argparse.ArgumentParser()
parser.add_argument("out")
parser.add_argument("game", nargs="?", default="dots")
parser.add_argument("games", nargs="?", type=int, default=4000)
arguments = parser.parse_args()

config = {"game": arguments.game, "games": arguments.games}
study = evoply.compare(config, optimisers={"DEAP": DeapGA, "ga": "ga"}, seeds=10, out=arguments.out)
print(study.table)
print(f"See table.tex, comparison.svg and report.html in {study.folder}.")
