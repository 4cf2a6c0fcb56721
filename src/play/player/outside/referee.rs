//! The user's own program that plays pairs of any game, asked in lines of JSON.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::examination::halfway;
use super::process::{Process, Wait};
use super::program::{self, Program};
use super::trace::{self, TracedMove};
use super::{Doubts, excerpt};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::Names;
use crate::base::seed::{Seed, mix};
use crate::play::player::{FaultKind, Limit};
use crate::weights::{Parameter, all_values, starts};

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
    /// Stands in for the program.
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
            (Some(_), false) => {
                refuse!("there is both a referee function and a `command`; keep one")
            }
            (None, true) => refuse!(
                "`command` is missing; name the program, or if the referee is a function, give it to evoply.tune or evoply.resume"
            ),
            (None, false) => {}
        }
        self.directory = Some(program::working_directory(self.directory.as_deref(), folder)?);
        program::timeout(self.timeout)?;
        self.program().locate().map(drop)
    }

    /// A SHA-256 of the program and of the arguments that are files.
    pub fn identity(&self) -> Result<String> {
        if self.function.is_some() {
            Ok(String::new())
        } else {
            crate::base::digest::sha256_of_files(&self.files()?)
        }
    }

    pub fn files(&self) -> Result<Vec<PathBuf>> {
        self.program().files(std::iter::empty())
    }

    /// Asks for a few pairs twice, to see whether the referee repeats itself and names its games.
    pub fn try_out(&self, parameters: &[Parameter], limit: Limit) -> Result<Habits> {
        // Equal weights might draw every game, and so hide any chance.
        let changed = Vec::from_iter(parameters.iter().filter(|it| !it.frozen).map(halfway));
        let (a, b) = (all_values(parameters, &changed), starts(parameters));
        let (mut referee, began) = (Referee::start(self, parameters)?, Instant::now());
        let mut habits = Habits::default();
        for seed in (0..TRIAL_PAIRS).map(|pair| Seed(pair).purpose("preflight")) {
            let answer = referee.play_pair([&a, &b], seed, limit, false)?;
            habits.names_games = answer.signatures.is_some();
            if limit.is_repeatable() && referee.play_pair([&a, &b], seed, limit, false)? != answer {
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
    parameters: Vec<Parameter>,
    names: Names,
    lines_answered: u64,
}

/// What a referee says of a colour-swapped pair.
#[derive(Debug, PartialEq)]
pub struct Answer {
    /// `a`'s, in each game.
    pub half_points: [u8; 2],
    /// Hashes of the games' names, if it gave any.
    pub signatures: Option<[u64; 2]>,
    /// The games' moves, if they were asked for.
    pub traces: Vec<Vec<TracedMove>>,
}

impl Referee {
    pub fn start(config: &RefereeConfig, parameters: &[Parameter]) -> Result<Self> {
        let timeout = program::timeout(config.timeout)?.unwrap_or(PAIR_TIMEOUT);
        let mut process = Err(Error::Interrupted);
        if config.function.is_none() {
            let mut started = Process::start(config.program())?;
            config.trace.then(|| started.allow_lines_of(LONGEST_ANSWER_MB << 20));
            process = Ok(started);
        }
        let names = Names::new(parameters.iter().map(|parameter| &parameter.name));
        Ok(Self {
            process,
            function: config.function.clone(),
            timeout,
            parameters: parameters.to_vec(),
            names,
            lines_answered: 0,
        })
    }

    pub fn play_pair(
        &mut self,
        [a, b]: [&[f64]; 2],
        seed: Seed,
        limit: Limit,
        wants_trace: bool,
    ) -> Result<Answer> {
        let request = request(&self.parameters, [a, b], seed, limit, wants_trace);
        if let Some(RefereeFunction(function)) = &self.function {
            return read_answer(&function(request)?, &self.parameters, [a, b], wants_trace);
        }
        let request = format!("{request}\n");
        let process = self.process.as_mut().map_err(|error| error.clone())?;
        self.lines_answered += 1;
        let answer = exchange(process, &request, self.timeout).and_then(|answer| {
            read(&answer, &self.parameters, &self.names, wants_trace.then_some([a, b])).map_err(
                |error| {
                    error.at(format!(
                        "answered wrongly in line {} of its output",
                        self.lines_answered
                    ))
                },
            )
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

/// What a function or a caller of `tell` answered.
pub fn read_answer(
    answer: &Value,
    parameters: &[Parameter],
    weights: [&[f64]; 2],
    wants_trace: bool,
) -> Result<Answer> {
    let names = Names::new(parameters.iter().map(|it| &it.name));
    read(answer, parameters, &names, wants_trace.then_some(weights))
}

/// `traced` holds the weights of `a` and `b`, if a trace is wanted.
fn read(
    answer: &Value,
    parameters: &[Parameter],
    names: &Names,
    traced: Option<[&[f64]; 2]>,
) -> Result<Answer> {
    let Some(half_points) = half_points(answer) else {
        refuse!(
            "the scores were `{}`; give a's two scores, each 0, 0.5 or 1",
            excerpt(&answer["scores"].to_string())
        );
    };
    let traces = traced.map(|weights| trace::read(&answer["trace"], parameters, names, weights));
    Ok(Answer {
        half_points,
        signatures: signatures(&answer["games"])?,
        traces: traces.transpose()?.map_or(Vec::new(), Vec::from),
    })
}

fn signatures(games: &Value) -> Result<Option<[u64; 2]>> {
    let hash =
        |name: &Value| name.to_string().bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
    match games.as_array().map(Vec::as_slice) {
        _ if games.is_null() => Ok(None),
        Some([first, second]) if !first.is_null() && !second.is_null() => {
            Ok(Some([first, second].map(hash)))
        }
        _ => refuse!(
            "`games` was `{}`; give a name for each of the two games, such as its moves or a hash of them",
            excerpt(&games.to_string())
        ),
    }
}

pub fn request(
    parameters: &[Parameter],
    [a, b]: [&[f64]; 2],
    seed: Seed,
    limit: Limit,
    wants_trace: bool,
) -> Value {
    let named = |weights: &[f64]| -> Map<String, Value> {
        let entry = |(parameter, &weight): (&Parameter, &f64)| {
            let is_whole = [parameter.min, parameter.step, weight].iter().all(|n| n.fract() == 0.0);
            (parameter.name.clone(), if is_whole { json!(weight as i64) } else { json!(weight) })
        };
        parameters.iter().zip(weights).map(entry).collect()
    };
    // 31 bits suit every language's integers and random generators.
    let mut request = json!({ "a": named(a), "b": named(b), "seed": seed.0 >> 33 });
    match limit {
        Limit::Depth(depth) => request["depth"] = depth.into(),
        Limit::Nodes(nodes) => request["nodes"] = nodes.into(),
        Limit::Millis(millis) => request["ms"] = millis.into(),
        Limit::Clock { base_ms, increment_ms, moves } => {
            request["clock"] = json!({ "base_ms": base_ms, "increment_ms": increment_ms });
            moves.into_iter().for_each(|moves| request["clock"]["moves"] = moves.into());
        }
    }
    if wants_trace {
        request["trace"] = true.into();
    }
    request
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
    half_points(&parsed).map(|_| parsed).ok_or_else(|| {
        let what = format!(
            "answered `{}`; expected a line like {{\"scores\": [1, 0.5]}}, with two scores of 0, \
             0.5 or 1, and logs on stderr",
            excerpt(&answer)
        );
        nonsense(process, what)
    })
}

fn half_points(answer: &Value) -> Option<[u8; 2]> {
    let [first, second] = &answer.get("scores")?.as_array()?[..] else { return None };
    let halves = |score: &Value| (0..=2).find(|&n| score.as_f64() == Some(f64::from(n) / 2.0));
    Some([halves(first)?, halves(second)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_weights_are_sent_as_integers_and_names_as_text() {
        let real = Parameter { step: 0.01, ..Parameter::new("x", 0.3, 0.0, 1.0) };
        let parameters = [real, Parameter::new("n\"\n", 3.0, -9.0, 9.0)];
        assert_eq!(
            request(
                &parameters,
                [&[0.31, -4.0], &[1.0, 3.0]],
                Seed(7 << 33),
                Limit::Depth(2),
                false
            )
            .to_string(),
            r#"{"a":{"x":0.31,"n\"\n":-4},"b":{"x":1.0,"n\"\n":3},"seed":7,"depth":2}"#
        );
    }

    #[test]
    fn games_have_two_names_or_none() {
        let of = |text: &str| signatures(&serde_json::from_str(text).unwrap());
        let [first, second] = of(r#"["e4 e5", [3, 1]]"#).unwrap().unwrap();
        assert_eq!(of(r#"[[3,1], "e4 e5"]"#).unwrap(), Some([second, first]));
        assert!(first != second && of("null").unwrap().is_none());
        assert!(["2", "[1]", "[1, null]", "[1, 2, 3]"].iter().all(|text| of(text).is_err()));
    }

    #[test]
    fn only_two_proper_scores_are_an_answer() {
        let half_points = |text: &str| half_points(&serde_json::from_str(text).ok()?);
        assert_eq!(half_points(r#"{"scores": [1, 0.5], "plies": 40}"#), Some([2, 1]));
        for scores in ["[1]", "[1, 0, 1]", "[2, 0]", "[0.7, 0]", "[\"1\", 0]", "[NaN, 0]", "1"] {
            assert_eq!(half_points(&format!("{{\"scores\": {scores}}}")), None, "{scores}");
        }
    }
}
