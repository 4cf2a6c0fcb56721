//! `evoply book`.

use serde_json::json;

use crate::support::Scratch;

const GAMES: &str = "1. h2e2 h9g7 1-0\n1. h2e2 h9g7 1-0\n1. b2e2 b9c7 0-1\n1. h2h9 a9a1 *\n";

#[test]
fn a_book_from_records_answers_in_swapped_colours() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", GAMES);
    let built = scratch.json(&["book", "build", "a.pgn", "--out", "a.book"]);
    assert_eq!(json!([built["games"], built["duplicates"], built["skipped"]]), json!([2, 1, 1]));
    let swapped = "rnbakabnr/9/1c2c4/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w";
    assert_eq!(
        scratch.json(&["book", "probe", "a.book", "--position", swapped]),
        json!([{"move": "h0g2", "games": 2, "wins": 1, "draws": 0, "losses": 1, "chance": 1.0}])
    );
    assert_eq!(scratch.json(&["book", "probe", "a.book", "--moves", "a0a1"]), json!([]));
}

#[test]
fn other_files_are_neither_taken_for_books_nor_overwritten() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", GAMES);
    scratch.refuses(&["book", "probe", "a.pgn"], &["a.pgn", "not an evoply book"]);
    scratch.refuses(&["book", "build", "a.pgn", "--out", "a.pgn"], &["would be lost"]);
    scratch.refuses(&["book", "build", "a.pgn", "--out", "b", "--min-games", "9"], &["empty"]);
    scratch.refuses(&["book", "probe", "builtin", "--game", "dots"], &["is for xiangqi"]);
    assert_eq!(scratch.read("a.pgn"), GAMES);
}

#[test]
fn self_play_is_varied_and_the_same_on_any_number_of_threads() {
    let scratch = Scratch::new();
    for (game, player) in [("xiangqi", "alphabeta:depth=1"), ("dots:3x3", "greedy")] {
        let books = ["1", "3"].map(|threads| {
            let args = ["book", "build", "--game", game, "--self-play", "8", "--player", player];
            let built = scratch.json(&[&args[..], &["--threads", threads, "--out", "b"]].concat());
            assert_eq!(built["games"], 8);
            std::fs::read(scratch.path("b")).unwrap()
        });
        assert_eq!(books[0], books[1]);
    }
}
