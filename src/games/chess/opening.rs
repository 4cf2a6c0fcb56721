//! Random openings that develop the pieces and keep the material level.

use cozy_chess::{Board, Piece, Rank};
use rand::RngExt;

use super::{Chess, is_castling, unpack};
use crate::base::seed::Rng;
use crate::games::{Game, Move};

const PLIES: usize = 8;
const ATTEMPTS: usize = 16;
/// Exchanges are followed this far, which keeps wild positions cheap.
const CAPTURE_DEPTH: u32 = 6;
const MATE: i32 = 1000;

/// A line from `start` that keeps the material level. It is shorter than usual if the position
/// allows no better.
pub fn generate(start: &Chess, rng: &mut Rng) -> Vec<Move> {
    let mut longest = Vec::new();
    for _ in 0..ATTEMPTS {
        // One more move than is kept shows that the last one did not set up a fork.
        let line = level_line(start, PLIES + 1, rng);
        if line.len() > longest.len() {
            longest = line;
        }
        if longest.len() > PLIES {
            break;
        }
    }
    longest.pop();
    longest
}

fn level_line(start: &Chess, plies: usize, rng: &mut Rng) -> Vec<Move> {
    let mut game = start.clone();
    let mut balance = settled_material(&game.board, -MATE, MATE, CAPTURE_DEPTH);
    let mut line = Vec::new();
    while line.len() < plies {
        balance = -balance;
        let Some(mv) = level_move(&game, balance, rng) else { break };
        game.play(mv);
        line.push(mv);
    }
    line
}

/// A move after which the game goes on and the opponent's material lead settles at `balance`.
fn level_move(game: &Chess, balance: i32, rng: &mut Rng) -> Option<Move> {
    let mut choices: Vec<(Move, u32)> =
        game.moves().into_iter().map(|mv| (mv, appeal(&game.board, unpack(mv)))).collect();
    loop {
        let total: u32 = choices.iter().map(|choice| choice.1).sum();
        if total == 0 {
            return None;
        }
        let mut ticket = rng.random_range(0..total);
        let drawn = choices.iter().position(|&(_, appeal)| {
            let is_drawn = ticket < appeal;
            ticket = ticket.saturating_sub(appeal);
            is_drawn
        })?;
        let (mv, _) = choices.swap_remove(drawn);
        let mut next = game.clone();
        next.play(mv);
        let settled = settled_material(&next.board, balance - 1, balance + 1, CAPTURE_DEPTH);
        if settled == balance && next.outcome().is_none() && !can_mate(&next.board) {
            return Some(mv);
        }
    }
}

/// How often a move is drawn: centre pawns and developing moves most, king walks never.
fn appeal(board: &Board, mv: cozy_chess::Move) -> u32 {
    const PAWNS: [u32; 8] = [2, 3, 8, 12, 12, 1, 3, 2];
    let leaves_home = mv.from.rank() == Rank::First.relative_to(board.side_to_move());
    let reaches_rim = matches!(mv.to.file() as usize, 0 | 7);
    match board.piece_on(mv.from) {
        _ if is_castling(board, mv) => 24,
        Some(Piece::Pawn) => PAWNS[mv.from.file() as usize],
        Some(Piece::Knight) if leaves_home && !reaches_rim => 20,
        Some(Piece::Bishop) if leaves_home && !reaches_rim => 8,
        Some(Piece::Knight | Piece::Bishop | Piece::Queen) => 1,
        _ => 0,
    }
}

fn can_mate(board: &Board) -> bool {
    board.generate_moves(|of_piece| {
        of_piece.into_iter().any(|mv| {
            let next = after(board, mv);
            !next.checkers().is_empty() && !next.generate_moves(|_| true)
        })
    })
}

/// The mover's material lead, in pawns, once the captures are over.
fn settled_material(board: &Board, alpha: i32, beta: i32, depth: u32) -> i32 {
    let mover = board.side_to_move();
    let worth = |color| -> i32 {
        let men = Piece::ALL.into_iter().zip([1, 3, 3, 5, 9]);
        men.map(|(piece, pawns)| pawns * board.colored_pieces(color, piece).len() as i32).sum()
    };
    let mut best = worth(mover) - worth(!mover);
    if best < beta && depth > 0 {
        board.generate_moves(|mut of_piece| {
            of_piece.to &= board.colors(!mover);
            of_piece.into_iter().any(|mv| {
                let reply = settled_material(&after(board, mv), -beta, -alpha.max(best), depth - 1);
                best = best.max(-reply);
                best >= beta
            })
        });
    }
    best
}

fn after(board: &Board, mv: cozy_chess::Move) -> Board {
    let mut next = board.clone();
    next.play_unchecked(mv);
    next
}
