//! `[ga] generations`, as a population and a budget.

use super::Config;
use crate::base::error::{Result, Warn};
use crate::optimise::{MOST_PER_ROUND, Optimiser, Settings};
use crate::play::arena::Setup;
use crate::tuning::probes::probe_pairs;

impl Config {
    /// The population is the largest that `budget` pairs pay for, unless it is given. Both are then
    /// spelt out in place of the key, so that the run can be extended like any other.
    pub(super) fn settle_generations(
        &mut self,
        settings: &mut Settings,
        setup: &Setup,
        budget: u64,
        warn: Warn,
    ) -> Result<u64> {
        let Some(generations) = settings.ga.generations.take() else { return Ok(budget) };
        if settings.wants_samples() {
            return self.source.refuse(
                "ga.generations",
                "`generations` and `texel_share` both divide the budget; keep one",
            );
        }
        if settings.ga.cores.is_some() {
            let why = "`generations` and `cores` both set a generation's length; keep one";
            return self.source.refuse("ga.generations", why);
        }
        let weights = setup.tuned().len();
        let pairs = |population| {
            let mut settings = settings.clone();
            settings.ga.population = Some(population);
            let rounds = generations * Optimiser::round_size(&settings, weights, budget) as u64;
            // The probes take a share of the whole, themselves included.
            (0..4).fold(rounds, |whole, _| rounds + probe_pairs(setup, &settings, whole))
        };
        let sizes = Vec::from_iter((4..=MOST_PER_ROUND).step_by(2));
        let affordable = sizes[sizes.partition_point(|&size| pairs(size) <= budget).max(1) - 1];
        let population = settings.ga.population.unwrap_or(affordable);
        let pairs = pairs(population);
        if pairs > budget {
            warn(format!(
                "{generations} generations of {population} members take {} games, so that is the budget",
                2 * pairs
            ));
        }
        settings.ga.population = Some(population);
        settings.fill_in();
        (self.ga, self.games) = (Some(settings.ga.clone()), Some(2 * pairs));
        Ok(pairs)
    }
}
