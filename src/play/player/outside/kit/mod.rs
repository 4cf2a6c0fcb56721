//! Questions for an engine that was built with the kit.
//!
//! The kit itself only sets weights and evaluates positions. Ranges, features and stale tables are
//! all worked out here, so that an engine's copy of the kit stays small and seldom needs replacing.

mod features;
mod playouts;
mod ranges;
mod slopes;
mod stale;

pub use ranges::Described;

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use super::marks::Marks;
use super::options::temporary_file;
use super::uci::{START_TIMEOUT, UciPlayer, introduction};
use super::{EngineConfig, Failure, excerpt};
use crate::base::error::Result;
use crate::games::Game;
use crate::play::player::FaultKind;
use crate::weights::{Parameter, starts};

/// What a slow engine may take for one evaluation, and for a refresh that clears large caches.
const TIME_TO_EVALUATE: Duration = Duration::from_micros(200);
const TIME_TO_REFRESH: Duration = Duration::from_millis(20);

/// Some weights changed for a moment, and the positions that are evaluated so. Both go by index.
struct Trial {
    changes: Vec<(usize, f64)>,
    positions: Vec<usize>,
}

/// One process of the engine, which starts with the first question and again after a fault.
pub struct Kit {
    player: UciPlayer,
    start: Box<dyn Game>,
    marks: Arc<Marks>,
    /// The values that the process has for the marked weights.
    values: Vec<f64>,
}

impl Kit {
    /// `None` for an engine without the kit.
    pub fn open(engine: &EngineConfig, start: &dyn Game) -> Result<Option<Self>> {
        let (_, Some(marks)) = introduction(engine)? else { return Ok(None) };
        let mut player = UciPlayer::new(engine, start, &[]);
        player.prepare(&[], true)?;
        let (start, values) = (dyn_clone::clone_box(start), starts(&marks.weights));
        Ok(Some(Self { player, start, marks: marks.into(), values }))
    }

    /// The same engine in a process that has seen nothing yet.
    fn another(&self) -> Self {
        Self {
            player: UciPlayer::new(&self.player.engine, &*self.start, &[]),
            start: self.start.clone(),
            marks: self.marks.clone(),
            values: starts(&self.marks.weights),
        }
    }

    /// A value for each marked weight: that of its parameter, or else the one in the source.
    fn marked_values(&self, parameters: &[Parameter], values: &[f64]) -> Vec<f64> {
        let mut marked = starts(&self.marks.weights);
        for (parameter, &value) in parameters.iter().zip(values) {
            self.marks.names.find(&parameter.name).into_iter().for_each(|at| marked[at] = value);
        }
        marked
    }

    /// Writes the lines that give the engine these values, as far as it has others.
    fn write_changes(&mut self, text: &mut String, values: impl Iterator<Item = (usize, f64)>) {
        for (index, value) in values {
            if std::mem::replace(&mut self.values[index], value) != value {
                let name = &self.marks.weights[index].name;
                let _ = writeln!(text, "setoption name {name} value {value}");
            }
        }
    }

    /// The score of each position under these values of the marked weights.
    fn scores(&mut self, fens: &[String], values: &[f64]) -> Result<Vec<f64>, Failure> {
        let all = Trial { changes: Vec::new(), positions: (0..fens.len()).collect() };
        Ok(self.try_out(fens, values, &[all])?.concat())
    }

    /// The scores of each trial, whose changes are made to the `usual` values. The request travels
    /// in a file, since engines limit the length of a line.
    fn try_out(
        &mut self,
        fens: &[String],
        usual: &[f64],
        trials: &[Trial],
    ) -> Result<Vec<Vec<f64>>, Failure> {
        let (letters, mut text) = (self.player.engine.letters.unwrap_or_default(), String::new());
        for fen in fens {
            let _ = writeln!(text, "position {}", letters.to_engine(fen.clone()));
        }
        self.write_changes(&mut text, usual.iter().copied().enumerate());
        let mut allowed = self.player.engine.timeout_or(START_TIMEOUT);
        for Trial { changes, positions } in trials {
            self.write_changes(&mut text, changes.iter().copied());
            text += "evaluate";
            for position in positions {
                let _ = write!(text, " {position}");
            }
            text += "\n";
            self.write_changes(&mut text, changes.iter().map(|&(index, _)| (index, usual[index])));
            allowed += TIME_TO_REFRESH + TIME_TO_EVALUATE * positions.len() as u32;
        }
        let file = temporary_file(&text).map_err(|e| Failure::fault(FaultKind::Unusable, e))?;
        let answers = self.ask(&format!("run {}", file.display()), allowed)?;
        let scores = |(answer, trial): (&String, &Trial)| {
            let numbers = answer.strip_prefix("scores")?.split_ascii_whitespace();
            let scores = numbers.map(|word| word.parse().ok().filter(|it: &f64| it.is_finite()));
            scores.collect::<Option<Vec<_>>>().filter(|it| it.len() == trial.positions.len())
        };
        let scores = answers.iter().zip(trials).map(scores).collect::<Option<Vec<_>>>();
        scores.filter(|scores| scores.len() == trials.len()).ok_or_else(|| {
            let name = self.player.engine.program().name();
            let said = excerpt(answers.first().map_or("", String::as_str));
            let what = format!("`{name}` gave no number for some position; its kit said `{said}`");
            Failure::fault(FaultKind::Crash, what)
        })
    }

    /// The lines with which the kit answers a command, without their first word.
    fn ask(&mut self, command: &str, allowed: Duration) -> Result<Vec<String>, Failure> {
        let mut answers = Vec::new();
        let asked = self.player.ask(&format!("evoply {command}\n"), allowed, "scores", |line| {
            let answer = line.strip_prefix("evoply ")?;
            answers.extend((answer != "done").then(|| answer.to_owned()));
            (answer == "done").then_some(())
        });
        // The next process starts with the values in the source.
        asked.inspect_err(|_| *self = self.another()).map(|()| answers)
    }
}
