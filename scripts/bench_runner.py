"""CPU time that the match runner itself spends on a game, against fastchess.

Both play toga2 against itself at depth 2 from the same openings, on one thread, keeping the
engines running between games. The time is the runner's own, user and system, start-up included,
as Linux reports it in /proc; the engines' time is left out.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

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


def own_seconds(command: list[str], folder: Path) -> float:
    """Runs a command, and returns the CPU time of all its threads but not of its children."""
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        # The figures last only until the process is reaped.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    user, system = fields[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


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
        ms = [own_seconds(command, folder) * 1000 / (2 * pairs) for command in (ours, theirs)]
    yield (
        "Runner's CPU ms a game outside the engines (less is better), against fastchess",
        ms[0],
        ms[1],
    )
