//! tune.
