//! The rules and the notation of positions.

use std::cmp::Ordering;

use rand::RngExt;

use super::board::{Edges, Layout};
use super::grid::Grid;
use super::mask::Mask;
use super::{LargeDots, SmallDots};
use crate::base::error::{Result, refuse};
use crate::base::seed::Rng;
use crate::games::{Game, Move, MoveList, Outcome, Side};

/// A game of Dots and Boxes on masks of type `B`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dots<B> {
    pub(super) layout: Layout<B>,
    /// The edges not yet drawn.
    pub(super) free: Edges<B>,
    scores: [i32; 2],
    mover: Side,
}

/// A position in plain terms, whatever the width of its masks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub grid: Grid,
    /// Whether each edge is drawn, by move number.
    pub drawn: Vec<bool>,
    /// The boxes of the first and the second player.
    pub scores: [u32; 2],
}

impl Snapshot {
    /// The game's position, if it is Dots and Boxes.
    pub fn of(game: &dyn Game) -> Option<Self> {
        let small = game.downcast::<SmallDots>().map(Dots::snapshot);
        small.or_else(|| game.downcast::<LargeDots>().map(Dots::snapshot))
    }
}

impl<B: Mask> Dots<B> {
    /// The empty board of that many boxes.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        let grid = Grid::new(rows, cols)?;
        if (rows + 1) * (cols + 1) > B::BITS as usize {
            refuse!("a board of {rows}x{cols} boxes has more than {} dots", B::BITS);
        }
        let layout = Layout::new(grid);
        Ok(Self { layout, free: layout.edges, scores: [0; 2], mover: Side::First })
    }

    pub fn grid(&self) -> Grid {
        self.layout.grid
    }

    /// The mover's boxes less the opponent's.
    pub(super) fn lead(&self) -> i32 {
        self.scores[self.mover.index()] - self.scores[self.mover.other().index()]
    }

    fn is_free(&self, mv: Move) -> bool {
        (self.layout.edge(mv) & self.free).any()
    }

    fn snapshot(&self) -> Snapshot {
        let drawn = self.grid().moves().map(|mv| !self.is_free(mv)).collect();
        Snapshot { grid: self.grid(), drawn, scores: self.scores.map(i32::unsigned_abs) }
    }

    fn parse_free_edges(&self, text: &str) -> Result<Edges<B>> {
        if let Some((index, bad)) = text.chars().enumerate().find(|(_, c)| !matches!(c, '0' | '1'))
        {
            refuse!("edge {} of the position is {bad:?}; write 0 (free) or 1 (drawn)", index + 1);
        }
        let edges = self.grid().edges();
        if text.len() != edges {
            refuse!(
                "the position has {} edges, but {} has {edges}; for another size name the game \
                 `dots:RxC`",
                text.len(),
                self.name()
            );
        }
        let free = self.grid().moves().zip(text.bytes()).filter(|&(_, digit)| digit == b'0');
        Ok(free.fold(Edges::NONE, |free, (mv, _)| free | self.layout.edge(mv)))
    }
}

fn parse_scores(text: &str, closed: i32) -> Result<[i32; 2]> {
    let number = |text: &str| text.parse::<u16>().ok().map(i32::from);
    let Some((first, second)) = text.split_once(':').and_then(|(a, b)| number(a).zip(number(b)))
    else {
        refuse!("`{text}` is not a score; write the boxes of red and blue, as in `3:2`");
    };
    if first + second > closed {
        refuse!("the score {text} is impossible: the position has {closed} closed boxes");
    }
    Ok([first, second])
}

impl<B: Mask> Game for Dots<B> {
    fn name(&self) -> String {
        format!("dots:{}x{}", self.grid().rows, self.grid().cols)
    }

    fn to_move(&self) -> Side {
        self.mover
    }

    fn legal_moves(&self, moves: &mut MoveList) {
        moves.extend(self.free.members().map(|edge| self.layout.move_of(edge)));
    }

    fn play(&mut self, mv: Move) {
        #[cfg(test)]
        assert!(self.is_free(mv));
        let edge = self.layout.edge(mv);
        self.free = self.free.without(edge);
        match self.layout.closed_by(edge, self.free) {
            0 => self.mover = self.mover.other(),
            closed => self.scores[self.mover.index()] += closed,
        }
    }

    fn makes_progress(&self, mv: Move) -> bool {
        let edge = self.layout.edge(mv);
        self.layout.closed_by(edge, self.free.without(edge)) > 0
    }

    fn outcome(&self) -> Option<Outcome> {
        (!self.free.any()).then(|| match self.scores[0].cmp(&self.scores[1]) {
            Ordering::Greater => Outcome { winner: Some(Side::First), reason: "more boxes" },
            Ordering::Less => Outcome { winner: Some(Side::Second), reason: "more boxes" },
            Ordering::Equal => Outcome { winner: None, reason: "equal boxes" },
        })
    }

    fn key(&self) -> u64 {
        self.free.hash((self.scores[0] << 8 | self.scores[1] << 1 | self.mover as i32) as u64)
    }

    fn position_text(&self) -> String {
        let digit = |mv| if self.is_free(mv) { '0' } else { '1' };
        let edges: String = self.grid().moves().map(digit).collect();
        let [first, second] = self.scores;
        format!("{edges} {first}:{second} {}", ["r", "b"][self.mover.index()])
    }

