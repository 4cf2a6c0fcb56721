//! Files stored by earlier releases must open in every later one. Never regenerate the fixtures.

use crate::support::Scratch;

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

#[test]
fn format_1_runs_of_every_optimiser_are_reported_and_extended() {
    for optimiser in ["ga", "ga-textbook", "spsa", "cmaes", "texel"] {
        let scratch = Scratch::new();
        std::fs::create_dir(scratch.path("run")).unwrap();
        for entry in std::fs::read_dir(format!("{FORMAT_1}/run-{optimiser}")).unwrap() {
            let entry = entry.unwrap();
            let name = entry.file_name().into_string().unwrap();
            scratch.write(&format!("run/{name}"), std::fs::read(entry.path()).unwrap());
        }
        let logged = scratch.read("run/generations.csv");
        scratch.stdout(&["report", "run"]);
        assert!(scratch.stdout(&["export", "run", "--format", "csv"]).starts_with("name,value"));
        assert_eq!(scratch.json(&["resume", "run", "--games", "40"])["tuning_games"], 40);
        assert!(scratch.read("run/generations.csv").starts_with(&logged), "{optimiser}");
    }
}

#[test]
fn format_1_configs_weights_and_books_open() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json(&["check", &format!("{FORMAT_1}/config.toml")])["weights"], 3);
    let weights =
        scratch.stdout(&["export", &format!("{FORMAT_1}/weights.json"), "--format", "uci"]);
    assert_eq!(weights, "setoption name rook_eg value 990\nsetoption name horse_mg value 420\n");
    let moves = scratch.json(&["book", "probe", &format!("{FORMAT_1}/xiangqi.book")]);
    assert!(moves.as_array().unwrap().iter().any(|entry| entry["move"] == "h2e2"), "{moves}");
}
