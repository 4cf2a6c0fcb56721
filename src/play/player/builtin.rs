//! The built-in players, for any searchable game.

use std::time::Instant;

use rand::seq::IndexedRandom;

use super::model::Model;
use super::{Fault, Limit, MoveRequest, Player, PlayerKind, PlayerSpec, solver};
use crate::base::seed::Seed;
use crate::games::solved::SolvedPositions;
use crate::games::{Cursor, Game, MoveList, Ranked, Searchable};
use crate::search::{Allowance, AlphaBeta, Budget, Request, SearchResult, Uct};

enum Method {
    Random,
    Greedy,
    Solver,
    AlphaBeta(Box<AlphaBeta>),
    /// UCT, with what the solver has proved so far in this game.
    Uct(Uct, SolvedPositions),
}

pub struct Builtin<G: Searchable> {
    start: G,
    spec: PlayerSpec,
    method: Method,
    /// The weights to play with when a new game is given none.
    own_weights: Vec<f64>,
    /// What `evaluator` was built from.
    weights: Vec<f64>,
    /// How many of the weights are the game's own, as opposed to those that go with a network.
    linear: usize,
    evaluator: G::Evaluator,
    seed: Seed,
}

impl<G: Searchable> Builtin<G> {
    pub(super) fn new(start: G, spec: &PlayerSpec, model: Model) -> Self {
        let method = match spec.kind {
            PlayerKind::Random => Method::Random,
            PlayerKind::Greedy => Method::Greedy,
            PlayerKind::Solver => Method::Solver,
            PlayerKind::AlphaBeta(options) => Method::AlphaBeta(Box::new(AlphaBeta::new(options))),
            PlayerKind::Uct(options) => Method::Uct(Uct::new(options), Default::default()),
            PlayerKind::Outside(_) => unreachable!("the game type starts outside engines itself"),
        };
        let (evaluator, linear) = (model.evaluator(&start), model.linear);
        let (spec, own_weights, weights) =
            (spec.clone(), model.weights.into(), model.weights.into());
        Self { start, spec, method, own_weights, weights, linear, evaluator, seed: Seed(0) }
    }

    /// The solver's move, if the endgame has begun and the solver manages in its share of the
    /// time. Otherwise takes what it spent from the request.
    fn solve_endgame(&self, game: &G, request: &mut Request) -> Option<SearchResult> {
        if game.moves_left()? > self.spec.endgame? || !request.excluded.is_empty() {
            return None;
        }
        let began = Instant::now();
        let time = request.budget.time;
        // Once a position is solved, the rest of the game takes almost no time, so the solver may
        // go past the time that this move should take.
        let share = time.map(|time| time.most * 3 / 4);
        let nodes = if share.is_some() { u64::MAX } else { solver::DEFAULT_NODES };
        let report = solver::solve(game, nodes, share, request.stop);
        request.budget.time = time.map(|time| time.less(began.elapsed()));
        let unit = <G::Cursor<'_>>::UNIT;
        report
            .map(|report| SearchResult { score: report.score.map(|boxes| boxes * unit), ..report })
    }

    /// The best safe capture, or else any of the quiet moves that the game ranks highest.
    fn greedy(&self, game: &G, request: &Request) -> SearchResult {
        let mut cursor = game.cursor(&self.evaluator);
        let (moves, noisy) = request.candidates(&mut cursor);
        let merit = |(index, &Ranked { mv, rank }): (usize, &Ranked)| {
            let kind = match index < noisy {
                true if rank >= 0 && !cursor.loses_exchange(mv) => 2,
                true => 0,
                false => 1,
            };
            (kind, rank, self.seed.index(game.key()).index(mv.0.into()).0, mv)
        };
        let best = moves.iter().enumerate().map(merit).max();
        best.map_or_else(|| request.last_resort(game), |(.., mv)| SearchResult::of(mv))
    }
}

