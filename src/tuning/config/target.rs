//! The target, which is the speed at which the user wants strength, and the ladder that climbs to it.

use std::collections::BTreeMap;

use super::Config;
use super::defaults::Defaults;
use crate::base::error::{Error, Result, Warn};
use crate::base::files::{Names, excerpt};
use crate::base::words::some_of;
use crate::play::player::outside::{Doubts, Examination};
use crate::play::player::{GameType, Limit, PlayerKind, PlayerSpec};
use crate::tuning::Ladder;
use crate::weights::Parameter;

/// An engine's target unless one is given: the quickest clock at which authors commonly test.
pub const SHORT_CLOCK: Limit = Limit::Clock { base_ms: 1000, increment_ms: 10, moves: None };
/// About as much search, for an engine that can be told its time only in whole seconds.
const SHORT_SEARCH: Limit = Limit::Nodes(20_000);

/// The rungs below the target. Each doubles the last, so the lowest costs about a thirtieth.
const MOST_LOWER_RUNGS: usize = 5;
/// Below these, an engine spends more time on talking than on searching.
const FEWEST_ENGINE_NODES: u64 = 1000;
const FEWEST_ENGINE_MS: f64 = 2.0;
const FEWEST_OWN_NODES: u64 = 100;

const NEVER: &str = "never";

impl Config {
    pub(crate) fn set_target(&mut self, text: &str) -> Result<()> {
        let target = Limit::parse(text).map_err(|error| error.at("--target"))?;
        self.verdict.take_limit(&self.source)?;
        self.target = Some(target.text());
        Ok(())
    }

    /// The target as far as it is given, which is then spelt out under its own key.
    pub(super) fn given_target(&mut self) -> Result<Option<Limit>> {
        let parsed = self.target.as_deref().map(Limit::parse).transpose();
        let own = parsed.map_err(|error| self.source.place("target", error.at("target")))?;
        let of_verdict = self.verdict.take_limit(&self.source)?;
        // A stored run always has a target, and an edit under [verdict] is meant to replace it.
        if own.is_some() && of_verdict.is_some() && !self.is_stored {
            let why = "`target` and the limit under [verdict] say the same thing; keep `target`";
            return self.source.refuse("target", why);
        }
        let target = of_verdict.or(own);
        self.target = target.map(Limit::text);
        Ok(target)
    }

    /// The limit at which a stored run is judged.
    pub(super) fn stored_target(&mut self) -> Result<Limit> {
        let ladder = self.sparring.resolve(Defaults::ENGINE.depth, &[], &self.source)?;
        Ok(self.given_target()?.unwrap_or(ladder.last_limit))
    }

    /// Gives a built-in player or a referee a ladder in the target's own kind of limit.
    pub(super) fn climb_to(&mut self, target: Limit) {
        self.sparring.set_rungs(halvings(target, FEWEST_OWN_NODES, 1.0));
    }

    /// Tries the tuned engine, and settles its target, its ladder and the weights that are held.
    pub(super) fn fit_to_engine(
        &mut self,
        game_type: &GameType,
        players: &mut [PlayerSpec],
        parameters: &[Parameter],
        warn: Warn,
    ) -> Result<(Ladder, Limit, Doubts)> {
        let (source, start) = (self.source.clone(), game_type.start());
        let at_engine = |error| source.place("engine", error);
        let engine = self.engine.clone().unwrap_or_default();
        let mut engine = Examination::begin(&engine, &*start, parameters).map_err(at_engine)?;
        let resolve =
            |config: &mut Self| config.sparring.resolve(Defaults::ENGINE.depth, players, &source);
        let has_ladder = self.sparring.has_ladder() || self.is_stored;
        let given_ladder = has_ladder.then(|| resolve(self)).transpose()?;
        let top = given_ladder.as_ref().map(|ladder| ladder.last_limit);
        let target = match (self.given_target()?, top) {
            (Some(target), _) => target,
            // Stored work that names no target goes on being judged at the top of its ladder.
            (None, Some(top)) if self.is_stored => {
                self.sparring.held_until.get_or_insert_default();
                top
            }
            (None, Some(top)) if top.usual_ms() > SHORT_CLOCK.usual_ms() => top,
            (None, _) if engine.counts_seconds => SHORT_SEARCH,
            (None, _) => SHORT_CLOCK,
        };
        self.target = Some(target.text());
        engine.check_limit(target).map_err(at_engine)?;

        if let Some(Limit::Depth(depth)) =
            top.or(self.sparring.candidate_depth.map(|it| Limit::Depth(it as u32)))
            && !matches!(target, Limit::Depth(_))
            && !self.is_stored
            && engine.weights_change_search_size(depth).map_err(at_engine)?
        {
            warn(format!(
                "these weights change how much the engine searches, which is free at a fixed depth; \
                 so the ladder is in nodes or time instead. To insist, write target = \"depth={depth}\""
            ));
            self.sparring.candidate_depth = None;
            if self.sparring.is_by_depth() {
                (self.sparring.depth, self.sparring.rungs) = (None, None);
            }
        }
        if !self.sparring.has_ladder() {
            // Another engine's nodes are not this one's, and it may not obey a limit on them.
            let may_count =
                !matches!(players.get(1), Some(PlayerSpec { kind: PlayerKind::Outside(_), .. }));
            self.sparring
                .set_rungs(engine_rungs(&mut engine, target, may_count).map_err(at_engine)?);
        }
        let ladder = resolve(self)?;
        let limits = Vec::from_iter(ladder.rungs.iter().map(|rung| rung.limit));
        if ladder.last_limit != target {
            engine.check_limit(ladder.last_limit).map_err(at_engine)?;
        }
        engine.check_memory(ladder.usual_limit()).map_err(at_engine)?;
        if self.sparring.held_until.is_none() {
            let rungs = engine.first_acting_rungs(&limits).map_err(at_engine)?;
            let tuned = parameters.iter().filter(|weight| !weight.frozen);
            let held =
                tuned.zip(rungs).filter(|(_, first)| *first != Some(0)).map(|(weight, first)| {
                    (weight.name.clone(), first.map_or(NEVER.into(), |rung| limits[rung].text()))
                });
            let held: BTreeMap<_, _> = held.collect();
            engine.warnings.extend(describe_held(&held, &limits));
            self.sparring.held_until = Some(held);
        }
        engine.warnings.dedup();
        engine.warnings.drain(..).for_each(warn);
        self.engine = Some(engine.engine().clone());
        players[0].kind = PlayerKind::Outside(engine.engine().clone());
        Ok((ladder, target, std::mem::take(&mut engine.doubts)))
    }

