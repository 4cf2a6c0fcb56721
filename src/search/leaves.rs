//! What the learner reads in a position: the quiet one that its score really comes from.

use super::quiescence::quiet_line;
use super::{is_decided, plies_to_mate};
use crate::games::{COUNTED_WIN, Cursor, Game, Score, Searchable, Side};

/// Plays out the noisy moves, and returns the evaluation there for the side to move. `None` if
/// they end in check or decide the game.
pub fn settle<G: Searchable>(position: &mut G, evaluator: &G::Evaluator) -> Option<Score> {
    let (noise, score) = quiet_line(position.cursor(evaluator))?;
    noise.into_iter().for_each(|mv| position.play(mv));
    (!is_decided(score)).then_some(score)
}

/// The first side's lead in the evaluation's units, once a game that is won by a count is over.
pub fn final_lead<G: Searchable>(end: &G, evaluator: &G::Evaluator) -> Option<Score> {
    let score = end.cursor(evaluator).finished(0).filter(|&it| plies_to_mate(it).is_none())?;
    let count = score - COUNTED_WIN * score.signum();
    Some(if Game::to_move(end) == Side::First { count } else { -count } * <G::Cursor<'_>>::UNIT)
}
