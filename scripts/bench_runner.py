"""CPU time that the match runner itself spends on a game, against fastchess.

Both play toga2 against itself at depth 2 from the same openings, on one thread, keeping the
engines running between games. The time is the runner's own, user and system, start-up included,
as Linux reports it in /proc; the engines' time is left out.
"""

import argparse
import itertools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import measuring

PAIRS = 200
DEPTH = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fastchess", type=Path, help="the fastchess binary")
    parser.add_argument("--toga2", type=Path, default=Path("/usr/games/toga2"))


def openings(count: int) -> str:
    """Up to 256 distinct openings of one pawn move a side, as PGN."""
    white, black = (
        [file + rank for file in "edcfbgah" for rank in ranks] for ranks in ("43", "56")
    )
    lines = itertools.islice(itertools.product(white, black), count)
    return "".join(f'[Event "?"]\n[Result "*"]\n\n1. {one} {other} *\n\n' for one, other in lines)


def measure(args: argparse.Namespace) -> Iterator[tuple[str, float, float]]:
    if args.fastchess is None or not args.toga2.exists():
        print("skipping the match runner: it needs --fastchess and toga2", file=sys.stderr)
        return
    pairs = max(int(PAIRS * args.scale), 5)
    toga2 = args.toga2.resolve()
    ours = [str(Path(args.evoply).resolve()), "match", "--game", "chess", "@a.toml", "@a.toml"]
    ours += f"--pairs {pairs} --threads 1 --openings openings.pgn".split()
    theirs = [str(args.fastchess.resolve()), "-engine", "name=a", "-engine", "name=b"]
    theirs += ["-each", f"cmd={toga2}", f"depth={DEPTH}", "option.OwnBook=false", "option.Hash=4"]
    theirs += (
        f"-rounds {pairs} -repeat -concurrency 1 -openings file=openings.pgn format=pgn".split()
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "openings.pgn").write_text(openings(pairs))
        (folder / "a.toml").write_text(
            f"command = ['{toga2}']\ndepth = {DEPTH}\noptions = {{ OwnBook = false, Hash = 4 }}\n"
        )
        costs = [measuring.run(*command, folder=folder) for command in (ours, theirs)]
    ms = [cost.own_seconds * 1000 / (2 * pairs) for cost in costs]
    yield (
        "Runner's CPU ms a game outside the engines (less is better), against fastchess",
        ms[0],
        ms[1],
    )
