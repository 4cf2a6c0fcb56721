//! The generational GA as published: members play the sparring engine or each other.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::breeding::{Member, assess, breed, moments};
use super::genome::Operators;
use super::seeding::{found, mutated_copy};
use super::settings::{Answer, Opponents, Preset};
use crate::base::error::Result;
use crate::base::maths::square;
use crate::base::seed::Rng;
use crate::optimise::protocol::{
    Individual, Insight, Opponent, PairScore, Pairing, Probes, Round, Stage, Strategy,
};
use crate::optimise::signal::Leads;
use crate::optimise::space::{Average, Space, centroid};
use crate::stats::score_to_elo;

/// In self-play, one pair in this many is against the sparring engine, to earn promotion.
const SPARRING_INTERVAL: usize = 16;
/// What the populations of a shallower rung count for in the answer after a promotion.
const SHALLOW_DISCOUNT: f64 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Classic {
    #[serde(rename = "plan")]
    preset: Preset,
    space: Space,
    operators: Operators,
    rng: Rng,
    /// The population that plays next.
    members: Vec<Member>,
    leads: Leads,
    best: Vec<f64>,
    mean: Average,
    rung: usize,
    ochiai: Vec<Option<f64>>,
}

impl Classic {
    pub fn new(
        preset: Preset,
        space: Space,
        stage: Stage,
        probes: Option<&dyn Probes>,
        mut rng: Rng,
    ) -> Result<Self> {
        let count = Self::population(&preset, stage.pairs_budget);
        let founders = found(preset.seeding, &space, count, probes, &mut rng)?;
        Ok(Self {
            operators: Operators::new(&preset, &space),
            members: founders.points.into_iter().map(Member::founder).collect(),
            leads: Leads::new(preset.margin),
            best: space.start.clone(),
            mean: Average::new(space.start.clone()),
            rung: stage.rung,
            ochiai: founders.ochiai,
            preset,
            space,
            rng,
        })
    }

    /// 64 members, or fewer if the budget would otherwise end within a dozen generations.
    fn population(preset: &Preset, pairs_budget: u64) -> usize {
        let affordable = pairs_budget as usize / (12 * preset.pairs_per_member);
        preset.population.unwrap_or(affordable.clamp(4, 64))
    }

    pub fn round_size(preset: &Preset, pairs_budget: u64) -> usize {
        Self::pairs_for(preset, Self::population(preset, pairs_budget))
    }

    fn pairs_for(preset: &Preset, members: usize) -> usize {
        let seats = members * preset.pairs_per_member;
        if preset.opponents == Opponents::SelfPlay { seats.div_ceil(2) } else { seats }
    }

    /// Every member plays once, on one opening.
    fn add_lap(&mut self, opening: u32, pairings: &mut Vec<Pairing>) {
        let mut order: Vec<usize> = (0..self.members.len()).collect();
        let spar = |candidate| Pairing { candidate, opponent: Opponent::Sparring, opening };
        if self.preset.opponents != Opponents::SelfPlay {
            return pairings.extend(order.into_iter().map(spar));
        }
        order.shuffle(&mut self.rng);
        for table in order.chunks(2) {
            match *table {
                [candidate, other]
                    if pairings.len() % SPARRING_INTERVAL != SPARRING_INTERVAL - 1 =>
                {
                    pairings
                        .push(Pairing { opponent: Opponent::Candidate(other), ..spar(candidate) });
                }
                _ => pairings.extend(table.iter().copied().map(spar)),
            }
        }
    }

    fn update_answers(&mut self, stage: Stage, individuals: &[Individual]) {
        let played = individuals.iter().filter(|individual| individual.games > 0);
        if let Some(best) = played.max_by(|a, b| a.score.total_cmp(&b.score)) {
            self.best = self.space.point(&best.weights);
        }
        if std::mem::replace(&mut self.rung, stage.rung) != stage.rung {
            self.mean.discount(SHALLOW_DISCOUNT);
        }
        let points: Vec<_> = self.members.iter().map(|member| member.genes.clone()).collect();
        self.mean.add(&centroid(&points), square(square(stage.pairs_played as f64)));
    }
}

impl Strategy for Classic {
    fn ask(&mut self, stage: Stage) -> Round {
        let size = stage.whole_round(Self::pairs_for(&self.preset, self.members.len()));
        let mut pairings = Vec::new();
        let mut opening = 0;
        while pairings.len() < size {
            self.add_lap(opening, &mut pairings);
            opening += 1;
        }
        pairings.truncate(size);
        let candidates =
            self.members.iter().map(|member| self.space.values(&member.genes)).collect();
        Round { candidates, pairings, ..Round::default() }
    }

    fn tell(&mut self, stage: Stage, round: &Round, scores: &[PairScore]) -> Vec<Individual> {
        scores.iter().for_each(|result| self.leads.observe(result));
        let mut individuals = round.standings(scores, |result| self.leads.lead(result));
        for (member, individual) in self.members.iter_mut().zip(&individuals) {
            member.score = individual.fitness;
        }
        assess(&mut self.members, self.preset.slope);
        // The log puts fitness back on the scale of the scores, as Elo.
        let (mean, deviation) =
            moments(&individuals.iter().map(|one| one.score).collect::<Vec<_>>());
        let edge = 0.25 / (self.preset.pairs_per_member + 1) as f64;
        for (member, individual) in self.members.iter().zip(&mut individuals) {
            let score = mean + deviation * member.fitness;
            individual.fitness = score_to_elo(score.clamp(edge, 1.0 - edge));
            individual.parents = member.parents;
        }
        self.update_answers(stage, &individuals);
        let count = Self::population(&self.preset, stage.pairs_budget);
        self.members = breed(&self.members, count, &self.preset, &self.operators, &mut self.rng);
        individuals
    }

    fn has_generations(&self) -> bool {
        true
    }

    /// Half of the population makes way for the weights and their mutated copies.
    fn consider(&mut self, weights: &[f64]) {
        let point = self.space.point(weights);
        let half = self.members.len() / 2;
        for member in &mut self.members[half..] {
            *member = Member::founder(mutated_copy(&point, &mut self.rng));
        }
        self.members[half] = Member::founder(point);
    }

    fn release(&mut self, index: usize, _: Stage) {
        let start = self.space.start[index];
        self.members.iter_mut().for_each(|member| member.genes[index] = start);
        (self.best[index], self.mean.point[index]) = (start, start);
    }

    fn recommendation(&self) -> Vec<f64> {
        let is_best = self.preset.answer == Answer::Best;
        self.space.values(if is_best { &self.best } else { &self.mean.point })
    }

    fn insights(&self) -> Vec<Insight> {
        // Genes are inherited together, so these games cannot tell one weight's effect from another's.
        self.ochiai.iter().map(|&ochiai| Insight { ochiai, ..Insight::default() }).collect()
    }
}
