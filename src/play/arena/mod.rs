//! Where games are played: jobs, the referee, openings and executors.

mod adjudication;
mod cluster;
mod faults;
mod job;
mod matches;
mod openings;
mod referee;
mod runner;
mod setup;
mod tally;
mod threads;

use std::sync::Arc;

pub use adjudication::Adjudication;
pub use cluster::{ClusterConfig, hold_allocation, require_slurm, serve};
pub use faults::{FaultLimits, FaultReport, FaultWatch};
pub use job::{Entrant, Job, PairResult, SearchCost, Transcript};
pub use matches::Match;
pub use openings::{Openings, Pool};
pub use setup::Setup;
pub use tally::Tally;

use crate::base::error::Result;
use threads::Threads;

/// Whether more results are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
}

/// Makes the job with a given number. Jobs are made on demand, so a long match needs no memory.
pub type JobSource<'a> = dyn Fn(usize) -> Job + Sync + 'a;

/// Takes a job's number and its result.
pub type ResultSink<'a> = dyn FnMut(usize, PairResult) -> Result<Flow> + Send + 'a;

/// Something that plays jobs.
trait Executor {
    /// Plays jobs `0..count` and delivers their results in that order, whatever order they finish
    /// in. Results past a stop or an error are dropped.
    fn run(
        &mut self,
        setup: &Arc<Setup>,
        count: usize,
        job: &JobSource,
        sink: &mut ResultSink,
    ) -> Result<()>;
}

/// The processors that play games, and the local threads for all other parallel work.
pub struct Arena {
    executor: Box<dyn Executor>,
    pool: Arc<rayon::ThreadPool>,
}

impl Arena {
    /// Plays on this machine, on all of its cores unless `threads` is given.
    pub fn local(threads: Option<usize>) -> Result<Self> {
        let pool = threads::pool(threads)?;
        Ok(Self { executor: Box::new(Threads::new(pool.clone())), pool })
    }

    /// Plays on the nodes of a Slurm allocation.
    pub fn slurm(config: &ClusterConfig, threads: Option<usize>) -> Result<Self> {
        Ok(Self {
            executor: Box::new(cluster::Cluster::new(config)?),
            pool: threads::pool(threads)?,
        })
    }

    pub fn pool(&self) -> &rayon::ThreadPool {
        &self.pool
    }

    /// See [`Executor::run`].
    pub fn play(
        &mut self,
        setup: &Arc<Setup>,
        count: usize,
        job: &JobSource,
        sink: &mut ResultSink,
    ) -> Result<()> {
        self.executor.run(setup, count, job, sink)
    }
}
