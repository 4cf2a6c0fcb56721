//! Training a network on the games of a run, which also judge the training.
//!
//! Two students learn from the same examples with opposite changes to the settings. The members play
//! with them and with the last snapshot, and after each trial the results decide what goes on.

mod replay;
mod student;

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use replay::Example;

use self::replay::Replay;
use self::student::{BATCH, Student};
use super::protocol::Stage;
use super::signal::Trend;
use crate::base::error::{Result, check_range};
use crate::base::maths::random_sign;
use crate::base::seed::Seed;
use crate::weights::network::{Network, Shape};

const TRIALS: u64 = 16;
/// The share of all steps that the playing network averages, at first.
const HORIZON: f32 = 0.05;
/// How far a student's settings lie from the mean, as logarithms.
const SPREAD: f64 = 0.3;
/// The standard errors by which the snapshot must win to undo a trial.
const SURE_LOSS: f64 = 2.0;
const SNAPSHOT: usize = 2;
/// Who meets whom, over and over.
const SEATINGS: [[usize; 2]; 8] =
    [[0, 1], [1, 0], [0, 1], [SNAPSHOT, 0], [1, 0], [0, 1], [1, 0], [1, SNAPSHOT]];

/// The `[network]` table. docs/network.md explains each key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkSettings {
    /// A weight file with a network, or a run's folder.
    pub start: Option<PathBuf>,
    pub train: bool,
    pub rate: f64,
    pub replay: usize,
    pub reuse: f64,
}

impl Default for NetworkSettings {
    fn default() -> Self {
        Self { start: None, train: true, rate: 0.001, replay: 1_000_000, reuse: 10.0 }
    }
}

impl NetworkSettings {
    pub fn validate(&self) -> Result<()> {
        check_range("network.rate", Some(self.rate), 1e-7, 1.0)?;
        check_range("network.replay", Some(self.replay), BATCH, 1 << 22)?;
        check_range("network.reuse", Some(self.reuse), 0.1, 100.0)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trainer {
    settings: NetworkSettings,
    pub seed: Seed,
    students: [Student; 2],
    /// The logarithms of the factors on the rate and on the horizon.
    genes: [f64; 2],
    trial: u64,
    /// The network that the last trial left.
    snapshot: Arc<Network>,
    /// In this trial, the first student's results against the second, and theirs against the snapshot.
    duels: Trend,
    progress: Trend,
    replay: Replay,
    /// Examples that are due to be trained on, but fill no batch.
    owed: f64,
}

impl Trainer {
    pub fn new(
        settings: &NetworkSettings,
        game: &str,
        shape: &Shape,
        start: Option<&Arc<Network>>,
        seed: Seed,
    ) -> Self {
        let student = match start {
            Some(network) => Student::copying(network, shape),
            None => Student::blank(shape, &mut seed.rng()),
        };
        Self {
            settings: NetworkSettings { start: None, ..settings.clone() },
            seed,
            snapshot: student.network(game, shape).into(),
            students: [student.clone(), student],
            genes: [0.0; 2],
            trial: 0,
            duels: Trend::default(),
            progress: Trend::default(),
            replay: Replay::default(),
            owed: 0.0,
        }
    }

    /// The two students' networks, and the snapshot.
    pub fn contenders(&self, shape: &Shape) -> Vec<Arc<Network>> {
        let students = self.students.iter().map(|it| it.network(&self.snapshot.game, shape).into());
        students.chain([self.snapshot.clone()]).collect()
    }

    /// Which contenders the two members of a run's `pair`th pair play with.
    pub fn seating(pair: u64) -> [usize; 2] {
        SEATINGS[pair as usize % SEATINGS.len()]
    }

    /// Hears the first member's score in that pair, from 0 to 1.
    pub fn hear(&mut self, pair: u64, score: f64) {
        match Self::seating(pair) {
            [SNAPSHOT, _] => self.progress.add(0.5 - score),
            [_, SNAPSHOT] => self.progress.add(score - 0.5),
            [first, _] => self.duels.add(if first == 0 { score - 0.5 } else { 0.5 - score }),
        }
    }

    /// The chance that the second student is the better one.
    fn second_leads(&self) -> f64 {
        0.5 * libm::erfc(self.duels.z() / std::f64::consts::SQRT_2)
    }

    fn has_lost(&self) -> bool {
        self.progress.z() < -SURE_LOSS
    }

    /// The students are close enough for a mixture to be as good as either, and less noisy.
    fn mixture(&self) -> Student {
        let mut mixture = self.students[0].clone();
        mixture.blend(&self.students[1], self.second_leads() as f32);
        mixture
    }

    pub fn recommendation(&self, shape: &Shape) -> Arc<Network> {
        if self.has_lost() {
            return self.snapshot.clone();
        }
        self.mixture().network(&self.snapshot.game, shape).into()
    }

    /// How the first student's genes differ from the mean in this trial.
    fn offsets(&self) -> [f64; 2] {
        let rng = &mut self.seed.purpose("trial").index(self.trial).rng();
        [(); 2].map(|()| SPREAD * random_sign(rng))
    }

    /// Trains on a round's examples. Returns true if that ended a trial which the games undid.
    pub fn learn(&mut self, shape: &Shape, examples: &[Example], stage: Stage) -> bool {
        examples.iter().for_each(|example| self.replay.add(example, self.settings.replay));
        self.owed += self.settings.reuse * examples.len() as f64;
        let steps = self.owed as usize / BATCH;
        self.owed -= (steps * BATCH) as f64;
        let (offsets, progress) =
            (self.offsets(), stage.pairs_played as f64 / stage.pairs_budget as f64);
        let usual = [self.settings.rate * (1.0 - 0.75 * progress), HORIZON.into()];
        self.students.par_iter_mut().zip([1.0, -1.0]).enumerate().for_each(
            |(index, (student, side))| {
                let own = [0, 1]
                    .map(|i| (usual[i] * libm::exp(self.genes[i] + side * offsets[i])) as f32);
                let rng = &mut self.seed.index(stage.pairs_played).index(index as u64).rng();
                student.train(&self.replay, shape, steps, own, rng);
            },
        );
        let trial = stage.pairs_played * TRIALS / stage.pairs_budget;
        let is_undone = trial != self.trial && self.has_lost();
        if trial != self.trial {
            self.end_trial(shape);
            self.trial = trial;
        }
        is_undone
    }

    fn end_trial(&mut self, shape: &Shape) {
        let (offsets, lean) = (self.offsets(), 1.0 - 2.0 * self.second_leads());
        self.genes = [0, 1].map(|i| self.genes[i] + lean * offsets[i]);
        let mut student = self.mixture();
        if self.has_lost() {
            student = Student::copying(&self.snapshot, shape);
            self.genes[0] -= std::f64::consts::LN_2;
        }
        self.snapshot = self.recommendation(shape);
        self.students = [student.clone(), student];
        (self.duels, self.progress) = Default::default();
    }
}
