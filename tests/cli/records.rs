//! `evoply records`, on files written here and on other people's real ones.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::Scratch;

const GOOD: &str =
    "[Event \"杯賽\"]\n[Result \"1-0\"]\n\n1. 炮二平五 馬８進７\n2. 馬二進三 1-0\n\n";
const BAD: &str = "[Event \"x\"]\n\n1. 炮二平五 車９進５ *\n\n";

/// The folder of real records, which is not part of this repository.
pub fn real_records() -> PathBuf {
    std::env::var_os("EVOPLY_RECORDS")
        .expect("EVOPLY_RECORDS names the folder of real records")
        .into()
}

fn expected_rows(folder: &str) -> Vec<(String, csv::StringRecord)> {
    let folder = real_records().join(folder);
    let rows = csv::Reader::from_path(folder.join("expected.csv")).unwrap().into_records();
    rows.map(Result::unwrap).map(|row| (folder.join(&row[0]).display().to_string(), row)).collect()
}

#[test]
fn texel_fits_labels_between_a_loss_and_a_win() {
    let scratch = Scratch::new();
    let config = "game = 'xiangqi'\noptimiser = 'texel'\nrecords = ['soft.epd']\ngames = 2\n\
        sparring.depth = 1\ncurve.points = 0\nverdict = { games = 2, deeper_games = 2 }\n\
        adjudication.max_plies = 20\nweights.tune = ['horse_mg', 'horse_eg']";
    scratch.write("c.toml", config);
    let horse = |label: f64| {
        // Red is a horse up, whoever is to move.
        let line =
            |(rank, side)| format!("3k5/9/9/p8/9/9/{rank}/9/9/4K4 {side} - - 0 1; [{label}]\n");
        let ranks = ["1N7", "2N6", "5N3", "6N2", "7N1", "8N"].into_iter();
        scratch.write("soft.epd", String::from_iter(ranks.zip("bbbbww".chars()).map(line)));
        assert_eq!(scratch.json(&["records", "soft.epd"])[0]["label"], label);
        let out = label.to_string();
        scratch.stdout(&["tune", "c.toml", "--out", &out]);
        scratch.json(&["export", &out])["weights"]["horse_eg"].as_f64().unwrap()
    };
    assert!(horse(0.25) < horse(0.9));
}

#[test]
fn every_encoding_gives_the_same_game() {
    let scratch = Scratch::new();
    let utf16 = format!("\u{feff}{GOOD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let legacy =
        [encoding_rs::GBK, encoding_rs::BIG5].map(|encoding| encoding.encode(GOOD).0.into());
    for bytes in [GOOD.replace('\n', "\r\n").into_bytes(), utf16].into_iter().chain(legacy) {
        scratch.write("a.pgn", bytes);
        let games = scratch.json(&["records", "--game", "xiangqi", "a.pgn"]);
        assert_eq!(games[0]["moves"], json!(["h2e2", "h9g7", "h0g2"]));
        assert_eq!(games[0]["result"], "1-0");
        assert_eq!(games[0]["tags"]["Event"], "杯賽");
    }
    scratch.refuses(&["records", "a.pgn", "--encoding", "gbk"], &["a.pgn", "--encoding"]);
}

#[test]
fn bad_games_are_counted_and_the_rest_converted() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", [GOOD, BAD, GOOD].concat());
    let (stdout, stderr) = scratch.exits(0, &["records", "a.pgn", "--to", "wxf"]);
    assert_eq!(stdout.matches("1. C2=5 H8+7\n2. H2+3\n1-0").count(), 2);
    assert!(stderr.contains("a.pgn: game 2 (line 7): move 1 of Black"), "{stderr}");
    assert!(stderr.contains("2 games read (6 plies), 1 skipped"), "{stderr}");
    assert_eq!(scratch.json(&["records", "a.pgn", "--unique"]).as_array().unwrap().len(), 1);
    scratch.refuses(&["records", "a.pgn", "--strict"], &["1 game skipped"]);
    scratch.refuses(&["records", "a.pgn", "--to", "championship"], &["not xiangqi"]);

    let (stdout, stderr) = scratch.exits(2, &["records", "--game", "xiangqi", "no.pgn", "a.pgn"]);
    assert!(stdout.lines().count() == 2 && stderr.contains("no.pgn: no such file"), "{stderr}");
}

