"""How a tuning run scales with threads, budget and population. The peer is evoply itself."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import measuring

SHORT_VERDICT = "[curve]\npoints = 0\n[verdict]\ngames = 2\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--earlier", type=Path, help="an earlier evoply, to see what was gained")


def tune(evoply: Path, config: str, *flags: object) -> tuple[measuring.Cost, float]:
    """The whole command's cost, and the seconds spent in generations."""
    with tempfile.TemporaryDirectory() as name:
        path, folder = Path(name, "config.toml"), Path(name, "run")
        path.write_text(config + SHORT_VERDICT)
        cost = measuring.run(evoply, "tune", path, "--out", folder, *flags)
        # The second generation's time includes drawing the first pictures.
        return cost, measuring.timing(folder, "seconds", skip=2)


def measure(args: argparse.Namespace) -> Iterator[tuple[str, float, float]]:
    for game, budget in (("dots", 60_000), ("xiangqi", 6_000)):
        games = int(budget * args.scale)
        config = f"game = '{game}'\ngames = {games}\n"
        (cost, one), (_, two) = (tune(args.evoply, config, "--threads", n) for n in (1, 2))
        yield f"Seconds of {game} tuning on one thread, against two", one, two
        if args.earlier:
            earlier = tune(args.earlier, config, "--threads", 1)[0]
            what = f"Games of {game} tuning a CPU-second, against the earlier evoply"
            yield what, games / cost.cpu_seconds, games / earlier.cpu_seconds

    games = int(10_000 * args.scale)
    shallow = "game = 'dots'\n[sparring]\ndepth = 1\n"
    small = tune(args.evoply, shallow + "[ga]\npopulation = 100\n", "--games", games)[0]
    for what, population in (("budget", 100), ("budget and population", 1000)):
        large = tune(
            args.evoply, f"{shallow}[ga]\npopulation = {population}\n", "--games", 10 * games
        )[0]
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
