//! Slurm's own commands: finding or asking for an allocation, and starting steps in it.

use std::io::BufReader;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::client::Client;
use super::{ClusterConfig, message};
use crate::base::error::{Error, Result, refuse};
use crate::base::os::{self, Signal};

/// Inherited settings that would contradict a step of one task, or take its streams from us.
const INHERITED: &str = "SLURM_NTASKS SLURM_NPROCS SLURM_NTASKS_PER_NODE SLURM_CPUS_PER_TASK \
    SLURM_TRES_PER_TASK SLURM_CPU_BIND SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU SLURM_MEM_PER_NODE \
    SLURM_LABELIO SLURM_UNBUFFEREDIO SLURM_STDINMODE SLURM_STDOUTMODE SLURM_STDERRMODE \
    SRUN_INPUT SRUN_OUTPUT SRUN_ERROR";
/// In a heterogeneous job, a component's variables end in this and its number.
const COMPONENT: &str = "_HET_GROUP_";

/// A job, as Slurm describes it to the programs inside it.
#[derive(Serialize, Deserialize)]
struct JobDescription {
    id: String,
    /// The nodes and their CPUs, for each component of a heterogeneous job, or else for the job.
    components: Vec<(String, String)>,
}

impl JobDescription {
    fn from_environment() -> Option<Self> {
        let component = |suffix: &str| {
            let read = |name| std::env::var(format!("{name}{suffix}")).ok();
            read("SLURM_JOB_NODELIST").zip(read("SLURM_JOB_CPUS_PER_NODE"))
        };
        let mut components: Vec<_> =
            (0..).map_while(|index| component(&format!("{COMPONENT}{index}"))).collect();
        if components.is_empty() {
            components.push(component("")?);
        }
        Some(Self { id: std::env::var("SLURM_JOB_ID").ok()?, components })
    }

    fn nodes(&self) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        for (index, (list, cpus)) in self.components.iter().enumerate() {
            let mut scontrol = Command::new("scontrol");
            let listed =
                scontrol.args(["show", "hostnames", list]).stderr(Stdio::inherit()).output();
            let names =
                listed.map_err(|cause| Error::failed(format!("cannot run scontrol: {cause}")))?;
            let names = String::from_utf8_lossy(&names.stdout);
            let counts = cpus_of_nodes(cpus).filter(|cpus| cpus.len() == names.lines().count());
            let counts = counts.ok_or_else(|| {
                Error::failed(format!("cannot match Slurm's CPUs `{cpus}` to its nodes `{list}`"))
            })?;
            let component = (self.components.len() > 1).then_some(index);
            let node = |(name, cpus): (&str, _)| Node { name: name.into(), cpus, component };
            nodes.extend(names.lines().zip(counts).map(node));
        }
        Ok(nodes)
    }
}

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub cpus: usize,
    component: Option<usize>,
}

pub struct Allocation {
    job: String,
    pub nodes: Vec<Node>,
    program: std::ffi::OsString,
    /// The `salloc` that holds it, if it was asked for here.
    _holder: Option<Client>,
}

/// Fails at once where Slurm is not installed.
pub fn require_slurm() -> Result<()> {
    if which::which("srun").is_err() {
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
        let own = os::own_program()?.into_os_string();
        let (job, holder) = match JobDescription::from_environment() {
            Some(job) => (job, None),
            None => request(config, &own).map(|(job, holder)| (job, Some(holder)))?,
        };
        Ok(Self {
            nodes: job.nodes()?,
            job: job.id,
            program: config.program.as_ref().map_or(own, Into::into),
            _holder: holder,
        })
    }

    pub fn start_worker(&self, node: &Node) -> Result<Client> {
        let mut srun = Command::new("srun");
        // Overlapping, so that a new step need not wait for a frozen one to be cleared away.
        // Before Slurm 22.05 that shares no memory; `--mem=0` may use the job's, but reserves none.
        srun.args(["--nodes=1", "--ntasks=1", "--overlap", "--quiet", "--job-name=evoply-worker"])
            .arg("--mem=0")
            .args(node.component.map(|index| format!("--het-group={index}")))
            .args([
                format!("--jobid={}", self.job),
                format!("--nodelist={}", node.name),
                format!("--cpus-per-task={}", node.cpus),
            ])
            .arg(&self.program)
            .args(["worker", &format!("--threads={}", node.cpus)]);
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if INHERITED.split(' ').any(|own| text.split(COMPONENT).next() == Some(own)) {
                srun.env_remove(&name);
            }
        }
        Client::spawn(&mut srun, Signal::Terminate)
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
    let mut holder = Client::spawn(salloc.arg(own).args(["worker", "--hold"]), Signal::HangUp)?;
    let (output, (granted, answer)) = (holder.child.stdout.take(), mpsc::channel());
    std::thread::spawn(move || {
        granted.send(output.and_then(|output| message::receive_first(&mut BufReader::new(output))))
    });
    loop {
        crate::base::interrupt::check()?;
        match answer.recv_timeout(Duration::from_millis(100)) {
            Ok(Some(job)) => return Ok((job, holder)),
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
