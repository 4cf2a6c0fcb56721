//! Games for a book, played from the start by a player against itself.
//!
//! Random opening moves would fill the book with bad ones. Variety comes instead from giving each
//! side of each game slightly different weights.

use std::sync::atomic::AtomicBool;

use rand::RngExt;
use rayon::prelude::*;

use crate::base::error::{Error, Result, refuse};
use crate::base::seed::Seed;
use crate::games::History;
use crate::games::records::Record;
use crate::play::player::{Fault, GameType, Limit, MoveRequest, PlayerKind, PlayerSpec};
use crate::weights::starts;

/// How far a weight may stray, as a share of its value.
const SPREAD: f64 = 0.1;
/// How far even a weight of zero may stray, in steps.
const LEAST_STEPS: f64 = 4.0;
/// A game this long is left unfinished.
const MAX_PLIES: usize = 600;
/// Games held in memory at a time.
const BATCH: u64 = 256;

pub struct SelfPlay<'a> {
    pub game_type: &'a GameType,
    pub player: &'a PlayerSpec,
    pub seed: Seed,
}

impl SelfPlay<'_> {
    /// Plays on the current thread pool, and hands the games over in order.
    pub fn play(&self, games: u64, mut take: impl FnMut(Record) -> Result<()>) -> Result<()> {
        if matches!(self.player.limit, Limit::Clock { .. }) {
            refuse!("self-play keeps no clock; limit the player by depth, nodes or ms");
        }
        for first in (0..games).step_by(BATCH as usize) {
            let batch = (first..games.min(first + BATCH)).into_par_iter();
            let records: Result<Vec<_>> =
                batch.map(|game| self.game(self.seed.index(game))).collect();
            records?.into_iter().try_for_each(&mut take)?;
        }
        Ok(())
    }

    fn game(&self, seed: Seed) -> Result<Record> {
        let failed = |fault: Fault| Error::failed(format!("the player failed: {}", fault.detail));
        let seat = |side| -> Result<_> {
            let mut player = super::player(self.game_type, self.player, &[])?;
            let weights = self.varied_weights(seed.index(side).purpose("weights"));
            player.new_game(weights.as_deref(), seed.index(side)).map_err(failed)?;
            Ok(player)
        };
        let mut players = [seat(0)?, seat(1)?];
        let (mut game, stop) = (History::new(self.game_type.start()), AtomicBool::new(false));
        while game.position.outcome().is_none() && game.moves.len() < MAX_PLIES {
            let asked = MoveRequest::after(&game, self.player.limit, &stop);
            game.play(
                players[game.position.to_move().index()].choose(&asked).map_err(failed)?.best,
            );
        }
        Ok(game.into())
    }

    fn varied_weights(&self, seed: Seed) -> Option<Vec<f64>> {
        if matches!(self.player.kind, PlayerKind::Outside(_)) {
            return None;
        }
        let parameters = self.game_type.parameters();
        let centre = self.player.weights.clone().unwrap_or_else(|| starts(parameters));
        let mut rng = seed.rng();
        let varied = parameters.iter().zip(centre).map(|(parameter, value)| {
            let reach = (value.abs() * SPREAD).max(parameter.step * LEAST_STEPS);
            let stray = parameter.snap(value + reach * rng.random_range(-1.0..=1.0));
            if parameter.frozen { value } else { stray }
        });
        Some(varied.collect())
    }
}
