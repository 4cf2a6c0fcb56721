//! The tapered evaluation.

mod features;
mod piece_squares;
mod tally;
mod terms;

use std::ops::{Add, Sub};

use super::board::{Board, Cell};
use super::{Kind, Piece, Square};
use crate::games::{MAX_EVALUATION, Score, Side};
use crate::weights::Parameter;
use crate::weights::network::SharedNetwork;
use tally::{FULL_PHASE, FULL_SCALE, Tally};
use terms::{Indices, LAYOUT, TERM_COUNT, Term};

/// Weights are cut off here, far outside any useful range, so that no sum overflows.
const LARGEST_WEIGHT: f64 = 100_000.0;

/// A middle-game value in the low half and an endgame value in the high half, added as one.
type Tapered = i64;

const fn halves(value: Tapered) -> (i64, i64) {
    (value as i32 as i64, (value + (1 << 31)) >> 32)
}

/// The parts of the evaluation that are sums over pieces, which a move updates by addition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(16))]
pub struct Sums {
    /// Red's lead.
    score: Tapered,
    /// Red's [`Tally`] in the low half and black's in the high half.
    tallies: u64,
}

impl Add for Sums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { score: self.score + other.score, tallies: self.tallies.wrapping_add(other.tallies) }
    }
}

impl Sub for Sums {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { score: self.score - other.score, tallies: self.tallies.wrapping_sub(other.tallies) }
    }
}

impl Sums {
    const fn tallies(self) -> [Tally; 2] {
        [Tally(self.tallies as u32), Tally((self.tallies >> 32) as u32)]
    }

    pub const fn has_attackers(self) -> bool {
        Tally(self.tallies()[0].0 | self.tallies()[1].0).has_attackers()
    }

    /// Whether `side` has a rook or two lesser officers, and so hardly ever lacks a waiting move.
    pub const fn has_spare_moves(self, side: Side) -> bool {
        self.tallies()[side.index()].phase() >= 2
    }

    /// Red's lead in the middle game.
    pub const fn middle_game(self) -> Score {
        self.score as Score
    }

    /// The size of the larger of the middle-game and endgame values.
    pub fn magnitude(self) -> Score {
        let (middle, end) = halves(self.score);
        middle.abs().max(end.abs()) as Score
    }
}

/// The shares of the middle-game and the endgame weights, out of [`WHOLE`].
#[inline(always)]
fn shares([red, black]: [Tally; 2]) -> [i32; 2] {
    let (phase, scale) = (red.phase() + black.phase(), red.scale(black));
    [phase * scale, (FULL_PHASE - phase) * scale]
}

const WHOLE: i32 = FULL_PHASE * FULL_SCALE;

/// Weights in the form that evaluates fastest.
pub struct Evaluator {
    terms: [Tapered; TERM_COUNT],
    /// A score that the mobility terms together seldom exceed.
    margin: Score,
    /// What each piece adds on each square, by piece code and square. It is zero for no piece.
    placed: Box<[[Sums; 128]; 16]>,
    pub(super) network: Option<SharedNetwork>,
}

impl Evaluator {
    pub(super) fn new(weights: &[f64]) -> Self {
        let whole = |index: usize| {
            // Truncating after adding a half rounds without a call into the maths library.
            let weight = weights[index].clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
            (weight + 0.5_f64.copysign(weight)) as i64
        };
        let tapered =
            |[middle, end]: Indices| middle.map_or(0, whole) + (end.map_or(0, whole) << 32);
        let terms = LAYOUT.0.map(tapered);
        let mut placed = Box::new([[Sums::default(); 128]; 16]);
        for kind in Kind::ALL {
            let [red, black] =
                [Side::First, Side::Second].map(|side| Piece::new(side, kind).code());
            for square in Square::all() {
                let Some(index) = piece_squares::index(kind, square) else { continue };
                let mut score = tapered([Some(index), Some(index + 1)]);
                features::placement(kind, square, |term, count| {
                    score += terms[term as usize] * i64::from(count);
                });
                let tallies = u64::from(Tally::of(kind, square).0);
                placed[red][square.index()] = Sums { score, tallies };
                placed[black][square.flipped().index()] =
                    Sums { score: -score, tallies: tallies << 32 };
            }
        }
        let spreads = features::MOBILITY_SPREADS.map(|(term, spread)| {
            let (middle, end) = halves(terms[term as usize]);
            spread * middle.abs().max(end.abs())
        });
        Self { terms, margin: spreads.iter().sum::<i64>() as Score, placed, network: None }
    }

    /// What the contents of a cell add when on `square`.
    #[inline(always)]
    pub(super) fn placed(&self, cell: Cell, square: Square) -> Sums {
        self.placed[cell.code()][square.index()]
    }

