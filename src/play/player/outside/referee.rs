//! The user's own program that plays pairs of any game, asked in lines of JSON.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::process::{Process, Wait};
use super::program::{self, Program};
use super::question::{Answer, Contestant, Question, scores};
use super::{Doubts, excerpt};
use crate::base::error::{Error, Result, refuse};
use crate::base::seed::Seed;
use crate::play::player::FaultKind;

const PAIR_TIMEOUT: Duration = Duration::from_secs(60);
/// With a trace.
const LONGEST_ANSWER_MB: usize = 8;
/// A referee is tried out on so many pairs, or on those that it plays in this time.
const TRIAL_PAIRS: u64 = 8;
const TRIAL_TIME: Duration = Duration::from_secs(2);

/// The `[referee]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RefereeConfig {
    #[serde(default)]
    pub command: Vec<String>,
    /// Where the referee runs; [`Self::resolve`] makes it absolute.
    pub directory: Option<PathBuf>,
    /// Seconds to wait for one pair.
    pub timeout: Option<f64>,
    /// Whether its answers can hold each move's features.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub trace: bool,
    /// Stands in for the program. A `command` beside it serves later matches.
    #[serde(skip)]
    pub function: Option<RefereeFunction>,
}

/// Answers a referee's request within this process.
#[derive(Clone)]
pub struct RefereeFunction(pub Arc<dyn Fn(Value) -> Result<Value> + Send + Sync>);

impl PartialEq for RefereeFunction {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for RefereeFunction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a function")
    }
}

impl RefereeConfig {
    /// Checks the table, and anchors its paths at the config's folder.
    pub fn resolve(&mut self, folder: &Path) -> Result<()> {
        match (&self.function, self.command.is_empty()) {
            (Some(_), true) => return Ok(()),
            (None, true) => refuse!(
                "`command` is missing; name the program, or if the referee is a function, give it to evoply.tune or evoply.resume"
            ),
            (_, false) => {}
        }
        self.directory = Some(program::working_directory(self.directory.as_deref(), folder)?);
        program::timeout(self.timeout)?;
        self.program().locate().map(drop)
    }

    /// A SHA-256 of the program and of the arguments that are files.
    pub fn identity(&self) -> Result<String> {
        if self.command.is_empty() {
            Ok(String::new())
        } else {
            crate::base::digest::sha256_of_files(&self.files()?)
        }
    }

    pub fn files(&self) -> Result<Vec<PathBuf>> {
        self.program().files(std::iter::empty())
    }

    /// Asks for a few pairs twice, to see whether the referee repeats itself and names its games.
    pub fn try_out(&self, sides: [Contestant; 2]) -> Result<Habits> {
        let should_repeat = sides.iter().all(|side| side.limit.is_repeatable());
        let (mut referee, began) = (Referee::start(self)?, Instant::now());
        let mut habits = Habits::default();
        for seed in (0..TRIAL_PAIRS).map(|pair| Seed(pair).purpose("preflight")) {
            let question = Question { sides: sides.clone(), seed, wants_trace: false };
            let answer = referee.play_pair(&question)?;
            habits.names_games = answer.signatures.is_some();
            if should_repeat && referee.play_pair(&question)? != answer {
                habits.doubts.plays_differently = true;
                habits.doubts.note(
                    "the referee gave two answers to the same request, so results will not repeat; \
                     take all chance from `seed`"
                        .into(),
                );
            }
            if began.elapsed() > TRIAL_TIME {
                break;
            }
        }
        Ok(habits)
    }

    fn program(&self) -> Program<'_> {
        Program { command: &self.command, directory: self.directory.as_deref() }
    }
}

/// What trying out a referee showed.
#[derive(Default)]
pub struct Habits {
    pub names_games: bool,
    pub doubts: Doubts,
}

pub struct Referee {
    /// Gone after a failure, since a late answer would be taken for the next pair's.
    process: Result<Process>,
    function: Option<RefereeFunction>,
    timeout: Duration,
    lines_answered: u64,
}

impl Referee {
    pub fn start(config: &RefereeConfig) -> Result<Self> {
        let timeout = program::timeout(config.timeout)?.unwrap_or(PAIR_TIMEOUT);
        let mut process = Err(Error::Interrupted);
        if config.function.is_none() {
            let mut started = Process::start(config.program())?;
            config.trace.then(|| started.allow_lines_of(LONGEST_ANSWER_MB << 20));
            process = Ok(started);
        }
        Ok(Self { process, function: config.function.clone(), timeout, lines_answered: 0 })
    }

    pub fn play_pair(&mut self, question: &Question) -> Result<Answer> {
        if let Some(RefereeFunction(function)) = &self.function {
            return question.read(&function(question.to_json())?);
        }
        let request = format!("{}\n", question.to_json());
        let process = self.process.as_mut().map_err(|error| error.clone())?;
        self.lines_answered += 1;
        let answer = exchange(process, &request, self.timeout).and_then(|answer| {
            question.read(&answer).map_err(|error| {
                error.at(format!("answered wrongly in line {} of its output", self.lines_answered))
            })
        });
        let answer = answer.map_err(|error| match error {
            Error::Interrupted => error,
            _ => Error::failed(format!("the referee {error}\nit was sent: {}", excerpt(&request))),
        });
        answer.inspect_err(|error| self.process = Err(error.clone()))
    }
}

impl Drop for Referee {
    fn drop(&mut self) {
        if let Ok(process) = std::mem::replace(&mut self.process, Err(Error::Interrupted)) {
            process.quit("");
        }
    }
}

fn exchange(process: &mut Process, request: &str, timeout: Duration) -> Result<Value> {
    let nonsense = |process: &Process, what| process.fault(FaultKind::IllegalMove, what).into();
    if let Some(line) = process.unasked_line() {
        let what = format!("wrote `{line}` unasked; write one line a pair, and logs to stderr");
        return Err(nonsense(process, what));
    }
    let wait = Wait::new(timeout, "its answer as a flushed line");
    let answer = process.ask(request, wait, |line| (!line.is_empty()).then(|| line.to_owned()))?;
    if process.was_cut() {
        let what = format!(
            "wrote a line beyond the limit of {LONGEST_ANSWER_MB} MB (64 KB without `trace = true`); trace fewer moves, and leave out features that are 0"
        );
        return Err(nonsense(process, what));
    }
    let parsed: Value = serde_json::from_str(&answer).unwrap_or_default();
    scores(&parsed).map(|_| parsed).ok_or_else(|| {
        let what = format!(
            "answered `{}`; expected a line like {{\"scores\": [1, 0.5]}}, with two scores \
             from 0 to 1, and logs on stderr",
            excerpt(&answer)
        );
        nonsense(process, what)
    })
}
