//! Edges and boxes as bit masks.
//!
//! Dots are numbered row by row. A box has the bit of its top left dot, and so have its top and
//! left sides, each in a mask of its own. Neighbours are then one shift apart, which lets a few
//! word operations answer a question for the whole board.

use std::ops::{BitAnd, BitOr, BitXor};

use super::grid::Grid;
use super::mask::Mask;
use crate::base::seed::mix;
use crate::games::Move;

/// A set of edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edges<B> {
    pub horizontal: B,
    pub vertical: B,
}

macro_rules! implement_operator {
    ($operator:ident, $method:ident) => {
        impl<B: Mask> $operator for Edges<B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self {
                    horizontal: self.horizontal.$method(other.horizontal),
                    vertical: self.vertical.$method(other.vertical),
                }
            }
        }
    };
}

implement_operator!(BitAnd, bitand);
implement_operator!(BitOr, bitor);
implement_operator!(BitXor, bitxor);

impl<B: Mask> Edges<B> {
    pub const NONE: Self = Self { horizontal: B::NONE, vertical: B::NONE };

    #[inline(always)]
    pub fn any(self) -> bool {
        (self.horizontal | self.vertical).any()
    }

    #[inline(always)]
    pub fn count(self) -> i32 {
        self.horizontal.count() + self.vertical.count()
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self {
            horizontal: self.horizontal & !other.horizontal,
            vertical: self.vertical & !other.vertical,
        }
    }

    /// The edge with the lowest move number, alone.
    #[inline(always)]
    pub fn lowest(self) -> Self {
        let vertical = self.vertical.lowest() & B::all_if(!self.horizontal.any());
        Self { horizontal: self.horizontal.lowest(), vertical }
    }

    /// The edge with the highest move number, alone.
    #[inline(always)]
    pub fn highest(self) -> Self {
        let horizontal = self.horizontal.highest() & B::all_if(!self.vertical.any());
        Self { horizontal, vertical: self.vertical.highest() }
    }

    /// Each edge alone, in the order of their move numbers.
    #[inline(always)]
    pub fn members(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let member = self.lowest();
            self = self ^ member;
            member.any().then_some(member)
        })
    }

    /// A well-mixed hash of the edges together with `salt`.
    #[inline(always)]
    pub fn hash(self, salt: u64) -> u64 {
        const SPREAD: u64 = 0xd6e8_feb8_6659_fd93;
        mix(mix(self.horizontal.word() ^ salt.wrapping_mul(SPREAD)) ^ self.vertical.word())
    }
}

/// The open boxes, by their number of free sides.
#[derive(Clone, Copy, Debug)]
pub struct Degrees<B> {
    /// Ready to be taken.
    pub one: B,
    /// Parts of chains and loops.
    pub two: B,
    pub three: B,
    pub four: B,
}

impl<B: Mask> Degrees<B> {
    /// Boxes where chains can meet, and that can lose a side safely.
    #[inline(always)]
    pub fn joints(&self) -> B {
        self.three | self.four
    }

    #[inline(always)]
    pub fn open(&self) -> B {
        self.one | self.two | self.joints()
    }
}

/// Where a board's edges and boxes lie in the masks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout<B> {
    pub grid: Grid,
    pub boxes: B,
    pub edges: Edges<B>,
    /// Dots in a row.
    pub stride: u32,
    horizontals: u32,
    /// Reciprocals of the stride and the width, in 16-bit fixed point. A division would be the
    /// slowest part of a move.
    per_stride: u32,
    per_cols: u32,
}

impl<B: Mask> Layout<B> {
    /// The grid's dots must fit the mask.
    pub fn new(grid: Grid) -> Self {
        let (rows, cols) = (grid.rows as u32, grid.cols as u32);
        let stride = cols + 1;
        let block = |height: u32, width: u32| {
            let row = !(!B::NONE << width);
            (0..height).fold(B::NONE, |block, index| block | row << (index * stride))
        };
        Self {
            grid,
            boxes: block(rows, cols),
            edges: Edges { horizontal: block(rows + 1, cols), vertical: block(rows, stride) },
            stride,
            horizontals: grid.horizontals() as u32,
            per_stride: (1u32 << 16).div_ceil(stride),
            per_cols: (1u32 << 16).div_ceil(cols),
        }
    }

    /// The edge of a move on this board.
    #[inline(always)]
    pub fn edge(&self, mv: Move) -> Edges<B> {
        let index = u32::from(mv.0);
        let is_horizontal = index < self.horizontals;
        let row = (index * self.per_cols) >> 16;
        let bit = B::bit(if is_horizontal { index + row } else { index - self.horizontals });
        let horizontal = bit & B::all_if(is_horizontal);
        Edges { horizontal, vertical: bit ^ horizontal }
    }

    /// The move of a single edge.
    #[inline(always)]
    pub fn move_of(&self, edge: Edges<B>) -> Move {
        let place = (edge.horizontal | edge.vertical).first();
        let row = (place * self.per_stride) >> 16;
        Move(if edge.horizontal.any() { place - row } else { place + self.horizontals } as u16)
    }

    /// Every side of the boxes.
    #[inline(always)]
    pub fn around(&self, boxes: B) -> Edges<B> {
        Edges { horizontal: boxes | boxes << self.stride, vertical: boxes | boxes << 1 }
    }

    /// The edges with one of the boxes on both sides.
    #[inline(always)]
    pub fn between(&self, boxes: B) -> Edges<B> {
        Edges { horizontal: boxes & boxes << self.stride, vertical: boxes & boxes << 1 }
    }

    /// The boxes that have one of the edges as a side.
    #[inline(always)]
    pub fn beside(&self, Edges { horizontal, vertical }: Edges<B>) -> B {
        (horizontal | horizontal >> self.stride | vertical | vertical >> 1) & self.boxes
    }

    /// Counts how many of the edges each box has, with one adder for all boxes.
    #[inline(always)]
    pub fn degrees(&self, edges: Edges<B>) -> Degrees<B> {
        let (top, bottom) = (edges.horizontal, edges.horizontal >> self.stride);
        let (left, right) = (edges.vertical, edges.vertical >> 1);
        let (one_flat, both_flat) = (top ^ bottom, top & bottom);
        let (one_upright, both_upright) = (left ^ right, left & right);
        let odd = (one_flat ^ one_upright) & self.boxes;
        let twos = (both_flat ^ both_upright ^ (one_flat & one_upright)) & self.boxes;
        Degrees {
            one: odd & !twos,
            two: twos & !odd,
            three: odd & twos,
            four: both_flat & both_upright & self.boxes,
        }
    }

    /// The free edges that give no box a third side, and take none.
    #[inline(always)]
    pub fn safe(&self, free: Edges<B>, degrees: &Degrees<B>) -> Edges<B> {
        free.without(self.around(degrees.one | degrees.two))
    }

    /// How many boxes beside a drawn edge are closed.
    #[inline(always)]
    pub fn closed_by(&self, edge: Edges<B>, free: Edges<B>) -> i32 {
        let closed = self.beside(edge) & !self.beside(free);
        i32::from(closed.any()) + i32::from(closed.rest().any())
    }
}
