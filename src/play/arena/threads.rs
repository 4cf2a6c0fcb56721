//! Playing jobs on this machine's threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::runner::JobRunner;
use super::setup::Arbiter;
use super::{JobSource, PairResult, ResultSink, Setup};
use crate::base::error::{Error, Result};

/// Room for the deepest search, whose move lists live on the stack.
const STACK_BYTES: usize = 16 << 20;

pub fn pool(threads: Option<usize>) -> Result<rayon::ThreadPool> {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or_else(cores));
    builder.stack_size(STACK_BYTES).build().map_err(|cause| {
        Error::failed(format!("cannot start threads: {cause}; try fewer with --threads"))
    })
}

/// Holds results back until all earlier ones have been delivered.
pub struct InOrder<'a, 'b> {
    sink: &'a mut ResultSink<'b>,
    waiting: BTreeMap<usize, Result<PairResult>>,
    /// The job whose result is due.
    pub due: usize,
    /// Set once the sink has had enough or a job has failed.
    pub ending: Option<Result<()>>,
}

impl<'a, 'b> InOrder<'a, 'b> {
    pub fn new(sink: &'a mut ResultSink<'b>) -> Self {
        Self { sink, waiting: BTreeMap::new(), due: 0, ending: None }
    }

    pub fn deliver(&mut self, number: usize, result: Result<PairResult>) {
        self.waiting.insert(number, result);
        while self.ending.is_none()
            && let Some(result) = self.waiting.remove(&self.due)
        {
            let goes_on = result.and_then(|result| (self.sink)(self.due, result));
            self.ending = (goes_on != Ok(true)).then(|| goes_on.map(drop));
            self.due += 1;
        }
    }
}

/// A runner for each thread of a pool.
pub struct Threads(Vec<Mutex<Option<JobRunner>>>);

impl Threads {
    pub fn new(pool: &rayon::ThreadPool) -> Self {
        Self((0..pool.current_num_threads()).map(|_| Mutex::default()).collect())
    }

    pub fn run(
        &self,
        pool: &rayon::ThreadPool,
        setup: &Arc<Setup>,
        count: usize,
        job: &JobSource,
        results: InOrder,
    ) -> Result<()> {
        let (next, results) = (AtomicUsize::new(0), Mutex::new(results));
        // Jobs are taken one at a time, so that no thread is left with a queue at the end.
        let work = |thread: usize| {
            let mut runner = self.0[thread].lock().unwrap_or_else(PoisonError::into_inner);
            while let number = next.fetch_add(1, Ordering::Relaxed)
                && number < count
            {
                let result = JobRunner::play_in(&mut runner, setup, &job(number));
                let failed = result.is_err();
                let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
                results.deliver(number, result);
                if failed || results.ending.is_some() {
                    next.store(count, Ordering::Relaxed);
                }
            }
        };
        if matches!(setup.arbiter, Arbiter::Surface(_)) {
            // A simulated pair costs less than handing it to another thread.
            work(0);
        } else {
            pool.broadcast(|context| work(context.index()));
        }
        results.into_inner().unwrap_or_else(PoisonError::into_inner).ending.unwrap_or(Ok(()))
    }
}
