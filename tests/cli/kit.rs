//! Engines that are built with the kit, from their source and back to it.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::support::{EVOPLY, Scratch, words};

/// Runs a command in the scratch folder, and returns what it prints for this input.
#[track_caller]
fn run(scratch: &Scratch, line: &str, input: &str) -> String {
    let [program, arguments @ ..] = &words(line)[..] else { panic!() };
    let program = if program.starts_with("./") { scratch.path(program) } else { program.into() };
    let mut command = Command::new(program);
    command.args(arguments).current_dir(scratch.path(""));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{line}");
    String::from_utf8(output.stdout).unwrap()
}

fn copy_in(scratch: &Scratch, folder: &str, names: &[&str]) {
    for name in names {
        let path = format!("{}/{folder}/{name}", env!("CARGO_MANIFEST_DIR"));
        scratch.write(name, std::fs::read(path).unwrap());
    }
}

const RUSTC: &str = "rustc --edition 2021 -D warnings engine.rs";

/// A folder with the Rust engine's source, and a config that has its tuning build with this flaw.
fn with_rust_engine(flaw: &str, keys: &str) -> Scratch {
    static BUILT: OnceLock<String> = OnceLock::new();
    let scratch = Scratch::new();
    copy_in(&scratch, "tests/cli/kit", &["engine.rs"]);
    scratch.write("evoply.rs", scratch.stdout(&["kit", "rust"]));
    let engine = BUILT.get_or_init(|| {
        // Optimised, since the kit must keep the compiler from taking weights for constants.
        run(&scratch, &format!("{RUSTC} -C opt-level=2 --cfg feature=\"evoply\""), "");
        let kept = concat!(env!("CARGO_TARGET_TMPDIR"), "/kit-engine");
        std::fs::copy(scratch.path("engine"), kept).map(|_| kept.into()).unwrap()
    });
    let config = format!(
        "game = 'xiangqi'\ngames = 8\ntarget = 'depth=1'\ncurve.points = 0\nadjudication.max_plies = 40\n\
         verdict = {{ games = 2, step_games = 0 }}\n{keys}\n[engine]\ncommand = ['{engine}', '{EVOPLY}', '{flaw}']\n\
         ranks = '0-9'\nletters = 'nb'\n"
    );
    scratch.write("c.toml", config);
    scratch
}

