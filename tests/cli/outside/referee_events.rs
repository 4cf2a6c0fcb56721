//! A referee's runs as players.

use super::fake::assert_holds;
use crate::support::{Scratch, words};

/// Each point of `x` adds 0.01 to the score, and the seed up to 0.04 either way. It logs its requests.
const REFEREE: &str = r#"while read -r line; do
    echo "$line" >>heard
    a=${line#*x\":}; b=${a#*x\":}; seed=${b#*seed\":}; seed=${seed%%[!0-9]*}
    mean=$((46 + ${a%%[!0-9]*} - ${b%%[!0-9]*}))
    echo "{\"scores\": [0.$((mean + seed % 9)), 0.$((mean + seed / 9 % 9))], \"games\": [$seed, -$seed]}"
done"#;

/// Runs `a`, `b` and `c`, whose `x` are 5, 10 and 20. A run's config and weights are all that a player needs.
fn with_runs(referee: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("referee.sh", referee);
    for (run, x) in [("a", 5), ("b", 10), ("c", 20)] {
        std::fs::create_dir(scratch.path(run)).unwrap();
        scratch.write(&format!("{run}/config.toml"), config("referee.directory = '..'"));
        scratch.write(&format!("{run}/weights.json"), format!(r#"{{"weights": {{"x": {x}}}}}"#));
    }
    scratch
}

fn config(keys: &str) -> String {
    format!(
        "game = 'referee'\ngames = 40\ncurve.points = 0\nverdict.games = 4\nsparring.depth = 2\n{keys}
        referee.command = ['sh', 'referee.sh']\nparameter = [{{ name = 'x', start = 0, min = 0, max = 30 }}]"
    )
}

#[test]
fn a_match_counts_margins_exactly_and_resumes_to_the_same_result() {
    let scratch = with_runs(REFEREE);
    let whole = scratch.json(&words("match run:b run:b,weights=start --pairs 200"));
    // A score of 0.6 is 70.4 Elo.
    assert!((whole["elo"].as_f64().unwrap() - 70.4).abs() < 3.0, "{whole}");
    assert!(whole["wins"] == 400 && whole["repeatable"] == true && whole["warnings"][0].is_null());
    assert_holds(&scratch.read("heard"), &[r#"{"a":{"x":10},"b":{"x":0},"#, r#""depth":2}"#]);

    scratch.stdout(&words("match run:b run:b,weights=start --pairs 30 --out m"));
    scratch.write("referee.sh", format!("{REFEREE}\n# another"));
    scratch.refuses(&words("resume m --pairs 200"), &["`[referee]`", "--rebuilt"]);
    scratch.write("referee.sh", REFEREE);
    assert_eq!(scratch.json(&words("resume m --pairs 200")), whole);
}

#[test]
fn a_test_decides_and_a_tournament_rates_runs_and_files() {
    let scratch = with_runs(REFEREE);
    assert_eq!(scratch.json(&words("match run:b run:a --sprt 0,20"))["sprt"], "H1");
    assert_eq!(scratch.json(&words("match run:a run:b --sprt 0,20"))["sprt"], "H0");
    scratch.write("w.csv", "x,15\n");
    let line = "tournament run:a run:b run:a,weights=w.csv,name=file --anchor run:a --pairs 50";
    let rated = scratch.json(&words(line));
    for (place, (name, elo)) in [("file", 70.0), ("run:b", 35.0)].into_iter().enumerate() {
        let [low, high] = ["elo_low", "elo_high"].map(|end| rated[place][end].as_f64().unwrap());
        assert!(rated[place]["player"] == name && low > elo - 8.0 && high < elo + 8.0, "{rated}");
    }
}

#[test]
fn an_experiment_varies_the_limit_of_both_sides() {
    let scratch = with_runs(REFEREE);
    let table = "[[match]]\na = 'run:c'\nb = 'run:a'\ndepth = [1, 3]";
    scratch.write("e.toml", format!("game = 'referee'\ngames = 20\n{table}"));
    let cells = scratch.json(&words("experiment e.toml --out e"));
    assert!(cells[1]["wins"] == 20 && cells[1]["distinct_games"] == 20, "{cells}");
    assert_holds(&scratch.read("heard"), &[r#""depth":1}"#, r#""depth":3}"#]);
}

#[test]
fn another_run_spars_and_may_not_change_between_sittings() {
    let scratch = with_runs(REFEREE);
    scratch.write("t.toml", config("optimiser = 'ga-textbook'\nsparring.player = 'run:c'"));
    scratch.stdout(&words("tune t.toml --out run"));
    assert!(scratch.read("heard").matches(r#""b":{"x":20}"#).count() >= 10);
    scratch.write("c/weights.json", r#"{"weights": {"x": 21}}"#);
    scratch.refuses(&words("resume run --games 80"), &["sparring.player"]);
}

#[test]
fn a_referee_without_names_is_warned_of_and_one_without_chance_proves_nothing() {
    let nameless = REFEREE.replace(r#", \"games\": [$seed, -$seed]"#, "");
    let result = with_runs(&nameless).json(&words("match run:b run:a --pairs 5"));
    assert!(result["distinct_games"].is_null());
    assert_holds(&result["warnings"].to_string(), &["does not name its games"]);
    let fixed = with_runs(&nameless.replace("% 9", "% 1"));
    let result = fixed.json(&words("match run:c run:a --sprt 0,5"));
    assert!(result["counted_games"] == 2 && result["sprt"].is_null(), "{result}");
}

#[test]
fn what_a_referee_cannot_do_is_refused() {
    let scratch = with_runs(REFEREE);
    scratch.refuses(&words("match run:a greedy"), &["`greedy`", "run:DIR"]);
    scratch.refuses(&words("match run:a run:b --record g.pgn"), &["keeps their moves"]);
    assert_holds(&scratch.exits(1, &words("match run:a run:b,depth=1")).1, &["different limits"]);
    let own = scratch.read("b/config.toml");
    scratch.write("b/config.toml", own.replace("'referee.sh'", "'referee.sh', '--large'"));
    scratch.refuses(&words("match run:a run:b"), &["different referees"]);
    scratch.write("b/config.toml", own.replace("['sh', 'referee.sh']", "[]"));
    scratch.refuses(&words("match run:b run:b,weights=start"), &["a function", "`command`"]);
    assert_eq!(scratch.json(&words("match run:b run:a --pairs 1"))["games"], 2);
}
