//! Every kind of match goes on from where it was stopped, and every kind of folder is drawn again.

use crate::support::{Scratch, kill, spawn_until, untimed, words};

#[test]
fn a_killed_verdict_keeps_its_pairs_and_ends_with_the_same_bytes() {
    let scratch = Scratch::new();
    let config = "game = 'dots:3x3'\ngames = 40\nsparring.depth = 1\ncurve.points = 0\n\
                  logs.games = 'verdict'\nverdict = { games = 1200, deeper_games = 8 }";
    scratch.write("c.toml", config);
    scratch.stdout(&words("tune c.toml --out whole"));
    let (mut tune, journal) =
        (scratch.command(&words("tune c.toml --out cut")), scratch.path("cut/pairs.jsonl"));
    kill(spawn_until(&mut tune, &journal, 20));
    assert!(!scratch.path("cut/verdict.json").exists());
    let killed = scratch.read("cut/pairs.jsonl");

    // The lines hold times, so they would differ if their pairs were played again.
    kill(spawn_until(
        &mut scratch.command(&["resume", "cut"]),
        &journal,
        killed.lines().count() + 2,
    ));
    assert!(scratch.read("cut/pairs.jsonl").lines().take(15).eq(killed.lines().take(15)));
    scratch.stdout(&["resume", "cut"]);
    for file in ["verdict.json", "checkpoint.json", "weights.json", "verdict.txt"] {
        let [whole, cut] = ["whole", "cut"].map(|run| scratch.read(&format!("{run}/{file}")));
        assert!(untimed(&whole) == untimed(&cut), "{file}");
    }
    assert!(!journal.exists());
}

#[test]
fn an_experiment_is_resumed_extended_and_drawn() {
    let scratch = Scratch::new();
    scratch.write(
        "e.toml",
        "game = 'dots:3x3'\n[[match]]\na = 'alphabeta'\nb = 'greedy'\ndepth = [1, 2]",
    );
    let results = |line: &str| {
        let cells = scratch.json(&words(line));
        let counts = |cell: &serde_json::Value| {
            ["value", "games", "wins", "nodes_a"].map(|key| cell[key].clone())
        };
        Vec::from_iter(cells.as_array().unwrap().iter().map(counts))
    };
    let whole = results("experiment e.toml --games 400 --out whole");
    let mut begun = scratch.command(&words("experiment e.toml --games 300 --out cut"));
    kill(spawn_until(&mut begun, &scratch.path("cut/pairs.jsonl"), 5));
    assert_eq!(results("resume cut --pairs 200"), whole);
    assert_eq!(scratch.read("cut/experiment.csv").lines().count(), 3);
    scratch.stdout(&words("report cut --out page.html"));
    assert!(scratch.read("page.html").contains("alphabeta against greedy"));
    assert!(scratch.stdout(&words("plot cut --format svg --out paper")).contains("experiment.svg"));
    assert!(scratch.read("paper/experiment.svg").contains("nodes a move"));
    scratch.stdout(&words("plot cut --format svg --size 8x6cm --y win-rate --out small"));
    let small = scratch.read("small/experiment.svg");
    assert!(small.contains("win rate") && !small.contains("nodes a move"), "{small}");
}

#[test]
fn a_list_of_ratings_is_anchored_and_drawn_without_its_games() {
    let scratch = Scratch::new();
    let game =
        |result| format!("[White \"new\"]\n[Black \"old\"]\n[Result \"{result}\"]\n\n{result}\n\n");
    scratch.write("g.pgn", ["1-0", "1-0", "0-1", "1/2-1/2"].map(game).concat());
    let free = scratch.json(&words("tournament --game chess --pgn g.pgn --out list"));
    std::fs::remove_file(scratch.path("g.pgn")).unwrap();
    assert_eq!(scratch.json(&words("resume list")), free);
    assert_eq!(scratch.json(&words("resume list --anchor old=2000"))[1]["elo"], 2000.0);
    scratch.stdout(&words("report list --out page.html"));
    assert!(
        scratch.read("page.html").contains("2,000") || scratch.read("page.html").contains("2000")
    );
    assert!(scratch.stdout(&words("plot list --format svg --out paper")).contains("ratings.svg"));
}
