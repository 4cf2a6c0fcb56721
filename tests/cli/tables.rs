//! Tables of weights, from the config through a run to the user's source.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{EVOPLY, Scratch};

const SMALL: &str = "games = 24\nsparring.depth = 1\ncurve.points = 0\nverdict.games = 2\n";

const WEIGHTS: &str = "[[parameter]]
name = 'King Safety'\nstart = 7\nmin = 0\nmax = 90
[[parameter]]
name = 'Pst'\nshape = [2, 3]\nmirror = 'columns'\noption = 'Sq_{file}{2 - row}'
start = [[1, 2, 1], [4, 5, 4]]\nmin = -100\nmax = 100
[[parameter]]
name = 'Gain'\nshape = [2]\nstart = 0.5\nmin = 0\nmax = [1, 2]\nstep = 0.25
";

/// A referee that logs its requests, and lets `a` win.
fn with_referee(rest: &str) -> Scratch {
    let scratch = Scratch::new();
    let script = r#"while read -r line; do echo "$line" >> asked; echo '{"scores": [1, 1]}'; done"#;
    scratch.write("referee.sh", script);
    let referee = "referee.command = ['sh', 'referee.sh']";
    scratch
        .write("c.toml", format!("game = 'referee'\noptimiser = 'spsa'\n{SMALL}{referee}\n{rest}"));
    scratch
}

