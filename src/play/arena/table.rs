//! One thread's place to play. Local threads and cluster workers run the same function.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::board::Board;
use super::setup::Arbiter;
use super::{Job, PairResult, Setup};
use crate::base::error::Result;
use crate::games::surface::Surface;
use crate::play::player::outside::Referee;
use crate::weights::starts;

enum Equipment {
    Board(Board),
    Referee(Referee),
    Surface(Surface),
}

/// Players and programs that are kept from one job to the next.
pub struct Table {
    setup: Arc<Setup>,
    equipment: Equipment,
}

impl Table {
    /// The table in `slot`, laid anew unless it already serves this setup.
    pub fn laid<'a>(slot: &'a mut Option<Self>, setup: &Arc<Setup>) -> Result<&'a mut Self> {
        slot.take_if(|table| !Arc::ptr_eq(&table.setup, setup));
        match slot {
            Some(table) => Ok(table),
            None => Ok(slot.insert(Self::new(setup)?)),
        }
    }

    fn new(setup: &Arc<Setup>) -> Result<Self> {
        let equipment = match &setup.arbiter {
            Arbiter::Board { game_type, adjudication, .. } => {
                Equipment::Board(Board::new(game_type, *adjudication))
            }
            Arbiter::Referee(config) => {
                Equipment::Referee(Referee::start(config, &setup.parameters)?)
            }
            Arbiter::Surface(settings) => Equipment::Surface(Surface::new(settings)?),
        };
        Ok(Self { setup: setup.clone(), equipment })
    }

    pub fn play(&mut self, job: &Job) -> Result<PairResult> {
        crate::base::interrupt::check()?;
        let setup = &*self.setup;
        let weights = job.entrants.each_ref().map(|e| Some(setup.all_weights(e.weights.as_ref()?)));
        let or_start =
            |weights: Option<Vec<f64>>| weights.unwrap_or_else(|| starts(&setup.parameters));
        let scored = |half_points| PairResult { half_points, ..PairResult::default() };
        // Outside programs burn CPU time that is not this thread's, and a simulated pair costs
        // less than the system call that reads the thread's clock.
        let by_thread_clock = setup.game_type().is_some() && !setup.runs_outside_programs();
        let (began, cpu_before) = (Instant::now(), by_thread_clock.then(thread_cpu_time));
        let mut result = match &mut self.equipment {
            Equipment::Board(board) => board.play_pair(setup, job, &weights)?,
            Equipment::Referee(referee) => {
                let [a, b] = weights.map(or_start);
                // 31 bits suit every language's integers and random generators.
                scored(referee.play_pair(&a, &b, job.seeds[0].0 >> 33, job.entrants[0].limit)?)
            }
            Equipment::Surface(surface) => {
                let [a, b] = weights.map(or_start);
                scored(surface.play_pair(&a, &b, &mut job.seeds[0].rng()))
            }
        };
        let cost = cpu_before.map_or_else(|| began.elapsed(), |before| thread_cpu_time() - before);
        result.cpu_nanos = cost.as_nanos() as u64;
        Ok(result)
    }
}

/// The CPU time that the calling thread has used.
pub fn thread_cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`, which is all that the call writes.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
