//! The cluster executor against a scripted `srun`. `scripts/test-slurm` uses the real one.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use super::with_config;
use crate::support::Scratch;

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

#[test]
fn a_slow_hosts_clocks_are_stretched_and_a_bad_name_is_refused() {
    let scratch = Scratch::new();
    // Drops ssh's arguments, and has the worker claim to be very slow.
    let slow = r#"while read -r line; do case $line in '{"pace"'*) line='{"pace":99000000000}';; esac; printf '%s\n' "$line"; done"#;
    scratch.write(
        "ssh",
        format!("#!/bin/sh\nwhile [ $# -gt 1 ]; do shift; done\nsh -c \"$1\" | {slow}\n"),
    );
    std::fs::set_permissions(scratch.path("ssh"), PermissionsExt::from_mode(0o755)).unwrap();
    let on = |name: &str| {
        scratch.write("hosts.toml", format!("cluster.hosts = [{{ name = '{name}', cores = 1 }}]"));
        let line = "match --game xiangqi alphabeta:ms=1 random --pairs 1 --max-plies 12 --record g.pgn --cluster ssh --cluster-config hosts.toml";
        let path = format!("{}:{}", scratch.path("").display(), std::env::var("PATH").unwrap());
        scratch.command(&crate::support::words(line)).env("PATH", path).output().unwrap()
    };
    assert!(stderr(&on("-oProxyCommand=x")).contains("not a host's name"));
    assert!(on("pc").status.success() && scratch.read("g.pgn").contains("\"1/0.01\""));
}
