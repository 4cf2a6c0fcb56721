"""The reference results that come from tuning runs."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import measuring
from measuring import CONFIGS, ROOT

RESULTS = ROOT / "results"
# No tuning run or verdict uses this seed's openings.
MATCH_SEED = 1000
PEER_HEADER = "Games | Elo | CPU seconds of each | Faults"


@dataclass(frozen=True)
class Bench:
    """The binary, and a folder for runs. A run that is there already is used again."""

    evoply: Path
    runs: Path

    def json(self, *arguments: object) -> Any:
        return json.loads(measuring.run(self.evoply, *arguments, "--json").stdout)

    def file(self, name: str, text: str) -> Path:
        (self.runs / name).write_text(text)
        return self.runs / name

    def tune(self, config: Path, name: str, *flags: object) -> Path:
        folder = self.runs / name
        if not folder.exists():
            cost = measuring.run(self.evoply, "tune", config, "--out", folder, *flags)
            own = measuring.timing(folder, "optimiser_cpu_seconds") / cost.cpu_seconds
            cells = f"{cost.seconds:.0f} | {cost.cpu_seconds:.0f} | {cost.peak_megabytes:.0f}"
            self.file(f"{name}.cost", f"{cells} | {own:.1%}")
        return folder

    def cost(self, run: Path) -> str:
        return (self.runs / f"{run.name}.cost").read_text()

    def cpu_minutes(self, run: Path) -> float:
        return float(self.cost(run).split(" | ")[1]) / 60

    def timed_match(self, game: str, a: str, b: str, pairs: int, *more: object) -> measuring.Cost:
        flags = ["--pairs", pairs, "--seed", MATCH_SEED, "--json", *more]
        return measuring.run(self.evoply, "match", "--game", game, a, b, *flags, folder=ROOT)

    def match(self, game: str, a: str, b: str, pairs: int = 500, *more: object) -> Any:
        return json.loads(self.timed_match(game, a, b, pairs, *more).stdout)

    def against_hand_set(self, game: str, run: Path, limit: str) -> str:
        return elo(self.match(game, f"alphabeta:{limit},weights={run}", f"alphabeta:{limit}"))


def elo(figures: Any) -> str:
    low, high = (
        f"{end:+.0f}" if abs(end) < 4000 else "no bound"
        for end in (figures["elo_low"], figures["elo_high"])
    )
    return f"{figures['elo']:+.0f} ({low} to {high})"


def against_peer(match: measuring.Cost) -> str:
    """The cells under PEER_HEADER."""
    result = json.loads(match.stdout)
    score = "+{wins} ={draws} -{losses}".format(**result)
    faults = sum(sum(counts.values()) for counts in result["faults"])
    used = f"{match.own_seconds:.0f} and {match.childrens_seconds:.0f}"
    return f"{score} | {elo(result)} | {used} | {faults}"


def write_table(name: str, header: str, rows: list[str]) -> None:
    rule = " | ".join("---" for _ in header.split("|"))
    path = RESULTS / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"| {row} |\n" for row in [header, rule, *rows]))


def default_run(bench: Bench, game: str, limits: list[str]) -> None:
    run = bench.tune(CONFIGS / f"{game}.toml", f"{game}-1")
    rows = [f"`{limit}` | {bench.against_hand_set(game, run, limit)}" for limit in limits]
    write_table(f"{game}/matches.md", "Limit | Elo over 1,000 games", rows)
    header = "CPU seconds | Peak MB | The optimiser's share of CPU time"
    write_table(f"{game}/cost.md", header, [bench.cost(run).partition(" | ")[2]])
    for name in ("weights.json", "verdict.json", "learning_curve.png"):
        shutil.copyfile(run / name, RESULTS / game / name)


def dots(bench: Bench) -> None:
    default_run(bench, "dots", ["depth=2", "ms=1"])


def first_run(bench: Bench) -> None:
    """Five seeds of the README's run, in one picture."""
    config = CONFIGS / "dots-evolution.toml"
    runs = [bench.tune(config, f"seed-{seed}", "--seed", seed) for seed in range(1, 6)]
    measuring.run(bench.evoply, "plot", *runs, "--out", bench.runs / "five-seeds")
    picture = bench.runs / "five-seeds" / "learning_curve.png"
    shutil.copyfile(picture, RESULTS / "dots" / "evolution.png")
    rows = [f"{run.name} | {elo(json.loads((run / 'verdict.json').read_text()))}" for run in runs]
    write_table("dots/evolution.md", "Run | Verdict", rows)


def xiangqi(bench: Bench) -> None:
    default_run(bench, "xiangqi", ["depth=2", "nodes=3000"])


def best(bench: Bench) -> None:
    """The runs behind the player `best`, whose results replace those in data/."""
    # Each config looks for an earlier run where `tune` would put it.
    bench = Bench(bench.evoply, ROOT / "runs")
    for name, kept in [
        ("best-dots-fit", "best-dots-alphabeta.json"),
        ("best-dots", "best-dots.json"),
        ("best-dots-network", "network-dots"),
        ("best-dots-network-alphabeta", "network-dots-alphabeta"),
        *((f"best-xiangqi-{stage}", None) for stage in (1, 2, 3)),
        ("best-xiangqi-4", "network-xiangqi"),
    ]:
        run = bench.tune(CONFIGS / f"{name}.toml", name)
        if kept == "network-xiangqi":
            bench.json("resume", run, "--games", 16_000)
        if kept and kept.endswith(".json"):
            shutil.copyfile(run / "weights.json", ROOT / "data" / kept)
        elif kept:
            for file in ("weights.json", "network.bin"):
                shutil.copyfile(run / file, ROOT / "data" / kept / file)
