//! How the learner and the genes together make a member's weights.
//!
//! A learner fits predictions, which is not always strength, and it cannot see what scale the search
//! expects of the evaluation. So each member has further genes, which selection judges by games: its
//! trust in the learner's change, the scale of the whole evaluation, and the scale of each table. To
//! that come the weights' own genes, as far as the learner leaves room for doubt.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::census::Member;
use super::spread::{NARROWEST, WIDEST};
use crate::base::maths::{median, square};
use crate::optimise::learner::Learner;
use crate::optimise::protocol::PairScore;
use crate::optimise::space::Space;
use crate::weights::Parameter;

/// How far the founders differ in their trust.
const TRUST_SPREAD: f64 = 0.4;
/// The most that one weight's first spread may disturb the value of a position, which runs from -1 to 1.
const MOST_DISTURBANCE: f64 = 0.025;
/// Where the further genes stand when they change nothing.
const NEUTRAL: f64 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Learning {
    learner: Learner,
    /// The start, plus those of the learner's changes that have survived selection. In unit coordinates.
    adopted: Vec<f64>,
    /// Its changes that are still on trial. A member plays with as much of them as it trusts.
    pending: Vec<f64>,
    /// For each weight, the number of its table.
    tables: Vec<Option<usize>>,
    /// How much of the weights' genes may show, from 0 to 1. Each gene that is searched adds noise,
    /// and a budget can tell about one apart for each four members.
    affordable: f64,
    /// How much of each weight's gene shows while the learner is trusted, or `None` if the learner has
    /// never seen it. A search margin has no feature, and is left wholly to the population.
    room: Vec<Option<f64>>,
    /// From 0 while the population trusts the learner, to 1.
    distrust: f64,
}

impl Learning {
    pub fn new(
        usual_scale: Option<f64>,
        parameters: &[Parameter],
        space: &Space,
        members: usize,
    ) -> Self {
        // A group that was not declared as a table, such as a built-in game's, counts as one too.
        let name = |weight: &Parameter| {
            weight.cell.as_ref().map_or(&weight.group, |it| &it.table.name).clone()
        };
        let mut sizes = BTreeMap::new();
        parameters.iter().for_each(|weight| *sizes.entry(name(weight)).or_insert(0) += 1);
        sizes.retain(|name, size| !name.is_empty() && *size > 1);
        let numbers: BTreeMap<_, _> = sizes.into_keys().zip(0..).collect();
        let table = |weight: &Parameter| numbers.get(&name(weight)).copied();
        let affordable = square((members as f64 / 4.0 / space.len() as f64).min(1.0));
        Self {
            learner: Learner::new(space.start.clone(), parameters, usual_scale),
            adopted: space.start.clone(),
            pending: vec![0.0; space.len()],
            tables: parameters.iter().map(table).collect(),
            affordable,
            room: vec![Some(affordable); space.len()],
            distrust: 0.0,
        }
    }

    fn table_count(&self) -> usize {
        self.tables.iter().flatten().max().map_or(0, |last| last + 1)
    }

    /// The genes of a member that plays with just the learner's weights: those of the weights, then
    /// the trust, the whole scale and the tables' scales.
    pub fn first_genes(&self, space: &Space) -> Vec<f64> {
        [&space.start[..], &vec![NEUTRAL; 2 + self.table_count()]].concat()
    }

    pub fn set_out_from(&mut self, point: Vec<f64>) {
        self.pending = point.iter().zip(&self.adopted).map(|(to, from)| to - from).collect();
        self.learner.set_out_from(point);
    }

    /// The weights that genes stand for, in unit coordinates.
    pub fn point(&self, genes: &[f64], space: &Space) -> Vec<f64> {
        // The own gene is added last. Scaled too, it would reward a small scale for hiding its noise.
        let weight = |(i, scaled): (usize, f64)| {
            scaled.clamp(0.0, 1.0) + self.shown(i) * (genes[i] - space.start[i])
        };
        self.scaled(genes, space).enumerate().map(weight).collect()
    }

    /// What the further genes make of the learner's weights. It may lie beyond the ranges.
    fn scaled(&self, genes: &[f64], space: &Space) -> impl Iterator<Item = f64> {
        let further = &genes[space.len()..];
        let trust = trust(further[0]);
        // The whole scale costs little when it is off, so only a wide spread shows which way it should
        // go. Tables may be many, and their costs add up.
        let whole = libm::exp(change(further[1], WIDEST));
        let tables = Vec::from_iter(further[2..].iter().map(|it| libm::exp(it - NEUTRAL)));
        space.axes.iter().enumerate().map(move |(i, axis)| {
            let learned = self.adopted[i] + trust * self.pending[i];
            let scale = self.room[i]
                .map_or(1.0, |_| whole * self.tables[i].map_or(1.0, |table| tables[table]));
            learned + (scale - 1.0) * axis.exact(learned) / axis.span()
        })
    }

    /// How much of a gene shows in the weights, from 0 to 1.
    pub fn shown(&self, gene: usize) -> f64 {
        self.room.get(gene).copied().flatten().map_or(1.0, |room| room.max(self.distrust))
    }

