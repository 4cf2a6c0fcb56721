"""Checks evoply's chess, Chess960, PGN and ratings against python-chess and choix.

Usage: python3 scripts/check_chess.py --evoply target/release/evoply
It needs those two packages, and Stockfish.
"""

import argparse
import itertools
import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import chess
import chess.pgn
import choix

POSITIONS = 100
DEPTH = 3
RESAMPLES = 300
RESULTS = ["0-1", "1/2-1/2", "1-0"]
TERMINATIONS = {"normal", "adjudication", "time forfeit", "rules infraction", "abandoned"}


def ask(evoply: Path, *arguments: object) -> Any:
    command = [str(word) for word in (evoply, *arguments, "--json")]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def perft(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += perft(board, depth - 1)
        board.pop()
    return total


def position(rng: random.Random) -> chess.Board:
    """A Chess960 position in which, as often as not, little stands between king and rook."""
    board = chess.Board.from_chess960_pos(rng.randrange(960))
    for square, piece in board.piece_map().items():
        if piece.piece_type not in (chess.KING, chess.ROOK) and rng.random() < 0.6:
            board.remove_piece_at(square)
    for _ in range(rng.randrange(6)):
        board.push(rng.choice(list(board.legal_moves) or [chess.Move.null()]))
    return board if board.is_valid() and not board.is_game_over() else position(rng)


def check_perft(evoply: Path) -> None:
    rng, castling = random.Random(1), 0
    for number in range(POSITIONS):
        board = position(rng)
        fen = board.fen(shredder=number % 2 == 0)
        counted = ask(evoply, "perft", "--game", "chess960", "--position", fen, "--depth", DEPTH)
        assert counted["nodes"] == perft(board, DEPTH), fen
        castling += any(map(board.is_castling, board.legal_moves))
    print(f"perft {DEPTH} agrees on {POSITIONS} positions, {castling} with castling at once")


def read_games(path: Path) -> list[chess.pgn.Game]:
    with path.open(encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    for game in games:
        assert not game.errors and game.headers["Termination"] in TERMINATIONS, game
        assert str(game).count("{") == len(list(game.mainline())), game
        if game.headers["Termination"] == "normal":
            assert game.end().board().result(claim_draw=True) == game.headers["Result"], game
    return games


def check_tournament(evoply: Path, game: str, folder: Path) -> None:
    players = [f'engine:stockfish,option.Hash=1,depth={n},name=王 "{n}"' for n in (1, 2, 3)]
    rated = ask(evoply, "tournament", "--game", game, *players, "--pairs", 10, "--out", folder)
    games, names = read_games(folder / "games.pgn"), [row["player"] for row in rated]
    assert len(games) == 60
    results = []
    for played in games:
        sides = (played.headers[side].replace('\\"', '"') for side in ("White", "Black"))
        white, black = map(names.index, sides)
        results.append((white, black, RESULTS.index(played.headers["Result"])))
    gap = max(abs(row["elo"] - own) for row, own in zip(rated, choix_elo(len(names), results)))
    assert gap < 0.01, gap
    print(f"{game}: {len(games)} games are read, and the ratings differ by {gap:.0e} Elo at most")


Game = tuple[int, int, int]
"""White, Black, and White's half points."""


def draw_games(rng: random.Random, meetings: list[tuple[int, int]], count: int) -> list[Game]:
    """Games in which each player is 40 Elo stronger than the one before."""
    games = []
    for pair in meetings:
        for white, black in [pair, pair[::-1]] * (count // 2):
            chance = 1 / (1 + 10 ** ((black - white) / 10))
            games.append((white, black, sum(rng.random() < chance for _ in range(2))))
    return games


def choix_elo(players: int, games: list[Game]) -> list[float]:
    # Two halves make a game, so that a draw is one half for each.
    halves = []
    for white, black, won in games:
        halves += [(white, black)] * won + [(black, white)] * (2 - won)
    logits = choix.mm_pairwise(players, halves, tol=1e-12)
    return [400 / math.log(10) * logit for logit in logits]


def rate_list(
    evoply: Path, path: Path, games: list[Game], unplayed: list[Game], *flags: str
) -> list[Any]:
    """evoply's rows for a file without moves, in the order of the players' numbers."""
    with path.open("w", encoding="utf-8") as file:
        for kind, termination in ((games, "normal"), (unplayed, "unplayed")):
            for white, black, won in kind:
                tags = {"White": str(white), "Black": str(black), "Result": RESULTS[won]}
                print(chess.pgn.Game(tags | {"Termination": termination}), end="\n\n", file=file)
    rows = ask(evoply, "tournament", "--pgn", path, *flags)
    return sorted(rows, key=lambda row: int(row["player"]))


def check_lists(evoply: Path, path: Path) -> None:
    """Players 0 to 4 have finite ratings; 5 wins and 6 loses every game."""
    rng = random.Random(2)
    gauntlet = draw_games(rng, [(2, other) for other in (0, 1, 3, 4)], 60)
    league = draw_games(rng, list(itertools.combinations(range(5), 2)), 20)
    sweeps = [(5, 4, 2)] * 6 + [(1, 5, 0)] * 3 + [(6, 0, 0)] * 4
    for name, finite in (("gauntlet", gauntlet), ("league", league + [(4, 0, 2)] * 9)):
        rows = rate_list(evoply, path, finite + sweeps, [(0, 4, 2)] * 30 + [(7, 1, 0)])
        expected = choix_elo(5, finite)
        gap = max(abs(row["elo"] - own) for row, own in zip(rows, expected))
        assert gap < 0.01 and [row["bound"] for row in rows[4:]] == [None, "lower", "upper"], rows
        # At its bound, a player is expected to miss the sweep by half a point.
        for player, opponents in ((5, [4] * 6 + [1] * 3), (6, [0] * 4)):
            leads = (abs(rows[player]["elo"] - expected[other]) for other in opponents)
            assert abs(sum(1 / (1 + 10 ** (lead / 400)) for lead in leads) - 0.5) < 1e-4, rows
        # Anchors at their most likely ratings leave the others at theirs.
        anchors = [f"--anchor={player}={2000 + expected[player]}" for player in (0, 3)]
        anchored = rate_list(evoply, path, finite, [], *anchors)
        assert all(abs(row["elo"] - 2000 - own) < 0.01 for row, own in zip(anchored, expected))

        resampled = [choix_elo(5, rng.choices(finite, k=len(finite))) for _ in range(RESAMPLES)]
        spreads = [1.96 * statistics.stdev(own) for own in zip(*resampled)]
        ratios = [(row["elo_high"] - row["elo"]) / own for row, own in zip(rows, spreads)]
        assert 0.85 < min(ratios) and max(ratios) < 1.15, ratios
        print(
            f"{name}: the ratings differ by {gap:.0e} Elo at most, and the intervals are "
            f"{min(ratios):.2f} to {max(ratios):.2f} times a bootstrap's"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evoply", type=Path, required=True)
    evoply = parser.parse_args().evoply.resolve()
    check_perft(evoply)
    with tempfile.TemporaryDirectory() as folder:
        check_lists(evoply, Path(folder) / "list.pgn")
        for game in ("chess", "chess960"):
            check_tournament(evoply, game, Path(folder) / game)


if __name__ == "__main__":
    main()
