//! A game for tests alone, to show that one module and one registry line are enough: take one to
//! three counters from a heap, and whoever takes the last wins.

use rand::RngExt;

use super::definition::{Definition, FromGame};
use super::{
    Cursor, Game, Move, MoveList, Outcome, Ranked, RankedList, Score, Searchable, Side, WIN,
};
use crate::base::error::{Error, Result};
use crate::base::seed::{Rng, mix};
use crate::weights::Parameter;

pub static DEFINITION: Definition =
    Definition { names: &["nim"], budget: 200, ..Definition::PLAIN };

pub fn start<T: FromGame>(_name: &str) -> Result<T> {
    Ok(T::searchable(Nim(60, Side::First)))
}

#[derive(Clone)]
struct Nim(u16, Side);

impl Game for Nim {
    fn name(&self) -> String {
        "nim".into()
    }
    fn to_move(&self) -> Side {
        self.1
    }
    fn legal_moves(&self, moves: &mut MoveList) {
        moves.extend((1..=self.0.min(3)).map(Move));
    }
    fn play(&mut self, mv: Move) {
        *self = Self(self.0 - mv.0, self.1.other());
    }
    fn outcome(&self) -> Option<Outcome> {
        (self.0 == 0).then_some(Outcome { winner: Some(self.1.other()), reason: "empty heap" })
    }
    fn key(&self) -> u64 {
        mix(2 * u64::from(self.0) + self.1 as u64)
    }
    fn position_text(&self) -> String {
        self.0.to_string()
    }
    fn set_position(&mut self, text: &str) -> Result<()> {
        text.parse().map(|heap| *self = Self(heap, Side::First)).map_err(Error::input)
    }
    fn move_text(&self, mv: Move) -> String {
        mv.0.to_string()
    }
    fn random_opening(&self, rng: &mut Rng) -> Vec<Move> {
        (0..rng.random_range(1..15)).map(|_| Move(rng.random_range(1..=3))).collect()
    }
}

impl Searchable for Nim {
    type Evaluator = Score;
    type Cursor<'a> = Search;

    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("fours", 0.0, -50.0, 50.0)]
    }
    fn evaluator(&self, weights: &[f64]) -> Score {
        weights[0] as Score
    }
    fn features(&self, emit: &mut dyn FnMut(usize, f64)) {
        emit(0, self.0.is_multiple_of(4).into());
    }
    fn cursor(&self, weight: &Score) -> Search {
        Search(self.clone(), *weight)
    }
}

struct Search(Nim, Score);

impl Cursor for Search {
    fn to_move(&self) -> Side {
        self.0.1
    }
    fn key(&self) -> u64 {
        self.0.key()
    }
    fn finished(&mut self, ply: usize) -> Option<Score> {
        self.0.outcome().map(|_| ply as Score - WIN)
    }
    fn evaluate(&mut self) -> Score {
        self.1 * Score::from(self.0.0.is_multiple_of(4))
    }
    fn quiet_moves(&self, moves: &mut RankedList) {
        moves.extend(self.0.moves().into_iter().map(|mv| Ranked { mv, rank: 0 }));
    }
    fn make(&mut self, mv: Move) -> bool {
        self.0.play(mv);
        true
    }
    fn unmake(&mut self, mv: Move) {
        self.0 = Nim(self.0.0 + mv.0, self.0.1.other());
    }
}
