//! One thread's place to play. Local threads and cluster workers run the same function.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::board::Board;
use super::venue::Ground;
use super::{Job, PairResult, Venue};
use crate::error::Result;
use crate::optimise::surface::Surface;
use crate::player::outside::Referee;
use crate::weights::starts;

enum Equipment {
    Board(Board),
    Referee(Referee),
    Surface(Surface),
}

/// Players and programs that are kept from one job to the next.
pub struct Table {
    venue: Arc<Venue>,
    equipment: Equipment,
}

impl Table {
    /// The table in `slot`, laid anew unless it already serves this venue.
    pub fn laid<'a>(slot: &'a mut Option<Self>, venue: &Arc<Venue>) -> Result<&'a mut Self> {
        slot.take_if(|table| !Arc::ptr_eq(&table.venue, venue));
        match slot {
            Some(table) => Ok(table),
            None => Ok(slot.insert(Self::new(venue)?)),
        }
    }

    fn new(venue: &Arc<Venue>) -> Result<Self> {
        let equipment = match &venue.ground {
            Ground::Board { kit, adjudication, .. } => {
                Equipment::Board(Board::new(kit, *adjudication))
            }
            Ground::Referee(config) => {
                Equipment::Referee(Referee::start(config, &venue.parameters)?)
            }
            Ground::Surface(settings) => Equipment::Surface(Surface::new(settings)?),
        };
        Ok(Self { venue: venue.clone(), equipment })
    }

    pub fn play(&mut self, job: &Job) -> Result<PairResult> {
        crate::interrupt::check()?;
        let venue = &*self.venue;
        let weights = job.entrants.each_ref().map(|e| Some(venue.all_weights(e.weights.as_ref()?)));
        let or_start =
            |weights: Option<Vec<f64>>| weights.unwrap_or_else(|| starts(&venue.parameters));
        let scored = |half_points| PairResult { half_points, ..PairResult::default() };
        // Outside programs burn CPU time that is not this thread's, and a simulated pair costs
        // less than the system call that reads the thread's clock.
        let by_thread_clock = venue.kit().is_some() && !venue.runs_outside_programs();
        let (began, cpu_before) = (Instant::now(), by_thread_clock.then(thread_cpu_time));
        let mut result = match &mut self.equipment {
            Equipment::Board(board) => board.play_pair(venue, job, &weights)?,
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
