//! Comparing optimisers, or variants of a config, over several seeds on one budget.

mod summary;
mod trial;

pub use summary::{Results, Summary};
pub use trial::{Variant, claim_folder};
