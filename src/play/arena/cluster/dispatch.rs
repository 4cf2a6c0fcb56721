//! Sharing jobs among workers, and playing a lost worker's jobs again elsewhere.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::link::{Event, Link};
use super::machines::{Machines, Scheduler};
use super::message::{Build, Order, Reply};
use super::{ClusterConfig, ssh};
use crate::base::error::{Error, Result};
use crate::play::arena::threads::InOrder;
use crate::play::arena::{JobSource, Setup};

/// A worker has this many batches, and at least this many jobs for each core. One is played while the
/// next waits, which hides the round trip.
const IN_FLIGHT: usize = 2;

/// Long enough to make a batch's own cost vanish, short enough that a lost one matters little.
const BATCH_SECONDS: f64 = 0.1;
const MOST_JOBS_A_CORE: usize = 256;

/// A machine is given up after this many losses with no batch finished between them. A host is still
/// tried now and then, for as long as any other works.
const LOSSES_IN_A_ROW: u32 = 3;
const RESTART_PAUSE: Duration = Duration::from_millis(500);
const MOST_PAUSES: u32 = 30;

/// Speeds that differ by less are taken for equal, since their measurement is no better.
const SAME_PACE: std::ops::Range<f64> = 0.9..1.1;

/// Results wait for the earliest job, so dealing may not run further ahead of it than this.
const LONGEST_LEAD: usize = 1 << 18;

/// A machine and its worker.
struct Slot {
    name: String,
    cores: usize,
    /// How many times as long as this machine it takes.
    slowness: f64,
    /// Whether it cannot play as this machine would.
    is_unfit: bool,
    link: Option<Link>,
    greeted: bool,
    /// Whether the worker has the current setup.
    briefed: bool,
    /// The job numbers of each unanswered batch.
    batches: BTreeMap<u64, Range<usize>>,
    losses: u32,
    restart_at: Instant,
}

impl Slot {
    fn jobs_a_core(&self) -> f64 {
        self.batches.values().map(Range::len).sum::<usize>() as f64 / self.cores as f64
    }

    fn is_hungry(&self) -> bool {
        self.greeted && self.jobs_a_core().min(self.batches.len() as f64) < IN_FLIGHT as f64
    }
}

pub struct Cluster {
    /// Before the allocation, so that its steps end first.
    slots: Vec<Slot>,
    machines: Machines,
    /// Of this machine, if hosts are compared with it.
    pace: u64,
    build: Build,
    timeout: Duration,
    events: (Sender<Event>, Receiver<Event>),
    setup: Option<(Arc<Setup>, Vec<String>)>,
    /// Job numbers still to be dealt, as start and end.
    undealt: BTreeMap<usize, usize>,
    /// Numbers links and batches alike, so that a late reply matches nothing.
    serial: u64,
    seconds_a_job: f64,
    last_loss: String,
}

impl Cluster {
    pub fn new(scheduler: Scheduler, config: &ClusterConfig) -> Result<Self> {
        let machines = Machines::obtain(scheduler, config)?;
        let slot = |(name, cores)| Slot {
            name,
            cores,
            slowness: 1.0,
            is_unfit: false,
            link: None,
            greeted: false,
            briefed: false,
            batches: BTreeMap::new(),
            losses: 0,
            restart_at: Instant::now(),
        };
        let mut cluster = Self {
            slots: machines.list().into_iter().map(slot).collect(),
            pace: if machines.are_hosts() { crate::play::player::pace() } else { 1 },
            machines,
            build: Build::own(),
            timeout: Duration::from_secs(u64::from(config.timeout.get()) + 1),
            events: mpsc::channel(),
            setup: None,
            undealt: BTreeMap::new(),
            serial: 0,
            seconds_a_job: BATCH_SECONDS,
            last_loss: String::new(),
        };
        cluster.supervise()?;
        Ok(cluster)
    }

    pub fn cores(&self) -> usize {
        self.slots.iter().map(|slot| slot.cores).sum()
    }

