//! An engine is tuned and judged at a real speed, and only in the weights that act there.

use serde_json::{Value, json};

use super::fake::{self, assert_holds};
use crate::support::{Scratch, words};

/// `Extra` is added to the depth that the engine is told. `Inert` does nothing, `Late` spoils the
/// rook from 400 nodes on, and `Patience` is slept on a clock, where the engine otherwise hurries.
const HOOKS: &str = r#"
    uci) for name in Extra Inert Late Patience; do
             echo "option name $name type spin default 0 min 0 max 1" >&3; done ;;
    'setoption name Extra '*) extra=${line##* }; continue ;;
    'setoption name Inert '*) continue ;;
    'setoption name Late '*) late=${line##* }; continue ;;
    'setoption name Patience '*) patience=${line##* }; continue ;;
    'go depth '*) line="go depth $((${line##* } + ${extra:-0}))" ;;
    'go nodes '*) [ "${line##* }" -ge 400 ] && [ "$late" = 1 ] && line='go nodes 20' ;;
    'go wtime '*) [ "$patience" = 1 ] && sleep 0.2; line='go depth 1' ;;"#;

const HORSE: &str = "{ name = 'horse_mg', start = 420, min = 260, max = 600 }";

/// A config with these top-level keys, which tunes the horse and the named switches.
fn with_switches(keys: &str, names: &[&str]) -> Scratch {
    let scratch = fake::with_player(HOOKS, "");
    let switch = |name| format!(", {{ name = '{name}', start = 0, min = 0, max = 1 }}");
    let weights = String::from_iter(names.iter().map(switch));
    let config = format!(
        "game = 'xiangqi'\nga.learn = false\ncurve.points = 0\n{keys}\n\
         parameter = [{HORSE}{weights}]\n[engine]\n{}",
        fake::command()
    );
    scratch.write("c.toml", config);
    scratch
}

fn weights(scratch: &Scratch) -> Value {
    serde_json::from_str::<Value>(&scratch.read("run/weights.json")).unwrap()["weights"].take()
}

#[test]
fn searching_more_at_a_fixed_depth_is_no_gain() {
    let keys =
        "games = 60\nverdict = { games = 60, step_games = 0 }\nadjudication.resign_score = 400";
    let scratch = with_switches(keys, &["Extra"]);
    let verdict = scratch.json(&words("tune c.toml --out run --target depth=1"));
    assert!(
        weights(&scratch)["Extra"] == 1 && verdict["elo_low"].as_f64() > Some(0.0),
        "{verdict}"
    );
    assert_eq!(verdict["verdict"], "no gain shown");
    let nodes = |side: usize| verdict["nodes_per_move"][side].as_f64().unwrap();
    assert!(verdict["winner_searched_more"] == true && nodes(0) > 2.0 * nodes(1), "{verdict}");
    let said = scratch.stdout(&["resume", "run"]);
    assert_holds(&said, &["searched clearly more", "ms with the tuned weights"]);
}

#[test]
fn a_ladder_of_depths_serves_only_weights_that_leave_the_searchs_size_alone() {
    let keys = "sparring.depth = [1, 2]\nadjudication.max_plies = 4";
    let free = with_switches(keys, &["Extra"]);
    let cost = free.json(&words("check c.toml --target nodes=2000"));
    assert_eq!(cost["ladder"], json!(["1000 nodes", "2000 nodes"]));
    let fair = fake::with_player("'go wtime '*) line='go depth 1' ;;", "");
    let weight = "{ name = 'horse_mg', start = 420, min = 419, max = 421 }";
    let engine = fake::command();
    fair.write(
        "c.toml",
        format!(
            "game = 'xiangqi'\nga.learn = false\n{keys}\nparameter = [{weight}]\n[engine]\n{engine}"
        ),
    );
    let cost = fair.json(&["check", "c.toml"]);
    assert_eq!(cost["ladder"], json!(["depth 1", "depth 2"]));
    assert_eq!(cost["target"], "clock 1+0.01");
}

#[test]
fn an_engine_that_ignores_node_limits_climbs_in_time() {
    let scratch = fake::with_config("go*) line='go depth 1' ;;", "rook_mg", [900, 700, 1400]);
    scratch.write("tune.toml", scratch.read("tune.toml").replace("target = 'depth=1'", ""));
    let ladder = json!(["2 ms", "4 ms", "7 ms", "13 ms", "clock 1+0.01"]);
    assert_eq!(scratch.json(&["check", "tune.toml"])["ladder"], ladder);
}

