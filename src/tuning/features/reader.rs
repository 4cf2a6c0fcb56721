//! Turning positions and games into what the optimisers read.

use std::sync::atomic::Ordering;

use rayon::prelude::*;

use super::probe::Engine;
use crate::base::error::Result;
use crate::games::{Game, Outcome, Side};
use crate::optimise::{Sample, Trace};
use crate::play::arena::{Describer, PairResult, Reading, Setup, Telling, Transcript};
use crate::play::player::outside::{Description, TracedMove};

/// Games whose positions one process of an engine is probed on. Each weight needs a process of its own,
/// which a single pair would not repay, so probes cannot go with the jobs.
const GAMES_A_PROCESS: usize = 24;

/// How a run gets the evaluation's features.
#[derive(Clone, Debug, PartialEq)]
pub enum Features {
    Hidden,
    BuiltIn,
    /// From an outside engine, where its games are played.
    Told(Telling),
    /// As slopes in these of the tuned weights, at so many positions of each game.
    Probed {
        weights: Vec<usize>,
        positions: usize,
    },
    /// In a referee's answers.
    Traced,
}

impl Features {
    /// What a job must ask for, so that its result has the features under these tuned weights.
    pub fn reading(&self, tuned: &[f64]) -> Option<Reading> {
        let &Self::Told(telling) = self else { return None };
        Some(Reading { telling, tuned: tuned.into() })
    }
}

pub struct FeatureReader<'a> {
    setup: &'a Setup,
    pub features: &'a Features,
    engine: Engine<'a>,
    /// Each weight's index among the tuned ones. A choice has no feature, and so none here.
    tuned_indices: Vec<Option<usize>>,
}

impl<'a> FeatureReader<'a> {
    pub fn new(setup: &'a Setup, features: &'a Features) -> Self {
        let indices = setup.tuned_indices().into_iter().zip(&setup.parameters);
        let tuned_indices = indices.map(|(index, it)| index.filter(|_| !it.is_choice())).collect();
        Self { setup, features, engine: Engine::new(setup), tuned_indices }
    }

    /// The time that outside engines have spent on questions.
    pub fn engine_seconds(&self) -> f64 {
        self.engine.nanos.load(Ordering::Relaxed) as f64 / 1e9
    }

    /// Each position for its side to move, under these values of the tuned weights.
    pub fn describe(
        &self,
        positions: &[Box<dyn Game>],
        tuned: &[f64],
    ) -> Result<Vec<Option<Description>>> {
        if let Some(reading) = self.features.reading(tuned) {
            return self
                .engine
                .timed(|| Describer::default().describe(self.setup, &reading, positions));
        }
        match (self.features, self.setup.game_type()) {
            (Features::BuiltIn, Some(game_type)) => {
                Ok(game_type.describe(positions, &self.setup.all_weights(tuned)))
            }
            (Features::Probed { weights, .. }, _) => self.engine.probe(positions, tuned, weights),
            _ => Ok(vec![None; positions.len()]),
        }
    }

    /// Whatever the tuned weights leave unexplained, such as a network's part, is held fixed.
    pub fn sample(&self, described: &Description, tuned: &[f64], sign: f64, result: f32) -> Sample {
        let mut values = vec![0.0; tuned.len()];
        for &(index, value) in &described.features {
            self.tuned_indices[index].into_iter().for_each(|tuned| values[tuned] += value);
        }
        let values = (0..).zip(values).filter(|(_, value)| value.is_normal());
        let features: Vec<_> =
            values.map(|(index, value)| (index, (sign * value) as f32)).collect();
        let explained: f64 =
            features.iter().map(|&(i, value)| tuned[i as usize] * f64::from(value)).sum();
        Sample { offset: (sign * described.score) as f32 - explained as f32, features, result }
    }

    /// A trace of each distinct game.
    pub fn traces(&self, results: &[PairResult], tuned: &[f64]) -> Result<Vec<Trace>> {
        if matches!(self.features, Features::Traced | Features::Told(_)) {
            let all = self.setup.all_weights(tuned);
            let games = results.iter().flat_map(|pair| pair.traces.iter().zip(pair.scores()));
            return Ok(games
                .map(|(moves, points)| self.traced(moves, points, tuned, &all))
                .collect());
        }
        let games: Vec<&Transcript> =
            results.iter().flat_map(PairResult::distinct_transcripts).collect();
        let batch = if *self.features == Features::BuiltIn { 1 } else { GAMES_A_PROCESS };
        let traces: Result<Vec<_>> =
            games.par_chunks(batch).map(|games| self.played(games, tuned)).collect();
        Ok(traces?.into_iter().flatten().collect())
    }

    fn traced(&self, moves: &[TracedMove], result: f64, tuned: &[f64], all: &[f64]) -> Trace {
        let sample = |TracedMove { features, rest }: &TracedMove| {
            let score =
                rest + features.iter().map(|&(index, value)| all[index] * value).sum::<f64>();
            let described = Description { score, features: features.clone() };
            self.sample(&described, tuned, 1.0, result as f32)
        };
        Trace { samples: moves.iter().map(sample).collect(), lead: None }
    }

    /// Games from the first side's view.
    fn played(&self, games: &[&Transcript], tuned: &[f64]) -> Result<Vec<Trace>> {
        let Some(game_type) = self.setup.game_type() else { return Ok(Vec::new()) };
        let (mut positions, mut owners, mut traces) = (Vec::new(), Vec::new(), Vec::new());
        for (owner, game) in games.iter().enumerate() {
            // An odd stride takes both sides. A probe's own search stands in for a line's last move.
            let (stride, unplayed) = match self.features {
                Features::Probed { positions, .. } => ((game.lines.len() / positions) | 1, 1),
                _ => (1, 0),
            };
            let end = game.replay(game_type, |ply, position, line| {
                if ply.is_multiple_of(stride) {
                    positions.push(position.after(&line[..line.len() - unplayed]));
                    owners.push(owner);
                }
            })?;
            let lead = game_type.final_lead(&*end).filter(|_| *self.features == Features::BuiltIn);
            traces.push(Trace { samples: Vec::new(), lead: lead.map(|lead| lead as f32) });
        }
        for ((described, position), owner) in
            self.describe(&positions, tuned)?.iter().zip(&positions).zip(owners)
        {
            let result =
                Outcome { winner: games[owner].winner, reason: "" }.half_points(Side::First);
            let sign = if position.to_move() == Side::First { 1.0 } else { -1.0 };
            traces[owner].samples.extend(
                described.as_ref().map(|it| self.sample(it, tuned, sign, f32::from(result) / 2.0)),
            );
        }
        Ok(traces)
    }
}
