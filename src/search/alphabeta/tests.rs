use std::sync::atomic::AtomicBool;

use rand::seq::IndexedRandom;

use super::*;
use crate::games::dots::SmallDots;
use crate::games::xiangqi::Xiangqi;
use crate::games::{Game, RankedList, WIN};
use crate::weights::starts;

/// Plain minimax: every move, no window, no memory.
struct Minimax<C> {
    cursor: C,
    options: AlphaBetaOptions,
    salt: u64,
}

impl<C: Cursor> Minimax<C> {
    fn value(&mut self, depth: u32, extra: u32, ply: usize) -> Score {
        if depth == 0 && self.options.quiescence {
            return self.quiet_value(ply, -INFINITY, INFINITY);
        }
        if let Some(score) = self.cursor.finished(ply).filter(|_| ply > 0) {
            return score;
        }
        if depth == 0 {
            return self.cursor.evaluate();
        }
        let mut moves = RankedList::new();
        self.cursor.noisy_moves(&mut moves);
        self.cursor.quiet_moves(&mut moves);
        let values = moves.iter().filter_map(|m| self.move_value(m.mv, depth, extra, ply));
        values.max().unwrap_or_else(|| self.cursor.stuck_score(ply))
    }

    fn move_value(&mut self, mv: Move, depth: u32, extra: u32, ply: usize) -> Option<Score> {
        let mover = self.cursor.to_move();
        let goes_further = depth == 1
            && extra > 0
            && self.options.variable.favourite(&mut self.cursor, self.salt) == mv;
        self.cursor.make(mv).then(|| {
            let value = match self.cursor.to_move() == mover {
                true => self.value(depth, extra, ply + 1),
                false if goes_further => -self.value(depth, extra - 1, ply + 1),
                false => -self.value(depth - 1, extra, ply + 1),
            };
            self.cursor.unmake(mv);
            value
        })
    }

    /// Without a window, Xiangqi's capture sequences would never end.
    fn quiet_value(&mut self, ply: usize, alpha: Score, beta: Score) -> Score {
        if let Some(score) = self.cursor.finished(ply) {
            return score;
        }
        let mut moves = RankedList::new();
        self.cursor.noisy_moves(&mut moves);
        moves.sort_by_key(|ranked| Reverse(ranked.rank));
        let mut best = if self.cursor.in_check() {
            self.cursor.quiet_moves(&mut moves);
            self.cursor.stuck_score(ply)
        } else {
            self.cursor.evaluate()
        };
        for Ranked { mv, .. } in moves {
            if best < beta && self.cursor.make(mv) {
                best = best.max(-self.quiet_value(ply + 1, -beta, -alpha.max(best)));
                self.cursor.unmake(mv);
            }
        }
        best
    }
}

fn search<G: Searchable>(searcher: &mut AlphaBeta, game: &G, budget: Budget) -> SearchResult {
    let evaluator = game.evaluator(&starts(&game.parameters()));
    let stop = AtomicBool::new(false);
    let mut request = Request { thorough: true, ..Request::new(budget, &stop) };
    searcher.search(game, &evaluator, &mut request)
}

fn to_depth(depth: u32) -> Budget {
    Budget { depth: Some(depth), ..Budget::default() }
}

fn exact() -> AlphaBetaOptions {
    AlphaBetaOptions { selectivity: Selectivity::all(false), ..AlphaBetaOptions::default() }
}

/// Compares the searches along random games, at every `stride`th position after `skip` moves.
/// One searcher serves a whole game, so that what it remembers is tested too.
fn equals_minimax<G: Searchable>(
    start: &G,
    options: AlphaBetaOptions,
    depth: u32,
    (games, skip, stride): (u64, usize, usize),
) {
    let evaluator = start.evaluator(&starts(&start.parameters()));
    let mut searcher = AlphaBeta::new(options);
    let mut compared = 0;
    for salt in 0..games {
        searcher.new_game(Seed(salt));
        let (mut game, mut rng) = (start.clone(), Seed(salt).rng());
        for ply in 0..160 {
            if game.outcome().is_some() {
                break;
            }
            if ply >= skip && ply % stride == 0 {
                let report = search(&mut searcher, &game, to_depth(depth));
                let mut minimax = Minimax { cursor: game.cursor(&evaluator), options, salt };
                let value = Some(minimax.value(depth, options.extra_plies, 0));
                assert_eq!(report.score, value, "{}", game.position_text());
                let chosen = minimax.move_value(report.best, depth, options.extra_plies, 0);
                assert_eq!(chosen, value, "{}", game.position_text());
                compared += 1;
            }
            game.play(*game.moves().choose(&mut rng).unwrap());
        }
    }
    assert!(compared >= games);
}

