//! An event's results so far.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::journal::{Journal, Row};
use super::results::Results;
use super::terms::{Kind, Terms};
use crate::base::error::{Result, refuse};
use crate::play::arena::{FaultWatch, Tally};
use crate::play::player::FaultKind;
use crate::stats::{Decision, Encounter, Pentanomial, Rating, Summary};

/// The path of a match keeps between half of this many points and all.
const PATH_POINTS: usize = 800;

/// All that has passed between two players.
#[derive(Default)]
pub struct Meeting {
    pub between: [usize; 2],
    pub tally: Tally,
    pub faults: [BTreeMap<FaultKind, u64>; 2],
}

impl Meeting {
    pub fn pairs(&self) -> u64 {
        self.tally.games() / 2
    }
}

pub struct Standings {
    pub terms: Terms,
    pub meetings: Vec<Meeting>,
    /// The test's first decision, and the games that it took.
    pub decision: Option<(Decision, u64)>,
    /// A match's counts at even steps.
    pub path: Vec<Pentanomial>,
    stride: u64,
}

impl Standings {
    pub fn new(terms: Terms) -> Self {
        let meeting = |between| Meeting { between, ..Meeting::default() };
        let meetings = terms.meetings().into_iter().map(meeting).collect();
        Self { terms, meetings, decision: None, path: Vec::new(), stride: 1 }
    }

    /// Of an event that may be going on.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut this = Self::new(Terms::read(folder)?);
        Journal::replay(folder, |row, _| this.add(row).map(|()| true))?;
        Ok(this)
    }

    pub(super) fn add(&mut self, row: Row) -> Result<()> {
        let is_due = |it: &&mut Meeting| it.between == row.between && it.pairs() == row.pair;
        let meeting = self.meetings.iter_mut().find(is_due);
        let Some(meeting) = meeting.filter(|_| row.half_points.iter().all(|&points| points <= 2))
        else {
            refuse!("it is not the pair that is due");
        };
        let result = row.result();
        meeting.tally.add(&result);
        for fault in &result.faults {
            *meeting.faults[fault.entrant.min(1)].entry(fault.kind).or_default() += 1;
        }
        if self.terms.kind != Kind::Match {
            return Ok(());
        }
        if self.decision.is_none() {
            let decision = self.terms.sprt.and_then(|sprt| sprt.decide(&meeting.tally.pairs));
            self.decision = decision.map(|decision| (decision, meeting.tally.games()));
        }
        self.path
            .extend(meeting.pairs().is_multiple_of(self.stride).then_some(meeting.tally.pairs));
        if self.path.len() == PATH_POINTS {
            self.path = self.path.iter().copied().skip(1).step_by(2).collect();
            self.stride *= 2;
        }
        Ok(())
    }

    pub fn games(&self) -> u64 {
        self.meetings.iter().map(|meeting| meeting.tally.games()).sum()
    }

    pub fn is_decided(&self) -> bool {
        self.decision.is_some() && !self.terms.plays_on
    }

    pub fn names_of(&self, meeting: &Meeting) -> [&str; 2] {
        meeting.between.map(|player| self.terms.names[player].as_str())
    }

    pub fn warnings(&self) -> Vec<String> {
        let of = |meeting: &Meeting| {
            let [a, b] = self.names_of(meeting);
            let place = if self.terms.kind == Kind::Match {
                String::new()
            } else {
                format!("{a} against {b}: ")
            };
            Vec::from_iter(
                meeting.tally.warnings([a, b]).map(|warning| format!("{place}{warning}")),
            )
        };
        self.meetings.iter().flat_map(of).chain(self.terms.rebuilds.clone()).collect()
    }

    pub fn faults(&self) -> FaultWatch {
        let mut all = FaultWatch { games: self.games(), ..FaultWatch::default() };
        for (&kind, count) in self.meetings.iter().flat_map(|meeting| &meeting.faults).flatten() {
            *all.counts.entry(kind).or_default() += count;
        }
        all
    }

    pub fn results(&self) -> Results {
        let encounter = |it: &Meeting| Encounter {
            between: it.between,
            pairs: it.tally.pairs,
            singles: [0; 3],
        };
        let mut faults = vec![FaultWatch::default(); self.terms.names.len()];
        for (&player, own) in self.meetings.iter().flat_map(|it| it.between.iter().zip(&it.faults))
        {
            for (&kind, count) in own {
                *faults[player].counts.entry(kind).or_default() += count;
            }
        }
        Results {
            names: self.terms.names.clone(),
            encounters: self.meetings.iter().map(encounter).collect(),
            faults,
            warnings: self.warnings(),
        }
    }

    pub fn ratings(&self) -> Result<Vec<Rating>> {
        self.results().ratings(self.terms.anchor.as_ref())
    }

    /// Of a match.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::new(self.meetings[0].tally.pairs, self.terms.sprt);
        summary.sprt = self.decision.map(|decision| decision.0);
        summary
    }

    pub fn match_json(&self) -> Value {
        let (Meeting { tally, faults, .. }, repeatable) =
            (&self.meetings[0], self.terms.is_repeatable);
        let times = tally.cost.map(
            |it| json!({"ms": it.ms(), "longest_ms": it.longest_ms(), "overruns": it.overruns}),
        );
        let counts = json!({
            "players": self.terms.names, "games": tally.games(),
            "wins": tally.wins, "draws": tally.draws, "losses": tally.losses,
            "distinct_games": tally.distinct_games, "counted_games": 2 * tally.pairs.pairs(),
            "nodes": tally.cost.map(|cost| cost.nodes), "faults": faults, "repeatable": repeatable,
            "time": (!repeatable).then_some(times),
        });
        [json!(self.summary()), counts]
            .iter()
            .filter_map(Value::as_object)
            .flat_map(Clone::clone)
            .collect()
    }

    pub fn match_text(&self) -> String {
        let (tally, names) = (&self.meetings[0].tally, self.names_of(&self.meetings[0]));
        let Tally { wins, draws, losses, distinct_games, .. } = tally;
        let (games, counted) = (tally.games(), 2 * tally.pairs.pairs());
        let mut text = format!(
            "{} against {}\n{games} games ({distinct_games} distinct): +{wins} ={draws} -{losses}\n{}",
            names[0],
            names[1],
            self.summary()
        );
        if let Some((_, taken)) = self.decision.filter(|decision| decision.1 < games) {
            text += &format!("The test had decided after {taken} games.\n");
        }
        if counted < games {
            text += &format!("Without repeats, {counted} games count.\n");
        }
        for (name, cost) in names.iter().zip(tally.cost).filter(|_| !self.terms.is_repeatable) {
            text += &format!("Time of {name}: {cost}\n");
        }
        if self.faults().total() > 0 {
            text += &format!("Faults: {}\n", self.faults());
        }
        text
    }
}
