//! The driver's line to one worker. Threads do the reading and writing, so that a frozen worker
//! blocks nothing else.

use std::io::BufReader;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::message::{self, Order, Reply};
use super::slurm::Client;

/// News from the link with the given serial number: a reply, or why there will be no more.
pub type Event = (u64, Result<Reply, String>);

pub struct Link {
    pub serial: u64,
    /// Dropping it closes the worker's input, on which it exits.
    pub orders: Option<Sender<Order>>,
    heard: Arc<Mutex<Instant>>,
    pub step: Client,
}

impl Link {
    pub fn new(mut step: Client, serial: u64, events: Sender<Event>) -> Self {
        let (orders, outbox) = mpsc::channel();
        let heard = Arc::new(Mutex::new(Instant::now()));
        if let Some(mut stdin) = step.child.stdin.take() {
            std::thread::spawn(move || {
                outbox.iter().try_for_each(|order: Order| message::send(&mut stdin, &order))
            });
        }
        if let Some(stdout) = step.child.stdout.take() {
            let (heard, mut stdout) = (heard.clone(), BufReader::new(stdout));
            std::thread::spawn(move || {
                while let Some(reply) = message::receive(&mut stdout) {
                    *heard.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
                    if !matches!(reply, Ok(Reply::Alive)) {
                        let unreadable = |cause| format!("it sent something unreadable: {cause}");
                        events.send((serial, reply.map_err(unreadable)))?;
                    }
                }
                events.send((serial, Err("its step ended".into())))
            });
        }
        Self { serial, orders: Some(orders), heard, step }
    }

    /// A failure shows as the end of the replies.
    pub fn send(&self, order: Order) {
        let _ = self.orders.as_ref().map(|orders| orders.send(order));
    }

    pub fn silence(&self) -> Duration {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner).elapsed()
    }
}
