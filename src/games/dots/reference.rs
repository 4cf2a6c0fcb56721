//! The rules written in the plainest way, for tests to compare the bit masks with.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::dispersion::Regions;
use super::{Grid, SmallDots, Snapshot};
use crate::base::seed::Seed;
use crate::games::{Game, Move};

/// A board as a list of flags.
#[derive(Clone, Debug)]
pub struct Plain {
    grid: Grid,
    drawn: Vec<bool>,
    sides: Vec<[Move; 4]>,
}

/// Disjoint sets of boxes.
struct UnionFind(Vec<usize>);

impl UnionFind {
    fn find(&self, member: usize) -> usize {
        if self.0[member] == member { member } else { self.find(self.0[member]) }
    }

    fn union(&mut self, one: usize, other: usize) {
        let root = self.find(one);
        self.0[root] = self.find(other);
    }
}

impl Plain {
    pub fn of(game: &dyn Game) -> Self {
        let Snapshot { grid, drawn, .. } = Snapshot::of(game).unwrap();
        let sides = (0..grid.boxes()).map(|n| grid.sides(n / grid.cols, n % grid.cols)).collect();
        Self { grid, drawn, sides }
    }

    pub fn moves(&self) -> Vec<Move> {
        self.grid.moves().filter(|mv| !self.drawn[usize::from(mv.0)]).collect()
    }

    fn free_sides(&self, square: usize) -> Vec<Move> {
        self.sides[square].into_iter().filter(|mv| !self.drawn[usize::from(mv.0)]).collect()
    }

    fn beside(&self, mv: Move) -> Vec<usize> {
        (0..self.sides.len()).filter(|&square| self.sides[square].contains(&mv)).collect()
    }

    /// Draws an edge and returns the number of boxes that it closes.
    pub fn play(&mut self, mv: Move) -> usize {
        self.drawn[usize::from(mv.0)] = true;
        self.beside(mv).into_iter().filter(|&square| self.free_sides(square).is_empty()).count()
    }

    pub fn boxes_with(&self, free_sides: usize) -> Vec<usize> {
        (0..self.sides.len()).filter(|&n| self.free_sides(n).len() == free_sides).collect()
    }

    pub fn safe_moves(&self) -> Vec<Move> {
        let safe = |&mv: &Move| self.beside(mv).iter().all(|&n| self.free_sides(n).len() > 2);
        self.moves().into_iter().filter(safe).collect()
    }

    /// The size of each group of the boxes that free edges join, and whether it has a cycle.
    fn groups(&self, boxes: &[usize]) -> Vec<(usize, bool)> {
        let mut sets = UnionFind((0..self.sides.len()).collect());
        let mut on_cycles = Vec::new();
        for mv in self.moves() {
            if let [one, other] = self.beside(mv)[..]
                && boxes.contains(&one)
                && boxes.contains(&other)
            {
                on_cycles.extend((sets.find(one) == sets.find(other)).then_some(one));
                sets.union(one, other);
            }
        }
        let mut groups = BTreeMap::<usize, (usize, bool)>::new();
        for square in boxes {
            let group = groups.entry(sets.find(*square)).or_default();
            *group = (group.0 + 1, group.1 || on_cycles.contains(square));
        }
        groups.into_values().collect()
    }

    /// The length of each chain and loop, and whether it is a loop.
    pub fn runs(&self) -> Vec<(usize, bool)> {
        self.groups(&self.boxes_with(2))
    }

    pub fn regions(&self) -> Regions {
        let marked: Vec<usize> = (0..4).flat_map(|sides| self.boxes_with(sides)).collect();
        let groups = self.groups(&marked);
        let large = groups.iter().filter(|group| group.0 >= 3).count();
        Regions { marked: marked.len() as i32, count: groups.len() as i32, large: large as i32 }
    }

    /// The future margin after each move, given how a player's options make up a position's
    /// value. Goes through every subset of the free edges, smallest first.
    fn backed_up(&self, combine: impl Fn(&[f64]) -> f64) -> Vec<f64> {
        let moves = self.moves();
        let subset = |square| -> usize {
            self.free_sides(square).iter().map(|mv| 1 << moves.binary_search(mv).unwrap()).sum()
        };
        let boxes: Vec<Vec<usize>> =
            moves.iter().map(|&mv| self.beside(mv).into_iter().map(subset).collect()).collect();
        let (mut values, mut options) = (vec![0.0; 1 << moves.len()], Vec::<f64>::new());
        for free in 1..values.len() {
            options.clear();
            for index in (0..moves.len()).filter(|index| free >> index & 1 == 1) {
                let rest = free ^ 1 << index;
                let closed = boxes[index].iter().filter(|&sides| sides & rest == 0).count();
                options.push(if closed > 0 { closed as f64 + values[rest] } else { -values[rest] });
            }
            values[free] = combine(&options);
        }
        options
    }

    /// The mover's future margin after each move, under best play.
    pub fn move_values(&self) -> BTreeMap<Move, i32> {
        let values = self.backed_up(|options| options.iter().copied().fold(f64::MIN, f64::max));
        self.moves().into_iter().zip(values.into_iter().map(|value| value as i32)).collect()
    }

    pub fn minimax(&self) -> i32 {
        self.move_values().into_values().max().unwrap_or(0)
    }

    /// The mover's expected future margin under random play.
    pub fn random_margin(&self) -> f64 {
        let mean = |options: &[f64]| options.iter().sum::<f64>() / options.len() as f64;
        mean(&self.backed_up(mean))
    }
}

/// Seeded positions on boards of many shapes, with a number of free edges in the range where the
/// board is large enough. They come from play of varying care, so that some hold long chains and
/// loops and others many boxes on offer.
pub fn random_positions(count: usize, free: RangeInclusive<usize>) -> Vec<SmallDots> {
    const SIZES: [(usize, usize); 10] =
        [(1, 1), (1, 6), (5, 1), (2, 2), (2, 4), (3, 3), (4, 3), (4, 4), (5, 5), (7, 7)];
    let mut rng = Seed(count as u64).rng();
    let position = |index: usize| {
        let (rows, cols) = SIZES[index % SIZES.len()];
        let mut game = SmallDots::new(rows, cols).unwrap();
        let care = *[0.0, 0.8, 1.0].choose(&mut rng).unwrap();
        for _ in rng.random_range(free.clone())..game.grid().edges() {
            let choose = if rng.random_bool(care) {
                super::playout::greedy_edge(&game.layout, game.free, &mut rng)
            } else {
                super::playout::random_edge(game.free, &mut rng)
            };
            game.play(game.layout.move_of(choose));
        }
        game
    };
    (0..count).map(position).collect()
}
