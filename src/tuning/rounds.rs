//! From an optimiser's round to jobs, and from their results back to it.

use super::features::FeatureReader;
use super::plan::{Plan, SavedGames};
use super::samples::Sampler;
use super::state::Ledger;
use crate::base::error::Result;
use crate::optimise::{Opponent, PairScore, Pairing, Round, Trainer};
use crate::play::arena::{Job, PairResult, Pool, Setup};

/// Beside a network the linear weights matter less, so their learner reads one pair in this many.
const LEARNERS_STRIDE: usize = 4;

pub fn spars(pairing: &Pairing) -> bool {
    pairing.opponent == Opponent::Sparring
}

/// Makes the job of each pairing. `setup` is the plan's, with any networks that are on trial.
pub fn jobs<'a>(
    plan: &'a Plan,
    ledger: &Ledger,
    round: &'a Round,
    setup: &Setup,
) -> impl Fn(usize) -> Job + use<'a> {
    let first_contender =
        Some(plan.setup.players().len()).filter(|&first| first < setup.players().len());
    let rung = plan.ladder.rungs[ledger.climb.rung];
    let duelling = plan.duelling_rung(rung);
    let candidates: Vec<_> =
        round.candidates.iter().map(|weights| plan.candidate(weights, duelling)).collect();
    let sparring = round.pairings.iter().any(spars).then(|| plan.sparring(rung));
    let (seed, first_opening, first_pair) =
        (plan.seed.purpose("tuning"), ledger.openings_used, ledger.pairs);
    let reading = round.traced_with.as_ref().and_then(|tuned| plan.features.reading(tuned));
    move |number: usize| {
        let pairing = round.pairings[number];
        let opponent = match pairing.opponent {
            Opponent::Candidate(index) => Some(&candidates[index]),
            Opponent::Sparring => sparring.as_ref(),
        };
        let candidate = &candidates[pairing.candidate];
        let opening = first_opening + u64::from(pairing.opening);
        let mut entrants = [candidate.clone(), opponent.unwrap_or(candidate).clone()];
        if spars(&pairing) {
            entrants[0].limit = rung.limit;
        }
        if let Some(first) = first_contender {
            let seating = if spars(&pairing) {
                &[0][..]
            } else {
                &Trainer::seating(first_pair + number as u64)
            };
            entrants
                .iter_mut()
                .zip(seating)
                .for_each(|(entrant, seat)| entrant.player = first + seat);
        }
        Job {
            entrants,
            opening: plan.openings.pick(Pool::Tuning, seed, opening),
            seeds: [seed.index(first_pair + number as u64); 2],
            keep_moves: round.wants_samples
                || round.traced_with.is_some()
                || first_contender.is_some()
                || plan.saved_games == Some(SavedGames::All),
            finishes_quickly: plan.setup.finishes_quickly(),
            reading: reading.clone(),
        }
    }
}

/// Enters a played round.
pub fn count(ledger: &mut Ledger, round: &Round, results: &[PairResult]) {
    ledger.pairs += results.len() as u64;
    ledger.openings_used +=
        round.pairings.iter().map(|p| u64::from(p.opening) + 1).max().unwrap_or(0);
    for (_, result) in round.pairings.iter().zip(results).filter(|(pairing, _)| spars(pairing)) {
        ledger.climb.count_sparring(result.total());
    }
}

/// The results as the optimiser asked for them.
pub fn scores(
    plan: &Plan,
    reader: &FeatureReader,
    round: &Round,
    results: &[PairResult],
) -> Result<Vec<PairScore>> {
    let bare = |result: &PairResult| PairScore {
        score: result.score(),
        margin: result.margin,
        ..PairScore::default()
    };
    let mut scores: Vec<PairScore> = results.iter().map(bare).collect();
    if let Some(weights) = &round.traced_with {
        let stride = if plan.training.is_some() { LEARNERS_STRIDE } else { 1 };
        scores[0].traces = reader.traces(&results[..results.len().div_ceil(stride)], weights)?;
    }
    if let Some(sampler) = Sampler::new(&plan.setup, reader).filter(|_| round.wants_samples) {
        let games: Vec<_> =
            results.iter().map(|pair| pair.distinct_transcripts().collect()).collect();
        for (pair, samples) in scores.iter_mut().zip(sampler.played(&games)?) {
            pair.samples = samples;
        }
    }
    Ok(scores)
}