#[test]
fn a_weight_is_held_until_the_rung_on_which_it_acts() {
    let keys = "games = 60\nsparring.rungs = ['nodes=200', 'nodes=400', '1+0.01']\n\
        verdict = { games = 2, step_games = 0 }\nadjudication.max_plies = 16";
    let scratch = with_switches(keys, &["Inert", "Late", "Patience"]);
    let (stdout, stderr) = scratch.exits(0, &words("tune c.toml --out run --json"));
    assert_holds(&stderr, &["until 400 nodes, where they begin to act: `Late`", "start: `Inert`"]);
    let verdict: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((&verdict["inert"], &verdict["limit"]), (&json!(["Inert"]), &json!("clock 1+0.01")));
    assert!(verdict["ms_per_move"][1].as_f64() > Some(0.0), "{verdict}");
    assert_eq!(weights(&scratch)["Inert"], 0);

    let generations = scratch.read("run/generations.csv");
    let limits = Vec::from_iter(generations.lines().map(|row| row.split(',').nth(3).unwrap()));
    let members = scratch.read("run/individuals.csv");
    let first_varied = |from_end: usize| {
        let row = members.lines().find(|row| row.rsplit(',').nth(from_end) == Some("1"))?;
        Some(limits[row.split(',').next()?.parse::<usize>().ok()?])
    };
    assert_eq!([2, 1, 0].map(first_varied), [None, Some("400 nodes"), Some("clock 1+0.01")]);
}

/// Which of five switches are found inert, if the engine searches deeper on this shell `condition`.
fn inert_switches(condition: &str) -> Value {
    let hooks = r#"uci) for name in A B C D E; do
            echo "option name $name type spin default 0 min 0 max 1" >&3; done ;;
        'setoption name A '*) a=${line##* }; continue ;;
        'setoption name E '*) e=${line##* }; continue ;;
        'setoption name '[BCD]' '*) continue ;;
        go*) CONDITION && line='go depth 2' ;;"#;
    let scratch = fake::with_config(&hooks.replace("CONDITION", condition), "A", [0, 0, 1]);
    let others = ["B", "C", "D", "E"]
        .map(|name| format!("\n[[parameter]]\nname = '{name}'\nstart = 0\nmin = 0\nmax = 1"));
    scratch.write("tune.toml", scratch.read("tune.toml") + &others.concat());
    scratch.json(&["check", "tune.toml"])["inert"].take()
}

#[test]
fn weights_that_act_only_together_are_found_among_inert_ones() {
    assert_eq!(inert_switches("[ $a$e = 11 ]"), json!(["B", "C", "D"]));
}

#[test]
fn one_odd_search_does_not_make_inert_weights_act() {
    let odd_once = "{ [ $a = 1 ] || { [ $e = 1 ] && once; }; }";
    assert_eq!(inert_switches(odd_once), json!(["B", "C", "D", "E"]));
}

#[test]
fn an_engine_cannot_live_on_the_time_margin() {
    let scratch = fake::with_player("go*) sleep 0.03; line='go depth 1' ;;", "clock = '0+0.001'");
    let faults = |more: &[&str]| {
        let flags = [&fake::MATCH[..], &["--pairs", "1", "--max-plies", "16"], more].concat();
        scratch.json(&flags)["faults"][0].take()
    };
    assert_eq!(faults(&[]), json!({ "loss_on_time": 2 }));
    assert_eq!(faults(&["--time-margin", "1000"]), json!({}));
}

#[test]
fn a_run_whose_weights_go_in_a_file_is_a_player() {
    let hooks = r#"uci) echo 'option name File type string default <empty>' >&3 ;;
        'setoption name File '*) read -r value name <"${line#* value }"; echo "$value" >>sent
            line="setoption name horse_mg value $value" ;;"#;
    let scratch = fake::with_config(hooks, "Knight", [260, 260, 600]);
    let config = scratch.read("tune.toml").replace("[engine]", "[engine]\nweights_option = 'File'");
    scratch.write("tune.toml", config);
    scratch.exits(0, &fake::TUNE);
    scratch.write("run/weights.json", r#"{"weights": {"Knight": 555}}"#);
    scratch.write("sent", "");
    let result =
        scratch.json(&words("match run:run run:run,weights=start --pairs 1 --max-plies 12"));
    assert_eq!((&result["games"], &result["faults"]), (&json!(2), &json!([{}, {}])));
    let sent =
        std::collections::BTreeSet::from_iter(scratch.read("sent").lines().map(String::from));
    assert_eq!(Vec::from_iter(sent), ["260", "555"]);
}
