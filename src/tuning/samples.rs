//! Turning games into positions for Texel tuning.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use crate::base::error::Result;
use crate::games::record_files;
use crate::games::records::Record;
use crate::games::{Game, Move, Outcome, Side};
use crate::optimise::Sample;
use crate::play::arena::{Setup, Transcript};
use crate::play::player::GameType;
use crate::weights::starts;

/// Positions of one game share a result, so more than this many add little.
const POSITIONS_A_GAME: usize = 24;

/// The moves of a recorded game that are taken to come from a book.
const BOOK_PLIES: usize = 8;

/// Games studied at a time, which bounds the memory.
const GAMES_A_LESSON: usize = 2000;

pub struct Sampler<'a> {
    game_type: &'a GameType,
    start_weights: Vec<f64>,
    /// Each weight's index among the tuned ones.
    tuned_index: Vec<Option<u32>>,
}

impl<'a> Sampler<'a> {
    pub fn new(setup: &'a Setup) -> Option<Self> {
        let mut indices = 0..;
        let tuned_index =
            setup.parameters.iter().map(|p| if p.frozen { None } else { indices.next() }).collect();
        Some(Self {
            game_type: setup.game_type()?,
            start_weights: starts(&setup.parameters),
            tuned_index,
        })
    }

    pub fn played(&self, game: &Transcript) -> Result<Vec<Sample>> {
        Ok(self.sample(
            game.start(self.game_type.start())?,
            &game.moves,
            game.opening_plies,
            game.winner,
        ))
    }

    /// Passes the distinct, finished games of the files to `study`, a lesson at a time.
    pub fn recorded(
        &self,
        files: &[PathBuf],
        pool: &rayon::ThreadPool,
        study: &mut dyn FnMut(&[Sample]),
        warn: &mut dyn FnMut(String),
    ) -> Result<()> {
        let mut seen = BTreeSet::new();
        for path in files {
            let (mut used, mut skipped) = (0, 0);
            let mut games =
                record_files::read(path, &*self.game_type.start())?.filter_map(|record| {
                    skipped += u64::from(record.is_err());
                    let record = record.ok().filter(|record| record.result != "*")?;
                    seen.insert(record.fingerprint()).then_some(record)
                });
            while let lesson = games.by_ref().take(GAMES_A_LESSON).collect::<Vec<Record>>()
                && !lesson.is_empty()
            {
                crate::base::interrupt::check()?;
                used += lesson.len();
                let sample = |record: Record| {
                    let winner = [("1-0", Side::First), ("0-1", Side::Second)]
                        .into_iter()
                        .find(|(text, _)| *text == record.result);
                    self.sample(
                        record.start,
                        &record.moves,
                        BOOK_PLIES,
                        winner.map(|(_, side)| side),
                    )
                };
                study(
                    &pool.install(|| {
                        lesson.into_par_iter().flat_map_iter(sample).collect::<Vec<_>>()
                    }),
                );
            }
            if skipped > 0 || used == 0 {
                warn(format!(
                    "{}: {used} new games with a result were studied, and {skipped} bad ones skipped",
                    path.display()
                ));
            }
        }
        Ok(())
    }

    fn sample(
        &self,
        mut game: Box<dyn Game>,
        moves: &[Move],
        skip: usize,
        winner: Option<Side>,
    ) -> Vec<Sample> {
        // An odd stride takes both sides' turns.
        let stride = (moves.len() / POSITIONS_A_GAME) | 1;
        let outcome = Outcome { winner, reason: "" };
        let mut samples = Vec::new();
        for (ply, &mv) in moves.iter().enumerate() {
            if ply >= skip && (ply - skip).is_multiple_of(stride) && self.is_quiet(&*game) {
                samples.push(
                    self.describe(&*game, f32::from(outcome.half_points(game.to_move())) / 2.0),
                );
            }
            game.play(mv);
        }
        samples
    }

    fn is_quiet(&self, position: &dyn Game) -> bool {
        let (at_rest, resolved) = self.game_type.evaluate(position, &self.start_weights);
        at_rest == resolved && at_rest.abs() < crate::games::MAX_EVALUATION
    }

    pub fn describe(&self, position: &dyn Game, result: f32) -> Sample {
        let mut values = vec![0.0; self.tuned_index.len()];
        self.game_type.features(position, &mut |index, value| values[index] += value);
        let mut sample = Sample { features: Vec::new(), offset: 0.0, result };
        for (index, value) in values.into_iter().enumerate().filter(|(_, value)| *value != 0.0) {
            match self.tuned_index[index] {
                Some(tuned) => sample.features.push((tuned, value as f32)),
                None => sample.offset += (value * self.start_weights[index]) as f32,
            }
        }
        sample
    }
}
