//! The player behind a protocol, with the weights and the book that it has been given.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use crate::base::error::Result;
use crate::base::files::Names;
use crate::base::seed::Seed;
use crate::games::History;
use crate::play::book::{self, Book};
use crate::play::player::{GameType, MoveRequest, Player, PlayerKind, PlayerSpec};
use crate::search::{Budget, Request, SearchResult};

pub struct Searcher {
    pub game_type: GameType,
    pub spec: PlayerSpec,
    pub weights: Vec<f64>,
    /// The weights' names, indexed once since a tuner sets hundreds of them before each game.
    pub names: Names,
    pub seed: Seed,
    pub uses_book: bool,
    /// Whether the player must forget what it knows, since the game or the weights have changed.
    pub is_stale: bool,
    player: Box<dyn Player>,
    /// The book is kept apart from the player, so that a banned book move can be passed over.
    book: Option<Arc<Book>>,
}

impl Searcher {
    pub fn new(game_type: GameType, spec: PlayerSpec, seed: Seed) -> Result<Self> {
        let (game_type, weights) = game_type.as_seen_by(&spec)?;
        let player = game_type.player(&spec, &[])?;
        let book = book::open(spec.book.as_deref(), &*game_type.start())?;
        let names = Names::new(game_type.parameters().iter().map(|parameter| &parameter.name));
        let (uses_book, is_stale) = (true, true);
        Ok(Self { game_type, spec, weights, names, seed, uses_book, is_stale, player, book })
    }

    pub fn set_book(&mut self, path: Option<&Path>) -> Result<()> {
        self.book = book::open(path, &*self.game_type.start())?;
        self.spec.book = path.map(Path::to_owned);
        self.is_stale = true;
        Ok(())
    }

    /// The player's memory limit, if it has one.
    pub fn megabytes(&mut self) -> Option<&mut u32> {
        match &mut self.spec.kind {
            PlayerKind::AlphaBeta(options) => Some(&mut options.megabytes),
            PlayerKind::Uct(options) => Some(&mut options.megabytes),
            _ => None,
        }
    }

    pub fn set_megabytes(&mut self, megabytes: u32) -> Result<()> {
        if let Some(limit) = self.megabytes() {
            *limit = megabytes;
            self.player = self.game_type.player(&self.spec, &[])?;
            self.is_stale = true;
        }
        Ok(())
    }

    /// The answer to `features`: the score, and each feature that is not 0.
    pub fn describe(&self, history: &History) -> Option<String> {
        let position = std::slice::from_ref(&history.position);
        let described = self.game_type.describe(position, &self.weights).pop()??;
        let mut values = vec![0.0; self.weights.len()];
        described.features.iter().for_each(|&(index, value)| values[index] += value);
        let mut text = described.score.to_string();
        for (parameter, value) in self.game_type.parameters().iter().zip(values) {
            if value != 0.0 {
                let _ = write!(text, "; {} {}", parameter.name, value as f32);
            }
        }
        Some(text)
    }

    pub fn budget(&self, asked: &MoveRequest) -> Budget {
        self.spec.budget(asked, self.game_type.moves_left(asked.position))
    }

    /// Chooses a move in a position that has a legal one. A thorough request ignores the book.
    pub fn think(&mut self, history: &History, request: &mut Request) -> Result<SearchResult> {
        if std::mem::take(&mut self.is_stale) {
            self.player.new_game(Some(&self.weights), self.seed)?;
        }
        let asked = MoveRequest::after(history, self.spec.limit, request.stop);
        if self.uses_book
            && !request.thorough
            && let Some(mv) = self.book.as_ref().and_then(|book| book.pick(&asked, self.seed))
            && !request.excluded.contains(&mv)
        {
            return Ok(SearchResult::of(mv));
        }
        Ok(self.player.analyse(&asked, request)?)
    }
}
