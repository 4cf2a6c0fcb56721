"""The reference results for outside engines and referees."""

import json
import shutil
import tomllib
from pathlib import Path
from statistics import fmean
from typing import Any

import measuring
from measuring import CONFIGS, SHORT_VERDICT
from results_tuning import Bench, elo, write_table

OWN_ENGINE = ["engine", "--game", "xiangqi", "--player", "alphabeta"]
# Moves this quick leave a core idle while an engine wakes, which more threads than cores make up for.
BUSY = ["--threads", 4]
# These steps measure the learner, which a fixed depth does cheaply, and are judged by matches of their own.
AT_DEPTH_2 = "target = 'depth=2'\nsparring = { depth = [1, 2], held_until = {} }\n"
TOGA2_HEADER = "Config | Games | Seed | Found | Elo against the defaults, 1,000 games"


def toga2_run(bench: Bench, name: str, learn: bool, games: int, seed: int) -> Path:
    """A run without its curve and verdict."""
    head, _, rest = (CONFIGS / f"{name}.toml").read_text().partition("[curve]")
    weights = rest[rest.index("[[parameter]]") :]
    text = f"{AT_DEPTH_2}{head}{SHORT_VERDICT}[ga]\nlearn = {str(learn).lower()}\n{weights}"
    label = f"{name}-{'probing' if learn else 'results'}-{games}-{seed}"
    return bench.tune(
        bench.file(f"{label}.toml", text), label, "--games", games, "--seed", seed, *BUSY
    )


def against_defaults(bench: Bench, run: Path) -> tuple[str, float]:
    """The cells for a run's weights and their Elo, and the CPU time of that match."""
    found = json.loads((run / "weights.json").read_text())["weights"]
    defaults = f"@{CONFIGS / 'toga2-defaults.toml'}"
    match = bench.timed_match("chess", f"{defaults},weights={run}", defaults, 500, *BUSY)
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
    run = bench.runs / "toga2-extended-1"
    if not run.exists():
        shutil.copytree(toga2_run(bench, "toga2", True, 1000, 1), run)
    bench.json("resume", run, "--games", 3000, *BUSY)
    row = f"`toga2.toml` | 3000 | 1 | {against_defaults(bench, run)[0]}"
    write_table("toga2-extended.md", TOGA2_HEADER, [row])


def against_hand_set(bench: Bench, run: Path) -> Any:
    return bench.match("xiangqi", f"alphabeta:depth=2,weights={run}", "alphabeta:depth=2", 1000)


def ucci(bench: Bench) -> None:
    """evoply's own engine as an outside one, with every weight that `init` finds in it."""
    init = ["init", "xiangqi", "--engine", bench.evoply, "--", *OWN_ENGINE]
    listed = measuring.run(bench.evoply, *init).stdout
    text = f"{AT_DEPTH_2}{listed}\n{SHORT_VERDICT}[weights]\nfreeze = ['rook_mg']\n"
    run = bench.tune(bench.file("ucci.toml", text), "ucci", "--games", 10000, *BUSY)
    tuned = len((run / "insights.csv").read_text().splitlines()) - 1
    row = f"{tuned} | 10000 | {elo(against_hand_set(bench, run))}"
    write_table("ucci.md", "Weights | Games | Elo against hand-set, 2,000 games", [row])


def wrong_features(bench: Bench) -> None:
    """The spoiled weights of xiangqi-ucci.toml, with sed between the engine and evoply."""
    shipped = (CONFIGS / "xiangqi-ucci.toml").read_text()
    shipped = shipped.replace('target = "nodes=2000"\n', AT_DEPTH_2)
    names = [weight["name"] for weight in tomllib.loads(shipped)["parameter"]]
    renamed = [
        f"s/; {name} /;; {other} /" for name, other in zip(names, reversed(names), strict=True)
    ]
    variants = [
        ("Unused: `learn = false`", "false", ""),
        ("Right", "true", ""),
        ("Every sign is wrong", "true", r"s/(; \w+ )/\1-/g; s/--//g"),
        ("Each has another weight's name", "true", "\n".join([*renamed, "s/;;/;/g"])),
    ]
    rows = []
    for number, (label, learn, edit) in enumerate(variants):
        pipeline = f'"$0" {" ".join(OWN_ENGINE)} | stdbuf -oL sed -E "$1"'
        command = json.dumps(["sh", "-c", pipeline, str(bench.evoply), f"/^features/{{{edit}}}"])
        text = shipped.replace(json.dumps(["evoply", *OWN_ENGINE]), command)
        config = bench.file("wrong.toml", f"{text}{SHORT_VERDICT}[ga]\nlearn = {learn}\n")
        runs = [
            bench.tune(config, f"wrong-{number}-{seed}", "--games", 1000, "--seed", seed, *BUSY)
            for seed in (1, 2, 3)
        ]
        seeds = [against_hand_set(bench, run)["elo"] for run in runs]
        each = ", ".join(f"{seed:+.0f}" for seed in seeds)
        rows.append(f"{label} | {fmean(seeds):+.0f} | {each}")
    write_table("wrong-features.md", "Features | Mean Elo against hand-set | Seeds 1 to 3", rows)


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
