"""Checks evoply's chess, Chess960, PGN and ratings against python-chess and choix.

Usage: python3 scripts/check_chess.py --evoply target/release/evoply
It needs those two packages, and Stockfish.
"""

import argparse
import json
import math
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import chess
import chess.pgn
import choix

POSITIONS = 100
DEPTH = 3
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
    # Two halves make a game, so that a draw is one half for each.
    halves = []
    for played in games:
        sides = (played.headers[side].replace('\\"', '"') for side in ("White", "Black"))
        white, black = map(names.index, sides)
        won = ["0-1", "1/2-1/2", "1-0"].index(played.headers["Result"])
        halves += [(white, black)] * won + [(black, white)] * (2 - won)
    logits = choix.mm_pairwise(len(names), halves, tol=1e-12)
    gap = max(abs(row["elo"] - 400 / math.log(10) * own) for row, own in zip(rated, logits))
    assert gap < 0.01, gap
    print(f"{game}: {len(games)} games are read, and the ratings differ by {gap:.0e} Elo at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evoply", type=Path, required=True)
    evoply = parser.parse_args().evoply.resolve()
    check_perft(evoply)
    with tempfile.TemporaryDirectory() as folder:
        for game in ("chess", "chess960"):
            check_tournament(evoply, game, Path(folder) / game)


if __name__ == "__main__":
    main()
