//! The positions that a game's moves were really chosen for.

use super::is_decided;
use super::quiescence::quiet_line;
use crate::games::{COUNTED_WIN, Cursor, Game, Move, Score, Searchable, Side};

/// Moves as played, each with the line that its player expected, which may be empty.
pub type Played<'a, 'b> = &'a mut dyn Iterator<Item = (Move, &'b [Move])>;

/// Emits the quiet end of each line with its evaluation, unless it is decided or in check.
/// Returns the first side's final lead, in a game that was won by a count.
pub fn leaves<G: Searchable>(
    start: &G,
    played: Played,
    weights: &[f64],
    emit: &mut dyn FnMut(&dyn Game, Score),
) -> Option<Score> {
    let (evaluator, mut game) = (start.evaluator(weights), start.clone());
    for (mv, line) in played {
        if !line.is_empty() {
            let mut leaf = game.clone();
            line.iter().for_each(|&mv| leaf.play(mv));
            if let Some((noise, score)) = quiet_line(leaf.cursor(&evaluator))
                && !is_decided(score)
            {
                noise.into_iter().for_each(|mv| leaf.play(mv));
                emit(&leaf, score);
            }
        }
        game.play(mv);
    }
    game.margin()?;
    let score = game.cursor(&evaluator).finished(0)?;
    let count = score - COUNTED_WIN * score.signum();
    let for_first = if game.to_move() == Side::First { count } else { -count };
    (super::plies_to_mate(score).is_none()).then_some(for_first * <G::Cursor<'_>>::UNIT)
}
