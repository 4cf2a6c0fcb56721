//! Finding out which kind of limit makes an engine pay for the search that its weights cause.

use std::time::Instant;

use rand::RngExt;

use super::Failure;
use super::examination::{Conditions, Examination, LONG_GAME, extremes};
use super::preflight::overshoots;
use crate::base::error::{Error, Result};
use crate::base::seed::Seed;
use crate::play::player::Limit;
use crate::search::SearchResult;

/// A side that searches this many times the nodes of the other clearly searches more.
pub const CLEARLY_MORE: f64 = 1.1;

const TIMED_PLIES: usize = 12;
/// An engine that ignores a small limit may search in silence, and is not waited for any longer.
const PATIENCE_SECONDS: f64 = 3.0;
const OPPOSITE_PAIRS: usize = 4;

fn nodes(choices: &[SearchResult]) -> f64 {
    choices.iter().map(|choice| choice.nodes as f64).sum()
}

impl Examination<'_> {
    /// The nodes that the engine searches in a millisecond, if it obeys a limit of `fewest` nodes.
    pub fn nodes_a_millisecond(&mut self, fewest: u64) -> Result<Option<f64>> {
        let usual = self.player.engine.timeout.replace(PATIENCE_SECONDS);
        let speed = self.speed_under_node_limits(fewest);
        self.player.engine.timeout = usual;
        match speed {
            Err(Failure::Stopped) => Err(Error::Interrupted),
            speed => Ok(speed.ok().flatten()),
        }
    }

    fn speed_under_node_limits(&mut self, fewest: u64) -> Result<Option<f64>, Failure> {
        let (game, small) = self.self_play(0, Limit::Nodes(fewest), TIMED_PLIES)?;
        if overshoots(nodes(&small) as u64 / small.len().max(1) as u64, fewest) {
            return Ok(None);
        }
        // The quickest search is the one that other programs disturbed least.
        let (mut searched, mut speed) = (0.0, 0.0);
        for position in game.iter().rev() {
            let began = Instant::now();
            let count = self.search(position, Limit::Nodes(16 * fewest))?.nodes as f64;
            searched += count;
            speed = f64::max(speed, count / began.elapsed().as_secs_f64() / 1e3);
        }
        // An engine may also ignore the limit by always searching to a small depth.
        Ok((searched > 2.0 * nodes(&small)).then_some(speed))
    }

    /// Whether, of two sets of weights that tuning might compare at this depth, one clearly
    /// searches more. An engine that does not say how much it searches is taken to do so.
    pub fn weights_change_search_size(&mut self, depth: u32) -> Result<bool> {
        let changes = self.compare_search_sizes(Limit::Depth(depth));
        Ok(self.unless_faulty(changes)?.unwrap_or(true))
    }

    fn compare_search_sizes(&mut self, limit: Limit) -> Result<bool, Failure> {
        let (game, _) = self.self_play(0, limit, LONG_GAME / 2)?;
        let mut rng = Seed(0).purpose("search size").rng();
        for _ in 0..OPPOSITE_PAIRS {
            let ends = Vec::from_iter(self.tuned.iter().map(|_| usize::from(rng.random::<bool>())));
            let mut sizes = [0.0; 2];
            for (side, size) in sizes.iter_mut().enumerate() {
                let weights = Vec::from_iter(self.tuned.iter().zip(&ends).map(|(weight, end)| {
                    weight.snap(weight.start.midpoint(extremes(weight)[end ^ side]))
                }));
                let conditions = Conditions { weights: &weights, limit, in_new_process: true };
                *size = nodes(&self.choices(conditions, &game)?);
            }
            if sizes[0].max(sizes[1]) >= CLEARLY_MORE * sizes[0].min(sizes[1]) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