    fn set_position(&mut self, text: &str) -> Result<()> {
        let mut fields = text.split_whitespace();
        let free = self.parse_free_edges(fields.next().unwrap_or_default())?;
        let closed = (self.layout.boxes & !self.layout.beside(free)).count();
        let scores = fields.next().map_or(Ok([0; 2]), |text| parse_scores(text, closed))?;
        let mover = match fields.next() {
            None | Some("r" | "R") => Side::First,
            Some("b" | "B") => Side::Second,
            Some(other) => refuse!("`{other}` is not a side to move; write `r` or `b`"),
        };
        if let Some(extra) = fields.next() {
            refuse!("`{extra}` follows the position; write `EDGES [FIRST:SECOND [r|b]]`");
        }
        *self = Self { layout: self.layout, free, scores, mover };
        Ok(())
    }

    fn move_text(&self, mv: Move) -> String {
        self.grid().move_text(mv)
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        match self.grid().parse_move(text) {
            Some(mv) if self.is_free(mv) => Ok(mv),
            Some(_) => refuse!("`{text}` is not a legal move: that edge is already drawn"),
            None => refuse!(
                "`{text}` is not a legal move: {} has no such edge; write the left or lower dot \
                 and `h` or `v`, as in `a2h`",
                self.name()
            ),
        }
    }

    /// Safe moves only, for a sixth to a quarter of the free edges: the fight for control is
    /// still to come.
    fn random_opening(&self, rng: &mut Rng) -> Vec<Move> {
        let layout = &self.layout;
        let mut free = self.free;
        let length = rng.random_range(free.count() / 6..=(free.count() / 4).max(2));
        let next = |_| {
            let safe = layout.safe(free, &layout.degrees(free));
            let edge = safe.members().nth(rng.random_range(0..safe.count().max(1)) as usize)?;
            free = free.without(edge);
            Some(layout.move_of(edge))
        };
        (0..length.max(1)).map_while(next).collect()
    }

    fn margin(&self) -> Option<f64> {
        Some(f64::from(self.scores[0] - self.scores[1]) / self.grid().boxes() as f64)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::seq::IndexedRandom;

    use super::*;
    use crate::base::seed::Seed;
    use crate::games::conformance;
    use crate::games::dots::reference::{Plain, random_positions};

    fn follows_the_plain_rules(mut game: impl Game, rng: &mut Rng) {
        let (mut plain, mut scores, mut mover) = (Plain::of(&game), [0; 2], Side::First);
        while let Some(&mv) = plain.moves().choose(rng) {
            assert_eq!((game.moves().to_vec(), game.outcome()), (plain.moves(), None));
            game.play(mv);
            match plain.play(mv) {
                0 => mover = mover.other(),
                closed => scores[mover.index()] += closed as u32,
            }
            assert_eq!((game.to_move(), Snapshot::of(&game).unwrap().scores), (mover, scores));
        }
        let half_points = game.outcome().unwrap().half_points(Side::First);
        assert_eq!(half_points.cmp(&1), scores[0].cmp(&scores[1]));
    }

    #[test]
    fn every_board_size_follows_the_plain_rules() {
        let mut rng = Seed(1).rng();
        for (rows, cols) in (1..=25).flat_map(|rows| (1..=25).map(move |cols| (rows, cols))) {
            if let Ok(small) = SmallDots::new(rows, cols) {
                follows_the_plain_rules(small, &mut rng);
            } else if (rows + 1) * (cols + 1) <= 128 {
                follows_the_plain_rules(LargeDots::new(rows, cols).unwrap(), &mut rng);
            }
        }
    }

    #[test]
    fn conforms() {
        for (rows, cols) in [(1, 1), (2, 3), (5, 5), (7, 7)] {
            conformance::check(&SmallDots::new(rows, cols).unwrap());
            conformance::check_searchable(&SmallDots::new(rows, cols).unwrap());
        }
        conformance::check(&LargeDots::new(8, 9).unwrap());
        conformance::check_searchable(&LargeDots::new(8, 9).unwrap());
    }

    #[test]
    fn openings_are_safe_and_varied() {
        let mut rng = Seed(2).rng();
        for (rows, cols, distinct) in [(1, 1, 10), (2, 2, 90), (5, 5, 200)] {
            let start = SmallDots::new(rows, cols).unwrap();
            let mut reached = BTreeSet::new();
            for _ in 0..200 {
                let mut game = start.clone();
                start.random_opening(&mut rng).into_iter().for_each(|mv| game.play(mv));
                assert!(Plain::of(&game).boxes_with(1).is_empty() && game.margin() == Some(0.0));
                reached.insert(game.position_text());
            }
            assert!(reached.len() >= distinct, "{} on {}", reached.len(), start.name());
        }
    }

    #[test]
    fn impossible_positions_are_refused_with_the_cause() {
        let mut game = SmallDots::new(1, 1).unwrap();
        for (text, cause) in [
            ("", "has 0 edges"),
            ("11111", "has 5 edges"),
            ("1x11", "edge 2"),
            ("1110 1:0", "0 closed boxes"),
            ("1111 1-0", "not a score"),
            ("1111 1:0 w", "not a side"),
            ("1111 1:0 r r", "follows the position"),
        ] {
            let message = game.set_position(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
        game.set_position("1111").unwrap();
        assert_eq!(game.position_text(), "1111 0:0 r");
    }

    #[test]
    fn mutated_positions_are_refused_or_read_back() {
        for before in random_positions(6, 0..=20) {
            for text in crate::base::files::fuzz::text_mutations(&before.position_text(), 500) {
                let (mut game, mut copy) = (before.clone(), before.clone());
                if game.set_position(&text).is_ok() {
                    copy.set_position(&game.position_text()).unwrap();
                }
                assert_eq!(copy, game);
            }
        }
    }
}
