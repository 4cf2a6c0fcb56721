//! Fitness, selection and reinsertion: from one scored population to the next.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::genome::Operators;
use super::settings::{Preset, Selection};
use crate::base::maths::square;
use crate::base::seed::Rng;
use crate::optimise::space::distance;

/// One of a population.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub genes: Vec<f64>,
    /// The mean result of its games.
    pub score: f64,
    pub fitness: f64,
    /// The nearer parent's score and distance.
    parent: Option<(f64, f64)>,
    /// Their places in the generation before.
    pub parents: Option<[usize; 2]>,
}

impl Member {
    pub fn founder(genes: Vec<f64>) -> Self {
        Self { genes, score: 0.5, fitness: 0.0, parent: None, parents: None }
    }

    /// The score gained over the parent per unit of distance.
    fn slope(&self) -> f64 {
        // A near copy would turn the noise in two scores into a huge slope.
        const LEAST_DISTANCE: f64 = 0.01;
        self.parent.map_or(0.0, |(score, apart)| (self.score - score) / apart.max(LEAST_DISTANCE))
    }
}

/// Sets each fitness to a blend of score and slope, both normalised over the population.
pub fn assess(members: &mut [Member], slope_share: f64) {
    let scores = normalised(members.iter().map(|member| member.score).collect());
    let slopes = normalised(members.iter().map(Member::slope).collect());
    for (i, member) in members.iter_mut().enumerate() {
        member.fitness = (1.0 - slope_share) * scores[i] + slope_share * slopes[i];
    }
}

/// The mean and the standard deviation.
pub fn moments(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, (values.iter().map(|value| square(value - mean)).sum::<f64>() / count).sqrt())
}

fn normalised(values: Vec<f64>) -> Vec<f64> {
    let (mean, deviation) = moments(&values);
    values.iter().map(|v| if deviation > 1e-12 { (v - mean) / deviation } else { 0.0 }).collect()
}

/// The elite of `members`, then children until there are `count`.
pub fn breed(
    members: &[Member],
    count: usize,
    preset: &Preset,
    operators: &Operators,
    rng: &mut Rng,
) -> Vec<Member> {
    let mut ranked: Vec<usize> = (0..members.len()).collect();
    ranked.sort_by(|&a, &b| members[b].fitness.total_cmp(&members[a].fitness));
    let survivor = |&place: &usize| Member {
        parents: Some([place; 2]),
        ..Member::founder(members[place].genes.clone())
    };
    let mut next: Vec<Member> =
        ranked.iter().take(preset.elitism.min(count / 2)).map(survivor).collect();
    while next.len() < count {
        let head = ranked[select(ranked.len(), preset, rng)];
        let (mut genes, tail) = if rng.random::<f64>() < preset.crossover_rate {
            let tail = ranked[select(ranked.len(), preset, rng)];
            (operators.cross(&members[head].genes, &members[tail].genes, rng), tail)
        } else {
            (members[head].genes.clone(), head)
        };
        operators.mutate(&mut genes, rng);
        let parents = Some([head, tail]);
        let [head, tail] = [head, tail]
            .map(|place| (members[place].score, distance(&members[place].genes, &genes)));
        let parent = Some(if head.1 <= tail.1 { head } else { tail });
        next.push(Member { parent, parents, ..Member::founder(genes) });
    }
    next
}

/// The rank of a parent, 0 being the fittest of `count`.
fn select(count: usize, preset: &Preset, rng: &mut Rng) -> usize {
    match preset.selection {
        Selection::Tournament => {
            (0..preset.tournament_size).map(|_| rng.random_range(0..count)).min().unwrap_or(0)
        }
        Selection::None => rng.random_range(0..count),
        // Linear ranking: rank r holds `count - r` tickets.
        Selection::Rank => loop {
            let rank = rng.random_range(0..count);
            if rng.random_range(0..count) >= rank {
                break rank;
            }
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;
    use crate::optimise::ga::GaSettings;

    #[test]
    fn the_slope_favours_a_gain_made_in_a_short_step() {
        let child =
            |apart| Member { score: 0.6, parent: Some((0.5, apart)), ..Member::founder(vec![]) };
        let mut members = [child(0.4), child(0.1)];
        assess(&mut members, 0.0);
        assert_eq!(members[0].fitness, members[1].fitness);
        assess(&mut members, 0.25);
        assert!((members[1].fitness - 0.25).abs() < 1e-9 && members[0].fitness < 0.0);
    }

    #[test]
    fn selection_follows_its_distribution() {
        let cases = [
            (Selection::Rank, [4.0, 3.0, 2.0, 1.0]),
            (Selection::Tournament, [7.0, 5.0, 3.0, 1.0]),
        ];
        for (selection, tickets) in cases {
            let preset = Preset {
                selection,
                tournament_size: 2,
                ..GaSettings::default().preset(true, false)
            };
            let (mut rng, mut counts) = (Seed(1).rng(), [0.0; 4]);
            (0..10_000).for_each(|_| counts[select(4, &preset, &mut rng)] += 1e-4);
            for (count, ticket) in counts.iter().zip(tickets) {
                assert!((count - ticket / tickets.iter().sum::<f64>()).abs() < 0.02, "{counts:?}");
            }
        }
    }
}
