//! Files stored by earlier releases must open in every later one. Never regenerate the fixtures.

use crate::support::Scratch;

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn with_run(fixture: &str) -> Scratch {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("run")).unwrap();
    for entry in std::fs::read_dir(format!("{FORMAT_1}/run-{fixture}")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        scratch.write(&format!("run/{name}"), std::fs::read(entry.path()).unwrap());
    }
    scratch
}

#[test]
fn a_stopped_format_1_ga_goes_on_from_its_answer() {
    let scratch = with_run("ga-stopped");
    let logged = ["generations", "individuals"].map(|log| scratch.read(&format!("run/{log}.csv")));
    let (_, notices) = scratch.exits(0, &["resume", "run"]);
    for key in ["ga.scale", "ga.slope", "ga.adapt"] {
        assert_eq!(notices.lines().filter(|line| line.contains(key)).count(), 1, "{notices}");
    }
    let generations = scratch.read("run/generations.csv");
    assert!(generations.starts_with(&logged[0]));
    let individuals = scratch.read("run/individuals.csv");
    assert_eq!(
        individuals.lines().filter(|row| row.starts_with("1,")).count(),
        logged[1].lines().count() - 1
    );
    // The answer was 931, 482, 968, 88, so the first new members mirror each other around it.
    let second = |row: &str| row.rsplit(',').nth(2).unwrap().parse::<f64>().unwrap();
    let rivals = individuals.lines().filter(|row| row.starts_with("2,")).take(2);
    assert!((rivals.map(second).sum::<f64>() / 2.0 - 482.0).abs() <= 1.0, "{individuals}");
}

#[test]
fn format_1_runs_of_every_optimiser_are_reported_and_extended() {
    for optimiser in ["ga", "ga-textbook", "spsa", "cmaes", "texel"] {
        let scratch = with_run(optimiser);
        let logged = scratch.read("run/generations.csv");
        scratch.stdout(&["report", "run"]);
        assert!(scratch.stdout(&["export", "run", "--format", "csv"]).starts_with("name,value"));
        assert_eq!(scratch.json(&["resume", "run", "--games", "40"])["tuning_games"], 40);
        assert!(scratch.read("run/generations.csv").starts_with(&logged), "{optimiser}");
    }
}

#[test]
fn a_format_1_run_resumes_with_idle_keys_and_resaved_logs() {
    let scratch = with_run("spsa");
    let config = scratch.read("run/config.toml").replace("\"alphabeta", "\"alphabeta:depth=3");
    scratch.write("run/config.toml", config + "[ga]\npopulation = 8\n");
    let logged = scratch.read("run/individuals.csv");
    scratch.write("run/individuals.csv", logged.replace(',', ";").replace('\n', "\r\n"));
    let (_, notices) = scratch.exits(0, &["resume", "run", "--games", "24"]);
    assert!(notices.contains("`depth=3`") && notices.contains("no effect in `ga`"), "{notices}");
    assert!(scratch.read("run/individuals.csv").starts_with(&logged));
    scratch.stdout(&["resume", "run"]);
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
