"""The reference results for a real engine's search options, at a real speed."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

import measuring
from measuring import ONE_CPU_HOUR, SHORT_VERDICT
from results_tuning import Bench, elo, write_table

TARGET = "nodes=16000"
# Seed 1 spoils Sirius by only about 80 Elo.
SPOILING_SEED = 2
# A run sets 19% of its hours aside for the verdict, and ends early if that is short.
ONE_CPU_HOUR_OF_TUNING = ("--hours", 1.235, "--threads", 1)


@dataclass(frozen=True)
class Engine:
    """A chess engine whose search options can be set, and its author's list of them for OpenBench."""

    program: Path
    options: Path

    def config(self, bench: Bench, name: str, *flags: object) -> Path:
        init = ["init", "chess", *flags, "--engine", self.program]
        return bench.file(name, measuring.run(bench.evoply, *init).stdout)

    def against_author(self, bench: Bench, weights: Path, pairs: int) -> str:
        author = f"engine:{self.program},{TARGET},option.Hash=4"
        return elo(bench.match("chess", f"{author},weights={weights}", author, pairs))


def spoil(bench: Bench, engine: Engine) -> tuple[Path, Path]:
    """Moves each option that acts at the target at random. Returns a config, and its start."""
    plain = engine.config(bench, "author.toml")
    inert = bench.json("check", plain, "--target", TARGET)["inert"]
    rng, rows, weights = random.Random(SPOILING_SEED), [], {}
    for line in engine.options.read_text().splitlines():
        name, kind, *numbers = (cell.strip() for cell in line.split(","))
        start, low, high = map(int, numbers[:3])
        if name not in inert:
            moved = rng.gauss(start, 0.3 * min(high - low, 4 * abs(start)))
            weights[name] = min(high, max(low, round(moved)))
            rows.append(", ".join([name, kind, str(weights[name]), *numbers[1:]]))
    listed = bench.file("young.txt", "\n".join(rows))
    config = engine.config(bench, "young.toml", "--import", listed)
    return config, bench.file("young.json", json.dumps({"weights": weights}))


def young(bench: Bench, engine: Engine) -> None:
    config, start = spoil(bench, engine)
    run = bench.tune(config, "young-engine", "--target", TARGET, *ONE_CPU_HOUR)
    verdict = json.loads((run / "verdict.json").read_text())
    rows = [
        f"CPU minutes of the whole run | {bench.cpu_minutes(run):.0f}",
        f"The step that it chose | {verdict['step']['share']:.0%}",
        f"Its verdict, {verdict['games']} games | {verdict['verdict']}, {elo(verdict)}",
        f"Tuned against the author's, 600 games | {engine.against_author(bench, run, 300)}",
        f"The start against the author's, 200 games | {engine.against_author(bench, start, 100)}",
    ]
    write_table("young-engine.md", "At 16,000 nodes | Result", rows)


def young_by_spsa(bench: Bench, engine: Engine) -> None:
    """SPSA with the author's steps. It plays no verdict, and tunes for the whole hour."""
    listed, rows = spoil(bench, engine)[0].read_text(), []
    for nodes in (1000, 16_000):
        head = f"optimiser = 'spsa'\ntarget = 'nodes={nodes}'\nsparring.nodes = {nodes}\n"
        config = bench.file("young-spsa.toml", f"{head}{listed}\n{SHORT_VERDICT}")
        run = bench.tune(config, f"young-spsa-{nodes}", *ONE_CPU_HOUR_OF_TUNING)
        against_author = engine.against_author(bench, run, 200)
        rows.append(f"{nodes:,} | {bench.cpu_minutes(run):.0f} | {against_author}")
    header = "Nodes in tuning | CPU minutes | Against the author's at 16,000 nodes, 400 games"
    write_table("young-spsa.md", header, rows)


def mature(bench: Bench, engine: Engine, seeds: list[int]) -> None:
    """The engine as its author tuned it, with nothing but `init` and half an hour."""
    config, rows = engine.config(bench, "author.toml"), []
    for seed in seeds:
        run = bench.tune(config, f"mature-engine-{seed}", "--hours", 0.5, "--seed", seed)
        verdict = json.loads((run / "verdict.json").read_text())
        step, minutes = verdict["step"], float(bench.cost(run).split(" | ")[0]) / 60
        found = ["none: the start is kept", "0: the same weights"]
        if step["share"] > 0:
            found = [
                f"{verdict['verdict']}, {elo(verdict)}",
                engine.against_author(bench, run, 150),
            ]
        cells = [seed, f"{minutes:.1f}", elo(step["proposal"]), f"{step['share']:.0%}", *found]
        rows.append(" | ".join(map(str, cells)))
    header = "Seed | Minutes | The proposal at 1+0.01 | Step | Verdict | At 16,000 nodes, 300 games"
    write_table("mature-engine.md", header, rows)
