mod wild;

use std::io::Cursor;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::base::files::fuzz::mutations;
use crate::base::seed::Seed;

use crate::games::chess::Chess;
use crate::games::dots::{LargeDots, SmallDots};
use crate::games::records::Reading;
use crate::games::xiangqi::Xiangqi;
use crate::games::xiangqi::records::{chinese_move, wxf_move};

const OPENING: &str = "h2e2 h9g7 h0g2 i9h9";
/// Five pawns a side across the river, and every other kind doubled on a file.
const CROWDED: [&str; 4] = [
    "3k5/4P4/4P4/4P4/4P4/2p6/2p6/2p3p2/6p2/5K3 w",
    "3k5/6P2/2P3P2/2P6/2P6/4p4/4p4/4p4/4p4/p4K3 b",
    "3aP1b2/r2k4n/3aP3c/r3P3n/4P1b1c/C1B6/N6R1/C4A3/N4K1R1/2B2A3 w",
    "3k5/9/P1P6/P1P5P/9/6p2/p5p1p/8p/9/5K3 w",
];

fn readings(bytes: impl Into<Vec<u8>>, game: &dyn Game) -> Vec<Result<Reading>> {
    match Source::new(Cursor::new(bytes.into()), None).and_then(|source| source.read(game)) {
        Ok(readings) => readings.collect(),
        Err(error) => vec![Err(error)],
    }
}

fn plain_moves(record: &Record) -> String {
    record.plain_moves().join(" ")
}

/// Each game's moves, or its error.
fn lines_of(bytes: impl Into<Vec<u8>>, game: &dyn Game) -> Vec<String> {
    let line = |reading: Result<Reading>| match reading {
        Ok(reading) => plain_moves(&reading.record),
        Err(error) => error.to_string(),
    };
    readings(bytes, game).into_iter().map(line).collect()
}

fn xiangqi_lines(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    lines_of(bytes, &Xiangqi::default())
}

#[track_caller]
fn only(bytes: impl Into<Vec<u8>>, game: &dyn Game) -> Reading {
    let [reading] = <[_; 1]>::try_from(readings(bytes, game)).ok().expect("one game");
    reading.unwrap()
}

#[track_caller]
fn assert_mentions(message: &str, fragments: &[&str]) {
    assert!(fragments.iter().all(|fragment| message.contains(fragment)), "{message}");
}

