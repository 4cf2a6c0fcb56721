//! An event's results so far.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::results::Results;
use super::terms::{Kind, MOST_PAIRS, Terms, Warning};
use crate::base::error::Result;
use crate::base::folder::{Activity, Rebuild, Status};
use crate::play::arena::{FaultWatch, Journal, Tally};
use crate::stats::{Decision, Encounter, Summary};
use crate::tuning::config::REFEREE;

/// An event as its folder holds it. It may be going on.
pub struct StoredEvent {
    pub terms: Terms,
    journal: Journal,
    folder: PathBuf,
}

impl StoredEvent {
    pub fn read(folder: &Path) -> Result<Self> {
        let (terms, journal) = (Terms::read(folder)?, Journal::read(folder, None)?);
        Ok(Self { terms, journal, folder: folder.into() })
    }

    pub fn standings(&self) -> Standings<'_> {
        Standings { terms: &self.terms, journal: &self.journal, folder: Some(&self.folder) }
    }
}

#[derive(Clone, Copy)]
pub struct Standings<'a> {
    pub terms: &'a Terms,
    pub(super) journal: &'a Journal,
    pub folder: Option<&'a Path>,
}

impl<'a> Standings<'a> {
    /// Each two players who meet, and their results.
    pub fn meetings(self) -> impl Iterator<Item = ([usize; 2], &'a Tally)> {
        let with_tally = move |two: [usize; 2]| (two, self.journal.tally(two.map(|it| it as u64)));
        self.terms.meetings().into_iter().map(with_tally)
    }

