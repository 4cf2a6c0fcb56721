//! No process outlives evoply, and a stop leaves only whole pairs.

use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use super::fake::{self, MATCH, eventually};
use crate::support::{Scratch, kill, spawn_until};

/// Descendants that ignore their input. One also ignores polite signals, and on Linux another
/// leaves the process group.
const STUBBORN: &str = "uci) (trap '' TERM HUP; exec sleep 900) & echo $$ $! >>ids
    if [ -d /proc/self ]; then setsid sleep 900 & echo $! >>ids; fi ;;";

/// Starts a match that hangs in the second game of its second pair.
fn hanging_match(hooks: &str) -> (Scratch, Child) {
    let hang = "position*) if ! deep; then was=; elif [ -z \"$was\" ]; then was=1; games=$((games + 1)); fi
                [ \"$games\" = 4 ] && touch hanging && sleep 900 ;;";
    let keys = "depth = 1\ntimeout = 900\nranks = '0-9'\nletters = 'nb'";
    let scratch = fake::with_player(&format!("{hooks}\n{hang}"), keys);
    let mut command = scratch.command(&[&MATCH[..], &["--record", "games.pgn"]].concat());
    let evoply = command.process_group(0).stderr(Stdio::piped()).spawn().unwrap();
    (scratch, evoply)
}

/// Signals the whole group, as a terminal does.
fn signal(evoply: &Child, signal: libc::c_int) {
    // SAFETY: killpg takes no pointers, and the group is that of a child not yet waited for.
    assert_eq!(unsafe { libc::killpg(evoply.id() as libc::pid_t, signal) }, 0);
}

fn is_running(id: &str) -> bool {
    // An orphan stays a zombie where nothing reaps it, as in many containers.
    let state = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    // SAFETY: kill takes no pointers, and signal 0 only asks.
    !state.contains(") Z") && unsafe { libc::kill(id.parse().unwrap(), 0) } == 0
}

#[test]
fn no_descendant_outlives_ctrl_c_or_kill_9() {
    for ending in [libc::SIGINT, libc::SIGKILL] {
        let (scratch, mut evoply) = hanging_match(STUBBORN);
        eventually("the hang", || scratch.path("hanging").exists());
        let ids = scratch.read("ids");
        assert!(ids.split_whitespace().any(is_running));
        signal(&evoply, ending);
        evoply.wait().unwrap();
        eventually("the end of every process", || !ids.split_whitespace().any(is_running));
    }
}

#[test]
fn ctrl_c_in_mid_pair_is_no_fault_and_records_no_half_pair() {
    let (scratch, evoply) = hanging_match("");
    eventually("the hang", || scratch.path("hanging").exists());
    signal(&evoply, libc::SIGINT);
    let ended = evoply.wait_with_output().unwrap();
    let stderr = String::from_utf8_lossy(&ended.stderr);
    assert!(ended.status.code() == Some(130) && !stderr.contains("crash"), "{stderr}");
    assert_eq!(scratch.read("games.pgn").matches("[Result ").count(), 2);
}

#[test]
fn a_kill_leaves_no_file_of_weights() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("t mp")).unwrap();
    scratch.write("w.csv", "name,value\nx,1\n");
    // It never gets ready, so its file is still needed.
    scratch.write(
        "e.sh",
        "read -r _; echo 'option name File type string default <empty>'; echo uciok\n\
         while read -r line; do case $line in *' File '*) echo > told; exec sleep 600;; isready) echo readyok;; esac; done\n",
    );
    let player = "engine:sh,args=e.sh,protocol=uci,depth=1,weights=w.csv,weights_option=File";
    let mut command = scratch.command(&["match", "--game", "xiangqi", player, "random"]);
    let child = spawn_until(command.env("TMPDIR", scratch.path("t mp")), &scratch.path("told"), 0);
    let files = || std::fs::read_dir(scratch.path("t mp")).unwrap().count();
    assert_eq!(files(), 1);
    kill(child);
    eventually("the file is removed", || files() == 0);
}
