//! Progress on stderr: a bar on a terminal, and a plain line now and then elsewhere.

use std::fmt::Display;
use std::fs::File;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const REDRAW: Duration = Duration::from_millis(100);
const PLAIN_LINE: Duration = Duration::from_secs(5);

/// Once set, this file takes the place of stderr.
pub static LOG: OnceLock<PathBuf> = OnceLock::new();

/// Counts games towards a total.
pub struct Progress {
    bar: Option<ProgressBar>,
    pub status: String,
    /// When the work ends, if time decides that and not the number of games.
    pub deadline: Option<Instant>,
    /// How many times as long the games that are left will take, on average, as the present ones.
    pub slowdown: f64,
    done: u64,
    total: u64,
    /// Whether the total is only an estimate.
    is_guess: bool,
    shown: Instant,
    /// The time and the count of games from which the rate of games is measured.
    since: (Instant, u64),
}

impl Progress {
    pub fn new(status: impl Into<String>, done: u64, total: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:24.cyan/blue} {msg}").ok();
        let bar = style
            .filter(|_| std::io::stderr().is_terminal())
            .map(|style| ProgressBar::new(total).with_style(style));
        let now = Instant::now();
        Self {
            bar,
            status: status.into(),
            deadline: None,
            slowdown: 1.0,
            done,
            total,
            is_guess: false,
            shown: now,
            since: (now, done),
        }
    }

    /// Measures the rate of games afresh, for when games have become slower.
    pub fn restart_pace(&mut self) {
        self.since = (Instant::now(), self.done);
    }

    pub fn advance(&mut self, games: u64) {
        self.advance_with(games, |_| {});
    }

    /// Counts some games. `update` is called to refresh the status only when it is to be shown.
    pub fn advance_with(&mut self, games: u64, update: impl FnOnce(&mut Self)) {
        self.done += games;
        if self.shown.elapsed() >= if self.bar.is_some() { REDRAW } else { PLAIN_LINE } {
            update(self);
            self.show();
        }
    }

    /// Replaces the total by an estimate of the games left, to two digits.
    pub fn expect(&mut self, more: u64) {
        let grain = 10_u64.pow(more.max(10).ilog10() - 1);
        (self.total, self.is_guess) = (self.done + more.div_ceil(grain) * grain, true);
    }

    /// Shows the state now.
    fn show(&mut self) {
        self.shown = Instant::now();
        let Self { status, done, total, .. } = &self;
        if let Some(deadline) = self.deadline {
            let left = deadline.saturating_duration_since(self.shown);
            let line = format!("{status}: {done} games, {} left", HumanDuration(left));
            let [spent, left] = [self.since.0.elapsed(), left].map(|time| time.as_secs());
            return self.draw(line, spent, spent + left);
        }
        let mut line = match self.is_guess {
            true => {
                format!("{status}: {done} games and about {} more", total.saturating_sub(*done))
            }
            false => format!("{status}: {done}/{total} games"),
        };
        if self.done > self.since.1 {
            let pace = (self.done - self.since.1) as f64 / self.since.0.elapsed().as_secs_f64();
            let games_left = self.total.saturating_sub(self.done) as f64;
            let left = Duration::try_from_secs_f64(self.slowdown * games_left / pace);
            line +=
                &format!(", {pace:.0} games/s, {} left", HumanDuration(left.unwrap_or_default()));
        }
        self.draw(line, self.done, self.total);
    }

    fn draw(&self, line: String, done: u64, total: u64) {
        match &self.bar {
            Some(bar) => {
                bar.set_length(total);
                bar.set_position(done);
                bar.set_message(line);
            }
            None => self.note(&line),
        }
    }

    /// Prints a line that stays, above the bar.
    pub fn note(&self, line: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| note(line)),
            None => note(line),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// Writes a line to stderr, where a failure has nowhere to be reported.
pub fn note(line: impl Display) {
    let _ = match LOG.get() {
        Some(path) => File::options()
            .create(true)
            .append(true)
            .open(path)
            .and_then(|mut log| writeln!(log, "{line}")),
        None => writeln!(std::io::stderr(), "{line}"),
    };
}

pub fn warn(message: impl Display) {
    note(format!("warning: {message}"));
}
