#!/usr/bin/env python3
"""Regenerates results/. All of it takes about a day on two idle cores.

Name steps to run only those. Tuning runs are kept in runs/ and used again; remove that folder after
a change to the program. The step `best` also rewrites the weights in data/, so build again after it.
The last four steps take the peers' paths.
"""

import argparse
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import measuring
import results_checks
import results_engine
import results_kit
import results_network
import results_outside
import results_suite
import results_tuning
from measuring import CONFIGS, ROOT
from results_tuning import PEER_HEADER, RESULTS, Bench, against_peer, elo, write_table

SCRIPTS = ROOT / "scripts"


def keep(bench: Bench, command: str, name: str, picture: str, *flags: object) -> Path:
    """Runs a command on a shipped config, keeps its table and its picture, and gives its folder."""
    folder, kept = bench.runs / f"{command}-{name}", RESULTS / command
    shutil.rmtree(folder, ignore_errors=True)
    config = CONFIGS / f"{folder.name}.toml"
    table = measuring.run(bench.evoply, command, config, "--out", folder, *flags).stdout
    kept.mkdir(parents=True, exist_ok=True)
    lines = (line for line in table.splitlines() if str(folder) not in line)
    (kept / f"{name}.md").write_text("\n".join(lines).strip() + "\n")
    shutil.copyfile(folder / picture, kept / f"{name}.png")
    return folder


def experiments(bench: Bench) -> None:
    for name in ("variable-uct", "variable-alphabeta", "tuned-uct"):
        folder = keep(bench, "experiment", name, "experiment.png")
        table = (folder / "experiment.csv").read_text().replace(f"{ROOT}/", "")
        (RESULTS / "experiment" / f"{name}.csv").write_text(table)


def comparison(name: str, *flags: object) -> Callable[[Bench], object]:
    return lambda bench: keep(bench, "compare", name, "comparison.png", *flags)


def script(output: str, name: str, *arguments: object) -> Callable[[Bench], None]:
    def step(bench: Bench) -> None:
        done = measuring.run(sys.executable, SCRIPTS / name, "--evoply", bench.evoply, *arguments)
        (RESULTS / output).parent.mkdir(parents=True, exist_ok=True)
        (RESULTS / output).write_text(done.stdout)

    return step


def pruning(bench: Bench) -> None:
    """What Xiangqi's pruning costs in nodes a second, and what it earns at equal time."""
    rows = []
    for parts in (["late_moves"], ["late_moves", "futility", "reductions", "capture_pruning"]):
        options = "".join(f",{part}=false" for part in parts)
        result = bench.match("xiangqi", f"alphabeta:ms=2{options}", "alphabeta:ms=2", 250)
        without, default = result["nodes"]
        rows.append(f"{', '.join(parts)} | {without / default:.2f} | {elo(result)}")
    header = "Switched off | Times the nodes a second | Elo over 500 games at 2 ms a move"
    write_table("xiangqi/pruning.md", header, rows)


def ssh(bench: Bench) -> None:
    (RESULTS / "ssh.md").write_text(
        measuring.run(SCRIPTS / "test-ssh", bench.evoply, "--speed").stdout
    )


