//! A generation: pair, select, cross, mutate.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::census::{Census, Member};
use super::genome::Genome;
use super::learning::Learning;
use super::pairing::{Contest, Size, contests, most_unlike};
use super::seeding::found;
use super::selection::{Fitness, share_places};
use super::settings::{Answer, Opponents, Preset, Scale, Selection};
use super::spread::Spread;
use crate::base::error::Result;
use crate::base::maths::random_sign;
use crate::base::seed::Rng;
use crate::optimise::protocol::{Insight, Lineage, PairScore, Probes, Round, Stage, Strategy};
use crate::optimise::signal::Leads;
use crate::optimise::space::{Space, distance};
use crate::weights::Parameter;

/// The answer and the learner weigh each game by this power of its number, so that the first half of
/// a run, in which the population was still on its way, counts for little.
const RECENCY: f64 = 4.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ga {
    preset: Preset,
    space: Space,
    rng: Rng,
    members: Vec<Member>,
    genome: Genome,
    spread: Spread,
    learning: Option<Learning>,
    leads: Leads,
    /// What rounding to whole places in the mating pool has so far withheld from each gene.
    rounding_error: Vec<f64>,
    /// In unit coordinates.
    answer: Vec<f64>,
    ochiai: Vec<Option<f64>>,
    /// For each weight that was held at first, the pairs that had been played when it joined.
    joined_at: BTreeMap<usize, u64>,
    /// Who meets whom in the round that is being played, if members meet their most unlike.
    #[serde(skip)]
    rivals: Vec<[usize; 2]>,
    /// How many usual generations that round stands for.
    #[serde(skip)]
    length: usize,
}

impl Strategy for Ga {
    /// Pairs the members.
    fn ask(&mut self, stage: Stage) -> Round {
        let census = Census::of(&self.members);
        if self.preset.opponents == Opponents::Mirror {
            self.rivals =
                most_unlike(&self.members, &census.means, &census.metric(|i| self.shown(i)));
        }
        let weights = |genes: &[f64]| self.space.values(&self.point(genes));
        let mut round = Round {
            candidates: self.members.iter().map(|member| weights(&member.genes)).collect(),
            traced_with: self.learning.is_some().then(|| weights(&census.means)),
            ..Round::default()
        };
        let size = Size::with(self.members.len(), &self.preset, self.space.len(), stage);
        self.length = size.length_for_cores(&self.preset, stage);
        size.times(self.length).fill(&mut round, &self.rivals, stage, &mut self.rng);
        round
    }

    /// Selects, crosses and mutates them.
    fn tell(&mut self, stage: Stage, round: &Round, scores: &[PairScore]) -> Lineage {
        let contests = contests(self.preset.opponents, round, scores, &mut self.leads);
        let fitness = Fitness::of(&self.members, &contests, self.preset.slope);
        let best = self.point(&self.members[fitness.best_scorer()].genes);
        let census = Census::of(&self.members);
        self.observe(stage, &contests, scores, &census);

        let pool = self.select(&fitness, &census);
        let mut children = self.cross(&pool, &fitness);
        self.mutate(&mut children, &fitness, stage);

        let lineage = self.reinsert(children, &fitness);
        self.keep_in_range();
        self.update_answer(best, stage, scores.len());
        lineage
    }

    fn has_generations(&self) -> bool {
        true
    }

    fn remark(&self) -> Option<&'static str> {
        self.learning.as_ref()?.remark()
    }

    /// The learner goes on from the weights. Without one, half of the members are moved to them.
    fn consider(&mut self, weights: &[f64]) {
        let point = self.space.point(weights);
        if let Some(learning) = &mut self.learning {
            return learning.set_out_from(point);
        }
        let half = self.members.len() / 2;
        for member in &mut self.members[half..] {
            member.genes = self.spread.around(&point, |_| random_sign(&mut self.rng));
        }
    }

    fn release(&mut self, index: usize, stage: Stage) {
        let (start, spread) = (self.space.start[index], self.spread.restart(index));
        for (member, side) in self.members.iter_mut().zip([1.0, -1.0].iter().cycle()) {
            member.genes[index] = start + side * spread;
        }
        self.answer[index] = start;
        self.joined_at.insert(index, stage.pairs_played);
    }

    fn recommendation(&self) -> Vec<f64> {
        self.space.values(&self.answer)
    }

    fn insights(&self) -> Vec<Insight> {
        // The few founders of the published GA pass on their genes together, so its games cannot tell
        // one weight's effect from another's.
        let mattered = |i| self.preset.finds_spread().then(|| self.spread.has_shown_slope(i));
        let insight = |(i, &ochiai)| Insight { mattered: mattered(i), ochiai };
        self.ochiai.iter().enumerate().map(insight).collect()
    }
}

