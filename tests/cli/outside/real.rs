//! Real games with Debian's engines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::fake::{SMALL_RUN, TUNE, assert_holds};
use crate::support::{EVOPLY, Scratch, untimed};

const TOGA: &str = "command = ['toga2']\noptions.Hash = 4";
const CONFIGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/configs");

/// Plays `a.toml` against `b`, and checks that every game was played out.
#[track_caller]
fn play(scratch: &Scratch, game: &str, b: &str, flags: &[&str]) -> Value {
    let result = scratch.json(&[&["match", "--game", game, "@a.toml", b], flags].concat());
    assert_eq!(result["faults"], json!([{}, {}]), "{result}");
    result
}

fn with_engine(keys: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.toml", keys);
    scratch
}

#[test]
#[ignore = "needs toga2 and gnuchess"]
fn toga2_and_gnuchess_play_the_same_games_on_any_number_of_threads() {
    let scratch = with_engine(&format!("{TOGA}\ndepth = 2"));
    scratch.write("b.toml", "command = ['gnuchess', '--uci']\ndepth = 2\noptions.Hash = 4");
    for threads in ["1", "2"] {
        play(
            &scratch,
            "chess",
            "@b.toml",
            &["--pairs", "3", "--threads", threads, "--record", threads],
        );
    }
    assert_eq!(untimed(&scratch.read("1")), untimed(&scratch.read("2")));
    assert_eq!(scratch.read("1").matches("[Result ").count(), 6);
}

#[test]
#[ignore = "needs toga2"]
fn toga2_plays_on_a_clock_but_is_refused_a_node_limit() {
    let scratch = with_engine(&format!("{TOGA}\nclock = '3+0.02'"));
    assert_eq!(play(&scratch, "chess", "random", &["--pairs", "1"])["wins"], 2);
    scratch.write("a.toml", format!("{TOGA}\nnodes = 1000"));
    scratch.refuses(&["match", "--game", "chess", "@a.toml", "random"], &["go nodes 1000"]);
}

#[test]
#[ignore = "needs toga2"]
fn toga2s_stale_weights_are_found_and_its_ladder_is_in_time() {
    let scratch = Scratch::new();
    let config = std::fs::read_to_string(format!("{CONFIGS}/toga2.toml")).unwrap();
    scratch.write(
        "toga2.toml",
        format!("adjudication.max_plies = 12\n{config}")
            .replace("games = 100\n", "games = 4\n")
            .replace("points = 3", "points = 0"),
    );
    scratch.exits(0, &["tune", "toga2.toml", "--games", "16", "--out", "run"]);
    let found = ["restart = true", "features = \"probe\"", "target = \"1+0.01\"", "\"ms=4\""];
    assert_holds(&scratch.read("run/config.toml"), &found);
}

#[test]
#[ignore = "needs fairy-stockfish"]
fn fairy_stockfish_plays_xiangqi_in_both_protocols() {
    for protocol in ["uci", "ucci"] {
        let keys = format!("command = ['fairy-stockfish']\nprotocol = '{protocol}'\ndepth = 2");
        let scratch = with_engine(&format!("{keys}\noptions = {{ Hash = 1, 'Skill Level' = 20 }}"));
        assert_eq!(play(&scratch, "xiangqi", "random", &["--pairs", "2"])["wins"], 4);
        scratch.write("start.fen", "rheakaehr/9/1c5c1/9/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR r");
        play(
            &scratch,
            "xiangqi",
            "alphabeta:depth=1",
            &["--pairs", "1", "--openings", "start.fen"],
        );
    }
}

#[test]
#[ignore = "plays three thousand games through pipes"]
fn evoply_engine_gains_when_tuned_through_ucci() {
    let scratch = Scratch::new();
    let config = std::fs::read_to_string(format!("{CONFIGS}/xiangqi-ucci.toml")).unwrap();
    let config = config.replace("[\"evoply\"", &format!("['{EVOPLY}'"));
    let config = config.replace("nodes=2000", "nodes=150");
    scratch.write("ucci.toml", format!("curve.points = 0\n{config}"));
    let verdict = scratch.json(&["tune", "ucci.toml", "--games", "2000", "--out", "run"]);
    assert_eq!(verdict["verdict"], "gain", "{verdict}");
}

#[test]
#[ignore = "needs sjaakii and fairy-stockfish"]
fn ucci_engines_play_on_time() {
    for engine in ["sjaakii", "fairy-stockfish"] {
        let keys = format!("command = ['{engine}']\nprotocol = 'ucci'\nms = 20");
        play(&with_engine(&keys), "xiangqi", "random", &["--pairs", "1"]);
    }
}

#[test]
#[ignore = "needs stockfish"]
fn stockfish_says_why_it_died() {
    let scratch = with_engine("command = ['stockfish']\ndepth = 1\noptions.EvalFile = 'nope.nnue'");
    let (_, stderr) = scratch.exits(1, &["match", "--game", "chess", "@a.toml", "random"]);
    assert_holds(&stderr, &["info string ERROR", "nope.nnue was not loaded"]);
}

/// The nodes that an engine searches after `settings`.
fn nodes_after(engine: &str, protocol: &str, settings: &str) -> String {
    let mut command = Command::new(format!("/usr/games/{engine}"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let script = format!("{protocol}\n{settings}isready\nposition startpos\ngo depth 6\n");
    child.stdin.as_mut().unwrap().write_all(script.as_bytes()).unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let counts = lines
        .take_while(|line| !line.starts_with("bestmove"))
        .filter_map(|line| Some(line.split(" nodes ").nth(1)?.split(' ').next()?.to_owned()));
    let nodes = counts.last().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    nodes
}

#[test]
#[ignore = "needs toga2 and fairy-stockfish"]
fn real_engines_obey_an_export() {
    for (game, engine, protocol, name, value, usual) in [
        ("chess", "toga2", "uci", "piece_activity", 400, 100),
        ("chess", "toga2", "uci", "futility-pruning", 1, 0),
        ("xiangqi", "fairy-stockfish", "ucci", "skill level", 19, 20),
    ] {
        let (scratch, (min, max)) = (Scratch::new(), (value.min(usual), value.max(usual)));
        let config = format!(
            "game = '{game}'\n{SMALL_RUN}\nengine.command = ['{engine}']\n\
             engine.protocol = '{protocol}'\nengine.options.Hash = 4\n\
             parameter = [{{ name = '{name}', start = {usual}, min = {min}, max = {max} }}]"
        );
        scratch.write("tune.toml", config);
        scratch.exits(0, &TUNE);
        let nodes = [value, usual].map(|value| {
            scratch.write("run/weights.json", format!("{name},{value}"));
            nodes_after(engine, protocol, &scratch.stdout(&["export", "run", "--format", protocol]))
        });
        assert_ne!(nodes[0], nodes[1], "{name}");
    }
}
