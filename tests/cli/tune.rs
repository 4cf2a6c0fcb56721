//! `init`, `check`, `tune` and `resume`.

mod bad_configs;
#[cfg(unix)]
mod cluster;
mod edits;
mod network;
mod saved_logs;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Child, Command};

use crate::support::{Scratch, spawn_until};
#[cfg(unix)]
use {crate::support::signal, std::os::unix::process::CommandExt};

const SMALL: &str = "game = 'dots:3x3'\ngames = 2000\n[sparring]\ndepth = [1, 2]\n\
                     [curve]\npoints = 3\n[verdict]\ngames = 100\n";

fn with_config(config: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("c.toml", config);
    scratch
}

/// Every file that must repeat byte for byte.
fn results(scratch: &Scratch, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = std::fs::read_dir(scratch.path(folder)).unwrap().map(Result::unwrap);
    entries
        .map(|entry| {
            (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
        })
        .filter(|(name, _)| name != "timings.csv" && name != "report.html")
        .collect()
}

#[track_caller]
fn assert_same_results(scratch: &Scratch, a: &str, b: &str) {
    let (a, b) = (results(scratch, a), results(scratch, b));
    assert_eq!(a.keys().collect::<Vec<_>>(), b.keys().collect::<Vec<_>>());
    for (name, bytes) in &a {
        assert!(*bytes == b[name], "{name} differs");
    }
}

/// Starts a command, and returns once its run has logged more than `rows` lines.
fn start_and_await(scratch: &Scratch, args: &[&str], folder: &str, rows: usize) -> Child {
    spawn_and_await(&mut scratch.command(args), &scratch.path(folder), rows)
}

fn spawn_and_await(command: &mut Command, folder: &Path, rows: usize) -> Child {
    spawn_until(command, &folder.join("generations.csv"), rows)
}

#[test]
#[cfg(unix)]
fn a_hang_up_stops_a_run_unless_it_is_under_nohup() {
    let scratch = with_config(SMALL);
    for (folder, inherited, status) in [("plain", libc::SIG_DFL, 130), ("nohup", libc::SIG_IGN, 0)]
    {
        let mut command = scratch.command(&["tune", "c.toml", "--out", folder]);
        // SAFETY: `signal` is async-signal-safe and touches no memory.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGHUP, inherited);
                Ok(())
            });
        }
        let mut child = spawn_and_await(&mut command, &scratch.path(folder), 0);
        signal(&child, libc::SIGHUP);
        assert_eq!(child.wait().unwrap().code(), Some(status), "{folder}");
    }
}

#[test]
#[cfg(unix)]
fn threads_kills_and_a_full_disk_change_no_result() {
    let scratch = with_config(SMALL);
    let verdict = scratch.json(&["tune", "c.toml", "--out", "one", "--threads", "1"]);
    assert_eq!(
        verdict,
        serde_json::from_str::<serde_json::Value>(&scratch.read("one/verdict.json")).unwrap()
    );
    assert_eq!(
        (verdict["depth"].as_u64(), verdict["deeper"]["depth"].as_u64()),
        (Some(2), Some(3))
    );
    assert_eq!(verdict["tuning_games"], 2000);
    for name in ["learning_curve.png", "learning_curve.svg", "individuals.csv", "report.html"] {
        assert!(scratch.path("one").join(name).exists(), "{name}");
    }

    // The stored config repeats the run.
    let tune = ["tune", "one/config.toml", "--out", "two", "--threads", "3"];
    let mut child = start_and_await(&scratch, &tune, "two", 0);
    child.kill().unwrap();
    child.wait().unwrap();
    let mut child = start_and_await(&scratch, &["resume", "two"], "two", 3);
    signal(&child, libc::SIGSTOP);
    scratch.refuses(&["resume", "two"], &["in use"]);
    scratch.refuses(&tune, &["in use"]);
    child.kill().unwrap();
    child.wait().unwrap();
    let mut child = start_and_await(&scratch, &["resume", "two"], "two", 6);
    signal(&child, libc::SIGINT);
    assert_eq!(child.wait().unwrap().code(), Some(130));

    // A limit on file size fails writes as a full disk does.
    let blocks = scratch.read("two/individuals.csv").len() / 512 + 8;
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" resume two");
    let mut limited = Command::new("sh");
    let failed = limited
        .args(["-c", &script, crate::support::EVOPLY])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&failed.stderr);
    assert!(failed.status.code() == Some(1) && message.contains("evoply resume two"), "{message}");

    assert_eq!(scratch.json(&["resume", "two"]), verdict);
    assert_same_results(&scratch, "one", "two");
    assert_eq!(
        scratch.read("two/timings.csv").lines().count(),
        scratch.read("two/generations.csv").lines().count()
    );
}