    /// Of a match.
    pub fn tally(self) -> &'a Tally {
        self.journal.tally([0, 1])
    }

    pub fn games(self) -> u64 {
        self.meetings().map(|(_, tally)| tally.games()).sum()
    }

    /// The test's first decision, and the games that it took.
    pub fn decision(self) -> Option<(Decision, u64)> {
        let (sprt, tally) = (self.terms.sprt?, self.tally());
        // Unless play went on, only the last pair can have decided it.
        let undecided = if self.terms.plays_on { 0 } else { tally.played().saturating_sub(1) };
        let mut history = tally.history().zip(1..).skip(undecided as usize);
        history.find_map(|(pairs, played)| Some((sprt.decide(&pairs)?, 2 * played)))
    }

    pub fn status(self) -> Status {
        let Terms { pairs, plays_on, .. } = *self.terms;
        let is_finished = !plays_on && self.decision().is_some()
            || self.meetings().all(|(_, tally)| tally.ran_out || tally.played() >= pairs);
        Status {
            activity: Activity::of(self.folder, is_finished),
            done: self.games(),
            planned: (pairs < MOST_PAIRS).then(|| 2 * pairs * self.meetings().count() as u64),
        }
    }

    pub fn names_of(self, players: [usize; 2]) -> [&'a str; 2] {
        players.map(|player| self.terms.names[player].as_str())
    }

    /// All that a reader of the results must know of them.
    pub fn warnings(self) -> Vec<String> {
        let mut said = BTreeSet::new();
        let texts = self.all_warnings().into_iter().map(|warning| warning.text);
        texts.filter(|text| said.insert(text.clone())).collect()
    }

    /// For each of some sets of players, the warnings that concern any of them.
    pub fn warnings_for<const N: usize>(
        self,
        sets: impl Iterator<Item = [usize; N]>,
    ) -> Vec<Vec<String>> {
        let all = self.all_warnings();
        let of_set = |set: [usize; N]| {
            let concerns = |it: &&Warning| {
                it.players.is_empty() || it.players.iter().any(|player| set.contains(player))
            };
            let mut texts = Vec::from_iter(all.iter().filter(concerns).map(|it| it.text.clone()));
            texts.dedup();
            texts
        };
        sets.map(of_set).collect()
    }

    fn all_warnings(self) -> Vec<Warning> {
        let Terms { names, rebuilds, dropped, .. } = self.terms;
        let mut warnings = self.terms.warnings.clone();
        let mut add =
            |players: &[usize], text| warnings.push(Warning { players: players.into(), text });
        for (players, tally) in self.meetings() {
            let [a, b] = self.names_of(players);
            let is_alone = self.terms.kind == Kind::Match;
            let place = if is_alone { String::new() } else { format!("{a} against {b}: ") };
            tally.warnings([a, b]).for_each(|warning| add(&players, format!("{place}{warning}")));
        }
        for Rebuild { what, after_games } in rebuilds {
            let named = (0..names.len()).filter(|&it| what.contains(&format!("`{}`", names[it])));
            add(&Vec::from_iter(named), format!("{what} changed after {after_games} games"));
        }
        for name in dropped.iter().filter_map(|&player| names.get(player)) {
            add(&[], format!("`{name}` was dropped, with all of its games"));
        }
        warnings
    }

    /// The games that each player lost by its own fault.
    fn faults_by_player(self) -> Vec<FaultWatch> {
        let mut faults = vec![FaultWatch::default(); self.terms.names.len()];
        for (players, tally) in self.meetings() {
            tally.faults.iter().for_each(|fault| faults[players[fault.entrant]].count(fault.kind));
        }
        faults
    }

    pub fn faults(self) -> FaultWatch {
        let mut all = FaultWatch::default();
        self.meetings().flat_map(|(_, tally)| &tally.faults).for_each(|it| all.count(it.kind));
        all
    }

    /// Without the dropped players.
    pub fn results(self) -> Results {
        let Terms { names, dropped, anchors, .. } = self.terms;
        let rated = Vec::from_iter((0..names.len()).filter(|player| !dropped.contains(player)));
        let encounter = |(players, tally): ([usize; 2], &Tally)| Encounter {
            between: players.map(|player| rated.partition_point(|&other| other < player)),
            pairs: tally.pairs,
            singles: [0; 3],
        };
        let faults = self.faults_by_player();
        Results {
            names: rated.iter().map(|&player| names[player].clone()).collect(),
            encounters: self.meetings().map(encounter).collect(),
            faults: rated.iter().map(|&player| faults[player].clone()).collect(),
            warnings: self.warnings(),
            own_warnings: self.warnings_for(rated.iter().map(|&player| [player])),
            anchors: anchors.clone(),
        }
    }

    /// Of a match.
    pub fn summary(self) -> Summary {
        let mut summary = Summary::new(self.tally().pairs, self.terms.sprt);
        summary.sprt = self.decision().map(|decision| decision.0);
        summary
    }

    /// Times would keep a repeatable match from printing the same again, and a referee tells none.
    fn shows_times(self) -> bool {
        !self.terms.is_repeatable && self.terms.game != REFEREE
    }

    pub fn match_json(self) -> Value {
        let (tally, repeatable) = (self.tally(), self.terms.is_repeatable);
        let times = tally.cost.map(
            |it| json!({"ms": it.ms(), "longest_ms": it.longest_ms(), "overruns": it.overruns}),
        );
        let faults = Vec::from_iter(self.faults_by_player().into_iter().map(|own| own.counts));
        let counts = json!({
            "players": self.terms.names, "games": tally.games(),
            "wins": tally.wins, "draws": tally.draws, "losses": tally.losses,
            "distinct_games": tally.known_distinct_games(), "counted_games": 2 * tally.pairs.pairs(),
            "nodes": tally.cost.map(|cost| cost.nodes), "faults": faults, "repeatable": repeatable,
            "time": self.shows_times().then_some(times),
            "state": self.status().activity, "warnings": self.warnings(),
        });
        let parts = [json!(self.summary()), counts];
        parts.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect()
    }

    pub fn match_text(self) -> String {
        let (tally, names @ [a, b]) = (self.tally(), self.names_of([0, 1]));
        let Tally { wins, draws, losses, .. } = tally;
        let distinct =
            tally.known_distinct_games().map_or(String::new(), |it| format!(" ({it} distinct)"));
        let (games, counted) = (tally.games(), 2 * tally.pairs.pairs());
        let mut text = format!(
            "{a} against {b}\n{games} games{distinct}: +{wins} ={draws} -{losses}\n{}",
            self.summary()
        );
        if let Some((_, taken)) = self.decision().filter(|decision| decision.1 < games) {
            text += &format!("The test had decided after {taken} games.\n");
        }
        if counted < games {
            text += &format!("Without repeats, {counted} games count.\n");
        }
        for (name, cost) in names.iter().zip(tally.cost).filter(|_| self.shows_times()) {
            text += &format!("Time of {name}: {cost}\n");
        }
        if !tally.faults.is_empty() {
            text += &format!("Faults: {}\n", self.faults());
        }
        text
    }
}
