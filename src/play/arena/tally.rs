//! A match's results, and the one rule for which of them are evidence.

use std::collections::HashSet;

use super::{FaultReport, PairResult, SearchCost};
use crate::stats::Pentanomial;

/// A match's results, for its first entrant.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The evidence: each pair of which neither game had been played in an earlier pair.
    pub pairs: Pentanomial,
    /// Of all games played.
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    distinct_games: u64,
    /// Of each entrant.
    pub cost: [SearchCost; 2],
    pub faults: Vec<FaultReport>,
    /// Nothing but repeats came any more, so the match can go no further.
    pub ran_out: bool,
    /// Some games came without a signature, so their repeats cannot be told.
    pub has_unnamed_games: bool,
    /// A referee's answers did not depend on its seeds.
    pub ignores_seed: bool,
    /// The pairs since the last that counted.
    pub(super) stale_pairs: u64,
    /// What the last pair cost.
    pub(super) last_nanos: u64,
    /// The half points and the score of each pair in turn; `None` for one that does not count.
    course: Vec<Option<(u8, f64)>>,
    seen_games: HashSet<u64>,
    first_scores: Option<[f64; 2]>,
    have_scores_varied: bool,
}

impl Tally {
    /// All that were played.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// How many of those were different, if that is known.
    pub fn known_distinct_games(&self) -> Option<u64> {
        (!self.has_unnamed_games).then_some(self.distinct_games)
    }

    /// The pairs played, whether they count or not.
    pub fn played(&self) -> u64 {
        self.course.len() as u64
    }

    /// The evidence as it stood after each pair.
    pub fn history(&self) -> impl Iterator<Item = Pentanomial> {
        self.course.iter().scan(Pentanomial::default(), |pairs, counted| {
            counted.iter().for_each(|&(half_points, score)| pairs.add_scored(half_points, score));
            Some(*pairs)
        })
    }

    /// A game is the same whoever had which colour, so that the rule favours neither entrant.
    pub fn add(&mut self, result: &PairResult) {
        let signatures = || result.signatures.into_iter().flatten();
        let is_fresh = !signatures().any(|game| self.seen_games.contains(&game));
        self.course.push(is_fresh.then(|| (result.total(), result.score())));
        self.stale_pairs = if is_fresh { 0 } else { self.stale_pairs + 1 };
        if is_fresh {
            self.pairs.add_scored(result.total(), result.score());
        }
        self.faults.extend_from_slice(&result.faults);
        self.last_nanos = result.busy_nanos;
        self.has_unnamed_games |= result.signatures.is_none();
        self.distinct_games += match result.signatures {
            Some(_) => signatures().filter(|&game| self.seen_games.insert(game)).count() as u64,
            None => 2,
        };
        self.have_scores_varied |=
            *self.first_scores.get_or_insert(result.scores()) != result.scores();
        for index in 0..2 {
            *[&mut self.losses, &mut self.draws, &mut self.wins]
                [usize::from(result.half_points[index])] += 1;
            self.cost[index] += result.cost[index];
        }
    }

    /// Whether more pairs were left out than chance would explain.
    pub fn repeats(&self) -> bool {
        2 * self.pairs.pairs() * 100 < self.games() * 98
    }

    /// Whether there were several pairs, all with the same two scores.
    pub(super) fn is_monotonous(&self) -> bool {
        !self.have_scores_varied && self.games() > 2
    }

    /// Takes a monotonous match for one pair played over and over.
    pub(super) fn count_once(&mut self) {
        let first = self.history().next();
        self.pairs = first.unwrap_or_default();
        (self.distinct_games, self.ignores_seed) = (2, true);
    }

    /// What a reader of the result must know: repeats that matter, and moves that took too long.
    pub fn warnings(&self, names: [&str; 2]) -> impl Iterator<Item = String> {
        let overruns = self.cost.iter().zip(names).filter(|(cost, _)| cost.overruns > 0);
        let overruns = overruns.map(|(cost, name)| format!("{name} overran its time: {cost}"));
        self.repetition_warning().into_iter().chain(overruns)
    }

    fn repetition_warning(&self) -> Option<String> {
        let (games, counted) = (self.games(), 2 * self.pairs.pairs());
        let why = if self.ignores_seed {
            "the referee gave one answer to every `seed`, also between equal weights, so one pair counts; let `seed` choose the opening".into()
        } else if self.ran_out {
            format!(
                "fresh games ran out, so play stopped with {counted} that count; use more openings"
            )
        } else if self.repeats() {
            format!("repeats are no new evidence, so {counted} count; use more openings")
        } else if self.distinct_games * 10 < games * 6 {
            "the two sides play alike, so most games repeat with the colours swapped".into()
        } else {
            return None;
        };
        Some(format!("only {} of {games} games were distinct: {why}", self.distinct_games))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_evidence_once_in_whatever_pair_or_colour() {
        let mut tally = Tally::default();
        for games in [[1, 2], [1, 3], [4, 2], [2, 1], [5, 5], [6, 7]] {
            let signatures = Some(games);
            tally.add(&PairResult { half_points: [2, 0], signatures, ..PairResult::default() });
        }
        assert_eq!((tally.pairs.pairs(), tally.distinct_games, tally.games()), (3, 7, 12));
    }
}