#[test]
fn a_finished_run_is_kept_and_can_be_extended() {
    let scratch = with_config("game = 'surface'\ngames = 400\n[surface]\npreset = 'small'");
    let verdict = scratch.json(&["tune", "c.toml"]);
    let before = results(&scratch, "runs/c");
    scratch.refuses(&["tune", "c.toml", "--out", "runs/c"], &["already holds a run"]);
    scratch.refuses(&["tune", "c.toml", "--out", "."], &["not empty"]);
    scratch.refuses(&["resume", "runs/c", "--games", "200"], &["400 games have been played"]);
    assert_eq!(scratch.json(&["resume", "runs/c"]), verdict);

    let checkpoint = scratch.read("runs/c/checkpoint.json");
    let config = scratch.read("runs/c/config.toml");
    for (name, good, bad, fragment) in [
        ("checkpoint.json", &checkpoint, checkpoint[..checkpoint.len() / 2].to_owned(), "damaged"),
        (
            "checkpoint.json",
            &checkpoint,
            checkpoint.replace("\"pairs\":200", "\"pairs\":100"),
            "checksum",
        ),
        (
            "checkpoint.json",
            &checkpoint,
            checkpoint.replacen("\"format\":2", "\"format\":3", 1),
            "newer",
        ),
        ("config.toml", &config, config.replacen("seed = 1", "seed = 2", 1), "have changed"),
    ] {
        scratch.write(&format!("runs/c/{name}"), bad);
        scratch.refuses(&["resume", "runs/c"], &[name, fragment]);
        scratch.write(&format!("runs/c/{name}"), good);
    }
    assert!(results(&scratch, "runs/c") == before);

    assert_eq!(scratch.json(&["resume", "runs/c", "--games", "1000"])["tuning_games"], 1000);
    assert!(
        scratch.read("runs/c/generations.csv").as_bytes().starts_with(&before["generations.csv"])
    );
    assert!(scratch.read("runs/c/config.toml").contains("games = 1000"));
}

#[test]
fn weights_start_and_stay_where_the_config_says() {
    let scratch = with_config(
        "game = 'xiangqi'\ngames = 40\n[sparring]\ndepth = 1\nplayer = 'greedy'\n\
         [curve]\npoints = 0\n[verdict]\ngames = 4\n\
         [weights]\nstart = 'earlier.json'\ntune = ['material']\nfreeze = ['rook_eg']\n\
         [[parameter]]\nname = 'horse_mg'\nstart = 10\nmin = 10\nmax = 12",
    );
    scratch
        .write("earlier.json", r#"{"format": 1, "game": "xiangqi", "weights": {"rook_eg": 777}}"#);
    scratch.stdout(&["tune", "c.toml", "--out", "run"]);
    let file: serde_json::Value = serde_json::from_str(&scratch.read("run/weights.json")).unwrap();
    assert_eq!(file["weights"]["rook_eg"], 777);
    assert!((10..=12).contains(&file["weights"]["horse_mg"].as_i64().unwrap()));
    let log = scratch.read("run/generations.csv");
    assert!(log.contains("weight:horse_mg") && !log.contains("rook_eg") && !log.contains("pst_"));
}

#[test]
fn tuning_from_zero_shows_a_gain_with_either_search() {
    for player in ["alphabeta", "uct:playout=evaluation"] {
        let scratch = with_config(&format!(
            "game = 'dots:3x3'\ngames = 1600\nplayer = '{player}'\n[sparring]\ndepth = 1\n\
             [curve]\npoints = 0\n[verdict]\ngames = 400\n[weights]\nstart = 'zero'"
        ));
        assert_eq!(scratch.json(&["tune", "c.toml"])["verdict"], "gain", "{player}");
    }
}

#[test]
fn weights_without_effect_show_no_gain() {
    // The network's hidden weights do nothing while its outputs are zero.
    let scratch =
        with_config(&format!("{SMALL}[weights]\ntune = ['network_1_box_lead', 'network_2_phase']"));
    assert_eq!(scratch.json(&["tune", "c.toml", "--games", "200"])["verdict"], "no gain shown");
}

#[test]
fn every_new_config_and_every_shipped_one_is_valid() {
    let scratch = Scratch::new();
    for game in ["dots", "dots:2x3", "xiangqi", "surface"] {
        let config = scratch.stdout(&["init", game]);
        scratch.write("c.toml", config.replace("depth = [1, 2]", "depth = 1"));
        assert!(
            scratch.json(&["check", "c.toml"])["usable_cores"].as_u64().unwrap() >= 2,
            "{game}"
        );
    }
    scratch.write("params.txt", "King \"Safety\", int, 100, 0, 400, 20, 0.002\n");
    assert!(scratch.stdout(&["init", "chess", "--import", "params.txt"]).contains("c_end = 20"));
    assert!(scratch.stdout(&["completions", "bash"]).contains("--optimiser"));
}
