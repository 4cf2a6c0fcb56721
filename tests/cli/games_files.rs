//! What `resume` does with a file of games that is not as evoply left it.

use crate::support::{Scratch, untimed, words};

const MATCH: &str = "match --game xiangqi greedy random --max-plies 20";
const OTHER_GAME: &str = "[Event \"Club night\"]\n\n1. h2e2 h9g7 *\n";
const RUN: &str = "game = 'xiangqi'\ngames = 40\noptimiser = 'spsa'\nsparring.depth = 1\ncurve.points = 0\n\
                   adjudication.max_plies = 12\nlogs.games = 'all'\nverdict = { games = 4, deeper_games = 2 }\n";

fn played(line: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("c.toml", RUN);
    scratch.stdout(&words(line));
    scratch
}

fn rounds(games: &str) -> usize {
    games.matches("[Round ").count()
}

#[test]
fn an_edited_or_replaced_file_is_left_alone_and_a_missing_one_is_named() {
    for (first, file, resume, later_games) in [
        (&*format!("{MATCH} --pairs 3 --out m"), "m/games.pgn", "resume m --pairs 4", 2),
        (&format!("{MATCH} --pairs 1 --out m --record g.pgn"), "g.pgn", "resume m --pairs 3", 4),
        ("tune c.toml --out m", "m/tuning.pgn", "resume m --games 60", 20),
    ] {
        let scratch = played(first);
        let games = scratch.read(file);
        for edited in [
            games.replacen("{book}", "", 3),
            games.replacen("{book}", "{BOOK}", 1),
            games.replacen("{book}", "{book, and a poor one}", 1),
            OTHER_GAME.into(),
        ] {
            scratch.write(file, &edited);
            scratch.refuses(
                &words(resume),
                &[file.trim_start_matches("m/"), "edited or replaced", "move it away"],
            );
            assert!(scratch.read(file) == edited);
        }
        std::fs::remove_file(scratch.path(file)).unwrap();
        assert!(scratch.exits(0, &words(resume)).1.contains(".pgn is gone"));
        assert!(!scratch.exits(0, &words(resume)).1.contains(".pgn"));
        assert_eq!(rounds(&scratch.read(file)), later_games);
    }
}

#[test]
fn what_was_added_after_the_games_is_kept() {
    for (first, stem, resume, all_games) in [
        (&*format!("{MATCH} --pairs 3 --out m"), "m/games", "resume m --pairs 4", 8),
        ("tune c.toml --out m", "m/tuning", "resume m --games 60", 60),
        ("tune c.toml --out m", "m/verdict", "resume m --games 60", 6),
    ] {
        let (scratch, file) = (played(first), format!("{stem}.pgn"));
        let edited = scratch.read(&file) + OTHER_GAME;
        scratch.write(&file, &edited);
        assert!(scratch.exits(0, &words(resume)).1.contains(".edited-1.pgn"));
        assert!(scratch.read(&format!("{stem}.edited-1.pgn")) == edited);
        assert_eq!(rounds(&scratch.read(&file)), all_games, "{stem}");
    }
}

#[test]
fn a_match_from_before_checksums_resumes_and_is_not_cut_inside_a_game() {
    let scratch = played(&format!("{MATCH} --pairs 3 --out m"));
    std::fs::remove_file(scratch.path("m/games.checksums")).unwrap();
    let games = scratch.read("m/games.pgn");

    scratch.write("m/games.pgn", games.replacen("{book}", "", 3));
    scratch.refuses(&["resume", "m"], &["edited or replaced"]);
    scratch.write("m/games.pgn", &games[..games.len() - 100]);
    scratch.stdout(&["resume", "m"]);
    assert!(untimed(&scratch.read("m/games.pgn")) == untimed(&games));
    scratch.write("m/games.pgn", scratch.read("m/games.pgn").replacen("{book}", "{BOOK}", 1));
    scratch.refuses(&["resume", "m"], &["edited or replaced"]);
}
