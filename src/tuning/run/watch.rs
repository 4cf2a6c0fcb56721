//! Following a run as it is played.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::tuning::{GenerationReport, Phase, Plan, State};

/// How often the pictures and the report are redrawn during a run.
const REDRAW: Duration = Duration::from_secs(120);
/// They are first drawn after this, so a very short run draws them only at its end.
const FIRST_DRAWING: Duration = Duration::from_secs(1);

/// Draws a run folder's pictures and report.
pub type Draw = fn(&Path) -> Result<()>;

pub trait Watcher: Send {
    fn pair(&mut self, phase: Phase);

    fn warn(&mut self, message: String);

    /// Whether a generation must be saved now, however quick it was.
    fn needs_saved(&mut self, _: &State, _: &GenerationReport) -> bool {
        false
    }

    /// After any saving.
    fn generation(&mut self, _: &State, _: &GenerationReport) -> Result<()> {
        Ok(())
    }

    fn verdict_begins(&mut self) {}
}

/// Shows a run of its own: a progress bar, the learning curve, and pictures now and then.
pub(super) struct Display<'a> {
    plan: &'a Plan,
    folder: &'a Path,
    progress: Progress,
    draw: Draw,
    /// When to draw next; `None` once that time has come.
    next_drawing: Option<Instant>,
}

impl<'a> Display<'a> {
    pub fn new(plan: &'a Plan, folder: &'a Path, games_played: u64, draw: Draw) -> Self {
        let mut progress = Progress::new("starting", games_played, 2 * plan.pairs);
        progress.deadline = plan.hours.map(|hours| hours.moment(hours.seconds));
        Self { plan, folder, progress, draw, next_drawing: Some(Instant::now() + FIRST_DRAWING) }
    }
}

impl Watcher for Display<'_> {
    fn pair(&mut self, phase: Phase) {
        self.progress.advance(if phase == Phase::Curve { 0 } else { 2 });
    }

    fn warn(&mut self, message: String) {
        self.progress.note(&format!("warning: {message}"));
    }

    fn needs_saved(&mut self, state: &State, report: &GenerationReport) -> bool {
        // A report shows the generation of the checkpoint.
        self.next_drawing.take_if(|due| *due <= Instant::now());
        self.next_drawing.is_none()
            || report.measured().is_some()
            || state.ledger.is_spent(self.plan)
    }

    fn generation(
        &mut self,
        State { ledger, .. }: &State,
        report: &GenerationReport,
    ) -> Result<()> {
        let (number, games) = (ledger.generations, 2 * ledger.pairs);
        if let Some(point) = report.measured() {
            let (rung, estimate, top) = (report.rung, point.estimate, self.plan.ladder.top());
            let at = if rung == top { String::new() } else { format!(" at {top}") };
            self.progress
                .note(&format!("generation {number}, {rung}, {games} games: {estimate}{at}"));
        }
        let rung = self.plan.ladder.rungs[ledger.climb.rung];
        self.progress.status = format!("generation {}, {rung}", number + 1);
        if rung != report.rung && self.plan.hours.is_none() {
            self.progress.restart_pace();
        }
        let reached = ledger.pairs as f64 / self.plan.pairs as f64;
        self.progress.slowdown = self.plan.slowdown(ledger.climb.rung, reached);
        if self.next_drawing.is_none() {
            self.next_drawing = Some(Instant::now() + REDRAW);
            (self.draw)(self.folder)?;
        }
        Ok(())
    }

    fn verdict_begins(&mut self) {
        let Plan { step_pairs, equal_time_pairs, .. } = self.plan;
        let games = self.plan.verdict_games() + 2 * (step_pairs + equal_time_pairs);
        let deadline = self.progress.deadline;
        self.progress = Progress::new("verdict", 0, games);
        self.progress.deadline = deadline;
    }
}
