"""A Slurm run against a local one, and an estimate of the driver's limit on a large cluster.

The first part needs root, for `slurm-sandbox`. In the second, this file stands in for `srun`: its
workers play nothing and only wait, so that what is measured is the driver's own cost.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import measuring
from measuring import SHORT_VERDICT

CORES_A_NODE = 50
PAIRS_A_ROUND_AND_CORE = 4
# About a depth-3 Xiangqi pair; the cheaper the games, the sooner the driver is the limit.
PAIR_SECONDS = 0.02


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--slurm", action="store_true", help="also start a real Slurm, as root")


def stand_in(evoply: str) -> None:
    """Greets as the real worker would, then answers each batch after the time it would take."""
    subprocess.run([evoply, "worker", "--threads=1"], stdin=subprocess.DEVNULL, check=True)
    idle = {"moves": 0, "nodes": 0, "nanos": 0, "longest_nanos": 0, "overruns": 0}
    pair = {"half_points": [2, 0], "cost": [idle, idle], "faults": [], "transcripts": []}
    result = json.dumps({"Ok": pair | {"cpu_nanos": int(PAIR_SECONDS * 1e9)}})
    for line in sys.stdin:
        if line.startswith('{"batch"'):
            jobs, number = line.count('"entrants"'), line[15 : line.index(",")]
            time.sleep(PAIR_SECONDS * jobs / CORES_A_NODE)
            results = ",".join([result] * jobs)
            print(f'{{"done":{{"id":{number},"results":[{results}]}}}}', flush=True)


def efficiency(args: argparse.Namespace, cores: int, folder: Path) -> tuple[float, float]:
    """The pairs a second that stand-in workers reached, and the most that they could have."""
    nodes = cores // CORES_A_NODE
    scripts = {
        "srun": f'exec "{sys.executable}" "{Path(__file__).resolve()}" "{args.evoply}"',
        "scontrol": f"seq {nodes}",
    }
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    pairs = PAIRS_A_ROUND_AND_CORE * cores
    rounds = 12
    config, run = folder / "config.toml", folder / f"run-{cores}"
    config.write_text(
        f"game = 'xiangqi'\ngames = {2 * pairs * rounds}\n{SHORT_VERDICT}"
        f"[ga]\npopulation = {2 * pairs}\nseeding = 'uniform'\nlearn = false\n"
    )
    job = [f"PATH={folder}:{os.environ['PATH']}", "SLURM_JOB_ID=1", "SLURM_JOB_NODELIST=any"]
    job.append(f"SLURM_JOB_CPUS_PER_NODE={CORES_A_NODE}(x{nodes})")
    measuring.run("env", *job, args.evoply, "tune", config, "--out", run, "--cluster", "slurm")
    return pace(run), cores / PAIR_SECONDS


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
            yield what, *efficiency(args, cores, folder)


if __name__ == "__main__":
    stand_in(sys.argv[1])
