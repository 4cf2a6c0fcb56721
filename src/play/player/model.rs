//! What a built-in player evaluates with: linear weights, a network, and a few more weights that
//! fit the network and the search to each other.

use std::sync::Arc;

use crate::games::{Cursor, Searchable};
use crate::search::Margins;
use crate::weights::Parameter;
use crate::weights::network::{Network, SharedNetwork};

/// The group of the genes that belong to the search.
pub const SEARCH_GROUP: &str = "search";
pub(super) const SHARE: &str = "network_share";

/// The weights that follow a game's own where there is a network, each a percentage.
pub(super) fn genes<G: Searchable>() -> Vec<Parameter> {
    let margins: &[_] = match <G::Cursor<'_>>::SELECTIVE {
        true => &["lead_margin", "quiet_margin", "capture_margin"],
        false => &["exploration"],
    };
    let margin = |&name: &&str| Parameter::new(name, 100.0, 40.0, 200.0).in_group(SEARCH_GROUP);
    let share = Parameter::new(SHARE, 100.0, 0.0, 200.0).in_group("trained_network");
    [share].into_iter().chain(margins.iter().map(margin)).collect()
}

#[derive(Clone, Copy)]
pub(super) struct Model<'a> {
    /// The game's own weights, and then perhaps the [`genes`].
    pub weights: &'a [f64],
    /// How many are the game's own.
    pub linear: usize,
    pub network: Option<&'a Arc<Network>>,
}

impl Model<'_> {
    fn gene(self, index: usize) -> f64 {
        self.weights.get(self.linear + index).map_or(100.0, |gene| gene.clamp(-1000.0, 1000.0))
    }

    pub fn share(self) -> f64 {
        self.gene(0) / 100.0
    }

    pub fn evaluator<G: Searchable>(self, game: &G) -> G::Evaluator {
        let mut evaluator = game.evaluator(&self.weights[..self.linear]);
        if let Some(network) = self.network {
            G::add_network(&mut evaluator, SharedNetwork::new(network, self.share()));
        }
        evaluator
    }

    pub fn margins<G: Searchable>(self) -> Margins {
        let [first, quiet, capture] = [1, 2, 3].map(|index| self.gene(index).max(0.0) as i32);
        match <G::Cursor<'_>>::SELECTIVE {
            true => Margins { lead: first, quiet, capture, ..Margins::USUAL },
            false => Margins { exploration: first, ..Margins::USUAL },
        }
    }
}