impl<G: Searchable> Player for Builtin<G> {
    fn new_game(&mut self, weights: Option<&[f64]>, seed: Seed) -> Result<(), Fault> {
        let weights = weights.unwrap_or(&self.own_weights);
        if weights.len() < self.linear {
            let (given, needed) = (weights.len(), self.linear);
            return Err(Fault::unusable(format!("given {given} weights instead of {needed}")));
        }
        let model = Model { weights, linear: self.linear, network: self.spec.network.as_ref() };
        if weights != self.weights {
            weights.clone_into(&mut self.weights);
            self.evaluator = model.evaluator(&self.start);
        }
        self.seed = seed;
        match &mut self.method {
            Method::AlphaBeta(search) => search.new_game(seed),
            Method::Uct(search, known) => {
                search.new_game(seed);
                *known = SolvedPositions::default();
            }
            Method::Random | Method::Greedy | Method::Solver => {}
        }
        Ok(())
    }

    fn choose(&mut self, asked: &MoveRequest) -> Result<SearchResult, Fault> {
        let budget = self.spec.budget(asked, concrete::<G>(asked.position).moves_left());
        self.analyse(asked, &mut Request::new(budget, asked.stop))
    }

    fn analyse(
        &mut self,
        asked: &MoveRequest,
        request: &mut Request,
    ) -> Result<SearchResult, Fault> {
        let game = concrete::<G>(asked.position);
        let model = Model { weights: &self.weights, linear: self.linear, network: None };
        if let Some(report) = self.solve_endgame(game, request) {
            return Ok(report);
        }
        Ok(match &mut self.method {
            Method::Random => random_move(asked, request, self.seed),
            Method::Greedy => self.greedy(game, request),
            Method::Solver => solver::solve_or_explain(game, request)?,
            Method::AlphaBeta(search) => {
                search.margins = model.margins::<G>();
                search.search(game, &self.evaluator, request)
            }
            Method::Uct(search, known) => {
                search.margins = model.margins::<G>();
                match game.moves_left().is_some_and(|left| Some(left) <= self.spec.prove) {
                    true => solver::search_and_prove(search, known, game, &self.evaluator, request),
                    false => search.search(game, &self.evaluator, request),
                }
            }
        })
    }
}

impl PlayerSpec {
    /// What this player may spend on a turn, in a game that has at most `moves_left` to go.
    pub(crate) fn budget(&self, asked: &MoveRequest, moves_left: Option<u32>) -> Budget {
        let mut budget = Budget::default();
        match self.own_limit(asked.limit) {
            Limit::Depth(depth) => budget.depth = Some(depth),
            Limit::Nodes(playouts) if self.counts_playouts() => budget.playouts = Some(playouts),
            Limit::Nodes(nodes) => budget.nodes = Some(nodes),
            Limit::Millis(ms) => budget.time = Some(Allowance::fixed(ms)),
            Limit::Clock { .. } => {
                let clocks = asked.clocks.or(asked.limit.clocks()).unwrap_or_default();
                let side = asked.position.to_move().index();
                // About half of the moves left are ours, and the last ones take no thought.
                let to_go = clocks.moves_to_go.or(moves_left.map(|moves| moves / 4 + 3));
                let (remaining, increment) = (clocks.remaining_ms[side], clocks.increment_ms[side]);
                budget.time = Some(Allowance::from_clock(remaining, increment, to_go));
            }
        }
        budget
    }
}

fn random_move(asked: &MoveRequest, request: &Request, seed: Seed) -> SearchResult {
    let legal = asked.position.moves();
    let allowed: MoveList =
        legal.iter().copied().filter(|mv| !request.excluded.contains(mv)).collect();
    let mut rng = seed.index(asked.position.key()).index(asked.moves.len() as u64).rng();
    SearchResult::of(*allowed.choose(&mut rng).unwrap_or(&legal[0]))
}

/// `random`, for a game that has only rules.
pub struct RandomMover(pub Seed);

impl Player for RandomMover {
    fn new_game(&mut self, _weights: Option<&[f64]>, seed: Seed) -> Result<(), Fault> {
        self.0 = seed;
        Ok(())
    }

    fn choose(&mut self, asked: &MoveRequest) -> Result<SearchResult, Fault> {
        Ok(random_move(asked, &Request::new(Budget::default(), asked.stop), self.0))
    }
}

pub(super) fn concrete<G: Game>(position: &dyn Game) -> &G {
    position.downcast().expect("a game type is only shown positions of its own game")
}