    pub(super) fn sums(&self, board: &Board) -> Sums {
        super::tables::squares(board.occupied())
            .fold(Sums::default(), |sums, square| sums + self.placed(board.cell(square), square))
    }

    /// Red's lead in the terms that `list` emits for a side.
    #[inline(always)]
    fn lead(&self, list: impl Fn(Side, &mut Total<'_>)) -> Tapered {
        let (mut red, mut black) = (Total(&self.terms, 0), Total(&self.terms, 0));
        list(Side::First, &mut red);
        list(Side::Second, &mut black);
        red.1 - black.1
    }

    #[cold]
    fn appraise(&self, sums: Sums) -> Appraisal {
        let tallies = sums.tallies();
        let lead = self.lead(|side, total| {
            features::attack(tallies[side.index()], tallies[side.other().index()], total.adder());
        });
        Appraisal { tallies: sums.tallies, lead, shares: shares(tallies) }
    }

    /// The worth of the position to the side to move. Mobility is left out if it could hardly
    /// bring the score between `alpha` and `beta`.
    #[inline(always)]
    pub(super) fn score(
        &self,
        board: &Board,
        sums: Sums,
        memo: &mut Memo,
        (alpha, beta): (Score, Score),
    ) -> Score {
        let known = &mut memo.0[(sums.tallies.wrapping_mul(SCATTER) >> (64 - MEMO_BITS)) as usize];
        if known.tallies != sums.tallies {
            *known = self.appraise(sums);
        }
        let taper = |lead: Tapered| {
            let lead = if board.turn == Side::First { lead } else { -lead };
            let (middle, end) = halves(lead + self.terms[Term::Tempo as usize]);
            let score = middle * i64::from(known.shares[0]) + end * i64::from(known.shares[1]);
            ((score / i64::from(WHOLE)) as Score).clamp(-MAX_EVALUATION, MAX_EVALUATION)
        };
        let lines = self.lead(
            #[inline(always)]
            |side, total| features::lines_to_king(board, side, total.adder()),
        );
        let lead = sums.score + known.lead + lines;
        let rough = taper(lead);
        if (rough + self.margin < alpha) | (rough - self.margin > beta) {
            return rough;
        }
        taper(
            lead + self.lead(
                #[inline(always)]
                |side, total| features::mobility(board, side, total.adder()),
            ),
        )
    }
}

/// The terms' weights, and a running sum of weight times count.
struct Total<'a>(&'a [Tapered; TERM_COUNT], Tapered);

impl Total<'_> {
    #[inline(always)]
    fn adder(&mut self) -> impl FnMut(Term, i32) {
        |term, count| self.1 += self.0[term as usize] * i64::from(count)
    }
}

/// The parts of the evaluation that depend only on the two sides' tallies.
#[derive(Clone, Copy)]
struct Appraisal {
    tallies: u64,
    lead: Tapered,
    shares: [i32; 2],
}

const MEMO_BITS: u32 = 8;
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A cache of recent appraisals, which pays since one search meets few different tallies.
pub struct Memo([Appraisal; 1 << MEMO_BITS]);

impl Default for Memo {
    /// Blank entries are right for two bare kings.
    fn default() -> Self {
        Self([Appraisal { tallies: 0, lead: 0, shares: [0; 2] }; 1 << MEMO_BITS])
    }
}

/// Emits each weight's index and multiplier for the side to move.
pub fn emit_features(board: &Board, emit: &mut dyn FnMut(usize, f64)) {
    let mut tallies = [Tally::default(); 2];
    for (square, Piece { side, kind }) in board.pieces() {
        tallies[side.index()].0 += Tally::of(kind, square.seen_by(side)).0;
    }
    let shares = shares(tallies);
    let mut add = |side: Side, indices: Indices, count: i32| {
        let count = if side == board.turn { count } else { -count };
        for (index, share) in indices.into_iter().zip(shares) {
            if let Some(index) = index.filter(|_| count * share != 0) {
                emit(index, f64::from(count * share) / f64::from(WHOLE));
            }
        }
    };
    let of = |term: Term| LAYOUT.0[term as usize];
    add(board.turn, of(Term::Tempo), 1);
    for (square, Piece { side, kind }) in board.pieces() {
        let square = square.seen_by(side);
        let index = piece_squares::index(kind, square);
        add(side, [index, index.map(|index| index + 1)], 1);
        features::placement(kind, square, |term, count| add(side, of(term), count));
    }
    for side in [Side::First, Side::Second] {
        let mut add = |term, count| add(side, of(term), count);
        features::attack(tallies[side.index()], tallies[side.other().index()], &mut add);
        features::lines_to_king(board, side, &mut add);
        features::mobility(board, side, &mut add);
    }
}

/// The terms' weights, then those of the piece-square tables.
pub fn parameters() -> Vec<Parameter> {
    terms::parameters().into_iter().chain(piece_squares::parameters()).collect()
}
