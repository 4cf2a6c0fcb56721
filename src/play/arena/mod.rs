//! Where games are played: jobs, the referee, openings and executors.

mod adjudication;
mod clock;
mod cluster;
mod describer;
mod faults;
mod forecast;
mod game;
mod job;
mod journal;
mod matches;
mod openings;
mod quiet;
mod recording;
mod referee;
mod runner;
mod setup;
mod sharing;
mod tally;
mod threads;

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use adjudication::Adjudication;
pub use cluster::{ClusterConfig, Scheduler, hold_allocation, serve};
pub use describer::Describer;
pub use faults::{FaultLimits, FaultReport, FaultWatch};
pub use job::{Entrant, Job, PairResult, Reading, SearchCost, Telling, Transcript};
pub use journal::Journal;
pub use matches::{Match, PATIENCE};
pub use openings::{Openings, Pool};
pub use recording::{GamesFile, Recording};
pub use setup::{Arbiter, Setup};
pub use tally::Tally;

use crate::base::error::Result;
use threads::{InOrder, Threads};

/// Makes the job with a given number. Jobs are made on demand, so a long match needs no memory.
pub type JobSource<'a> = dyn Fn(usize) -> Job + Sync + 'a;

/// Takes a job's number and its result, and tells whether more are wanted.
pub type ResultSink<'a> = dyn FnMut(usize, PairResult) -> Result<bool> + Send + 'a;

enum Executor {
    Threads(Threads),
    Cluster(Box<cluster::Cluster>),
    /// Through another arena, which has a cluster.
    Parent(Sender<sharing::Order>),
}

/// The processors that play games, and the local threads for all other parallel work.
pub struct Arena {
    /// Dropped before the pool, so that engines are told to quit first.
    executor: Executor,
    pool: Arc<rayon::ThreadPool>,
    /// Present in a sub-arena.
    shared: Option<Arc<Mutex<sharing::SharedThreads>>>,
}

impl Arena {
    /// Plays on this machine, on all of its cores unless `threads` is given.
    pub fn local(threads: Option<usize>) -> Result<Self> {
        let pool = threads::pool(threads)?;
        Ok(Self {
            executor: Executor::Threads(Threads::new(&pool)),
            pool: pool.into(),
            shared: None,
        })
    }

    /// Plays on other machines.
    pub fn cluster(
        scheduler: Scheduler,
        config: &ClusterConfig,
        threads: Option<usize>,
    ) -> Result<Self> {
        let executor = Executor::Cluster(Box::new(cluster::Cluster::new(scheduler, config)?));
        Ok(Self { executor, pool: threads::pool(threads)?.into(), shared: None })
    }

    pub fn pool(&self) -> &rayon::ThreadPool {
        &self.pool
    }

    /// How many games it plays at once.
    pub fn cores(&self) -> usize {
        match &self.executor {
            Executor::Cluster(cluster) => cluster.cores(),
            _ => self.pool.current_num_threads(),
        }
    }

    /// What the pool's threads have used. Other sub-arenas share the process.
    pub fn cpu_time(&self) -> Duration {
        self.pool.broadcast(|_| crate::base::os::thread_cpu_time()).into_iter().sum()
    }

    /// Plays jobs `0..count` and delivers their results in that order, whatever order they finish
    /// in. Results past a stop or an error are dropped.
    pub fn play(
        &mut self,
        setup: &Arc<Setup>,
        count: usize,
        job: &JobSource,
        sink: &mut ResultSink,
    ) -> Result<()> {
        self.widen(setup)?;
        let results = InOrder::new(sink);
        match &mut self.executor {
            Executor::Threads(threads) => threads.run(&self.pool, setup, count, job, results),
            Executor::Cluster(cluster) => cluster.run(setup, count, job, results),
            Executor::Parent(orders) => sharing::order(orders, setup, count, job, results),
        }
    }
}
