//! Matches and tournaments in folders, their records, and a verdict on its own terms.

use crate::support::{EVOPLY, Scratch, kill, spawn_until, untimed, words};

const MATCH: &str = "match --game xiangqi alphabeta:depth=1,name=new greedy --max-plies 60";

#[test]
fn a_killed_match_resumes_to_the_same_counts_and_games() {
    let scratch = Scratch::new();
    let whole = scratch.json(&words(&format!("{MATCH} --pairs 150 --out whole --threads 1")));
    let journal = scratch.path("cut/pairs.jsonl");
    let first = format!("{MATCH} --pairs 100 --out cut --threads 3");
    kill(spawn_until(&mut scratch.command(&words(&first)), &journal, 5));
    scratch.stdout(&["resume", "cut"]);

    // Killed within a pair's games, and then within its line.
    for (name, lost) in [("cut/games.pgn", 100), ("cut/pairs.jsonl", 0)] {
        let text = scratch.read(name);
        scratch.write(
            name,
            format!("{}{}", &text[..text.len() - lost], if lost == 0 { "{\"betw" } else { "" }),
        );
    }
    scratch.refuses(&words("resume cut --pairs 10"), &["played already"]);
    scratch.refuses(&words("resume cut --add random"), &["match", "--add"]);
    assert_eq!(scratch.json(&words("resume cut --games 300")), whole);
    assert!(untimed(&scratch.read("cut/games.pgn")) == untimed(&scratch.read("whole/games.pgn")));
    scratch.refuses(&words(&first), &["evoply resume cut"]);

    let games = scratch.read("cut/games.pgn");
    for part in
        ["[Red \"new\"]", "[Date \"2", "[TimeControl \"-\"]", "[Termination \"", "{book}", "/1 0.0"]
    {
        assert!(games.contains(part), "{part}");
    }
    scratch.write(
        "cut/pairs.jsonl",
        scratch.read("cut/pairs.jsonl").replacen("\"pair\":1,", "\"pair\":7,", 1),
    );
    scratch.refuses(&["resume", "cut"], &["pairs.jsonl", "line 2"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_prints_the_result_so_far() {
    let scratch = Scratch::new();
    let endless = words("match --game dots greedy greedy --sprt -0.1,0.1 --out m --json");
    let child = spawn_until(&mut scratch.command(&endless), &scratch.path("m/pairs.jsonl"), 20);
    crate::support::signal(&child, libc::SIGINT);
    let ended = child.wait_with_output().unwrap();
    let result: serde_json::Value = serde_json::from_slice(&ended.stdout).unwrap();
    assert_eq!(ended.status.code(), Some(130));
    assert_eq!(result["games"], 2 * scratch.read("m/pairs.jsonl").lines().count());
    assert!(
        scratch.read("m/report.html").contains("has not decided")
            && scratch.read("m/match.svg").contains("LLR")
    );
}

#[test]
fn a_decided_test_stays_decided_and_can_play_on() {
    let scratch = Scratch::new();
    let test = "match --game dots:3x3 greedy random --sprt 0,20 --alpha 0.01 --beta 0.1 --out m";
    let first = scratch.json(&words(test));
    assert!((first["llr_bounds"][1].as_f64().unwrap() - 4.4998).abs() < 1e-4);
    assert_eq!(scratch.json(&["resume", "m"]), first);
    let longer = scratch.json(&words("resume m --pairs 300"));
    assert_eq!((&longer["games"], &longer["sprt"]), (&600.into(), &"H1".into()));
}

#[test]
fn a_player_can_join_a_finished_tournament_and_its_games_give_the_same_ratings() {
    let scratch = Scratch::new();
    let cup = "tournament --game xiangqi --pairs 12 --max-plies 150 --anchor d1=1500 greedy alphabeta:depth=1,name=d1";
    let whole = scratch.json(&words(&format!("{cup} alphabeta:nodes=40,name=<b> --out whole")));
    scratch.stdout(&words(&format!("{cup} --out grown --threads 1")));
    assert_eq!(scratch.json(&words("resume grown --add alphabeta:nodes=40,name=<b>")), whole);
    scratch.refuses(&words("resume grown --add greedy"), &["two players are called"]);

    let again = scratch.json(&words("tournament grown/games.pgn --anchor d1=1500"));
    for (played, read) in whole.as_array().unwrap().iter().zip(again.as_array().unwrap()) {
        assert_eq!(played["player"], read["player"]);
        for key in ["elo", "elo_low", "elo_high"] {
            assert!(
                played[key] == read[key]
                    || (played[key].as_f64().unwrap() - read[key].as_f64().unwrap()).abs() < 1e-6,
                "{whole} {again}"
            );
        }
    }
    let html = scratch.read("grown/report.html");
    assert!(
        html.contains("Points against")
            && !html.contains(". <b>")
            && scratch.path("grown/ratings.png").is_file()
    );

    let gauntlet = scratch.json(&words(
        "tournament --game dots:3x3 --gauntlet --pairs 5 uct:playouts=20 greedy random",
    ));
    let games = |player: &str| {
        gauntlet.as_array().unwrap().iter().find(|it| it["player"] == player).unwrap()["games"]
            .clone()
    };
    assert_eq!([games("uct:playouts=20"), games("random")], [20, 10]);
}

#[test]
fn an_engine_needs_no_file_and_takes_a_runs_weights() {
    let scratch = Scratch::new();
    scratch.write("w.csv", "name,value\nhorse_mg,260\n");
    let engine = format!(
        "engine:{EVOPLY},args=engine --game xiangqi --player alphabeta,protocol=uci,depth=1,option.Hash=1"
    );
    let play = |a: &str, out| {
        scratch.json(&[
            "match",
            "--game",
            "xiangqi",
            a,
            "greedy",
            "--pairs",
            "2",
            "--max-plies",
            "40",
            "--out",
            out,
        ])
    };
    let (plain, spoiled) =
        (play(&engine, "plain"), play(&format!("{engine},weights=w.csv"), "spoiled"));
    assert_ne!(plain["nodes"], spoiled["nodes"]);
    assert_eq!(play(&format!("{engine},option.horse_mg=260"), "option")["nodes"], spoiled["nodes"]);

    scratch.write("w.csv", "name,value\nhorse_mg,270\n");
    scratch.refuses(&words("resume spoiled --pairs 3"), &["have changed", "--rebuilt"]);
    assert!(
        scratch
            .exits(0, &words("resume spoiled --pairs 3 --rebuilt"))
            .1
            .contains("changed after 4 games")
    );
    for (player, fragment) in [
        ("engine:nowhere,depth=1", "cannot run"),
        (&format!("engine:{EVOPLY}"), "exactly one of"),
        (&format!("{engine},optoin.X=1"), "optoin"),
    ] {
        scratch.refuses(&["match", "--game", "xiangqi", player, "greedy"], &[fragment]);
    }
}

#[test]
fn each_side_has_its_clock_and_chess960_starts_at_random() {
    let scratch = Scratch::new();
    scratch.stdout(&words("match --game xiangqi random alphabeta:clock=40/0.5 --pairs 1 --max-plies 20 --record x.pgn"));
    assert!(scratch.read("x.pgn").contains("[RedTimeControl \"40/0.5\"]"));
    scratch.stdout(&words("match --game chess960 random random --pairs 4 --record c.pgn"));
    let games = scratch.json(&["records", "c.pgn"]);
    let starts = std::collections::BTreeSet::from_iter(
        games.as_array().unwrap().iter().map(|it| it["start"].as_str()),
    );
    assert_eq!(starts.len(), 4);
}

#[test]
fn a_verdict_has_its_own_limit_and_test_and_games_are_saved() {
    let scratch = Scratch::new();
    let config = "game = 'dots:3x3'\ngames = 800\nsparring.depth = 1\ncurve.points = 0\nweights.start = 'zero'\n\
                  logs.games = 'all'\n[verdict]\nnodes = 100\nsprt = [0, 30]\ndeeper_games = 10\n";
    scratch.write("c.toml", config);
    let verdict = scratch.json(&words("tune c.toml --out whole"));
    assert_eq!([&verdict["limit"], &verdict["deeper"]["limit"]], ["100 nodes", "200 nodes"]);
    assert_eq!([&verdict["verdict"], &verdict["sprt"]], ["gain", "H1"]);
    let count =
        |file| scratch.json(&["records", "--game", "dots:3x3", file]).as_array().unwrap().len();
    assert_eq!(verdict["verdict_games"], count("whole/verdict.txt"));
    assert_eq!(count("whole/tuning.txt"), 800);

    kill(spawn_until(
        &mut scratch.command(&words("tune c.toml --out cut")),
        &scratch.path("cut/tuning.txt"),
        100,
    ));
    scratch.stdout(&["resume", "cut"]);
    assert!(scratch.read("cut/tuning.txt") == scratch.read("whole/tuning.txt"));
    scratch.write("c.toml", format!("{config}ms = 1\n"));
    scratch.refuses(&["check", "c.toml"], &["line 11", "both limits"]);
}

/// A PGN file of games without moves, each as its players, its result and any termination.
fn results_only<'a>(games: impl IntoIterator<Item = [&'a str; 4]>) -> String {
    let game = |[white, black, result, termination]: [&str; 4]| {
        format!(
            "[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\
             [Termination \"{termination}\"]\n\n{result}\n\n"
        )
    };
    games.into_iter().map(game).collect()
}

#[test]
fn games_that_begin_alike_are_never_paired_by_their_results() {
    let scratch = Scratch::new();
    let results = ["1-0", "1/2-1/2", "0-1"].into_iter();
    let sorted = results
        .flat_map(|result| [["Old", "New", result, ""], ["New", "Old", result, ""]].repeat(50));
    let bare = results_only(sorted);
    // A game's score has a variance of 1/6, so 300 games give 32 Elo.
    for (games, tolerance) in [(bare.clone(), 0.5), (bare.replace("]\n\n", "]\n\n1. e4 e5 "), 4.0)]
    {
        scratch.write("r.pgn", games);
        let rated = scratch.json(&words("tournament --pgn r.pgn --anchor Old"));
        let reach = rated.as_array().unwrap().iter().map(|it| it["elo_high"].as_f64().unwrap());
        assert!((reach.sum::<f64>() - 32.1).abs() < tolerance, "{rated}");
    }
    scratch.write("r.pgn", bare);
    let (table, warnings) = scratch.exits(0, &words("tournament --pgn r.pgn --out list"));
    assert_eq!(warnings, "");
    for text in [table, scratch.read("list/report.html")] {
        assert!(text.contains("No winner is shown") && !text.contains("highest"), "{text}");
    }
}

#[test]
fn a_list_leaves_out_unplayed_games_and_marks_faults_and_bounds() {
    let scratch = Scratch::new();
    let games = [
        ["A", "B", "1-0", "time forfeit"],
        ["B", "A", "1-0", ""],
        ["C", "A", "0-1", ""],
        ["A", "B", "1-0", "Unplayed"],
        ["A", "D", "1-0", "forfeit"],
        ["B", "BYE", "1-0", ""],
    ];
    scratch.write("r.pgn", results_only(games));
    let rate = "tournament --pgn r.pgn --anchor A=4100 --anchor B=4000";
    let rated = scratch.json(&words(rate));
    let row = |at: usize| {
        ["player", "games", "bound", "faults"].map(|key| rated[at][key].to_string()).join(" ")
    };
    assert_eq!(
        [0, 1, 2].map(row),
        [r#""A" 3 null {}"#, r#""C" 1 "upper" {}"#, r#""B" 2 null {"loss_on_time":1}"#]
    );
    assert!(rated[1]["elo_low"].is_null() && rated[3].is_null());
    let table = scratch.stdout(&words(&format!("{rate} --out list")));
    assert!(table.contains("Faults") && table.contains("< +4100"), "{table}");
    let page = scratch.read("list/report.html");
    assert!(
        page.contains("B lost 1 of 2 games by its own faults")
            && page.contains("3 games not played")
    );
    scratch.refuses(&words(&format!("{rate} --anchor A=1")), &["anchored twice"]);
}

#[test]
fn a_tournament_marks_the_player_at_fault_and_says_if_it_is_unfinished() {
    let scratch = Scratch::new();
    scratch.stdout(&words(
        "tournament --game dots:3x3 --pairs 3 --anchor greedy greedy random --out cup",
    ));
    assert!(!scratch.read("cup/report.html").contains("Unfinished"));
    let crash = r#""faults":[{"kind":"crash","detail":"","entrant":1,"weights":{},"position":"","moves":[]}],"bytes""#;
    scratch
        .write("cup/pairs.jsonl", scratch.read("cup/pairs.jsonl").replacen("\"bytes\"", crash, 2));
    let mut terms: serde_json::Value =
        serde_json::from_str(&scratch.read("cup/event.json")).unwrap();
    (terms["anchors"][0], terms["pairs"]) = ("greedy=100".into(), 5.into());
    scratch.write("cup/event.json", terms.to_string());
    let page = scratch.read(scratch.stdout(&["report", "cup"]).trim());
    assert!(page.contains("<h1>Unfinished, after 6 of 10 games: "), "{page}");
    assert!(page.contains("random lost 2 of 6 games by its own faults (crash: 2)"), "{page}");
    let rated = scratch.json(&["resume", "cup"]);
    assert!(rated[0]["elo"] == 100.0 && rated[1]["faults"]["crash"] == 2, "{rated}");
}
