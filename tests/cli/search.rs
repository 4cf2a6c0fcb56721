//! `analyse`, `perft`, `bench` and `experiment`.

use crate::support::Scratch;

fn analyse(scratch: &Scratch, game: &str, args: &[&str]) -> serde_json::Value {
    scratch.json(&[&["analyse", "--game", game], args].concat())
}

#[test]
fn analyse_gives_the_state_the_choice_and_the_terms() {
    let args = ["--moves", "h2e2 h9g7 e2e6", "--player", "alphabeta:depth=3", "--trace"];
    let found = analyse(&Scratch::new(), "xiangqi", &args);
    assert_eq!(found["result"], "*");
    assert!(found["legal"].as_array().unwrap().contains(&found["best"]));
    assert_eq!(found["line"][0], found["best"]);
    assert_eq!(found["trace"][3]["position"], found["position"]);
    let terms = found["terms"].as_array().unwrap();
    let sum: f64 = terms.iter().map(|term| term["score"].as_f64().unwrap()).sum();
    assert!((sum - found["evaluation"].as_f64().unwrap()).abs() <= 1.0);
}

#[test]
fn a_finished_game_has_a_result_and_no_move() {
    let scratch = Scratch::new();
    let moves = "a1h a2h a1v b1v";
    let found = analyse(&scratch, "dots:1x1", &["--moves", moves, "--player", "uct"]);
    assert_eq!(found["result"], "0-1");
    assert!(found["best"].is_null());
    let too_many = format!("{moves} a1h");
    scratch.refuses(&["analyse", "--game", "dots:1x1", "--moves", &too_many], &["move 5"]);
    scratch.refuses(&["analyse", "--game", "xiangqi", "--moves", "h2h8"], &["move 1", "h2h8"]);
    scratch.refuses(&["analyse", "--game", "dots", "--position", "01"], &["--position"]);
}

#[test]
fn the_solver_and_a_full_search_agree_or_say_why_not() {
    let scratch = Scratch::new();
    assert_eq!(analyse(&scratch, "dots:2x3", &["--player", "solver"])["score"], -2);
    assert_eq!(analyse(&scratch, "dots:2x3", &["--player", "alphabeta:depth=17"])["margin"], -2);
    for player in ["solver:nodes=1000", "solver:ms=20"] {
        let (_, message) = scratch.exits(1, &["analyse", "--game", "dots", "--player", player]);
        assert!(message.contains("too large"), "{message}");
    }
}

#[test]
fn weights_come_from_a_file_for_the_same_game() {
    let scratch = Scratch::new();
    scratch.write("w.json", r#"{"format": 1, "game": "xiangqi", "weights": {"rook_eg": 1300}}"#);
    let position = ["--position", "3k5/9/9/9/9/9/9/9/9/R3K4 w"];
    let evaluation = |player| {
        let args = [&position[..], &["--player", player]].concat();
        analyse(&scratch, "xiangqi", &args)["evaluation"].as_i64().unwrap()
    };
    assert!(evaluation("alphabeta:weights=w.json") > evaluation("alphabeta") + 100);
    let args = ["analyse", "--game", "dots", "--player", "alphabeta:weights=w.json"];
    scratch.refuses(&args, &["w.json", "xiangqi"]);
}

#[test]
fn perft_counts_leaves_and_refuses_the_endless() {
    let scratch = Scratch::new();
    for (game, nodes) in [("xiangqi", 79_666), ("dots:2x2", 12 * 11 * 10), ("chess", 8902)] {
        assert_eq!(scratch.json(&["perft", "--game", game, "--depth", "3"])["nodes"], nodes);
    }
    let divided = scratch.json(&["perft", "--game", "xiangqi", "--depth", "2", "--divide"]);
    assert_eq!(divided["nodes"], 1920);
    assert_eq!(divided["moves"].as_object().unwrap().len(), 44);
    scratch.refuses(&["perft", "--game", "xiangqi", "--depth", "20"], &["--depth"]);
}

#[test]
fn bench_gives_rates_and_the_signature() {
    let found = Scratch::new().json(&["bench", "--seconds", "0.001"]);
    let rate = |key: &str| found[format!("{key}_per_s")].as_u64().unwrap();
    // Even an unoptimised build on a busy machine is far above this.
    for key in ["dots_playouts", "dots_uct_simulations", "dots_nodes", "xiangqi_nodes"] {
        assert!(rate(key) > 100, "{key}: {found}");
    }
    // Change this only together with a change that is meant to alter play.
    assert_eq!(found["signature"], 61_661);
}

const EXPERIMENT: &str = "game = \"dots:3x3\"\ngames = 40\n\n[[match]]\nname = \"=search\"\n\
    a = \"alphabeta\"\nb = \"random\"\ndepth = [1, 3]\n";

#[test]
fn an_experiment_gives_a_table_that_match_repeats() {
    let scratch = Scratch::new();
    scratch.write("e.toml", EXPERIMENT);
    let rows = scratch.json(&["experiment", "e.toml", "--out", "out", "--threads", "2"]);
    assert!(rows[1]["nodes_a"].as_f64() > rows[0]["nodes_a"].as_f64());
    assert!(rows[1]["elo_low"].as_f64().unwrap() > 0.0);
    let [a, b] = ["a", "b"].map(|key| rows[0][key].as_str().unwrap());
    let alone = scratch.json(&["match", "--game", "dots:3x3", a, b, "--pairs", "20"]);
    assert_eq!((&alone["wins"], &alone["losses"]), (&rows[0]["wins"], &rows[0]["losses"]));

    let csv = scratch.read("out/experiment.csv");
    assert_eq!(csv.lines().count(), 3);
    assert!(csv.contains("search") && !csv.contains("\n=search"));
    assert!(scratch.read("out/experiment.svg").contains("nodes a move"));
    assert!(scratch.path("out/experiment.png").exists());
    scratch.refuses(&["experiment", "e.toml", "--out", "out"], &["out"]);
}

#[test]
fn a_bad_experiment_is_refused_before_any_game() {
    let scratch = Scratch::new();
    for (good, bad, fragments) in [
        ("games", "gmes", ["line 2", "games"]),
        ("random", "rnadom", ["line 4", "random"]),
        ("[1, 3]", "[1, 0]", ["line 4", "depth"]),
        ("[1, 3]", "[1]\nms = [5]", ["line 4", "one thing"]),
    ] {
        scratch.write("e.toml", EXPERIMENT.replace(good, bad));
        scratch.refuses(&["experiment", "e.toml", "--out", "out"], &fragments);
        assert!(!scratch.path("out").exists());
    }
}
