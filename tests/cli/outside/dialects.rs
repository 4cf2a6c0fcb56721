//! The ways in which engines differ, within their protocols.

use serde_json::json;

use super::fake::{self, MATCH, TUNE, assert_holds};

const ONE_PAIR: [&str; 2] = ["--pairs", "1"];

/// The settings and times that a UCCI engine hears, if it lists `options`.
fn heard_over_ucci(options: &str, keys: &str) -> String {
    let hooks = format!(
        "ucci) printf '{options}\\nucciok\\n' >&3; continue ;;
         'setoption usemillisec'*) echo \"$line\" >>heard ;;
         'go time'*) echo \"$line\" >>heard; line='go depth 1' ;;"
    );
    let scratch = fake::with_player(&hooks, &format!("protocol = 'ucci'\n{keys}"));
    scratch.exits(0, &["analyse", "--game", "xiangqi", "--player", "@fake.toml"]);
    scratch.read("heard")
}

#[test]
fn ucci_times_are_in_the_unit_that_the_engine_counts() {
    let declared = "option usemillisec type check default true";
    let told = ["setoption usemillisec true", "go time 2000 "];
    assert_holds(&heard_over_ucci(declared, "ms = 2000"), &told);
    for (options, keys, go) in [
        (declared, "ms = 2000\noptions.usemillisec = false", "go time 2 "),
        ("", "ms = 2000", "go time 2 "),
        ("", "clock = '60+2'", "go time 62 increment 2 opptime 62"),
        ("", "ms = 2000\nmilliseconds = true", "go time 2000 "),
    ] {
        assert_holds(&heard_over_ucci(options, keys), &[go]);
    }
    let hooks = "ucci) echo ucciok >&3; continue ;;";
    fake::with_player(hooks, "protocol = 'ucci'\nms = 50").refuses(&MATCH, &["whole seconds"]);
}

#[test]
fn unknown_words_before_an_answer_are_skipped() {
    let scratch = fake::with_player("go*) echo looking for a bestmove now >&3 ;;", "depth = 1");
    scratch.write(
        "fake.sh",
        scratch.read("fake.sh").trim_end().to_owned()
            + " | while read -r l; do echo \"> $l\"; done",
    );
    assert_eq!(scratch.json(&[&MATCH[..], &ONE_PAIR].concat())["faults"], json!([{}, {}]));
}

#[test]
fn an_engine_that_dies_is_quoted() {
    let hooks = "go*) echo info string ERROR: no net >&3; echo info depth 1 time 7 >&3; exit ;;";
    let (_, stderr) = fake::with_player(hooks, "depth = 1").exits(1, &MATCH);
    assert!(stderr.trim_end().ends_with("info string ERROR: no net"), "{stderr}");
}

#[test]
fn an_export_is_in_the_engines_own_words_and_needs_no_logs() {
    let hooks = "uci) echo 'option name Use Rooks type check default true' >&3 ;;";
    let scratch = fake::with_config(hooks, "use_rooks", [1, 0, 1]);
    scratch.exits(0, &TUNE);
    scratch.write("run/weights.json", r#"{"weights": {"use_rooks": 0}}"#);
    scratch.write("run/generations.csv", "damaged\n\"\n1,2\n");
    std::fs::remove_file(scratch.path("run/timings.csv")).unwrap();
    let export = |format| scratch.exits(0, &["export", "run", "--format", format]);
    let expected = ("setoption name Use Rooks value false\n".into(), String::new());
    let (script, config) = (scratch.read("fake.sh"), scratch.read("run/config.toml"));
    scratch.write("fake.sh", "");
    assert_eq!(export("uci"), expected);
    assert_eq!(export("ucci").0, "setoption Use_Rooks false\n");
    scratch.refuses(&["export", "run", "--format", "openbench"], &["`Use Rooks` holds a space"]);

    // Older runs did not record the options.
    let mut config: toml::Table = config.parse().unwrap();
    config["engine"].as_table_mut().unwrap().remove("tuned_options").unwrap();
    scratch.write("run/config.toml", config.to_string());
    assert_holds(&export("uci").1, &["could not be asked"]);
    scratch.write("fake.sh", script);
    assert_eq!(export("uci"), expected);
}
