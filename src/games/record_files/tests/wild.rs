//! Files as people and their tools write them: each word is understood, or else reported.

use super::*;

const ENDING: &str = "4k3/8/8/8/8/8/4P3/4K3 w - -";
const ROOK: &str = "4k4/1R7/9/9/9/9/9/9/9/3K5 w";

fn game_of(text: &str) -> String {
    let game = Source::new(Cursor::new(text.to_owned()), None).unwrap().game(None);
    game.unwrap_or_else(|error| error.to_string())
}

/// All errors and warnings.
fn remarks(text: &str, game: &dyn Game) -> String {
    let remark = |r: Result<Reading>| r.map_or_else(|e| e.to_string(), |r| r.warnings.concat());
    readings(text, game).into_iter().map(remark).collect()
}

#[test]
fn tags_positions_and_notation_tell_the_game() {
    for (text, game) in [
        ("[White \"Ann\"]\n1. e4 c5 *", "chess"),
        ("[White \"Ann\"]\n1. e4 e5 2. e5 *", "chess"),
        ("[Red \"Ann\"]\n1. e4 c5 *", "xiangqi"),
        ("[White \"Ann\"]\n1. h2e2 *", "xiangqi"),
        ("[White \"Ann\"][Variant \"xiangqi\"]\n1. e4 c5 *", "xiangqi"),
        ("1. e4 e5 2. Nf3 Nf3", "chess"),
        ("1. 车九进五", "xiangqi"),
        ("4k3/8/8/8/8/8/8/8 w - -", "chess"),
        ("9/9/9/9/9/9/9/9/9/9 w", "xiangqi"),
        ("4k3/8/8/8/8/8/8/4K3 w - - hmvc x;", "chess"),
        ("a1h a2h", "dots"),
        (r#"{"Size": "3x3", "game": "r(a1,h)"}"#, "dots:3x3"),
        ("1. e4 c5 *", "it could hold xiangqi or chess; say which with --game"),
    ] {
        assert_eq!(game_of(text), game, "{text}");
    }
    assert_mentions(&remarks("[White \"A\"]\n1. e4 c5", &Xiangqi::default()), &["--game chess"]);
}

#[test]
fn words_that_touch_are_read() {
    for text in [
        "1.e4$1e5 2.Nf3$1Nc6 1-0",
        "1.e4!e5?!2.♘f3±♞c6{x}1 - 0",
        "1. e4+= e5=/+ 2. Nf3!+/- Nc6-+ 1-0",
        "1. e4= e5□ 2. Nf3+-↑ Nc6=∞ 1-0",
        "Open game 1. e4 e5 2. Nf3(2. f4)Nc6 1.0",
        "[Result \"White wins\"]\n1. e4 2. e5 3. Nf3 4. Nc6",
    ] {
        let Reading { record, warnings } = only(text, &Chess::default());
        assert_eq!(
            (&*plain_moves(&record), record.result),
            ("e2e4 e7e5 g1f3 b8c6", "1-0"),
            "{text}"
        );
        assert_eq!(warnings, [""; 0], "{text}");
    }
}

#[test]
fn no_word_that_matters_is_dropped_in_silence() {
    for (text, word) in [
        ("fen,result\nstartpos,#N/A", "`#N/A`"),
        ("1. e4 --", "`--`"),
        ("1. e4 $x", "`x`"),
        ("1. e4 e5 3. Nf3", "number 3"),
        ("1. e4 e5 0", "number 0"),
        ("1. e4; e5", "`e5`"),
        ("1. e4 e5 1-0\n0-1", "0-1"),
        ("1. e4 e5 1-0\n2. Nf3 Nc6", "number 2"),
        ("Zf3 e5 Nc3", "`Zf3`"),
        ("e2e e7e5\nd2d4 d7d5", "`e2e`"),
        ("[Result \"2-0\"]\n1. e4", "`2-0`"),
        ("[Event \"x\" 1. e4 e5", "Event tag"),
        ("[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - x 1\"]\n1. e4", "counters"),
    ] {
        assert_mentions(&remarks(text, &Chess::default()), &[word]);
    }
    for (rest, word) in [
        ("x 1", "counters"),
        ("abc 5", "counters"),
        ("0 x", "counters"),
        ("-1 1", "counters"),
        ("1.5 3", "counters"),
        ("0 99999", "counters"),
        ("hmvc x;", "counter"),
        ("3 9 hmvc 4;", "both"),
        ("c0 \"open;", "quote"),
        ("c9 \"won\";", "`won`"),
        ("0 1 1-0; 0-1", "two results"),
        ("0 1; 0.7", "`0.7`"),
        ("0 1; 1", "`1`"),
        ("0 1,e2e4", "`e2e4`"),
        ("0 1 e2x9 e8e7", "`e2x9`"),
    ] {
        assert_mentions(&remarks(&format!("{ENDING} {rest}"), &Chess::default()), &[word]);
    }
}

#[test]
fn epd_is_read_by_its_grammar() {
    for (text, counters, result) in [
        ("@ hmvc 94; fmvn 80;", "94 80", "*"),
        ("@ c0 \"two moves; hmvc 9\"; bm e4 e3;", "0 1", "*"),
        ("@ id \"Position #1\"; c9 \"1-0\";", "0 1", "1-0"),
        ("@ c0 \"match stood 0-1\"; c9 \"1-0\";", "0 1", "1-0"),
        ("@ c0 \"a \\\" 0-1\"; c9 1/2-1/2", "0 1", "1/2-1/2"),
        ("@ 3 9; 1.0", "3 9", "1-0"),
        ("@ bm e4 hmvc 5 fmvn 9", "5 9", "*"),
        ("@ 0.5", "0 1", "1/2-1/2"),
        ("@ 3 9 [0.0] 35", "3 9", "0-1"),
        ("@ 3 9;0,5", "3 9", "1/2-1/2"),
        ("@ 3 9 | 0 | 1", "3 9", "1-0"),
        ("@ \"0-1\";", "0 1", "0-1"),
        ("@ c2 \"1.000\";", "0 1", "1-0"),
        ("@ ;D1 6 ;D2 1", "0 1", "*"),
        ("7,\"@ fmvn 4; c9 \"\"0-1\"\";\",note", "0 4", "0-1"),
        ("Result,FEN,Eval\n0,@,1.0", "0 1", "0-1"),
        ("4k3/8/8/8/8/8/4P3/4K3\tw\t-\t-\t3\t9\t1-0", "3 9", "1-0"),
    ] {
        let Reading { record, warnings } = only(text.replace('@', ENDING), &Chess::default());
        let position = format!("{ENDING} {counters}");
        assert_eq!(
            (record.end().position_text(), record.result),
            (position.clone(), result),
            "{text}"
        );
        assert_eq!(warnings, [""; 0], "{text}");
        let copy = only(to_text(&record, Some(Format::Epd)).unwrap(), &Chess::default()).record;
        assert_eq!((copy.start.position_text(), copy.result), (position, result));
    }
}

#[test]
fn castling_rights_may_name_any_rooks_file() {
    for (rank, rights) in
        [("bbqnnrkr", "HFhf"), ("rkrnnqbb", "CAca"), ("bbqnnrkr", "Hf"), ("bbrkrnnq", "ce")]
    {
        let white = rank.to_uppercase();
        let fen = format!("{rank}/pppppppp/8/8/8/8/PPPPPPPP/{white} w {rights} - 0 1");
        let mut game = Chess::numbered_960(0);
        let Reading { record, warnings } = only(fen.clone(), &game);
        game.set_position(&fen).unwrap();
        assert_eq!((record.start.key(), record.result, warnings.len()), (game.key(), "*", 0));
    }
}

#[test]
fn numbers_are_read_by_what_their_column_holds() {
    let labels = |text: &str| {
        let text = text.replace('W', ENDING).replace('B', &ENDING.replace('w', "b"));
        let label = |reading: Result<Reading>| match reading {
            Ok(Reading { record, .. }) => {
                let copy = only(to_text(&record, Some(Format::Epd)).unwrap(), &Chess::default());
                assert_eq!(copy.record.points(), record.points());
                record.label().to_owned()
            }
            Err(error) if error.to_string().contains("on which scale") => "doubt".into(),
            Err(error) => error.to_string(),
        };
        Vec::from_iter(readings(text, &Chess::default()).into_iter().map(label)).join(" ")
    };
    for (text, expected) in [
        ("W,35,2\nB,-20,2\nW,0,1\nB,1,0", "1-0 0-1 1/2-1/2 1-0"),
        ("FEN,Mover Result\nB,0\nB,1", "1-0 1/2-1/2"),
        ("W,35,1\nB,-20,0", "doubt doubt"),
        ("fen,score,result\nW,35,1\nB,-20,0", "1-0 0-1"),
        ("fen,score,result\nW,35,1\nB,-20,2", "doubt doubt"),
        ("W | 3 | 0\nB | 4 | -1", "doubt doubt"),
        ("W [0]\nB [2]", "doubt doubt"),
        ("W c9 \"1\";\nB c9 \"2\";", "doubt doubt"),
        ("W,35,1\nB,-20,0.5", "1-0 1/2-1/2"),
        ("W,0\nB,35\nW,1", "* * *"),
        ("W,0.5\nB,-1.25\nW,0.0", "* * *"),
        ("W,0.5,1\nB,0.3,0", "1-0 0-1"),
        ("W 2 3; [0.6]\nB [0,25]\nW [1.0]", "0.6 0.25 1-0"),
        ("W | 12 | 0.6\nB c9 \"0.25\";", "0.6 0.25"),
        ("fen,label\nW,0.6\nB,1", "0.6 1-0"),
        ("W 0.6\nB 0.5", "0.6 1/2-1/2"),
        ("W c1 \"0.31\"; c2 \"1.0\";", "1-0"),
    ] {
        assert_eq!(labels(text), expected, "{text}");
    }
}

#[test]
fn output_follows_the_standards() {
    let text =
        format!("[WhiteElo \"9\"][Black \"B\"][ECO \"A\"][FEN \"{ENDING} 3 9\"]\n9. Kd1 Kd8 1-0");
    let record = only(text, &Chess::default()).record;
    let pgn = to_text(&record, None).unwrap();
    let names: Vec<_> =
        pgn.lines().filter_map(|line| line.strip_prefix('[')?.split(' ').next()).collect();
    assert_eq!(names.join(" "), "Event Site Date Round White Black Result ECO FEN SetUp WhiteElo");
    assert_mentions(&pgn, &["\n9. Kd1 Kd8 1-0"]);
    let epd = "3k4/8/8/8/8/8/4P3/3K4 w - - hmvc 5; fmvn 10; c9 \"1-0\";\n";
    assert_eq!(to_text(&record, Some(Format::Epd)).unwrap(), epd);
}

#[test]
fn a_position_takes_moves_in_any_notation() {
    for moves in
        ["b8b9 e9e8", "b9b10 e10e9", "车八进一 将5进1", "R8+1, K5+1", "1. Rb9+ Ke8", "B8-B9 E9-E8"]
    {
        for form in ["position fen @ - - 0 1 moves ", "@ moves ", "@ - - 0 1 ", "FEN: @\n"] {
            let text = form.replace('@', ROOK) + moves;
            assert_eq!(xiangqi_lines(text.clone()), ["b8b9 e9e8"], "{text}");
        }
    }
    assert_eq!(xiangqi_lines(format!("{ROOK}\nh2e2 h9g7")), ["", "h2e2 h9g7"]);
    assert_eq!(xiangqi_lines(format!("{ROOK}\n1. b8b9\n{ROOK}\n1. b8b7")), ["b8b9", "b8b7"]);
    assert_mentions(&remarks("h2e2 h9g7\nh3e3 h10g8", &Xiangqi::default()), &["1-10"]);
}

#[test]
fn wxf_blocks_set_up_the_position() {
    let diagram = format!("....k....\n.R.......\n{}...K.....", ".........\n".repeat(7));
    for block in [
        "SETUP{\nMOVE 1 RED\nKd0 Rb8 ke9\n}",
        "POSITION{ RED: Kd0, Rb8\nBLACK: Ke9 }",
        &format!("POSITION {ROOK}"),
        &format!("POSITION{{\n{diagram}\n}}"),
    ] {
        let text = format!("FORMAT WXF\n{block}\nRESULT 1-0\nSTART\n{{ 1. R8+1 K5+1 }}END");
        let record = only(text, &Xiangqi::default()).record;
        assert!(record.start.position_text().starts_with(ROOK), "{block}");
        assert_eq!((&*plain_moves(&record), record.result), ("b8b9 e9e8", "1-0"));
    }
    assert_mentions(&xiangqi_lines("POSITION{ Kd0 what }\nSTART{ }END")[0], &["`what`"]);
}

#[test]
fn dhtml_is_found_as_pages_embed_it() {
    let head = "[DhtmlXQ_red]A &amp; B[/DhtmlXQ_red]<br>\n[DhtmlXQ_result]L[/DhtmlXQ_result]\
                [DhtmlXQ_movelist][/DhtmlXQ_movelist]";
    for moves in [
        "'[0_1_0]17471022[/0_1_0][0_2_1]7062[/0_2_1]'",
        "''+'[DhtmlXQ_move'+'list]17471022[/DhtmlXQ_move'+'list]'",
        "\"17471022\"",
    ] {
        let script = format!("<script>var DhtmlXQ_movelist = {moves};</script>");
        let block = format!("[DhtmlXQ]{head}[/DhtmlXQ]");
        for page in [[head, &script], [&block, &script], [&script, &block]] {
            let record =
                only(format!("1. 炮八平五\n{}", page.join("\n")), &Xiangqi::default()).record;
            assert_eq!((&*plain_moves(&record), record.result), ("b2e2 b9c7", "0-1"), "{page:?}");
            assert_eq!(record.tag("Red"), Some("A & B"));
        }
    }
    let game = |red| {
        format!("[DhtmlXQ_red]{red}[/DhtmlXQ_red][DhtmlXQ_movelist]17<br>47[/DhtmlXQ_movelist]")
    };
    let games = readings(game("A") + &game("B"), &Xiangqi::default()).into_iter().flatten();
    assert_eq!(games.map(|game| game.record.tags[0].1.clone()).collect::<Vec<_>>(), ["A", "B"]);
    assert_mentions(&remarks(head, &Xiangqi::default()), &["no moves"]);
}