def opponents(bench: Bench, args: argparse.Namespace) -> None:
    """Matches at equal time against programs that we did not write, all without books."""
    ms = args.ms
    openspiel = [sys.executable, str(SCRIPTS / "openspiel_sau.py"), "--ms", str(ms)]
    sau, ucci, uci = (f"protocol = '{protocol}'" for protocol in ("sau", "ucci", "uci"))
    # Both clear their table for each move or game, which a small one makes cheap.
    ucci, uci = ucci + "\noptions.hashsize = 1", uci + "\noptions.Hash = 1"
    both = ["best", "alphabeta"]
    matches = [
        ("OpenSpiel's MCTS", "dots", openspiel, sau, ["uct"], 50),
        ("The SAU engine", "dots", args.sau, sau, ["best"], 50),
        ("ElephantEye", "xiangqi", args.elephanteye, ucci, both, 200),
        ("Fairy-Stockfish", "xiangqi", args.fairy_stockfish, uci, both, 200),
    ]
    # A player's name alone says too little, since `best` changes from version to version.
    version = measuring.run(bench.evoply, "--version").stdout.strip()
    rows = []
    for name, game, command, settings, players, pairs in matches:
        peer = bench.file("peer.toml", f"command = {command}\nms = {ms}\n{settings}\n")
        for player in players if command else []:
            cost = bench.timed_match(game, f"{player}:ms={ms}", f"@{peer}", pairs)
            rows.append(f"`{player}` of {version} | {name} | {ms} | {against_peer(cost)}")
    write_table("opponents.md", f"Player | Opponent | ms a move | {PEER_HEADER}", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("steps", nargs="*")
    parser.add_argument("--evoply", type=Path, default=ROOT / "target/release/evoply")
    parser.add_argument("--sau", type=shlex.split, help="an SAU engine that takes --ms a turn")
    parser.add_argument("--elephanteye", type=shlex.split, help="for `opponents`, with a 1 MB hash")
    parser.add_argument("--fairy-stockfish", type=shlex.split)
    parser.add_argument("--ms", type=int, default=10, help="for a move against an opponent")
    parser.add_argument("--peers", default="", help="benchmark.py's flags, as one string")
    parser.add_argument("--clock", default="", help="bench_clock.py's flags, as one string")
    parser.add_argument("--engine", type=Path, default=Path("sirius"), help="with search options")
    parser.add_argument("--engine-options", type=Path, default=Path("spsa.txt"), help="their list")
    parser.add_argument("--engine-seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--kit-engine", type=Path, default=Path("weiss"), help="with the kit")
    tasks = list(results_suite.TASKS)
    parser.add_argument("--tasks", nargs="+", choices=tasks, default=tasks, help="of the suite")
    parser.add_argument("--set-ups", default=".*", help="a pattern for the suite's set-ups")
    parser.add_argument("--times", type=int, default=1, help="a factor on the suite's budgets")
    args = parser.parse_args()
    engine = results_engine.Engine(args.engine.resolve(), args.engine_options.resolve())
    kit_engine = args.kit_engine.resolve()
    steps: dict[str, Callable[[Bench], object]] = {
        "first-run": results_tuning.first_run,
        "dots": results_tuning.dots,
        "false-gains": results_checks.false_gains,
        "sizes": results_checks.sizes,
        "explain": results_checks.explain,
        "xiangqi": results_tuning.xiangqi,
        "xiangqi-rules": script("xiangqi/rules.txt", "check_xiangqi_rules.py"),
        "xiangqi-engine": script("xiangqi/engine.txt", "play_fairy.py"),
        "xiangqi-pruning": pruning,
        "experiments": experiments,
        "surfaces": script("compare/surfaces.md", "compare_surfaces.py"),
        "suite": lambda bench: results_suite.suite(
            bench, engine, args.tasks, args.set_ups, args.times
        ),
        "paper": comparison("paper", "--seeds", 10),
        "python-peers": script("compare/python-peers.md", "compare_peers.py"),
        "young-engine": lambda bench: results_engine.young(bench, engine),
        "young-spsa": lambda bench: results_engine.young_by_spsa(bench, engine),
        "mature-engine": lambda bench: results_engine.mature(bench, engine, args.engine_seeds),
        "kit-plain": lambda bench: results_kit.from_plain_material(bench, kit_engine),
        "kit-author": lambda bench: results_kit.one_hour(bench, kit_engine, "kit-author"),
        "wrong-scale": lambda bench: results_kit.wrong_scale(bench, kit_engine),
        "ucci": results_outside.ucci,
        "wrong-features": results_outside.wrong_features,
        "best": results_tuning.best,
        "network-training": results_network.training,
        "network-strength": results_network.strength,
        "network-speed": results_network.speed,
        "ssh": ssh,
        "slurm": script("slurm.md", "benchmark.py", "--only", "cluster", "--slurm"),
        "clock": script("clock.md", "bench_clock.py", *shlex.split(args.clock)),
        "elephanteye": lambda bench: results_network.elephanteye(bench, args.elephanteye),
        "opponents": lambda bench: opponents(bench, args),
        "benchmark": script("benchmark.md", "benchmark.py", *shlex.split(args.peers)),
    }
    if unknown := set(args.steps) - set(steps):
        parser.error(f"no step {', '.join(sorted(unknown))}; use {', '.join(steps)}")
    bench = Bench(args.evoply.resolve(), ROOT / "runs" / "results")
    bench.runs.mkdir(parents=True, exist_ok=True)
    for name in args.steps or steps:
        print(f"== {name}", file=sys.stderr)
        steps[name](bench)


if __name__ == "__main__":
    main()
