"""EinStein würfelt nicht, played by expectimax. docs/referee.md says how to tune it."""

import functools

import evoply

# The square of each of a side's six cubes. Each side numbers the 5x5 squares from its own corner.
Cubes = tuple[int, ...]
# The cubes of the side to move, and those of the other.
Board = tuple[Cubes, Cubes]
CORNER, GOAL, GONE, WIN = (0, 1, 2, 5, 6, 10), 24, -1, 1e6


def distance(square: int) -> int:
    return 4 - min(divmod(square, 5))


def movable(cubes: Cubes, die: int) -> list[int]:
    """The cube that was rolled, or if it is gone, the next lower and the next higher one."""
    if cubes[die] != GONE:
        return [die]
    lower = [cube for cube in range(die) if cubes[cube] != GONE]
    higher = [cube for cube in range(die, 6) if cubes[cube] != GONE]
    return lower[-1:] + higher[:1]


def moves(board: Board, die: int) -> list[Board]:
    """Each next board, with the sides swapped. A cube takes any that it lands on, its own too."""
    mover, other = board
    boards = []
    for cube in movable(mover, die):
        for to in (mover[cube] + step for step in (6, 5, 1)):
            if to <= GOAL and to % 5 >= mover[cube] % 5:
                own = [GONE if square == to else square for square in mover]
                own[cube] = to
                rest = [GONE if square == GOAL - to else square for square in other]
                boards.append((tuple(rest), tuple(own)))
    return boards


def is_lost(board: Board) -> bool:
    return GOAL in board[1] or board[0].count(GONE) == 6


@functools.lru_cache(maxsize=100_000)
def measures(cubes: Cubes) -> dict[str, float]:
    """A side's cubes, its least distance from the goal, and the mean one of the cube it will roll."""
    rolled = [
        min((distance(cubes[cube]) for cube in movable(cubes, die)), default=4) for die in range(6)
    ]
    return {"cubes": 6 - cubes.count(GONE), "nearest": min(rolled), "rolled": sum(rolled) / 6}


def features(board: Board) -> dict[str, float]:
    """For the side that has just moved."""
    opponent, own = map(measures, board)
    return {name: own[name] - opponent[name] for name in own}


def value(board: Board, weights: dict[str, float], depth: int) -> float:
    """The board's value to the side that has just moved."""
    if is_lost(board):
        return WIN
    if depth <= 1:
        return sum(weights[name] * feature for name, feature in features(board).items())
    rolls = (moves(board, die) for die in range(6))
    return -sum(max(value(reply, weights, depth - 1) for reply in roll) for roll in rolls) / 6


def choose(boards: list[Board], weights: dict[str, float], depth: int) -> Board:
    return max(boards, key=lambda board: value(board, weights, depth))


# All that evoply needs.
def play(game: evoply.Game) -> float:
    board = tuple(game.random.sample(CORNER, 6)), tuple(game.random.sample(CORNER, 6))
    side = 1
    while not is_lost(board):
        side = 1 - side
        player = game.players[side]
        board = choose(moves(board, game.random.randrange(6)), player.weights, player.depth or 1)
        game.record(side, board, features(board))
    return 1 - side


referee = evoply.Referee(play)
if __name__ == "__main__":
    referee.serve()
