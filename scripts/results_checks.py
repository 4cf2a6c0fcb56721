"""The reference results that check evoply's own claims."""

import csv
import json
import shutil

import measuring
from measuring import CONFIGS
from results_tuning import Bench, elo, write_table


def false_gains(bench: Bench) -> None:
    # The network's hidden weights have no effect while its outputs are zero.
    idle = (
        "game = 'dots:3x3'\ngames = 200\nsparring.depth = 1\ncurve.points = 0\n"
        "weights.tune = ['network_1_box_lead', 'network_2_phase', 'network_3_control']\n"
    )
    bench.file("four.txt", "".join(f"{1 << edge:024b}\n" for edge in (0, 4, 13, 17)))
    rows = []
    for openings, key in [("Generated", ""), ("A book of 4", "openings = 'four.txt'\n")]:
        config, folder = bench.file("idle.toml", idle + key), bench.runs / "idle"
        shutil.rmtree(folder, ignore_errors=True)
        bench.json("compare", config, "--optimisers", "ga", "--seeds", 400, "--out", folder)
        with (folder / "trials.csv").open() as file:
            gains = [float(row["elo_low"]) > 0 for row in csv.DictReader(file)]
        rows.append(f"{openings} | {len(gains)} | {sum(gains)}")
    write_table("false-gains.md", "Openings | Runs | Called a gain", rows)


def explain(bench: Bench) -> None:
    """The top row for the README's run against a separate match, and what each command cost."""
    run = bench.runs / "explained"
    shutil.rmtree(run, ignore_errors=True)
    tuning = measuring.run(bench.evoply, "tune", CONFIGS / "dots.toml", "--out", run, "--json")
    explaining = measuring.run(bench.evoply, "explain", run, "--json")
    top = json.loads(explaining.stdout)[0]
    player = f"alphabeta:depth={json.loads(tuning.stdout)['depth']},weights="
    reverted = json.loads((run / "weights.json").read_text())
    with (run / "insights.csv").open() as file:
        starts = {row["name"]: float(row["start"]) for row in csv.DictReader(file)}
    reverted["weights"] |= {name: starts[name] for name in top["weights"]}
    rival = bench.file("reverted.json", json.dumps(reverted))
    match = bench.match("dots", f"{player}{run}", f"{player}{rival}", 1000)
    name = f"Group `{top['group']}`" if top["group"] else f"`{top['weights'][0]}`"
    costs = f"{explaining.cpu_seconds:.0f} | {tuning.cpu_seconds:.0f}"
    header = "Top row | Its Elo | A separate 2,000 games | CPU seconds of `explain` | Of the run"
    write_table("dots/explain.md", header, [f"{name} | {elo(top)} | {elo(match)} | {costs}"])
