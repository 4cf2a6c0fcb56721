//! How far apart the members lie in each gene.
//!
//! A wide population learns fast, but finds the weights that best survive being shaken, which in a
//! real evaluation are not the best ones. So it begins narrow, and stays so if the games can tell
//! its members apart. It widens if they cannot, or if a weight turns out to have far to go. Mutation only
//! ever adds to a gene's spread, and selection takes it away again where it costs Elo.

use serde::{Deserialize, Serialize};

use super::census::Census;
use super::pairing::{Contest, crowding};
use super::settings::USUAL_MUTATION_RATE;
use crate::base::maths::square;
use crate::optimise::protocol::Stage;
use crate::optimise::signal::Trend;
use crate::optimise::space::{Space, centroid};
use crate::weights::Parameter;

/// The founders' distance from the start, as a share of each range. A weight's `c_end` replaces it.
pub const NARROWEST: f64 = 0.04;
/// No gene is widened beyond this share of its range. The limit falls to nothing as the run goes on.
pub const WIDEST: f64 = 0.25;
/// With fewer pairs than this, a narrow population could not see a gentle slope even in one weight.
const SHORT_RUN: f64 = 3000.0;
/// The population begins to widen once a weight has travelled this many of its first spreads.
const FAR: f64 = 3.5;
/// With many weights, the population stays narrow if its first spread in one of them is worth this
/// lead, about 37 Elo.
const STEEP: f64 = 0.18;
/// The chance that one look at the games shows a slope in any weight, if none has one.
const FALSE_ALARMS: f64 = 0.01;
/// In standard errors. Looked at after every generation, 1 useless weight in 20 passes it.
const SURE_SLOPE: f64 = 3.1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spread {
    /// For each gene.
    first: Vec<f64>,
    /// For each weight.
    slopes: Vec<Slope>,
    contests: f64,
}

/// The regression of leads on the rivals' difference in one weight, in units of its first spread
/// or of the usual one, whichever is narrower.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Slope {
    trend: Trend,
    squares: f64,
    /// The steepest that it has been beyond doubt. A slope flattens as the weight arrives, which is
    /// no reason to widen the population.
    proven: f64,
    is_shown: bool,
}

impl Spread {
    pub fn new(given: Option<f64>, parameters: &[Parameter], space: &Space, genes: usize) -> Self {
        let of_weights = parameters.iter().zip(&space.axes).map(|(parameter, axis)| {
            let spread =
                given.or(parameter.c_end.map(|step| step / axis.span())).unwrap_or(NARROWEST);
            // Members within half a step of the start would all round to it.
            spread.max(0.6 * axis.grain())
        });
        let first = of_weights.chain(std::iter::repeat(NARROWEST)).take(genes).collect();
        Self { first, slopes: vec![Slope::default(); space.len()], contests: 0.0 }
    }

    /// Genes that lie their first spread from `centre`, each on the `side` 1 or -1.
    pub fn around(&self, centre: &[f64], mut side: impl FnMut(usize) -> f64) -> Vec<f64> {
        centre
            .iter()
            .zip(&self.first)
            .enumerate()
            .map(|(i, (at, spread))| at + side(i) * spread)
            .collect()
    }

    /// Forgets what was seen of a weight, and returns its first spread.
    pub fn restart(&mut self, index: usize) -> f64 {
        self.slopes[index] = Slope::default();
        self.first[index]
    }

    pub fn has_shown_slope(&self, index: usize) -> bool {
        self.slopes[index].is_shown
    }

    /// Takes in a generation's results. `points` are the members' weights in unit coordinates.
    pub fn observe(&mut self, points: &[Vec<f64>], contests: &[Contest]) {
        let mean = centroid(points);
        let mean_lead =
            contests.iter().map(|contest| contest.lead).sum::<f64>() / contests.len() as f64;
        for &Contest { member, rival, lead } in contests {
            // A result against the sparring engine is compared with that of the usual member.
            let (other, lead) =
                rival.map_or((&mean, lead - mean_lead), |rival| (&points[rival], lead));
            for (i, slope) in self.slopes.iter_mut().enumerate() {
                // A coarse weight is worth much by its wide steps, which says nothing about the others.
                let unit = self.first[i].min(NARROWEST);
                let apart = (points[member][i].clamp(0.0, 1.0) - other[i].clamp(0.0, 1.0)) / unit;
                slope.trend.add(lead * apart);
                slope.squares += square(apart);
            }
        }
        self.contests += contests.len() as f64;
        let least_z = (2.0 * libm::log(self.slopes.len() as f64 / FALSE_ALARMS)).sqrt();
        for slope in &mut self.slopes {
            slope.is_shown |= slope.trend.z().abs() > SURE_SLOPE;
            if slope.trend.z().abs() > least_z {
                slope.proven = slope.steepness(self.contests);
            }
        }
    }

