use std::sync::atomic::AtomicBool;

use rand::seq::IndexedRandom;

use super::*;
use crate::games::Move;
use crate::games::dots::SmallDots;
use crate::games::xiangqi::Xiangqi;
use crate::games::{Game, Ranked};
use crate::search::Budget;
use crate::weights::starts;

fn search<G: Searchable>(uct: &mut Uct, game: &G, playouts: u64) -> SearchResult {
    let evaluator = game.evaluator(&starts(&game.parameters()));
    let (budget, stop) =
        (Budget { playouts: Some(playouts), ..Budget::default() }, AtomicBool::new(false));
    uct.search(game, &evaluator, &mut Request { thorough: true, ..Request::new(budget, &stop) })
}

fn with_playout(playout: Playout) -> UctOptions {
    UctOptions { playout, ..UctOptions::default() }
}

/// The mover's final margin under best play after `mv`.
fn margin_after(game: &SmallDots, mv: Move) -> i32 {
    let mut next = game.clone();
    next.play(mv);
    let sign = |side| if side == game.to_move() { 1 } else { -1 };
    let boxes = game.grid().boxes() as f64;
    let lead = (next.margin().unwrap() * boxes).round() as i32 * sign(Side::First);
    let future = next.outcome().is_none().then(|| next.solve(1 << 20, &AtomicBool::new(false)));
    lead + future.map_or(0, |solution| solution.unwrap().value * sign(next.to_move()))
}

/// Extra turns abound here, so this fails if a reward goes to the wrong side.
#[test]
fn keeps_the_win_in_late_dots_positions() {
    let mut rng = Seed(3).rng();
    let mut tested = 0;
    while tested < 30 {
        let mut game = SmallDots::new(3, 3).unwrap();
        for _ in 0..14 {
            game.play(*game.moves().choose(&mut rng).unwrap());
        }
        let wins = game.moves().iter().filter(|&&mv| margin_after(&game, mv) > 0).count();
        if wins == 0 || wins == game.moves().len() {
            continue;
        }
        tested += 1;
        for playout in [Playout::Random, Playout::Greedy, Playout::Evaluation] {
            let best = search(&mut Uct::new(with_playout(playout)), &game, 3000).best;
            assert!(margin_after(&game, best) > 0, "{playout:?} {}", game.position_text());
        }
    }
}

#[test]
fn mates_in_xiangqi_by_either_final_choice() {
    let game = Xiangqi::from_fen("4k4/R8/9/p8/9/9/9/9/9/1R1K5 w").unwrap();
    for choice in [FinalChoice::Mean, FinalChoice::Visits] {
        let best =
            search(&mut Uct::new(UctOptions { choice, ..UctOptions::default() }), &game, 2000);
        let mut end = game.clone();
        end.play(best.best);
        assert_eq!(end.outcome().and_then(|outcome| outcome.winner), Some(Side::First));
    }
}

#[test]
fn only_variable_length_passes_the_nominal_depth() {
    let game = SmallDots::new(3, 3).unwrap();
    let deepest = |variable| {
        let options = UctOptions { depth: Some(2), variable, ..UctOptions::default() };
        search(&mut Uct::new(options), &game, 2000).depth
    };
    assert_eq!(deepest(Variable::Off), 2);
    assert!(deepest(Variable::Dispersion) > 2 && deepest(Variable::Random) > 2);
}

#[test]
fn the_favourite_has_the_highest_dispersion() {
    let (mut game, mut rng) = (SmallDots::new(5, 5).unwrap(), Seed(1).rng());
    let evaluator = game.evaluator(&starts(&game.parameters()));
    let mut control_differed = false;
    for _ in 0..8 {
        let mut cursor = game.cursor(&evaluator);
        let mut moves = RankedList::new();
        cursor.quiet_moves(&mut moves);
        let [favourite, control] =
            [Variable::Dispersion, Variable::Random].map(|rule| rule.favourite(&mut cursor, 7));
        let mut after = |mv| {
            cursor.make(mv);
            let dispersion = cursor.dispersion();
            cursor.unmake(mv);
            dispersion
        };
        let highest = moves.iter().map(|ranked| after(ranked.mv)).fold(0.0, f32::max);
        assert_eq!(after(favourite), highest);
        control_differed |= after(control) < highest;
        moves.retain(|ranked| ranked.rank > 0);
        game.play(moves.choose(&mut rng).unwrap().mv);
    }
    assert!(control_differed);
}

#[test]
fn a_full_tree_stops_growing_but_the_search_goes_on() {
    let options =
        UctOptions { megabytes: 1, expand_after: Some(1), ..with_playout(Playout::Random) };
    let mut uct = Uct::new(options);
    assert_eq!(search(&mut uct, &SmallDots::new(5, 5).unwrap(), 20_000).playouts, 20_000);
    assert!(uct.tree.is_full() && uct.tree.bytes() <= 1 << 20);
}

#[test]
fn selection_follows_the_formula() {
    let mut rng = Seed(9).rng();
    for children in 1..40 {
        let mut tree = Tree::new(1);
        tree.clear();
        let moves: Vec<_> =
            (0..children).map(|index| Ranked { mv: Move(index), rank: 0 }).collect();
        tree.expand(ROOT, &moves, Move::NONE);
        let nodes: Vec<usize> = moves.iter().map(|_| tree.try_child(ROOT, 0)).collect();
        for &node in &nodes {
            for _ in 0..rng.random_range(1..300) {
                tree.credit(node, rng.random());
                tree.credit(ROOT, 0.0);
            }
        }
        let bound = |node: usize| {
            let doubt = libm::log(tree.visits(ROOT).into()) / f64::from(tree.visits(node));
            f64::from(tree.mean(node)) + 0.7 * doubt.sqrt()
        };
        let highest = nodes.iter().map(|&node| bound(node)).fold(0.0, f64::max);
        assert!(bound(tree.most_promising(ROOT, 0.7).unwrap()) > highest - 1e-4);
    }
}
