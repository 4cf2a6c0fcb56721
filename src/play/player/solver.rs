//! A game's exact solver, held to a limit of nodes or time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::Fault;
use crate::games::solved::SolvedPositions;
use crate::games::{COUNTED_WIN, Searchable};
use crate::search::{Allowance, Request, SearchResult, Uct, Variation};

/// Some seconds of work.
pub const DEFAULT_NODES: u64 = 5_000_000;

/// The best move, scored by the mover's future margin, if it is found within the limits.
pub fn solve(
    game: &impl Searchable,
    nodes: u64,
    time: Option<Duration>,
    stop: &AtomicBool,
) -> Option<SearchResult> {
    /// Most endgames need fewer, and so need no thread to watch the clock.
    const QUICK_NODES: u64 = 500;
    let solution = match time {
        None => game.solve(nodes, stop),
        Some(time) => game
            .solve(nodes.min(QUICK_NODES), stop)
            .or_else(|| with_alarm(time, stop, |alarm| game.solve(nodes, alarm))),
    }?;
    let depth = game.moves_left().unwrap_or(0);
    let score = Some(solution.value);
    let line = Variation::from_iter([solution.best]);
    Some(SearchResult {
        score,
        nodes: solution.nodes,
        depth,
        line,
        ..SearchResult::of(solution.best)
    })
}

/// The player `solver`, which never guesses.
pub fn solve_or_explain(game: &impl Searchable, request: &Request) -> Result<SearchResult, Fault> {
    let time = request.budget.time.map(|time| time.most);
    let nodes =
        request.budget.nodes.unwrap_or(if time.is_some() { u64::MAX } else { DEFAULT_NODES });
    solve(game, nodes, time, request.stop).ok_or_else(|| {
        let moves_left = game.moves_left().unwrap_or(0);
        let limit =
            time.map_or(format!("{nodes} nodes"), |time| format!("{} ms", time.as_millis()));
        Fault::unusable(format!(
            "this position, with {moves_left} moves left, is too large to solve within {limit}; \
             raise the limit, as in solver:nodes={}, or search until the solver can take over, \
             as in alphabeta:endgame=true",
            10 * DEFAULT_NODES
        ))
    })
}

/// The most moves worth searching at which the solver has a chance to settle one in `time`. Each
/// one more doubles its work; the number of moves left in the game says far less.
fn provable_choices(time: Duration) -> usize {
    const IN_A_MILLISECOND: usize = 23;
    IN_A_MILLISECOND + time.as_millis().max(1).ilog2() as usize
}

/// UCT ranks the moves, and the solver spends the rest of the time on proving them in that order.
/// Without a win, a sure draw is played, or the best move not refuted, or the hardest to refute.
pub fn search_and_prove<G: Searchable>(
    search: &mut Uct,
    known: &mut SolvedPositions,
    game: &G,
    evaluator: &G::Evaluator,
    request: &mut Request,
) -> SearchResult {
    let began = Instant::now();
    let choices = request.candidates(&mut game.cursor(evaluator)).0.len();
    // Once a win is proved, the rest of the game takes little time, so the proof may take up to
    // twice the time that this move should.
    let share = |time: Allowance| time.most.min(2 * time.target);
    let Some(time) = request.budget.time.filter(|&time| choices <= provable_choices(share(time)))
    else {
        return search.search(game, evaluator, request);
    };
    request.budget.time = Some(Allowance { target: time.target / 8, ..time });
    let report = search.search(game, evaluator, request);
    if report.playouts == 0 {
        return report;
    }
    let (moves, left) = (search.ranking(), share(time).saturating_sub(began.elapsed()));
    let proof = with_alarm(left, request.stop, |alarm| game.prove(&moves, known, alarm));
    let hardest = || moves.iter().zip(&proof.refutations).max_by_key(|(_, nodes)| **nodes);
    let best = moves.get(proof.refutations.len()).or_else(|| Some(hardest()?.0));
    let best = proof.draw.filter(|_| !proof.wins).or(best.copied()).unwrap_or(report.best);
    SearchResult {
        best,
        score: if proof.wins { Some(COUNTED_WIN) } else { report.score },
        nodes: report.nodes + proof.nodes,
        line: if best == report.best { report.line } else { Variation::from_iter([best]) },
        ..report
    }
}