#[test]
fn the_game_is_told_from_the_file() {
    let scratch = Scratch::new();
    scratch.write("dots.txt", r#"{"game": "r(a1,h);b(a2,h);r(a1,v);b(b1,v)"}"#);
    assert_eq!(scratch.json(&["records", "dots.txt"])[0]["score"], json!([0, 1]));
    scratch.write("chess.pgn", "1. f3 e5 2. g4 Qh4#");
    assert_eq!(scratch.json(&["records", "chess.pgn"])[0]["result"], "0-1");
    scratch.write("short.pgn", "1. e4 c5");
    scratch.refuses(&["records", "short.pgn"], &["short.pgn", "--game"]);
    scratch.write("bad.pgn", "1. e4 e5 2. Nf3 Nf3");
    scratch.refuses(&["records", "bad.pgn"], &["move 2 of Black", "RNBQKB1R"]);
    scratch.write("latin.pgn", b"[White \"\xc1lvarez\"]\n[Black \"Smith\"]\n\n1. e4 e5 *");
    assert_eq!(scratch.json(&["records", "latin.pgn"])[0]["tags"]["White"], "Álvarez");
}

#[test]
#[ignore = "needs the real records in EVOPLY_RECORDS"]
fn real_xiangqi_files_give_their_expected_rows() {
    let scratch = Scratch::new();
    let rows = expected_rows("xiangqi");
    assert!(!rows.is_empty());
    for (file, row) in rows {
        let args = ["records", "--game", "xiangqi", "--strict", &file];
        if matches!(&row[1], "CBF" | "CBR") {
            scratch.refuses(&args, &[&row[1], "not supported"]);
            continue;
        }
        let games = scratch.json(&args);
        assert_eq!(games.as_array().unwrap().len().to_string(), row[3], "{file}");
        if !row[4].is_empty() {
            assert_eq!(games[0]["moves"].as_array().unwrap().len().to_string(), row[4], "{file}");
            assert!(games[0]["final"].as_str().unwrap().starts_with(&row[5]), "{file}");
        }
    }
}

#[test]
#[ignore = "needs the real records in EVOPLY_RECORDS"]
fn real_dots_files_give_their_expected_rows() {
    let scratch = Scratch::new();
    let rows = expected_rows("dots");
    assert!(!rows.is_empty());
    for (file, row) in rows {
        let args = ["records", "--game", "dots", "--json", &file];
        if row[1].is_empty() {
            scratch.refuses(&args, &[&row[0], "move 42 is out of turn"]);
            continue;
        }
        let (stdout, stderr) = scratch.exits(0, &args);
        let games: Value = serde_json::from_str(&stdout).unwrap();
        assert_eq!(games[0]["score"].to_string(), format!("[{},{}]", &row[1], &row[2]), "{file}");
        assert_eq!(stderr.contains("warning"), row[3].contains("wrong winner"), "{stderr}");
    }
}

#[test]
#[ignore = "needs the real records in EVOPLY_RECORDS"]
fn all_master_games_replay_and_survive_conversion() {
    let scratch = Scratch::new();
    let masters = real_records().join("xiangqi_masters.pgn").display().to_string();
    let (converted, stderr) = scratch.exits(0, &["records", &masters, "--to", "chinese"]);
    assert!(stderr.contains("5,000 games read (430588 plies), 0 skipped"), "{stderr}");
    let results =
        ["1-0", "1/2-1/2", "0-1"].map(|r| converted.lines().filter(|&line| line == r).count());
    assert_eq!(results, [1912, 1716, 1372]);
    scratch.write("copy.pgn", &converted);
    assert!(scratch.stdout(&["records", "copy.pgn", "--to", "chinese"]) == converted);
}
