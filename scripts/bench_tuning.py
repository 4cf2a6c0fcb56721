"""How a tuning run scales with threads, budget and population. The peer is evoply itself."""

import argparse
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

import measuring
import turns
from measuring import CONFIGS, SHORT_VERDICT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--earlier", type=Path, help="an earlier evoply, to see what was gained")


def tune(evoply: Path, config: str, *flags: object) -> measuring.Cost:
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "config.toml")
        path.write_text(config + SHORT_VERDICT)
        return measuring.run(evoply, "tune", path, "--out", Path(name, "run"), *flags)


def whole_runs(args: argparse.Namespace, game: str) -> Iterator[tuple[str, float, float]]:
    """The shipped config from start to end, with its pictures and verdict."""
    config = CONFIGS / f"{game}.toml"
    games = int(tomllib.loads(config.read_text())["games"] * args.scale)
    with tempfile.TemporaryDirectory() as name:

        def runner(evoply: Path, threads: int, out: str) -> turns.Runner:
            flags = ["--games", games, "--threads", threads, "--out", Path(name, out)]
            return turns.Runner([evoply, "tune", config, *flags], turn_seconds=0.4 / threads)

        one, two = runner(args.evoply, 1, "one"), runner(args.evoply, 2, "two")
        earlier = [runner(args.earlier, 1, "earlier")] if args.earlier else []
        turns.run([one, two, *earlier])
    yield f"Seconds of {game} tuning on one thread, against two", one.seconds, two.seconds
    for before in earlier:
        what = f"Games of {game} tuning a CPU-second, against the earlier evoply"
        yield what, games / one.cpu_seconds, games / before.cpu_seconds


def measure(args: argparse.Namespace) -> Iterator[tuple[str, float, float]]:
    for game in ("dots", "xiangqi"):
        yield from whole_runs(args, game)

    games = int(10_000 * args.scale)
    shallow = "game = 'dots'\n[sparring]\ndepth = 1\n"
    small = tune(args.evoply, shallow + "[ga]\npopulation = 100\n", "--games", games)
    for what, population in (("budget", 100), ("budget and population", 1000)):
        large = tune(
            args.evoply, f"{shallow}[ga]\npopulation = {population}\n", "--games", 10 * games
        )
        yield (
            f"CPU seconds at ten times the {what}, against once",
            large.cpu_seconds,
            small.cpu_seconds,
        )
        yield (
            f"Peak MB at ten times the {what}, against once",
            large.peak_megabytes,
            small.peak_megabytes,
        )
