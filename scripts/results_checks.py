"""The reference results that check evoply's own claims."""

import csv
import json
import random
import shutil

import measuring
from measuring import CONFIGS, SHORT_VERDICT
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


def many_weights(bench: Bench) -> float:
    """The peak MB with a stand-in referee, whose games have 120 moves of 60 features each."""
    names, rng = [f"w{index}" for index in range(10_000)], random.Random(1)
    moves = [
        {"mover": it, "features": dict.fromkeys(rng.sample(names, 60), 1)} for it in "ab" * 120
    ]
    bench.file("answer", json.dumps({"scores": [1, 0], "trace": [moves[:120], moves[120:]]}) + "\n")
    command = ["sh", "-c", "while [ $(head -n 1 | wc -c) -gt 0 ]; do cat answer; done"]
    text = f"game = 'referee'\ngames = 2000\nreferee = {{ command = {command}, trace = true }}\n"
    text += SHORT_VERDICT + "".join(
        f"[[parameter]]\nname = '{name}'\nstart = 0\nmin = -100\nmax = 100\n" for name in names
    )
    run = bench.tune(bench.file("many-weights.toml", text), "many-weights")
    return float(bench.cost(run).split(" | ")[2])


def sizes(bench: Bench) -> None:
    """The disk that a long study takes, and the memory that many weights take."""
    folder = bench.runs / "many-trials"
    shutil.rmtree(folder, ignore_errors=True)
    config = bench.file("small.toml", "game = 'dots:3x3'\ngames = 200\n")
    bench.json("compare", config, "--grid", "ga.learn=true,false", "--seeds", 500, "--out", folder)
    blocks = sum(path.stat().st_blocks for path in folder.rglob("*"))
    rows = [f"Disk for 1,000 trials of 200 games on 3x3 Dots | {blocks * 512 / 1e6:.0f}"]
    rows.append(f"Memory for 10,000 weights, over 2,000 traced games | {many_weights(bench):.0f}")
    write_table("sizes.md", "What | MB", rows)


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
