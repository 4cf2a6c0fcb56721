//! A book in front of a player.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rand::RngExt;

use super::Book;
use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::games::{Game, Move, Side};
use crate::play::player::{Fault, GameType, MoveRequest, Player, PlayerSpec};
use crate::search::{Request, SearchResult};
use crate::weights::Parameter;

/// Builds a player with its book, if it has one, in front. See [`GameType::player`].
pub fn player(
    game_type: &GameType,
    spec: &PlayerSpec,
    parameters: &[Parameter],
) -> Result<Box<dyn Player>> {
    let player = game_type.player(spec, parameters)?;
    let Some(book) = open(spec.book.as_deref(), &*game_type.start())? else { return Ok(player) };
    Ok(Box::new(WithBook { player, book, seed: Seed(0) }))
}

/// Reads a book, or returns the copy that is already loaded, which all threads' players share.
pub fn open(path: Option<&Path>, game: &dyn Game) -> Result<Option<Arc<Book>>> {
    static LOADED: Mutex<BTreeMap<PathBuf, Arc<Book>>> = Mutex::new(BTreeMap::new());
    let Some(path) = path else { return Ok(None) };
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if !loaded.contains_key(path) {
        loaded.insert(path.to_owned(), Arc::new(Book::read(path)?));
    }
    loaded[path].require_game(&game.name()).map_err(|error| error.in_file(path))?;
    Ok(Some(loaded[path].clone()))
}

struct WithBook {
    player: Box<dyn Player>,
    book: Arc<Book>,
    seed: Seed,
}

impl Book {
    pub fn pick(&self, asked: &MoveRequest, seed: Seed) -> Option<Move> {
        let moves = self.probe(asked.position);
        let total: u64 = moves.iter().map(|known| known.weight).sum();
        // A book that goes round in a circle could lose by perpetual check.
        if total == 0 || is_repetition(asked) {
            return None;
        }
        let ticket = seed.purpose("book").index(asked.position.key()).rng().random_range(0..total);
        let mut passed = 0;
        let drawn = moves.iter().find(|known| {
            passed += known.weight;
            ticket < passed
        });
        drawn.map(|known| known.mv)
    }
}

fn is_repetition(asked: &MoveRequest) -> bool {
    let mut earlier = dyn_clone::clone_box(asked.start);
    asked.moves.iter().any(|&mv| {
        let is_same = earlier.key() == asked.position.key();
        earlier.play(mv);
        is_same
    })
}

impl Player for WithBook {
    fn new_game(&mut self, weights: Option<&[f64]>, seed: Seed) -> Result<(), Fault> {
        self.seed = seed;
        self.player.new_game(weights, seed)
    }

    fn choose(&mut self, asked: &MoveRequest) -> Result<SearchResult, Fault> {
        match self.book.pick(asked, self.seed) {
            Some(mv) => Ok(SearchResult::of(mv)),
            None => self.player.choose(asked),
        }
    }

    fn analyse(
        &mut self,
        asked: &MoveRequest,
        request: &mut Request,
    ) -> Result<SearchResult, Fault> {
        match self.book.pick(asked, self.seed) {
            Some(mv) => Ok(SearchResult::of(mv)),
            None => self.player.analyse(asked, request),
        }
    }

    fn end_game(&mut self, winner: Option<Side>) {
        self.player.end_game(winner);
    }
}