impl Ga {
    /// The mating pool in random order, as couples of places in the population.
    fn select(&mut self, fitness: &Fitness, census: &Census) -> Vec<[usize; 2]> {
        let count = self.members.len();
        let mut pool = match (self.preset.selection, self.preset.opponents) {
            (Selection::None, _) => (0..count).collect(),
            (Selection::Tournament, Opponents::Mirror) => {
                let metric = census.metric(|i| self.shown(i));
                let error = &mut self.rounding_error;
                share_places(&self.members, &self.rivals, fitness, self.length, &metric, error)
            }
            _ => fitness.draw(count, &self.preset, &mut self.rng),
        };
        pool.shuffle(&mut self.rng);
        pool.chunks(2).map(|couple| [couple[0], couple[couple.len() - 1]]).collect()
    }

    /// Two children of each couple, which between them have all of their parents' genes.
    fn cross(&mut self, pool: &[[usize; 2]], fitness: &Fitness) -> Vec<Member> {
        let mut children = Vec::new();
        for &couple in pool {
            let mut twins = couple.map(|place| self.members[place].genes.clone());
            let rate = self.preset.crossover_rate * fitness.rate_factor(couple, self.preset.rates);
            let crosses = self.rng.random::<f64>() < rate;
            if crosses {
                self.genome.cross(self.preset.crossover, &mut twins, &mut self.rng);
            }
            for (twin, genes) in twins.into_iter().enumerate() {
                let parents = Some([couple[twin], couple[twin ^ usize::from(crosses)]]);
                children.push(Member { genes, parents, nearer_parent: None });
            }
        }
        children
    }

    fn mutate(&mut self, children: &mut [Member], fitness: &Fitness, stage: Stage) {
        let doubt = |i: usize| self.learning.as_ref().map_or(1.0, |learning| learning.doubt(i));
        let sizes = match self.preset.mutation_size {
            Some(size) => vec![size; self.rounding_error.len()],
            None => self.spread.mutation_sizes(
                &Census::of(children),
                &self.space.start,
                stage,
                self.length,
                doubt,
            ),
        };
        for [first, second] in children.as_chunks_mut().0 {
            let couple = [&first, &second].map(|child| child.parents.map_or(0, |it| it[0]));
            let factor = fitness.rate_factor(couple, self.preset.rates);
            self.genome.mutate(
                [&mut first.genes, &mut second.genes],
                factor,
                &sizes,
                &mut self.rng,
            );
        }
    }

    /// Makes the elite and the children the next generation. Returns the parents of the last one.
    fn reinsert(&mut self, children: Vec<Member>, fitness: &Fitness) -> Lineage {
        let old = std::mem::take(&mut self.members);
        let survivor = |&place: &usize| Member {
            genes: old[place].genes.clone(),
            parents: Some([place; 2]),
            nearer_parent: None,
        };
        let compared = |child: Member| {
            let parents = child.parents.into_iter().flatten();
            let apart =
                parents.map(|at| (fitness.scores[at], distance(&old[at].genes, &child.genes)));
            Member { nearer_parent: apart.min_by(|a, b| a.1.total_cmp(&b.1)), ..child }
        };
        let elite = fitness.ranking.iter().take(self.preset.elitism.min(old.len() / 2));
        let next = elite.map(survivor).chain(children.into_iter().map(compared));
        self.members = next.take(old.len()).collect();
        old.iter().map(|member| member.parents).collect()
    }

