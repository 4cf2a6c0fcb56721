//! The player behind a protocol, with the weights and the book that it has been given.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::seed::Seed;
use crate::games::{Game, Move};
use crate::play::book;
use crate::play::player::{
    Choice, Fault, FaultKind, GameType, MoveRequest, Player, PlayerKind, PlayerSpec,
};
use crate::search::{Budget, Report, Request};
use crate::weights::starts;

/// A game so far.
#[derive(Clone)]
pub struct History {
    pub start: Box<dyn Game>,
    pub moves: Vec<Move>,
    pub position: Box<dyn Game>,
}

impl History {
    pub fn new(start: Box<dyn Game>) -> Self {
        Self { position: start.clone(), start, moves: Vec::new() }
    }

    pub fn play(&mut self, mv: Move) {
        self.position.play(mv);
        self.moves.push(mv);
    }
}

pub struct Searcher {
    pub game_type: GameType,
    pub spec: PlayerSpec,
    pub weights: Vec<f64>,
    pub seed: Seed,
    pub uses_book: bool,
    /// What the player remembers is of another game, or was found with other weights.
    pub is_stale: bool,
    player: Box<dyn Player>,
    /// Kept apart from the player, so that a banned book move can be passed over.
    book: Box<dyn Player>,
}

impl Searcher {
    pub fn new(game_type: GameType, spec: PlayerSpec, seed: Seed) -> Result<Self> {
        let weights = spec.weights.clone().unwrap_or_else(|| starts(&game_type.parameters()));
        let player = game_type.player(&spec, &[])?;
        let book = book::attach(Box::new(OutOfBook), spec.book.as_deref(), &*game_type.start())?;
        Ok(Self { game_type, spec, weights, seed, uses_book: true, is_stale: true, player, book })
    }

    pub fn set_book(&mut self, path: Option<&Path>) -> Result<()> {
        self.book = book::attach(Box::new(OutOfBook), path, &*self.game_type.start())?;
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

    pub fn budget(&self, turn: &MoveRequest) -> Budget {
        self.spec.budget(turn, self.game_type.moves_left(turn.position))
    }

    /// A move in a position that has one. A thorough request goes past the book.
    pub fn think(&mut self, history: &History, request: &mut Request) -> Result<Report> {
        let failed = |fault: Fault| Error::failed(fault.detail);
        if std::mem::take(&mut self.is_stale) {
            self.book.new_game(None, self.seed).map_err(failed)?;
            self.player.new_game(Some(&self.weights), self.seed).map_err(failed)?;
        }
        let turn = MoveRequest {
            start: &*history.start,
            moves: &history.moves,
            ..MoveRequest::at(&*history.position, self.spec.limit, request.stop)
        };
        if self.uses_book
            && !request.thorough
            && let Ok(choice) = self.book.choose(&turn)
            && !request.excluded.contains(&choice.mv)
        {
            return Ok(Report::of(choice.mv));
        }
        self.player.analyse(&turn, request).map_err(failed)
    }
}

/// Stands behind the book, and is asked only when the book has no move.
struct OutOfBook;

impl Player for OutOfBook {
    fn new_game(&mut self, _weights: Option<&[f64]>, _seed: Seed) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(&mut self, _turn: &MoveRequest) -> Result<Choice, Fault> {
        Err(Fault { kind: FaultKind::Unusable, detail: "out of book".into() })
    }
}
