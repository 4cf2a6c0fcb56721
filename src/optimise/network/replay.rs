//! The most recent examples, from which training draws at random.

use serde::{Deserialize, Serialize};

use crate::base::files::Packed;

/// A position, and what it should be worth.
#[derive(Clone, Debug, PartialEq)]
pub struct Example<Slots = Vec<u16>> {
    pub slots: Slots,
    pub head: usize,
    /// The linear evaluation, divided by the scale.
    pub linear: f32,
    /// From -1 to 1.
    pub target: f32,
}

/// A ring of examples, each as its slots and then three numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Replay {
    words: Packed<u16>,
    slots: usize,
    added: u64,
}

/// Stored fractions are whole multiples of one over this.
const GRAIN: f32 = 2048.0;

impl Replay {
    pub fn len(&self) -> usize {
        self.words.0.len() / (self.slots + 3)
    }

    pub fn add(&mut self, example: &Example, capacity: usize) {
        let fixed = |value: f32| (value * GRAIN).round() as i16 as u16;
        let numbers = [example.head as u16, fixed(example.linear), fixed(example.target)];
        self.slots = example.slots.len();
        let (start, words) =
            ((self.added % capacity as u64) as usize * (self.slots + 3), &mut self.words.0);
        words.resize(words.len().max(start + self.slots + 3), 0);
        words[start..][..self.slots].copy_from_slice(&example.slots);
        words[start + self.slots..][..3].copy_from_slice(&numbers);
        self.added += 1;
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Example<&[u16]> {
        let (slots, numbers) = self.words.0[index * (self.slots + 3)..].split_at(self.slots);
        let fraction = |word: u16| f32::from(word as i16) / GRAIN;
        let (linear, target) = (fraction(numbers[1]), fraction(numbers[2]));
        Example { slots, head: numbers[0].into(), linear, target }
    }
}
