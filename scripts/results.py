#!/usr/bin/env python3
"""Regenerates results/. All of it takes about an hour on two idle cores.

Name steps to run only those. Tuning runs are kept in runs/results and used again; remove that folder
after a change to the program. The last two steps take the peers' paths, as benchmark.py does.
"""

import argparse
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import measuring
import results_tuning
from results_tuning import CONFIGS, RESULTS, ROOT, Bench, elo, write_table

SCRIPTS = ROOT / "scripts"


def keep(bench: Bench, command: str, name: str, picture: str) -> Path:
    """Runs a command on a shipped config, keeps its table and its picture, and gives its folder."""
    folder, kept = bench.runs / f"{command}-{name}", RESULTS / command
    shutil.rmtree(folder, ignore_errors=True)
    config = CONFIGS / f"{folder.name}.toml"
    table = measuring.run(bench.evoply, command, config, "--out", folder).stdout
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


def comparison(name: str) -> Callable[[Bench], object]:
    return lambda bench: keep(bench, "compare", name, "comparison.png")


def script(output: str, name: str, *arguments: object) -> Callable[[Bench], None]:
    def step(bench: Bench) -> None:
        done = measuring.run(sys.executable, SCRIPTS / name, "--evoply", bench.evoply, *arguments)
        (RESULTS / output).parent.mkdir(parents=True, exist_ok=True)
        (RESULTS / output).write_text(done.stdout)

    return step


def opponents(bench: Bench, args: argparse.Namespace) -> None:
    """Matches at equal time against programs that we did not write."""
    ms = args.ms
    openspiel = [sys.executable, str(SCRIPTS / "openspiel_sau.py"), "--ms", str(ms)]
    matches = [("OpenSpiel's MCTS", "dots", openspiel, "sau", ["uct"], 50)]
    if args.sau:
        matches.append(("The SAU engine", "dots", shlex.split(args.sau), "sau", ["best"], 50))
    rows = []
    for name, game, command, protocol, players, pairs in matches:
        peer = bench.file("peer.toml", f"command = {command}\nprotocol = '{protocol}'\nms = {ms}\n")
        for player in players:
            result = bench.match(game, f"{player}:ms={ms}", f"@{peer}", pairs)
            score = "+{wins} ={draws} -{losses}".format(**result)
            faults = sum(sum(counts.values()) for counts in result["faults"])
            rows.append(f"`{player}` | {name} | {ms} | {score} | {elo(result)} | {faults}")
    write_table("opponents.md", "Player | Opponent | ms a move | Games | Elo | Faults", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("steps", nargs="*")
    parser.add_argument("--evoply", type=Path, default=ROOT / "target/release/evoply")
    parser.add_argument("--sau", help="the command of an SAU engine that thinks for --ms a turn")
    parser.add_argument("--ms", type=int, default=10, help="for a move against an opponent")
    parser.add_argument("--peers", default="", help="benchmark.py's flags, as one string")
    args = parser.parse_args()
    steps: dict[str, Callable[[Bench], object]] = {
        "dots": results_tuning.dots,
        "dots-variants": results_tuning.dots_variants,
        "false-gains": results_tuning.false_gains,
        "xiangqi": results_tuning.xiangqi,
        "xiangqi-rules": script("xiangqi/rules.txt", "check_xiangqi_rules.py"),
        "xiangqi-engine": script("xiangqi/engine.txt", "play_fairy.py"),
        "experiments": experiments,
        "surfaces": script("compare/surfaces.md", "compare_surfaces.py"),
        "compare-dots": comparison("dots"),
        "compare-xiangqi": comparison("xiangqi"),
        "ablation": comparison("ablation"),
        "toga2": results_tuning.toga2,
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
