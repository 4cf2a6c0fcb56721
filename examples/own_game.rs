//! Adds a game to evoply and tunes it: four in a row, on a board of 7 columns and 6 rows.
//!
//! Run with `cargo run --release --example own_game -- runs/four`.

use evoply::rand::RngExt;
use evoply::{
    Cursor, Error, Game, Move, MoveList, Outcome, Parameter, Ranked, RankedList, Result, Rng,
    Score, Searchable, Side, Tuning, WIN,
};

const COLUMNS: u16 = 7;
const ROWS: u8 = 6;
const FEATURES: [&str; 4] = ["centre", "edge", "twos", "threes"];

/// Each column takes a byte, so that lines cannot wrap round the board.
const DIRECTIONS: [u32; 4] = [1, 7, 8, 9];

#[derive(Clone, Default)]
struct Four {
    discs: [u64; 2],
    history: Vec<Move>,
}

impl Four {
    fn height(&self, column: Move) -> u8 {
        (self.discs[0] | self.discs[1]).to_le_bytes()[usize::from(column.0)].count_ones() as u8
    }

    fn toggle(&mut self, column: Move, row: u8) {
        self.discs[self.to_move().index()] ^= 1 << (8 * column.0 + u16::from(row));
    }

    /// For the side to move, less the same for its opponent.
    fn values(&self) -> [Score; FEATURES.len()] {
        let count = |discs: u64| {
            let (centre, edges) = (discs & 0xff << 24, discs & (0xff | 0xff << 48));
            [centre.count_ones(), edges.count_ones(), lines(discs, 2), lines(discs, 3)]
        };
        let [own, other] =
            [self.to_move(), self.to_move().other()].map(|side| count(self.discs[side.index()]));
        std::array::from_fn(|i| own[i] as Score - other[i] as Score)
    }
}

fn lines(discs: u64, length: u32) -> u32 {
    let along = |step| (1..length).fold(discs, |run, i| run & discs >> (i * step)).count_ones();
    DIRECTIONS.into_iter().map(along).sum()
}

impl Game for Four {
    fn name(&self) -> String {
        "four".into()
    }

    fn to_move(&self) -> Side {
        [Side::First, Side::Second][self.history.len() % 2]
    }

    fn legal_moves(&self, moves: &mut MoveList) {
        moves.extend((0..COLUMNS).map(Move).filter(|&column| self.height(column) < ROWS));
    }

    fn play(&mut self, column: Move) {
        self.toggle(column, self.height(column));
        self.history.push(column);
    }

    fn outcome(&self) -> Option<Outcome> {
        let last = self.to_move().other();
        if lines(self.discs[last.index()], 4) > 0 {
            return Some(Outcome { winner: Some(last), reason: "four in a row" });
        }
        self.moves().is_empty().then_some(Outcome { winner: None, reason: "full board" })
    }

    fn key(&self) -> u64 {
        let mix =
            |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        mix(mix(mix(self.discs[0]) ^ self.discs[1]))
    }

    fn position_text(&self) -> String {
        self.history.iter().map(|&column| self.move_text(column)).collect()
    }

    fn set_position(&mut self, text: &str) -> Result<()> {
        *self = Self::default();
        for column in text.chars() {
            self.play(self.parse_move(&column.to_string())?);
        }
        Ok(())
    }

    fn move_text(&self, column: Move) -> String {
        (column.0 + 1).to_string()
    }

    fn random_opening(&self, rng: &mut Rng) -> Vec<Move> {
        (0..6).map(|_| Move(rng.random_range(0..COLUMNS))).collect()
    }
}

impl Searchable for Four {
    type Evaluator = Vec<Score>;
    type Cursor<'a> = Search<'a>;

    fn parameters(&self) -> Vec<Parameter> {
        FEATURES.map(|name| Parameter::new(name, 0.0, -100.0, 100.0)).into()
    }

    fn evaluator(&self, weights: &[f64]) -> Vec<Score> {
        weights.iter().map(|&weight| weight as Score).collect()
    }

    fn features(&self, emit: &mut dyn FnMut(usize, f64)) {
        self.values().into_iter().enumerate().for_each(|(index, value)| emit(index, value.into()));
    }

    fn cursor<'a>(&'a self, weights: &'a Vec<Score>) -> Search<'a> {
        Search { game: self.clone(), weights }
    }
}

struct Search<'a> {
    game: Four,
    weights: &'a [Score],
}

impl Cursor for Search<'_> {
    fn to_move(&self) -> Side {
        self.game.to_move()
    }

    fn key(&self) -> u64 {
        self.game.key()
    }

    fn finished(&mut self, ply: usize) -> Option<Score> {
        self.game.outcome().map(|outcome| outcome.winner.map_or(0, |_| ply as Score - WIN))
    }

    fn evaluate(&mut self) -> Score {
        self.game.values().iter().zip(self.weights).map(|(value, weight)| value * weight).sum()
    }

    fn quiet_moves(&self, moves: &mut RankedList) {
        moves.extend(self.game.moves().into_iter().map(|mv| Ranked { mv, rank: 0 }));
    }

    fn make(&mut self, column: Move) -> bool {
        self.game.play(column);
        true
    }

    fn unmake(&mut self, column: Move) {
        self.game.history.pop();
        self.game.toggle(column, self.game.height(column) - 1);
    }
}

const CONFIG: &str = "game = 'four'\ngames = 2000";

fn main() -> Result<()> {
    let folder =
        std::env::args().nth(1).ok_or_else(|| Error::input("name a new folder for the run"))?;
    let tuned = Tuning::new().game(Four::default()).tune(CONFIG, folder)?;
    println!("{}\n{:?}", tuned.verdict, tuned.weights);
    Ok(())
}

#[test]
fn tuning_gains_and_the_run_opens_again() {
    let (tuning, folder) = (Tuning::new().game(Four::default()), tempfile::tempdir().unwrap());
    let tuned = tuning.tune(CONFIG, &folder).unwrap();
    assert_eq!(tuned.verdict.top.verdict, evoply::Finding::Gain);
    assert_eq!(tuning.resume(&folder, None).unwrap(), tuned);
}
