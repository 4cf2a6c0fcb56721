//! `match` and `stats`.

use crate::support::Scratch;

fn dots_match(scratch: &Scratch, more: &[&str]) -> serde_json::Value {
    scratch.json(&[&["match", "--game", "dots:3x3", "greedy", "random"], more].concat())
}

#[test]
fn stats_prints_the_reference_figures() {
    let args = ["stats", "120", "45", "25", "8", "2", "--sprt", "-10,0", "--model", "logistic"];
    let json = Scratch::new().json(&args);
    for (key, truth) in [("elo", -289.68), ("elo_low", -334.94), ("nelo", -365.51), ("llr", -5.5)] {
        assert!((json[key].as_f64().unwrap() - truth).abs() < 0.01, "{key} in {json}");
    }
    assert_eq!(json["sprt"], "H0");
    Scratch::new().refuses(&["stats", "1", "1", "1", "1", "1", "--sprt", "5,0"], &["must rise"]);
}

#[test]
fn a_match_adds_up_and_does_not_depend_on_threads() {
    let scratch = Scratch::new();
    let json = dots_match(&scratch, &["--pairs", "200", "--threads", "1"]);
    assert_eq!(json, dots_match(&scratch, &["--pairs", "200", "--threads", "3"]));
    assert_ne!(json, dots_match(&scratch, &["--pairs", "200", "--seed", "2"]));
    let count = |key: &str| json[key].as_u64().unwrap();
    assert_eq!(count("wins") + count("draws") + count("losses"), 400);
    assert_eq!(count("distinct_games"), 400);
    assert!(json["elo_low"].as_f64().unwrap() > 200.0);
}

#[test]
fn sprt_stops_at_the_same_pair_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let json = dots_match(&scratch, &["--sprt", "0,20", "--threads", "1"]);
    assert_eq!(json, dots_match(&scratch, &["--sprt", "0,20", "--threads", "4"]));
    assert_eq!(json["sprt"], "H1");
    assert!(json["games"].as_u64().unwrap() < 400);
}

#[test]
fn repeated_games_are_warned_of() {
    let scratch = Scratch::new();
    scratch.write("one.txt", "111111111100\r\n");
    let args = ["match", "--game", "dots:2x2", "greedy", "solver", "--openings", "one.txt"];
    assert!(scratch.exits(0, &args).1.contains("were distinct"));
}

#[test]
fn recorded_games_replay_and_are_never_overwritten() {
    let scratch = Scratch::new();
    for game in ["dots", "xiangqi"] {
        let args = ["match", "--game", game, "greedy", "random", "--pairs", "2", "--record", game];
        scratch.stdout(&args);
        assert_eq!(scratch.json(&["records", "--game", game, game]).as_array().unwrap().len(), 4);
        scratch.refuses(&args, &["exists already"]);
    }
}

#[test]
fn adjudication_is_recorded_as_such() {
    let scratch = Scratch::new();
    let players = ["match", "--game", "xiangqi", "alphabeta:depth=3", "alphabeta:depth=1"];
    scratch.stdout(
        &[&players[..], &["--pairs", "2", "--resign-score", "300", "--record", "g.pgn"]].concat(),
    );
    assert!(scratch.read("g.pgn").contains("adjudication"));
}
