//! The flags that say where games are played.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use serde::Deserialize;

use crate::base::error::Result;
use crate::base::files::read_toml;
use crate::play::arena::{Arena, ClusterConfig, Scheduler};

const MOST_THREADS: u64 = 4096;

#[derive(clap::Args)]
pub struct Threads {
    /// Threads on this machine; results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS))]
    pub threads: Option<usize>,
}

#[derive(clap::Args)]
pub struct Compute {
    #[command(flatten)]
    local: Threads,
    /// Play the games on a cluster
    #[arg(long, value_name = "SCHEDULER")]
    cluster: Option<Scheduler>,
    /// A file whose `[cluster]` table lists the hosts, or describes the allocation to ask for
    #[arg(long, value_name = "FILE", requires = "cluster")]
    cluster_config: Option<PathBuf>,
}

impl Compute {
    /// Call first: fails at once if the cluster cannot be had, and lets Ctrl-C stop play in order.
    pub fn begin(&self) -> Result<()> {
        crate::base::interrupt::catch_signals();
        self.cluster.map_or(Ok(()), Scheduler::require)
    }

    /// `table` is the command's own `[cluster]` table, or the default.
    pub fn arena(&self, table: &ClusterConfig) -> Result<Arena> {
        #[derive(Deserialize)]
        struct AnyConfig {
            cluster: ClusterConfig,
        }
        let Some(scheduler) = self.cluster else { return Arena::local(self.local.threads) };
        let given = self.cluster_config.as_deref().map(read_toml::<AnyConfig>).transpose()?;
        Arena::cluster(
            scheduler,
            given.as_ref().map_or(table, |given| &given.cluster),
            self.local.threads,
        )
    }
}
