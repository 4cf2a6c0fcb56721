//! How far the searches trust the evaluation.

/// Each as a percentage of what suits the linear evaluations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Margins {
    /// The lead that ends a node's search before any move.
    pub lead: i32,
    /// What a quiet move may gain.
    pub quiet: i32,
    /// What a capture may gain beyond its victim.
    pub capture: i32,
    /// UCT's weight of doubt.
    pub exploration: i32,
}

impl Margins {
    pub const USUAL: Self = Self { lead: 100, quiet: 100, capture: 100, exploration: 100 };
}
