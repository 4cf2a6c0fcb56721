//! The generational GA as published: members play the sparring engine or each other.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::SHALLOW_DISCOUNT;
use super::breeding::{Member, assess, breed, sort_fittest_first};
use super::genome::Operators;
use super::seeding::{found, mutated_copy};
use super::settings::{Answer, Opponents, Plan};
use crate::base::error::Result;
use crate::base::seed::Rng;
use crate::optimise::signal::Leads;
use crate::optimise::space::{Average, Space, centroid, square};
use crate::optimise::{
    Individual, Insight, Opponent, PairScore, Pairing, Probes, Round, Stage, Strategy,
};

/// In self-play, one pair in this many is against the sparring engine, to earn promotion.
const SPARRING_INTERVAL: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Classic {
    plan: Plan,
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
        plan: Plan,
        space: Space,
        stage: Stage,
        probes: Option<&dyn Probes>,
        mut rng: Rng,
    ) -> Result<Self> {
        let count = Self::population(&plan, stage.pairs_budget);
        let founders = found(plan.seeding, &space, count, probes, &mut rng)?;
        Ok(Self {
            operators: Operators::new(&plan, &space),
            members: founders.points.into_iter().map(Member::founder).collect(),
            leads: Leads::new(plan.margin),
            best: space.start.clone(),
            mean: Average::new(space.start.clone()),
            rung: stage.rung,
            ochiai: founders.ochiai,
            plan,
            space,
            rng,
        })
    }

    /// 64 members, or fewer if the budget would otherwise end within a dozen generations.
    fn population(plan: &Plan, pairs_budget: u64) -> usize {
        let affordable = pairs_budget as usize / (12 * plan.pairs_per_member);
        plan.population.unwrap_or(affordable.clamp(4, 64))
    }

    pub fn round_size(plan: &Plan, pairs_budget: u64) -> usize {
        Self::pairs_for(plan, Self::population(plan, pairs_budget))
    }

    fn pairs_for(plan: &Plan, members: usize) -> usize {
        let seats = members * plan.pairs_per_member;
        if plan.opponents == Opponents::SelfPlay { seats.div_ceil(2) } else { seats }
    }

    /// Every member plays once, on one opening.
    fn add_lap(&mut self, opening: u32, pairings: &mut Vec<Pairing>) {
        let mut order: Vec<usize> = (0..self.members.len()).collect();
        let spar = |candidate| Pairing { candidate, opponent: Opponent::Sparring, opening };
        if self.plan.opponents != Opponents::SelfPlay {
            return pairings.extend(order.into_iter().map(spar));
        }
        order.shuffle(&mut self.rng);
        for table in order.chunks(2) {
            match *table {
                [candidate, other]
                    if pairings.len() % SPARRING_INTERVAL != SPARRING_INTERVAL - 1 =>
                {
                    pairings.push(Pairing {
                        candidate,
                        opponent: Opponent::Candidate(other),
                        opening,
                    });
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
        let size = stage.whole_round(Self::pairs_for(&self.plan, self.members.len()));
        let mut pairings = Vec::new();
        let mut opening = 0;
        while pairings.len() < size {
            self.add_lap(opening, &mut pairings);
            opening += 1;
        }
        pairings.truncate(size);
        let candidates =
            self.members.iter().map(|member| self.space.values(&member.genes)).collect();
        Round { candidates, pairings, wants_samples: false }
    }

    fn tell(&mut self, stage: Stage, round: &Round, scores: &[PairScore]) -> Vec<Individual> {
        scores.iter().for_each(|result| self.leads.observe(result));
        let mut individuals = round.standings(scores, |result| self.leads.lead(result));
        for (member, individual) in self.members.iter_mut().zip(&individuals) {
            member.score = individual.fitness;
        }
        assess(&mut self.members, self.plan.slope);
        for (member, individual) in self.members.iter().zip(&mut individuals) {
            individual.fitness = member.fitness;
        }
        self.update_answers(stage, &individuals);
        sort_fittest_first(&mut self.members);
        let count = Self::population(&self.plan, stage.pairs_budget);
        self.members = breed(&self.members, count, &self.plan, &self.operators, &mut self.rng);
        individuals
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

    fn recommendation(&self) -> Vec<f64> {
        self.space.values(if self.plan.answer == Answer::Best {
            &self.best
        } else {
            &self.mean.point
        })
    }

    fn insights(&self) -> Vec<Insight> {
        // Genes are inherited together, so these games cannot tell one weight's effect from another's.
        self.ochiai.iter().map(|&ochiai| Insight { ochiai, ..Insight::default() }).collect()
    }
}
