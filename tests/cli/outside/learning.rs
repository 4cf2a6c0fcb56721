//! The learner on outside programs: by their command, by probing, and by a referee's trace.

use super::fake::assert_holds;
use crate::support::{EVOPLY, Scratch};

/// `evoply engine` between two filters, with three weights of which the last never has an effect.
pub fn with_engine(input: &str, output: &str, keys: &str) -> Scratch {
    let scratch = Scratch::new();
    let engine = "\"$1\" engine --game xiangqi --player alphabeta:memory=1";
    let filter = |arms| {
        format!(
            "while IFS= read -r line; do case $line in {arms} esac; printf '%s\\n' \"$line\"; done"
        )
    };
    scratch.write("fake.sh", format!("{} | {engine} | {}", filter(input), filter(output)));
    let weights = [("horse_mobility_mg", -4, 30), ("rook_file_mobility", -2, 18), ("Seed", 0, 99)]
        .map(|(name, min, max)| {
            format!("{{ name = '{name}', start = 8, min = {min}, max = {max} }}")
        });
    let config = format!(
        "game = 'xiangqi'\ngames = 24\ntarget = 'depth=1'\ncurve.points = 0\nverdict = {{ games = 2, step_games = 0 }}\n\
         adjudication.max_plies = 40\nparameter = [{}]\n{keys}\n\
         [engine]\ncommand = ['sh', 'fake.sh', '{EVOPLY}']\nrestart = false\n",
        weights.join(", ")
    );
    scratch.write("c.toml", config);
    scratch
}

const NO_COMMAND: &str = "features) continue ;;";

fn learner(scratch: &Scratch) -> (String, String) {
    let (stdout, stderr) = scratch.exits(0, &["check", "c.toml", "--json"]);
    let cost: serde_json::Value = serde_json::from_str(&stdout).unwrap();
    (cost["learner"].as_str().unwrap().into(), stderr)
}

#[test]
fn the_command_and_probes_teach_the_same_on_any_number_of_threads() {
    for (input, source) in [("", "command"), (NO_COMMAND, "probe")] {
        let scratch = with_engine(input, "", "optimiser = 'td'");
        for threads in ["1", "3"] {
            scratch.stdout(&["tune", "c.toml", "--out", threads, "--threads", threads]);
        }
        assert_eq!(scratch.read("1/generations.csv"), scratch.read("3/generations.csv"));
        assert_holds(&scratch.read("1/config.toml"), &[&format!("features = \"{source}\"")]);
        let tuned: serde_json::Value =
            serde_json::from_str(&scratch.read("1/weights.json")).unwrap();
        let moved = |name: &str| tuned["weights"][name].as_i64().unwrap();
        assert!(moved("horse_mobility_mg") != 8 || moved("rook_file_mobility") != 8, "{tuned}");
        assert_eq!(moved("Seed"), 8);
    }
}

#[test]
fn check_names_the_weights_with_a_slope_and_the_features_that_are_wrong() {
    let (probed, _) = learner(&with_engine(NO_COMMAND, "", ""));
    assert_holds(
        &probed,
        &["slope: `horse_mobility_mg`, `rook_file_mobility`;", "population: `Seed`"],
    );
    assert_holds(&learner(&with_engine("", "", "")).0, &["0 of 3 features"]);
    let doubled = "'features '[-0-9]*) line=\"$line; rook_file_mobility 9\" ;;";
    let (summary, warnings) = learner(&with_engine("", doubled, ""));
    assert_holds(&summary, &["1 of 3 features"]);
    assert_holds(&warnings, &["disagree", ": `rook_file_mobility`\n"]);
}

