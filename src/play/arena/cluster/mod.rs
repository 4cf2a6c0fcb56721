//! Playing jobs on other machines.
//!
//! Slurm or OpenSSH launches and authenticates. Each machine runs one long-lived worker, whose
//! standard input and output carry the jobs and their results.

mod client;
mod dispatch;
mod link;
mod machines;
mod message;
mod slurm;
mod ssh;
mod worker;

use serde::{Deserialize, Serialize};

pub(super) use dispatch::Cluster;
pub use machines::Scheduler;
pub use slurm::hold_allocation;
pub use worker::serve;

/// The `[cluster]` table. The first five keys describe the allocation to ask Slurm for, and are ignored
/// inside an existing one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClusterConfig {
    pub nodes: std::num::NonZeroU16,
    /// For each node.
    pub cpus: std::num::NonZeroU16,
    pub partition: Option<String>,
    pub account: Option<String>,
    /// In Slurm's notation.
    pub time: Option<String>,
    /// The seconds of silence after which a worker counts as lost.
    pub timeout: std::num::NonZeroU16,
    /// The `evoply` that the nodes run, if it is not at this one's path.
    pub program: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", alias = "host")]
    pub hosts: Vec<ssh::Host>,
}

impl Default for ClusterConfig {
    fn default() -> Self {
        let one = std::num::NonZeroU16::MIN;
        Self {
            nodes: one,
            cpus: one,
            partition: None,
            account: None,
            time: None,
            timeout: one.saturating_add(59),
            program: None,
            hosts: Vec::new(),
        }
    }
}
