//! How far the searches trust the evaluation.

/// The searches' margins, each as a percentage of the value that suits the linear evaluations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Margins {
    /// The lead that ends a node's search before any move.
    pub lead: i32,
    /// What a quiet move may gain.
    pub quiet: i32,
    /// What a capture may gain beyond its victim.
    pub capture: i32,
    /// UCT's exploration constant.
    pub exploration: i32,
}

impl Margins {
    pub const USUAL: Self = Self { lead: 100, quiet: 100, capture: 100, exploration: 100 };
}
