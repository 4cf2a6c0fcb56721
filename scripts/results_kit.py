"""The reference results for a whole evaluation: that of Weiss, built with the kit."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import measuring
from measuring import ONE_CPU_HOUR, SHORT_VERDICT
from results_tuning import Bench, elo, write_table

TARGET = "nodes=20000"
PLAIN_MATERIAL = [0, 100, 300, 300, 500, 900, 0, 0]


def config(bench: Bench, program: Path, name: str, head: str = "", start: Any = None) -> Path:
    text = f"game = 'chess'\n{head}[engine]\ncommand = {json.dumps([str(program)])}\n"
    if start:
        bench.file(f"{name}.json", json.dumps({"weights": start}))
        text += f"[weights]\nstart = '{name}.json'\n"
    return bench.file(f"{name}.toml", text)


def exported(bench: Bench, run: Path, *flags: object) -> Any:
    done = measuring.run(bench.evoply, "export", run, "--format", "json", *flags)
    return json.loads(done.stdout)["weights"]


def authors_weights(bench: Bench, program: Path) -> Any:
    head = f"target = 'nodes=4000'\nsparring.nodes = 4000\n{SHORT_VERDICT}"
    run = bench.tune(config(bench, program, "kit", head), "kit", "--games", 2)
    return exported(bench, run, "--generation", 0)


def each(change: Callable[[int], int], value: Any) -> Any:
    return [each(change, entry) for entry in value] if isinstance(value, list) else change(value)


def one_hour(bench: Bench, program: Path, name: str, start: Any = None) -> None:
    """Tunes with no settings but the target and the time, and then meets the author's weights."""
    listed = config(bench, program, name, start=start)
    run = bench.tune(listed, name, "--target", TARGET, *ONE_CPU_HOUR)
    step = json.loads((run / "verdict.json").read_text())["step"]
    author, against_author = f"engine:{program},{TARGET},option.Hash=4", "0: the same weights"
    if start or step["share"] > 0:
        against_author = elo(bench.match("chess", f"{author},weights={run}", author, 300))
    material = exported(bench, run)
    rows = [
        f"CPU minutes of the whole run | {bench.cpu_minutes(run):.0f}",
        f"The proposal against the start | {elo(step['proposal'])}",
        f"The step that it chose | {step['share']:.0%}",
        f"Tuned against the author's, 600 games | {against_author}",
        f"Pawn to queen, in the middle game | {material['PieceTypeValue_mg'][1:6]}",
        f"Pawn to queen, in the ending | {material['PieceTypeValue_eg'][1:6]}",
    ]
    write_table(f"{name}.md", "At 20,000 nodes | Result", rows)


def from_plain_material(bench: Bench, program: Path) -> None:
    """Every pair starts at zero, but for the usual values of the pieces."""
    weights = authors_weights(bench, program).items()
    start = {name: each(lambda _: 0, it) for name, it in weights if name.endswith(("_mg", "_eg"))}
    start["PieceTypeValue_mg"] = start["PieceTypeValue_eg"] = PLAIN_MATERIAL
    one_hour(bench, program, "kit-plain", start)


def wrong_scale(bench: Bench, program: Path) -> None:
    """The whole evaluation starts at a third of its author's scale."""
    weights = authors_weights(bench, program)
    # This table multiplies other weights, so it has no scale of its own.
    del weights["CountModifier"]
    start = {name: each(lambda value: round(value / 3), it) for name, it in weights.items()}
    # At 1,000 nodes its search prunes too little for the scale to matter much.
    head = f"target = 'nodes=4000'\nsparring.nodes = 4000\n{SHORT_VERDICT}"
    shrunk = config(bench, program, "shrunk", head, start)
    ga, td = (
        bench.tune(shrunk, f"shrunk-{name}", "--games", 2000, "--optimiser", name)
        for name in ("ga", "td")
    )
    row = f"2,000 | {elo(bench.match('chess', f'run:{ga}', f'run:{td}', 1000))}"
    write_table("wrong-scale.md", "Games of tuning | `ga` against `td`, 2,000 games", [row])