#[test]
#[ignore = "needs rustc"]
fn a_rust_engine_describes_itself_and_takes_its_weights_back() {
    let keys = "parameter = [{ name = 'advance', min = -20, max = 40 }, { name = 'MATERIAL_eg_3', start = 950 }]";
    let scratch = with_rust_engine("", keys);
    scratch.stdout(&words("tune c.toml --out run --threads 1"));
    scratch.stdout(&words("tune c.toml --out wide --threads 3"));
    assert_eq!(scratch.read("wide/generations.csv"), scratch.read("run/generations.csv"));
    let config: Value = toml::from_str(&scratch.read("run/config.toml")).unwrap();
    let listed = |name: &str, key: &str| {
        config["parameter"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()[key]
            .clone()
    };
    assert_eq!(config["features"], "kit");
    assert_eq!(listed("MATERIAL_eg", "start"), json!([100.0, 400.0, 400.0, 950.0, 7.0]));
    assert_eq!(
        (listed("ADVANCE", "shape"), listed("ADVANCE", "max")),
        (json!([2, 5]), json!(40.0))
    );
    assert_eq!(
        (listed("HORSE_MOBILITY", "min"), listed("HORSE_MOBILITY", "max")),
        (json!(4.0), json!(16.0))
    );
    let held = Vec::from_iter(config["sparring"]["held_until"].as_object().unwrap().keys());
    assert_eq!(held, ["ADVANCE_0", "ADVANCE_1", "ADVANCE_2", "MATERIAL_eg_4", "MATERIAL_mg_4"]);

    scratch.stdout(&words("resume run --games 12 --threads 1"));
    scratch.stdout(&words("match run:run run:run,weights=start --pairs 1 --threads 1"));
    // The proposal, whatever so few games have made of it.
    scratch.stdout(&words("export run --generation 1 --out tuned.csv"));
    assert!(!scratch.json(&words("apply tuned.csv engine.rs evoply.rs"))["changes"][0].is_null());
    assert!(scratch.read("engine.rs").contains("S(7, 7)];"));
    run(&scratch, &format!("{RUSTC} --emit metadata"), "");
}

#[test]
#[ignore = "needs rustc"]
fn check_says_what_is_stale_or_wrongly_joined() {
    for (flaw, fragments) in [
        ("table", ["the evaluation reads a table", "from `MATERIAL`, and"]),
        ("cache", ["a cache keeps scores", "to `MATERIAL`, `ADVANCE`;"]),
        ("margin", ["the search reads a table", "from `HORSE_MOBILITY`, and"]),
        ("packing", ["`MATERIAL_mg_0` was set to", "as they are packed"]),
        ("sign", ["favours the side with less material", "side to move"]),
        ("hook", ["has marks, but does not answer", "evoply::command"]),
    ] {
        with_rust_engine(flaw, "").refuses(&["check", "c.toml"], &fragments);
    }
    let misspelt = with_rust_engine("", "parameter = [{ name = 'MATERAIL', max = 3 }]");
    misspelt
        .refuses(&["check", "c.toml"], &["has marked no `MATERAIL`", "did you mean `MATERIAL`"]);
}

#[test]
#[ignore = "needs gcc and g++"]
fn marks_fit_every_form_of_declaration_and_a_build_after_apply_has_the_same_values() {
    const SETTINGS: [(&str, f64); 9] = [
        ("PAWN_VALUE", 7.0),
        ("Shared_0", -300.0),
        ("Gain", 0.25),
        ("Mobility_eg_1", 9.0),
        ("Deep_3", 5.0),
        ("Nest_4", 6.0),
        ("Sides_1", 1.5),
        ("Rook", 9.0),
        ("Razor", -1.0),
    ];
    let in_c = "7 -300 16 5 0.25\n-300 21 14 0.25\n30 9 8\n";
    for (compiler, expected) in
        [("gcc -std=c11", in_c), ("g++ -std=c++17", &format!("{in_c}6 1.5 19 -1\n"))]
    {
        let (scratch, files) = (Scratch::new(), ["forms.h", "forms_main.c", "forms_other.c"]);
        copy_in(&scratch, "tests/cli/kit", &files);
        scratch.write("evoply.h", scratch.stdout(&["kit", "c"]));
        let build = format!(
            "{compiler} -O1 -Wall -Wextra -Wshadow -Werror -pedantic forms_main.c forms_other.c"
        );
        run(&scratch, &format!("{build} -DEVOPLY -o tuning"), "");
        let lines = SETTINGS.map(|(name, value)| format!("setoption name {name} value {value}\n"));
        let printed = run(&scratch, "./tuning", &(lines.concat() + "evoply describe\n"));
        assert!(
            printed.contains(
                "evoply mark Mobility;p;4; 2 3;5;forms_other.c; -1 30 0 0 5 7 2 9 0 0 6 8\n"
            ),
            "{printed}"
        );
        assert!(
            printed.contains(
                "evoply source Mobility;c;const int Mobility[2][PIECES] = { { S( -1, 2),"
            )
        );
        assert!(printed.ends_with(&format!("evoply done\n{expected}")), "{printed}");

        scratch.write("w.csv", SETTINGS.map(|(name, value)| format!("{name},{value}\n")).concat());
        scratch.stdout(&[&["apply", "w.csv"], &files[..]].concat());
        run(&scratch, &format!("{build} -o normal"), "");
        assert_eq!(run(&scratch, "./normal", ""), expected);
    }
}

/// The tutorial of docs/kit.md, with fewer games.
#[test]
#[ignore = "needs g++"]
fn the_example_engine_goes_from_source_to_source() {
    let scratch = Scratch::new();
    copy_in(&scratch, "examples/engine", &["board.h", "engine.cpp", "weights.h"]);
    scratch.write("evoply.h", scratch.stdout(&["kit", "c"]));
    let build = "g++ -std=c++17 -O1 -Wall -Wextra -Werror engine.cpp";
    run(&scratch, &format!("{build} -DEVOPLY -o engine-tune"), "");
    let config = scratch.stdout(&words("init chess --engine ./engine-tune"));
    assert!(config.contains("PawnAdvance") && !config.contains("\n[[parameter]]"), "{config}");
    scratch
        .write("c.toml", config + "\n[curve]\npoints = 0\n[verdict]\ngames = 2\nstep_games = 0\n");
    scratch.stdout(&words("tune c.toml --games 24 --target depth=1 --out run"));
    scratch.stdout(&words("export run --generation 1 --out tuned.json"));
    let before = scratch.read("weights.h");
    scratch.stdout(&words("apply tuned.json weights.h engine.cpp"));
    let after = scratch.read("weights.h");
    assert!(after != before && after.contains("PawnAdvance = {{\n    S(   0,   0), "), "{after}");

    run(&scratch, &format!("{build} -o engine"), "");
    let games = ["engine:./engine", "engine:./engine-tune,weights=tuned.json", "engine:./engine-tune"].map(|player| {
        let line = format!("match --game chess {player},depth=2,name=A engine:./engine-tune,depth=1,name=B --pairs 2");
        scratch.stdout(&words(&format!("{line} --record games.pgn")));
        let games = crate::support::untimed(&scratch.read("games.pgn")).join(" ");
        std::fs::remove_file(scratch.path("games.pgn")).unwrap();
        games
    });
    assert_eq!(games[0], games[1]);
    assert_ne!(games[0], games[2]);
}
