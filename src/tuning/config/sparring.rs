//! The `[sparring]` table, and the ladder that it describes.

use serde::{Deserialize, Serialize};

use super::Source;
use crate::base::error::{Result, refuse};
use crate::play::player::{Limit, PlayerSpec};
use crate::tuning::{Ladder, Rung};

const DEEPEST: u64 = 60;
const MOST_NODES_OR_MS: u64 = 1_000_000_000;
const DEFAULT_MARGIN: f64 = 50.0;

/// The first and last rung, or a single one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "give one value, or the first and last rung as in [1, 3] or [\"1+0.01\", \"4+0.04\"]"
)]
pub enum Span<T> {
    One(T),
    Ends([T; 2]),
}

impl<T: Clone> Span<T> {
    fn ends(&self) -> [T; 2] {
        match self {
            Self::One(only) => [only.clone(), only.clone()],
            Self::Ends(ends) => ends.clone(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sparring {
    pub depth: Option<Span<u64>>,
    pub nodes: Option<Span<u64>>,
    pub ms: Option<Span<u64>>,
    pub clock: Option<Span<String>>,
    /// One of these holds the candidates still while the sparring engine rises.
    pub candidate_depth: Option<u64>,
    pub candidate_nodes: Option<u64>,
    pub candidate_ms: Option<u64>,
    pub margin: Option<f64>,
    /// The tuned player with its starting weights, unless given.
    pub player: Option<String>,
}

impl Sparring {
    /// Fills in what is left out, and builds the ladder. `players` are the tuned and the sparring one.
    pub fn resolve(
        &mut self,
        default_depth: [u64; 2],
        players: &[PlayerSpec],
        source: &Source,
    ) -> Result<Ladder> {
        let keys = [
            ("depth", self.depth.is_some()),
            ("nodes", self.nodes.is_some()),
            ("ms", self.ms.is_some()),
            ("clock", self.clock.is_some()),
        ];
        let mut given = keys.into_iter().filter(|(_, given)| *given).map(|(key, _)| key);
        let key = given.next().unwrap_or("depth");
        if let Some(second) = given.next() {
            let why = format!("the ladder has both `{key}` and `{second}`; keep one");
            return source.refuse(&format!("sparring.{second}"), why);
        }
        let margin = *self.margin.get_or_insert(DEFAULT_MARGIN);
        if !(0.0..=10_000.0).contains(&margin) {
            return source
                .refuse("sparring.margin", format!("margin is {margin}; give 0 to 10000 Elo"));
        }
        let (rungs, key) = (self.rungs(default_depth, players), format!("sparring.{key}"));
        let (mut rungs, deeper) = rungs.map_err(|error| source.place(&key, error.at(&key)))?;
        let limits = [self.candidate_depth, self.candidate_nodes, self.candidate_ms];
        let held = Self::single("sparring.candidate_", limits, None, players, source)?;
        let judged = held.unwrap_or([rungs[rungs.len() - 1], deeper]);
        for rung in rungs.iter_mut().filter(|_| held.is_some()) {
            let sparring_limit = rung.sparring_limit.or(Some(rung.limit));
            *rung = Rung { limit: judged[0].limit, sparring_limit, is_held: true, ..*rung };
        }
        Ok(Ladder { rungs, judged, margin })
    }

    /// The rung of whichever one limit is given, and the next above it. Their keys start with `prefix`.
    pub(super) fn single(
        prefix: &str,
        amounts: [Option<u64>; 3],
        clock: Option<&String>,
        players: &[PlayerSpec],
        source: &Source,
    ) -> Result<Option<[Rung; 2]>> {
        let given = amounts.map(|amount| amount.is_some()).into_iter().chain([clock.is_some()]);
        let keys = given.zip(["depth", "nodes", "ms", "clock"]).filter(|key| key.0);
        match &Vec::from_iter(keys.map(|key| format!("{prefix}{}", key.1)))[..] {
            [] => Ok(None),
            [key] => {
                let [depth, nodes, ms] = amounts.map(|amount| amount.map(Span::One));
                let mut own = Self {
                    depth,
                    nodes,
                    ms,
                    clock: clock.cloned().map(Span::One),
                    ..Self::default()
                };
                let (rungs, deeper) =
                    own.rungs([1, 1], players).map_err(|error| source.place(key, error.at(key)))?;
                Ok(Some([rungs[0], deeper]))
            }
            [one, other, ..] => {
                source.refuse(other, format!("`{one}` and `{other}` are both limits; keep one"))
            }
        }
    }

    fn rungs(
        &mut self,
        default_depth: [u64; 2],
        players: &[PlayerSpec],
    ) -> Result<(Vec<Rung>, Rung)> {
        let doubling = |ends, limit: &dyn Fn(u64) -> Limit| {
            let [first, last] = checked(ends, MOST_NODES_OR_MS)?;
            let rung = |amount| Rung {
                depth: None,
                limit: limit(amount),
                sparring_limit: players.get(1).map(|_| limit(amount)),
                is_held: false,
            };
            let below = std::iter::successors(Some(first), |amount| Some(amount * 2))
                .take_while(|&amount| amount < last);
            Ok((below.chain([last]).map(rung).collect(), rung(last * 2)))
        };
        if let Some(nodes) = &self.nodes {
            return doubling(nodes.ends(), &Limit::Nodes);
        }
        if let Some(ms) = &self.ms {
            return doubling(ms.ends(), &Limit::Millis);
        }
        if let Some(clock) = &self.clock {
            let [first, last] = clock.ends().map(|text| parse_clock(&text));
            let ((first, first_increment, first_moves), (last, last_increment, moves)) =
                (first?, last?);
            if first_moves != moves {
                refuse!("the two clocks differ in their moves; give both the same");
            }
            let limit = |base_ms: u64| Limit::Clock {
                base_ms,
                increment_ms: if base_ms < last {
                    first_increment * base_ms / first
                } else {
                    last_increment * base_ms / last
                },
                moves,
            };
            return doubling([first, last], &limit);
        }
        let [first, last] =
            checked(self.depth.get_or_insert(Span::Ends(default_depth)).ends(), DEEPEST)?;
        let rung = |depth: u64| {
            let depth = depth as u32;
            let limit = |player: usize| players.get(player).map(|spec| spec.limit_at_depth(depth));
            Rung {
                depth: Some(depth),
                limit: limit(0).unwrap_or(Limit::Depth(depth)),
                sparring_limit: limit(1),
                is_held: false,
            }
        };
        Ok(((first..=last).map(rung).collect(), rung(last + 1)))
    }
}

fn checked([first, last]: [u64; 2], most: u64) -> Result<[u64; 2]> {
    if first > last {
        refuse!("the first rung, {first}, is above the last, {last}; swap them");
    }
    if first == 0 || last > most {
        refuse!("{first} to {last} is out of range; rungs lie from 1 to {most}");
    }
    Ok([first, last])
}

/// `10+0.1`, in seconds, as milliseconds.
fn parse_clock(text: &str) -> Result<(u64, u64, Option<u32>)> {
    let clocks = Limit::parse_clock(text)?.clocks().unwrap_or_default();
    Ok((clocks.remaining_ms[0], clocks.increment_ms[0], clocks.moves_to_go))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(table: &str) -> Result<Vec<String>> {
        let ladder = crate::base::files::parse_toml::<Sparring>(table)?.resolve(
            [1, 2],
            &[],
            &Source::default(),
        )?;
        Ok(ladder.rungs.iter().chain([&ladder.judged[1]]).map(Rung::to_string).collect())
    }

    #[test]
    fn depths_step_and_other_limits_double() {
        assert_eq!(limits("").unwrap(), ["depth 1", "depth 2", "depth 3"]);
        assert_eq!(
            limits("nodes = [100, 300]").unwrap(),
            ["100 nodes", "200 nodes", "300 nodes", "600 nodes"]
        );
        assert_eq!(
            limits("clock = ['1+0.01', '2+0.1']").unwrap(),
            ["clock 1+0.01", "clock 2+0.1", "clock 4+0.2"]
        );
        for bad in [
            "depth = [3, 1]",
            "depth = 0",
            "ms = 5\nnodes = 5",
            "clock = 'x'",
            "clock = '0'",
            "depth = [1, 2, 3]",
        ] {
            assert!(limits(bad).is_err(), "{bad}");
        }
    }
}