    /// Drops silent workers and starts missing ones.
    fn supervise(&mut self) -> Result<()> {
        for index in 0..self.slots.len() {
            let slot = &mut self.slots[index];
            let is_wanted =
                slot.losses < LOSSES_IN_A_ROW || (self.machines.are_hosts() && !slot.is_unfit);
            match &slot.link {
                Some(link) if link.silence() > self.timeout => self.lose(index, "it fell silent"),
                None if is_wanted && slot.restart_at <= Instant::now() => {
                    self.serial += 1;
                    let step = self
                        .machines
                        .start_worker(index, slot.losses > 0 && self.machines.are_hosts())?;
                    slot.link = Some(Link::new(step, self.serial, self.events.0.clone()));
                }
                _ => {}
            }
        }
        if self.slots.iter().all(|slot| slot.losses >= LOSSES_IN_A_ROW && !slot.greeted) {
            let when = if self.machines.are_hosts() {
                ""
            } else {
                ", as happens at an allocation's time limit"
            };
            return Err(Error::failed(format!("no workers are left{when}; {}", self.last_loss)));
        }
        Ok(())
    }

    fn refuse(&mut self, index: usize, why: &str) {
        (self.slots[index].is_unfit, self.slots[index].losses) = (true, LOSSES_IN_A_ROW - 1);
        self.lose(index, why);
    }

    fn lose(&mut self, index: usize, why: &str) {
        let slot = &mut self.slots[index];
        self.undealt.extend(
            std::mem::take(&mut slot.batches).into_values().map(|jobs| (jobs.start, jobs.end)),
        );
        (slot.link, slot.greeted, slot.briefed) = (None, false, false);
        slot.losses += 1;
        slot.restart_at = Instant::now() + RESTART_PAUSE * (slot.losses - 1).min(MOST_PAUSES);
        self.last_loss = format!("the worker on {} was dropped: {why}", slot.name);
        let next = match slot.losses {
            LOSSES_IN_A_ROW if self.machines.are_hosts() && !slot.is_unfit => {
                "going on without it until it is back"
            }
            LOSSES_IN_A_ROW => "going on without it",
            ..LOSSES_IN_A_ROW => "restarting it",
            _ => return,
        };
        crate::base::progress::warn(format!("{}; {next}", self.last_loss));
    }

    /// Gives the next batch to whichever worker has least to do, until all have enough. Batches shrink
    /// as the jobs run out, so that all cores finish together.
    fn deal(&mut self, job: &JobSource, due: usize) {
        let Some((setup, programs)) = &self.setup else { return };
        let cores: usize =
            self.slots.iter().filter(|slot| slot.greeted).map(|slot| slot.cores).sum();
        loop {
            let hungry = self.slots.iter_mut().enumerate().filter(|(_, slot)| slot.is_hungry());
            let idlest = hungry.min_by(|a, b| a.1.jobs_a_core().total_cmp(&b.1.jobs_a_core()));
            let Some((index, slot)) = idlest else { return };
            let left: usize = self.undealt.iter().map(|(start, end)| end - start).sum();
            let first =
                self.undealt.first_entry().filter(|first| *first.key() < due + LONGEST_LEAD);
            let (Some(link), Some(first)) = (&slot.link, first) else { return };
            let most = (left / (2 * IN_FLIGHT * cores)).clamp(1, MOST_JOBS_A_CORE);
            // A batch is answered only when its last job ends, so slow jobs go out a few at a time.
            let size = slot.cores as f64 * (BATCH_SECONDS / self.seconds_a_job).min(most as f64);
            let (start, end) = first.remove_entry();
            let jobs = start..end.min(start + size.ceil() as usize);
            self.undealt.extend((jobs.end < end).then_some((jobs.end, end)));
            if !std::mem::replace(&mut slot.briefed, true) {
                link.send(self.machines.briefing(index, setup, programs));
            }
            self.serial += 1;
            let mut batch = Vec::from_iter(jobs.clone().map(job));
            for entrant in batch.iter_mut().flat_map(|job| &mut job.entrants) {
                entrant.limit = entrant.limit.scaled(slot.slowness);
            }
            link.send(Order::Batch { id: self.serial, jobs: batch });
            slot.batches.insert(self.serial, jobs);
        }
    }

