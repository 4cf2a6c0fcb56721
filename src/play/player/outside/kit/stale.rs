//! Finding what goes stale in an engine when its weights change.
//!
//! The kit can take weights before the engine has computed anything from them. Such a process
//! behaves like a build with those values in its source. One that gets the same weights later must
//! evaluate and search alike, or else tuning would measure an engine that is never built.

use super::Kit;
use super::playouts::Playouts;
use super::slopes::throw;
use crate::base::error::{Error, Result, refuse};
use crate::base::interrupt;
use crate::base::seed::Seed;
use crate::base::words::some_of;
use crate::play::player::outside::Failure;
use crate::play::player::outside::marks::Marks;
use crate::play::player::outside::options::temporary_file;
use crate::play::player::outside::uci::START_TIMEOUT;
use crate::play::player::{FaultKind, Limit, MoveRequest};
use crate::search::SearchResult;
use crate::weights::{Parameter, starts};

/// The variable that names a file of weights, which the kit reads before `main`.
const AT_START: &str = "EVOPLY_START";

const POSITIONS: usize = 400;
/// These few are searched ever deeper, until one depth has taken so many nodes.
const SEARCHED_POSITIONS: usize = 4;
const ENOUGH_NODES: u64 = 10_000;
const GREATEST_DEPTH: u32 = 8;

#[derive(Clone, Copy)]
enum Staleness {
    Table,
    Cache,
    SearchTable,
}

impl Staleness {
    fn explained(self, names: &str) -> String {
        const REBUILD: &str = "build it again in EVOPLY_REFRESH, or mark it with EVOPLY_DERIVED \
                               (in Rust, in the refresh, or with `derived!`)";
        match self {
            Self::Table => format!(
                "the evaluation reads a table or constant that was computed at start-up from \
                 {names}, and goes stale when they change; {REBUILD}"
            ),
            Self::SearchTable => format!(
                "the search reads a table or constant that was computed at start-up from {names}, \
                 and goes stale when they change; {REBUILD}"
            ),
            Self::Cache => format!(
                "a cache keeps scores from before a change to {names}; clear it in EVOPLY_REFRESH \
                 (in Rust, in the refresh), or bypass it in the kit's evaluation"
            ),
        }
    }
}

impl Kit {
    /// Refuses an engine in which a change to these weights does not fully take effect, and names
    /// the declarations.
    pub fn refuse_stale(&mut self, parameters: &[Parameter]) -> Result<()> {
        let seed = Seed(0).purpose("stale");
        let (fens, mut rng) = (Playouts::new(&*self.start, POSITIONS, seed).fens, seed.rng());
        let mut changed = self.marked_values(parameters, &starts(parameters));
        for entry in self.entries(parameters, &self.places(parameters)) {
            throw(&entry, &changed, &mut rng)
                .into_iter()
                .for_each(|(at, value)| changed[at] = value);
        }
        let in_trial = |fault| {
            Error::from(fault)
                .at("with weights from all over their ranges, which may need narrowing")
        };
        self.refuse_misread_pairs(&changed)?;
        let mut unused = self.another();
        if unused.scores(&fens, &changed).map_err(in_trial)?
            != unused.scores_backwards(&fens, &changed)?
        {
            refuse!(
                "the kit's evaluation gives one position different scores; it must set up each \
                 position from nothing, and add no noise"
            );
        }

        let mut findings = Vec::new();
        for kind in [Staleness::Table, Staleness::Cache, Staleness::SearchTable] {
            // Whatever is stale in the evaluation also changes the search.
            let is_explained = matches!(kind, Staleness::SearchTable) && !findings.is_empty();
            if is_explained || !self.is_stale(kind, &fens, &changed).map_err(in_trial)? {
                continue;
            }
            let mut names = Vec::new();
            for mark in &self.marks.list {
                let mut values = starts(&self.marks.weights);
                values[mark.weights.clone()].copy_from_slice(&changed[mark.weights.clone()]);
                names.extend(self.is_stale(kind, &fens, &values)?.then_some(&mark.name));
            }
            let names = if names.is_empty() {
                "several weights".into()
            } else {
                some_of(names.into_iter())
            };
            findings.push(kind.explained(&names));
        }
        if findings.is_empty() { Ok(()) } else { Err(Error::input(findings.join(". Also, "))) }
    }

