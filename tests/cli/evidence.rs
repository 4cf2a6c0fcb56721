//! Claims that the games do not support are not made.

use crate::support::{EVOPLY, Scratch};

/// A game of it is over in two plies, so there are very few.
const ENDING: &str = "111111111100\n";

#[test]
fn a_test_on_one_opening_stops_undecided() {
    let scratch = Scratch::new();
    scratch.write("one.epd", "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b\n");
    for depth in [1, 2] {
        let command = format!("command = ['{EVOPLY}', 'engine', '--game', 'xiangqi']");
        scratch.write(&format!("{depth}.toml"), format!("{command}\ndepth = {depth}"));
    }
    let players = ["match", "--game", "xiangqi", "@2.toml", "@1.toml", "--resign-score", "100"];
    let flags = ["--openings", "one.epd", "--sprt", "0,50", "--json"];
    let (stdout, stderr) = scratch.exits(0, &[&players[..], &flags].concat());
    let result: serde_json::Value = serde_json::from_str(&stdout).unwrap();
    assert!(result["sprt"].is_null() && stderr.contains("ran out"), "{stdout}{stderr}");
    assert_eq!([&result["distinct_games"], &result["counted_games"]], [2, 2]);
}

#[test]
fn an_experiment_counts_repeats_once_and_leaves_an_open_interval_open() {
    let scratch = Scratch::new();
    scratch.write("one.txt", ENDING);
    let table = "[[match]]\na = 'greedy'\nb = 'solver'";
    scratch.write("few.toml", format!("game = 'dots:2x2'\nopenings = 'one.txt'\n{table}"));
    let row = &scratch.json(&["experiment", "few.toml"])[0];
    assert!(
        row["elo_low"].as_f64().unwrap() < -200.0 && row["games"].as_u64() < Some(100),
        "{row}"
    );
    scratch.write("sweep.toml", "game = 'dots'\ngames = 8\n[[match]]\na = 'greedy'\nb = 'random'");
    let table = scratch.stdout(&["experiment", "sweep.toml"]);
    assert!(table.contains("to +inf") && !table.contains("4000"), "{table}");
}

#[test]
fn weights_without_effect_are_rarely_a_gain_on_four_openings() {
    let scratch = Scratch::new();
    let book = [0, 4, 13, 17].map(|edge| format!("{:024b}\n", 1 << edge));
    scratch.write("book.txt", book.concat());
    scratch.write(
        "c.toml",
        "game = 'dots:3x3'\ngames = 8\nopenings = 'book.txt'\nsparring.depth = 1\ncurve.points = 0\n\
         verdict.games = 60\nweights.tune = ['network_1_box_lead', 'network_2_phase']",
    );
    scratch.stdout(&["compare", "c.toml", "--optimisers", "ga", "--seeds", "60", "--out", "out"]);
    let trials = scratch.read("out/trials.csv");
    let low = |row: &str| row.split(',').nth(3).unwrap().parse::<f64>().unwrap();
    assert!(trials.lines().skip(1).filter(|row| low(row) > 0.0).count() <= 3, "{trials}");
    assert!(scratch.stdout(&["tune", "c.toml"]).contains("rests on 1 opening"));
}

#[test]
fn near_copies_of_one_opening_are_no_verdict() {
    let scratch = Scratch::new();
    scratch.write("book.txt", "111100000000\n000011110000\n110011000000\n101010100000\n");
    scratch
        .write("c.toml", "game = 'dots:2x2'\ngames = 8\nopenings = 'book.txt'\ncurve.points = 0");
    let verdict = scratch.json(&["tune", "c.toml"]);
    assert_eq!([&verdict["openings"], &verdict["games"]], [1, 2], "{verdict}");
}

#[test]
fn openings_are_called_unseen_only_if_they_were() {
    for (book, unseen) in [(ENDING, false), ("100000000000\n110000000000\n", true)] {
        let scratch = Scratch::new();
        scratch.write("book.txt", book);
        scratch.write(
            "c.toml",
            "game = 'dots:2x2'\ngames = 8\nopenings = 'book.txt'\ncurve.points = 0",
        );
        assert_eq!(scratch.json(&["tune", "c.toml"])["unseen"], unseen);
        assert_eq!(scratch.read("runs/c/report.html").contains("never saw"), unseen);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_referee_that_ignores_its_seed_proves_nothing_but_a_sweep_does() {
    // The higher weight wins; between equals, the seed's last digit decides or nothing does.
    for (equals, verdict) in [("s='0.5, 0.5'", "no gain shown"), ("s=\"$(($3 % 2)), 0\"", "gain")] {
        let scratch = Scratch::new();
        let script = format!(
            r#"IFS='{{}}":,abnsedpth'; set -f
            while read -r line; do
                set -- $line; IFS=' '; set -- $*; IFS='{{}}":,abnsedpth'
                if [ $1 -gt $2 ]; then s='1, 1'; elif [ $1 -lt $2 ]; then s='0, 0'; else {equals}; fi
                echo "{{\"scores\": [$s]}}"
            done"#
        );
        scratch.write("referee.sh", script);
        scratch.write(
            "c.toml",
            "game = 'referee'\ngames = 100\ncurve.points = 0\nreferee.command = ['sh', 'referee.sh']\n\
             parameter = [{ name = 'n', start = 10, min = 0, max = 100 }]",
        );
        let (stdout, stderr) = scratch.exits(0, &["tune", "c.toml"]);
        assert!(stdout.starts_with(&format!("Verdict: {verdict},")), "{stdout}");
        assert_eq!(stderr.contains("every `seed`"), verdict != "gain", "{stderr}");
    }
}

#[test]
fn a_target_is_not_reached_before_the_first_measurement() {
    let scratch = Scratch::new();
    scratch.write("s.toml", "game = 'surface'\ngames = 2000\nsurface.weights = 2");
    let flags = ["--optimisers", "ga", "--seeds", "1", "--target", "1", "--out", "out"];
    let summary = scratch.json(&[&["compare", "s.toml"], &flags[..]].concat());
    let games = &summary["variants"][0]["games_to_target"];
    assert!(scratch.read("out/curves.csv").contains(&format!("ga,1,{games},")), "{summary}");
}

#[test]
fn a_comparison_locks_its_folder() {
    let scratch = Scratch::new();
    scratch.write("s.toml", "game = 'surface'\ngames = 20");
    std::fs::create_dir(scratch.path("out")).unwrap();
    let lock = std::fs::File::create(scratch.path("out/.lock")).unwrap();
    lock.lock().unwrap();
    scratch
        .refuses(&["compare", "s.toml", "--optimisers", "ga", "--out", "out"], &["another evoply"]);
}

#[test]
fn a_first_repetition_is_no_mate() {
    let position = "3aka3/4n4/9/9/9/9/9/2C6/2r6/4KA3 w";
    let args =
        ["analyse", "--game", "xiangqi", "--position", position, "--player", "alphabeta:depth=12"];
    let text = Scratch::new().stdout(&args);
    assert!(text.contains("depth 12") && !text.contains("wins in"), "{text}");
}
