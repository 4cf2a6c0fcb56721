//! Playing one thread's jobs. Local threads and cluster workers run the same function.

use std::sync::Arc;
use std::time::Instant;

use super::referee::BoardReferee;
use super::setup::Arbiter;
use super::{Describer, Job, PairResult, Setup};
use crate::base::error::Result;
use crate::base::os;
use crate::games::surface::Surface;
use crate::play::player::outside::Referee;
use crate::weights::starts;

enum Judge {
    Board(BoardReferee),
    Referee(Box<Referee>),
    Surface(Surface),
}

/// Players and programs that are kept from one job to the next.
pub struct JobRunner {
    setup: Arc<Setup>,
    judge: Judge,
    describer: Describer,
}

impl JobRunner {
    /// Plays with the runner in `slot`, made anew unless it already serves this setup.
    pub fn play_in(slot: &mut Option<Self>, setup: &Arc<Setup>, job: &Job) -> Result<PairResult> {
        let kept = slot.take().filter(|runner| Arc::ptr_eq(&runner.setup, setup));
        slot.insert(kept.map_or_else(|| Self::new(setup), Ok)?).play(job)
    }

    fn new(setup: &Arc<Setup>) -> Result<Self> {
        let judge = match &setup.arbiter {
            Arbiter::Board { game_type, adjudication, .. } => {
                Judge::Board(BoardReferee::new(game_type, *adjudication))
            }
            Arbiter::Referee { config, .. } => Judge::Referee(Referee::start(config)?.into()),
            Arbiter::Surface(settings) => Judge::Surface(Surface::new(settings)?),
        };
        Ok(Self { setup: setup.clone(), judge, describer: Describer::default() })
    }

    fn play(&mut self, job: &Job) -> Result<PairResult> {
        crate::base::interrupt::check()?;
        let setup = &*self.setup;
        let weights =
            || job.entrants.each_ref().map(|e| Some(setup.all_weights(e.weights.as_ref()?)));
        let or_start =
            |weights: Option<Vec<f64>>| weights.unwrap_or_else(|| starts(&setup.parameters));
        // A simulated pair costs less than the system call that reads the thread's clock.
        let is_simulated = matches!(self.judge, Judge::Surface(_));
        let cpu_time = || os::thread_cpu_time() + os::programs_cpu_time();
        let (began, cpu_before) = (Instant::now(), (!is_simulated).then(cpu_time));
        let mut result = match &mut self.judge {
            Judge::Board(board) => board.play_pair(setup, job, &weights())?,
            Judge::Referee(referee) => {
                let mut answer = referee.play_pair(&setup.question(job))?;
                if matches!(setup.arbiter, Arbiter::Referee { ignores_seed: true, .. }) {
                    answer.signatures = Some([0, 1]);
                }
                answer.into()
            }
            Judge::Surface(surface) => {
                let amount = job.entrants[0].limit.amount();
                let [a, b] =
                    weights().map(|weights| surface.as_seen_at(amount, &or_start(weights)));
                let half_points = surface.play_pair(&a, &b, &mut job.seeds[0].rng());
                PairResult { half_points, ..PairResult::default() }
            }
        };
        let cpu = cpu_before.map_or_else(|| began.elapsed(), |before| cpu_time() - before);
        if let Some(reading) = &job.reading {
            let before = cpu_time();
            result.traces = self.describer.traces(setup, reading, &result)?;
            result.reading_nanos = (cpu_time() - before).as_nanos() as u64;
            // A stop cuts an engine's answers short, which must not be learned from.
            crate::base::interrupt::check()?;
        }
        // Whatever is not evoply's own code may also sleep, or wait for something else.
        let has_programs = setup.runs_outside_programs();
        let may_wait = has_programs || matches!(self.judge, Judge::Referee(_));
        Ok(PairResult {
            busy_nanos: if may_wait { began.elapsed() } else { cpu }.as_nanos() as u64,
            cpu_nanos: (!has_programs || os::can_time_programs()).then_some(cpu.as_nanos() as u64),
            ..result
        })
    }
}