    fn hear(&mut self, (serial, news): Event, results: &mut InOrder) {
        let current = |slot: &Slot| slot.link.as_ref().is_some_and(|link| link.serial == serial);
        let Some(index) = self.slots.iter().position(current) else { return };
        let is_left = |(at, slot): (usize, &Slot)| at != index && slot.losses < LOSSES_IN_A_ROW;
        let has_stand_in = self.machines.are_hosts() && self.slots.iter().enumerate().any(is_left);
        let slot = &mut self.slots[index];
        match news {
            Ok(Reply::Hello(build)) if build == self.build && self.machines.are_hosts() => {
                slot.link.iter().for_each(|link| link.send(Order::Measure))
            }
            Ok(Reply::Hello(build)) if build == self.build => slot.greeted = true,
            Ok(Reply::Pace(nanos)) => {
                let slowness = (nanos as f64 / self.pace as f64).clamp(0.1, 10.0);
                (slot.greeted, slot.slowness) =
                    (true, if SAME_PACE.contains(&slowness) { 1.0 } else { slowness });
                let news = if slot.losses > 0 { "is back" } else { "has joined" };
                crate::base::progress::note(format!(
                    "{} {news}; its clocks get {:.2} times the time",
                    slot.name, slot.slowness
                ));
            }
            Ok(Reply::Hello(Build { version, signature })) => {
                let own = &self.build;
                let why = format!(
                    "it is version {version} with bench signature {signature}, but the driver is {} with {}; {}",
                    own.version,
                    own.signature,
                    self.machines.program_remedy(index)
                );
                self.refuse(index, &why);
            }
            Ok(Reply::Unfit(why)) => {
                let remedy =
                    self.setup.as_ref().map(|(setup, _)| self.machines.files_remedy(index, setup));
                self.refuse(index, &format!("{why}; {}", remedy.unwrap_or_default()));
            }
            Ok(Reply::Done { id, results: pairs }) => match slot.batches.get(&id).cloned() {
                Some(jobs) if jobs.len() != pairs.len() => {
                    self.lose(index, "it answered a batch in part")
                }
                // A program that cannot run on one host may well run on the others.
                Some(_)
                    if has_stand_in
                        && let Some(Err(error)) = pairs.iter().find(|pair| pair.is_err()) =>
                {
                    self.refuse(index, &error.to_string())
                }
                Some(jobs) => {
                    slot.batches.remove(&id);
                    slot.losses = 0;
                    let nanos: u64 = pairs.iter().flatten().map(|pair| pair.busy_nanos).sum();
                    self.seconds_a_job =
                        (self.seconds_a_job + nanos as f64 / 1e9 / pairs.len() as f64) / 2.0;
                    jobs.zip(pairs).for_each(|(number, pair)| results.deliver(number, pair));
                }
                None => {}
            },
            Ok(Reply::Alive) => {}
            // `ssh` ends with 255 if it cannot connect, and else as the shell at the other end does.
            Err(why) if self.machines.are_hosts() => {
                match slot.link.as_mut().map(|link| link.step.ending()).unwrap_or_default() {
                    (Some(255), last_words) => self.lose(index, &ssh::failure(&last_words)),
                    (Some(1 | 126 | 127), _) if !slot.greeted => {
                        self.lose(
                            index,
                            &format!(
                                "evoply did not start there; {}",
                                self.machines.program_remedy(index)
                            ),
                        );
                    }
                    _ => self.lose(index, &why),
                }
            }
            Err(why) => self.lose(index, &why),
        }
    }

    fn collect(&mut self, count: usize, job: &JobSource, results: &mut InOrder) -> Result<()> {
        while results.due < count && results.ending.is_none() {
            crate::base::interrupt::check()?;
            self.supervise()?;
            self.deal(job, results.due);
            if let Ok(event) = self.events.1.recv_timeout(Duration::from_millis(100)) {
                self.hear(event, results);
            }
        }
        results.ending.take().unwrap_or(Ok(()))
    }
    pub fn run(
        &mut self,
        setup: &Arc<Setup>,
        count: usize,
        job: &JobSource,
        mut results: InOrder,
    ) -> Result<()> {
        if !self.setup.as_ref().is_some_and(|(current, _)| Arc::ptr_eq(current, setup)) {
            self.setup = Some((setup.clone(), setup.programs()?));
            self.slots.iter_mut().for_each(|slot| slot.briefed = false);
        }
        self.undealt = BTreeMap::from([(0, count)]);
        let outcome = self.collect(count, job, &mut results);
        for slot in self.slots.iter_mut().filter(|slot| !slot.batches.is_empty()) {
            slot.batches.clear();
            slot.link.iter().for_each(|link| link.send(Order::Cancel));
        }
        outcome
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(2);
        let mut links: Vec<_> = self.slots.iter_mut().filter_map(|slot| slot.link.take()).collect();
        links.iter_mut().for_each(|link| link.orders = None);
        for link in &mut links {
            link.step.ends_within(deadline.saturating_duration_since(Instant::now()));
        }
    }
}
