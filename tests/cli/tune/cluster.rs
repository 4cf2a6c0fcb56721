//! The cluster executor against a scripted `srun` and `ssh`. `scripts/test-slurm` and
//! `scripts/test-ssh` use the real ones.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use super::with_config;
use crate::outside::learning::with_engine;
use crate::support::{EVOPLY, Scratch, words};

const MATCH: [&str; 8] =
    ["match", "--game", "dots:3x3", "greedy", "random", "--pairs", "300", "--json"];

/// Runs evoply in an allocation of nodes `a` and `b`. `step` is shell text that sees the node as
/// `$node` and the worker's command as `"$@"`.
fn on_cluster(scratch: &Scratch, step: &str, args: &[&str]) -> Output {
    in_allocation(scratch, step, args).output().unwrap()
}

fn in_allocation(scratch: &Scratch, step: &str, args: &[&str]) -> Command {
    let srun = format!(
        "#!/bin/sh\nflags=$*\nwhile :; do case $1 in --nodelist=*) node=${{1#*=}};; --*) ;; *) break;; esac; shift; done\n{step}\n"
    );
    for (name, script) in
        [("srun", srun.as_str()), ("scontrol", "#!/bin/sh\necho $3 | tr , '\\n'\n")]
    {
        scratch.write(name, script);
        std::fs::set_permissions(scratch.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    scratch.write("cluster.toml", "[cluster]\ntimeout = 2");
    let path = format!("{}:{}", scratch.path("").display(), std::env::var("PATH").unwrap());
    let job =
        [("SLURM_JOB_ID", "1"), ("SLURM_JOB_NODELIST", "a,b"), ("SLURM_JOB_CPUS_PER_NODE", "2,1")];
    let args = [args, &["--cluster", "slurm", "--cluster-config", "cluster.toml"]].concat();
    let mut command = scratch.command(&args);
    command.env("PATH", path).envs(job);
    command
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

#[test]
fn lost_silent_and_stuttering_workers_change_no_result() {
    let scratch = Scratch::new();
    let local = scratch.stdout(&MATCH);
    let first_time = |fault: &str| {
        format!("if mkdir $node.seen 2>/dev/null; then {fault}; else exec \"$@\"; fi")
    };
    let pass = "while read -r line; do printf '%s\\n' \"$line\"";
    for (step, warning) in [
        (
            format!(
                "echo welcome; \"$@\" | {pass}; case $line in *done*) printf '%s\\n' \"$line\";; esac; done"
            ),
            "",
        ),
        (first_time("\"$@\" </dev/null; read -r line"), "its step ended"),
        (first_time("\"$@\" </dev/null; exec sleep 60"), "fell silent"),
    ] {
        let output = on_cluster(&Scratch::new(), &step, &MATCH);
        assert_eq!(String::from_utf8_lossy(&output.stdout), local, "{}", stderr(&output));
        assert!(stderr(&output).contains(warning), "{}", stderr(&output));
    }
}

#[test]
fn an_engines_features_are_read_by_the_workers_and_teach_the_same() {
    let scratch = with_engine("features) echo \"on $NODE\" >>asked ;;", "", "");
    scratch.stdout(&words("tune c.toml --out local"));
    let step = "NODE=$node exec \"$@\"";
    let output = on_cluster(&scratch, step, &words("tune c.toml --out remote"));
    assert!(output.status.success(), "{}", stderr(&output));
    assert_eq!(scratch.read("remote/generations.csv"), scratch.read("local/generations.csv"));
    // The driver asks only while it examines the engine, before any game.
    let asked = scratch.read("asked");
    let since_the_first_game = asked.lines().skip_while(|&line| line == "on ");
    let askers = std::collections::BTreeSet::from_iter(since_the_first_game);
    assert!(!askers.is_empty() && !askers.contains("on "), "{askers:?}");
}

#[test]
fn every_component_gets_steps_that_keep_their_streams_and_share_memory() {
    let scratch = Scratch::new();
    let step =
        "echo \"$flags$SLURM_LABELIO$SRUN_OUTPUT$SLURM_NTASKS_HET_GROUP_1\" >$node; exec \"$@\"";
    let mut command = in_allocation(&scratch, step, &MATCH);
    for (index, node) in ["a", "c"].into_iter().enumerate() {
        command.env(format!("SLURM_JOB_NODELIST_HET_GROUP_{index}"), node);
        command.env(format!("SLURM_JOB_CPUS_PER_NODE_HET_GROUP_{index}"), "1");
    }
    command
        .envs(["SLURM_LABELIO", "SRUN_OUTPUT", "SLURM_NTASKS_HET_GROUP_1"].map(|name| (name, "!")));
    assert!(command.output().unwrap().status.success());
    for (node, flags) in [("a", "--mem=0 --het-group=0"), ("c", "--mem=0 --het-group=1")] {
        let heard = scratch.read(node);
        assert!(heard.contains(flags) && !heard.contains('!'), "{heard}");
    }
}

#[test]
fn another_build_or_another_referee_is_refused() {
    let other_build = r#"echo '{"hello":{"version":"0.0.0","signature":1}}'; cat >/dev/null"#;
    let output = on_cluster(&Scratch::new(), other_build, &MATCH);
    assert!(
        output.status.code() == Some(1) && stderr(&output).contains("version 0.0.0"),
        "{}",
        stderr(&output)
    );

    let scratch = with_config(
        "game = 'referee'\ngames = 40\n[referee]\ncommand = ['sh', 'referee.sh']\n\
         [[parameter]]\nname = 'x'\nstart = 1\nmin = 0\nmax = 9",
    );
    scratch.write("referee.sh", "while read -r line; do echo '{\"scores\": [1, 0]}'; done\n");
    // The worker reads its orders, and so the referee, only after the driver has hashed it.
    let edited = "{ while read -r order && [ -z \"$order\" ]; do :; done; echo '# changed' >> referee.sh; printf '%s\\n' \"$order\"; cat; } | \"$@\"";
    let output = on_cluster(&scratch, edited, &["tune", "c.toml", "--out", "run"]);
    for fragment in ["referee or book differs", "no workers are left", "evoply resume run"] {
        assert!(stderr(&output).contains(fragment), "{}", stderr(&output));
    }
    assert!(on_cluster(&scratch, "exec \"$@\"", &["resume", "run", "--rebuilt"]).status.success());
}

#[test]
fn without_slurm_the_flag_fails_at_once() {
    let scratch = with_config("game = 'dots'");
    let output = scratch
        .command(&["tune", "c.toml", "--cluster", "slurm"])
        .env("PATH", "")
        .output()
        .unwrap();
    assert!(output.status.code() == Some(2) && stderr(&output).contains("`srun` is not on PATH"));
    assert!(!scratch.path("runs").exists());
}

/// Runs a command line on `hosts`, the entries of that list. `login` is shell text that sees the
/// host as `$host`, ssh's options as `$flags` and the worker's command as `$1`.
fn over_ssh(scratch: &Scratch, login: &str, hosts: &str, args: &[&str]) -> Output {
    let ssh = format!(
        "#!/bin/sh\nflags=$*\nwhile [ $# -gt 1 ]; do host=$1; shift; done\nexport HOME=\"$PWD/home\"\n{login}\n"
    );
    scratch.write("ssh", ssh);
    std::fs::set_permissions(scratch.path("ssh"), PermissionsExt::from_mode(0o755)).unwrap();
    scratch.write("hosts.toml", format!("cluster.hosts = [{hosts}]"));
    let path = format!("{}:{}", scratch.path("").display(), std::env::var("PATH").unwrap());
    let args = [args, &["--cluster", "ssh", "--cluster-config", "hosts.toml"]].concat();
    scratch.command(&args).env("PATH", path).output().unwrap()
}

const PC: &str = "{ name = 'pc', cores = 1 }";
const SHELL: &str = "exec sh -c \"$1\"";

#[test]
fn a_slow_hosts_clocks_are_stretched_and_a_bad_name_is_refused() {
    let scratch = Scratch::new();
    let slow = r#"sh -c "$1" | while read -r line; do case $line in '{"pace"'*) line='{"pace":99000000000}';; esac; printf '%s\n' "$line"; done"#;
    let line = "match --game xiangqi alphabeta:ms=1 random --pairs 1 --max-plies 12 --record g.pgn";
    let on = |host| over_ssh(&scratch, slow, host, &words(line));
    assert!(stderr(&on("{ name = '-oProxyCommand=x', cores = 1 }")).contains("not a host's name"));
    assert!(on(PC).status.success() && scratch.read("g.pgn").contains("\"1/0.01\""));
}

#[test]
fn a_login_may_print_anything() {
    let scratch = Scratch::new();
    let banner =
        r#"printf '"Be brief." -- Anon\n{ quota }\n"alive"\n\377\033]0;{pc}\007no newline'"#;
    let output = over_ssh(&scratch, &format!("{banner}; {SHELL}"), PC, &MATCH);
    assert_eq!(String::from_utf8_lossy(&output.stdout), scratch.stdout(&MATCH));
    assert!(!stderr(&output).contains("dropped"), "{}", stderr(&output));
}

#[test]
fn each_failure_of_ssh_gets_its_own_advice() {
    for (said, advice) in [
        ("Host key verification failed.", "accept the host's key"),
        ("me@pc: Permission denied (publickey,password).", "without a password"),
        ("ssh: connect to host pc port 22: Connection refused", "the host is on"),
    ] {
        let login = format!("echo Welcome >&2; echo '{said}' >&2; exit 255");
        let told = stderr(&over_ssh(&Scratch::new(), &login, PC, &MATCH));
        let error = told.lines().last().unwrap();
        assert!(error.contains(said) && error.contains(advice), "{told}");
        assert_eq!(told.contains("password"), said.contains("password"), "{told}");
    }
}

#[test]
fn a_host_that_cannot_run_the_engine_is_left_out_and_a_tilde_is_its_home() {
    let scratch = Scratch::new();
    for folder in ["home/my tools", "broken"] {
        std::fs::create_dir_all(scratch.path(folder)).unwrap();
    }
    std::os::unix::fs::symlink(EVOPLY, scratch.path("home/my tools/evoply")).unwrap();
    let engine =
        format!("[ -e broken.txt ] || exec '{EVOPLY}' engine --game xiangqi --player greedy\n");
    for file in ["e.sh", "home/my tools/e.sh", "broken/e.sh", "broken/broken.txt"] {
        scratch.write(file, &engine);
    }
    let line = words(
        "match --game xiangqi engine:sh,args=e.sh,depth=1 random --pairs 4 --max-plies 12 --json",
    );
    let hosts =
        "{ name = 'good', cores = 1, program = '~/my tools/evoply', directory = '~/my tools' },
                 { name = 'typo', cores = 1, directory = '/no/such' },
                 { name = 'broken', cores = 1, directory = 'broken' }";
    // The good host joins only after the others have had their turn.
    let login = format!(
        "if [ $host = good ]; then until [ -e typo.left ] && [ -e broken.left ]; do sleep 0.1; done; {SHELL}; fi\n\
         trap '' TERM; sh -c \"$1\"; touch $host.left"
    );
    let output = over_ssh(&scratch, &login, hosts, &line);
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        scratch.stdout(&line),
        "{}",
        stderr(&output)
    );
    for warning in ["on typo was dropped: its `directory` /no/such", "on broken was dropped"] {
        assert!(stderr(&output).contains(warning), "{}", stderr(&output));
    }
}
