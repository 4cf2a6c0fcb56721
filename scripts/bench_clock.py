"""Losses on time, and the runner's own CPU time, with Stockfish on a fast clock.

Usage: python3 scripts/bench_clock.py --fastchess PATH, on two idle cores. Each runner plays the same
openings on two threads, without adjudication, and allows a move the same 50 ms past its clock.
"""

import argparse
import tempfile
from pathlib import Path

import measuring
from bench_runner import openings

CLOCK = "1+0.01"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evoply", type=Path, default=measuring.ROOT / "target/release/evoply")
    parser.add_argument("--fastchess", type=Path)
    parser.add_argument("--stockfish", type=Path, default=Path("/usr/games/stockfish"))
    parser.add_argument("--pairs", type=int, nargs=2, default=[500, 500], help="for each runner")
    args = parser.parse_args()
    engine = f"engine:{args.stockfish.resolve()},clock={CLOCK}"
    ours = [args.evoply.resolve(), "match", "--game", "chess", engine, engine]
    ours += f"--pairs {args.pairs[0]} --threads 2 --openings in.pgn --record evoply.pgn".split()
    runners = {"evoply": ours}
    if args.fastchess:
        theirs = [args.fastchess.resolve(), "-engine", "name=a", "-engine", "name=b"]
        theirs += ["-each", f"cmd={args.stockfish.resolve()}", f"tc={CLOCK}", "timemargin=50"]
        theirs += f"-rounds {args.pairs[1]} -repeat -concurrency 2 -recover".split()
        theirs += ["-openings", "file=in.pgn", "format=pgn", "-pgnout", "file=fastchess.pgn"]
        runners["fastchess"] = theirs
    print("| Runner | Games | Lost on time | Its CPU ms a game |\n| --- | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as name:
        Path(name, "in.pgn").write_text(openings(256))
        for runner, command in runners.items():
            cost = measuring.run(*command, folder=Path(name))
            record = Path(name, f"{runner}.pgn").read_text()
            games, losses = record.count("[Result "), record.count('[Termination "time forfeit"]')
            ms = 1000 * cost.own_seconds / games
            print(f"| {runner} | {games} | {losses} | {ms:.1f} |", flush=True)


if __name__ == "__main__":
    main()