/// Gives `work` a flag that is set after `time`, or soon after `stop` is.
fn with_alarm<T>(time: Duration, stop: &AtomicBool, work: impl FnOnce(&AtomicBool) -> T) -> T {
    let (alarm, began) = (&AtomicBool::new(false), Instant::now());
    std::thread::scope(|scope| {
        let _while_working = start_alarm(scope, began + time, stop, alarm);
        work(alarm)
    })
}

/// Starts the thread that sets `alarm`. It ends early when the returned sender is dropped.
fn start_alarm<'scope>(
    scope: &'scope std::thread::Scope<'scope, '_>,
    due: Instant,
    stop: &'scope AtomicBool,
    alarm: &'scope AtomicBool,
) -> mpsc::Sender<()> {
    const LOOK_EVERY: Duration = Duration::from_millis(10);
    let (working, done) = mpsc::channel();
    scope.spawn(move || {
        while let Some(left) = due.checked_duration_since(Instant::now())
            && !stop.load(Ordering::Relaxed)
            && done.recv_timeout(left.min(LOOK_EVERY)) == Err(RecvTimeoutError::Timeout)
        {}
        alarm.store(true, Ordering::Relaxed);
    });
    working
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::base::seed::Seed;
    use crate::games::dots::SmallDots;
    use crate::games::{Game, Move};
    use crate::search::{Budget, UctOptions};
    use crate::weights::starts;

    static GO_ON: AtomicBool = AtomicBool::new(false);

    /// The playouts end the search, so that the time only says what the solver may try.
    fn choose(game: &SmallDots, known: &mut SolvedPositions) -> SearchResult {
        let time = Some(Allowance::fixed(3_600_000));
        let mut request =
            Request::new(Budget { playouts: Some(20), time, ..Default::default() }, &GO_ON);
        let evaluator = game.evaluator(&starts(&game.parameters()));
        search_and_prove(
            &mut Uct::new(UctOptions::default()),
            known,
            game,
            &evaluator,
            &mut request,
        )
    }

    #[test]
    fn a_proved_win_is_kept_against_perfect_play() {
        // The second player wins 3x3.
        for opening in [0, 1, 4] {
            let (mut game, mut known) = (SmallDots::new(3, 3).unwrap(), SolvedPositions::default());
            game.play(Move(opening));
            let prover = game.to_move();
            assert_eq!(choose(&game, &mut known).score, Some(COUNTED_WIN));
            while let Some(solution) = game.solve(u64::MAX, &GO_ON) {
                let is_own = game.to_move() == prover;
                game.play(if is_own { choose(&game, &mut known).best } else { solution.best });
            }
            assert!(game.margin() < Some(0.0), "{game:?}");
        }
    }

    fn perfect_margin(mut game: SmallDots) -> Option<f64> {
        while let Some(solution) = game.solve(u64::MAX, &GO_ON) {
            game.play(solution.best);
        }
        game.margin()
    }

    #[test]
    fn a_draw_is_kept_where_there_is_no_win() {
        let mut drawn = 0;
        for seed in 0..200 {
            let (mut game, mut rng) = (SmallDots::new(2, 4).unwrap(), Seed(seed).rng());
            (0..7).for_each(|_| game.play(*game.moves().choose(&mut rng).unwrap()));
            if perfect_margin(game.clone()) == Some(0.0) {
                game.play(choose(&game, &mut SolvedPositions::default()).best);
                assert_eq!(perfect_margin(game), Some(0.0), "seed {seed}");
                drawn += 1;
            }
        }
        assert!(drawn > 5, "{drawn}");
    }

    #[test]
    fn the_solver_is_not_asked_where_it_has_no_chance() {
        let report = choose(&SmallDots::new(7, 7).unwrap(), &mut SolvedPositions::default());
        assert_eq!(report.playouts, 20);
        assert!(report.nodes < 100, "{}", report.nodes);
    }
}
