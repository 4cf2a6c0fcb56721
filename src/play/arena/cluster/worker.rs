//! `evoply worker`: plays batches from stdin on all of its cores and answers on stdout.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::message::{self, Build, Order, Reply};
use crate::base::error::{Error, Result, refuse};
use crate::base::seed::Seed;
use crate::play::arena::runner::JobRunner;
use crate::play::arena::setup::Arbiter;
use crate::play::arena::{Job, PairResult, Setup, threads};
use crate::play::player::PlayerKind;

const TICK: Duration = Duration::from_millis(200);
const TICKS_A_HEARTBEAT: u64 = 5;

/// How often a worker calls for jobs, and how many times after it has begun or ended its last one.
const CALL_INTERVAL: Duration = Duration::from_millis(2);
const CALLS: u32 = 100;

/// A tick this late means that the process was suspended.
const FREEZE: Duration = Duration::from_secs(1);

struct Batch {
    id: u64,
    setup: Arc<Setup>,
    jobs: Vec<Job>,
    results: Mutex<Vec<(usize, Result<PairResult>)>>,
}

#[derive(Default)]
struct Worker {
    /// Jobs of all batches in one line, so that no core waits for a batch to end.
    queue: Mutex<VecDeque<(Arc<Batch>, usize)>>,
    queued: Condvar,
    freezes: AtomicU64,
    calls_left: Mutex<u32>,
    hungry: Condvar,
}

/// Serves until stdin ends. The caller must then exit, which ends any game under way.
pub fn serve(threads: Option<usize>) -> Result<()> {
    let (worker, pool) = (Arc::new(Worker::default()), threads::pool(threads)?);
    reply(&Reply::Hello(Build::own()));
    let (player, pulse, caller) = (worker.clone(), worker.clone(), worker.clone());
    pool.spawn_broadcast(move |_| player.play());
    std::thread::spawn(move || pulse.beat());
    std::thread::spawn(move || caller.call());

    let login_folder = std::env::current_dir().unwrap_or_default();
    let (mut stdin, mut current) = (std::io::stdin().lock(), None);
    while let Some(order) = message::receive(&mut stdin) {
        let order = order.map_err(|cause| {
            Error::input(format!(
                "unreadable order: {cause}; only `--cluster` should start a worker"
            ))
        })?;
        match order {
            Order::Setup { setup, programs, directory } => {
                let entered = directory.map_or(Ok(()), |it| enter(&login_folder, &it));
                let checked = entered.and_then(|()| check(&setup, &programs));
                current = checked
                    .inspect_err(|why| reply(&Reply::Unfit(why.to_string())))
                    .ok()
                    .map(|()| setup);
            }
            Order::Batch { id, jobs } => {
                let Some(setup) = current.clone() else { continue };
                let batch = Arc::new(Batch { id, setup, jobs, results: Mutex::default() });
                locked(&worker.queue)
                    .extend((0..batch.jobs.len()).map(|index| (batch.clone(), index)));
                worker.queued.notify_all();
            }
            Order::Measure => {
                let paces = threads::pool(threads)?.broadcast(|_| crate::play::player::pace());
                reply(&Reply::Pace(paces.iter().sum::<u64>() / paces.len() as u64));
            }
            Order::Cancel => locked(&worker.queue).clear(),
        }
    }
    Ok(())
}

/// Makes a host's `directory` the current one.
fn enter(login_folder: &Path, directory: &Path) -> Result<()> {
    let in_home = directory.strip_prefix("~").ok().zip(std::env::home_dir());
    let path = in_home.map_or(login_folder.join(directory), |(rest, home)| home.join(rest));
    std::env::set_current_dir(&path).map_err(|cause| {
        Error::input(format!("its `directory` {} cannot be entered: {cause}", path.display()))
    })
}

/// Fails unless this machine has the driver's `programs`, and can run them.
fn check(setup: &Setup, programs: &[String]) -> Result<()> {
    let mut folders = Vec::new();
    if let Arbiter::Referee { config: referee, .. } = &setup.arbiter {
        folders.extend(&referee.directory);
    }
    for player in setup.players() {
        if let PlayerKind::Outside(engine) = &player.kind {
            folders.extend(&engine.directory);
        }
    }
    if let Some(folder) = folders.iter().find(|folder| !folder.is_dir()) {
        refuse!("it has no folder {} for the program to run in", folder.display());
    }
    if setup.programs()? != programs {
        refuse!("its engine, referee or book differs from the driver's");
    }
    // An engine that cannot start here, as for want of a library, would lose every game.
    let Some(game_type) = setup.game_type() else { return Ok(()) };
    for (index, player) in setup.players().iter().enumerate() {
        if matches!(player.kind, PlayerKind::Outside(_)) {
            let parameters = if index == 0 { &setup.parameters[..] } else { &[] };
            game_type.player(player, parameters)?.new_game(None, Seed(0))?;
        }
    }
    Ok(())
}

impl Worker {
    fn play(&self) {
        let mut runner = None;
        loop {
            let next = self.queued.wait_while(locked(&self.queue), |queue| queue.is_empty());
            let Some((batch, index)) = next.unwrap_or_else(PoisonError::into_inner).pop_front()
            else {
                continue;
            };
            self.call_if_hungry();
            let result = self.play_undisturbed(&mut runner, &batch.setup, &batch.jobs[index]);
            self.call_if_hungry();
            let mut results = locked(&batch.results);
            results.push((index, result));
            if results.len() == batch.jobs.len() {
                results.sort_by_key(|(index, _)| *index);
                reply(&Reply::Done {
                    id: batch.id,
                    results: results.drain(..).map(|(_, result)| result).collect(),
                });
            }
        }
    }

    /// Slurm's signals make engines seem to crash or stall. So a fault is held back long enough
    /// for a kill to reach this process too, and is played again if a suspension came between.
    fn play_undisturbed(
        &self,
        runner: &mut Option<JobRunner>,
        setup: &Arc<Setup>,
        job: &Job,
    ) -> Result<PairResult> {
        loop {
            let freezes = self.freezes.load(Ordering::Relaxed);
            let result = JobRunner::play_in(runner, setup, job);
            if result.as_ref().is_ok_and(|pair| pair.faults.is_empty()) {
                return result;
            }
            std::thread::sleep(2 * TICK);
            if self.freezes.load(Ordering::Relaxed) == freezes {
                return result;
            }
            *runner = None;
        }
    }

    fn call_if_hungry(&self) {
        let calls = if locked(&self.queue).is_empty() { CALLS } else { 0 };
        *locked(&self.calls_left) = calls;
        if calls > 0 {
            self.hungry.notify_one();
        }
    }

    /// See [`message::acknowledge`].
    fn call(&self) {
        loop {
            let left = self.hungry.wait_while(locked(&self.calls_left), |left| *left == 0);
            *left.unwrap_or_else(PoisonError::into_inner) -= 1;
            let _ = message::acknowledge(&mut std::io::stdout().lock());
            std::thread::sleep(CALL_INTERVAL);
        }
    }

    fn beat(&self) {
        let mut last = Instant::now();
        for tick in 1u64.. {
            std::thread::sleep(TICK);
            if std::mem::replace(&mut last, Instant::now()).elapsed() > FREEZE {
                self.freezes.fetch_add(1, Ordering::Relaxed);
            }
            if tick.is_multiple_of(TICKS_A_HEARTBEAT) {
                reply(&Reply::Alive);
            }
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn reply(reply: &Reply) {
    if message::send(&mut std::io::stdout().lock(), reply).is_err() {
        // The driver is gone.
        std::process::exit(1);
    }
}
