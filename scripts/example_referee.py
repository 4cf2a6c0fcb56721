"""A referee for `game = "referee"`: Kalah with six pits and four seeds, played by alpha-beta.

Each line of input asks for a pair of games between two sets of weights, and each line of output
gives the first set's two scores, and the moves' features if they are asked for. To tune a game of
your own, keep `main` and replace the rest.
Run it with `evoply tune configs/referee.toml`.
"""

import json
import math
import random
import sys
from collections.abc import Iterator

PITS = 6
SEEDS = 4
OPENING_MOVES = 4
WIN = 1e6

# The mover's pits and store, then the opponent's pits and store.
Board = list[int]
Weights = dict[str, float]
# A value, the board that it comes from, and 1 or -1 for whether the same side is to move there.
Leaf = tuple[float, Board, int]
Trace = list[dict[str, object]]
OWN_STORE, OTHER_STORE = PITS, 2 * PITS + 1


def flipped(board: Board) -> Board:
    return board[PITS + 1 :] + board[: PITS + 1]


def is_over(board: Board) -> bool:
    return not any(board[:PITS]) or not any(board[PITS + 1 : OTHER_STORE])


def final_lead(board: Board) -> int:
    """Each side keeps the seeds that are left in its pits."""
    return sum(board[: PITS + 1]) - sum(board[PITS + 1 :])


def moves(board: Board) -> Iterator[tuple[Board, bool]]:
    """Each next board, as its mover sees it, and whether the same side moves again."""
    for pit in range(PITS):
        if not board[pit]:
            continue
        after, last = board.copy(), pit
        after[pit] = 0
        for _ in range(board[pit]):
            last = (last + 1) % OTHER_STORE
            after[last] += 1
        opposite = 2 * PITS - last
        if last < PITS and after[last] == 1 and after[opposite]:
            after[OWN_STORE] += 1 + after[opposite]
            after[last] = after[opposite] = 0
        yield (after, True) if last == OWN_STORE else (flipped(after), False)


def worth(board: Board, weights: Weights) -> float:
    """The mover's half of the evaluation. A stored seed is worth 1, which fixes the scale."""
    total = float(board[OWN_STORE])
    for pit, seeds in enumerate(board[:PITS]):
        if seeds:
            total += weights["moves"] + seeds * weights["far_seeds" if pit < 3 else "near_seeds"]
            if pit + seeds == OWN_STORE:
                total += weights["extra_turns"]
            elif pit + seeds < PITS and not board[pit + seeds]:
                total += weights["threatened_seeds"] * board[2 * PITS - pit - seeds]
    return total


def evaluate(board: Board, weights: Weights) -> float:
    return worth(board, weights) - worth(flipped(board), weights)


def features(board: Board, sign: int, names: Weights) -> Weights:
    """The evaluation is linear, so a feature is what its weight adds when it is 1."""
    zeros = dict.fromkeys(names, 0.0)
    rest = evaluate(board, zeros)
    return {name: sign * (evaluate(board, zeros | {name: 1.0}) - rest) for name in names}


def value(move: tuple[Board, bool], weights: Weights, depth: int, low: float, high: float) -> Leaf:
    """A move's value to the side that makes it."""
    board, again = move
    if again:
        return search(board, weights, depth - 1, low, high)
    score, leaf, sign = search(board, weights, depth - 1, -high, -low)
    return -score, leaf, -sign


def search(board: Board, weights: Weights, depth: int, low: float, high: float) -> Leaf:
    if is_over(board):
        return WIN * final_lead(board), board, 1
    if depth == 0:
        return evaluate(board, weights), board, 1
    best = low, board, 1
    for move in moves(board):
        found = value(move, weights, depth, best[0], high)
        best = found if found[0] > best[0] else best
        if best[0] >= high:
            break
    return best


def play(players: list[tuple[str, Weights]], seed: int, depth: int, trace: Trace | None) -> float:
    """The first player's score. The seed alone decides the opening, so that runs repeat."""
    chance = random.Random(seed)
    board, mover, played = ([SEEDS] * PITS + [0]) * 2, 0, 0
    while not is_over(board):
        choices = list(moves(board))
        name, weights = players[mover]
        if played < OPENING_MOVES:
            board, again = chance.choice(choices)
        else:
            leaves = [value(move, weights, depth, -math.inf, math.inf) for move in choices]
            score, leaf, sign = best = max(leaves, key=lambda found: found[0])
            board, again = choices[leaves.index(best)]
            if trace is not None and not is_over(leaf):
                seen = features(leaf, sign, weights)
                trace.append({"mover": name, "score": score, "features": seen})
        mover, played = mover if again else 1 - mover, played + 1
    lead = final_lead(flipped(board) if mover else board)
    return 0.5 if lead == 0 else float(lead > 0)


def main() -> None:
    for line in sys.stdin:
        pair = json.loads(line)
        a, b, seed, depth = ("a", pair["a"]), ("b", pair["b"]), pair["seed"], pair["depth"]
        trace: list[Trace | None] = [[], []] if pair.get("trace") else [None, None]
        scores = [play([a, b], seed, depth, trace[0]), 1 - play([b, a], seed, depth, trace[1])]
        # Without the flush, the answer would sit in a buffer while evoply waits for it.
        print(json.dumps({"scores": scores, "trace": trace}), flush=True)


if __name__ == "__main__":
    main()
