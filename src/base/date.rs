//! The present date and time, in UTC.

use std::time::UNIX_EPOCH;

use jiff_core::Timestamp;
use jiff_core::civil::{Date, DateTime};
use jiff_core::tz::Offset;

/// As in `2026-01-31 08:05 UTC`, which reads the same in every language.
pub fn now() -> String {
    let now = clock();
    format!("{} {:02}:{:02} UTC", written(now.date(), '-'), now.time().hour(), now.time().minute())
}

/// As PGN writes it: `2026.01.31`.
pub fn today() -> String {
    written(clock().date(), '.')
}

fn written(date: Date, separator: char) -> String {
    format!("{}{separator}{:02}{separator}{:02}", date.year(), date.month(), date.day())
}

fn clock() -> DateTime {
    let seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    Timestamp::from_second(seconds as i64).unwrap_or(Timestamp::MAX).to_datetime(Offset::UTC)
}