fn random_game(start: Box<dyn Game>, seed: u64) -> Record {
    let (mut rng, mut position, mut moves) = (Seed(seed).rng(), start.clone(), Vec::new());
    let length = rng.random_range(0..130);
    while moves.len() < length
        && let Some(&mv) = position.moves().choose(&mut rng)
    {
        position.play(mv);
        moves.push(mv);
    }
    let result = match position.outcome() {
        None => ["*", "1-0", "0-1", "1/2-1/2"][seed as usize % 4],
        over => crate::games::result_text(over),
    };
    let tags = vec![("Event".into(), r#"a "b"] {c} \ 杯 \"#.into())];
    Record { start, moves, comments: vec![], result, tags }
}

#[track_caller]
fn assert_round_trip(game: &dyn Game, records: &[Record], format: Format) {
    let text: String =
        records.iter().map(|record| to_text(record, Some(format)).unwrap()).collect();
    let read = readings(text, game);
    assert_eq!(read.len(), records.len());
    for (reading, record) in read.into_iter().zip(records) {
        let Reading { record: copy, warnings } = reading.unwrap();
        assert_eq!(warnings, [""; 0]);
        assert_eq!(copy.start.position_text(), record.start.position_text());
        assert_eq!((&copy.moves, copy.result), (&record.moves, record.result));
        assert_eq!(copy.tag("Event"), record.tag("Event"));
    }
}

#[test]
fn random_xiangqi_games_survive_every_notation() {
    let starts = CROWDED.map(|fen| Xiangqi::from_fen(fen).unwrap());
    let starts = starts.iter().flat_map(|start| [start.clone(), start.colours_swapped()]);
    let starts = starts.chain([Xiangqi::default()]).cycle();
    let records: Vec<_> =
        starts.zip(0..90).map(|(s, seed)| random_game(Box::new(s), seed)).collect();
    for format in [Format::Chinese, Format::Wxf, Format::Iccs] {
        assert_round_trip(&Xiangqi::default(), &records, format);
    }
}

#[test]
fn no_two_legal_moves_are_written_alike() {
    for (fen, seed) in CROWDED.iter().cycle().zip(0..24) {
        let mut position = Xiangqi::from_fen(fen).unwrap();
        for mv in random_game(Box::new(position.clone()), seed).moves {
            for write in [chinese_move, wxf_move] {
                let moves = position.moves();
                let texts: std::collections::BTreeSet<_> =
                    moves.iter().map(|&mv| write(&position, mv)).collect();
                assert_eq!(texts.len(), moves.len(), "{}", position.position_text());
            }
            position.play(mv);
        }
    }
}

#[test]
fn random_dots_and_chess_games_survive_writing() {
    let mut late = SmallDots::new(2, 2).unwrap();
    late.set_position("101000110000 1:0 b").unwrap();
    let games: [(Box<dyn Game>, Box<dyn Game>); 3] = [
        (Box::new(SmallDots::new(5, 5).unwrap()), Box::new(SmallDots::new(5, 5).unwrap())),
        (Box::new(LargeDots::new(10, 9).unwrap()), Box::new(LargeDots::new(10, 9).unwrap())),
        (Box::new(SmallDots::new(2, 2).unwrap()), Box::new(late)),
    ];
    for (game, start) in games {
        let records: Vec<_> = (0..12).map(|seed| random_game(start.clone(), seed)).collect();
        assert_round_trip(&*game, &records, Format::Championship);
        assert_round_trip(&*game, &records, Format::Championship2017);
    }
    let mut promoting = Chess::default();
    promoting.set_position("r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R b KQkq - 0 1").unwrap();
    let starts = [Chess::default(), promoting].into_iter().cycle();
    let records: Vec<_> =
        starts.zip(0..20).map(|(s, seed)| random_game(Box::new(s), seed)).collect();
    assert_round_trip(&Chess::default(), &records, Format::Pgn);
}

#[test]
fn moves_are_written_as_players_expect() {
    let cases = [
        (crate::games::xiangqi::START_FEN, "h2e2", "炮二平五", "C2=5"),
        (CROWDED[0], "e7f7", "二兵平四", "25=4"),
        (CROWDED[1], "e1f1", "一卒平６", "15=6"),
        ("3k5/6P2/2P3P2/2P6/2P6/9/9/9/9/5K3 w", "c6b6", "中七平八", "27=8"),
        (CROWDED[2], "h1g1", "后车平三", "R-=3"),
        (CROWDED[2], "c4e2", "相七退五", "E7-5"),
        (CROWDED[3], "i6i7", "兵一进一", "P1+1"),
    ];
    for (fen, plain, chinese, wxf) in cases {
        let position = Xiangqi::from_fen(fen).unwrap();
        let mv = position.parse_move(plain).unwrap();
        assert_eq!([chinese_move(&position, mv), wxf_move(&position, mv)], [chinese, wxf]);
    }
}

#[test]
fn every_convention_for_pawns_on_two_files_is_read() {
    let game = |text| format!("[FEN \"3k5/6P2/2P3P2/2P6/2P6/9/9/9/9/5K3 w\"]\n1. {text}");
    for text in
        ["中七平八", "中兵平八", "中兵七平八", "四兵平八", "二七平八", "27.8", "Pd.8", "P==8"]
    {
        assert_eq!(xiangqi_lines(game(text)), ["c6b6"], "{text}");
    }
    assert_mentions(&xiangqi_lines(game("前兵进一"))[0], &["ambiguous", "c7c8", "g8g9"]);
}

#[test]
fn one_opening_reads_the_same_however_it_is_spelt() {
    let texts = [
        "1. 炮二平五 马８进７ 2. 马二进三 车９平８",
        "中炮開局\n１．砲二平五　馬８進７\n２．傌二進三　車９平８ 紅勝\n謝謝",
        "1.炮2平5马8进72.马2进3车9平8",
        "1、炮二平五，马 8 进 7\n2、马二进三！ 车9平8（好棋）",
        "1. Ｃ２＝５ Ｈ８＋７ 2. Ｈ２＋３ Ｒ９＝８",
        "1. c2.5 n8+7!? 2.N2+3 $1 R9.8 *",
        "1. H2-E2 H9-G7\r\n2. H0-G2 I9-H9\r\n=========\r\nvisit a1",
        "1. Che2 Hg7 2. Hg2 Rh9",
        "1. Che3 Ng8 2. Hg3 Rh10",
        "1. h3e3 h10g8 2. h1g3 i10h10",
        "position startpos moves h2e2 h9g7 h0g2 i9h9",
        "[event \"x\"][Red \"a \"b\" c\"] 1. h2e2 {a (\n[b] 1-0} 1... h9g7 (1... b9c7 {)} (1... a9a8)) ; 0-1\n2. h0g2 i9h9",
        "[Remark \"two\nlines\"]\n[Round 3]\n\n1. h2e2\n{x}\n1. ... h9g7 2. h0g2 i9h9 1-0 {end}",
        "FORMAT WXF\nRED a;;;\nSTART{\n 1. C2.5 H8+7 !!2. H2+3! {x} R9.8\n}END\n",
        DHTML,
    ];
    for text in texts {
        assert_eq!(xiangqi_lines(text), [OPENING], "{text}");
    }
}

const DHTML: &str = "<p>[DhtmlXQ][DhtmlXQ_binit][/DhtmlXQ_binit][DhtmlXQ_red]甲 [a][/DhtmlXQ_x]\n\
    [DhtmlXQ_result]黑胜[/DhtmlXQ_result][DhtmlXQ_movelist]77477062\n79678070[/DhtmlXQ_movelist]\n\
    [DhtmlXQ_move_0_2_1]1022[/DhtmlXQ_move_0_2_1][/DhtmlXQ]</p>\n";

#[test]
fn dhtml_gives_tags_results_and_several_games() {
    let record = only(DHTML, &Xiangqi::default()).record;
    assert_eq!((record.tag("Red"), record.result), (Some("甲 [a]"), "0-1"));
    assert_eq!(xiangqi_lines(DHTML.repeat(3)), [OPENING; 3]);
}

/// A version 10 file with a king and a rook against a king, Black to move, and one variation.
fn plain_xqf() -> Vec<u8> {
    let mut file = vec![0; 1024];
    file[..3].copy_from_slice(b"XQ\x0a");
    file[0x10..0x30].fill(0xff);
    (file[0x10], file[0x14], file[0x24], file[0x33]) = (0, 40, 39, 1);
    file[0x130..0x134].copy_from_slice(b"\x03Ann");
    for (from, to, flags, comment) in
        [(0, 0, 0xf0, "hi"), (39, 38, 0xf0, ""), (0, 30, 0x0f, "+"), (0, 1, 0, "")]
    {
        file.extend([from + 24, to + 32, flags, 0, comment.len() as u8, 0, 0, 0]);
        file.extend(comment.bytes());
    }
    file
}

#[test]
fn xqf_gives_its_position_and_main_line() {
    let record = only(plain_xqf(), &Xiangqi::default()).record;
    assert!(record.start.position_text().starts_with("3k5/9/9/9/9/9/9/9/9/R3K4 b"));
    assert_eq!(plain_moves(&record), "d9d8 a0d0");
    assert_eq!((record.tag("Red"), record.result), (Some("Ann"), "1-0"));
    assert_mentions(&xiangqi_lines(&plain_xqf()[..1040])[0], &["cut short"]);
}

#[test]
fn a_bad_game_is_named_and_the_rest_are_read() {
    let game = |moves: &str| format!("[Event \"e\"]\n\n1. {moves}\n\n");
    let moves = ["h2e2 h9h7 *", "h2e2 {open", "h2e2 (b2e2", "h2e2 what", "h2e2 ) *", OPENING];
    let lines = xiangqi_lines(moves.map(game).concat());
    assert_mentions(&lines[0], &["game 1", "move 1 of Black", "line 3", "`h9h7` is not a legal"]);
    assert_mentions(&lines[1], &["game 2", "comment", "line 7"]);
    assert_mentions(&lines[2], &["game 3", "variation"]);
    assert_mentions(&lines[3], &["game 4", "`what`"]);
    assert_mentions(&lines[4], &["game 5", "closes nothing"]);
    assert_eq!(lines[5..], [OPENING]);
}

#[test]
fn games_without_tags_are_kept_apart() {
    for text in
        ["1. h2e2 h9g7\n1. c3c4 g6g5\n", "h2e2 h9g7\nc3c4 g6g5", "1. h2e2 h9g7 * 1. c3c4 g6g5 *"]
    {
        assert_eq!(xiangqi_lines(text), ["h2e2 h9g7", "c3c4 g6g5"], "{text}");
    }
}

#[test]
fn doubts_become_warnings() {
    let cases = [
        ("1. 炮二平五 马8进7 2. 马2进3", "is a move missing?"),
        ("[Red \"\u{fffd}\"]\n1. h2e2", "--encoding"),
        ("1. Ch5", "0-9 or 1-10"),
        ("[Result \"1-0\"]\n1. h2e2 0-1", "Result tag says 1-0"),
        ("[FEN \"3k5/9/9/9/9/9/9/9/9/R3K4 w\"]\n1. 将4进1 车九平六", "not to move"),
        ("[FEN \"3k5/9/9/9/9/9/9/9/9/R3K4 w\"]\n1. a0d0 0-1", "wrong winner"),
    ];
    for (text, doubt) in cases {
        assert_mentions(&only(text, &Xiangqi::default()).warnings.concat(), &[doubt]);
    }
}

#[test]
fn position_lists_are_read_as_people_save_them() {
    let board = "3k5/9/9/9/9/9/9/9/9/R3K4";
    let text = format!(
        "My openings\r\nfen;note\r\n\r\n# one\r\n{board} b - - 3 9\r\n\"{board} b\";x\r\n\
         {board} b - - bm d9d8; c9 \"1-0\";\r\nposition fen {board} b - - 0 1 moves d9d8 # x\r\nlost\r\n"
    );
    let lines = xiangqi_lines(text.clone());
    assert_eq!(lines[..4], ["", "", "", "d9d8"]);
    assert_mentions(&lines[4], &["line 9", "`lost`"]);
    let records: Vec<_> = readings(text, &Xiangqi::default()).into_iter().flatten().collect();
    assert!(
        records.iter().all(|r| r.record.start.position_text().starts_with(&format!("{board} b")))
    );
    assert_eq!(records[2].record.result, "1-0");

    let chess = only("4k3/8/8/3pP3/8/8/8/R3K3 w Q d6 id \"a, b\";", &Chess::default());
    assert_eq!(chess.record.start.position_text(), "4k3/8/8/3pP3/8/8/8/R3K3 w Q d6 0 1");
    let dots = SmallDots::new(2, 2).unwrap();
    let position = only("n,edges\n1000,101000110000 1:0 b\n", &dots).record.start.position_text();
    assert_eq!(position, "101000110000 1:0 b");
}

const CHAMPIONSHIP: &str =
    r#"{"winner": "R", "RScore": "1", "game": "R(a1,h);B(a2,h);r(A1, v);B(b1,v);"}"#;

#[test]
fn championship_records_are_checked_move_by_move() {
    let dots = SmallDots::new(1, 1).unwrap();
    let Reading { record, warnings } = only(CHAMPIONSHIP, &dots);
    assert_eq!((plain_moves(&record).as_str(), record.result), ("a1h a2h a1v b1v", "0-1"));
    assert_mentions(&warnings.concat(), &["RScore is 1", "wrong winner"]);

    let out_of_turn = CHAMPIONSHIP.replace("r(A1", "b(A1");
    let lines =
        lines_of(format!("[{out_of_turn},\n{}\n{CHAMPIONSHIP}]", &CHAMPIONSHIP[..50]), &dots);
    assert_mentions(&lines[0], &["game 1", "move 3 is out of turn"]);
    assert_mentions(&lines[1], &["game 2", "JSON"]);
    assert_eq!(lines[2..], ["a1h a2h a1v b1v"]);
}

#[test]
fn other_formats_are_refused_by_name() {
    let cases: [(&[u8], &str); 6] = [
        (b"CCBridge Record\0\0\0\0\x02", "CBR"),
        (b"CCBridgeLibrary\0\x03", "CBL"),
        (b"<?xml version=\"1.0\"?>\n<ChineseChessRecord Version=\"1.0\">", "CBF"),
        (CHAMPIONSHIP.as_bytes(), "--game dots"),
        (b"[Variant \"janggi\"]\n1. a3a4", "janggi"),
        (b"Dear reader,\n", "no game"),
    ];
    for (bytes, name) in cases {
        assert_mentions(&xiangqi_lines(bytes)[0], &[name]);
    }
}

#[test]
fn damaged_records_never_panic() {
    let record = random_game(Box::new(Xiangqi::from_fen(CROWDED[2]).unwrap()), 3);
    let record = Record { moves: record.moves.into_iter().take(8).collect(), ..record };
    let written = [Format::Chinese, Format::Wxf, Format::Iccs, Format::Fen];
    let mut samples =
        written.map(|format| to_text(&record, Some(format)).unwrap().into_bytes()).to_vec();
    let mut scrambled = plain_xqf();
    scrambled[2] = 18;
    samples.extend([plain_xqf(), scrambled]);
    let texts = [
        DHTML,
        CHAMPIONSHIP,
        "START{ 1. C2.5 H8+7 }END",
        "1. e4 {a} (1. d4) e5 2. Nf3 *",
        "0101 0:0 b",
    ];
    samples.extend(texts.map(|text| text.as_bytes().to_vec()));
    let games: [&dyn Game; 3] =
        [&Xiangqi::default(), &SmallDots::new(1, 1).unwrap(), &Chess::default()];
    for bytes in samples.iter().flat_map(|sample| mutations(sample, 400)) {
        for game in games {
            for reading in readings(bytes.clone(), game).into_iter().flatten() {
                assert_round_trip_moves(game, &reading.record);
            }
        }
    }
}

/// Whatever is read can be written, and then reads the same.
fn assert_round_trip_moves(game: &dyn Game, record: &Record) {
    let text = to_text(record, None).unwrap();
    assert_eq!(lines_of(text.clone(), game), [plain_moves(record)], "{text}");
}
