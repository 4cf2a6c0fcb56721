#!/usr/bin/env python3
"""Plays `evoply engine` against Fairy-Stockfish on a clock, with pyffish as the referee.

None of evoply's own rules or engine handling judges these games. Exits with 1 if evoply
made an illegal move, hung or lost on time.
"""

import argparse
import queue
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing

import pyffish  # type: ignore[import-not-found,unused-ignore]

VARIANT = "xiangqi"
START: str = pyffish.start_fen(VARIANT)
OPENING_PLIES = 4
MOST_PLIES = 300
HANG_SECONDS = 10.0
FAULTS = ("illegal move", "hang", "loss on time")


class HangError(Exception):
    """An engine died, or did not answer."""


def shift_ranks(move: str, by: int) -> str:
    """pyffish numbers ranks from 1, and both engines here from 0."""
    return re.sub(r"\d+", lambda rank: str(int(rank[0]) + by), move)


class Engine:
    """A child process that speaks UCI or UCCI."""

    def __init__(self, command: list[str], protocol: str) -> None:
        self.protocol = protocol
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.lines: queue.Queue[str] = queue.Queue()
        threading.Thread(target=self.listen, daemon=True).start()
        self.ask(protocol, f"{protocol}ok", HANG_SECONDS)
        if protocol == "ucci":
            self.ask("setoption usemillisec true\nisready", "readyok", HANG_SECONDS)

    def listen(self) -> None:
        for line in self.process.stdout or ():
            self.lines.put(line.strip())

    def ask(self, commands: str, answer: str, seconds: float) -> list[str]:
        """The words of the first line that starts with a match for `answer`."""
        deadline = time.monotonic() + seconds
        try:
            print(commands, file=self.process.stdin, flush=True)
            while True:
                line = self.lines.get(timeout=max(0.0, deadline - time.monotonic()))
                if re.match(answer, line):
                    return line.split()
        except (queue.Empty, BrokenPipeError) as cause:
            raise HangError from cause

    def move(self, moves: list[str], clocks: list[float], increment: float) -> str:
        side = len(moves) % 2
        ms, gain = [round(1000 * clock) for clock in clocks], round(1000 * increment)
        if self.protocol == "uci":
            go = f"go wtime {ms[0]} btime {ms[1]} winc {gain} binc {gain}"
        else:
            go = f"go time {ms[side]} increment {gain} opptime {ms[1 - side]}"
        played = " ".join(shift_ranks(move, -1) for move in moves)
        commands = f"position fen {START} moves {played}\n{go}"
        words = self.ask(commands, "(no)?bestmove", clocks[side] + HANG_SECONDS)
        return shift_ranks(words[1], 1) if len(words) > 1 else ""

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


def opening(rng: random.Random) -> list[str]:
    moves: list[str] = []
    for _ in range(OPENING_PLIES):
        legal = sorted(pyffish.legal_moves(VARIANT, START, moves))
        quiet = [move for move in legal if not pyffish.is_capture(VARIANT, START, moves, move)]
        moves.append(rng.choice(quiet))
    return moves


def play(
    engines: list[Engine], moves: list[str], base: float, increment: float
) -> tuple[int | None, str]:
    """The side that lost, if one did, and why the game ended."""
    clocks = [base, base]
    while len(moves) < MOST_PLIES:
        side = len(moves) % 2
        legal = pyffish.legal_moves(VARIANT, START, moves)
        if not legal:
            return side, "mate"
        is_over, value = pyffish.is_optional_game_end(VARIANT, START, moves)
        if is_over:
            return (None if value == 0 else side if value < 0 else 1 - side), "rule"
        began = time.monotonic()
        try:
            move = engines[side].move(moves, clocks, increment)
        except HangError:
            return side, "hang"
        clocks[side] -= time.monotonic() - began
        if clocks[side] < 0:
            return side, "loss on time"
        if move not in legal:
            return side, "illegal move"
        clocks[side] += increment
        moves.append(move)
    return None, "length"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evoply", default="target/release/evoply")
    parser.add_argument("--fairy-stockfish", default="/usr/games/fairy-stockfish")
    parser.add_argument("--player", default="best", help="evoply's player")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--base", type=float, default=1.0, help="seconds for the game")
    parser.add_argument("--increment", type=float, default=0.01, help="seconds for a move")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    command = [args.evoply, "engine", "--game", VARIANT, "--player", args.player]
    results: Counter[str] = Counter()
    faults: dict[str, Counter[str]] = {
        "evoply": Counter(),
        "Fairy-Stockfish": Counter(),
    }
    for game in range(args.games):
        pair, our_side = divmod(game, 2)
        protocol = ("uci", "ucci")[pair % 2]
        moves = opening(random.Random(f"{args.seed} {pair}"))
        with (
            closing(Engine(command, protocol)) as ours,
            closing(Engine([args.fairy_stockfish], "ucci")) as theirs,
        ):
            engines = [theirs, ours] if our_side else [ours, theirs]
            loser, reason = play(engines, moves, args.base, args.increment)
        result = "draw" if loser is None else "loss" if loser == our_side else "win"
        results[result] += 1
        faults["evoply" if result == "loss" else "Fairy-Stockfish"][reason] += 1
        print(
            f"game {game + 1}, {protocol}: {result} ({reason}, {len(moves)} plies)",
            file=sys.stderr,
        )

    print(f"evoply: +{results['win']} ={results['draw']} -{results['loss']}")
    for name, counts in faults.items():
        print(f"{name}'s faults:", ", ".join(f"{kind} {counts[kind]}" for kind in FAULTS))
    return int(any(faults["evoply"][kind] for kind in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
