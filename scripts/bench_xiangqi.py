"""Xiangqi perft, search and depth-2 self-play, against other engines.

Everything runs on one thread and is timed in CPU seconds, less the cost of starting up.
"""

import argparse
import json
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import measuring

START = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"
START_LEAVES = {4: 3_290_240, 5: 133_312_995}
# The start, an opening, a middle game and an endgame.
SEARCHED = (
    START,
    "r1bakabr1/9/1cn3nc1/p1p1p3p/6p2/2P6/P3P1P1P/1CN1C1N2/9/R1BAKABR1 w - - 0 6",
    "2bakab2/9/2n1c1n2/p3p1p1p/2p4r1/6P2/PRP1P3P/2N1C1N2/4A4/2BAK1B2 w - - 0 14",
    "2bak4/4a4/4b4/p3n3p/2c6/4P1B2/P5N1P/4C4/4A4/2BAK4 w - - 0 30",
)
SEARCH_ROUNDS = 5
ELEPHANTEYE_SETUP = "ucci\nsetoption usebook false\nsetoption batch true\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The peers' paths."""
    parser.add_argument("--fairy-stockfish", type=Path)
    parser.add_argument(
        "--pikafish", type=Path, help="Pikafish, or its move generator answering `go perft`"
    )
    parser.add_argument(
        "--elephanteye",
        type=Path,
        help="it clears its table at each move, so a fair build lets `hashsize` go below 16 MB",
    )


def run(command: list[str], commands: str = "") -> tuple[str, float, float]:
    """A program's output, its CPU seconds, and those of its children."""
    cost = measuring.run(*command, commands=commands)
    return cost.stdout, cost.own_seconds, cost.childrens_seconds


def per_second(work: float, seconds: float) -> float:
    return work / max(seconds, 1 / os.sysconf("SC_CLK_TCK"))


def our_perft(evoply: str, depth: int) -> float:
    output, seconds, _ = run([evoply, "perft", "--game", "xiangqi", "--depth", str(depth)])
    assert int(output) == START_LEAVES[depth], output
    return per_second(START_LEAVES[depth], seconds)


def peer_perft(peer: Path, options: str, depth: int) -> float:
    setup = f"uci\n{options}isready\nposition fen {START}\n"
    output, seconds, _ = run([str(peer)], f"{setup}go perft {depth}\nquit\n")
    assert f"Nodes searched: {START_LEAVES[depth]}" in output, output
    return per_second(START_LEAVES[depth], seconds - run([str(peer)], f"{setup}quit\n")[1])


def search_rates(evoply: str, elephanteye: Path, nodes: int) -> tuple[float, float]:
    """Nodes a second on the same positions, for searches of the same size."""
    counts, times = [0, 0], [0.0, 0.0]
    # Short turns, so that a change in the machine's pace falls on both.
    for fen in SEARCHED * SEARCH_ROUNDS:
        setup = f"{ELEPHANTEYE_SETUP}position fen {fen}\n"
        output, seconds, _ = run([str(elephanteye)], f"{setup}go nodes {nodes}\nquit\n")
        # It treats the limit as a hint.
        searched = int(re.findall(r"nodes (\d+)", output)[-1])
        counts[1] += searched
        times[1] += seconds - run([str(elephanteye)], f"{setup}go depth 1\nquit\n")[1]
        analyse = [evoply, "analyse", "--json", "--game", "xiangqi", "--position", fen]
        output, seconds, _ = run([*analyse, "--player", f"alphabeta:nodes={searched}"])
        counts[0] += json.loads(output)["nodes"]
        times[0] += seconds
    return per_second(counts[0], times[0]), per_second(counts[1], times[1])


def self_play(evoply: str, player: str, pairs: int) -> float:
    """Games a CPU-second. We pay for openings and refereeing; a peer only for its own moves."""

    def seconds(pairs: int) -> float:
        command = [evoply, "match", "--json", "--game", "xiangqi", player, player]
        output, ours, peers = run([*command, "--threads", "1", "--pairs", str(pairs)])
        assert not any(json.loads(output)["faults"]), output
        return peers if player.startswith("@") else ours

    return per_second(2 * pairs, seconds(pairs + 1) - seconds(1))


def peer_self_play(evoply: str, peer: Path, protocol: str, pairs: int) -> float:
    """The peer gets its smallest hash table, which is the quickest to clear."""
    options = run([str(peer)], f"{protocol}\nquit\n")[0]
    name, least = re.findall(r"(Hash|hashsize) type spin.* min (\d+)", options)[0]
    with tempfile.TemporaryDirectory() as folder:
        player = Path(folder, "peer.toml")
        player.write_text(
            f'command = {json.dumps([str(peer.resolve())])}\nprotocol = "{protocol}"\n'
            f"depth = 2\nrestart = false\noptions = {{ {name} = {int(least)} }}\n"
        )
        return self_play(evoply, f"@{player}", pairs)


def measure(args: argparse.Namespace) -> Iterator[tuple[str, float, float]]:
    """Yields a row for each target whose peer is given."""
    evoply = str(args.evoply)
    fairy, pikafish, elephanteye = args.fairy_stockfish, args.pikafish, args.elephanteye

    def scaled(count: int) -> int:
        return max(round(count * float(args.scale)), 1)

    depth = 5 if args.scale >= 0.5 else 4
    for name, peer, options in (
        ("Fairy-Stockfish", fairy, "setoption name UCI_Variant value xiangqi\n"),
        ("Pikafish", pikafish, ""),
    ):
        if peer:
            what = f"Xiangqi perft leaves a second, against {name}"
            yield what, our_perft(evoply, depth), peer_perft(peer, options, depth)
    if elephanteye:
        rates = search_rates(evoply, elephanteye, scaled(2_000_000))
        yield "Xiangqi search nodes a second, against ElephantEye", *rates
    for name, peer, protocol, pairs in (
        ("Fairy-Stockfish", fairy, "uci", 15),
        ("ElephantEye", elephanteye, "ucci", 100),
    ):
        if peer:
            yield (
                f"Xiangqi depth-2 self-play games a CPU-second, against {name}",
                self_play(evoply, "alphabeta:depth=2", scaled(300)),
                peer_self_play(evoply, peer, protocol, scaled(pairs)),
            )
