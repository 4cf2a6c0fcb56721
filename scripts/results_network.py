"""The reference results for the networks and the player `best`. They need two idle cores."""

import subprocess
from pathlib import Path

from measuring import CONFIGS, ROOT
from results_tuning import PEER_HEADER, Bench, against_peer, elo, write_table

LINEAR = "weights=data/linear-xiangqi.json"
# The search of `best` with the linear weights, and with the longer playouts that suit those.
LINEAR_DOTS = "cutoff=20,expand=3,weights=data/best-dots.json"
# The commit of version 0.2.0.
RELEASE = "e611e17"
# About a horse and a half, in the units of each program.
OWN_LEAD, ELEPHANTEYE_LEAD = 500, 150


def training(bench: Bench) -> None:
    # The defaults were chosen on seed 1.
    run = bench.tune(CONFIGS / "xiangqi-network.toml", "xiangqi-network", "--seed", 2)
    trained = f"alphabeta:nodes=3000,weights={run}"
    result = bench.match("xiangqi", trained, f"alphabeta:nodes=3000,{LINEAR}")
    _, cpu_seconds, megabytes, _ = bench.cost(run).split(" | ")
    header = "CPU seconds | Peak MB | Elo over the linear weights, 1,000 games at 3,000 nodes"
    write_table("network-training.md", header, [f"{cpu_seconds} | {megabytes} | {elo(result)}"])


def released_network(bench: Bench) -> Path:
    folder = bench.runs / "released-xiangqi"
    folder.mkdir(exist_ok=True)
    for file in ("weights.json", "network.bin"):
        show = ["git", "show", f"{RELEASE}:data/network-xiangqi/{file}"]
        (folder / file).write_bytes(subprocess.check_output(show, cwd=ROOT))
    return folder / "weights.json"


def strength(bench: Bench) -> None:
    released = ("That of version 0.2.0", f"weights={released_network(bench)}")
    linear = ("The same without a network", LINEAR_DOTS)
    rows = []
    for game, ms, (name, options), pairs, flags in [
        ("xiangqi", 10, released, 300, ["--resign-score", OWN_LEAD]),
        ("dots", 20, linear, 500, []),
        ("dots", 100, linear, 200, []),
    ]:
        result = bench.match(game, f"best:ms={ms}", f"best:ms={ms},{options}", pairs, *flags)
        rows.append(f"{game} | {ms} | {name} | {result['games']} | {elo(result)}")
        write_table("best.md", "Game | ms a move | Opponent | Games | Elo of `best`", rows)


def elephanteye(bench: Bench, command: list[str]) -> None:
    if not command:
        return
    settings = "protocol = 'ucci'\noptions = { usebook = false, batch = true }"
    resigning = ["--resign-score", ELEPHANTEYE_LEAD]
    rows = []
    for ms, pairs in [(1000, 50), (100, 200)]:
        peer = bench.file("peer.toml", f"command = {command}\nms = {ms}\n{settings}\n")
        cost = bench.timed_match("xiangqi", f"best:ms={ms}", f"@{peer}", pairs, *resigning)
        rows.append(f"{ms} | {against_peer(cost)}")
        write_table("elephanteye.md", f"ms a move | {PEER_HEADER}", rows)


def speed(bench: Bench) -> None:
    rates = bench.json("bench", "--seconds", 4)
    rows = []
    for label, own, other in [
        ("Xiangqi nodes with the network, over those without", "network_nodes", "nodes"),
        (
            "Evaluations with vectors, over the scalar reference's",
            "vector_evaluations",
            "scalar_evaluations",
        ),
    ]:
        rows.append(
            f"{label} | {rates[f'xiangqi_{own}_per_s'] / rates[f'xiangqi_{other}_per_s']:.2f}"
        )
    write_table("network-speed.md", "A second | Ratio", rows)
