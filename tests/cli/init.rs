//! Whatever `evoply init` writes, `check` accepts.

use crate::support::{EVOPLY, Scratch};

const OPTIONS: &str = "option name King Safety type spin default 100 min 0 max 400
option name King Safety type spin default 1 min 0 max 2
option name king_safety type spin default 1 min 0 max 2
option name Hash type spin default 128 min 8 max 1024
option name Threads type spin default 2 min 1 max 8
option name OwnBook type check default true
option name Elo type spin default 2400 min 600 max 2400
option name Emergency Base Time type spin default 50 min 0 max 20000
option name Move Overhead type spin default 90 min 10 max 900
option name LmrBase type string default 2.01
option name Outside type spin default 9 min 0 max 5
option name Backwards type spin default 3 min 5 max 0
option name Fixed type spin default 3 min 3 max 3
option name Endless type spin default 3
option name Vast type spin default 0 min -2000000000 max 2000000000
option name Wordy type spin default many min 0 max 5
";

const INIT: [&str; 8] = ["init", "xiangqi", "--protocol", "uci", "--engine", "sh", "e.sh", EVOPLY];

/// An engine that lists `options`, and ignores their values.
fn with_options(options: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("options", options);
    let script =
        "read -r _; cat options; echo uciok; exec \"$1\" engine --game xiangqi --player greedy";
    scratch.write("e.sh", script);
    scratch
}

/// The config, which `check` has accepted, and the warnings of `init`.
fn checked(scratch: &Scratch, args: &[&str]) -> (toml::Table, String) {
    let (config, warnings) = scratch.exits(0, args);
    scratch.write("c.toml", format!("adjudication.max_plies = 10\n{config}"));
    scratch.exits(0, &["check", "c.toml", "--threads", "1"]);
    (config.parse().unwrap(), warnings)
}

fn table(text: &str) -> toml::Table {
    text.parse().unwrap()
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn of_a_sloppy_list_only_sound_weights_stay_and_the_rest_are_named() {
    let scratch = with_options(OPTIONS);
    let (config, warnings) = checked(&scratch, &INIT);
    let expected = table("parameter = [{ name = 'King Safety', start = 100, min = 0, max = 400 }]");
    assert_eq!(config["parameter"], expected["parameter"]);
    assert_eq!(config["engine"]["options"], table("Hash = 8\nOwnBook = false\nThreads = 1").into());
    for line in OPTIONS.lines().skip(2) {
        let name = line.split(" type ").next().unwrap().trim_start_matches("option name ");
        assert!(warnings.contains(&format!("`{name}`")), "{name}: {warnings}");
    }
    assert!(scratch.read("c.toml").contains("# name = \"LmrBase\"\n# start = 2.01\n# min ="));
    with_options("option name Elo type spin default 9 min 1 max 9\n").refuses(&INIT, &["--import"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn an_import_is_fitted_to_the_engines_options() {
    let scratch = with_options(OPTIONS);
    scratch.write("p.csv", "King Safety,float,103.42,50,900,5,0.002\nGone,int,1,0,9,1,0.002");
    let (config, warnings) = checked(&scratch, &[&INIT[..], &["--import", "p.csv"]].concat());
    let expected =
        "name = 'King Safety'\nstart = 103\nmin = 50\nmax = 400\nc_end = 5\nr_end = 0.002";
    assert_eq!(config["parameter"], vec![table(expected)].into());
    assert!(warnings.contains("from 50 to 400") && warnings.contains("`Gone`"), "{warnings}");
}

#[test]
fn forgiven_spellings_name_a_built_in_weight_everywhere() {
    let scratch = Scratch::new();
    scratch.write("p.csv", "Majorty,int,5,0,90,1,0.002");
    scratch.refuses(&["init", "dots", "--import", "p.csv"], &["p.csv", "did you mean `majority`"]);
    scratch.write("p.csv", "Majority,int,5,0,90,1,0.002");
    let config = "game = 'dots:2x2'\ngames = 40\nsparring.depth = 1\n[weights]\nimport = 'p.csv'\n\
                  freeze = ['Boxes Free 1']\n[[parameter]]\nname = 'boxes-free-1'\nstart = 7\n";
    scratch.write("c.toml", config);
    scratch.exits(0, &["check", "c.toml"]);
    scratch.write("c.toml", format!("{config}[[parameter]]\nname = 'BOXES_FREE_1'"));
    scratch.refuses(&["check", "c.toml"], &["line 11", "twice"]);
}
