use std::sync::atomic::AtomicBool;

use super::*;
use crate::base::error::{Error, Result};
use crate::base::files::fuzz::text_mutations;
use crate::base::seed::Seed;
use crate::games::{History, Move, Side};

fn parse(game: &str, text: &str) -> Result<PlayerSpec> {
    GameType::named(game)?.spec(text)
}

/// A player and its limit.
type Seat = (Box<dyn Player>, Limit);

fn seat(game_type: &GameType, text: &str) -> Seat {
    let spec = game_type.spec(text).unwrap();
    (game_type.player(&spec, &[]).unwrap(), spec.limit)
}

/// The moves and the winner. The first seat plays with `weights`.
fn play(
    game_type: &GameType,
    seats: &mut [Seat; 2],
    weights: Option<&[f64]>,
    seed: u64,
) -> (Vec<Move>, Option<Side>) {
    seats[0].0.new_game(weights, Seed(seed).index(0)).unwrap();
    seats[1].0.new_game(None, Seed(seed).index(1)).unwrap();
    let (mut game, stop) = (History::new(game_type.start()), AtomicBool::new(false));
    while game.position.outcome().is_none() {
        let (player, limit) = &mut seats[game.position.to_move().index()];
        let mv = player.choose(&MoveRequest::after(&game, *limit, &stop)).unwrap().best;
        assert!(game.position.moves().contains(&mv));
        game.play(mv);
    }
    (game.moves, game.position.outcome().unwrap().winner)
}

#[test]
fn stronger_players_beat_weaker_ones() {
    for (game, strong, weak) in [
        ("dots", "greedy", "random"),
        ("dots", "alphabeta:depth=2,endgame=28", "greedy"),
        ("dots:4x4", "uct:playouts=300", "greedy"),
        ("dots:3x3", "uct:playouts=300,playout=random,variable=true", "random"),
        ("dots:8x8", "alphabeta:depth=1", "random"),
        ("dots:2x2", "solver", "alphabeta:depth=1"),
        ("xiangqi", "alphabeta:depth=3", "greedy"),
        ("xiangqi", "uct:playouts=300", "random"),
    ] {
        let game_type = GameType::named(game).unwrap();
        let mut seats = [seat(&game_type, strong), seat(&game_type, weak)];
        let wins =
            (0..8).filter(|&seed| play(&game_type, &mut seats, None, seed).1 == Some(Side::First));
        assert!(wins.count() >= 6, "{strong} against {weak} in {game}");
    }
}

#[test]
fn a_game_depends_on_its_seed_and_weights_alone() {
    for (game, text) in [
        ("dots:4x4", "alphabeta:depth=3"),
        ("dots:4x4", "uct:playouts=100"),
        ("dots:4x4", "uct:playouts=100,cutoff=0"),
        ("xiangqi", "alphabeta:nodes=300"),
    ] {
        let game_type = GameType::named(game).unwrap();
        let highest: Vec<f64> =
            game_type.parameters().iter().map(|parameter| parameter.max).collect();
        let mut seats = [seat(&game_type, text), seat(&game_type, text)];
        let first = play(&game_type, &mut seats, None, 1);
        assert_ne!(play(&game_type, &mut seats, Some(&highest), 1), first, "{text}");
        assert_eq!(play(&game_type, &mut seats, None, 1), first, "{text}");
    }
}

#[test]
fn limits_are_read_and_specs_survive_the_trip_to_a_worker() {
    for (text, limit) in [
        ("alphabeta", Limit::Depth(4)),
        (" AlphaBeta: Nodes=20_000, selective=false, null-move=true ", Limit::Nodes(20_000)),
        ("uct:playouts=10,variable=random,depth=3,exploration=0.3", Limit::Nodes(10)),
        (
            "alphabeta:clock=10+0.1",
            Limit::Clock { base_ms: 10_000, increment_ms: 100, moves: None },
        ),
        (
            "alphabeta:clock=40/1:30",
            Limit::Clock { base_ms: 90_000, increment_ms: 0, moves: Some(40) },
        ),
        ("solver:ms=5", Limit::Millis(5)),
        ("best", Limit::Millis(1000)),
    ] {
        let spec = parse("dots", text).unwrap();
        assert_eq!(spec.limit, limit);
        let sent = serde_json::to_string(&spec).unwrap();
        assert_eq!(serde_json::from_str::<PlayerSpec>(&sent).unwrap(), spec);
    }
    for game in ["dots:2x3", "dots", "dots:9x9", "xiangqi"] {
        let [timed, by_depth] =
            ["best:ms=10", "best:depth=2"].map(|text| parse(game, text).unwrap().weights.unwrap());
        assert_eq!(timed == by_depth, game == "xiangqi");
    }
}