fn tune(scratch: &Scratch, config: &str, out: &str) -> Value {
    scratch.stdout(&["tune", config, "--out", out, "--threads", "1"]);
    scratch.json(&["export", out])["weights"].take()
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn half_is_tuned_and_all_is_sent_stored_and_resumed() {
    let scratch = with_referee(&format!("weights.freeze = ['sq_[bc]1', 'K*']\n{WEIGHTS}"));
    let weights = tune(&scratch, "c.toml", "run");
    let mut corners = std::collections::BTreeSet::new();
    for line in scratch.read("asked").lines() {
        let a = serde_json::from_str::<Value>(line).unwrap()["a"].take();
        assert_eq!(a["Sq_a2"], a["Sq_c2"]);
        assert_eq!([&a["Sq_a1"], &a["Sq_b1"], &a["Sq_c1"], &a["King Safety"]], [4, 5, 4, 7]);
        corners.insert(a["Sq_c2"].as_i64().unwrap());
    }
    assert!(corners.len() > 2 && weights["Pst"][0][0] == weights["Pst"][0][2]);
    assert_eq!(weights["Pst"][1], json!([4, 5, 4]));
    let (log, report) = (scratch.read("run/generations.csv"), scratch.read("run/report.html"));
    assert!(log.contains("Sq_a2") && !log.contains("Sq_c2"));
    assert!(report.contains(&format!("title=\"Sq_c2: 1 → {}\"", weights["Pst"][0][0])));
    assert_eq!(scratch.read("run/config.toml").matches("[[parameter]]").count(), 3);
    assert_eq!(tune(&scratch, "run/config.toml", "again"), weights);

    scratch.stdout(&["resume", "run", "--games", "32"]);
    let edited = scratch.read("run/config.toml").replace("\"columns\"", "\"both\"");
    scratch.write("run/config.toml", edited);
    scratch.refuses(&["resume", "run", "--games", "40"], &["`parameter.Pst.mirror` was"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_start_is_read_as_lists_or_entry_by_entry() {
    let scratch = with_referee(&format!("weights = {{ start = 'w', tune = ['gain'] }}\n{WEIGHTS}"));
    let files = ["[weights]\npst = [9, 8, 9, 4, 5, 4]", "Sq_c2,9\nSq_b2,8"];
    for (file, out) in files.into_iter().zip(["a", "b"]) {
        scratch.write("w", file);
        assert_eq!(tune(&scratch, "c.toml", out)["Pst"], json!([[9, 8, 9], [4, 5, 4]]));
    }
    scratch.write("w", "Sq_a2,9\nSq_c2,8");
    scratch.refuses(&["check", "c.toml"], &["`Sq_c2` is 8 but mirrors `Sq_a2`"]);
    scratch.write("w", "[weights]\nPst = [[1, 1], [2, 2], [3, 3]]");
    scratch.refuses(&["check", "c.toml"], &["shape [3, 2], but needs [2, 3]"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_bad_table_is_refused_with_its_line() {
    for (good, bad, cause) in [
        ("[4, 5, 4]", "[4, 5, 6]", "line 14: weight `Pst`: `Sq_c1` mirrors `Sq_a1`"),
        ("[4, 5, 4]", "[4, 5]", "line 18: in `parameter.start`: its rows differ"),
        ("[4, 5, 4]", "[4, '5', 4]", "line 18: in `parameter.start`: expected a number"),
        ("[4, 5, 4]", "[4, 500, 4]", "`Sq_b1`: start 500 is outside"),
        ("[2, 3]", "[3, 2]", "`start` has the shape [2, 3], not [3, 2]"),
        ("[2, 3]", "[2, 0]", "sizes above 0"),
        ("[2, 3]", "[4294967296, 4294967296]", "more than 10000 weights"),
        (
            "shape = [2]\nstart = 0.5\nmin = 0\nmax = [1, 2]",
            "shape = [9994]\nstart = 0\nmin = 0\nmax = 1",
            "more than 10000",
        ),
        ("shape = [2, 3]", "", "add a `shape`"),
        ("shape = [2]", "", "`max` is a list"),
        ("{2 - row}", "", "names two entries `Sq_a`"),
        ("King Safety", "Gain_1", "`Gain_1` of `Gain` is listed twice"),
        ("'columns'", "'colums'", "did you mean `columns`"),
    ] {
        with_referee(&WEIGHTS.replace(good, bad)).refuses(&["check", "c.toml"], &[cause]);
    }
    let unmatched = with_referee(&format!("weights.tune = ['Pts*']\n{WEIGHTS}"));
    unmatched.refuses(&["check", "c.toml"], &["no group or weight `Pts*`"]);
}

/// Lists only `File` and `Margin`, and logs each file and each other option.
const FILE_ENGINE: &str = r#"read -r _
echo 'option name File type string default <empty>'
echo 'option name Margin type spin default 1 min 0 max 9'
echo uciok
while read -r line; do
    case $line in
        'setoption name File value '*) echo $(cat "${line#* value }") >> files;;
        setoption*) echo "$line" >> options;;
        *) echo "$line";;
    esac
done | "$1" engine --game xiangqi --player greedy
"#;

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn an_engine_gets_all_weights_in_a_file_that_is_then_removed() {
    let scratch = Scratch::new();
    scratch.write("e.sh", FILE_ENGINE);
    std::fs::create_dir(scratch.path("t mp")).unwrap();
    let config = format!(
        "game = 'xiangqi'\noptimiser = 'spsa'\ntarget = 'depth=1'\nsparring.held_until = {{}}\n{SMALL}verdict.step_games = 0\nadjudication.max_plies = 10\n[engine]\n\
         command = ['sh', 'e.sh', '{EVOPLY}']\nweights_option = 'file'\n\
         [[parameter]]\nname = 'Margin'\nstart = 3\nfrozen = true\n\
         [[parameter]]\nname = 'T'\nshape = [2]\nmirror = 'columns'\nstart = 5\nmin = 0\nmax = 99\n"
    );
    scratch.write("c.toml", &config);
    let mut tune = scratch.command(&["tune", "c.toml", "--out", "run", "--threads", "1"]);
    assert!(tune.env("TMPDIR", scratch.path("t mp")).output().unwrap().status.success());
    let files = scratch.read("files");
    let last_games = Vec::from_iter(files.lines().rev().take(12));
    assert!(last_games.iter().any(|file| *file != "3 Margin 5 T_0 5 T_1"));
    for file in last_games {
        let value = file.split(' ').nth(2).unwrap();
        assert_eq!(file, format!("3 Margin {value} T_0 {value} T_1"));
    }
    assert!(scratch.read("options").lines().all(|line| line == "setoption name Margin value 3"));
    assert_eq!(std::fs::read_dir(scratch.path("t mp")).unwrap().count(), 0);

    scratch.write("c.toml", config.replace("'file'", "'Fiel'"));
    scratch.refuses(&["check", "c.toml"], &["`weights_option`", "did you mean `File`"]);
}

fn with_weight_file() -> Scratch {
    let scratch = Scratch::new();
    let weights = json!({"King Safety": -7, "Pst": [[1, -2, 3], [4, 5, 6]], "Gain": [0.5, 1]});
    scratch.write("w.json", json!({"options": {"Pst": "Sq {i}"}, "weights": weights}).to_string());
    scratch
}

#[test]
fn exported_arrays_load_again_with_their_entries_names() {
    let scratch = with_weight_file();
    let lines =
        "-7 King Safety\n1 Sq 0\n-2 Sq 1\n3 Sq 2\n4 Sq 3\n5 Sq 4\n6 Sq 5\n0.5 Gain_0\n1 Gain_1\n";
    for name in ["again.json", "again.toml", "again.csv"] {
        scratch.stdout(&["export", "w.json", "--out", name]);
        assert_eq!(scratch.stdout(&["export", name, "--format", "lines"]), lines, "{name}");
    }
    assert!(
        scratch.read("again.toml").contains("Pst = [\n    [ 1, -2,  3],\n    [ 4,  5,  6]\n]\n")
    );
}

#[test]
fn a_template_is_filled_and_never_overwritten() {
    let scratch = with_weight_file();
    scratch.write("t.h", b"// \xe9\r\nint k = {{ King Safety }}, p[] = {{{ Pst }}};");
    let fill = ["export", "w.json", "--template", "t.h", "--out"];
    let (_, warning) = scratch.exits(0, &[&fill[..], &["e.h"]].concat());
    let expected = b"// \xe9\r\nint k = -7, p[] = {1, -2, 3, 4, 5, 6};";
    assert_eq!(std::fs::read(scratch.path("e.h")).unwrap(), expected);
    assert_eq!(scratch.command(&fill[..4]).output().unwrap().stdout, expected);
    assert!(warning.ends_with("leaves out `Gain`\n"), "{warning}");
    scratch.refuses(&[&fill[..], &["./t.h"]].concat(), &["overwrite the template"]);
    scratch.write("t.h", "\n{{ Pts }}");
    scratch.refuses(&[&fill[..], &["e.h"]].concat(), &["t.h: line 2: there is no weight `Pts`"]);
    assert_eq!(std::fs::read(scratch.path("e.h")).unwrap(), expected);
}

/// What a program prints that is made from a template and includes an export.
fn compiled(format: &str, (source, template): (&str, &str), compiler: &[&str]) -> String {
    let scratch = with_weight_file();
    scratch.write("template", template);
    scratch.stdout(&["export", "w.json", "--format", format, "--out", "exported"]);
    scratch.stdout(&["export", "w.json", "--template", "template", "--out", source]);
    let mut build = Command::new(compiler[0]);
    build.args(&compiler[1..]).args([source, "-o", "main"]).current_dir(scratch.path(""));
    assert!(build.status().unwrap().success());
    String::from_utf8(Command::new(scratch.path("main")).output().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs rustc"]
fn tables_compile_as_rust() {
    let main = r#"include!("exported");
        const NESTED: [[i32; 3]; 2] = {{ Pst | brackets }};
        const FLAT: [i32; 6] = [
            {{ Pst }}
        ];
        fn main() {
            let gain: [f64; 2] = [{{ Gain }}];
            print!("{{{PST:?}}} {{ {} }} {FLAT:?} {GAIN:?}", NESTED == PST && gain == GAIN);
        }"#;
    let printed = compiled("rust", ("main.rs", main), &["rustc", "-Dwarnings", "-Adead_code"]);
    assert_eq!(printed, "{[[1, -2, 3], [4, 5, 6]]} { true } [1, -2, 3, 4, 5, 6] [0.5, 1.0]");
}

#[test]
#[ignore = "needs a C compiler"]
fn tables_compile_as_c() {
    let main = r#"#include <stdio.h>
        #include "exported"
        #define S(mg, eg) (100 * (mg) + (eg))
        int own[2][1] = {{8}, {9}}, nested[2][3] = {{ Pst | braces }}, scores[] = {
            {% for mg, eg in Pst[0] | zip(Pst[1]) %}
            S({{ mg }}, {{ eg }}),
            {% endfor %}
        };
        int main(void) {
            printf("{%d} %d %d %d %g", own[1][0], nested[1][0], scores[2], EVOPLY_PST[0][1], EVOPLY_GAIN[0]);
        }
    "#;
    let compiler = ["cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"];
    assert_eq!(compiled("c", ("main.c", main), &compiler), "{9} 4 306 -2 0.5");
}
