#!/usr/bin/env python3
"""Compares evoply's Xiangqi rules with pyffish, on random games and generated repetition cycles.

Two kinds of difference are expected and only counted: pyffish draws after 100 plies without a
capture, not 120, and its idea of a chase differs from Pikafish's, which evoply follows.
Exits with 1 on any other difference, or if chases are disputed unusually often.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

import pyffish  # type: ignore[import-not-found,unused-ignore]

VARIANT = "xiangqi"
START: str = pyffish.start_fen(VARIANT)
DRAW = "1/2-1/2"
PYFFISH_QUIET_PLIES = 100
# References disagree on about a tenth of generated cycles.
MOST_DISPUTED = 0.15
DISPUTED_CHASE = "explained: another reading of a chase"
UNEXPLAINED = "UNEXPLAINED"


class State(TypedDict):
    """One entry of `evoply analyse --trace`."""

    position: str
    legal: list[str]
    result: str
    reason: str | None


def trace(evoply: str, fen: str, moves: list[str]) -> list[State]:
    """evoply's view at the start and after each move; empty if it refuses the input."""
    command = [evoply, "analyse", "--json", "--trace", "--game", VARIANT, "--position", fen]
    done = subprocess.run([*command, "--moves", " ".join(moves)], capture_output=True, check=False)
    if done.returncode == 2:
        return []
    done.check_returncode()
    states: list[State] = json.loads(done.stdout)["trace"]
    return states


def shift_ranks(moves: list[str], by: int) -> list[str]:
    """pyffish numbers ranks from 1, and evoply from 0."""
    return [re.sub(r"\d+", lambda rank: str(int(rank[0]) + by), move) for move in moves]


def pyffish_result(fen: str, moves: list[str], state: State) -> str:
    """pyffish's verdict after the moves, which lead to `state`."""
    game = (VARIANT, fen, shift_ranks(moves, 1))
    if state["legal"]:
        is_over, value = pyffish.is_optional_game_end(*game)
        if not is_over:
            is_bare = state["result"] != "*" and all(pyffish.has_insufficient_material(*game))
            return DRAW if is_bare else "*"
    else:
        value = pyffish.game_result(*game)
    red_moves = state["position"].split()[1] == "w"
    return DRAW if value == 0 else "1-0" if (value > 0) == red_moves else "0-1"


def compare_results(fen: str, moves: list[str], state: State) -> str:
    """Names the agreement or the difference."""
    ours, theirs = state["result"], pyffish_result(fen, moves, state)
    if ours == theirs:
        return f"agreed: {state['reason'] or 'play goes on'}"
    if (ours, theirs) == ("*", DRAW) and quiet_plies(state) >= PYFFISH_QUIET_PLIES:
        return "explained: pyffish draws after 100 quiet plies"
    is_chase_or_idle = state["reason"] in ("perpetual chase", "repetition")
    if is_chase_or_idle and theirs != "*" and not is_perpetual_check(fen, moves):
        return DISPUTED_CHASE
    print(f"{fen} moves {' '.join(moves)}: evoply {ours}, pyffish {theirs}", file=sys.stderr)
    return UNEXPLAINED


def is_perpetual_check(fen: str, moves: list[str]) -> bool:
    """Whether either side's last four moves all gave check."""
    return any(
        all(
            pyffish.gives_check(VARIANT, fen, shift_ranks(moves[: len(moves) - back], 1))
            for back in range(first, 8, 2)
        )
        for first in (0, 1)
    )


def quiet_plies(state: State) -> int:
    return int(state["position"].split()[4])


def random_games(evoply: str, games: int, seed: int) -> list[list[str]]:
    """The moves of games that evoply's random player finishes against itself."""
    with tempfile.TemporaryDirectory() as folder:
        record = str(Path(folder, "games.pgn"))
        match = ["match", "random", "random", "--pairs", str(games), "--seed", str(seed)]
        for command in ([*match, "--threads", "1", "--record", record], ["records", record]):
            arguments = [evoply, *command, "--game", VARIANT, "--json"]
            output = subprocess.run(arguments, capture_output=True, check=True).stdout
    # The two games of a pair begin alike, so one is enough.
    return [game["moves"] for game in json.loads(output)[::2]]


