//! How large the population is, and how far mutation spreads it, as a run goes on.

use super::settings::Preset;
use crate::optimise::protocol::Stage;

/// Members times weights, which bounds a generation's memory and the checkpoint.
const MOST_GENES: usize = 1 << 21;
const MOST_DUELS: usize = 2048;
/// A pair in this many is a member's extra one against the sparring engine.
const SPARRING_INTERVAL: usize = 48;

/// The size of a generation.
#[derive(Clone, Copy)]
pub struct Size {
    /// Half of the population: each child meets its opposite.
    pub duels: usize,
    pub pairs_a_duel: usize,
}

impl Size {
    /// Each duel moves the mean by a member's share, so a population that grows with the root of
    /// the games played travels fast at first, and is later held still by its numbers.
    pub fn of(preset: &Preset, weights: usize, stage: Stage) -> Self {
        let pairs = stage.pairs_played as f64 + 0.08 * stage.pairs_budget as f64;
        let by_root = 0.46 * pairs.sqrt() * libm::pow(preset.spread_weights(weights) as f64, 0.25);
        let wanted = (by_root as usize).div_ceil(preset.pairs_per_member).max(2);
        let duels = preset.population.map_or(wanted, |members| members.div_ceil(2));
        let most = (MOST_GENES / 2 / weights).min(preset.population.map_or(MOST_DUELS, |_| duels));
        // What does not fit as members is played as longer duels.
        let laps = duels.div_ceil(most);
        Self { duels: duels.div_ceil(laps), pairs_a_duel: laps * preset.pairs_per_member }
    }

    pub fn sparring_pairs(self) -> usize {
        (self.duels * self.pairs_a_duel).div_ceil(SPARRING_INTERVAL)
    }

    pub fn pairs(self) -> usize {
        self.duels * self.pairs_a_duel + self.sparring_pairs()
    }
}

/// How far a mutation puts a gene from the `mean`, as a share of its range.
///
/// A wide population learns fast, but finds the weights that best survive being shaken. So the
/// spread halves over the run, and is wider where there are few games for each weight. Near a
/// bound it stays wide at first, for a start there to get away, and then narrows, since the games
/// cannot see past the bound.
pub fn spread(preset: &Preset, weights: usize, stage: Stage) -> impl Fn(f64) -> f64 {
    let progress = stage.pairs_played as f64 / stage.pairs_budget.max(1) as f64;
    let scarcity = preset.spread_weights(weights) as f64 / stage.pairs_budget.max(1) as f64;
    let first = preset.spread.unwrap_or((0.39 * libm::pow(scarcity, 0.1)).min(0.3));
    let free = first * (1.0 - progress / 2.0);
    move |mean| free.min(mean.min(1.0 - mean).max(0.0) / 3.0 + free * (1.5 - 1.25 * progress))
}