    pub fn new(
        preset: Preset,
        usual_scale: Option<f64>,
        parameters: &[Parameter],
        stage: Stage,
        probes: Option<&dyn Probes>,
        mut rng: Rng,
    ) -> Result<Self> {
        let by_ratio = preset.scale == Scale::Ratio;
        let space = if by_ratio { Space::by_ratio(parameters) } else { Space::new(parameters) };
        let count = Size::new(&preset, space.len(), stage).members;
        let learning = preset.learn.then(|| Learning::new(usual_scale, parameters, &space, count));
        let centre = learning.as_ref().map_or(space.start.clone(), |it| it.first_genes(&space));
        let spread = Spread::new(preset.spread, parameters, &space, centre.len());
        let seeds = if preset.finds_spread() { count.div_ceil(2) } else { count };
        let founders = found(preset.seeding, &space, seeds, probes, &mut rng)?;
        let mut members = Vec::new();
        for (founder, point) in founders.points.iter().enumerate() {
            let side =
                |i| founders.side(founder, i, &space).unwrap_or_else(|| random_sign(&mut rng));
            let mut genes = spread.around(&centre, side);
            if preset.finds_spread() {
                // Each founder has an opposite, so that the population begins with the start as its mean.
                let genes = genes.iter().zip(&centre).map(|(gene, at)| 2.0 * at - gene).collect();
                members.push(Member { genes, ..Member::default() });
            } else {
                genes[..point.len()].copy_from_slice(point);
            }
            members.push(Member { genes, ..Member::default() });
        }
        members.truncate(count);
        Ok(Self {
            genome: Genome::new(&preset, &space, centre.len()),
            leads: Leads::new(preset.margin),
            rounding_error: vec![0.0; centre.len()],
            answer: space.start.clone(),
            ochiai: founders.ochiai,
            joined_at: BTreeMap::new(),
            rivals: Vec::new(),
            length: 1,
            preset,
            space,
            rng,
            members,
            spread,
            learning,
        })
    }

    /// The weights that genes stand for, in unit coordinates. They may lie beyond the ranges.
    fn point(&self, genes: &[f64]) -> Vec<f64> {
        self.learning.as_ref().map_or_else(|| genes.into(), |it| it.point(genes, &self.space))
    }

    /// How much of a gene shows in the weights, from 0 to 1.
    fn shown(&self, gene: usize) -> f64 {
        self.learning.as_ref().map_or(1.0, |learning| learning.shown(gene))
    }

    /// Lets the spread and the learner see the generation's games.
    fn observe(
        &mut self,
        stage: Stage,
        contests: &[Contest],
        scores: &[PairScore],
        census: &Census,
    ) {
        let points = Vec::from_iter(self.members.iter().map(|member| self.point(&member.genes)));
        self.spread.observe(&points, contests);
        if let Some(learning) = &mut self.learning {
            let memory = libm::pow(earlier_share(stage, 0, scores.len()), RECENCY);
            let share = scores.len() as f64 / stage.pairs_budget as f64;
            learning.adopt(&census.means, share);
            learning.learn(&self.space, scores, memory);
        }
    }

    /// Members beyond a bound all play the same value, so no game could bring back a population that
    /// had wholly left a range. Its middle is therefore kept within half a deviation of it.
    fn keep_in_range(&mut self) {
        let Census { means, deviations, .. } = Census::of(&self.members);
        for (i, at) in self.point(&means).into_iter().enumerate() {
            let leeway = self.shown(i) * deviations[i] / 2.0;
            let excess = self.shown(i) * (at - at.clamp(-leeway, 1.0 + leeway));
            self.members.iter_mut().for_each(|member| member.genes[i] -= excess);
        }
        if let Some(learning) = &self.learning {
            learning.keep_in_range(&mut self.members, &means, &self.space);
        }
    }

    fn update_answer(&mut self, best: Vec<f64>, stage: Stage, pairs: usize) {
        let blend = |(index, (old, new)): (usize, (&f64, f64))| {
            let joined_at = self.joined_at.get(&index).copied().unwrap_or(0);
            new + libm::pow(earlier_share(stage, joined_at, pairs), RECENCY + 1.0) * (old - new)
        };
        self.answer = match self.preset.answer {
            Answer::Best => best,
            Answer::Mean => {
                let mean = self.point(&Census::of(&self.members).means);
                self.answer.iter().zip(mean).enumerate().map(blend).collect()
            }
        };
    }
}

/// Of the pairs played `since` some pair, the share that came before the `latest` ones.
fn earlier_share(stage: Stage, since: u64, latest: usize) -> f64 {
    1.0 - latest as f64 / (stage.pairs_played - since) as f64
}
