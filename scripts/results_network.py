"""The reference results for the networks and the player `best`. They need two idle cores."""

from measuring import CONFIGS
from results_tuning import PEER_HEADER, Bench, against_peer, elo, write_table

LINEAR = "weights=data/linear-xiangqi.json"
# The Dots player that `best` was in version 0.1.0, once it is given `endgame=38`.
LINEAR_UCT = "uct:ms=20,cutoff=20,exploration=0.3,expand=3,weights=data/best-dots.json"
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


def strength(bench: Bench) -> None:
    rows = []
    resigning: list[object] = ["--resign-score", OWN_LEAD]
    for game, a, b, pairs, flags in [
        ("xiangqi", "best:ms=10", f"alphabeta:ms=10,{LINEAR}", 200, []),
        ("xiangqi", "best:ms=100", f"alphabeta:ms=100,{LINEAR}", 200, resigning),
        ("dots", "best:ms=20", f"{LINEAR_UCT},endgame=38", 500, []),
        ("dots", f"{LINEAR_UCT},endgame=32,prove=44", f"{LINEAR_UCT},endgame=38", 500, []),
    ]:
        result = bench.match(game, a, b, pairs, *flags)
        rows.append(f"{game} | `{a}` | `{b}` | {result['games']} | {elo(result)}")
        write_table("best.md", "Game | Player | Opponent | Games | Elo", rows)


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