    fn refuse_misread_pairs(&mut self, values: &[f64]) -> Result<()> {
        self.try_out(&[], values, &[])?;
        let read = Marks::parse(&self.ask("describe", START_TIMEOUT)?)?;
        let differs = |(weight, value): &(&Parameter, &f64)| {
            (weight.start - **value).abs() > 1e-4 * value.abs()
        };
        match read.weights.iter().zip(values).find(differs) {
            Some((Parameter { name, start, .. }, value)) => refuse!(
                "`{name}` was set to {value} but reads as {start}; in the kit's pair type, the two \
                 halves must be read as they are packed"
            ),
            None => Ok(()),
        }
    }

    /// The last position comes first, so that even a cache of one entry is hit.
    fn scores_backwards(&mut self, fens: &[String], values: &[f64]) -> Result<Vec<f64>, Failure> {
        let backwards = Vec::from_iter(fens.iter().rev().cloned());
        Ok(self.scores(&backwards, values)?.into_iter().rev().collect())
    }

    fn is_stale(&self, kind: Staleness, fens: &[String], values: &[f64]) -> Result<bool, Failure> {
        let mut changed_later = self.another();
        match kind {
            Staleness::Table => {
                let expected = self.started_with(values)?.scores(fens, values)?;
                Ok(changed_later.scores(fens, values)? != expected)
            }
            Staleness::Cache => {
                changed_later.scores(fens, &starts(&self.marks.weights))?;
                Ok(changed_later.scores_backwards(fens, values)?
                    != self.another().scores(fens, values)?)
            }
            Staleness::SearchTable => {
                // Both get the same commands, so that the weights' arrival is all that differs.
                changed_later.player.prepare(&[], true)?;
                let as_built = || self.started_with(values)?.choices(fens, values);
                let mut compare = || {
                    let expected = as_built()?;
                    Ok(changed_later.choices(fens, values)? != expected && as_built()? == expected)
                };
                match compare() {
                    // Faults in a search are for the preflight and the games to judge.
                    Err(Failure::Fault(_)) => Ok(false),
                    differs => differs,
                }
            }
        }
    }

    /// A process that has had these values from its very start.
    fn started_with(&self, values: &[f64]) -> Result<Self, Failure> {
        let (mut kit, mut text) = (self.another(), String::new());
        kit.write_changes(&mut text, values.iter().copied().enumerate());
        let file = temporary_file(&text).map_err(|e| Failure::fault(FaultKind::Unusable, e))?;
        kit.player.environment = vec![(AT_START, file.to_path_buf())];
        kit.player.prepare(&[], true)?;
        Ok(kit)
    }

    fn choices(&mut self, fens: &[String], values: &[f64]) -> Result<Vec<SearchResult>, Failure> {
        self.try_out(&[], values, &[])?;
        self.player.prepare(&[], false)?;
        let (mut position, mut choices) = (self.start.clone(), Vec::<SearchResult>::new());
        for depth in 1..=GREATEST_DEPTH {
            for fen in fens.iter().step_by(fens.len() / SEARCHED_POSITIONS) {
                position.set_position(fen).map_err(|e| Failure::fault(FaultKind::Unusable, e))?;
                let asked = MoveRequest::at(&*position, Limit::Depth(depth), interrupt::flag());
                choices.push(self.player.search(&asked)?);
            }
            let nodes: u64 = choices.iter().rev().take(SEARCHED_POSITIONS).map(|it| it.nodes).sum();
            // An engine that does not count its nodes may be a slow one.
            if nodes >= ENOUGH_NODES || (nodes == 0 && depth >= GREATEST_DEPTH / 2) {
                break;
            }
        }
        Ok(choices)
    }
}
