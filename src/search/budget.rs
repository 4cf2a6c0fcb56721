//! How much a search may spend, and the meter that holds it to that.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Limits on one search. Without any, it runs until it is stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// Alpha-beta's nominal depth.
    pub depth: Option<u32>,
    /// Positions visited.
    pub nodes: Option<u64>,
    /// UCT's simulations.
    pub playouts: Option<u64>,
    pub time: Option<Allowance>,
}

impl Budget {
    /// A budget that ends as soon as either of the two does.
    pub(crate) fn and(self, other: Self) -> Self {
        fn least<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
            one.into_iter().chain(other).min()
        }
        Self {
            depth: least(self.depth, other.depth),
            nodes: least(self.nodes, other.nodes),
            playouts: least(self.playouts, other.playouts),
            time: self.time.into_iter().chain(other.time).min_by_key(|time| time.most),
        }
    }
}

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// What an ordinary move should take.
    pub target: Duration,
    /// What no move may exceed.
    pub most: Duration,
}

impl Allowance {
    /// A fixed time, of which nothing can be saved for later.
    pub fn fixed(ms: u64) -> Self {
        let time = Duration::from_millis(ms);
        Self { target: time, most: time }
    }

    /// A share of a clock that has to last for `moves_to_go` moves, if that is known.
    pub fn from_clock(remaining_ms: u64, increment_ms: u64, moves_to_go: Option<u32>) -> Self {
        /// Kept back for pipes, the scheduler and the referee.
        const RESERVE_MS: (u64, u64) = (60, 250);
        const USUAL_MOVES_TO_GO: u32 = 26;
        let reserve = (remaining_ms / 2).clamp(RESERVE_MS.0, RESERVE_MS.1);
        let usable = Duration::from_millis(remaining_ms.saturating_sub(reserve));
        let moves = moves_to_go.map_or(USUAL_MOVES_TO_GO, |moves| moves.clamp(1, 40));
        // A short clock keeps most of its increment, and so recovers.
        let target = usable / moves + (Duration::from_millis(increment_ms) * 3 / 4).min(usable / 8);
        let most = (target * 4).min(if moves == 1 { usable * 3 / 4 } else { usable / 2 });
        Self { target: target.min(most * 3 / 4), most }
    }

    /// Whether time left unused is kept for later moves.
    pub(super) fn is_flexible(self) -> bool {
        self.target < self.most
    }

    pub(crate) fn halved(self) -> Self {
        Self { target: self.target / 2, most: self.most / 2 }
    }

    /// The time that is left after `spent`. A quarter of the target is kept if the hard limit
    /// allows, so that a useful search is still possible.
    pub(crate) fn less(self, spent: Duration) -> Self {
        let most = self.most.saturating_sub(spent);
        Self { target: self.target.saturating_sub(spent).max(self.target / 4).min(most), most }
    }
}

/// Counts nodes, and now and then looks at the clock and the stop flag.
pub(super) struct Meter<'a> {
    pub nodes: u64,
    /// Once set, scores mean nothing and the search unwinds.
    pub spent: bool,
    next_look: u64,
    most_nodes: u64,
    clock: Option<(Instant, Duration)>,
    stop: &'a AtomicBool,
}

impl<'a> Meter<'a> {
    const NODES_BETWEEN_LOOKS: u64 = 1024;

    pub fn new(budget: &Budget, stop: &'a AtomicBool) -> Self {
        let most_nodes = budget.nodes.unwrap_or(u64::MAX);
        Self {
            nodes: 0,
            spent: false,
            next_look: most_nodes.min(Self::NODES_BETWEEN_LOOKS),
            most_nodes,
            clock: budget.time.map(|time| (Instant::now(), time.most)),
            stop,
        }
    }

    #[inline]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_look {
            self.look();
        }
    }

    #[cold]
    pub fn look(&mut self) {
        self.next_look = self.most_nodes.min(self.nodes + Self::NODES_BETWEEN_LOOKS);
        self.spent |= self.nodes >= self.most_nodes
            || self.stop.load(Ordering::Relaxed)
            || self.clock.is_some_and(|(start, most)| start.elapsed() >= most);
    }

    /// Zero unless the budget has a time.
    pub fn elapsed(&self) -> Duration {
        self.clock.map_or(Duration::ZERO, |(start, _)| start.elapsed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_never_takes_the_whole_clock() {
        for remaining in [0, 1, 59, 61, 500, 60_000, u64::MAX] {
            for increment in [0, 10, 100_000, u64::MAX] {
                for moves_to_go in [None, Some(0), Some(1), Some(2), Some(u32::MAX)] {
                    let time = Allowance::from_clock(remaining, increment, moves_to_go);
                    assert!(time.target <= time.most);
                    assert!(time.most <= Duration::from_millis(remaining) * 3 / 4);
                }
            }
        }
    }
}
