//! Probe positions for Additional-Greedy seeding, judged by a deeper search.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::games::{Game, Move, Score, WIN};
use crate::optimise::{Probes, Settings};
use crate::play::arena::{Setup, Transcript};
use crate::play::player::{GameType, Limit, MoveRequest, Player, PlayerKind, PlayerSpec};
use crate::search::{Budget, Request, SearchResult};
use crate::weights::starts;

/// The self-play pairs that the positions come from.
const PROBE_PAIRS: u64 = 16;

const PROBES_A_GAME: usize = 4;
const PUPIL_DEPTH: u32 = 1;

/// For the position after a move, so that the teacher sees two plies further than the pupil.
const TEACHER_DEPTH: u32 = 2;

/// A move this close to the teacher's best is as good: a tenth of a pawn or a box.
const TOLERANCE: Score = 10;

struct Probe {
    position: Box<dyn Game>,
    best: Score,
    /// The teacher's value of each move that has been asked about.
    values: Mutex<BTreeMap<Move, Score>>,
}

/// The pairs of a budget that are played for probes: a twentieth at most.
pub fn probe_pairs(setup: &Setup, settings: &Settings, budget: u64) -> u64 {
    let is_built_in =
        setup.players().first().is_some_and(|spec| !matches!(spec.kind, PlayerKind::Outside(_)));
    if is_built_in && settings.wants_probes() { PROBE_PAIRS.min(budget / 20) } else { 0 }
}

pub struct ProbeSet<'a> {
    setup: &'a Setup,
    game_type: &'a GameType,
    spec: PlayerSpec,
    start_weights: Vec<f64>,
    pool: &'a rayon::ThreadPool,
    probes: Vec<Probe>,
}

impl ProbeSet<'_> {
    fn player(&self) -> Result<Box<dyn Player>> {
        self.game_type.player(&self.spec, &self.setup.parameters)
    }

    /// The teacher's value of a move, for its mover.
    fn value(&self, player: &mut dyn Player, position: &dyn Game, mv: Move) -> Result<Score> {
        let next = position.after(&[mv]);
        if let Some(outcome) = next.outcome() {
            return Ok((Score::from(outcome.half_points(position.to_move())) - 1) * WIN);
        }
        let score = search(player, &*next, &self.start_weights, TEACHER_DEPTH)?.score.unwrap_or(0);
        Ok(if next.to_move() == position.to_move() { score } else { -score })
    }
}

/// A search from a clean slate, so that the answer does not depend on the thread that asks.
fn search(
    player: &mut dyn Player,
    position: &dyn Game,
    weights: &[f64],
    depth: u32,
) -> Result<SearchResult> {
    crate::base::interrupt::check()?;
    let turn = MoveRequest::at(position, Limit::Depth(depth), crate::base::interrupt::flag());
    let budget = Budget { depth: Some(depth), ..Budget::default() };
    let mut request = Request { thorough: true, ..Request::new(budget, turn.stop) };
    player.new_game(Some(weights), Seed(0))?;
    Ok(player.analyse(&turn, &mut request)?)
}

impl<'a> ProbeSet<'a> {
    pub fn new(
        setup: &'a Setup,
        game_type: &'a GameType,
        games: &[Transcript],
        pool: &'a rayon::ThreadPool,
    ) -> Result<Self> {
        let (spec, start_weights) = (game_type.spec("alphabeta")?, starts(&setup.parameters));
        let set = Self { setup, game_type, spec, start_weights, pool, probes: Vec::new() };
        let mut positions = Vec::new();
        for (number, game) in games.iter().enumerate() {
            let mut position = game_type.position(game.position.as_deref())?;
            let stride = (game.moves.len() - game.opening_plies).div_ceil(PROBES_A_GAME).max(1);
            for (ply, &mv) in game.moves.iter().enumerate() {
                if ply >= game.opening_plies && (ply + number).is_multiple_of(stride) {
                    positions.push(position.clone());
                }
                position.play(mv);
            }
        }
        let probe = |position: Box<dyn Game>| {
            let player = &mut *set.player()?;
            let best = search(player, &*position, &set.start_weights, TEACHER_DEPTH + 1)?.best;
            let best = set.value(player, &*position, best)?;
            Ok(Probe { position, best, values: Mutex::default() })
        };
        let probes =
            pool.install(|| positions.into_par_iter().map(probe).collect::<Result<_>>())?;
        Ok(Self { probes, ..set })
    }

    fn answers(&self, player: &mut dyn Player, weights: &[f64], probe: &Probe) -> Result<bool> {
        let mv = search(player, &*probe.position, weights, PUPIL_DEPTH)?.best;
        let mut values = probe.values.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match values.get(&mv) {
            Some(&value) => value,
            None => self.value(player, &*probe.position, mv)?,
        };
        values.insert(mv, value);
        Ok(value >= probe.best - TOLERANCE)
    }
}

impl Probes for ProbeSet<'_> {
    fn answered(&self, candidates: &[Vec<f64>]) -> Result<Vec<Vec<bool>>> {
        let answer_all = |tuned: &Vec<f64>| {
            let (mut player, weights) = (self.player()?, self.setup.all_weights(tuned));
            self.probes.iter().map(|probe| self.answers(&mut *player, &weights, probe)).collect()
        };
        self.pool.install(|| candidates.par_iter().map(answer_all).collect())
    }
}
