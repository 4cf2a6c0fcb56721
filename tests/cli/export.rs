//! `evoply export`.

use std::process::Command;

use serde_json::json;

use crate::support::{Scratch, words};

/// Names that would end a string, a comment or an identifier, or collide once cleaned up.
const AWKWARD: [&str; 12] = [
    "King Safety",
    "king_safety",
    "\"); quit(); //",
    "*/ ??/\\",
    "two\nlines",
    "王安全",
    "机动性",
    "2nd",
    "weights",
    "weight count",
    "=1+1",
    "\u{202e}1",
];

/// A weight file in which each name's value is its place plus `offset`.
fn awkward_file(offset: f64) -> Scratch {
    let numbered =
        AWKWARD.iter().zip(0..).map(|(&name, n)| (name.into(), json!(offset + f64::from(n))));
    let scratch = Scratch::new();
    let file =
        json!({"format": 1, "game": "referee", "weights": serde_json::Map::from_iter(numbered)});
    scratch.write("w.json", file.to_string());
    scratch
}

#[test]
fn exports_load_again() {
    let scratch = awkward_file(-2.5);
    let original = scratch.json(&["export", "w.json"]);
    for name in ["again.json", "again.toml", "again.csv"] {
        scratch.stdout(&["export", "w.json", "--out", name]);
        assert_eq!(scratch.json(&["export", name, "--game", "referee"]), original, "{name}");
    }
    assert!(scratch.read("again.csv").contains("\n'=1+1,7.5\n"));
}

#[test]
fn a_spreadsheets_file_becomes_engine_commands() {
    let scratch = Scratch::new();
    let saved = "\u{feff}My weights;\r\n;\r\nName;Value\r\nKing Safety;120\r\nMobility;0,75\r\n";
    scratch.write("w.csv", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let uci = "setoption name King Safety value 120\nsetoption name Mobility value 0.75\n";
    assert_eq!(scratch.stdout(&["export", "w.csv", "--format", "UCI"]), uci);
    assert_eq!(scratch.json(&["export", "w.csv", "--format", "uci"])["text"], uci);
}

#[test]
fn openbench_takes_ranges_from_the_built_in_game() {
    let scratch = Scratch::new();
    scratch.write("w.csv", "rook_mg,1000\n");
    scratch.refuses(&["export", "w.csv", "--format", "openbench"], &["w.csv", "range", "--game"]);
    let line = scratch.stdout(&["export", "w.csv", "--format", "openbench", "--game", "xiangqi"]);
    let numbers: Vec<f64> = line.trim().split(", ").skip(2).map(|n| n.parse().unwrap()).collect();
    assert!(line.starts_with("rook_mg, int, 1000, ") && numbers[1] < numbers[2], "{line}");
    assert_eq!(numbers[3..], [(numbers[2] - numbers[1]) / 20.0, 0.002]);
}

#[test]
fn bad_sources_are_refused_by_name() {
    let scratch = awkward_file(0.0);
    scratch.refuses(&["export", "w.json", "--format", "uci"], &["w.json", "line break"]);
    scratch.refuses(&["export", "w.json", "--game", "dots"], &["w.json", "for referee"]);
    scratch.refuses(&["export", "w.json", "--format", "c", "--out", "w.json"], &["overwrite"]);
    scratch.refuses(&["export", "missing.json"], &["missing.json", "no such file"]);
    scratch.refuses(&["export", "."], &["no weights.json"]);
}

#[test]
fn an_output_file_replaces_only_its_own_kind() {
    let scratch = Scratch::new();
    let config =
        "game = 'dots:3x3'\ngames = 40\nsparring.depth = 1\ncurve.points = 0\nverdict.games = 2\n";
    scratch.write("c.toml", config);
    scratch.stdout(&words("tune c.toml --out run"));
    scratch.write("page.html", "<title>Mine</title>");
    scratch.write("games.txt", "1. e4 e5");
    scratch.write("t.h", "/* Mine. */\n#pragma once\nint a[] = {\n{{ majority }}\n};\n");
    let kept = "c.toml page.html games.txt run/config.toml run/generations.csv run/insights.csv \
                run/verdict.json run/checkpoint.json run/weights.json run/fitness.svg";
    scratch.stdout(&words("export run --out w.json"));
    for name in words(kept) {
        let before = scratch.read(name);
        for command in [
            "export w.json --out",
            "export w.json --format lines --out",
            "export w.json --template t.h --out",
            "book build --game dots:3x3 --self-play 1 --out",
            "report run --out",
            "match --game dots:3x3 greedy random --pairs 1 --record",
        ] {
            scratch.refuses(&words(&format!("{command} {name}")), &[name]);
        }
        assert_eq!(scratch.read(name), before);
    }
    scratch.refuses(
        &words("match --game dots greedy random --out m --record m/result.json"),
        &["own files"],
    );

    for format in words("json toml csv rust c uci ucci openbench lines json") {
        scratch.stdout(&["export", "run", "--format", format, "--out", "again"]);
    }
    scratch
        .write("eval.h", "/* Mine. */\r\n#pragma once\r\nint a[]={\r\n  -7, // by eye\r\n};\r\n");
    for _ in 0..2 {
        scratch.stdout(&words("export run --template t.h --out eval.h"));
        scratch.stdout(&words("report run --out again.html"));
    }
    assert_eq!(scratch.read("eval.h"), scratch.stdout(&words("export run --template t.h")));
}

/// Builds a program around the export, and checks that it prints every name and value.
fn check_compiled(format: &str, (source, main): (&str, &str), compiler: &[&str]) {
    for offset in [-3.0, -2.5] {
        let scratch = awkward_file(offset);
        scratch.stdout(&["export", "w.json", "--format", format, "--out", "exported"]);
        scratch.write(source, main);
        let mut build = Command::new(compiler[0]);
        build.args(&compiler[1..]).arg(scratch.path(source)).arg("-o").arg(scratch.path("main"));
        assert!(build.status().unwrap().success());
        let printed = Command::new(scratch.path("main")).output().unwrap().stdout;
        let rows =
            AWKWARD.iter().zip(0..).map(|(name, n)| format!("{name}={}|", offset + f64::from(n)));
        assert_eq!(
            String::from_utf8(printed).unwrap(),
            format!("{}{offset}", String::from_iter(rows))
        );
    }
}

#[test]
#[ignore = "needs rustc"]
fn exported_rust_compiles() {
    let main = r#"include!("exported");
        fn main() {
            WEIGHTS.iter().for_each(|(name, value)| print!("{name}={value}|"));
            print!("{KING_SAFETY}");
        }"#;
    check_compiled("rust", ("main.rs", main), &["rustc", "-Dwarnings", "-Adead_code"]);
}

#[test]
#[ignore = "needs a C compiler"]
fn exported_c_compiles() {
    let main = r#"#include <stdio.h>
        #include "exported"
        int main(void) {
            for (int i = 0; i < EVOPLY_WEIGHT_COUNT; i++)
                printf("%s=%g|", evoply_weights[i].name, (double)evoply_weights[i].value);
            printf("%g", (double)EVOPLY_KING_SAFETY);
        }
    "#;
    let compiler = ["cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"];
    check_compiled("c", ("main.c", main), &compiler);
}
