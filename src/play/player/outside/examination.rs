//! Having an engine search chosen positions, to find out how it behaves before a run relies on it.

use std::collections::BTreeSet;

use super::kit::Kit;
use super::options::{Settings, option_types};
use super::uci::{UciPlayer, all_options, introduction};
use super::{Declared, Doubts, EngineConfig, Failure};
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::seed::Seed;
use crate::games::{Game, History};
use crate::play::player::{Limit, MoveRequest};
use crate::search::SearchResult;
use crate::weights::{Parameter, all_values, starts};

/// Enough plies to reach an endgame, where some weights first matter.
pub(super) const LONG_GAME: usize = 120;

/// An engine on trial. `preflight`, `speed` and `inert` hold the questions that can be put to it.
pub struct Examination<'a> {
    pub(super) player: UciPlayer,
    /// The program's name, quoted for messages.
    pub(super) name: String,
    pub(super) declared: Vec<Declared>,
    /// The weights that are not frozen.
    pub(super) tuned: Vec<Parameter>,
    pub doubts: Doubts,
    /// Whether the config says if each game gets a new process.
    is_restart_given: bool,
    has_kit: bool,
    /// Whether its protocol can tell it times only in whole seconds.
    pub counts_seconds: bool,
    pub warnings: Vec<String>,
    start: &'a dyn Game,
    parameters: &'a [Parameter],
}

/// How a series of positions is searched, as one game.
#[derive(Clone, Copy)]
pub(super) struct Conditions<'a> {
    /// Values of the tuned weights.
    pub weights: &'a [f64],
    pub limit: Limit,
    pub in_new_process: bool,
}

impl<'a> Examination<'a> {
    /// Starts the engine, and refuses options and weights that it does not have.
    pub fn begin(
        engine: &EngineConfig,
        start: &'a dyn Game,
        parameters: &'a [Parameter],
    ) -> Result<Self> {
        engine.check_suits(start, !parameters.is_empty())?;
        let name = format!("`{}`", engine.program().name());
        let introduction = introduction(engine)?;
        let (has_kit, listed) = (introduction.1.is_some(), introduction.0.clone());
        let declared = all_options(introduction);
        let settings = Settings::new(engine, &declared, &start.name(), parameters);
        let counts_seconds = settings.map_err(|error| error.at(&name))?.time_unit_ms > 1;
        let mut player = UciPlayer::new(engine, start, parameters);
        player.engine.tuned_options = option_types(engine, &declared, parameters)?;
        // Marked weights are all numbers under their own names, which needs no recording.
        let listed = BTreeSet::from_iter(listed.into_iter().map(|option| option.name));
        player.engine.tuned_options.retain(|name, _| listed.contains(name));
        player.watches_limit = true;
        Ok(Self {
            player,
            name,
            declared,
            tuned: parameters.iter().filter(|parameter| !parameter.frozen).cloned().collect(),
            doubts: Doubts::default(),
            is_restart_given: engine.restart.is_some(),
            has_kit,
            counts_seconds,
            warnings: Vec::new(),
            start,
            parameters,
        })
    }

    /// The engine's config, with all that has been found out about it.
    pub fn engine(&self) -> &EngineConfig {
        &self.player.engine
    }

    /// For each tuned weight, whether the evaluation ever reads it, as far as the kit can tell.
    pub(super) fn occurring(&mut self) -> Result<Vec<Option<bool>>> {
        let kit = if self.has_kit { Kit::open(self.engine(), self.start)? } else { None };
        let found = kit.map(|mut kit| kit.occurring(self.parameters)).transpose();
        Ok(self.unless_faulty(found)?.flatten().unwrap_or(vec![None; self.tuned.len()]))
    }

    pub(super) fn restarts(&self) -> bool {
        self.player.engine.restart.unwrap_or(true)
    }

    /// Gives each game a new process from now on, unless the config forbids that.
    pub(super) fn require_restart(&mut self) {
        if !self.is_restart_given {
            self.player.engine.restart = Some(true);
        } else if !self.restarts() {
            self.doubts.note(format!(
                "{} keeps old weights or remembers earlier games; remove `restart = false`",
                self.name
            ));
        }
    }

    /// A game of the engine against itself with its starting weights, in a new process. Returns each
    /// position in which it moved, and what it chose there.
    pub(super) fn self_play(
        &mut self,
        opening: u64,
        limit: Limit,
        plies: usize,
    ) -> Result<(Vec<History>, Vec<SearchResult>), Failure> {
        self.player.prepare(&starts(self.parameters), true)?;
        let mut game = History::new(dyn_clone::clone_box(self.start));
        let moves = self.start.random_opening(&mut Seed(opening).purpose("preflight").rng());
        moves.into_iter().for_each(|mv| game.play(mv));
        let (mut positions, mut choices) = (Vec::new(), Vec::new());
        while choices.len() < plies && game.position.outcome().is_none() {
            let choice = self.search(&game, limit)?;
            positions.push(game.clone());
            game.play(choice.best);
            choices.push(choice);
        }
        Ok((positions, choices))
    }

    pub(super) fn new_game(&mut self, conditions: Conditions) -> Result<(), Failure> {
        let weights = all_values(self.parameters, conditions.weights);
        self.player.prepare(&weights, conditions.in_new_process)
    }

    pub(super) fn search(&mut self, game: &History, limit: Limit) -> Result<SearchResult, Failure> {
        self.player.search(&MoveRequest::after(game, limit, interrupt::flag()))
    }

    /// The engine's choice in each position.
    pub(super) fn choices(
        &mut self,
        conditions: Conditions,
        positions: &[History],
    ) -> Result<Vec<SearchResult>, Failure> {
        self.new_game(conditions)?;
        positions.iter().map(|game| self.search(game, conditions.limit)).collect()
    }

    /// The first position in which the move, the score or the node count is not the expected one.
    pub(super) fn first_departure(
        &mut self,
        conditions: Conditions,
        positions: &[History],
        expected: &[SearchResult],
    ) -> Result<Option<usize>, Failure> {
        self.new_game(conditions)?;
        for (index, (game, expected)) in positions.iter().zip(expected).enumerate() {
            if self.search(game, conditions.limit)? != *expected {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// The answer to a question, or else a warning if a fault cut it short. A rare fault only costs
    /// a game, so it is no reason to refuse the engine.
    pub(super) fn unless_faulty<T>(&mut self, answer: Result<T, Failure>) -> Result<Option<T>> {
        match answer {
            Ok(answer) => Ok(Some(answer)),
            Err(Failure::Stopped) => Err(Error::Interrupted),
            Err(Failure::Fault(fault)) => {
                self.warnings.push(format!("the trial games were cut short: {}", fault.detail));
                Ok(None)
            }
        }
    }
}

/// The ends of a weight's range, the one further from its start first.
pub(super) fn extremes(parameter: &Parameter) -> [f64; 2] {
    let (low, high) = (parameter.min, parameter.snap(parameter.max));
    if high - parameter.start >= parameter.start - low { [high, low] } else { [low, high] }
}

/// A value halfway from a weight's start to the further end of its range, and never the start.
pub(super) fn halfway(parameter: &Parameter) -> f64 {
    let far = extremes(parameter)[0];
    Some(parameter.snap(parameter.start.midpoint(far)))
        .filter(|&value| value != parameter.start)
        .unwrap_or(far)
}