#[test]
fn scores_that_cannot_teach_switch_the_learner_off_and_say_why() {
    for (output, why) in [
        ("info*) continue ;;", "no scores"),
        ("info*) line='info depth 1 score mate 9' ;;", "only mates"),
        ("info*) line=\"info depth 1 score cp $$\" ;;", "noisy"),
        ("info*) line='info depth 1 score cp 7' ;;", "no weight shows a slope"),
    ] {
        let (summary, warnings) = learner(&with_engine(NO_COMMAND, output, ""));
        assert_holds(&summary, &["off", why]);
        assert_holds(&warnings, &["the learner is off", why]);
    }
    let scratch = with_engine(NO_COMMAND, "info*) continue ;;", "ga.learn = true");
    scratch.refuses(&["check", "c.toml"], &["asked for", "no scores"]);
}

#[test]
fn a_bad_features_line_is_quoted_with_its_position() {
    let scratch = with_engine("", "features*) line='features 3; tempo' ;;", "");
    assert_holds(
        &scratch.exits(1, &["check", "c.toml"]).1,
        &["`features 3; tempo` in ", "lacks a name or a value"],
    );
}

#[test]
fn texel_studies_a_position_file_through_the_command() {
    let keys = "optimiser = 'texel'\nrecords = ['mine.epd']";
    let scratch = with_engine("", "", keys);
    // Red's rook has the freer file, and loses all the same.
    let position = |file: usize| {
        let rank = format!("{}R{}", file, 8 - file).replace('0', "");
        format!("2bakab1r/9/9/4p3p/9/{rank}/9/9/9/2BAKAB2 w - - c9 \"0-1\";\n")
    };
    scratch.write("mine.epd", [0, 1, 2, 3, 5, 6, 7].map(position).concat() + "9/9 w\n");
    let (_, warnings) = scratch.exits(0, &["tune", "c.toml", "--games", "2", "--out", "run"]);
    assert_holds(&warnings, &["7 new games or positions", "line 8"]);
    let weights = scratch.json(&["export", "run"])["weights"].take();
    assert!(weights["rook_file_mobility"].as_f64().unwrap() < 8.0, "{weights}");
    with_engine(NO_COMMAND, "", "optimiser = 'texel'")
        .refuses(&["check", "c.toml"], &["`features` command"]);
}

/// A referee whose `a` wins both games, in which `x` was `feature` for it, padded to `bytes`.
fn with_referee(feature: &str, bytes: usize) -> Scratch {
    let scratch = Scratch::new();
    let step = format!(r#"[{{"mover": "a", "score": 0, "features": {{{feature}}}}}]"#);
    scratch.write(
        "answer",
        format!("{{\"scores\": [1, 1],{} \"trace\": [{step}, {step}]}}\n", " ".repeat(bytes)),
    );
    let config = "game = 'referee'\ngames = 60\noptimiser = 'td'\ncurve.points = 0\nverdict.games = 2\n\
        referee = { command = ['sh', '-c', 'while read -r line; do cat answer; done'], trace = true }\n\
        parameter = [{ name = 'x', start = 0, min = -100, max = 100 }]";
    scratch.write("c.toml", config);
    scratch
}

#[test]
fn a_referees_trace_teaches_and_a_bad_one_is_placed() {
    let scratch = with_referee(r#""x": -1"#, 100_000);
    scratch.stdout(&["tune", "c.toml", "--out", "run"]);
    assert_holds(&scratch.read("run/weights.json"), &["\"x\": -"]);
    for (feature, bytes, fragments) in [
        (r#""y": 1"#, 0, ["line 1 of its output", "move 1 of game 1", "no weight `y`"]),
        (r#""x": 1"#, 9 << 20, ["the referee", "limit of 8 MB", "fewer moves"]),
    ] {
        assert_holds(&with_referee(feature, bytes).exits(1, &["tune", "c.toml"]).1, &fragments);
    }
    let featureless = with_referee("", 0);
    let (_, warnings) = featureless.exits(0, &["tune", "c.toml"]);
    assert_holds(&warnings, &["saw no feature"]);
    assert_holds(&featureless.read("runs/c/verdict.json"), &["saw no feature"]);
}
