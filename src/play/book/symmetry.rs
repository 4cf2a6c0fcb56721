//! One key for all the forms of a position.

use arrayvec::ArrayVec;

use crate::games::definition::{Definition, MOST_SYMMETRIES};
use crate::games::{Game, Move, registry};

/// A position's form with the lowest key.
pub struct Canonical<'a> {
    pub key: u64,
    position: &'a dyn Game,
    definition: &'static Definition,
    /// The symmetries that lead to that form: several if the position is symmetric itself.
    symmetries: ArrayVec<usize, MOST_SYMMETRIES>,
}

impl<'a> Canonical<'a> {
    pub fn of(position: &'a dyn Game) -> Self {
        let definition = registry::definition(&position.name());
        let keys = (definition.symmetric_keys)(position);
        let key = keys.iter().copied().min().unwrap_or_default();
        let symmetries = (0..keys.len()).filter(|&s| keys[s] == key).collect();
        Self { key, position, definition, symmetries }
    }

    /// A move's number in the canonical form, under each symmetry that leads there.
    pub fn codes(&self, mv: Move) -> ArrayVec<u16, MOST_SYMMETRIES> {
        let code =
            |&symmetry: &usize| (self.definition.symmetric_move)(self.position, symmetry, mv);
        self.symmetries.iter().map(code).collect()
    }
}
