//! The user's own referee program.

use std::collections::BTreeSet;

use serde_json::Value;

use super::fake::{TUNE, assert_holds};
use crate::support::{Scratch, words};

/// A referee that logs each request and draws every game, after running `hook`.
fn with_referee(hook: &str, keys: &str) -> Scratch {
    let scratch = Scratch::new();
    let script = format!(
        r#"while read -r line; do
            echo "$line" >>heard; pairs=$((pairs + 1))
            {hook}
            echo '{{"scores": [0.5, 0.5]}}'
        done"#
    );
    scratch.write("referee.sh", script);
    let config = format!(
        "game = 'referee'\ngames = 400\ncurve.points = 0\nverdict.games = 4\n{keys}
         referee.command = ['sh', 'referee.sh']
         parameter = [{{ name = 'n', start = 1, min = 0, max = 3 }}]"
    );
    scratch.write("tune.toml", config);
    scratch
}

fn requests(scratch: &Scratch) -> Vec<Value> {
    scratch.read("heard").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_two_sides_of_a_pair_never_round_to_the_same_integer() {
    for optimiser in ["spsa", "ga"] {
        let scratch = with_referee("", &format!("optimiser = '{optimiser}'"));
        scratch.exits(0, &TUNE);
        // The verdict follows, and it may well find that nothing has changed.
        let tuning = &requests(&scratch)[..200];
        assert!(tuning.iter().all(|request| request["a"]["n"].is_i64()));
        let alike = tuning.iter().filter(|request| request["a"] == request["b"]).count();
        assert_eq!(alike, 0, "{optimiser}");
    }
}

#[test]
fn later_batches_bring_new_openings() {
    let scratch = with_referee("", "");
    scratch.exits(0, &TUNE);
    let seeds: Vec<_> = requests(&scratch).iter().map(|request| request["seed"].as_u64()).collect();
    let seen = |seeds: &[Option<u64>]| seeds.iter().copied().collect::<BTreeSet<_>>();
    assert!(seen(&seeds[..40]).is_disjoint(&seen(&seeds[seeds.len() - 40..])));
}

#[test]
fn a_failing_referee_stops_the_run_which_can_then_be_resumed() {
    let sound = with_referee("", "");
    sound.exits(0, &TUNE);
    for (misdeed, fragment) in [
        ("echo Traceback >&2; exit 1", "Traceback"),
        ("sleep 900", "stalled"),
        ("echo '{\"scores\": [3, 0]}'", "{\"scores\": [3, 0]}"),
    ] {
        let hook = format!("[ $pairs = 90 ] && mkdir happened 2>/dev/null && {{ {misdeed}; }}");
        let scratch = with_referee(&hook, "referee.timeout = 2");
        assert_holds(&scratch.exits(1, &TUNE).1, &[fragment, "it was sent: {\"a\":{\"n\":"]);
        scratch.exits(0, &["resume", "run", "--threads", "1"]);
        assert_eq!(scratch.read("run/individuals.csv"), sound.read("run/individuals.csv"));
    }
}

#[test]
fn a_referee_that_does_not_repeat_itself_is_on_record_even_if_it_later_does() {
    let fickle = r#"[ -e mended ] || { echo "{\"scores\": [$((pairs % 2)), 0]}"; continue; }"#;
    let scratch = with_referee(fickle, "");
    assert_eq!(scratch.json(&["check", "tune.toml"])["repeatable"], false);
    scratch.exits(0, &TUNE);
    scratch.write("mended", "");
    let verdict = scratch.json(&["resume", "run", "--games", "500"]);
    assert_eq!(verdict["repeatable"], false);
    assert_holds(&verdict["warnings"].to_string(), &["two answers to the same request"]);
    assert_holds(&scratch.read("run/report.html"), &["two answers", "not checked for repeats"]);
    assert_eq!(scratch.json(&["tune", "tune.toml"])["repeatable"], true);
}

#[test]
fn a_stop_changes_neither_the_warnings_nor_the_test_of_a_finding() {
    // `a` wins on two of its three openings. The stop falls into the verdict's second match if the
    // games are named, and else among those with nudged weights.
    let named = (r#", \"games\": [$k, -$k]"#, 280, "in the curve, only");
    for (names, last_pair, fragment) in [named, ("", 330, "overturned")] {
        let answer = format!(
            r#"seed=${{line#*seed\":}}; k=$((${{seed%%[!0-9]*}} % 3 + 1))
            [ $pairs = {last_pair} ] && rm stop 2>/dev/null && exit
            echo "{{\"scores\": [$((k > 1)), $((k > 1))]{names}}}"; continue"#
        );
        let [whole, stopped] = [(); 2].map(|()| {
            let scratch = with_referee(&answer, "curve.games = 80");
            let config = scratch.read("tune.toml").replace("points = 0", "points = 1");
            let config =
                config.replace("games = 4\n", "games = 100\n").replace("max = 3", "max = 99");
            scratch.write("tune.toml", config);
            scratch
        });
        whole.exits(0, &TUNE);
        stopped.write("stop", "");
        stopped.exits(1, &TUNE);
        stopped.exits(0, &["resume", "run"]);
        assert_holds(&whole.read("run/verdict.json"), &[fragment]);
        assert_eq!(stopped.read("run/verdict.json"), whole.read("run/verdict.json"));
    }
}

/// The seconds of a run's generations, and the CPU seconds of their games.
fn seconds(scratch: &Scratch) -> [f64; 2] {
    let timings = scratch.read("run/timings.csv");
    let cell = |row: &str, column| row.split(',').nth(column).unwrap().parse::<f64>().unwrap();
    [1, 2].map(|column| timings.lines().skip(1).map(|row| cell(row, column)).sum())
}

#[test]
#[cfg(target_os = "linux")]
fn sleep_is_no_cpu_time_but_the_work_of_a_child_is() {
    // Each hook acts once, in the first generation. The shell's `times` knows what the second used.
    let once = |work| format!("[ $pairs = 30 ] && {{ {work}; }}");
    let sleeper = with_referee(&once("sleep 1"), "");
    sleeper.exits(0, &TUNE);
    let [elapsed, cpu] = seconds(&sleeper);
    assert!(elapsed > 1.0 && cpu < 0.5, "{cpu} of {elapsed}");

    let work = "(while [ $((turns += 1)) -lt 200000 ]; do :; done); times >used";
    let worker = with_referee(&once(work), "");
    worker.exits(0, &TUNE);
    let used = worker.read("used");
    let used: f64 = used.lines().nth(1).unwrap().split(['m', 's']).nth(1).unwrap().parse().unwrap();
    assert!(used > 0.02 && seconds(&worker)[1] > used - 0.02, "{used}: {:?}", seconds(&worker));
}

#[test]
fn tables_and_pictures_leave_out_a_cpu_time_that_is_not_known() {
    let scratch = with_referee("", "");
    let compare = "compare tune.toml --optimisers ga --seeds 1 --games 40 --out study";
    assert_holds(&scratch.stdout(&words(compare)), &["CPU s"]);
    let path = "study/trials/01-ga/seed-1/timings.csv";
    let mut rows = Vec::from_iter(scratch.read(path).lines().map(String::from));
    rows[1] = "1,0.5,,0.001".into();
    scratch.write(path, rows.join("\n") + "\n");
    assert!(!scratch.stdout(&["resume", "study"]).contains("CPU"));
    assert!(!scratch.read("study/report.html").contains("CPU s"));
    scratch.refuses(&words("plot study --x cpu"), &["not measured"]);
}

#[test]
fn hours_and_the_forecast_allow_for_nudged_weights() {
    let scratch = with_referee("", "");
    scratch.write("tune.toml", scratch.read("tune.toml").replace("verdict.games = 4", ""));
    let cost = scratch.json(&words("check tune.toml --hours 1"));
    let seconds = |name: &str| {
        let mut parts = cost["parts"].as_array().unwrap().iter();
        let part = parts.find(|part| part["name"].as_str().unwrap().contains(name));
        part.unwrap()["seconds"].as_f64().unwrap().round()
    };
    assert_eq!([seconds("the verdict"), seconds("nudged")], [288.0, 576.0]);
}

#[test]
#[ignore = "needs python3"]
fn the_example_referee_gains() {
    let config = concat!(env!("CARGO_MANIFEST_DIR"), "/configs/referee.toml");
    let verdict = Scratch::new().json(&["tune", config, "--games", "1000", "--out", "run"]);
    assert_eq!(verdict["verdict"], "gain", "{verdict}");
}

#[test]
fn a_study_passes_on_the_warnings_of_its_trials() {
    let scratch = with_referee(r#"echo '{"scores": [1, 1], "games": [1, 2]}'; continue"#, "");
    let study = ["compare", "tune.toml", "--optimisers", "ga", "--seeds", "2", "--out", "study"];
    let fragments = ["ga: 2 of 2 trials have warnings", "were distinct"];
    assert_holds(&scratch.json(&study)["warnings"].to_string(), &fragments);
    assert_holds(&scratch.read("study/report.html"), &fragments);
}
