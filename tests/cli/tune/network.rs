//! Training a network, and its file.

use super::{assert_same_results, start_and_await, with_config};
use crate::support::Scratch;

fn config(game: &str, games: u32) -> String {
    format!(
        "game = '{game}'\ngames = {games}\n[network]\nreuse = 3\n[sparring]\ndepth = 1\n\
         [curve]\npoints = 2\ngames = 8\n[verdict]\ngames = 8\n"
    )
}

#[test]
fn training_repeats_on_any_threads_and_after_a_kill() {
    for (game, games) in [("dots:4x4", 120), ("xiangqi", 200)] {
        let player = if game == "xiangqi" { "alphabeta" } else { "uct" };
        let scratch = with_config(&format!("player = '{player}'\n{}", config(game, games)));
        scratch.stdout(&["tune", "c.toml", "--out", "one", "--threads", "1"]);
        let tune = ["tune", "c.toml", "--out", "two", "--threads", "3"];
        let mut child = start_and_await(&scratch, &tune, "two", 2);
        child.kill().unwrap();
        child.wait().unwrap();
        scratch.stdout(&["resume", "two"]);
        assert_same_results(&scratch, "one", "two");
        assert!(scratch.path("two/network.bin").is_file());
    }
}

fn trained() -> Scratch {
    let scratch = with_config(&config("dots:3x3", 400));
    scratch.stdout(&["tune", "c.toml", "--out", "run"]);
    scratch
}

#[test]
fn an_export_carries_the_network() {
    let scratch = trained();
    let analysis = |weights: &str| {
        let player = format!("alphabeta:depth=2,weights={weights}");
        let found = scratch.json(&["analyse", "--game", "dots:3x3", "--player", &player]);
        [found["score"].clone(), found["best"].clone(), found["nodes"].clone()]
    };
    for format in ["json", "toml"] {
        let name = format!("w.{format}");
        scratch.write(&name, scratch.stdout(&["export", "run", "--format", format]));
        assert_eq!(analysis(&name), analysis("run"));
    }
    assert!(scratch.stdout(&["export", "run", "--format", "c"]).contains("NETWORK"));
}

#[test]
fn a_cut_foreign_or_oversized_network_is_refused_by_name() {
    let scratch = trained();
    let good = std::fs::read(scratch.path("run/network.bin")).unwrap();
    let mut flipped = good.clone();
    flipped[1000] ^= 1;
    let analyse = |game| ["analyse", "--game", game, "--player", "alphabeta:weights=run"];
    scratch.refuses(&analyse("xiangqi"), &["not for xiangqi"]);
    for (bytes, cause) in [
        (good[..good.len() / 2].to_vec(), "cut short"),
        (good[..12].to_vec(), "cut short"),
        (flipped, "checksum"),
        ([&good[..], b"more"].concat(), "past its end"),
        (b"PK\x03\x04".to_vec(), "not a network"),
        (vec![0; 5 << 20], "4 MB"),
    ] {
        scratch.write("run/network.bin", bytes);
        scratch.refuses(&analyse("dots:3x3"), &["network.bin", cause]);
    }
}