#[test]
fn weights_change_nothing_else_about_the_best_player() {
    let own = parse("dots", "best:ms=20").unwrap();
    let other = parse("dots", "best:ms=20,weights=data/best-dots.json").unwrap();
    assert!(own.network.is_some() && other.network.is_none() && own.weights != other.weights);
    assert_eq!((other.kind, other.endgame, other.prove), (own.kind, Some(32), Some(44)));
}

#[test]
fn a_game_reaches_a_worker_with_the_weights_that_it_has() {
    let plain = GameType::named("dots").unwrap();
    for (game_type, count) in [(plain.with_retired_weights(), 163), (plain, 67)] {
        let received: GameType = serde_json::from_value(serde_json::json!(game_type)).unwrap();
        assert_eq!(received.parameters().len(), count);
    }
}

#[test]
fn mistakes_are_explained() {
    for (game, text, fragment) in [
        ("dots", "alphabet", "did you mean `alphabeta`"),
        ("dots", "alphabeta:dept=3", "did you mean `depth`"),
        ("dots", "alphabeta:4", "key=value"),
        ("dots", "alphabeta:depth=0", "whole number from 1 to"),
        ("dots", "alphabeta:depth=2,ms=5", "both limits"),
        ("dots", "alphabeta:depth=2,depth=3", "twice"),
        ("dots", "alphabeta:weights=absent.json", "absent.json"),
        ("dots", "uct:exploration=nan", "must be a number"),
        ("dots", "uct:variable=maybe", "true, false, random"),
        ("dots", "uct:playout=random,weights=w.json", "would change nothing"),
        ("dots", "engine.toml", "put @"),
        ("xiangqi", "solver", "no solver"),
        ("xiangqi", "alphabeta:endgame=true", "no solver"),
        ("chess", "alphabeta", "engine:PATH"),
        ("xianqi", "random", "did you mean `xiangqi`"),
    ] {
        let Err(Error::Input(message)) = parse(game, text) else { panic!("{text} was accepted") };
        assert!(message.contains(fragment), "{message}");
    }
}

#[test]
fn a_path_may_hold_commas() {
    let (scratch, game_type) = (tempfile::tempdir().unwrap(), GameType::named("dots").unwrap());
    let folder = scratch.path().join("a, b,depth=9");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("w,1.csv"), "majority,77").unwrap();
    let text = anchored("alphabeta:Weights=w,1.csv,depth=2", &folder);
    let spec = game_type.spec(&text).unwrap();
    assert!(spec.limit == Limit::Depth(2) && spec.weights.unwrap().contains(&77.0));
    let missing = parse("dots", "alphabeta:weights=a,b/w.csv,depth=2").unwrap_err().to_string();
    assert!(missing.contains(": a,b/w.csv: no such file"), "{missing}");
}

#[test]
fn mutated_specs_never_panic() {
    let game_type = GameType::named("dots:2x2").unwrap();
    for text in ["uct:playouts=10,variable=true,exploration=0.5", "best:clock=1+0.1,endgame=9"] {
        let specs: Vec<_> = text_mutations(text, 1000).flat_map(|t| game_type.spec(&t)).collect();
        assert!((20..500).contains(&specs.len()), "{} of {text}", specs.len());
        for spec in &specs {
            game_type.player(spec, &[]).unwrap();
        }
    }
}

#[test]
fn a_stopped_player_still_moves() {
    let stop = AtomicBool::new(true);
    for (game, text) in [
        ("xiangqi", "alphabeta:depth=150"),
        ("dots", "uct:ms=86400000"),
        ("dots", "best:ms=86400000,endgame=60"),
    ] {
        let game_type = GameType::named(game).unwrap();
        let ((mut player, limit), game) = (seat(&game_type, text), game_type.start());
        let choice = player.choose(&MoveRequest::at(&*game, limit, &stop)).unwrap();
        assert!(game.moves().contains(&choice.best));
    }
}
