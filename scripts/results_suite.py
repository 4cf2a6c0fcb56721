"""The suite of real tasks by which a change to the GA or the learner is judged."""

import csv
import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev

from measuring import CONFIGS
from results_engine import Engine
from results_outside import AT_DEPTH_2
from results_tuning import Bench, write_table

# The first is the customary one. Which is best differs from task to task.
SPSA = [(0.05, 0.002), (0.05, 0.015), (0.1, 0.006), (0.15, 0.006)]
ALONE = "ga.learn = false\n"
OTHERS = {name: f"optimiser = '{name}'\n" for name in ("td", "ga-textbook", "cmaes", "texel")}
ABLATIONS = {
    "results alone, no crossover": f"{ALONE}ga.crossover_rate = 0.0\n",
    "results alone, no mutation": f"{ALONE}ga.mutation_rate = 0.0\n",
    "results alone, random seeding": f"{ALONE}ga.seeding = 'uniform'\n",
}
# At these budgets, so many cores leave a run its fewest generations. The last row gets there by members.
MANY_CORES = {
    "ga, 256 cores": "ga.cores = 256\n",
    "results alone, 256 cores": f"{ALONE}ga.cores = 256\n",
    "results alone, 12 large generations": f"{ALONE}ga.generations = 12\n",
}
JUDGING = "[curve]\npoints = 0\n[verdict]\ngames = {}\nstep_games = 0\ndeeper_games = 2\n"


@dataclass(frozen=True)
class Yardstick:
    """A player that the results meet, where the start is too weak to tell good weights apart."""

    name: str
    game: str
    player: str
    pairs: int


@dataclass(frozen=True)
class Task:
    config: Callable[[Bench, Engine], str]
    games: int
    judging_games: int = 2000
    seeds: int = 5
    # SPSA has no use for the lower rungs of a ladder.
    top_rung: str = "sparring.depth = 2\n"
    more_set_ups: tuple[dict[str, str], ...] = ()
    yardstick: Yardstick | None = None


def shipped(name: str, before: str = "", after: str = "") -> Callable[[Bench, Engine], str]:
    """A shipped config without its curve and verdict."""

    def text(_bench: Bench, _engine: Engine) -> str:
        config = (CONFIGS / f"{name}.toml").read_text().replace('"../', f'"{CONFIGS.parent}/')
        return before + re.sub(r"\[(curve|verdict)\]\n(.+\n)+", "", config) + after

    return text


def search_options(bench: Bench, engine: Engine) -> str:
    listed = engine.config(bench, "author.toml").read_text()
    return f"target = 'nodes=1000'\n{listed}[sparring]\nnodes = 1000\n"


TASKS = {
    "dots": Task(shipped("dots"), 8000, more_set_ups=(OTHERS, ABLATIONS)),
    "dots-zeros": Task(
        shipped("dots", after="[weights]\nstart = 'zero'\n"),
        4000,
        more_set_ups=(ABLATIONS, MANY_CORES),
        yardstick=Yardstick("the hand-set weights", "dots", "alphabeta:depth=2", 1000),
    ),
    "kalah": Task(shipped("referee"), 6000, more_set_ups=(MANY_CORES,)),
    "xiangqi": Task(shipped("xiangqi"), 10_000, more_set_ups=(MANY_CORES,)),
    "sirius": Task(search_options, 4000, 600, 3, top_rung="", more_set_ups=(ABLATIONS,)),
    "toga2": Task(
        shipped("toga2", before=AT_DEPTH_2),
        1000,
        100,
        3,
        yardstick=Yardstick("its defaults", "chess", f"@{CONFIGS / 'toga2-defaults.toml'}", 300),
    ),
}


def set_ups(task: Task) -> dict[str, str]:
    """Each one's keys, as a `[[variant]]` holds them."""
    found = {"ga": "", "results alone": ALONE}
    for c_end, r_end in SPSA:
        steps = f"optimiser = 'spsa'\nspsa = {{ c_end = {c_end}, r_end = {r_end} }}\n"
        found[f"spsa c={c_end} r={r_end}"] = steps + task.top_rung
    for more in task.more_set_ups:
        found |= more
    return found


def study(bench: Bench, task: Task, config: str, label: str) -> Path:
    """A study of one set-up. One that is there already is used again."""
    folder = bench.runs / re.sub(r"[^\w.]+", "-", label)
    if not folder.exists():
        flags = ["--games", task.games, "--seeds", task.seeds, "--out", folder]
        bench.json("compare", bench.file(f"{folder.name}.toml", config), *flags)
    bench.json("resume", folder)
    return folder


def over_start(folder: Path) -> list[float]:
    with (folder / "trials.csv").open() as file:
        return [float(row["elo"]) for row in csv.DictReader(file)]


def over_yardstick(bench: Bench, yardstick: Yardstick, folder: Path) -> list[float]:
    stored, player = folder / "yardstick.json", yardstick.player
    if not stored.exists():
        tuned = [f"{player},weights={run}" for run in sorted(folder.glob("trials/*/seed-*"))]
        matches = [bench.match(yardstick.game, it, player, yardstick.pairs) for it in tuned]
        stored.write_text(json.dumps([match["elo"] for match in matches]))
    return [float(elo) for elo in json.loads(stored.read_text())]


def cells(seeds: list[float]) -> str:
    error = stdev(seeds) / math.sqrt(len(seeds))
    return f"{fmean(seeds):+.0f} ± {error:.0f} | {', '.join(f'{seed:+.0f}' for seed in seeds)}"


def suite(bench: Bench, engine: Engine, tasks: list[str], chosen: str, factor: int) -> None:
    """Writes a table for each task, of the set-ups whose names match the pattern `chosen`."""
    for name in tasks:
        task, rows = replace(TASKS[name], games=factor * TASKS[name].games), []
        title = name if factor == 1 else f"{name}-times-{factor}"
        base = task.config(bench, engine) + JUDGING.format(task.judging_games)
        for set_up, keys in set_ups(task).items():
            if re.fullmatch(chosen, set_up):
                config = f"{base}[[variant]]\nname = {json.dumps(set_up)}\n{keys}"
                folder = study(bench, task, config, f"suite {title} {set_up}")
                rows.append(f"{set_up} | {cells(over_start(folder))}")
                if task.yardstick:
                    rows[-1] += f" | {cells(over_yardstick(bench, task.yardstick, folder))}"
        opponents = ["the start", *([task.yardstick.name] if task.yardstick else [])]
        header = " | ".join(f"Elo over {opponent} | Seeds from 1" for opponent in opponents)
        write_table(f"suite/{title}.md", f"{task.games:,} games | {header}", rows)
