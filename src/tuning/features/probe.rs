//! Asking the tuned engine about positions. If it shows no features, the slope of a shallow score in
//! a weight is taken for that weight's feature.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::os::programs_cpu_time;
use crate::games::Game;
use crate::play::arena::Setup;
use crate::play::player::outside::{Description, Inspector, introduction};
use crate::weights::Parameter;

/// How far a probe moves its weight, as a share of the range.
const STEP: f64 = 0.08;
/// A change this many times the size that nine in ten stay below is a jump to another line.
const JUMP: f64 = 4.0;

/// The tuned engine, to be asked about positions.
pub struct Engine<'a> {
    pub setup: &'a Setup,
    /// The CPU time that its processes have used.
    pub nanos: AtomicU64,
}

impl<'a> Engine<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Self { setup, nanos: AtomicU64::new(0) }
    }

    /// Asks a new process, so that no answer depends on what a thread asked before, and since some
    /// engines take a weight only at their start.
    pub fn ask<T>(
        &self,
        weights: &[f64],
        questions: impl FnOnce(&mut Inspector) -> Result<T>,
    ) -> Result<T> {
        let (engine, start) = self.setup.tuned_engine()?;
        self.timed(|| {
            let mut inspector = Inspector::new(engine, &*start, &self.setup.parameters);
            inspector.begin(weights)?;
            questions(&mut inspector)
        })
    }

    /// Counts the time of the processes that `work` runs.
    pub fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = programs_cpu_time();
        let answers = work();
        self.nanos.fetch_add((programs_cpu_time() - before).as_nanos() as u64, Ordering::Relaxed);
        answers
    }

    pub fn has_kit(&self) -> Result<bool> {
        Ok(introduction(self.setup.tuned_engine()?.0)?.1.is_some())
    }

    pub fn scores(&self, positions: &[Box<dyn Game>], tuned: &[f64]) -> Result<Vec<Option<f64>>> {
        self.ask(&self.setup.all_weights(tuned), |engine| {
            positions.iter().map(|at| Ok(engine.shallow_score(&**at)?.0.map(f64::from))).collect()
        })
    }

    /// The slopes in the tuned weights with these indices.
    pub fn probe(
        &self,
        positions: &[Box<dyn Game>],
        tuned: &[f64],
        probed: &[usize],
    ) -> Result<Vec<Option<Description>>> {
        let parameters = self.setup.tuned();
        let settings: Vec<_> = probed
            .iter()
            .map(|&i| stepped(&parameters, tuned, i, 1.0))
            .chain([tuned.into()])
            .collect();
        let scores: Vec<_> = settings
            .par_iter()
            .map(|weights| self.scores(positions, weights))
            .collect::<Result<_>>()?;
        let base = &scores[probed.len()];
        let describe =
            |score: &Option<f64>| Some(Description { score: (*score)?, features: Vec::new() });
        let mut described: Vec<_> = base.iter().map(describe).collect();
        let indices = self.setup.tuned_indices();
        for ((&i, weights), scores) in probed.iter().zip(&settings).zip(&scores) {
            let place = indices.iter().position(|&tuned| tuned == Some(i)).unwrap_or_default();
            for (position, change) in described.iter_mut().zip(changes(base, scores)) {
                match (position.as_mut(), change) {
                    (Some(known), Some(change)) => {
                        known.features.push((place, change / (weights[i] - tuned[i])))
                    }
                    _ => *position = None,
                }
            }
        }
        Ok(described)
    }
}

/// The weights with one moved by `steps` probing steps, towards the middle of its range.
pub fn stepped(parameters: &[Parameter], weights: &[f64], index: usize, steps: f64) -> Vec<f64> {
    let (parameter, mut weights) = (&parameters[index], weights.to_vec());
    let step = (STEP * parameter.range()).max(parameter.step);
    let way = if weights[index] < parameter.min.midpoint(parameter.max) { 1.0 } else { -1.0 };
    weights[index] = parameter.snap(weights[index] + way * steps * step);
    weights
}

/// The change in each score, unless either is missing or it jumps.
pub fn changes(before: &[Option<f64>], after: &[Option<f64>]) -> Vec<Option<f64>> {
    let changes = || before.iter().zip(after).map(|(before, after)| Some((*after)? - (*before)?));
    let mut sizes: Vec<f64> =
        changes().flatten().map(f64::abs).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    let most = sizes.get(sizes.len() * 9 / 10).map_or(0.0, |usual| JUMP * usual);
    changes().map(|change| change.filter(|change| change.abs() <= most)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jumps_and_missing_scores_are_dropped() {
        let mut after: Vec<_> = (0..40).map(|i| Some(f64::from(i % 5))).collect();
        (after[3], after[4]) = (Some(300.0), None);
        let found = changes(&[Some(0.0); 40], &after);
        assert_eq!(found[..6], [Some(0.0), Some(1.0), Some(2.0), None, None, Some(0.0)]);
    }
}
