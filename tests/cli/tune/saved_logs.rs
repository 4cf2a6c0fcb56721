//! Logs that a spreadsheet has saved again, and results that must outlive a stop.

use super::{assert_same_results, results, with_config};
use crate::support::Scratch;

const LOGS: [&str; 3] = ["generations.csv", "individuals.csv", "timings.csv"];
const CONFIG: &str = "game = 'surface'\ngames = 60\nsurface.weights = 2";

fn copy_run(scratch: &Scratch, to: &str, save: &dyn Fn(&str) -> String) {
    std::fs::create_dir(scratch.path(to)).unwrap();
    for (name, bytes) in results(scratch, "run") {
        scratch.write(&format!("{to}/{name}"), bytes);
    }
    for log in LOGS {
        scratch.write(&format!("{to}/{log}"), save(&scratch.read(&format!("run/{log}"))));
    }
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn resaved_logs_keep_every_row_and_changed_ones_are_refused() {
    let scratch = with_config(CONFIG);
    scratch.stdout(&["tune", "c.toml", "--out", "run"]);
    let extended = |name: &str, save: &dyn Fn(&str) -> String| {
        copy_run(&scratch, name, save);
        scratch.stdout(&["report", name]);
        scratch.stdout(&["resume", name, "--games", "80"]);
    };
    extended("plain", &|text| text.into());
    extended("windows", &|text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
    extended("german", &|text| {
        each_line(text, |line| format!("\"{}\"", line.replace(',', "\";\"").replace('.', ",")))
    });
    extended("noted", &|text| each_line(text, |line| format!("note,{line}")));
    for log in LOGS {
        let copy = format!("noted/{}", log.replace(".csv", ".edited-1.csv"));
        assert!(scratch.read(&copy).starts_with("note,"));
        std::fs::remove_file(scratch.path(&copy)).unwrap();
    }
    for name in ["windows", "german", "noted"] {
        assert_same_results(&scratch, "plain", name);
    }
    extended("respelt", &|text| text.replace(".0,", ","));

    for (name, old, new) in [("value", "\n2,", "\n2,1"), ("row", "\n2,", "\n#,")] {
        copy_run(&scratch, name, &|text| text.replacen(old, new, 1));
        let before = results(&scratch, name);
        scratch.refuses(&["resume", name, "--games", "80"], &["generations.csv", "changed"]);
        assert!(results(&scratch, name) == before, "{name}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_result_stays_until_its_replacement_exists() {
    let scratch = with_config(
        "game = 'referee'\ngames = 20\ncurve.points = 0\nverdict.games = 4\n\
         referee.command = ['sh', 'referee.sh']\n\
         parameter = [{ name = 'n', start = 1, min = 0, max = 300 }]",
    );
    let answer = "echo '{\"scores\": [1, 1]}'";
    let script = format!("while read -r _; do n=$((n + 1)); [ $n = 90 ] && exit; {answer}; done");
    scratch.write("referee.sh", script);
    scratch.stdout(&["tune", "c.toml", "--out", "run", "--threads", "1"]);
    let result = || ["run/weights.json", "run/verdict.json"].map(|name| scratch.read(name));
    let before = result();
    scratch.exits(1, &["resume", "run", "--games", "400", "--threads", "1"]);
    assert_eq!(result(), before);
    let html = scratch.read("run/report.html");
    assert!(html.contains("No verdict yet") && html.contains("the result after 20 games"));
}
