//! Turning games into traces for the learner.

use crate::base::error::Result;
use crate::games::{Game, Outcome, Score, Side};
use crate::optimise::{Sample, Trace};
use crate::play::arena::{Setup, Transcript};
use crate::tuning::samples::Sampler;

/// A game from the first side's view. `weights` are values of the tuned ones.
pub fn trace(
    setup: &Setup,
    sampler: &Sampler,
    game: &Transcript,
    weights: &[f64],
) -> Result<Trace> {
    let Some(game_type) = setup.game_type() else { return Ok(Trace::default()) };
    let result =
        f32::from(Outcome { winner: game.winner, reason: "" }.half_points(Side::First)) / 2.0;
    let start = game.start(game_type.start())?.after(&game.moves[..game.opening_plies]);
    let mut samples = Vec::new();
    let mut describe = |leaf: &dyn Game, evaluation: Score| {
        let sign = if leaf.to_move() == Side::First { 1.0 } else { -1.0 };
        let Sample { mut features, .. } = sampler.describe(leaf, result);
        features.iter_mut().for_each(|(_, value)| *value *= sign);
        // Whatever the features leave unexplained, such as a network's part, is held fixed.
        let explained: f64 =
            features.iter().map(|&(i, value)| weights[i as usize] * f64::from(value)).sum();
        let offset = sign * evaluation as f32 - explained as f32;
        samples.extend(offset.is_finite().then_some(Sample { features, offset, result }));
    };
    let played = game.moves[game.opening_plies..].iter().copied().zip(&game.lines);
    let lead = game_type.leaves(
        &*start,
        &mut played.map(|(mv, line)| (mv, &line[..])),
        &setup.all_weights(weights),
        &mut describe,
    );
    Ok(Trace { samples, lead: lead.map(|lead| lead as f32) })
}
