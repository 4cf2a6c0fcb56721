//! The GA built for noise. Every member meets its opposite through the population's mean, and the
//! winner of each game takes a place in the mating pool.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::learned_change::{LEAST_TRUST, LearnedChange, TRUST_SPREAD};
use super::schedule::{Size, spread};
use super::seeding::found;
use super::settings::{Answer, Preset, Selection};
use crate::base::error::Result;
use crate::base::maths::random_sign;
use crate::base::seed::Rng;
use crate::optimise::protocol::{
    Individual, Insight, Opponent, PairScore, Probes, Round, Stage, Strategy,
};
use crate::optimise::signal::{Leads, Trend};
use crate::optimise::space::Space;
use crate::stats::score_to_elo;

/// The answer, the learner and the population's level weigh each game by this power of its number.
const RECENCY: f64 = 4.0;
/// In standard errors. Looked at after every generation, 1 idle weight in 20 passes it.
const SURE_DRIFT: f64 = 2.8;

/// A child. Its opposite is the next member of the population, and needs no storing.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Child {
    /// A gene for each weight, in unit coordinates, and a last one for its trust in the learner.
    genes: Vec<f64>,
    /// Their places in the generation before.
    parents: Option<[usize; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Population {
    preset: Preset,
    space: Space,
    rng: Rng,
    children: Vec<Child>,
    /// The mean of the members' genes.
    mean: Vec<f64>,
    #[serde(rename = "advice")]
    learned: LearnedChange,
    leads: Leads,
    /// In unit coordinates.
    answer: Vec<f64>,
    /// The members' recent points and pairs against the sparring engine.
    sparring: (f64, f64),
    /// Selection's pull on each weight, and whether that has ever been beyond chance.
    drifts: Vec<(Trend, bool)>,
    ochiai: Vec<Option<f64>>,
    /// For each weight that was held at first, the pairs that had been played when it joined.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    joined_at: BTreeMap<usize, u64>,
}

impl Population {
    /// Founds a population around `centre`, which is in unit coordinates.
    pub fn new(
        preset: Preset,
        space: Space,
        centre: Vec<f64>,
        stage: Stage,
        probes: Option<&dyn Probes>,
        mut rng: Rng,
    ) -> Result<Self> {
        let count = Size::of(&preset, space.len(), stage).duels;
        let founders = found(preset.seeding, &space, count, probes, &mut rng)?;
        let mut population = Self {
            children: Vec::new(),
            mean: [&centre[..], &[1.0]].concat(),
            learned: LearnedChange::new(&preset, &centre),
            leads: Leads::new(preset.margin),
            answer: centre,
            sparring: (0.0, 0.0),
            drifts: vec![(Trend::default(), false); space.len()],
            ochiai: founders.ochiai.clone(),
            joined_at: BTreeMap::new(),
            preset,
            space,
            rng,
        };
        let spreads = population.spreads(stage);
        for founder in 0..count {
            let Self { mean, space, rng, .. } = &mut population;
            let gene = |i: usize| {
                let side = founders.side(founder, i, space).unwrap_or_else(|| random_sign(rng));
                mean[i] + side * spreads[i]
            };
            let genes = (0..spreads.len()).map(gene).collect();
            population.children.push(Child { genes, parents: None });
        }
        Ok(population)
    }

    fn trust(&self) -> f64 {
        self.mean[self.space.len()]
    }

    /// The weights that the mean's genes stand for, in unit coordinates.
    fn centre(&self) -> Vec<f64> {
        let advised = |(gene, pending): (&f64, &f64)| gene + self.trust() * pending;
        self.mean.iter().zip(&self.learned.pending).map(advised).collect()
    }

    /// For each gene.
    fn spreads(&self, stage: Stage) -> Vec<f64> {
        let usual = spread(&self.preset, self.space.len(), stage);
        let shares = self.learned.narrowing(self.trust(), &self.preset, &self.space.start);
        let weights = self.centre().into_iter().zip(shares);
        let spreads = weights.zip(&self.space.axes).map(|((centre, share), axis)| {
            // Two sides that round to one value would say nothing about it.
            (share * usual(centre)).max(axis.grain() / 2.0)
        });
        spreads.chain([TRUST_SPREAD]).collect()
    }

    /// Each child's share of the places that it and its opposite have in the mating pool.
    fn shares(&mut self, round: &Round, scores: &[PairScore]) -> Vec<f64> {
        let mut totals = vec![(0.0, 0.0); self.children.len()];
        for (pairing, result) in round.pairings.iter().zip(scores) {
            if pairing.opponent != Opponent::Sparring {
                self.leads.observe(result);
                let (points, pairs) = &mut totals[pairing.candidate / 2];
                (*points, *pairs) = (*points + self.leads.score(result), *pairs + 1.0);
            }
        }
        let selects = self.preset.selection != Selection::None;
        let share = |(points, pairs)| if selects && pairs > 0.0 { points / pairs } else { 0.5 };
        totals.into_iter().map(share).collect()
    }

    /// The mating pool's mean.
    fn select(&mut self, shares: &[f64]) -> Vec<f64> {
        let mut pool = self.mean.clone();
        for (child, share) in self.children.iter().zip(shares) {
            for (i, (gene, mean)) in child.genes.iter().zip(&self.mean).enumerate() {
                let pull = (2.0 * share - 1.0) * (gene - mean);
                pool[i] += pull / shares.len() as f64;
                self.drifts.get_mut(i).into_iter().for_each(|(drift, _)| drift.add(pull));
            }
        }
        self.drifts.iter_mut().for_each(|(drift, shown)| *shown |= drift.z().abs() > SURE_DRIFT);
        pool
    }

    /// Moves every member by the part of the learner's change that has survived selection, and the mean back into the
    /// ranges. Returns the move.
    fn settle(&mut self, share_of_budget: f64) -> Vec<f64> {
        let (before, last) = (self.mean.clone(), self.space.len());
        let trust = self.trust().clamp(LEAST_TRUST, 1.0);
        self.mean[last] = trust;
        let adopted = self.learned.adopt(trust, share_of_budget);
        for ((gene, adopted), pending) in
            self.mean.iter_mut().zip(adopted).zip(&self.learned.pending)
        {
            *gene = (*gene + adopted).clamp(-trust * pending, 1.0 - trust * pending);
        }
        self.mean.iter().zip(before).map(|(now, before)| now - before).collect()
    }

    /// The next children, from a pool of `parents`, each a place in the last generation and genes.
    fn breed(&mut self, stage: Stage, parents: &[(usize, Vec<f64>)]) {
        let (spreads, rng) = (self.spreads(stage), &mut self.rng);
        let child = |[(first, head), (second, tail)]: &[(usize, Vec<f64>); 2]| {
            let crosses = rng.random::<f64>() < self.preset.crossover_rate;
            let cut = if crosses { rng.random_range(1..head.len()) } else { head.len() };
            let mut genes = [&head[..cut], &tail[cut..]].concat();
            let rate = self.preset.mutation_rate.unwrap_or_default();
            for ((gene, mean), spread) in genes.iter_mut().zip(&self.mean).zip(&spreads) {
                if rng.random::<f64>() < rate {
                    *gene = mean + random_sign(rng) * spread;
                }
            }
            Child { genes, parents: Some([*first, if crosses { *second } else { *first }]) }
        };
        self.children = parents.as_chunks().0.iter().map(child).collect();
    }

    /// `count` members of the mating pool in random order, as evenly from all duels as can be.
    fn draw_parents(&mut self, shares: &[f64], count: usize) -> Vec<(usize, Vec<f64>)> {
        let mut duels: Vec<usize> = (0..count).map(|place| place % shares.len()).collect();
        duels.shuffle(&mut self.rng);
        let winner = |duel: usize| {
            let genes = &self.children[duel].genes;
            if self.rng.random::<f64>() < shares[duel] {
                return (2 * duel, genes.clone());
            }
            let opposite = genes.iter().zip(&self.mean).map(|(gene, mean)| 2.0 * mean - gene);
            (2 * duel + 1, opposite.collect())
        };
        duels.into_iter().map(winner).collect()
    }

    /// The generation for the log. Fitness is in Elo against the sparring engine: the members'
    /// level, plus half of what a member showed against its opposite.
    fn rate(&mut self, round: &Round, scores: &[PairScore], memory: f64) -> Vec<Individual> {
        let (mut points, mut pairs) = (memory * self.sparring.0, memory * self.sparring.1);
        let mut duels = vec![(0.0, 0.0); self.children.len()];
        for (pairing, result) in round.pairings.iter().zip(scores) {
            let (points, pairs) = match (pairing.opponent, &mut duels[pairing.candidate / 2]) {
                (Opponent::Sparring, _) => (&mut points, &mut pairs),
                (_, (points, pairs)) => (points, pairs),
            };
            (*points, *pairs) = (*points + result.score, *pairs + 1.0);
        }
        self.sparring = (points, pairs);
        // An imagined drawn pair keeps a clean sweep finite.
        let elo = |(points, pairs): (f64, f64)| score_to_elo((points + 0.5) / (pairs + 1.0));
        let mut individuals = round.standings(scores, |_| 0.0);
        for (place, individual) in individuals.iter_mut().enumerate() {
            let side = if place % 2 == 0 { 0.5 } else { -0.5 };
            individual.fitness = elo(self.sparring) + side * elo(duels[place / 2]);
            individual.parents = self.children[place / 2].parents;
        }
        individuals
    }
}

impl Strategy for Population {
    fn ask(&mut self, stage: Stage) -> Round {
        let size = Size::of(&self.preset, self.space.len(), stage);
        let (centre, trust) = (self.centre(), self.trust());
        let mut round = Round::default();
        for Child { genes, .. } in &self.children {
            let extra_trust = genes[centre.len()] - trust;
            let offset = |i: usize| genes[i] - self.mean[i] + extra_trust * self.learned.pending[i];
            let sides = self.space.straddle(&centre, offset, &mut self.rng);
            round.add_duel(sides, size.pairs_a_duel);
        }
        let start = self.space.values(&self.space.start);
        for _ in 0..size.sparring_pairs() {
            // The sparring engine is usually the start, and a game between equals says nothing.
            let member = self.rng.random_range(0..round.candidates.len());
            let candidate = member ^ usize::from(round.candidates[member] == start);
            round.add_pair(candidate, Opponent::Sparring);
        }
        if stage.pairs_left() < round.pairings.len() {
            round.pairings.truncate(stage.pairs_left());
            round.candidates.truncate(2 * stage.pairs_left().div_ceil(size.pairs_a_duel));
        }
        Round { traced_with: self.learned.learns().then(|| self.space.values(&centre)), ..round }
    }

    fn tell(&mut self, stage: Stage, round: &Round, scores: &[PairScore]) -> Vec<Individual> {
        // The share of the games since some pair that came before this round.
        let earlier = |since: u64| 1.0 - scores.len() as f64 / (stage.pairs_played - since) as f64;
        let memory = libm::pow(earlier(0), RECENCY);
        // The level rests on few games, so it forgets half as fast.
        let individuals = self.rate(round, scores, memory.sqrt());

        let shares = self.shares(round, scores);
        let count = 2 * Size::of(&self.preset, self.space.len(), stage).duels;
        let mut parents = self.draw_parents(&shares, count);
        self.mean = self.select(&shares);
        let traces: Vec<_> = scores.iter().flat_map(|pair| &pair.traces).collect();
        self.learned.learn(&self.space, &traces, memory);
        let shift = self.settle(scores.len() as f64 / stage.pairs_budget as f64);
        for (_, genes) in &mut parents {
            genes.iter_mut().zip(&shift).for_each(|(gene, shift)| *gene += shift);
        }
        self.breed(stage, &parents);

        self.answer = match individuals.iter().max_by(|a, b| a.fitness.total_cmp(&b.fitness)) {
            Some(best) if self.preset.answer == Answer::Best => self.space.point(&best.weights),
            _ => {
                let blend = |(index, (old, new)): (usize, (&f64, f64))| {
                    let earlier = earlier(self.joined_at.get(&index).copied().unwrap_or(0));
                    new + earlier * libm::pow(earlier, RECENCY) * (old - new)
                };
                self.answer.iter().zip(self.centre()).enumerate().map(blend).collect()
            }
        };
        individuals
    }

    fn has_generations(&self) -> bool {
        true
    }

    fn remark(&self) -> Option<&'static str> {
        self.learned.remark(self.trust())
    }

    fn consider(&mut self, weights: &[f64]) {
        self.learned.propose(&self.centre(), &self.space.point(weights));
    }

    fn release(&mut self, index: usize, stage: Stage) {
        let start = self.space.start[index];
        let drift = std::mem::replace(&mut self.mean[index], start) - start;
        self.children.iter_mut().for_each(|child| child.genes[index] -= drift);
        (self.answer[index], self.drifts[index]) = (start, (Trend::default(), false));
        self.joined_at.insert(index, stage.pairs_played);
    }

    fn recommendation(&self) -> Vec<f64> {
        self.space.values(&self.answer)
    }

    fn insights(&self) -> Vec<Insight> {
        let insight = |(&(_, shown), &ochiai)| Insight { mattered: Some(shown), ochiai };
        self.drifts.iter().zip(&self.ochiai).map(insight).collect()
    }
}
