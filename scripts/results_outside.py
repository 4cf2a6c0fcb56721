"""The reference results for outside engines and referees."""

import json
import shutil
from pathlib import Path

import measuring
from measuring import CONFIGS, SHORT_VERDICT
from results_tuning import Bench, elo, write_table

TOGA2_HEADER = "Config | Games | Seed | Found | Elo against the defaults, 1,000 games"


def toga2_run(bench: Bench, name: str, learn: bool, games: int, seed: int) -> Path:
    """A run without its curve and verdict."""
    head, _, rest = (CONFIGS / f"{name}.toml").read_text().partition("[curve]")
    weights = rest[rest.index("[[parameter]]") :]
    text = f"{head}{SHORT_VERDICT}[ga]\nlearn = {str(learn).lower()}\n{weights}"
    label = f"{name}-{'probing' if learn else 'results'}-{games}-{seed}"
    return bench.tune(bench.file(f"{label}.toml", text), label, "--games", games, "--seed", seed)


def against_defaults(bench: Bench, run: Path) -> tuple[str, float]:
    """The cells for a run's weights and their Elo, and the CPU time of that match."""
    found = json.loads((run / "weights.json").read_text())["weights"]
    defaults = f"@{CONFIGS / 'toga2-defaults.toml'}"
    match = bench.timed_match("chess", f"{defaults},weights={run}", defaults, 500)
    values = ", ".join(map(str, found.values()))
    return f"{values} | {elo(json.loads(match.stdout))}", match.cpu_seconds


def cpu_seconds(bench: Bench, run: Path) -> str:
    return bench.cost(run).split(" | ")[1]


def toga2_by_results(bench: Bench) -> None:
    rows = []
    for name in ("toga2", "toga2-zero"):
        cells, _ = against_defaults(bench, toga2_run(bench, name, False, 5600, 1))
        rows.append(f"`{name}.toml` | 5600 | 1 | {cells}")
    write_table("toga2-results.md", TOGA2_HEADER, rows)


def toga2_by_probing(bench: Bench) -> None:
    rows = []
    for seed in (1, 2, 3):
        run = toga2_run(bench, "toga2", True, 1000, seed)
        cells, seconds = against_defaults(bench, run)
        rows.append(
            f"`toga2.toml` | 1000 | {seed} | {cells} | {cpu_seconds(bench, run)} | {seconds:.0f}"
        )
    write_table("toga2-probing.md", f"{TOGA2_HEADER} | CPU seconds | Of that match", rows)


def toga2_extended(bench: Bench) -> None:
    run = bench.runs / "toga2-extended"
    if not run.exists():
        shutil.copytree(toga2_run(bench, "toga2", True, 1000, 1), run)
    bench.json("resume", run, "--games", 3000)
    cells, _ = against_defaults(bench, run)
    write_table("toga2-extended.md", TOGA2_HEADER, [f"`toga2.toml` | 3000 | 1 | {cells}"])


def ucci(bench: Bench) -> None:
    """evoply's own engine as an outside one, with every weight that `init` finds in it."""
    command = [
        "--engine",
        bench.evoply,
        "--",
        "engine",
        "--game",
        "xiangqi",
        "--player",
        "alphabeta",
    ]
    listed = measuring.run(bench.evoply, "init", "xiangqi", *command).stdout
    text = f"{listed}\n{SHORT_VERDICT}[weights]\nfreeze = ['rook_mg']\n"
    run = bench.tune(bench.file("ucci.toml", text), "ucci", "--games", 10000)
    tuned = len((run / "insights.csv").read_text().splitlines()) - 1
    players = f"alphabeta:depth=2,weights={run}", "alphabeta:depth=2"
    row = f"{tuned} | 10000 | {cpu_seconds(bench, run)} | {elo(bench.match('xiangqi', *players, 1000))}"
    write_table(
        "ucci.md", "Weights | Games | CPU seconds | Elo against hand-set, 2,000 games", [row]
    )


def referee(bench: Bench) -> None:
    rows = []
    for learn, games in [("false", 6000), ("true", 1200)]:
        folder = bench.runs / "referee"
        shutil.rmtree(folder, ignore_errors=True)
        flags = ["--optimisers", "ga", "--seeds", 3, "--games", games, "--out", folder]
        keys = [
            f"--set={key}" for key in (f"ga.learn={learn}", "curve.points=0", "verdict.games=2000")
        ]
        found = bench.json("compare", CONFIGS / "referee.toml", *flags, *keys)["variants"][0]
        rows.append(f"{learn} | {games} | {elo(found)}")
    write_table("referee.md", "`learn` | Games | Elo over the start, mean of 3 seeds", rows)
