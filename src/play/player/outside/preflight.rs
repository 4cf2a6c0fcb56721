//! Trying an engine before a run, so that no games are spent on a set-up that cannot work.

use std::time::{Duration, Instant};

use super::options::{Settings, option_types};
use super::uci::{UciPlayer, declared_options};
use super::{Declared, EngineConfig, Failure, Protocol, sau};
use crate::base::error::{Error, Result, refuse};
use crate::base::interrupt;
use crate::base::seed::Seed;
use crate::base::words::some_of;
use crate::games::{Game, History};
use crate::play::player::{Choice, FaultKind, Limit, MoveRequest};
use crate::weights::{Parameter, starts};

/// Enough to reach an endgame, where some weights first matter.
const LONG_GAME: usize = 120;
const SHORT_GAME: usize = 12;
/// A weight that changes nothing in this many games is reported.
const GAMES_PER_WEIGHT: u64 = 4;
/// Of more weights, an even sample is tried: most are then a table's, and seldom come into play.
const MOST_TRIED: usize = 32;
const TIME_FOR_WEIGHTS: Duration = Duration::from_secs(30);
/// Searches on a clock never repeat, so comparisons use this limit in their place.
const STAND_IN: Limit = Limit::Depth(4);

/// Tries the engine before a run, and records in `engine` what it needs, such as restarts.
/// Returns warnings.
pub fn preflight(
    engine: &mut EngineConfig,
    start: &dyn Game,
    parameters: &[Parameter],
    limit: Limit,
) -> Result<Vec<String>> {
    engine.check_suits(start, !parameters.is_empty())?;
    if engine.protocol == Protocol::Sau {
        return sau::check_greeting(engine).map(|()| Vec::new());
    }
    let name = format!("`{}`", engine.program().name());
    let declared = declared_options(engine)?;
    let settings = Settings::new(engine, &declared, &start.name(), parameters);
    let counts_seconds = settings.map_err(|error| error.at(&name))?.time_unit_ms > 1;
    engine.tuned_options = option_types(engine, &declared, parameters)?;

    let mut player = UciPlayer::new(engine, start, parameters);
    player.watches_limit = true;
    let mut examination =
        Examination { player, name, start, parameters, limit, warnings: Vec::new() };
    examination.check_limit()?;
    let needs_restart = match examination.check_weights_and_memory() {
        Ok(needs_restart) => needs_restart,
        Err(Failure::Stopped) => return Err(Error::Interrupted),
        Err(Failure::Fault(fault)) => {
            examination.warnings.push(format!("the trial games were cut short: {}", fault.detail));
            None
        }
    };
    let Examination { player, name, mut warnings, .. } = examination;
    *engine = player.engine.clone();
    if counts_seconds && !limit.is_repeatable() && engine.milliseconds.is_none() {
        warnings.push(format!(
            "{name} is told its time in whole seconds, as UCCI has it without `usemillisec`; \
             write `milliseconds = true` if it counts those"
        ));
    }
    if needs_restart == Some(true) && engine.restart == Some(false) {
        warnings.push(format!(
            "{name} keeps old weights or remembers earlier games; remove `restart = false`"
        ));
    }
    if *engine.restart.get_or_insert(needs_restart.unwrap_or(true)) {
        warnings.extend(large_hash_warning(engine, &declared, &name));
    }
    Ok(warnings)
}

fn large_hash_warning(engine: &EngineConfig, declared: &[Declared], name: &str) -> Option<String> {
    const QUICK_TO_CLEAR: u64 = 32;
    let hash = declared.iter().find(|option| option.name == "Hash")?;
    let is_chosen = engine.options.keys().any(|option| option.eq_ignore_ascii_case("hash"));
    let size: u64 = hash.default.parse().ok()?;
    (!is_chosen && size > QUICK_TO_CLEAR).then(|| {
        format!("{name} restarts for each game with {size} MB of hash; a smaller `Hash` is faster")
    })
}

/// One game that the engine plays against itself.
#[derive(Clone, Copy)]
struct Test<'a> {
    opening: u64,
    /// Played after the opening without asking the engine.
    lead_in: &'a [Choice],
    weights: &'a [f64],
    plies: usize,
    in_new_process: bool,
}

