//! `evoply play`, over HTTP against a server that each test starts. scripts/test-browser has the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::records::real_records;
use crate::support::Scratch;

struct Board {
    server: Child,
    address: String,
}

impl Board {
    fn start(scratch: &Scratch, args: &[&str]) -> Self {
        let mut command = scratch.command(&[&["play", "--port", "0"], args].concat());
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let address = url.trim().trim_start_matches("http://").trim_end_matches('/').to_owned();
        let board = Self { server, address };
        assert!(board.address.starts_with("127.0.0.1:"), "{url}");
        board
    }

    /// Sends a request as written, and returns the status and the body.
    fn raw(&self, head: &str, body: &[u8]) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!("{head}\r\nConnection: close\r\n\r\n");
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.raw(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.address), b"")
    }

    fn post(&self, path: &str, body: &[u8]) -> (u16, String) {
        let head = format!(
            "POST {path} HTTP/1.1\r\nHost: {0}\r\nOrigin: http://{0}\r\n\
             Content-Type: application/json\r\nContent-Length: {1}",
            self.address,
            body.len()
        );
        self.raw(&head, body)
    }

    #[track_caller]
    fn ask(&self, path: &str, question: &Value) -> Value {
        let (status, body) = self.post(path, question.to_string().as_bytes());
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    fn status(&self, path: &str, question: &Value) -> u16 {
        self.post(path, question.to_string().as_bytes()).0
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn xiangqi(moves: &str) -> Value {
    json!({"game": "xiangqi", "moves": moves.split_whitespace().collect::<Vec<_>>()})
}

#[test]
fn only_the_board_s_own_page_is_served() {
    let scratch = Scratch::new();
    scratch.write("private.json", r#"{"format": 1, "game": "xiangqi", "weights": {}}"#);
    let board = Board::start(&scratch, &[]);
    let own = &board.address;
    let status = |headers: &str| board.raw(&format!("GET /api/setup HTTP/1.1\r\n{headers}"), b"").0;
    assert_eq!(status(&format!("Host: {own}\r\nOrigin: http://{own}")), 200);
    assert_eq!(status("Host: localhost:9000"), 200);
    for host in ["example.test", "localhost.example.test", "127.0.0.1:1@example.test", ""] {
        assert_eq!(status(&format!("Host: {host}")), 403, "{host}");
    }
    for origin in ["http://example.test", "null", "http://127.0.0.1:1"] {
        assert_eq!(status(&format!("Host: {own}\r\nOrigin: {origin}")), 403, "{origin}");
    }
    assert!(board.get("/").1.contains("main.js"));
    for path in ["/private.json", "/./private.json", "/page/../private.json"] {
        assert_eq!(board.get(path).0, 404, "{path}");
    }
    let by_path = json!({"line": xiangqi(""), "ply": 0, "weights": {"text": "private.json"}});
    assert_eq!(board.status("/api/view", &by_path), 400);
}

#[test]
fn size_and_thinking_time_are_capped() {
    let board = Board::start(&Scratch::new(), &[]);
    let head = format!("POST /api/load/xiangqi HTTP/1.1\r\nHost: {}", board.address);
    assert_eq!(board.raw(&format!("{head}\r\nContent-Length: 20000000"), b"").0, 413);
    for limit in [json!({"millis": 10_001}), json!({"depth": 9999}), json!({"nodes": 1})] {
        let question = json!({"line": xiangqi(""), "limit": limit, "weights": "shipped"});
        assert_eq!(board.status("/api/think", &question), 400, "{limit}");
    }
    for (line, ply) in
        [(xiangqi("h2h8"), 0), (xiangqi(""), 1), (json!({"game": "chess", "moves": []}), 0)]
    {
        assert_eq!(
            board.status("/api/view", &json!({"line": line, "ply": ply, "weights": "shipped"})),
            400
        );
    }
}

#[test]
#[ignore = "waits for the ten-second cap"]
fn an_endless_search_is_cut_short_while_other_requests_are_answered() {
    let board = Board::start(&Scratch::new(), &[]);
    let question = json!({"line": xiangqi(""), "limit": {"depth": 60}, "weights": "hand-set"});
    std::thread::scope(|scope| {
        let search = scope.spawn(|| board.ask("/api/think", &question));
        for _ in 0..20 {
            board.ask("/api/view", &json!({"line": xiangqi(""), "ply": 0, "weights": "hand-set"}));
        }
        assert!(!search.is_finished());
        assert!(search.join().unwrap()["depth"].as_u64().unwrap() < 60);
    });
}

#[test]
fn the_engine_mates_and_the_game_is_saved_and_loaded() {
    let board = Board::start(&Scratch::new(), &[]);
    let opening = "h2e2 a9a8 e2e6 a8a9 b2b4 a9a8";
    let question = json!({"line": xiangqi(opening), "limit": {"depth": 2}, "weights": "shipped"});
    assert_eq!(board.ask("/api/think", &question)["move"], "b4e4");

    let line = xiangqi(&format!("{opening} b4e4"));
    let view = board.ask("/api/view", &json!({"line": line, "ply": 7, "weights": "shipped"}));
    assert_eq!(view["outcome"], json!({"winner": 0, "reason": "checkmate"}));
    assert_eq!(view["moves"][0], json!({"side": 0, "en": "C2=5", "zh": "炮二平五"}));

    let saved = board.ask("/api/save", &json!({"line": line, "format": "chinese", "tags": []}));
    let bytes = encoding_rs::GBK.encode(saved["text"].as_str().unwrap()).0;
    let loaded: Value = serde_json::from_str(&board.post("/api/load/xiangqi", &bytes).1).unwrap();
    assert_eq!(
        (&loaded["games"][0]["moves"], &loaded["games"][0]["result"]),
        (&line["moves"], &json!("1-0"))
    );
}

#[test]
fn a_run_s_weights_are_shown_beside_the_hand_set_ones() {
    let scratch = Scratch::new();
    let terms = |board: &Board, weights: Value| {
        let question = json!({"line": xiangqi("h2h9"), "ply": 1, "weights": weights});
        board.ask("/api/view", &question)["evaluation"]["terms"].clone()
    };
    let horse = terms(&Board::start(&scratch, &[]), json!("hand-set"))[0].clone();
    let (name, weight) = (horse["name"].as_str().unwrap(), horse["weights"][0].as_f64().unwrap());
    let file = json!({"format": 1, "game": "xiangqi", "weights": {name: weight + 7.0}}).to_string();
    scratch.write("tuned.json", &file);

    let board = Board::start(&scratch, &["--weights", "tuned.json"]);
    assert!(board.get("/api/setup").1.contains("tuned.json"));
    for weights in [json!({"run": "tuned.json"}), json!({"text": file})] {
        let term = &terms(&board, weights)[0];
        assert_eq!(term["weights"], json!([weight, weight + 7.0]));
        assert_eq!(term["scores"][1], term["amount"].as_f64().unwrap() * (weight + 7.0));
    }
    scratch.refuses(&["play", "--weights", "missing.json"], &["missing.json"]);
    scratch.refuses(&["play", "--game", "chess"], &["no board for chess"]);
}

#[test]
fn a_record_s_later_moves_and_its_result_outrank_a_repetition() {
    let board = Board::start(&Scratch::new(), &[]);
    let chase = "a1b1 b6a6 b1a1 a6b6 a1b1 b6a6 b1a1 a6b6";
    for (more, recorded, shown) in [
        ("", None, "0-1"),
        ("", Some("0-1"), "0-1"),
        ("", Some("1/2-1/2"), "*"),
        ("d0d1", Some("0-1"), "*"),
    ] {
        let mut line = xiangqi(&format!("{chase} {more}"));
        line["start"] = json!("4k4/9/9/1c7/9/9/9/9/R8/3K5 w");
        let question = json!({"line": line, "ply": 8, "weights": "hand-set", "recorded": recorded});
        assert_eq!(board.ask("/api/view", &question)["result"], shown, "{more} {recorded:?}");
    }
}

#[test]
#[ignore = "needs the real records in EVOPLY_RECORDS"]
fn no_master_game_ends_on_the_board_before_or_against_its_record() {
    let scratch = Scratch::new();
    let board = Board::start(&scratch, &[]);
    let masters = std::fs::read(real_records().join("xiangqi_masters.pgn")).unwrap();
    let loaded: Value = serde_json::from_str(&board.post("/api/load/xiangqi", &masters).1).unwrap();
    let (games, mut played_on) = (loaded["games"].as_array().unwrap(), 0);
    for game in games {
        let moves: Vec<String> = serde_json::from_value(game["moves"].clone()).unwrap();
        let (start, text) = (game["start"].as_str().unwrap(), moves.join(" "));
        let args =
            ["analyse", "--game", "xiangqi", "--trace", "--position", start, "--moves", &text];
        let states = scratch.json(&args)["trace"].take();
        // The board could only announce an end where evoply's own rules see one.
        let ends = Vec::from_iter((0..=moves.len()).filter(|&ply| states[ply]["result"] != "*"));
        played_on += usize::from(ends.iter().any(|&ply| ply < moves.len()));
        for ply in ends {
            let line = json!({"game": "xiangqi", "start": start, "moves": moves});
            let question = json!({"line": line, "ply": ply, "weights": "hand-set", "recorded": game["result"]});
            let shown = &board.ask("/api/view", &question)["result"];
            let is_recorded = ply == moves.len() && *shown == game["result"];
            assert!(shown == "*" || is_recorded, "{shown} at ply {ply} of {}", game["tags"]);
        }
    }
    // In so many games, the players went on where evoply's rules would have stopped them.
    assert_eq!((games.len(), played_on), (500, 44));
}
