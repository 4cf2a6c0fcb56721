//! The machines of a cluster, however they are reached.

use std::path::Path;
use std::sync::Arc;

use super::ClusterConfig;
use super::client::Client;
use super::message::Order;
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

    /// The order that gives a machine a setup, with its files where that machine has them.
    pub fn briefing(&self, index: usize, setup: &Arc<Setup>, programs: &[String]) -> Order {
        let directory = self.directory(index).filter(|_| !programs.is_empty());
        Order::Setup {
            setup: directory
                .map_or_else(|| setup.clone(), |_| setup.moved_to(Path::new(".")).into()),
            programs: programs.into(),
            directory: directory.map(Into::into),
        }
    }

    fn directory(&self, index: usize) -> Option<&Path> {
        if let Self::Ssh(hosts) = self { hosts[index].directory.as_deref() } else { None }
    }

    /// What to do about a machine whose evoply is missing or another.
    pub fn program_remedy(&self, index: usize) -> String {
        let Self::Ssh(hosts) = self else { return "install the same evoply on every node".into() };
        let (Host { name, program, .. }, own) =
            (&hosts[index], os::own_program().unwrap_or_default());
        if os::LAUNCHER.get().is_some() {
            return format!(
                "install this version of the Python package on {name}, and give the host its `evoply` command as `program`"
            );
        }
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
        let or_else =
            if self.are_hosts() { ", or give the host their folder as `directory`" } else { "" };
        format!("copy {files} to {place} on {}{or_else}", self.list()[index].0)
    }
}
