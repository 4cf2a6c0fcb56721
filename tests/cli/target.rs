//! Cheap rungs propose, the target decides, and a budget may be in hours.

use serde_json::{Value, json};

use crate::support::{Scratch, kill, spawn_until, words};

const SMALL_DOTS: &str = "game = 'dots:3x3'\ngames = 400\ncurve.points = 0\nverdict.games = 40\n";

fn with_config(config: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("c.toml", config);
    scratch
}

/// The true gain of each of 20 runs on a surface that misleads its cheap rungs, and its verdict.
fn on_a_moving_surface(deficit: f64, keys: &str) -> Vec<(f64, Value)> {
    let scratch = with_config(&format!(
        "game = 'surface'\ngames = 3000\ntarget = 'nodes=1600'\ncurve.points = 0\nlogs.members = 2\n{keys}\n\
         [surface]\nweights = 6\ndeficit = {deficit}\ndistance = {}\ndrift = 0.07",
        0.25 * (deficit / 200.0).sqrt()
    ));
    scratch.stdout(&words("compare c.toml --optimisers ga --seeds 20 --out study"));
    let trials =
        std::fs::read_dir(scratch.path("study")).unwrap().map(|entry| entry.unwrap().path());
    let mut folders = Vec::from_iter(trials.filter(|path| path.is_dir()));
    let mut runs = Vec::new();
    while let Some(folder) = folders.pop() {
        match std::fs::read_to_string(folder.join("verdict.json")) {
            Ok(text) => runs.push(serde_json::from_str::<Value>(&text).unwrap()),
            Err(_) => {
                folders.extend(folder.read_dir().into_iter().flatten().map(|it| it.unwrap().path()))
            }
        }
    }
    assert_eq!(runs.len(), 20);
    runs.into_iter().map(|run| (deficit - run["elo_left"].as_f64().unwrap(), run)).collect()
}

#[test]
fn the_target_stops_a_step_that_cheap_rungs_made_in_the_wrong_direction() {
    let harmed = |runs: &[(f64, Value)]| runs.iter().filter(|(gain, _)| *gain < -10.0).count();
    assert!(harmed(&on_a_moving_surface(5.0, "verdict.step_games = 0")) >= 15);
    let runs = on_a_moving_surface(5.0, "");
    assert!(harmed(&runs) <= 1);
    assert!(!runs.iter().any(|(gain, run)| *gain <= 0.0 && run["verdict"] == "gain"));
}

#[test]
fn the_target_keeps_a_step_that_helps() {
    let mean = |keys| on_a_moving_surface(200.0, keys).iter().map(|run| run.0).sum::<f64>() / 20.0;
    let (chosen, whole) = (mean(""), mean("verdict.step_games = 0"));
    assert!(whole > 50.0 && chosen > 0.9 * whole, "{chosen} against {whole}");
}

#[test]
fn each_rung_gets_the_same_cpu_time_and_the_last_is_the_target() {
    let scratch = with_config("game = 'surface'\ngames = 14000\ntarget = 'Nodes = 400'");
    let cost = scratch.json(&["check", "c.toml"]);
    let games = Vec::from_iter((0..3).map(|rung| cost["parts"][rung]["games"].clone()));
    assert_eq!(games, [8000, 4000, 2000]);
    assert!(cost["showable_gain"].as_f64() > Some(10.0), "{cost}");
    let verdict = scratch.json(&words("tune c.toml --out run --games 70"));
    assert_eq!((&verdict["limit"], &verdict["depth"]), (&json!("400 nodes"), &Value::Null));
    assert!(scratch.read("run/generations.csv").lines().last().unwrap().contains("400 nodes"));
}

#[test]
fn a_built_in_game_also_says_what_it_gains_at_equal_time() {
    let scratch = with_config(SMALL_DOTS);
    let said = scratch.stdout(&words("tune c.toml --out run"));
    assert!(said.contains("At equal time: ") && said.contains(" ms with the tuned"), "{said}");
    assert_eq!(scratch.stdout(&["resume", "run"]), said);
    assert!(scratch.read("run/report.html").contains("At equal time: "));
    let stored = scratch.read("run/verdict.json");
    assert!(stored.contains("nodes_per_move") && !stored.contains("ms"), "{stored}");
}

#[test]
fn a_run_is_a_player_with_its_tuned_or_its_starting_weights() {
    let scratch = with_config(&format!("{SMALL_DOTS}weights.start = 'zero'"));
    scratch.stdout(&words("tune c.toml --out run"));
    scratch.stdout(&words("export run --generation 0 --out start.json"));
    let pairs = |line: &str| scratch.json(&words(line))["pentanomial"].take();
    assert_eq!(
        pairs("match run:run run:run,weights=start --pairs 20"),
        pairs(
            "match --game dots:3x3 alphabeta:depth=2,weights=run alphabeta:depth=2,weights=start.json --pairs 20"
        ),
    );
    let rated = scratch.json(&words("tournament run:run,name=tuned,depth=1 random --pairs 10"));
    assert_eq!(rated[0]["player"], "tuned");
    scratch.refuses(&words("match --game xiangqi run:run greedy"), &["tuned dots:3x3"]);
    scratch.refuses(&words("match run:nowhere greedy"), &["nowhere", "no run here"]);
    scratch.refuses(&words("match greedy random"), &["--game"]);
}

#[test]
fn a_budget_of_hours_is_spent_over_sittings_and_ends_with_a_verdict() {
    let scratch = with_config("game = 'dots:3x3'\ngames = 2\ncurve.points = 1");
    let mut tune = scratch.command(&words("tune c.toml --out run --hours 0.001"));
    kill(spawn_until(&mut tune, &scratch.path("run/generations.csv"), 1));
    let config = scratch.read("run/config.toml");
    assert!(config.contains("hours = 0.001") && !config.contains("\ngames ="), "{config}");
    let games = |line: &str| {
        let verdict = scratch.json(&words(line));
        assert!(verdict["repeatable"] == false && verdict["games"].as_u64() > Some(0), "{verdict}");
        verdict["tuning_games"].as_u64().unwrap()
    };
    let first = games("resume run");
    assert!(first > 2);
    assert_eq!(games("resume run"), first);
    assert!(games("resume run --hours 0.0005") > first);
}

#[test]
fn hours_are_forecast_for_the_threads_that_play() {
    let usable_cores = |threads: u32| {
        let line = format!("check c.toml --hours 1 --threads {threads}");
        with_config("game = 'dots:3x3'").json(&words(&line))["usable_cores"].as_u64().unwrap()
    };
    // The population grows with the root of the pairs, so this is eight times as many on a quiet machine.
    assert!(usable_cores(64) > 2 * usable_cores(1));
}

#[test]
fn a_bad_target_or_budget_is_refused_with_its_place() {
    for (keys, fragments) in [
        ("target = 'fast'", &["line 2", "`fast` is no limit", "nodes=20000"][..]),
        ("target = 'nodes=0'", &["line 2", "from 1"]),
        ("target = 'depth=2'\nverdict.depth = 3", &["line 2", "keep `target`"]),
        ("hours = 0", &["line 2", "more than 0"]),
        ("hours = nan", &["line 2"]),
        ("hours = 1\ngames = 10", &["both budgets"]),
        ("adjudication.time_margin = 5000", &["line 2", "at most 1000"]),
    ] {
        with_config(&format!("game = 'dots'\n{keys}")).refuses(&["check", "c.toml"], fragments);
    }
    let scratch = with_config("game = 'dots'\nhours = 1");
    scratch.refuses(&words("compare c.toml --optimisers ga,spsa"), &["instead of `hours`"]);
}
