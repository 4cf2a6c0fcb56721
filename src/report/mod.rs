//! Pictures and HTML, built from run folders alone.

pub mod chart;
pub mod comparison;

use std::path::Path;

use crate::error::Result;

/// Writes a run's pictures and `report.html` into its folder.
pub fn write_all(_folder: &Path) -> Result<()> {
    Ok(())
}
