//! Matches that are resumed in another place.

use serde_json::Value;

use crate::support::{Scratch, words};

const MATCH: &str =
    "match --game xiangqi alphabeta:depth=1,weights=w.csv,name=a greedy --max-plies 30";

/// A scratch folder with a stopped match in `old/runs/m`, and the result of four pairs.
fn begun(flags: &str) -> (Scratch, Value) {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("old/runs")).unwrap();
    scratch.write("old/w.csv", "name,value\nhorse_mg,2000\n");
    scratch.write("old/o.pgn", "1. h2e2 *\n1. b2e2 *\n1. c3c4 *\n1. g3g4 *\n");
    let play = |rest: &str| {
        let line = format!("{MATCH} {rest} --json");
        let output =
            scratch.command(&words(&line)).current_dir(scratch.path("old")).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
    };
    let _: Value = play(&format!("{flags} --pairs 2 --out runs/m"));
    let whole = play(&format!("{} --pairs 4", flags.split("--record").next().unwrap()));
    (scratch, whole)
}

fn rename(scratch: &Scratch, from: &str, to: &str) {
    std::fs::rename(scratch.path(from), scratch.path(to)).unwrap();
}

fn games_in(scratch: &Scratch, file: &str) -> usize {
    scratch.read(file).matches("[Round ").count()
}

#[test]
fn a_match_moves_with_its_project() {
    let (scratch, whole) = begun("--openings o.pgn --record g.pgn");
    rename(&scratch, "old", "new");
    assert_eq!(scratch.json(&words("resume new/runs/m --pairs 4")), whole);
    assert_eq!(games_in(&scratch, "new/g.pgn"), 8);
    scratch.write("new/w.csv", "name,value\nhorse_mg,300\n");
    scratch.refuses(&words("resume new/runs/m"), &["have changed"]);
}

#[test]
fn a_match_moves_alone_and_leaves_its_files_in_use() {
    let (scratch, whole) = begun("--record g.pgn");
    rename(&scratch, "old/runs/m", "m");
    assert_eq!(scratch.json(&words("resume m --pairs 4")), whole);
    assert_eq!(games_in(&scratch, "old/g.pgn"), 8);
}

#[test]
fn a_match_outlives_its_project() {
    for (record, games) in [("runs/m/g.pgn", 8), ("g.pgn", 4)] {
        let (scratch, whole) = begun(&format!("--record {record}"));
        rename(&scratch, "old/runs/m", "m");
        std::fs::remove_dir_all(scratch.path("old")).unwrap();
        assert_eq!(scratch.json(&words("resume m --pairs 4")), whole);
        assert_eq!(games_in(&scratch, "m/g.pgn"), games);
    }
}

#[test]
fn a_record_that_cannot_be_written_leaves_the_folder_free() {
    let (scratch, line) = (Scratch::new(), "match --game dots:2x2 greedy random --pairs 1 --out m");
    scratch.refuses(&words(&format!("{line} --record nowhere/g.txt")), &["does not exist"]);
    assert_eq!(scratch.json(&words(line))["games"], 2);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_run_and_a_study_move_with_their_project() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("old")).unwrap();
    let referee = r#"while read -r line; do seed=${line#*seed\":}; seed=${seed%%[!0-9]*}
        echo "{\"scores\": [$((seed % 2)), $((seed / 2 % 2))]}"; done"#;
    scratch.write("old/referee.sh", referee);
    let small = "games = 20\ncurve.points = 0\nverdict.games = 4\n";
    let weight = "parameter = [{ name = 'x', start = 1, min = 0, max = 9 }]";
    let config =
        format!("game = 'referee'\n{small}referee.command = ['sh', 'referee.sh']\n{weight}");
    scratch.write("old/referee.toml", config);
    scratch.write("old/o.pgn", "1. h2e2 *\n1. b2e2 *\n1. c3c4 *\n1. g3g4 *\n");
    scratch.write("old/w.csv", "name,value\nhorse_mg,2000\n");
    let sparring = "sparring = { depth = 1, player = 'alphabeta:weights=w.csv' }";
    let config = format!(
        "game = 'xiangqi'\n{small}{sparring}\nopenings = 'o.pgn'\nadjudication.max_plies = 9"
    );
    scratch.write("old/board.toml", config);
    scratch.stdout(&words("tune old/referee.toml --out old/runs/referee"));
    scratch.stdout(&words("tune old/board.toml --out old/runs/board"));
    scratch
        .stdout(&words("compare old/referee.toml --optimisers ga --seeds 1 --out old/runs/study"));

    rename(&scratch, "old", "new");
    for run in ["referee", "board"] {
        let verdict = scratch.json(&words(&format!("resume new/runs/{run} --games 40")));
        assert_eq!(verdict["tuning_games"], 40);
    }
    scratch.stdout(&words("resume new/runs/study --seeds 2 --games 40"));
    rename(&scratch, "new", "newer");
    scratch.write("newer/referee.sh", format!("{referee}\n# another"));
    scratch.refuses(&words("resume newer/runs/referee --games 60"), &["--rebuilt"]);
}
