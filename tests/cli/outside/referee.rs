//! The user's own referee program.

use std::collections::BTreeSet;

use serde_json::Value;

use super::fake::{TUNE, assert_holds};
use crate::support::Scratch;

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
#[ignore = "needs python3"]
fn the_example_referee_gains() {
    let config = concat!(env!("CARGO_MANIFEST_DIR"), "/configs/referee.toml");
    let verdict = Scratch::new().json(&["tune", config, "--games", "1000", "--out", "run"]);
    assert_eq!(verdict["verdict"], "gain", "{verdict}");
}
