//! Faults are told apart, counted and saved; a few lose games, and many stop the run.

use serde_json::{Value, json};

use super::fake::{self, MATCH, TUNE, assert_holds};
use crate::support::words;

/// The result and the warnings of one pair.
fn one_pair(hooks: &str, keys: &str) -> (Value, String) {
    let scratch = fake::with_player(hooks, keys);
    let (stdout, stderr) = scratch.exits(0, &[&MATCH[..], &["--pairs", "1", "--json"]].concat());
    (serde_json::from_str(&stdout).unwrap(), stderr)
}

#[track_caller]
fn loses_one_game(misdeed: &str, keys: &str, kind: &str, fragment: &str) {
    let (result, stderr) =
        one_pair(&format!("position*) deep && once && {{ {misdeed}; }} ;;"), keys);
    assert_eq!(result["faults"], json!([{ kind: 1 }, {}]), "{stderr}");
    assert!(result["games"] == 2 && result["losses"] != 0, "{result}");
    assert_holds(&stderr, &[fragment]);
}

#[test]
fn a_crash_shows_the_engines_last_words() {
    loses_one_game("echo assertion failed >&2; exit", "depth = 1", "crash", "assertion failed");
}

#[test]
fn an_engine_that_dies_under_a_node_limit_is_not_waited_for() {
    loses_one_game("kill $$; sleep 900", "nodes = 50\ntimeout = 900", "crash", "signal: 15");
}

#[test]
fn the_watchdog_ends_a_stall_at_fixed_depth() {
    loses_one_game("sleep 900", "depth = 1\ntimeout = 2", "stall", "within 2 s");
}

#[test]
fn an_illegal_move_is_shown() {
    loses_one_game("echo bestmove a0a0 >&3", "depth = 1", "illegal_move", "bestmove a0a0");
}

#[test]
fn an_engine_that_thinks_until_it_is_stopped_loses_on_time() {
    let hooks = "position*) deep && once && hold=1 ;;
                 go*) [ \"$hold\" ] && continue; line='go depth 1' ;;
                 stop) line='go depth 1' ;;";
    let (result, _) = one_pair(hooks, "ms = 500");
    assert_eq!(result["faults"], json!([{ "loss_on_time": 1 }, {}]));
    assert_eq!(result["repeatable"], false);
}

#[test]
fn an_engine_that_thinks_the_game_is_over_is_asked_again_without_the_history() {
    let hooks = "position*) deep && over=1 || over= ;;
                 go*) [ \"$over\" ] && echo nobestmove >&3 && continue ;;";
    assert_eq!(one_pair(hooks, "depth = 1").0["faults"], json!([{}, {}]));
}

#[test]
fn floods_on_both_streams_change_nothing() {
    let flood = "head -c 3000000 /dev/zero | tee /dev/fd/3 >&2; echo >&3
                 yes info string noise | head -n 20000 >&3";
    let (flooded, _) =
        one_pair(&format!("position*) deep && once && {{ {flood}; }} ;;"), "depth = 1");
    assert_eq!(flooded, one_pair("", "depth = 1").0);
}

#[test]
fn many_faults_stop_a_match() {
    let scratch = fake::with_player("position*) deep && exit ;;", "depth = 1");
    let (stdout, stderr) = scratch.exits(1, &MATCH);
    assert_eq!(stdout, "");
    assert_holds(&stderr, &["too many faults", "crash"]);
}

#[test]
fn faults_in_a_run_are_saved_and_no_unplayed_generation_is_counted() {
    let scratch =
        fake::with_config("go*) [ -e run/config.toml ] && exit ;;", "rook_mg", [900, 700, 1400]);
    assert_holds(
        &scratch.exits(1, &[&TUNE[..], &["--games", "1000"]].concat()).1,
        &["too many faults"],
    );
    let saved = scratch.read("run/faults.jsonl");
    assert_holds(saved.lines().next().unwrap(), &["\"crash\"", "\"rook_mg\":", "\"moves\":[\""]);
    assert_eq!(scratch.read("run/generations.csv").lines().count(), 1, "only the header");
    assert!(!scratch.path("run/verdict.json").exists());
}

#[test]
fn moves_that_overrun_a_fixed_time_are_reported() {
    let scratch = fake::with_player("position*) deep && once && sleep 0.3 ;;", "ms = 5");
    let flags = ["--pairs", "1", "--resign-score", "300", "--json"];
    let (stdout, stderr) = scratch.exits(0, &[&MATCH[..], &flags].concat());
    let time = &serde_json::from_str::<serde_json::Value>(&stdout).unwrap()["time"];
    assert!(time[0]["longest_ms"].as_f64() >= Some(300.0) && time[1]["overruns"] == 0, "{time}");
    assert!(stderr.contains("@fake.toml overran its time"), "{stderr}");
}

#[test]
fn a_faulty_player_stops_nobody_else_and_can_be_dropped() {
    let scratch = fake::with_player("position*) deep && exit ;;", "depth = 1");
    let players = "@fake.toml,name=shaky greedy random --pairs 10 --max-plies 40";
    let (rated, warnings) =
        scratch.exits(0, &words(&format!("tournament --game xiangqi {players} --out cup --json")));
    assert_holds(&warnings, &["too many faults", "go on without `shaky`"]);
    let row = |rated: &Value, name: &str| {
        rated.as_array().unwrap().iter().find(|row| row["player"] == name).cloned()
    };
    let shaky = row(&serde_json::from_str(&rated).unwrap(), "shaky").unwrap();
    assert!(shaky["faults"]["crash"].as_u64() > Some(5) && shaky["games"].as_u64() < Some(40));
    let state = || {
        let result: Value = serde_json::from_str(&scratch.read("cup/result.json")).unwrap();
        result["status"]["state"].clone()
    };
    assert_eq!(state(), "stopped");

    std::fs::remove_file(scratch.path("fake.toml")).unwrap();
    scratch.refuses(&words("resume cup --drop shakey"), &["did you mean `shaky`"]);
    let rated = scratch.json(&words("resume cup --drop shaky"));
    assert!(row(&rated, "shaky").is_none() && row(&rated, "greedy").unwrap()["games"] == 20);
    assert_eq!(state(), "finished");
    assert_holds(&scratch.read("cup/report.html"), &["was dropped"]);
    scratch.refuses(&words("resume cup --drop greedy"), &["no two players would meet"]);
}
