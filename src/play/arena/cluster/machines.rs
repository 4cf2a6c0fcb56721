//! The machines of a cluster, however they are reached.

use std::path::Path;
use std::sync::Arc;

use super::ClusterConfig;
use super::client::Client;
use super::slurm::{Allocation, require_slurm};
use super::ssh::{self, Host, require_ssh};
use crate::base::error::Result;
use crate::base::os;
use crate::play::arena::Setup;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Scheduler {
    Slurm,
    Ssh,
}

impl Scheduler {
    /// Fails at once where its commands are not installed.
    pub fn require(self) -> Result<()> {
        if self == Self::Slurm { require_slurm() } else { require_ssh() }
    }
}

pub enum Machines {
    Slurm(Allocation),
    Ssh(Vec<Host>),
}

impl Machines {
    pub fn obtain(scheduler: Scheduler, config: &ClusterConfig) -> Result<Self> {
        match scheduler {
            Scheduler::Slurm => Allocation::obtain(config).map(Self::Slurm),
            Scheduler::Ssh => ssh::hosts(config).map(Self::Ssh),
        }
    }

    /// The name and the cores of each.
    pub fn list(&self) -> Vec<(String, usize)> {
        match self {
            Self::Slurm(allocation) => {
                allocation.nodes.iter().map(|it| (it.name.clone(), it.cpus)).collect()
            }
            Self::Ssh(hosts) => {
                hosts.iter().map(|it| (it.name.clone(), it.cores.get().into())).collect()
            }
        }
    }

    /// People's own machines differ in speed, and come back after they were switched off.
    pub fn are_hosts(&self) -> bool {
        matches!(self, Self::Ssh(_))
    }

    pub fn start_worker(&self, index: usize, is_quiet: bool) -> Result<Client> {
        match self {
            Self::Slurm(allocation) => allocation.start_worker(&allocation.nodes[index]),
            Self::Ssh(hosts) => hosts[index].start_worker(is_quiet),
        }
    }

    /// A setup with its files where this machine has them.
    pub fn placed(&self, index: usize, setup: &Arc<Setup>) -> Arc<Setup> {
        self.directory(index)
            .map_or_else(|| setup.clone(), |directory| setup.moved_to(directory).into())
    }

    fn directory(&self, index: usize) -> Option<&Path> {
        if let Self::Ssh(hosts) = self { hosts[index].directory.as_deref() } else { None }
    }

    /// What to do about a machine whose evoply is missing or another.
    pub fn program_remedy(&self, index: usize) -> String {
        let Self::Ssh(hosts) = self else { return "install the same evoply on every node".into() };
        let (Host { name, program, .. }, own) =
            (&hosts[index], os::own_program().unwrap_or_default());
        format!(
            "copy {} to {name}:{}, or build this version there and give the host its `program`",
            own.display(),
            program.as_deref().unwrap_or_default()
        )
    }

    /// The same for the programs and books of a setup.
    pub fn files_remedy(&self, index: usize, setup: &Setup) -> String {
        let files =
            Vec::from_iter(setup.files().iter().map(|file| file.display().to_string())).join(", ");
        let place = self
            .directory(index)
            .map_or("the same paths".into(), |directory| directory.display().to_string());
        format!("copy {files} to {place} on {}", self.list()[index].0)
    }
}
