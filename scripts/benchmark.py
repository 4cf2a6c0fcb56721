#!/usr/bin/env python3
"""Measures evoply beside its peers in one run, and prints the ratios as a Markdown table.

Run it on an idle machine. A peer that is not given, or not installed, skips its rows.
"""

import argparse
from pathlib import Path

import bench_cluster
import bench_dots
import bench_runner
import bench_tuning
import bench_xiangqi

SUITES = {
    "dots": bench_dots,
    "xiangqi": bench_xiangqi,
    "runner": bench_runner,
    "tuning": bench_tuning,
    "cluster": bench_cluster,
}


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    release = Path(__file__).resolve().parent.parent / "target" / "release" / "evoply"
    parser.add_argument("--evoply", type=lambda path: Path(path).resolve(), default=release)
    parser.add_argument("--scale", type=float, default=1.0, help="scales the effort")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    for suite in SUITES.values():
        suite.add_arguments(parser)
    args = parser.parse_args()
    print("| Measure | evoply | Beside it | Ratio |\n|---|--:|--:|--:|")
    for name in args.only:
        for what, ours, peer in SUITES[name].measure(args):
            print(f"| {what} | {figure(ours)} | {figure(peer)} | {ours / peer:.2f} |", flush=True)


if __name__ == "__main__":
    main()