    /// How much a weight is left to the population, from 0 to 1.
    pub fn doubt(&self, weight: usize) -> f64 {
        self.room[weight].map_or(1.0, |_| self.distrust)
    }

    /// Keeps the population's trust at most 1. Too little trust costs more than too much, so members that
    /// differ in it would otherwise overshoot good advice.
    ///
    /// Keeps its whole scale where the ranges cut off fewer than half of the weights. Beyond that it
    /// changes their proportions instead, and at last nothing, so that no game could bring it back. As for
    /// a weight's own gene, half a spread beyond is allowed, since the best value may lie on a bound.
    pub fn keep_in_range(&self, members: &mut [Member], means: &[f64], space: &Space) {
        let cut_off = |(i, scaled): (usize, f64)| {
            let [wanted, played] =
                [scaled, scaled.clamp(0.0, 1.0)].map(|it| space.axes[i].exact(it));
            self.room[i].map(|_| libm::log(wanted / played)).filter(|it| it.is_finite())
        };
        let usual_cut = median(self.scaled(means, space).enumerate().filter_map(cut_off).collect());
        let excess = usual_cut - usual_cut.clamp(-WIDEST / 2.0, WIDEST / 2.0);
        let trust = space.len();
        for member in members {
            member.genes[trust] -= (means[trust] - NEUTRAL).max(0.0);
            member.genes[trust + 1] -= excess * NARROWEST / WIDEST;
        }
    }

    /// Takes this `share` of the pending changes off trial, at the trust that the `means` of the
    /// genes show. They are then kept even if the learner later goes wrong and loses that trust.
    pub fn adopt(&mut self, means: &[f64], share: f64) {
        let trust = trust(means[self.pending.len()]);
        self.distrust = square((1.0 - trust).clamp(0.0, 1.0));
        for (adopted, pending) in self.adopted.iter_mut().zip(&mut self.pending) {
            *adopted = (*adopted + share * trust * *pending).clamp(0.0, 1.0);
            *pending *= 1.0 - share;
        }
    }

    /// Learns from a generation's moves.
    pub fn learn(&mut self, space: &Space, scores: &[PairScore], memory: f64) {
        let games =
            scores.iter().flat_map(|pair| &pair.traces).map(|it| (&it.samples[..], it.lead));
        let before = self.learner.model.clone();
        self.learner.learn(space, &Vec::from_iter(games), 1.0, memory);
        for ((pending, now), before) in self.pending.iter_mut().zip(&self.learner.model).zip(before)
        {
            *pending += now - before;
        }

        // The less a weight does to the learner's values, the less sure of it the learner is, and the
        // farther members may differ in it. An entry that has not occurred is no search margin if the
        // rest of its table has.
        let effects = self.learner.effects();
        let mut is_table_seen = vec![false; self.table_count()];
        for (table, &effect) in self.tables.iter().zip(&effects) {
            table.iter().for_each(|&table| is_table_seen[table] |= effect > 0.0);
        }
        let room = |(table, effect): (&Option<usize>, f64)| match effect {
            0.0 => table.is_some_and(|table| is_table_seen[table]).then_some(0.0),
            _ => Some(self.affordable * (MOST_DISTURBANCE / NARROWEST / effect).min(1.0)),
        };
        self.room = self.tables.iter().zip(effects).map(room).collect();
    }

    pub fn remark(&self) -> Option<&'static str> {
        if self.room.iter().all(Option::is_none) {
            return Some(
                "the learner saw no feature of a tuned weight, so results alone tuned them",
            );
        }
        (self.distrust > 0.5).then_some("members that took the learner's advice lost to those that did not, so the games overruled it; check the features")
    }
}

/// The share of the pending changes that a member with this gene plays with.
fn trust(gene: f64) -> f64 {
    1.0 + change(gene, TRUST_SPREAD)
}

/// How far a further gene lies from neutral, if the founders differ by `spread`.
fn change(gene: f64, spread: f64) -> f64 {
    (gene - NEUTRAL) * spread / NARROWEST
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The weights of a population whose whole scale was `scale`, after some generations without selection.
    fn kept_in_range(starts: [f64; 4], scale: f64) -> Vec<f64> {
        let parameters = starts.map(|start| Parameter::new("", start, 50.0, 400.0));
        let space = Space::new(&parameters);
        let learning = Learning::new(None, &parameters, &space, 6);
        let mut members = [Member { genes: learning.first_genes(&space), ..Member::default() }];
        members[0].genes[5] += libm::log(scale) * NARROWEST / WIDEST;
        for _ in 0..20 {
            let means = members[0].genes.clone();
            learning.keep_in_range(&mut members, &means, &space);
        }
        space.values(&learning.point(&members[0].genes, &space))
    }

    #[test]
    fn a_whole_scale_that_presses_the_weights_against_their_bounds_is_taken_back() {
        let starts = [80.0, 100.0, 200.0, 250.0];
        assert_eq!(kept_in_range(starts, 5.0), [205.0, 257.0, 400.0, 400.0]);
        assert_eq!(kept_in_range(starts, 0.1), [50.0, 50.0, 78.0, 97.0]);
        // One weight at its bound does not hold back the others.
        assert_eq!(kept_in_range(starts, 1.8), [144.0, 180.0, 360.0, 400.0]);
    }
}
