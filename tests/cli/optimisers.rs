//! optimisers.
