//! The driver's line to one worker. Threads do the reading and writing, so that a frozen worker
//! blocks nothing else.

use std::io::{BufReader, Read};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::client::Client;
use super::message::{self, Order, Reply};

/// News from the link with the given serial number: a reply, or why there will be no more.
pub type Event = (u64, Result<Reply, String>);

pub struct Link {
    pub serial: u64,
    /// Takes `None` for an empty line. Dropping it closes the worker's input, on which it exits.
    pub orders: Option<Arc<Sender<Option<Order>>>>,
    heard: Arc<Mutex<Instant>>,
    pub step: Client,
}

impl Link {
    pub fn new(mut step: Client, serial: u64, events: Sender<Event>) -> Self {
        let (orders, outbox) = mpsc::channel();
        let orders = Arc::new(orders);
        let heard = Arc::new(Mutex::new(Instant::now()));
        if let Some(mut stdin) = step.child.stdin.take() {
            std::thread::spawn(move || {
                outbox.iter().try_for_each(|order: Option<Order>| match order {
                    Some(order) => message::send(&mut stdin, &order),
                    None => message::acknowledge(&mut stdin),
                })
            });
        }
        if let Some(stdout) = step.child.stdout.take() {
            let heard = heard.clone();
            let mut stdout =
                BufReader::new(Acknowledged { from: stdout, orders: Arc::downgrade(&orders) });
            std::thread::spawn(move || {
                let hello = message::receive_first(&mut stdout).map(Ok);
                for reply in
                    hello.into_iter().chain(std::iter::from_fn(|| message::receive(&mut stdout)))
                {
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
        let _ = self.orders.as_ref().map(|orders| orders.send(Some(order)));
    }

    pub fn silence(&self) -> Duration {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner).elapsed()
    }
}

/// Answers each piece that it reads; see [`message::acknowledge`].
struct Acknowledged<R> {
    from: R,
    orders: Weak<Sender<Option<Order>>>,
}

impl<R: Read> Read for Acknowledged<R> {
    fn read(&mut self, room: &mut [u8]) -> std::io::Result<usize> {
        let length = self.from.read(room)?;
        let _ = self.orders.upgrade().map(|orders| orders.send(None));
        Ok(length)
    }
}
