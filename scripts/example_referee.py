"""A referee for `game = "referee"`: Kalah with six pits and four seeds, played by alpha-beta.

Each line of input asks for a pair of games between two sets of weights, and each line of output
gives the first set's two scores. To tune a game of your own, keep `main` and replace the rest.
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


def value(move: tuple[Board, bool], weights: Weights, depth: int, low: float, high: float) -> float:
    """A move's value to the side that makes it."""
    board, again = move
    if again:
        return search(board, weights, depth - 1, low, high)
    return -search(board, weights, depth - 1, -high, -low)


def search(board: Board, weights: Weights, depth: int, low: float, high: float) -> float:
    if is_over(board):
        return WIN * final_lead(board)
    if depth == 0:
        return worth(board, weights) - worth(flipped(board), weights)
    for move in moves(board):
        low = max(low, value(move, weights, depth, low, high))
        if low >= high:
            break
    return low


def play(players: tuple[Weights, Weights], seed: int, depth: int) -> float:
    """The first player's score. The seed alone decides the opening, so that runs repeat."""
    chance = random.Random(seed)
    board, mover, played = ([SEEDS] * PITS + [0]) * 2, 0, 0
    while not is_over(board):
        choices = list(moves(board))
        if played < OPENING_MOVES:
            board, again = chance.choice(choices)
        else:
            values = [value(move, players[mover], depth, -math.inf, math.inf) for move in choices]
            board, again = choices[values.index(max(values))]
        mover, played = mover if again else 1 - mover, played + 1
    lead = final_lead(flipped(board) if mover else board)
    return 0.5 if lead == 0 else float(lead > 0)


def main() -> None:
    for line in sys.stdin:
        pair = json.loads(line)
        a, b, seed, depth = pair["a"], pair["b"], pair["seed"], pair["depth"]
        scores = [play((a, b), seed, depth), 1 - play((b, a), seed, depth)]
        # Without the flush, the answer would sit in a buffer while evoply waits for it.
        print(json.dumps({"scores": scores}), flush=True)


if __name__ == "__main__":
    main()
