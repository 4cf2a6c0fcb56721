//! Sharing jobs among workers, and playing a lost worker's jobs again elsewhere.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::ClusterConfig;
use super::link::{Event, Link};
use super::message::{Build, Order, Reply};
use super::slurm::{Allocation, Node};
use crate::base::error::{Error, Result};
use crate::play::arena::threads::InOrder;
use crate::play::arena::{JobSource, Setup};

/// One batch is played while the next waits, which hides the round trip.
const BATCHES_IN_FLIGHT: usize = 2;

/// Long enough to make a batch's own cost vanish, short enough that a lost one matters little.
const BATCH_SECONDS: f64 = 0.1;
const MOST_JOBS_A_CORE: usize = 256;

/// A node is given up after this many losses with no batch finished between them.
const LOSSES_IN_A_ROW: u32 = 3;
const RESTART_PAUSE: Duration = Duration::from_millis(500);

/// Results wait for the earliest job, so dealing may not run further ahead of it than this.
const LONGEST_LEAD: usize = 1 << 18;

/// A node and its worker.
struct Slot {
    node: Node,
    link: Option<Link>,
    greeted: bool,
    /// Whether the worker has the current setup.
    briefed: bool,
    /// The job numbers of each unanswered batch.
    batches: BTreeMap<u64, Range<usize>>,
    losses: u32,
    restart_at: Instant,
}

pub struct Cluster {
    /// Before the allocation, so that its steps end first.
    slots: Vec<Slot>,
    allocation: Allocation,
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
    pub fn new(config: &ClusterConfig) -> Result<Self> {
        let allocation = Allocation::obtain(config)?;
        let slot = |node: &Node| Slot {
            node: node.clone(),
            link: None,
            greeted: false,
            briefed: false,
            batches: BTreeMap::new(),
            losses: 0,
            restart_at: Instant::now(),
        };
        let mut cluster = Self {
            slots: allocation.nodes.iter().map(slot).collect(),
            allocation,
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
        self.slots.iter().map(|slot| slot.node.cpus).sum()
    }

    /// Drops silent workers and starts missing ones.
    fn supervise(&mut self) -> Result<()> {
        for index in 0..self.slots.len() {
            let slot = &mut self.slots[index];
            match &slot.link {
                Some(link) if link.silence() > self.timeout => {
                    self.lose(index, "it fell silent", 1)
                }
                None if slot.losses < LOSSES_IN_A_ROW && slot.restart_at <= Instant::now() => {
                    self.serial += 1;
                    let step = self.allocation.start_worker(&slot.node)?;
                    slot.link = Some(Link::new(step, self.serial, self.events.0.clone()));
                }
                _ => {}
            }
        }
        if self.slots.iter().all(|slot| slot.losses >= LOSSES_IN_A_ROW) {
            return Err(Error::failed(format!(
                "no workers are left, as happens at an allocation's time limit; {}",
                self.last_loss
            )));
        }
        Ok(())
    }

    fn lose(&mut self, index: usize, why: &str, losses: u32) {
        let slot = &mut self.slots[index];
        self.undealt.extend(
            std::mem::take(&mut slot.batches).into_values().map(|jobs| (jobs.start, jobs.end)),
        );
        (slot.link, slot.greeted, slot.briefed) = (None, false, false);
        slot.losses += losses;
        slot.restart_at = Instant::now() + RESTART_PAUSE * (slot.losses - 1);
        self.last_loss = format!("the worker on {} was dropped: {why}", slot.node.name);
        let next =
            if slot.losses < LOSSES_IN_A_ROW { "restarting it" } else { "going on without it" };
        crate::base::progress::warn(format!("{}; {next}", self.last_loss));
    }

    /// Gives each idle worker a batch before any gets its second. Batches shrink as the jobs run
    /// out, so that all cores finish together.
    fn deal(&mut self, job: &JobSource, due: usize) {
        let Some((setup, programs)) = &self.setup else { return };
        let cores: usize =
            self.slots.iter().filter(|slot| slot.greeted).map(|slot| slot.node.cpus).sum();
        for in_flight in 0..BATCHES_IN_FLIGHT {
            for slot in
                self.slots.iter_mut().filter(|slot| slot.greeted && slot.batches.len() == in_flight)
            {
                let left: usize = self.undealt.iter().map(|(start, end)| end - start).sum();
                let first =
                    self.undealt.first_entry().filter(|first| *first.key() < due + LONGEST_LEAD);
                let (Some(link), Some(first)) = (&slot.link, first) else { return };
                let by_time = ((BATCH_SECONDS / self.seconds_a_job) as usize).min(MOST_JOBS_A_CORE);
                let size =
                    slot.node.cpus * by_time.min(left / (2 * BATCHES_IN_FLIGHT * cores)).max(1);
                let (start, end) = first.remove_entry();
                let jobs = start..end.min(start + size);
                self.undealt.extend((jobs.end < end).then_some((jobs.end, end)));
                if !std::mem::replace(&mut slot.briefed, true) {
                    link.send(Order::Setup { setup: setup.clone(), programs: programs.clone() });
                }
                self.serial += 1;
                link.send(Order::Batch { id: self.serial, jobs: jobs.clone().map(job).collect() });
                slot.batches.insert(self.serial, jobs);
            }
        }
    }

    fn hear(&mut self, (serial, news): Event, results: &mut InOrder) {
        let current = |slot: &Slot| slot.link.as_ref().is_some_and(|link| link.serial == serial);
        let Some(index) = self.slots.iter().position(current) else { return };
        let slot = &mut self.slots[index];
        match news {
            Ok(Reply::Hello(build)) if build == self.build => slot.greeted = true,
            Ok(Reply::Hello(Build { version, signature })) => {
                let own = &self.build;
                let why = format!(
                    "it is version {version} with bench signature {signature}, but the driver is {} with {}; install the same evoply on every node",
                    own.version, own.signature
                );
                self.lose(index, &why, LOSSES_IN_A_ROW);
            }
            Ok(Reply::Unfit(why)) => self.lose(index, &why, LOSSES_IN_A_ROW),
            Ok(Reply::Done { id, results: pairs }) => match slot.batches.get(&id).cloned() {
                Some(jobs) if jobs.len() != pairs.len() => {
                    self.lose(index, "it answered a batch in part", 1)
                }
                Some(jobs) => {
                    slot.batches.remove(&id);
                    slot.losses = 0;
                    let nanos: u64 = pairs.iter().flatten().map(|pair| pair.cpu_nanos).sum();
                    self.seconds_a_job =
                        (self.seconds_a_job + nanos as f64 / 1e9 / pairs.len() as f64) / 2.0;
                    jobs.zip(pairs).for_each(|(number, pair)| results.deliver(number, pair));
                }
                None => {}
            },
            Ok(Reply::Alive) => {}
            Err(why) => self.lose(index, &why, 1),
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
