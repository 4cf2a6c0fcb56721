//! Slurm's own commands: finding or asking for an allocation, and starting steps in it.

use std::io::BufReader;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{ClusterConfig, message};
use crate::base::error::{Error, Result, refuse};

/// Settings of the enclosing job that would contradict a step of one task.
const INHERITED_LAYOUT: [&str; 6] = [
    "SLURM_NTASKS",
    "SLURM_NPROCS",
    "SLURM_NTASKS_PER_NODE",
    "SLURM_CPUS_PER_TASK",
    "SLURM_TRES_PER_TASK",
    "SLURM_CPU_BIND",
];

/// A job, as Slurm describes it to the programs inside it.
#[derive(Serialize, Deserialize)]
struct JobDescription {
    id: String,
    nodes: String,
    cpus: String,
}

impl JobDescription {
    fn from_environment() -> Option<Self> {
        let [id, nodes, cpus] = ["SLURM_JOB_ID", "SLURM_JOB_NODELIST", "SLURM_JOB_CPUS_PER_NODE"]
            .map(|name| std::env::var(name).ok());
        Some(Self { id: id?, nodes: nodes?, cpus: cpus? })
    }
}

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub cpus: usize,
}

pub struct Allocation {
    job: String,
    pub nodes: Vec<Node>,
    program: std::ffi::OsString,
    /// The `salloc` that holds it, if it was asked for here.
    _holder: Option<Client>,
}

/// A running Slurm command, which is ended with this value and with this process.
pub struct Client {
    pub child: Child,
    /// What makes it give up its step or its allocation.
    signal: i32,
}

impl Client {
    fn spawn(command: &mut Command, signal: i32) -> Result<Self> {
        // In a group of its own, so that Ctrl-C reaches the driver alone and it can stop in order.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        #[cfg(target_os = "linux")]
        // SAFETY: `prctl` is async-signal-safe and touches no memory.
        unsafe {
            command.pre_exec(move || {
                libc::prctl(libc::PR_SET_PDEATHSIG, signal);
                Ok(())
            });
        }
        let child = command.spawn().map_err(|cause| {
            Error::failed(format!("cannot run {:?}: {cause}", command.get_program()))
        })?;
        Ok(Self { child, signal })
    }

