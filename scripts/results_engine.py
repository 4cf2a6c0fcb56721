"""The reference results for a real engine's search options, at a real speed."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import measuring
from measuring import SHORT_VERDICT
from results_tuning import Bench, elo, write_table

TARGET = "nodes=16000"
# With Sirius, this is meant to take about one CPU-hour, the matches that close the run included.
YOUNG_GAMES = 8000
# Seed 1 spoils Sirius by only about 80 Elo.
SPOILING_SEED = 2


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
    run = bench.tune(config, "young-engine", "--target", TARGET, "--games", YOUNG_GAMES)
    verdict = json.loads((run / "verdict.json").read_text())
    cpu_minutes = float(bench.cost(run).split(" | ")[1]) / 60
    rows = [
        f"CPU minutes of the whole run | {cpu_minutes:.0f}",
        f"The step that it chose | {verdict['step']['share']:.0%}",
        f"Its verdict, {verdict['games']} games | {verdict['verdict']}, {elo(verdict)}",
        f"Tuned against the author's, 600 games | {engine.against_author(bench, run, 300)}",
        f"The start against the author's, 200 games | {engine.against_author(bench, start, 100)}",
    ]
    write_table("young-engine.md", "At 16,000 nodes | Result", rows)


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


def wrong_scale(bench: Bench, program: Path) -> None:
    """Weiss with the kit, whose whole evaluation starts at a third of its author's scale."""
    # At 1,000 nodes its search prunes too little for the scale to matter much.
    head = f"game = 'chess'\ntarget = 'nodes=4000'\nsparring.nodes = 4000\n{SHORT_VERDICT}"
    text = f"{head}[engine]\ncommand = {json.dumps([str(program)])}\n"
    listed = bench.tune(bench.file("kit.toml", text), "kit", "--games", 2)
    author = json.loads(
        measuring.run(bench.evoply, "export", listed, "--generation", 0, "--format", "json").stdout
    )

    def shrunk(value: Any) -> Any:
        return [shrunk(entry) for entry in value] if isinstance(value, list) else round(value / 3)

    # This table multiplies other weights, so it has no scale of its own.
    del author["weights"]["CountModifier"]
    weights = {name: shrunk(it) for name, it in author["weights"].items()}
    bench.file("shrunk.json", json.dumps({"weights": weights}))
    config = bench.file("shrunk.toml", f"{text}[weights]\nstart = 'shrunk.json'\n")
    ga, td = (
        bench.tune(config, f"shrunk-{name}", "--games", 2000, "--optimiser", name)
        for name in ("ga", "td")
    )
    row = f"2,000 | {elo(bench.match('chess', f'run:{ga}', f'run:{td}', 1000))}"
    write_table("wrong-scale.md", "Games of tuning | `ga` against `td`, 2,000 games", [row])
