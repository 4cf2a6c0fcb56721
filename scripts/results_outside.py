"""The reference results for outside engines and referees."""

import json
import shutil
from pathlib import Path

import measuring
from measuring import CONFIGS, SHORT_VERDICT
from results_tuning import Bench, elo, write_table

TOGA2_HEADER = "Config | Games | Seed | Found | Elo against the defaults, 1,000 games"


def toga2_row(bench: Bench, name: str, learn: bool, games: int, seed: int) -> str:
    """One run without its curve and verdict, and a match of its result against toga2 as it comes."""
    head, _, rest = (CONFIGS / f"{name}.toml").read_text().partition("[curve]")
    weights = rest[rest.index("[[parameter]]") :]
    text = f"{head}{SHORT_VERDICT}[ga]\nlearn = {str(learn).lower()}\n{weights}"
    label = f"{name}-{'probing' if learn else 'results'}-{games}-{seed}"
    run = bench.tune(bench.file(f"{label}.toml", text), label, "--games", games, "--seed", seed)
    found = json.loads((run / "weights.json").read_text())["weights"]
    options = "".join(f'"{option}" = {value}\n' for option, value in found.items())
    defaults = CONFIGS / "toga2-defaults.toml"
    tuned = bench.file(f"{label}-player.toml", defaults.read_text() + options)
    match = bench.timed_match("chess", f"@{tuned}", f"@{defaults}", 500)
    values = ", ".join(map(str, found.values()))
    row = f"`{name}.toml` | {games} | {seed} | {values} | {elo(json.loads(match.stdout))}"
    return f"{row} | {cpu_seconds(bench, run)} | {match.cpu_seconds:.0f}" if learn else row


def cpu_seconds(bench: Bench, run: Path) -> str:
    return bench.cost(run).split(" | ")[1]


def toga2_by_results(bench: Bench) -> None:
    rows = [toga2_row(bench, name, False, 5600, 1) for name in ("toga2", "toga2-zero")]
    write_table("toga2-results.md", TOGA2_HEADER, rows)


def toga2_by_probing(bench: Bench) -> None:
    rows = []
    for games, seed in [(1000, 1), (1000, 2), (1000, 3), (3000, 1)]:
        rows.append(toga2_row(bench, "toga2", True, games, seed))
        write_table("toga2-probing.md", f"{TOGA2_HEADER} | CPU seconds | Of that match", rows)


def ucci(bench: Bench) -> None:
    """evoply's own engine as an outside one, with every weight that `init` finds in it."""
    command = ["--engine", bench.evoply, "--", "engine", "--game", "xiangqi", "--player", "alphabeta"]
    listed = measuring.run(bench.evoply, "init", "xiangqi", *command).stdout
    text = f"{listed}\n{SHORT_VERDICT}[weights]\nfreeze = ['rook_mg']\n"
    run = bench.tune(bench.file("ucci.toml", text), "ucci", "--games", 10000)
    tuned = len((run / "insights.csv").read_text().splitlines()) - 1
    players = f"alphabeta:depth=2,weights={run}", "alphabeta:depth=2"
    row = f"{tuned} | 10000 | {cpu_seconds(bench, run)} | {elo(bench.match('xiangqi', *players, 1000))}"
    write_table("ucci.md", "Weights | Games | CPU seconds | Elo against hand-set, 2,000 games", [row])


def referee(bench: Bench) -> None:
    rows = []
    for learn, games in [("false", 6000), ("true", 1200)]:
        folder = bench.runs / "referee"
        shutil.rmtree(folder, ignore_errors=True)
        flags = ["--optimisers", "ga", "--seeds", 3, "--games", games, "--out", folder]
        keys = [f"--set={key}" for key in (f"ga.learn={learn}", "curve.points=0", "verdict.games=2000")]
        found = bench.json("compare", CONFIGS / "referee.toml", *flags, *keys)["variants"][0]
        rows.append(f"{learn} | {games} | {elo(found)}")
    write_table("referee.md", "`learn` | Games | Elo over the start, mean of 3 seeds", rows)