def check_game(moves: list[str], states: list[State], listed: list[int]) -> str:
    """Compares the moves played, the result, and all legal moves at the `listed` plies."""
    try:
        verdict = compare_results(START, moves, states[-1])
    except ValueError as error:
        print(f"pyffish refuses {' '.join(moves)}: {error}", file=sys.stderr)
        return UNEXPLAINED
    for ply in listed:
        theirs = pyffish.legal_moves(VARIANT, START, shift_ranks(moves[:ply], 1))
        if sorted(states[ply]["legal"]) != sorted(shift_ranks(theirs, -1)):
            print(f"the legal moves differ in {states[ply]['position']}", file=sys.stderr)
            return UNEXPLAINED
    # pyffish can have ended the game sooner only at a repetition or at its own ply limit.
    seen: Counter[str] = Counter()
    for ply, state in enumerate(states[:-1]):
        board = " ".join(state["position"].split()[:2])
        seen[board] += 1
        if seen[board] > 2 or quiet_plies(state) == PYFFISH_QUIET_PLIES:
            finding = compare_results(START, moves[:ply], state)
            if not finding.startswith("agreed") and verdict != UNEXPLAINED:
                return finding
    return verdict


def sample_plies(states: list[State], count: int, rng: random.Random) -> list[int]:
    """The end, the plies where a check or pin takes most moves away, and random ones."""
    plies = range(len(states))
    if count == 0 or count >= len(plies):
        return list(plies)
    drops = sorted(plies[2:], key=lambda n: len(states[n]["legal"]) - len(states[n - 2]["legal"]))
    return sorted({plies[-1], *drops[: count // 3], *rng.sample(plies, count - count // 3 - 1)})


def reverse(move: str) -> str:
    return move[2:] + move[:2]


def direction(move: str) -> tuple[int, int]:
    return ord(move[2]) - ord(move[0]), ord(move[3]) - ord(move[1])


def occupied(fen: str) -> set[str]:
    rows = re.sub(r"\d", lambda gap: "." * int(gap[0]), fen.split()[0]).split("/")
    return {
        f"{file}{9 - row}"
        for row, pieces in enumerate(rows)
        for file, piece in zip("abcdefghi", pieces, strict=True)
        if piece != "."
    }


def quiet_moves(state: State) -> list[str]:
    pieces = occupied(state["position"])
    return [move for move in state["legal"] if move[2:] not in pieces]


def escapes(evoply: str, state: State, attack: str) -> list[str]:
    """The quiet answers to a check, or moves of pieces that the last mover could now take."""
    board, side = state["position"].split()[:2]
    passed = trace(evoply, f"{board} {'w' if side == 'b' else 'b'}", [])
    if not passed:
        return quiet_moves(state)
    targets = {move[2:] for move in passed[0]["legal"] if move[:2] == attack[2:]}
    return [move for move in quiet_moves(state) if move[:2] in targets]


def cycles(
    evoply: str, rng: random.Random, starts: list[State]
) -> Iterator[tuple[str, list[str], State]]:
    """Endless threefold repetitions that begin with a check or an attack, and the answer to it."""
    starts = [state for state in starts if quiet_moves(state)]
    while starts:
        start = rng.choice(starts)
        fen = " ".join(start["position"].split()[:4]) + " 0 1"
        attack = rng.choice(quiet_moves(start))
        answers = escapes(evoply, trace(evoply, fen, [attack])[-1], attack)
        # Fleeing to where the attacker came from invites the next attack.
        inviting = [move for move in answers if direction(move) == direction(reverse(attack))]
        if inviting or (answers and rng.random() < 0.3):
            answer = rng.choice(inviting or answers)
            moves = [attack, answer, reverse(attack), reverse(answer)] * 2
            states = trace(evoply, fen, moves)
            # Harmless cycles are by far the commonest, so most are passed over.
            if states and (states[-1]["reason"] != "repetition" or rng.random() < 0.3):
                yield fen, moves, states[-1]


def report(title: str, findings: Counter[str]) -> None:
    print(title)
    for finding, count in sorted(findings.items()):
        print(f"{count:>8}  {finding}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evoply", default="target/release/evoply", help="our binary")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument(
        "--positions",
        type=int,
        default=8,
        help="in how many positions a game all legal moves are compared; 0 for all, which is slow",
    )
    parser.add_argument("--cycles", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)

    games: Counter[str] = Counter()
    starts: list[State] = []
    positions = 0
    for moves in random_games(args.evoply, args.games, args.seed):
        states = trace(args.evoply, START, moves)
        listed = sample_plies(states, args.positions, rng)
        games[check_game(moves, states, listed)] += 1
        positions += len(listed)
        starts += states[60:-1:20]
    report(
        f"{games.total()} random games, all legal moves compared in {positions} positions:", games
    )

    generated = zip(range(args.cycles), cycles(args.evoply, rng, starts), strict=False)
    repetitions = Counter(compare_results(*cycle) for _, cycle in generated)
    report(f"{repetitions.total()} repetition cycles:", repetitions)

    # A few more are allowed, so that a small sample does not fail by chance.
    too_disputed = repetitions[DISPUTED_CHASE] > MOST_DISPUTED * repetitions.total() + 3
    return int(too_disputed or UNEXPLAINED in games or UNEXPLAINED in repetitions)


if __name__ == "__main__":
    sys.exit(main())