#[test]
fn equals_minimax_in_dots() {
    equals_minimax(&SmallDots::new(2, 2).unwrap(), exact(), 12, (10, 4, 1));
    equals_minimax(&SmallDots::new(3, 3).unwrap(), exact(), 4, (6, 7, 1));
    equals_minimax(&SmallDots::new(5, 5).unwrap(), exact(), 2, (3, 15, 1));
}

#[test]
fn equals_minimax_with_variable_length() {
    for variable in [Variable::Dispersion, Variable::Random] {
        for (depth, extra_plies) in [(1, 1), (2, 2), (3, 1)] {
            let options = AlphaBetaOptions { variable, extra_plies, ..exact() };
            equals_minimax(&SmallDots::new(3, 3).unwrap(), options, depth, (3, 9, 1));
        }
    }
}

#[test]
fn equals_minimax_in_xiangqi() {
    let without_quiescence = AlphaBetaOptions { quiescence: false, ..exact() };
    equals_minimax(&Xiangqi::default(), without_quiescence, 3, (2, 0, 15));
    equals_minimax(&Xiangqi::default(), exact(), 2, (2, 90, 10));
    let ending = Xiangqi::from_fen("3k5/4a4/9/9/9/9/9/4p4/9/R3K4 w").unwrap();
    equals_minimax(&ending, exact(), 4, (2, 0, 12));
}

#[test]
fn finds_the_margins_of_empty_boards() {
    let mut checked = 0;
    let truth = include_bytes!("../../../data/truth/dots_empty_boards.csv");
    for row in csv::Reader::from_reader(&truth[..]).deserialize() {
        let (rows, cols, margin): (usize, usize, Score) = row.unwrap();
        if rows * cols <= 6 {
            let game = SmallDots::new(rows, cols).unwrap();
            let report = search(&mut AlphaBeta::new(Default::default()), &game, to_depth(30));
            assert_eq!(report.margin(), Some(margin), "{rows}x{cols}");
            checked += 1;
        }
    }
    assert!(checked >= 4);
}

#[test]
fn finds_the_shortest_mate() {
    let game = Xiangqi::from_fen("4k4/9/9/9/9/9/9/9/R8/1R1K5 w").unwrap();
    for options in [exact(), AlphaBetaOptions::default()] {
        let report = search(&mut AlphaBeta::new(options), &game, to_depth(8));
        assert_eq!(report.score, Some(WIN - 3));
        let mut end = game.clone();
        report.line.iter().for_each(|&mv| end.play(mv));
        assert_eq!(end.outcome().unwrap().winner, Some(game.to_move()));
    }
}

#[test]
fn earlier_games_leave_no_trace() {
    let game = Xiangqi::default();
    let mut used = AlphaBeta::new(AlphaBetaOptions::default());
    search(&mut used, &game, to_depth(7));
    for depth in [2, 6] {
        let mut fresh = AlphaBeta::new(AlphaBetaOptions::default());
        fresh.new_game(Seed(5));
        used.new_game(Seed(5));
        let budget = to_depth(depth);
        assert_eq!(search(&mut used, &game, budget), search(&mut fresh, &game, budget));
    }
}

#[test]
fn a_node_limit_is_exact() {
    for nodes in [1, 50, 3000] {
        let (game, budget) =
            (Xiangqi::default(), Budget { nodes: Some(nodes), ..Budget::default() });
        let report = search(&mut AlphaBeta::new(AlphaBetaOptions::default()), &game, budget);
        assert_eq!(report.nodes, nodes);
        assert!(game.moves().contains(&report.best));
    }
}

#[test]
fn the_seed_breaks_ties() {
    let game = SmallDots::new(5, 5).unwrap();
    let mut searcher = AlphaBeta::new(AlphaBetaOptions::default());
    let first_move = |seed| {
        searcher.new_game(Seed(seed));
        search(&mut searcher, &game, to_depth(1)).best
    };
    let moves: std::collections::BTreeSet<Move> = (0..20).map(first_move).collect();
    assert!(moves.len() >= 4);
}