    /// For each tuned weight, the first rung on which it acts, as `held_until` has it.
    pub(super) fn first_acting_rungs(
        &self,
        tuned: &[Parameter],
        ladder: &Ladder,
    ) -> Result<Vec<Option<usize>>> {
        let names = Names::new(tuned.iter().map(|weight| &weight.name));
        let mut rungs = vec![Some(0); tuned.len()];
        for (name, until) in self.sparring.held_until.iter().flatten() {
            let refusal = |why: String| {
                let why = format!("{why}; remove `held_until`, and it is found out again");
                self.source.place("sparring.held_until", Error::input(why))
            };
            let index = names.find(name);
            let index =
                index.ok_or_else(|| refusal(format!("`{}` is no tuned weight", excerpt(name))))?;
            let limit = Limit::parse(until).ok();
            rungs[index] = ladder.rungs.iter().position(|rung| Some(rung.limit) == limit);
            if rungs[index].is_none() && !until.trim().eq_ignore_ascii_case(NEVER) {
                return Err(refusal(format!(
                    "`{}` is neither a rung nor `{NEVER}`",
                    excerpt(until)
                )));
            }
        }
        Ok(rungs)
    }
}

/// A ladder to an engine's target in a limit that charges for search: nodes, or else time.
fn engine_rungs(engine: &mut Examination, target: Limit, may_count: bool) -> Result<Vec<Limit>> {
    let Some(ms) = target.usual_ms() else {
        return Ok(halvings(target, FEWEST_ENGINE_NODES, 0.0));
    };
    let speed = if may_count { engine.nodes_a_millisecond(FEWEST_ENGINE_NODES)? } else { None };
    let mut rungs = match speed {
        Some(speed) => {
            // The measured speed is rounded to a doubling, so that runs mostly get the same ladder.
            let doublings = libm::log2(speed * ms / FEWEST_ENGINE_NODES as f64).round().max(0.0);
            halvings(
                Limit::Nodes(FEWEST_ENGINE_NODES << doublings as u32),
                FEWEST_ENGINE_NODES,
                0.0,
            )
        }
        None => {
            let fewest_ms = if engine.counts_seconds { 1000.0 } else { FEWEST_ENGINE_MS };
            halvings(Limit::Millis(ms.round() as u64), 0, fewest_ms)
        }
    };
    rungs.pop();
    Ok(rungs.into_iter().chain([target]).collect())
}

/// Limits that double up to `target`, or rise by one depth, and are not below the given sizes.
fn halvings(target: Limit, fewest_nodes: u64, fewest_ms: f64) -> Vec<Limit> {
    let below = |&limit: &Limit| match limit {
        Limit::Depth(depth) => (depth > 1).then(|| Limit::Depth(depth - 1)),
        Limit::Nodes(nodes) => (nodes / 2 >= fewest_nodes).then_some(Limit::Nodes(nodes / 2)),
        timed => (timed.usual_ms() >= Some(2.0 * fewest_ms)).then(|| timed.scaled(0.5)),
    };
    let mut limits =
        Vec::from_iter(std::iter::successors(Some(target), below).take(MOST_LOWER_RUNGS + 1));
    limits.reverse();
    limits
}

fn describe_held(held: &BTreeMap<String, String>, limits: &[Limit]) -> Vec<String> {
    let until = |text: &str| {
        let names =
            Vec::from_iter(held.iter().filter(|(_, own)| *own == text).map(|(name, _)| name));
        (!names.is_empty()).then(|| some_of(names.into_iter()))
    };
    let joining = limits.iter().filter_map(|limit| {
        Some(format!(
            "these weights are held until {limit}, where they begin to act: {}",
            until(&limit.text())?
        ))
    });
    let inert = until(NEVER).map(|names| {
        format!("these weights changed neither play nor score on any rung, so they stay at their start: {names}")
    });
    joining.chain(inert).collect()
}
