"""The reference results for the networks and the player `best`. They need two idle cores."""

from measuring import CONFIGS, ROOT
from results_tuning import Bench, elo, write_table

LINEAR = "weights=data/linear-xiangqi.json"
RELEASED = "best:ms=20,weights=data/best-dots.json"


def strength(bench: Bench) -> None:
    short = Bench(bench.evoply, ROOT / "runs").tune(
        CONFIGS / "xiangqi-network.toml", "xiangqi-network"
    )
    rows = []
    for game, a, b, pairs in [
        ("xiangqi", "best:ms=10", f"alphabeta:ms=10,{LINEAR}", 200),
        ("xiangqi", "best:ms=100", f"alphabeta:ms=100,{LINEAR}", 20),
        (
            "xiangqi",
            f"alphabeta:ms=10,weights={short.relative_to(ROOT)}",
            f"alphabeta:ms=10,{LINEAR}",
            200,
        ),
        ("dots", "best:ms=20", RELEASED, 500),
        ("dots", f"{RELEASED},endgame=32,prove=44", RELEASED, 500),
    ]:
        result = bench.match(game, a, b, pairs)
        rows.append(f"{game} | `{a}` | `{b}` | {result['games']} | {elo(result)}")
        write_table("best.md", "Game | Player | Opponent | Games | Elo", rows)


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