struct Examination<'a> {
    player: UciPlayer,
    name: String,
    start: &'a dyn Game,
    parameters: &'a [Parameter],
    limit: Limit,
    warnings: Vec<String>,
}

impl Examination<'_> {
    /// Refuses an engine that cannot make a single move, or does not stop where it is told to.
    fn check_limit(&mut self) -> Result<()> {
        let (name, limit) = (self.name.clone(), self.limit);
        self.limit = match limit {
            Limit::Clock { base_ms, increment_ms, moves } => Limit::Clock {
                base_ms: base_ms.min(1000),
                increment_ms: increment_ms.min(100),
                moves,
            },
            Limit::Millis(millis) => Limit::Millis(millis.min(1000)),
            fixed => fixed,
        };
        let weights = starts(self.parameters);
        let test =
            Test { opening: 0, lead_in: &[], weights: &weights, plies: 1, in_new_process: false };
        let choices = match self.play(test, None) {
            // A rare fault only costs a game, so it is no reason to refuse.
            Err(Failure::Fault(fault)) if fault.kind != FaultKind::Unusable => {
                self.play(Test { opening: 1, ..test }, None)
            }
            first => first,
        };
        let choices = choices.map_err(|failure| {
            Error::from(failure).at(format!("the engine cannot play at {limit}"))
        })?;
        match (limit, &choices[..]) {
            (Limit::Depth(depth), [choice]) if choice.depth > depth.saturating_add(2) => refuse!(
                "{name} searched to depth {} when told depth {depth}; choose another kind of limit",
                choice.depth
            ),
            (Limit::Nodes(nodes), [choice]) if choice.nodes.saturating_sub(5000) / 3 > nodes => {
                let searched = choice.nodes;
                self.warnings.push(format!("{name} searched {searched} nodes when told {nodes}"));
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether each game needs a new process; `None` if that cannot be told.
    fn check_weights_and_memory(&mut self) -> Result<Option<bool>, Failure> {
        let is_tuning = self.parameters.iter().any(|parameter| !parameter.frozen);
        if !self.limit.is_repeatable() {
            if !is_tuning {
                return Ok(Some(false));
            }
            self.limit = STAND_IN;
        }
        let weights = starts(self.parameters);
        let plies = if is_tuning { LONG_GAME } else { SHORT_GAME };
        let usual =
            Test { opening: 0, lead_in: &[], weights: &weights, plies, in_new_process: true };
        let baseline = self.play(usual, None)?;
        let forgets = self.repeats(Test { in_new_process: false, ..usual }, &baseline)?;
        if !forgets && !self.repeats(usual, &baseline)? {
            self.warnings.push(format!(
                "{} plays differently each time at {}, so runs will not repeat and its weights \
                 were not tried; asked off its book, threads and randomness",
                self.name, self.limit
            ));
            return Ok((!is_tuning).then_some(false));
        }
        let needs_restart = !forgets || (is_tuning && !self.takes_changes(usual, &baseline)?);
        self.check_each_weight(usual, baseline, needs_restart).map(Some)
    }

    /// Whether a process that has played with other weights then plays just like a new one.
    fn takes_changes(&mut self, usual: Test, game: &[Choice]) -> Result<bool, Failure> {
        let halfway = |parameter: &Parameter| match extremes(parameter)[0] {
            _ if parameter.frozen => parameter.start,
            far => Some(parameter.snap(parameter.start.midpoint(far)))
                .filter(|&value| value != parameter.start)
                .unwrap_or(far),
        };
        let weights: Vec<f64> = self.parameters.iter().map(halfway).collect();
        // A whole game flushes small caches, so stale entries show only in short stretches.
        let stretches = (0..game.len()).step_by(LONG_GAME / 6).map(|ply| (&game[..ply], 2));
        for (lead_in, plies) in stretches.chain([(&[][..], LONG_GAME)]) {
            let before = Test { lead_in, plies, in_new_process: false, ..usual };
            let after = Test { weights: &weights, ..before };
            self.play(Test { in_new_process: true, ..before }, None)?;
            let in_old_process = self.play(after, None)?;
            if !self.repeats(Test { in_new_process: true, ..after }, &in_old_process)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Warns of weights that change nothing. Returns whether each game needs a new process, which
    /// it also does if a weight has an effect only there.
    fn check_each_weight(
        &mut self,
        usual: Test,
        first_baseline: Vec<Choice>,
        mut needs_restart: bool,
    ) -> Result<bool, Failure> {
        let started = Instant::now();
        let mut idle: Vec<(usize, &Parameter)> =
            self.parameters.iter().enumerate().filter(|(_, parameter)| !parameter.frozen).collect();
        let is_sample = idle.len() > MOST_TRIED;
        idle = idle.iter().copied().step_by(idle.len().div_ceil(MOST_TRIED).max(1)).collect();
        let tried = idle.len();
        let mut baseline = first_baseline;
        for opening in 0..GAMES_PER_WEIGHT {
            let usual = Test { opening, in_new_process: true, ..usual };
            if opening > 0 && !idle.is_empty() {
                baseline = self.play(usual, None)?;
            }
            let mut unproven = Vec::new();
            for (tried, &(index, parameter)) in idle.iter().enumerate() {
                if started.elapsed() > TIME_FOR_WEIGHTS {
                    unproven.extend(&idle[tried..]);
                    self.warn_of(&unproven, "there was no time to find out whether these matter");
                    return Ok(needs_restart);
                }
                let mut weights = usual.weights.to_vec();
                let [far, near] = extremes(parameter);
                weights[index] = if opening == 1 && near != parameter.start { near } else { far };
                let fresh = Test { weights: &weights, ..usual };
                let mut is_idle =
                    self.repeats(Test { in_new_process: needs_restart, ..fresh }, &baseline);
                if !needs_restart && matches!(is_idle, Ok(true)) {
                    is_idle = self.repeats(fresh, &baseline);
                    needs_restart = matches!(is_idle, Ok(false));
                }
                match is_idle {
                    Ok(true) => unproven.push((index, parameter)),
                    Ok(false) => {}
                    Err(Failure::Fault(fault)) => {
                        let (name, value) = (&parameter.name, weights[index]);
                        self.warnings.push(format!("with `{name}` at {value}, {}", fault.detail));
                    }
                    Err(stopped) => return Err(stopped),
                }
            }
            idle = unproven;
        }
        let limit = self.limit;
        if !is_sample || idle.len() == tried {
            self.warn_of(&idle, &format!("these changed neither play nor score at {limit}"));
        }
        Ok(needs_restart)
    }

    fn warn_of(&mut self, weights: &[(usize, &Parameter)], finding: &str) {
        if !weights.is_empty() {
            let names = some_of(weights.iter().map(|(_, weight)| &weight.name));
            self.warnings.push(format!("of the weights, {finding}: {names}"));
        }
    }

    fn repeats(&mut self, test: Test, expected: &[Choice]) -> Result<bool, Failure> {
        Ok(self.play(test, Some(expected))? == expected)
    }

    /// The engine's choices, up to the first that departs from `expected`.
    fn play(&mut self, test: Test, expected: Option<&[Choice]>) -> Result<Vec<Choice>, Failure> {
        self.player.prepare(test.weights, test.in_new_process)?;
        let (start, limit, stop) = (self.start, self.limit, interrupt::flag());
        let mut moves = start.random_opening(&mut Seed(test.opening).purpose("preflight").rng());
        moves.extend(test.lead_in.iter().map(|choice| choice.mv));
        let mut game = History::new(dyn_clone::clone_box(start));
        moves.into_iter().for_each(|mv| game.play(mv));
        let mut choices = Vec::new();
        while choices.len() < test.plies
            && game.position.outcome().is_none()
            && expected.is_none_or(|expected| expected.starts_with(&choices))
        {
            let choice = self.player.search(&MoveRequest::after(&game, limit, stop))?;
            game.play(choice.mv);
            choices.push(choice);
        }
        Ok(choices)
    }
}

/// The ends of a weight's range, the one further from its start first.
fn extremes(parameter: &Parameter) -> [f64; 2] {
    let (low, high) = (parameter.min, parameter.snap(parameter.max));
    if high - parameter.start >= parameter.start - low { [high, low] } else { [low, high] }
}
