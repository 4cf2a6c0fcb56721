//! What is found out before the first game, and what the engine is then told.

use super::fake::{self, MATCH, TUNE, assert_holds};
use crate::support::{EVOPLY, Scratch, words};

const CHECK: [&str; 4] = ["check", "tune.toml", "--threads", "1"];
const ROOK: [i32; 3] = [900, 700, 1400];

#[test]
fn a_misspelt_option_never_leaves_the_engine_on_its_defaults() {
    let scratch = fake::with_config("", "rok_mg", ROOK);
    scratch.refuses(&CHECK, &["tune.toml", "did you mean `rook_mg`"]);
    scratch.refuses(&TUNE, &["did you mean `rook_mg`"]);
    let scratch = fake::with_player("", "depth = 1\noptions.OwnBok = false");
    scratch.refuses(&MATCH, &["did you mean `OwnBook`"]);
}

#[test]
fn a_range_must_fit_the_engines_own() {
    fake::with_config("", "rook_mg", [900, 0, 9000]).refuses(&CHECK, &["rook_mg", "does not fit"]);
}

#[test]
fn an_ignored_limit_is_refused() {
    let hooks = "'go nodes'*) echo info depth 30 nodes 90000000 >&3; continue ;;";
    fake::with_player(hooks, "nodes = 100").refuses(&MATCH, &["go nodes 100", "another kind"]);
}

#[test]
fn a_command_is_not_read_by_a_shell() {
    let scratch = Scratch::new();
    scratch.write("fake.toml", "command = ['touch made']\ndepth = 1");
    scratch.refuses(&MATCH, &["fake.toml", "no shell"]);
    scratch.write("fake.toml", "command = ['echo', '$(touch made)']\ndepth = 1");
    scratch.refuses(&MATCH, &["`uciok`", "protocol"]);
    assert!(!scratch.path("made").exists());
}

#[test]
fn a_weight_that_changes_nothing_is_reported() {
    let hooks = "'setoption name rook_mg'*) continue ;;";
    let (_, stderr) = fake::with_config(hooks, "rook_mg", ROOK).exits(0, &CHECK);
    assert_holds(&stderr, &["neither play nor score", "`rook_mg`"]);
}

#[test]
fn an_engine_with_stale_weights_is_restarted_and_tunes_like_a_sound_one() {
    let stale = "go*) searched=1 ;; setoption*) [ \"$searched\" ] && continue ;;";
    let [sound, stale] = ["", stale].map(|hooks| fake::with_config(hooks, "rook_mg", ROOK));
    sound.exits(0, &TUNE);
    stale.exits(0, &["tune", "tune.toml", "--out", "run", "--threads", "2"]);
    assert_holds(&sound.read("run/config.toml"), &["restart = false"]);
    assert_holds(&stale.read("run/config.toml"), &["restart = true"]);
    assert_eq!(sound.read("run/individuals.csv"), stale.read("run/individuals.csv"));
}

#[test]
fn a_name_with_spaces_and_brackets_reaches_the_engine() {
    let hooks = r#"uci) echo 'option name Rook [mg] (cp) type spin default 900 min 700 max 1400' >&3 ;;
        'setoption name Rook [mg] (cp) value '*) line="setoption name rook_mg value ${line##* }" ;;"#;
    let scratch = fake::with_config(hooks, "Rook [mg] (cp)", ROOK);
    let (_, stderr) = scratch.exits(0, &TUNE);
    assert!(!stderr.contains("neither play nor score"), "{stderr}");
    let exported = scratch.stdout(&["export", "run", "--format", "uci"]);
    assert!(exported.starts_with("setoption name Rook [mg] (cp) value "), "{exported}");
}

#[test]
fn init_lists_an_engines_weights_but_not_its_settings() {
    let engine = ["--engine", EVOPLY, "--", "engine", "--game", "xiangqi", "--player", "alphabeta"];
    let config = Scratch::new().stdout(&[&["init", "xiangqi"], &engine[..]].concat());
    let config: toml::Table = config.parse().unwrap();
    assert_eq!(config["engine"]["protocol"].as_str(), Some("ucci"));
    let listed = config["parameter"].as_array().unwrap();
    let lists = |name| listed.iter().any(|weight| weight["name"].as_str() == Some(name));
    assert!(lists("rook_mg") && !lists("hashsize"));
}

/// A folder with an engine whose rook is worth more at each search, in whatever process.
fn fickle() -> Scratch {
    let hook = "go*) echo >>searches; echo setoption name rook_mg value $((700 + 7 * $(wc -l <searches) % 700))
        echo setoption name tempo value $(($(wc -l <searches) % 20)) ;;";
    fake::with_config(hook, "horse_mg", [400, 300, 600])
}

#[test]
fn an_engine_that_does_not_repeat_itself_is_on_record_in_a_run() {
    let scratch = fickle();
    scratch.write(
        "tune.toml",
        format!("adjudication.resign_score = 900\n{}", scratch.read("tune.toml")),
    );
    let verdict = scratch.json(&TUNE);
    assert_eq!(verdict["repeatable"], false);
    for text in [verdict["warnings"].to_string(), scratch.read("run/report.html")] {
        assert_holds(&text, &["plays differently each time", "own scores"]);
    }
}

#[test]
fn an_engine_that_does_not_repeat_itself_is_on_record_in_an_event() {
    let scratch = fickle();
    let flags = "--game xiangqi --pairs 1 --max-plies 12 @fake.toml,depth=1,name=fickle random";
    let result = scratch.json(&words(&format!("match {flags}")));
    assert_eq!(result["repeatable"], false);
    assert_holds(&result["warnings"].to_string(), &["plays differently"]);
    for player in scratch.json(&words(&format!("tournament {flags} greedy"))).as_array().unwrap() {
        let is_warned_of = player["warnings"].to_string().contains("plays differently");
        assert_eq!(is_warned_of, player["player"] == "fickle", "{player}");
    }
}
