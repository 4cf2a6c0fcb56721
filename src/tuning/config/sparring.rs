//! The `[sparring]` table, and the ladder that it describes.

use std::collections::BTreeMap;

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
    /// Each rung's limit, for a ladder of any other shape.
    pub rungs: Option<Vec<String>>,
    /// One of these holds the candidates still while the sparring engine rises.
    pub candidate_depth: Option<u64>,
    pub candidate_nodes: Option<u64>,
    pub candidate_ms: Option<u64>,
    pub margin: Option<f64>,
    /// The tuned player with its starting weights, unless given.
    pub player: Option<String>,
    /// For each weight of an engine that does not act on the lowest rung, the first on which it
    /// does, or `never`. It is found out unless given.
    pub held_until: Option<BTreeMap<String, String>>,
}

impl Sparring {
    /// The keys that describe the rungs, as far as they are given.
    fn ladder_keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        let keys = [
            ("depth", self.depth.is_some()),
            ("nodes", self.nodes.is_some()),
            ("ms", self.ms.is_some()),
            ("clock", self.clock.is_some()),
            ("rungs", self.rungs.is_some()),
        ];
        keys.into_iter().filter(|(_, given)| *given).map(|(key, _)| key)
    }

    pub fn has_ladder(&self) -> bool {
        self.ladder_keys().next().is_some()
    }

    pub fn is_by_depth(&self) -> bool {
        let limits = self.limits().unwrap_or_default();
        limits.iter().all(|limit| matches!(limit, Limit::Depth(_)))
    }

    pub fn set_rungs(&mut self, limits: impl IntoIterator<Item = Limit>) {
        self.rungs = Some(limits.into_iter().map(Limit::text).collect());
    }

    /// Fills in what is left out, and builds the ladder. `players` are the tuned and the sparring one.
    pub fn resolve(
        &mut self,
        default_depth: [u64; 2],
        players: &[PlayerSpec],
        source: &Source,
    ) -> Result<Ladder> {
        let mut given = self.ladder_keys();
        let key = given.next().unwrap_or_else(|| {
            self.depth = Some(Span::Ends(default_depth));
            "depth"
        });
        if let Some(second) = given.next() {
            let why = format!("the ladder has both `{key}` and `{second}`; keep one");
            return source.refuse(&format!("sparring.{second}"), why);
        }
        let margin = *self.margin.get_or_insert(DEFAULT_MARGIN);
        if !(0.0..=10_000.0).contains(&margin) {
            return source
                .refuse("sparring.margin", format!("margin is {margin}; give 0 to 10000 Elo"));
        }
        let key = format!("sparring.{key}");
        let limits = self.limits().map_err(|error| source.place(&key, error.at(&key)))?;
        let counts = [self.candidate_depth, self.candidate_nodes, self.candidate_ms];
        let held = one_limit("sparring.candidate_", counts, None, source)?;
        let rung = |&limit: &Limit| match (Rung::at(limit, players), held) {
            (rung, None) => rung,
            (rung, Some(held)) => Rung {
                limit: Rung::at(held, players).limit,
                sparring_limit: rung.sparring_limit.or(Some(rung.limit)),
                is_held: true,
                ..rung
            },
        };
        Ok(Ladder {
            rungs: limits.iter().map(rung).collect(),
            last_limit: held.unwrap_or(limits[limits.len() - 1]),
            // What one depth more costs depends on the game, and held candidates always cost the same.
            shares_time: self.depth.is_none() && held.is_none(),
            margin,
        })
    }

    /// Of each rung, lowest first; none if no ladder is given.
    fn limits(&self) -> Result<Vec<Limit>> {
        let doubling = |[first, last]: [Limit; 2], size: fn(Limit) -> u64| {
            checked([first, last].map(size), MOST_NODES_OR_MS)?;
            let below = std::iter::successors(Some(first), |limit| Some(limit.deeper()));
            Ok(below.take_while(|&limit| size(limit) < size(last)).chain([last]).collect())
        };
        if let Some(nodes) = &self.nodes {
            return doubling(nodes.ends().map(Limit::Nodes), Limit::amount);
        }
        if let Some(ms) = &self.ms {
            return doubling(ms.ends().map(Limit::Millis), Limit::amount);
        }
        if let Some(clock) = &self.clock {
            let [first, last] = clock.ends().map(|text| Limit::parse_clock(&text));
            let ends = [first?, last?];
            let [first, last] = ends.map(|clock| clock.clocks().and_then(|it| it.moves_to_go));
            if first != last {
                refuse!("the two clocks differ in their moves; give both the same");
            }
            return doubling(ends, |clock| match clock {
                Limit::Clock { base_ms: base @ 1.., .. } => base,
                increment_alone => increment_alone.amount(),
            });
        }
        if let Some(rungs) = &self.rungs {
            if !(1..=DEEPEST).contains(&(rungs.len() as u64)) {
                refuse!("list 1 to {DEEPEST} limits, the cheapest first");
            }
            return rungs.iter().map(|text| Limit::parse(text)).collect();
        }
        let Some(depth) = &self.depth else { return Ok(Vec::new()) };
        let [first, last] = checked(depth.ends(), DEEPEST)?;
        Ok((first..=last).map(|depth| Limit::Depth(depth as u32)).collect())
    }
}

/// Whichever one limit is given by the keys `depth`, `nodes`, `ms` and `clock` after `prefix`.
pub(super) fn one_limit(
    prefix: &str,
    counts: [Option<u64>; 3],
    clock: Option<String>,
    source: &Source,
) -> Result<Option<Limit>> {
    let [depth, nodes, ms] = counts.map(|count| count.map(Span::One));
    let own = Sparring { depth, nodes, ms, clock: clock.map(Span::One), ..Sparring::default() };
    match &Vec::from_iter(own.ladder_keys().map(|key| format!("{prefix}{key}")))[..] {
        [] => Ok(None),
        [key] => Ok(own.limits().map_err(|error| source.place(key, error.at(key)))?.pop()),
        [one, other, ..] => {
            source.refuse(other, format!("`{one}` and `{other}` are both limits; keep one"))
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(table: &str) -> Result<Vec<String>> {
        let ladder = crate::base::files::parse_toml::<Sparring>(table)?.resolve(
            [1, 2],
            &[],
            &Source::default(),
        )?;
        let deeper = Rung::at(ladder.last_limit.deeper(), &[]);
        Ok(ladder.rungs.iter().chain([&deeper]).map(Rung::to_string).collect())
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
        assert_eq!(
            limits("clock = ['0+0.01', '0+0.02']").unwrap(),
            ["clock 0+0.01", "clock 0+0.02", "clock 0+0.04"]
        );
        assert_eq!(
            limits("rungs = ['Nodes = 1_000', 'ms=5', '1+0.01']").unwrap(),
            ["1000 nodes", "5 ms", "clock 1+0.01", "clock 2+0.02"]
        );
        for bad in [
            "rungs = []",
            "rungs = ['plies=3']",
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
