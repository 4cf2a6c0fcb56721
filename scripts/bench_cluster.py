"""A Slurm run against a local one, and an estimate of the driver's limit on a large cluster.

The first part needs root, for `slurm-sandbox`. In the second, this file stands in for `srun`: its
workers play nothing and only wait, so that what is measured is the driver's own cost.
"""

import argparse
import heapq
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import measuring
from measuring import SHORT_VERDICT

PAIRS_A_ROUND_AND_CORE = 4
LONG_RUN_GAMES = 50_000


class Node(NamedTuple):
    cores: int
    pair_seconds: float
    # The standard deviation of the logarithm of a pair's time.
    variation: float


# About a depth-3 Xiangqi pair; the cheaper the games, the sooner the driver is the limit.
QUICK = Node(50, 0.02, 0.0)
# About an engine's pair on the lowest rung, where a generation waits for its longest games.
ENGINE = Node(32, 0.3, 0.3)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--slurm", action="store_true", help="also start a real Slurm, as root")


def stand_in(evoply: str, node: Node) -> None:
    """Greets as the real worker would, then answers each batch after the time it would take."""
    subprocess.run([evoply, "worker", "--threads=1"], stdin=subprocess.DEVNULL, check=True)
    idle = {"moves": 0, "nodes": 0, "nanos": 0, "longest_nanos": 0, "overruns": 0}
    pair = {"half_points": [2, 0], "cost": [idle, idle], "faults": [], "transcripts": []}
    result = json.dumps({"Ok": pair | {"busy_nanos": "NANOS", "cpu_nanos": "NANOS"}})
    free_at, speaking = [0.0] * node.cores, threading.Lock()

    def answer(number: str, results: list[str]) -> None:
        with speaking:
            print(f'{{"done":{{"id":{number},"results":[{",".join(results)}]}}}}', flush=True)

    for line in sys.stdin:
        if line.startswith('{"batch"'):
            now = last = time.monotonic()
            results = []
            for _ in range(line.count('"entrants"')):
                seconds = node.pair_seconds * random.lognormvariate(0, node.variation)
                heapq.heapreplace(free_at, end := max(now, free_at[0]) + seconds)
                last = max(last, end)
                results.append(result.replace('"NANOS"', str(int(seconds * 1e9))))
            threading.Timer(last - now, answer, [line[15 : line.index(",")], results]).start()


def on_stand_ins(
    args: argparse.Namespace, folder: Path, node: Node, cores: int, games: int, ga_keys: str
) -> Path:
    """A run whose workers only wait."""
    nodes, about_node = cores // node.cores, " ".join(map(str, node))
    scripts = {
        "srun": f'exec "{sys.executable}" "{Path(__file__).resolve()}" "{args.evoply}" {about_node}',
        "scontrol": f"seq {nodes}",
    }
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    config, run = folder / "config.toml", Path(tempfile.mkdtemp(dir=folder)) / "run"
    config.write_text(
        f"game = 'xiangqi'\ngames = {games}\n{SHORT_VERDICT}"
        f"[ga]\nseeding = 'uniform'\nlearn = false\n{ga_keys}\n"
    )
    job = [f"PATH={folder}:{os.environ['PATH']}", "SLURM_JOB_ID=1", "SLURM_JOB_NODELIST=any"]
    job.append(f"SLURM_JOB_CPUS_PER_NODE={node.cores}(x{nodes})")
    measuring.run("env", *job, args.evoply, "tune", config, "--out", run, "--cluster", "slurm")
    return run


def pace(run: Path) -> float:
    """Pairs a second, once the workers have started and the first pictures are drawn."""
    rows = (run / "generations.csv").read_text().splitlines()[1:]
    games = [int(row.split(",")[1]) for row in rows]
    return (games[-1] - games[1]) / 2 / measuring.timing(run, "seconds", skip=2)


def busy_cores(run: Path) -> float:
    """Unlike the pace, this hardly moves with the machine's speed between two runs."""
    playing = measuring.timing(run, "game_cpu_seconds", skip=2)
    return playing / measuring.timing(run, "seconds", skip=2)


def on_real_slurm(args: argparse.Namespace, pairs: int, folder: Path) -> tuple[float, float]:
    """Depth-2 Xiangqi on two nodes, and locally."""
    config = folder / "real.toml"
    rounds = 2 + max(int(1800 * args.scale) // pairs, 1)
    config.write_text(
        f"game = 'xiangqi'\ngames = {2 * pairs * rounds}\nsparring.depth = 2\n{SHORT_VERDICT}"
        f"[ga]\npopulation = {2 * pairs}\nseeding = 'uniform'\n[cluster]\nnodes = 2\n"
    )
    tune = [args.evoply, "tune", config, "--out"]
    remote, local = folder / f"slurm-{pairs}", folder / f"local-{pairs}"
    measuring.run(Path(__file__).with_name("slurm-sandbox"), *tune, remote, "--cluster", "slurm")
    measuring.run(*tune, local, "--threads", 2)
    return busy_cores(remote), busy_cores(local)


def measure(args: argparse.Namespace) -> Iterator[tuple[str, float, float]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Each round ends with a wait for Slurm's forwarding, so its size decides the loss.
        for pairs in (32, 112, 448) if args.slurm else ():
            what = f"Cores kept busy in rounds of {pairs}: two one-core Slurm nodes, against two threads"
            yield what, *on_real_slurm(args, pairs, folder)
        for cores in (100, 1000):
            what = f"Estimate: pairs a second on {cores} stand-in cores, against no overhead"
            pairs, rounds = PAIRS_A_ROUND_AND_CORE * cores, 12
            population = f"population = {2 * pairs}"
            run = on_stand_ins(args, folder, QUICK, cores, 2 * pairs * rounds, population)
            yield what, pace(run), cores / QUICK.pair_seconds
        for keys in ("", "cores = 64", "cores = 256"):
            what = f"Estimate: cores busy in {LONG_RUN_GAMES:,} games with {keys or 'no settings'}"
            run = on_stand_ins(args, folder, ENGINE, 256, LONG_RUN_GAMES, keys)
            yield f"{what}, against 256", busy_cores(run), 256


if __name__ == "__main__":
    stand_in(sys.argv[1], Node(int(sys.argv[2]), *map(float, sys.argv[3:5])))
