//! Files stored by earlier releases must open in every later one. Never regenerate the fixtures.

use std::path::Path;

use crate::support::{Scratch, untimed, words};

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// A scratch folder with a copy of a fixture, as `run`.
fn with_folder(fixture: &str) -> Scratch {
    let scratch = Scratch::new();
    copy_folder(&Path::new(FORMAT_1).join(fixture), &scratch.path("run"));
    scratch
}

fn with_run(fixture: &str) -> Scratch {
    with_folder(&format!("run-{fixture}"))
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
    // The answer was 931, 482, 968, 88, so the new members lie around it.
    let second = |row: &str| row.rsplit(',').nth(2).unwrap().parse::<f64>().unwrap();
    let members =
        Vec::from_iter(individuals.lines().filter(|row| row.starts_with("2,")).map(second));
    assert!(
        members.len() > 2 && members.iter().all(|it| (it - 482.0).abs() <= 41.0),
        "{members:?}"
    );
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
fn a_format_1_run_goes_on_against_a_stronger_best_only_if_told_to() {
    let scratch = with_run("against-best");
    let logged = scratch.read("run/generations.csv");
    scratch.refuses(&words("resume run --games 24"), &["`sparring.player`", "--rebuilt"]);
    assert_eq!(scratch.json(&words("resume run --games 24 --rebuilt"))["tuning_games"], 24);
    assert!(scratch.read("run/generations.csv").starts_with(&logged));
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

#[test]
fn every_kind_of_format_1_folder_is_reported_and_left_as_it_is() {
    for entry in std::fs::read_dir(FORMAT_1).unwrap().map(Result::unwrap) {
        // The one folder that holds no work is that of a network and its weights.
        if entry.path().is_dir() && entry.file_name() != "dots-network" {
            let scratch = with_folder(entry.file_name().to_str().unwrap());
            scratch.stdout(&words("report run --out page.html"));
            for file in std::fs::read_dir(entry.path()).unwrap().map(Result::unwrap) {
                let now = std::fs::read(scratch.path("run").join(file.file_name()));
                assert!(now.ok() == std::fs::read(file.path()).ok(), "{file:?}");
            }
        }
    }
}

#[test]
fn a_format_1_match_and_tournament_go_on_as_if_never_stopped() {
    let players = "--game xiangqi greedy random:name=chance";
    for (fixture, whole) in [
        ("match-killed", format!("match {players} --sprt 0,5")),
        ("tournament", format!("tournament {players} alphabeta:depth=1 --anchor chance=1000")),
    ] {
        let scratch = with_folder(fixture);
        let whole = format!("{whole} --pairs 4 --max-plies 12 --record g.pgn");
        assert_eq!(scratch.json(&words("resume run --pairs 4")), scratch.json(&words(&whole)));
        let games = ["run/games.pgn", "g.pgn"].map(|file| untimed(&scratch.read(file)).len());
        assert_eq!(games[0], games[1], "{fixture}");
        assert!(scratch.read("run/event.json").contains("\"format\": 2"));
    }
}

#[test]
fn a_format_1_run_keeps_its_games_and_notices_edits() {
    let scratch = with_run("games");
    let (games, logged) = (scratch.read("run/tuning.pgn"), scratch.read("run/generations.csv"));
    scratch.write("run/generations.csv", logged.replacen("depth 1", "depth 9", 1));
    scratch.refuses(&words("resume run --games 24"), &["generations.csv", "changed"]);
    scratch.write("run/generations.csv", &logged);
    assert_eq!(scratch.json(&words("resume run --games 24"))["tuning_games"], 24);
    assert!(scratch.read("run/tuning.pgn").starts_with(&games));
    assert_eq!(scratch.read("run/tuning.pgn").matches("[Round ").count(), 24);
}

#[test]
fn a_format_1_experiment_shows_its_table() {
    let scratch = with_folder("experiment");
    scratch.stdout(&words("report run"));
    assert!(scratch.read("run/report.html").contains("alphabeta against greedy"));
    scratch.refuses(&words("resume run"), &["`evoply report` shows it"]);
}

#[test]
#[cfg(unix)]
fn format_1_work_on_an_engine_is_still_judged_on_its_ladder() {
    for (fixture, more, path_of_verdict) in [
        ("run-engine", "--games=12", "run/verdict.json"),
        ("study-engine", "--seeds=2", "run/trials/01-ga/seed-2/verdict.json"),
    ] {
        let scratch = with_folder(fixture);
        let programs = Path::new(crate::support::EVOPLY).parent().unwrap().display();
        let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
        let resumed =
            scratch.command(&["resume", "run", "--rebuilt", more]).env("PATH", path).output();
        assert!(resumed.as_ref().unwrap().status.success(), "{resumed:?}");
        let verdict: serde_json::Value =
            serde_json::from_str(&scratch.read(path_of_verdict)).unwrap();
        assert_eq!(verdict["limit"], "depth 2");
        let config = scratch.read(&path_of_verdict.replace("verdict.json", "config.toml"));
        assert!(!config.contains("quick_finish"), "its games end as they did");
    }
}

/// The expected evaluation, score and nodes are those that the release which wrote each file gave.
#[test]
fn stored_dots_weights_evaluate_as_they_did() {
    let scratch = Scratch::new();
    let (opening, later) = ("a1h b2v c3h a2v", "a1h a2h b1h b2h c1h c2h a3h b3h a4h");
    for (game, file, depth, moves, expected) in [
        ("dots:3x3", "dots-weights.json", 3, opening, [-205, -152, 724]),
        ("dots:3x3", "dots-weights.json", 3, later, [130, -51, 255]),
        ("dots:3x3", "dots-first-network.json", 3, opening, [-21, 29, 390]),
        ("dots:3x3", "dots-first-network.json", 3, later, [270, -93, 205]),
        ("dots:1x1", "dots-network", 1, "a1h", [477, -474, 1]),
    ] {
        let player = format!("alphabeta:depth={depth},weights={FORMAT_1}/{file}");
        let found =
            scratch.json(&["analyse", "--game", game, "--moves", moves, "--player", &player]);
        assert_eq!(["evaluation", "score", "nodes"].map(|key| &found[key]), expected, "{file}");
    }
}

#[test]
fn only_what_names_the_first_network_of_dots_has_its_weights() {
    let scratch = Scratch::new();
    let stored = format!("{FORMAT_1}/dots-first-network.json");
    let count =
        |source: &str| scratch.json(&["export", source])["weights"].as_object().unwrap().len();
    assert_eq!(count(&stored), 163);
    assert_eq!(scratch.stdout(&["export", &stored, "--format", "openbench"]).lines().count(), 163);
    for (out, choice, expected) in [
        ("plain", "tune = ['all']", 67),
        ("group", "tune = ['network']", 163),
        ("frozen", "freeze = ['network_*']", 163),
        ("started", &format!("start = '{stored}'"), 163),
    ] {
        let config = "game = 'dots:3x3'\ngames = 4\noptimiser = 'spsa'\nsparring.depth = 1\n\
                      curve.points = 0\nverdict = { games = 2, deeper_games = 2 }\n[weights]\n";
        scratch.write("c.toml", format!("{config}{choice}"));
        scratch.stdout(&["tune", "c.toml", "--out", out]);
        assert_eq!(count(out), expected, "{choice}");
    }
    assert_eq!(scratch.json(&["export", "started"])["weights"]["network_1_output"], 193);
}

#[test]
fn a_stopped_dots_run_goes_on_tuning_the_first_network_against_the_best_player() {
    let scratch = with_run("dots-stopped");
    let logged = scratch.read("run/generations.csv");
    assert_eq!(scratch.json(&["resume", "run", "--games", "80"])["tuning_games"], 80);
    assert!(scratch.read("run/generations.csv").starts_with(logged.lines().next().unwrap()));
    let weights = scratch.json(&["export", "run"])["weights"].take();
    assert_eq!(weights.as_object().unwrap().len(), 163);
    assert_ne!([&weights["network_1_output"], &weights["network_2_output"]], [-1, 1]);
}

#[test]
fn a_dots_study_from_when_every_trial_had_the_first_network_gets_more_seeds() {
    let (scratch, named) = (Scratch::new(), "weights.freeze = ['network']");
    let config =
        "game = 'dots:2x2'\ngames = 4\nsparring.depth = 1\ncurve.points = 0\nverdict.games = 2";
    scratch.write("c.toml", format!("{config}\n{named}"));
    scratch.stdout(&["compare", "c.toml", "--optimisers", "spsa", "--seeds", "1", "--out", "s"]);
    // Such a study's config did not name those weights, and it was of format 1.
    let manifest = scratch.read("s/study.json").replace(named, "");
    scratch.write("s/study.json", manifest.replace("\"format\": 2", "\"format\": 1"));
    scratch.stdout(&["resume", "s", "--seeds", "2"]);
    assert!(scratch.read("s/trials/01-spsa/seed-2/weights.json").contains("network_4_phase"));
}
