//! Fitness within a generation, and the ways of filling the mating pool by it.

use rand::RngExt;

use super::census::Member;
use super::pairing::Contest;
use super::settings::{Preset, Rates, Selection};
use crate::base::maths::{moments, square};
use crate::base::seed::Rng;

/// The standard deviation of a pair's score when three games in ten are drawn. All results are
/// stretched to it, so that selection is as strong in a drawish game.
const SCORE_DEVIATION: f64 = 0.3;
/// A near copy of a parent would turn the noise in two scores into a huge slope.
const LEAST_DISTANCE: f64 = 0.01;
/// The share of the adaptive rates that the fittest member keeps. With none, the best would only be copied.
const LEAST_RATE: f64 = 0.25;

pub struct Fitness {
    /// Each member's mean result, from about 0 to 1.
    pub scores: Vec<f64>,
    /// The same, with the slope term mixed in.
    values: Vec<f64>,
    /// The members' places, fittest first.
    pub ranking: Vec<usize>,
    mean: f64,
}

impl Fitness {
    /// `slope_share` of it is the score gained over the nearer parent, per unit of distance.
    pub fn of(members: &[Member], contests: &[Contest], slope_share: f64) -> Self {
        let mut totals = vec![(0.0, 0.0_f64); members.len()];
        for &Contest { member, rival, lead } in contests {
            for (place, lead) in
                rival.map(|rival| (rival, -lead)).into_iter().chain([(member, lead)])
            {
                totals[place] = (totals[place].0 + lead, totals[place].1 + 1.0);
            }
        }
        let score = |&(leads, pairs): &(f64, f64)| 0.5 + SCORE_DEVIATION * leads / pairs.max(1.0);
        let scores = Vec::from_iter(totals.iter().map(score));
        let slopes = members.iter().zip(&scores).map(|(member, score)| {
            member
                .nearer_parent
                .map_or(0.0, |(own, apart)| (score - own) / apart.max(LEAST_DISTANCE))
        });
        let (mean, deviation) = moments(scores.iter().copied());
        let (mean_slope, slope_deviation) = moments(slopes.clone());
        let blend = |(score, slope): (&f64, f64)| {
            let by_slope = mean + deviation * (slope - mean_slope) / slope_deviation.max(1e-12);
            score + slope_share * (by_slope - score)
        };
        let values = Vec::from_iter(scores.iter().zip(slopes).map(blend));
        let mut ranking = Vec::from_iter(0..members.len());
        ranking.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
        Self { scores, values, ranking, mean }
    }

    pub fn best_scorer(&self) -> usize {
        let places = 0..self.scores.len();
        places.rev().max_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b])).unwrap_or(0)
    }

    /// The factor on a couple's rates of crossover and mutation. Adaptive rates fall as the fitter of
    /// the two rises above the mean, so that good members are kept and poor ones are changed.
    pub fn rate_factor(&self, couple: [usize; 2], rates: Rates) -> f64 {
        let lead = self.values[couple[0]].max(self.values[couple[1]]) - self.mean;
        match rates {
            Rates::Adaptive if lead > 1e-12 => {
                1.0 - (1.0 - LEAST_RATE) * lead / (self.values[self.ranking[0]] - self.mean)
            }
            _ => 1.0,
        }
    }

    /// Draws the places of `count` parents, each on its own.
    pub fn draw(&self, count: usize, preset: &Preset, rng: &mut Rng) -> Vec<usize> {
        let members = self.ranking.len();
        // Each rank's chance of being accepted, once it has been picked at random.
        let chance = |rank: usize| match preset.selection {
            Selection::Roulette if self.values[self.ranking[0]] > 0.0 => {
                self.values[self.ranking[rank]] / self.values[self.ranking[0]]
            }
            Selection::Rank => 1.0 - rank as f64 / members as f64,
            _ => 1.0,
        };
        let entrants =
            if preset.selection == Selection::Tournament { preset.tournament_size } else { 1 };
        let mut pool = Vec::new();
        while pool.len() < count {
            let rank = (0..entrants).map(|_| rng.random_range(0..members)).min().unwrap_or(0);
            if rng.random::<f64>() < chance(rank) {
                pool.push(self.ranking[rank]);
            }
        }
        pool
    }
}

