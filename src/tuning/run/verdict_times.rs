//! What a clock measured of the verdict. It differs from run to run, so it stands in the last row of
//! `timings.csv`, and the verdict of a repeatable run keeps the same bytes.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::data::rows;
use super::logs::{TIMING_COLUMNS, VERDICT_TIME_COLUMNS};
use super::names::TIMINGS;
use super::rows::TimingRow;
use crate::base::error::Result;
use crate::base::files::{csv_rows, write_atomically};
use crate::tuning::{EqualTime, Verdict};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Cells {
    verdict_tuned_ms: Option<f64>,
    verdict_start_ms: Option<f64>,
    verdict_equal_ms: Option<u64>,
    verdict_equal_games: Option<u64>,
    verdict_equal_elo: Option<f64>,
    verdict_equal_elo_low: Option<f64>,
    verdict_equal_elo_high: Option<f64>,
}

pub fn store(folder: &Path, verdict: &Verdict) -> Result<()> {
    let Some([tuned_ms, start_ms]) = verdict.top.ms_per_move else { return Ok(()) };
    let (path, equal) = (folder.join(TIMINGS), verdict.equal_time);
    let cells = Cells {
        verdict_tuned_ms: Some(tuned_ms),
        verdict_start_ms: Some(start_ms),
        verdict_equal_ms: equal.map(|it| it.ms),
        verdict_equal_games: equal.map(|it| it.games),
        verdict_equal_elo: equal.map(|it| it.elo),
        verdict_equal_elo_low: equal.map(|it| it.elo_low),
        verdict_equal_elo_high: equal.map(|it| it.elo_high),
    };
    let timings = rows::<TimingRow>(&path, TIMING_COLUMNS, &[], u64::MAX)?;
    let mut table = Vec::from_iter(timings.into_iter().map(|(row, _)| (row, Cells::default())));
    table.last_mut().into_iter().for_each(|row| row.1 = cells);
    let header = format!("{TIMING_COLUMNS},{VERDICT_TIME_COLUMNS}\n");
    write_atomically(&path, &[header.into_bytes(), csv_rows(false, table)?].concat())
}

/// A run's present verdict with its times, as far as the folder still has them.
pub fn with_timings(folder: &Path, verdict: &Verdict) -> Verdict {
    let columns = format!("{TIMING_COLUMNS},{VERDICT_TIME_COLUMNS}");
    let table = rows::<Cells>(&folder.join(TIMINGS), &columns, &[], u64::MAX).unwrap_or_default();
    let cells = table.last().map(|row| row.0).unwrap_or_default();
    let equal_time = || {
        Some(EqualTime {
            ms: cells.verdict_equal_ms?,
            games: cells.verdict_equal_games?,
            elo: cells.verdict_equal_elo?,
            elo_low: cells.verdict_equal_elo_low?,
            elo_high: cells.verdict_equal_elo_high?,
        })
    };
    let mut verdict = verdict.clone();
    let ms = cells.verdict_tuned_ms.zip(cells.verdict_start_ms).map(Into::into);
    verdict.top.ms_per_move = verdict.top.ms_per_move.or(ms);
    verdict.equal_time = verdict.equal_time.or_else(equal_time);
    verdict
}
