//! Where games with outside engines start.

use std::collections::BTreeSet;

use super::fake::{self, MATCH, assert_holds};
use crate::support::{EVOPLY, Scratch};

#[test]
fn a_crlf_file_of_positions_is_used_up_before_any_repeats() {
    let scratch = fake::with_player(
        "'position fen'*) echo \"${line%% moves*}\" >>heard ;;",
        "depth = 1\nletters = 'nb'",
    );
    let positions = ["R3K4", "1R2K4", "2R1K4"].map(|rank| format!("3k5/9/9/9/9/9/9/9/9/{rank} w"));
    scratch.write("openings.epd", positions.join("\r\n") + "\r\n");
    scratch.exits(0, &[&MATCH[..], &["--pairs", "3", "--openings", "openings.epd"]].concat());
    let heard: BTreeSet<String> =
        scratch.read("heard").split_terminator('\n').map(String::from).collect();
    assert_eq!(heard, positions.map(|fen| format!("position fen {fen} - - 0 1")).into());
}

#[test]
fn four_field_epd_keeps_its_en_passant_square() {
    let scratch = Scratch::new();
    // The pawn gives check, and only taking it en passant answers that.
    scratch.write("openings.epd", "6R1/8/R7/7k/5pP1/7K/8/8 b - g3\r\n");
    scratch.exits(
        0,
        &[
            "match",
            "--game",
            "chess",
            "random",
            "random",
            "--pairs",
            "1",
            "--openings",
            "openings.epd",
            "--record",
            "games.pgn",
        ],
    );
    assert_holds(&scratch.read("games.pgn"), &["b - g3 0 1\"]", "fxg3"]);
}

#[test]
fn an_sau_engine_plays_whole_games_from_the_empty_board() {
    let scratch = Scratch::new();
    let engine = "'engine', '--game', 'dots:3x3', '--player', 'alphabeta:depth=3'";
    scratch.write("sau.toml", format!("command = ['{EVOPLY}', {engine}]\nprotocol = 'sau'"));
    let result =
        scratch.json(&["match", "--game", "dots:3x3", "@sau.toml", "random", "--pairs", "4"]);
    assert_eq!(result["faults"], serde_json::json!([{}, {}]));
    assert!(result["wins"].as_u64() >= Some(7), "{result}");
    let (_, stderr) = scratch.exits(2, &["match", "--game", "xiangqi", "@sau.toml", "random"]);
    assert_holds(&stderr, &["cannot be played through sau"]);
}