/// Gives two rivals two places in the mating pool, shared by their result. In a generation that is
/// `length` times as long as usual, a lead counts that many times, since it has as many games behind it.
///
/// A place that is due in part cannot be split, and tossing a coin for it would add to the games' own
/// noise. So it goes to whichever rival keeps the `rounding_error` of all genes smaller.
pub fn share_places(
    members: &[Member],
    rivals: &[[usize; 2]],
    fitness: &Fitness,
    length: usize,
    metric: &[f64],
    rounding_error: &mut [f64],
) -> Vec<usize> {
    let mut pool = Vec::new();
    for &[first, second] in rivals {
        let [own, other] = [first, second].map(|it| length as f64 * fitness.values[it]);
        let due = (1.0 + own - other).clamp(0.0, 2.0);
        let apart = || members[first].genes.iter().zip(&members[second].genes).map(|(a, b)| a - b);
        let error_with = |places: f64| {
            let genes = rounding_error.iter().zip(apart()).zip(metric);
            genes
                .map(|((error, apart), factor)| square(factor * (error + (due - places) * apart)))
                .sum::<f64>()
        };
        let places =
            if error_with(due.ceil()) < error_with(due.floor()) { due.ceil() } else { due.floor() };
        rounding_error
            .iter_mut()
            .zip(apart())
            .for_each(|(error, apart)| *error += (due - places) * apart);
        pool.extend([0.0, 1.0].map(|place| if place < places { first } else { second }));
    }
    pool
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;
    use crate::optimise::ga::GaSettings;

    fn fitness(members: &[Member], scores: &[f64], slope_share: f64) -> Fitness {
        let contest = |(member, score): (usize, &f64)| Contest {
            member,
            rival: None,
            lead: (score - 0.5) / SCORE_DEVIATION,
        };
        Fitness::of(members, &Vec::from_iter(scores.iter().enumerate().map(contest)), slope_share)
    }

    #[test]
    fn the_slope_favours_a_gain_made_in_a_short_step() {
        let child = |apart| Member { nearer_parent: Some((0.5, apart)), ..Member::default() };
        let members = [child(0.4), child(0.1), child(0.4)];
        assert_eq!(fitness(&members, &[0.61, 0.6, 0.4], 0.0).ranking, [0, 1, 2]);
        assert_eq!(fitness(&members, &[0.61, 0.6, 0.4], 0.25).ranking, [1, 0, 2]);
    }

    #[test]
    fn each_selection_follows_its_distribution() {
        let fitness = fitness(&vec![Member::default(); 4], &[0.1, 0.9, 0.0, 0.6], 0.0);
        for (selection, tickets) in [
            (Selection::Rank, [2.0, 4.0, 1.0, 3.0]),
            (Selection::Tournament, [3.0, 7.0, 1.0, 5.0]),
            (Selection::Roulette, [1.0, 9.0, 0.0, 6.0]),
        ] {
            let preset = Preset { selection, ..GaSettings::default().preset(false, false) };
            let pool = fitness.draw(10_000, &preset, &mut Seed(1).rng());
            for (place, ticket) in tickets.iter().enumerate() {
                let share = pool.iter().filter(|&&parent| parent == place).count() as f64 / 1e4;
                assert!(
                    (share - ticket / tickets.iter().sum::<f64>()).abs() < 0.02,
                    "{selection:?}"
                );
            }
        }
    }

    #[test]
    fn adaptive_rates_fall_from_the_mean_to_the_best() {
        let fitness = fitness(&vec![Member::default(); 4], &[0.1, 0.3, 0.7, 0.9], 0.0);
        for (couple, expected) in [([0, 1], 1.0), ([2, 0], 0.625), ([1, 3], LEAST_RATE)] {
            assert!((fitness.rate_factor(couple, Rates::Adaptive) - expected).abs() < 1e-9);
            assert_eq!(fitness.rate_factor(couple, Rates::Fixed), 1.0);
        }
    }

    #[test]
    fn whole_places_add_up_to_the_shares_that_are_due() {
        let (mut rng, mut error, mut excess) = (Seed(1).rng(), [0.0; 3], [0.0; 3]);
        for _ in 0..2000 {
            let members = rng
                .random::<[[f64; 3]; 2]>()
                .map(|genes| Member { genes: genes.into(), ..Member::default() });
            let score: f64 = rng.random();
            let fitness = fitness(&members, &[score, 1.0 - score], 0.0);
            let pool = share_places(&members, &[[0, 1]], &fitness, 1, &[1.0; 3], &mut error);
            for (i, excess) in excess.iter_mut().enumerate() {
                let due = 2.0 * (score * members[0].genes[i] + (1.0 - score) * members[1].genes[i]);
                *excess += pool.iter().map(|&place| members[place].genes[i]).sum::<f64>() - due;
            }
        }
        // Coin tosses would leave about 7 in each gene.
        assert!(excess.iter().all(|excess| excess.abs() < 1.0), "{excess:?}");
    }
}
