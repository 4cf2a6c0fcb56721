//! Short memory, few open files, and signals as scripts send them.

use std::process::{Command, Output, Stdio};

use crate::support::{EVOPLY, Scratch};

/// Runs evoply after some shell text.
fn after(scratch: &Scratch, script: &str, args: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{script}; exec \"$0\" \"$@\""), EVOPLY]).args(args);
    command.current_dir(scratch.path(""));
    command
}

#[track_caller]
fn assert_ends(output: Output, status: i32, fragment: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && stderr.contains(fragment), "{output:?}");
}

#[test]
fn crowded_files_are_refused_before_they_are_parsed() {
    let scratch = Scratch::new();
    scratch.write("w.json", format!("{{\"weights\": [{}0]}}", "0,".repeat(1_100_000)));
    scratch.write("c.toml", "a.b.c.d.e.f = 1\n".repeat(210_000));
    for args in
        [&["export", "w.json"][..], &["init", "dots", "--import", "w.json"], &["check", "c.toml"]]
    {
        scratch.refuses(args, &["limit of 1000000 values"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
#[cfg(target_os = "linux")]
fn a_search_makes_do_with_the_memory_there_is() {
    let args =
        ["analyse", "--game", "dots:1x1", "--player", "alphabeta:nodes=999999999,memory=4096"];
    let output = after(&Scratch::new(), "ulimit -v 400000", &args).output().unwrap();
    assert_ends(output, 0, "memory is short");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn an_echoed_signal_is_one_stop_and_an_ignored_one_is_none() {
    // The referee signals evoply before its first answer.
    let signalled = |script, signals: &str| {
        let scratch = Scratch::new();
        let referee = format!("{signals}; while read -r _; do echo '{{\"scores\": [1, 0]}}'; done");
        scratch.write("r.sh", referee);
        let config = "game = 'referee'\ngames = 16\ncurve.points = 0\nverdict.games = 2\n\
                      referee.command = ['sh', 'r.sh']\n\
                      parameter = [{ name = 'x;=2+2', start = 1, min = 0, max = 9 }]";
        scratch.write("c.toml", config);
        let args = ["tune", "c.toml", "--out", "run", "--threads", "1"];
        (after(&scratch, script, &args).stdout(Stdio::null()).output().unwrap(), scratch)
    };
    // evoply waits a moment for its referee to end, in which the echo comes.
    let twice = "trap '' TERM; kill $PPID; sleep 0.01; kill $PPID";
    assert_ends(signalled(":", twice).0, 130, "interrupted");
    let (output, scratch) = signalled("trap '' INT", "kill -s INT $PPID");
    assert_ends(output, 0, "");
    for log in ["run/generations.csv", "run/individuals.csv", "run/insights.csv"] {
        assert!(!scratch.read(log).contains(";="), "{log} has a formula between semicolons");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_tournament_of_engines_keeps_within_the_limit_on_open_files() {
    let engine = |name| {
        format!("engine:{EVOPLY},args=engine --game xiangqi --player random,depth=1,name={name}")
    };
    let engines = ["a", "b", "c", "d", "e", "f"].map(engine);
    let mut args =
        crate::support::words("tournament --game xiangqi --pairs 4 --max-plies 10 --threads 10");
    args.extend(engines.iter().map(String::as_str));
    // The first limit cannot be raised, and the second is too low even for one pair a thread.
    for limit in ["ulimit -n 256", "ulimit -S -n 64"] {
        let output = after(&Scratch::new(), limit, &args).output().unwrap();
        assert!(output.status.success(), "{limit}: {output:?}");
    }
}