    /// Whether it ends by itself within the time.
    pub fn ends_within(&mut self, time: Duration) -> bool {
        let began = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) {
            if began.elapsed() >= time {
                return false;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        true
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // A closed input is the polite way to end either command.
        let patience =
            if self.child.stdin.take().is_some() { Duration::from_secs(1) } else { Duration::ZERO };
        if self.ends_within(patience) {
            return;
        }
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(self.child.id() as libc::pid_t, self.signal) };
        if !self.ends_within(Duration::from_secs(3)) {
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

/// Fails at once where Slurm is not installed.
pub fn require_slurm() -> Result<()> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    if !std::env::split_paths(&path).any(|folder| folder.join("srun").is_file()) {
        refuse!(
            "--cluster slurm needs Slurm, but `srun` is not on PATH; run this on a login node, or drop the flag to use this machine"
        );
    }
    Ok(())
}

/// What `salloc` runs: describes the job, then keeps it until the driver closes stdin or dies.
pub fn hold_allocation() -> Result<()> {
    let job = JobDescription::from_environment()
        .ok_or_else(|| Error::input("not inside a Slurm allocation"))?;
    let held = message::send(&mut std::io::stdout(), &job)
        .and_then(|()| std::io::copy(&mut std::io::stdin(), &mut std::io::sink()));
    held.map(drop).map_err(Error::failed)
}

impl Allocation {
    /// The allocation that this process is in, or else a new one.
    pub fn obtain(config: &ClusterConfig) -> Result<Self> {
        require_slurm()?;
        let own = std::env::current_exe().map_err(Error::failed)?.into_os_string();
        let (job, holder) = match JobDescription::from_environment() {
            Some(job) => (job, None),
            None => request(config, &own).map(|(job, holder)| (job, Some(holder)))?,
        };
        let listed = Command::new("scontrol")
            .args(["show", "hostnames", &job.nodes])
            .stderr(Stdio::inherit())
            .output();
        let names =
            listed.map_err(|cause| Error::failed(format!("cannot run scontrol: {cause}")))?.stdout;
        let names = String::from_utf8_lossy(&names);
        let cpus = cpus_of_nodes(&job.cpus).filter(|cpus| cpus.len() == names.lines().count());
        let cpus = cpus.ok_or_else(|| {
            Error::failed(format!(
                "cannot match Slurm's CPUs `{}` to its nodes `{}`",
                job.cpus, job.nodes
            ))
        })?;
        let nodes =
            names.lines().zip(cpus).map(|(name, cpus)| Node { name: name.into(), cpus }).collect();
        Ok(Self {
            job: job.id,
            nodes,
            program: config.program.as_ref().map_or(own, Into::into),
            _holder: holder,
        })
    }

    pub fn start_worker(&self, node: &Node) -> Result<Client> {
        let mut srun = Command::new("srun");
        // Overlapping, so that a new step need not wait for a frozen one to be cleared away.
        srun.args(["--nodes=1", "--ntasks=1", "--overlap", "--quiet", "--job-name=evoply-worker"])
            .args([
                format!("--jobid={}", self.job),
                format!("--nodelist={}", node.name),
                format!("--cpus-per-task={}", node.cpus),
            ])
            .arg(&self.program)
            .args(["worker", &format!("--threads={}", node.cpus)]);
        for name in INHERITED_LAYOUT {
            srun.env_remove(name);
        }
        Client::spawn(&mut srun, libc::SIGTERM)
    }
}

/// Waits in Slurm's queue for as long as it takes.
fn request(config: &ClusterConfig, own: &std::ffi::OsStr) -> Result<(JobDescription, Client)> {
    let mut salloc = Command::new("salloc");
    salloc
        .args(["--job-name=evoply", "--ntasks-per-node=1"])
        .args([format!("--nodes={}", config.nodes), format!("--cpus-per-task={}", config.cpus)]);
    for (flag, value) in
        [("partition", &config.partition), ("account", &config.account), ("time", &config.time)]
    {
        salloc.args(value.iter().map(|value| format!("--{flag}={value}")));
    }
    let mut holder = Client::spawn(salloc.arg(own).args(["worker", "--hold"]), libc::SIGHUP)?;
    let (output, (granted, answer)) = (holder.child.stdout.take(), mpsc::channel());
    std::thread::spawn(move || {
        granted.send(output.and_then(|output| message::receive(&mut BufReader::new(output))))
    });
    loop {
        crate::base::interrupt::check()?;
        match answer.recv_timeout(Duration::from_millis(100)) {
            Ok(Some(Ok(job))) => return Ok((job, holder)),
            Err(RecvTimeoutError::Timeout) => {}
            _ => {
                return Err(Error::failed(
                    "Slurm granted no allocation; see its message above, and check the [cluster] table",
                ));
            }
        }
    }
}

/// Expands `4(x2),8` to a count for each node.
fn cpus_of_nodes(text: &str) -> Option<Vec<usize>> {
    let run = |part: &str| {
        let (cpus, times) = part.trim_end_matches(')').split_once("(x").unwrap_or((part, "1"));
        Some(vec![cpus.parse().ok().filter(|&cpus| cpus > 0)?; times.parse::<u16>().ok()?.into()])
    };
    Some(text.split(',').map(run).collect::<Option<Vec<_>>>()?.concat())
}

#[cfg(test)]
mod tests {
    #[test]
    fn expands_slurms_cpu_lists() {
        assert_eq!(super::cpus_of_nodes("4(x2),8"), Some(vec![4, 4, 8]));
        assert_eq!(super::cpus_of_nodes("4(x"), None);
    }
}
