//! Sharing an arena among runs that go on side by side, such as a study's trials.
//!
//! Each run gets a sub-arena. That starts with one thread, which spares the run all waiting between
//! rounds, and takes its share of the threads that no other sub-arena has a use for. On a cluster, the
//! rounds of all sub-arenas that have one setup are played as one.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use super::threads::{self, InOrder, Threads};
use super::{Arbiter, Arena, Executor, Job, JobSource, PairResult, Setup};
use crate::base::error::{Error, Result};

/// Each sub-arena keeps several files open.
const MOST_SUB_ARENAS: usize = 128;
/// Of one order, so that a long match needs no memory.
const MOST_JOBS: usize = 1 << 14;

/// The threads of this machine, as sub-arenas share them.
pub(super) struct SharedThreads {
    threads: usize,
    idle: usize,
    sub_arenas: usize,
}

/// A sub-arena's jobs for the cluster.
pub(super) struct Order {
    setup: Arc<Setup>,
    /// The setup as text, since sub-arenas have equal ones that are not the same.
    terms: String,
    jobs: Vec<Job>,
    results: Sender<Result<PairResult>>,
}

impl Arena {
    /// Calls `work` in up to `most` sub-arenas at once, and returns an error that any of them ends with.
    pub fn share(
        &mut self,
        most: usize,
        work: &(dyn Fn(&mut Self) -> Result<()> + Sync),
    ) -> Result<()> {
        let threads = self.pool.current_num_threads();
        let is_cluster = matches!(self.executor, Executor::Cluster(_));
        let sub_arenas = most.min(self.cores()).min(MOST_SUB_ARENAS);
        let shared = Arc::new(Mutex::new(SharedThreads {
            threads,
            idle: threads.saturating_sub(sub_arenas),
            sub_arenas,
        }));
        let (orders, inbox) = mpsc::channel();
        let drive = |orders: Sender<Order>| {
            let pool = Arc::new(threads::pool(Some(1))?);
            let executor = match is_cluster {
                true => Executor::Parent(orders),
                false => Executor::Threads(Threads::new(&pool)),
            };
            let mut sub_arena = Self { executor, pool: pool.clone(), shared: Some(shared.clone()) };
            let outcome = pool.install(|| work(&mut sub_arena));
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            shared.sub_arenas -= 1;
            shared.idle += sub_arena.pool.current_num_threads();
            outcome
        };
        std::thread::scope(|scope| {
            let start = |orders| scope.spawn(|| drive(orders));
            let sub_arenas: Vec<_> = std::iter::repeat_n(orders, sub_arenas).map(start).collect();
            self.serve(&inbox);
            sub_arenas.into_iter().try_for_each(|sub_arena| {
                sub_arena.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    /// In a sub-arena, takes up threads that have fallen idle.
    pub(super) fn widen(&mut self, setup: &Setup) -> Result<()> {
        // Simulated games are played on one thread.
        let is_useful = !matches!(setup.arbiter, Arbiter::Surface(_));
        let Some(shared) = self.shared.as_ref().filter(|_| is_useful) else { return Ok(()) };
        let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let own = self.pool.current_num_threads();
        let more = shared.threads.div_ceil(shared.sub_arenas).saturating_sub(own).min(shared.idle);
        if more > 0 {
            let pool = threads::pool(Some(own + more))?;
            if let Executor::Threads(runners) = &mut self.executor {
                *runners = Threads::new(&pool);
            }
            self.pool = Arc::new(pool);
            shared.idle -= more;
        }
        Ok(())
    }

    /// Plays the sub-arenas' orders, oldest first, until no sub-arena is left.
    fn serve(&mut self, inbox: &Receiver<Order>) {
        let (mut waiting, mut current) = (Vec::new(), None);
        while let Some(first) =
            (!waiting.is_empty()).then(|| waiting.remove(0)).or_else(|| inbox.recv().ok())
        {
            waiting.extend(inbox.try_iter());
            // Workers keep their engines for as long as the setup is the very same.
            let kept = current.take().filter(|(terms, _)| *terms == first.terms);
            let (terms, setup) = &*current
                .insert(kept.unwrap_or_else(|| (first.terms.clone(), first.setup.clone())));
            let alike = waiting.extract_if(.., |order: &mut Order| order.terms == *terms);
            let orders: Vec<Order> = [first].into_iter().chain(alike).collect();
            let jobs: Vec<(usize, &Job)> = (orders.iter().enumerate())
                .flat_map(|(owner, order)| order.jobs.iter().map(move |job| (owner, job)))
                .collect();
            let job = |number: usize| jobs[number].1.clone();
            let played = self.play(setup, jobs.len(), &job, &mut |number, result| {
                let owner = jobs[number].0;
                let is_wanted = orders[owner].results.send(Ok(result)).is_ok();
                Ok(is_wanted || owner + 1 < orders.len())
            });
            if let Err(error) = played {
                orders.iter().for_each(|order| drop(order.results.send(Err(error.clone()))));
            }
        }
    }
}

/// A sub-arena's way to play on the cluster.
pub(super) fn order(
    orders: &Sender<Order>,
    setup: &Arc<Setup>,
    count: usize,
    job: &JobSource,
    mut results: InOrder,
) -> Result<()> {
    let terms = serde_json::to_string(setup).map_err(Error::failed)?;
    for first in (0..count).step_by(MOST_JOBS) {
        let (numbers, (sender, replies)) = (first..count.min(first + MOST_JOBS), mpsc::channel());
        let jobs = numbers.clone().map(job).collect();
        let order = Order { setup: setup.clone(), terms: terms.clone(), jobs, results: sender };
        orders.send(order).map_err(Error::failed)?;
        for number in numbers {
            results.deliver(number, replies.recv().map_err(Error::failed)?);
            if let Some(ending) = results.ending {
                return ending;
            }
        }
    }
    Ok(())
}