    /// The standard deviation of each gene's mutation. `doubt` is how much, from 0 to 1, a weight is
    /// left to the population by the learner. The generation was `length` times as long as usual.
    pub fn mutation_sizes(
        &self,
        census: &Census,
        start: &[f64],
        stage: Stage,
        length: usize,
        doubt: impl Fn(usize) -> f64,
    ) -> Vec<f64> {
        // At first the slopes are mostly noise, and look steep. So widening waits for evidence.
        let steepest =
            self.slopes.iter().map(|slope| slope.steepness(self.contests)).fold(1e-9, f64::max);
        let (flatness, crowding) = (STEEP / steepest, crowding(start.len()));
        let travelled = |(i, start): (usize, &f64)| {
            (census.means[i].clamp(0.0, 1.0) - start).abs() / self.first[i]
        };
        let farthest = start.iter().enumerate().map(travelled).fold(0.0, f64::max);
        // One steep weight that has far to go is no reason to shake very many others.
        let by_travel = square(farthest / FAR * (flatness / crowding).min(1.0));
        let in_short_run = square(flatness).min(SHORT_RUN / stage.pairs_budget as f64);
        let by_flatness = square(flatness * crowding).max(in_short_run);
        let share_left = 1.0 - stage.pairs_played as f64 / stage.pairs_budget as f64;
        // This share of a gene's missing variance is added. Much more would drown what selection has
        // found out about the gene's cost, but a small population also loses spread by chance.
        let pace = (length as f64 / (census.members as f64).sqrt()).min(1.0);
        let size = |(i, (first, deviation)): (usize, (&f64, &f64))| {
            let widening =
                if i < start.len() { by_travel.max(doubt(i) * by_flatness) } else { 1.0 };
            let wanted = (share_left.sqrt() * widened(*first, widening)).max(*first);
            ((square(wanted) - square(*deviation)).max(0.0) * pace / USUAL_MUTATION_RATE).sqrt()
        };
        self.first.iter().zip(&census.deviations).enumerate().map(size).collect()
    }
}

/// What a `first` spread becomes when the usual one is multiplied by `factor`. All reach the widest
/// together: an author's small step suits a weight that is nearly right, and would keep one that is far
/// off from ever seeing a slope.
fn widened(first: f64, factor: f64) -> f64 {
    let part_of_the_way = libm::log(factor) / libm::log(WIDEST / NARROWEST);
    first * libm::pow(WIDEST / first, part_of_the_way.clamp(0.0, 1.0))
}

impl Slope {
    fn steepness(&self, contests: f64) -> f64 {
        // A weight in which members have hardly differed must not seem steep by its noise.
        let now = self.trend.sum.abs() / self.squares.max(contests / 4.0);
        now.max(self.proven)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tiny_c_end_is_kept_at_first_and_widens_as_far_as_any_spread() {
        for (first, factor, expected) in [
            (0.005, 0.0, 0.005),
            (0.005, 1.0, 0.005),
            (NARROWEST, 2.0, 2.0 * NARROWEST),
            (0.005, WIDEST / NARROWEST, WIDEST),
            (0.1, 1e9, WIDEST),
        ] {
            assert!((widened(first, factor) - expected).abs() < 1e-12, "{first} by {factor}");
        }
    }

    #[test]
    fn one_switch_that_decides_games_does_not_keep_the_other_weights_narrow() {
        let mut parameters = vec![Parameter::new("margin", 50.0, 0.0, 100.0); 64];
        parameters[0] = Parameter::new("switch", 0.0, 0.0, 1.0);
        let space = Space::new(&parameters);
        let mut spread = Spread::new(None, &parameters, &space, 64);
        let points = [1.0, 0.0].map(|switch| [&[switch], &space.start[1..]].concat());
        let contests =
            Vec::from_iter((0..500).map(|_| Contest { member: 0, rival: Some(1), lead: 0.8 }));
        spread.observe(&points, &contests);
        let census =
            Census { means: space.start.clone(), deviations: vec![NARROWEST; 64], members: 50 };
        let stage = Stage { pairs_played: 500, pairs_budget: 5000 };
        assert!(spread.has_shown_slope(0));
        assert!(spread.mutation_sizes(&census, &space.start, stage, 1, |_| 1.0)[1] > NARROWEST);
    }
}
