//! Trying an engine before a run, so that no games are spent on a set-up that cannot work.

use super::examination::{Conditions, Examination, LONG_GAME, halfway};
use super::{Doubts, EngineConfig, Failure, Protocol, sau};
use crate::base::error::{Error, Result, Warn, refuse};
use crate::games::{Game, History};
use crate::play::player::{FaultKind, Limit};
use crate::weights::{Parameter, starts};

const SHORT_GAME: usize = 12;
/// Searches on a clock never repeat, so comparisons use this limit in their place.
const STAND_IN: Limit = Limit::Depth(4);

/// Tries an engine that is only to play, and records in `engine` what it needs, such as restarts.
pub fn preflight(
    engine: &mut EngineConfig,
    start: &dyn Game,
    parameters: &[Parameter],
    limit: Limit,
    warn: Warn,
) -> Result<Doubts> {
    if engine.protocol == Protocol::Sau {
        engine.check_suits(start, !parameters.is_empty())?;
        return sau::check_greeting(engine).map(|()| Doubts::default());
    }
    let mut examination = Examination::begin(engine, start, parameters)?;
    examination.check_limit(limit)?;
    examination.check_memory(limit)?;
    *engine = examination.engine().clone();
    examination.warnings.drain(..).for_each(warn);
    Ok(std::mem::take(&mut examination.doubts))
}

impl Examination<'_> {
    /// Refuses an engine that cannot make a single move, or does not stop where it is told to.
    pub fn check_limit(&mut self, limit: Limit) -> Result<()> {
        let short = match limit {
            Limit::Clock { base_ms, increment_ms, moves } => Limit::Clock {
                base_ms: base_ms.min(1000),
                increment_ms: increment_ms.min(if base_ms < 1000 { 1000 } else { 100 }),
                moves,
            },
            Limit::Millis(millis) => Limit::Millis(millis.min(1000)),
            fixed => fixed,
        };
        let played = match self.self_play(0, short, 1) {
            // A rare fault only costs a game, so it is no reason to refuse.
            Err(Failure::Fault(fault)) if fault.kind != FaultKind::Unusable => {
                self.self_play(1, short, 1)
            }
            first => first,
        };
        let (_, choices) = played.map_err(|failure| {
            Error::from(failure).at(format!("the engine cannot play at {limit}"))
        })?;
        let name = &self.name;
        match (limit, &choices[..]) {
            (Limit::Depth(depth), [choice]) if choice.depth > depth.saturating_add(2) => refuse!(
                "{name} searched to depth {} when told depth {depth}; choose another kind of limit",
                choice.depth
            ),
            (Limit::Nodes(nodes), [choice]) if overshoots(choice.nodes, nodes) => {
                let searched = choice.nodes;
                self.doubts.note(format!("{name} searched {searched} nodes when told {nodes}"));
            }
            _ => {}
        }
        if self.counts_seconds && !limit.is_repeatable() && self.engine().milliseconds.is_none() {
            self.doubts.note(format!(
                "{name} is told its time in whole seconds, as UCCI has it without `usemillisec`; \
                 write `milliseconds = true` if it counts those"
            ));
        }
        Ok(())
    }

    /// Finds out whether each game needs a new process, unless the config says so.
    pub fn check_memory(&mut self, limit: Limit) -> Result<()> {
        let needs_restart = self.needs_restart(limit);
        let needs_restart = self.unless_faulty(needs_restart)?.flatten();
        if needs_restart == Some(true) {
            self.require_restart();
        }
        if *self.player.engine.restart.get_or_insert(needs_restart.unwrap_or(true)) {
            self.warnings.extend(self.large_hash_warning());
        }
        Ok(())
    }

    /// `None` if that cannot be told.
    fn needs_restart(&mut self, limit: Limit) -> Result<Option<bool>, Failure> {
        let is_tuning = !self.tuned.is_empty();
        if !limit.is_repeatable() && !is_tuning {
            return Ok(Some(false));
        }
        let limit = if limit.is_repeatable() { limit } else { STAND_IN };
        let (game, choices) =
            self.self_play(0, limit, if is_tuning { LONG_GAME } else { SHORT_GAME })?;
        let weights = &starts(&self.tuned);
        let mut repeats = |in_new_process| {
            let conditions = Conditions { weights, limit, in_new_process };
            self.first_departure(conditions, &game, &choices).map(|departure| departure.is_none())
        };
        let forgets = repeats(false)?;
        if !forgets && !repeats(true)? {
            self.doubts.plays_differently = true;
            self.doubts.note(format!(
                "{} plays differently each time at {limit}, so runs will not repeat and its weights \
                 were not tried; switch off its book, threads and randomness",
                self.name
            ));
            return Ok((!is_tuning).then_some(false));
        }
        Ok(Some(!forgets || (is_tuning && !self.takes_changes(limit, &game)?)))
    }

    /// Whether a process that has played with other weights then plays just like a new one.
    fn takes_changes(&mut self, limit: Limit, game: &[History]) -> Result<bool, Failure> {
        let (start, changed) =
            (starts(&self.tuned), Vec::from_iter(self.tuned.iter().map(halfway)));
        let before = Conditions { weights: &start, limit, in_new_process: true };
        let after = Conditions { weights: &changed, ..before };
        // A whole game flushes small caches, so stale entries show only in short stretches.
        for stretch in game.chunks(2).step_by(LONG_GAME / 12).chain([game]) {
            self.choices(before, stretch)?;
            let in_old_process =
                self.choices(Conditions { in_new_process: false, ..after }, stretch)?;
            if self.first_departure(after, stretch, &in_old_process)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn large_hash_warning(&self) -> Option<String> {
        const QUICK_TO_CLEAR: u64 = 32;
        let hash = self.declared.iter().find(|option| option.name == "Hash")?;
        let is_chosen = self.engine().options.keys().any(|name| name.eq_ignore_ascii_case("hash"));
        let (name, size): (_, u64) = (&self.name, hash.default.parse().ok()?);
        (!is_chosen && size > QUICK_TO_CLEAR).then(|| {
            format!(
                "{name} restarts for each game with {size} MB of hash; a smaller `Hash` is faster"
            )
        })
    }
}

/// Whether a search went further past its node limit than the end of an iteration would explain.
pub(super) fn overshoots(searched: u64, limit: u64) -> bool {
    searched.saturating_sub(5000) / 3 > limit
}
