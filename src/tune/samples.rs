//! Turning games into positions for Texel tuning.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use crate::arena::{Transcript, Venue};
use crate::error::Result;
use crate::game::{Game, Move, Outcome, Side};
use crate::optimise::Sample;
use crate::player::Kit;
use crate::records::{self, Record};
use crate::weights::starts;

/// Positions of one game share a result, so more than this many add little.
const POSITIONS_A_GAME: usize = 24;

/// The moves of a recorded game that are taken to come from a book.
const BOOK_PLIES: usize = 8;

/// Games studied at a time, which bounds the memory.
const GAMES_A_LESSON: usize = 2000;

pub struct Sampler<'a> {
    kit: &'a Kit,
    start_weights: Vec<f64>,
    /// Each weight's index among the tuned ones.
    tuned_index: Vec<Option<u32>>,
}

impl<'a> Sampler<'a> {
    pub fn new(venue: &'a Venue) -> Option<Self> {
        let mut indices = 0..;
        let tuned_index =
            venue.parameters.iter().map(|p| if p.frozen { None } else { indices.next() }).collect();
        Some(Self { kit: venue.kit()?, start_weights: starts(&venue.parameters), tuned_index })
    }

    pub fn played(&self, game: &Transcript) -> Result<Vec<Sample>> {
        Ok(self.sample(game.start(self.kit.start())?, &game.moves, game.opening_plies, game.winner))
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
            let mut games = records::read(path, &*self.kit.start())?.filter_map(|record| {
                skipped += u64::from(record.is_err());
                let record = record.ok().filter(|record| record.result != "*")?;
                seen.insert(record.fingerprint()).then_some(record)
            });
            while let lesson = games.by_ref().take(GAMES_A_LESSON).collect::<Vec<Record>>()
                && !lesson.is_empty()
            {
                crate::interrupt::check()?;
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
        let (at_rest, resolved) = self.kit.evaluate(position, &self.start_weights);
        at_rest == resolved && at_rest.abs() < crate::game::MAX_EVALUATION
    }

    fn describe(&self, position: &dyn Game, result: f32) -> Sample {
        let mut values = vec![0.0; self.tuned_index.len()];
        self.kit.features(position, &mut |index, value| values[index] += value);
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
