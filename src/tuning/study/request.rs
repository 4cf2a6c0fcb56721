//! What the flags of `compare` and `resume`, or the arguments of a Python call, add to a study's terms.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::manifest::{Axis, Terms};
use crate::base::error::{Error, Result, refuse, suggestion};
use crate::base::files::excerpt;
use crate::base::words::shell_word;
use crate::optimise::{Factory, Method};
use crate::tuning::config::Supplied;

pub const MOST_SEEDS: u64 = 1000;
pub const BUDGET_IN_GRID: &str =
    "the grid varies `games`, so --games cannot set it; add values to the grid";

/// What is asked of a new study, or added to one that has begun.
#[derive(Clone, Default)]
pub struct Request {
    /// Built-in ones, each a set-up of its own name.
    pub optimisers: Vec<Method>,
    /// Each `KEY=V1,V2`.
    pub grid: Vec<String>,
    /// How many in all.
    pub seeds: Option<u64>,
    /// The set-up that the others are compared with.
    pub baseline: Option<String>,
    /// The gain for which the summary gives the games and time needed.
    pub target: Option<u32>,
    /// Set-ups in the form of `[[variant]]` tables, in place of the config's.
    pub variants: Vec<Map<String, Value>>,
    /// The user's own optimisers, by the names of those variants.
    pub factories: BTreeMap<String, Arc<dyn Factory>>,
    /// For all set-ups.
    pub supplied: Supplied,
    /// The Python that made this request, for the report.
    pub python_call: Option<String>,
}

impl Terms {
    /// A study that has begun takes new values, but no new key: its trials have no value for that.
    pub(super) fn add(&mut self, request: &Request, first_seed: u64) -> Result<()> {
        const USUAL_SEEDS: u64 = 5;
        let has_begun = !self.seeds.is_empty();
        let adds_optimisers = !request.optimisers.is_empty() || !request.variants.is_empty();
        if has_begun && !self.lists_optimisers() && adds_optimisers {
            refuse!("this study began without --optimisers, so it takes none; start a new one");
        }
        for variant in &request.variants {
            self.add_variant(variant)?;
        }
        unite(&mut self.python_calls, Vec::from_iter(request.python_call.clone()));
        for (index, method) in request.optimisers.iter().enumerate() {
            if request.optimisers[..index].contains(method) {
                refuse!("--optimisers: `{}` is listed twice; remove one", method.name());
            }
        }
        unite(&mut self.optimisers, request.optimisers.clone());
        for text in &request.grid {
            let added = Axis::parse(text).and_then(|axis| self.add_axis(axis, has_begun));
            added.map_err(|error| error.at(format!("--grid {}", excerpt(text))))?;
        }
        let listed = self.seeds.len() as u64;
        let count = request.seeds.unwrap_or(if listed == 0 { USUAL_SEEDS } else { listed });
        if !(1..=MOST_SEEDS).contains(&count) {
            refuse!("a study can have 1 to {MOST_SEEDS} seeds, not {count}");
        }
        if !has_begun && count < listed {
            refuse!("--grid names {listed} seeds, and --seeds counts all of them; give more");
        }
        let taken = BTreeSet::from_iter(self.seeds.iter().copied());
        let fresh = (first_seed..=u64::MAX).filter(|seed| !taken.contains(seed));
        self.seeds.extend(fresh.take(count as usize));
        self.seeds.truncate(count as usize);
        if self.seeds.iter().any(|&seed| i64::try_from(seed).is_err()) {
            refuse!("a seed is too large; use at most {}", i64::MAX);
        }
        self.baseline = request.baseline.clone().or(self.baseline.take());
        self.target = request.target.or(self.target);
        if self.varies("games") && self.games.is_some() {
            refuse!("{BUDGET_IN_GRID}");
        }
        Ok(())
    }

    /// Whether its set-ups were given beside the config, so that any `[[variant]]` there is left out.
    pub(super) fn lists_optimisers(&self) -> bool {
        !self.optimisers.is_empty() || !self.variants.is_empty()
    }

    fn add_variant(&mut self, variant: &Map<String, Value>) -> Result<()> {
        match self.variants.iter().find(|old| old.get("name") == variant.get("name")) {
            None => self.variants.push(variant.clone()),
            Some(old) if old == variant => {}
            Some(old) => refuse!(
                "this study has the set-up {}; give the changed one another name",
                Value::from(old.clone())
            ),
        }
        Ok(())
    }

    fn add_axis(&mut self, axis: Axis, has_begun: bool) -> Result<()> {
        if axis.path == ["seed"] {
            let seeds: Option<_> = axis.values.iter().map(|value| value.as_u64()).collect();
            unite(
                &mut self.seeds,
                seeds.ok_or(Error::input("seeds are whole numbers, 0 or more"))?,
            );
            return Ok(());
        }
        let overlaps = |other: &Axis| axis.path.iter().zip(&other.path).all(|(a, b)| a == b);
        let keys = Vec::from_iter(self.grid.iter().map(Axis::key));
        match self.grid.iter_mut().find(|other| overlaps(other)) {
            Some(same) if same.path == axis.path => unite(&mut same.values, axis.values),
            Some(other) => refuse!("the grid varies `{}` too; keep one of them", other.key()),
            None if has_begun => {
                let keys = keys.iter().map(String::as_str).chain(["seed"]);
                let (key, remedy) = (excerpt(&axis.key()), suggestion(&axis.key(), keys));
                refuse!(
                    "this study does not vary `{key}`, and a new key needs a new study; {remedy}"
                )
            }
            None => self.grid.push(axis),
        }
        Ok(())
    }

    pub(super) fn varies(&self, key: &str) -> bool {
        self.grid.iter().any(|axis| axis.path == [key])
    }

    /// The shell commands or Python calls that give a study these terms.
    pub(super) fn commands(&self) -> String {
        if !self.python_calls.is_empty() {
            return self.python_calls.join("\n");
        }
        let seeds = Vec::from_iter(self.seeds.iter().map(u64::to_string)).join(",");
        let methods = Vec::from_iter(self.optimisers.iter().copied().map(Method::name)).join(",");
        let flags = [
            ("--set", self.set.clone()),
            ("--games", Vec::from_iter(self.games.map(|games| games.to_string()))),
            ("--optimisers", Vec::from_iter(Some(methods).filter(|list| !list.is_empty()))),
            (
                "--grid",
                self.grid.iter().map(Axis::typed).chain([format!("seed={seeds}")]).collect(),
            ),
            ("--baseline", Vec::from_iter(self.baseline.clone())),
            ("--target", Vec::from_iter(self.target.map(|elo| elo.to_string()))),
        ];
        let quoted = |word: &String| shell_word(Path::new(word));
        let mut text = format!("evoply compare {}", quoted(&self.config_path));
        for (flag, values) in flags {
            text.extend(values.iter().map(|value| format!(" {flag} {}", quoted(value))));
        }
        let extend = |games| format!(" && evoply resume repeat --games {games}");
        text + " --out repeat" + &String::from_iter(self.extensions.iter().map(extend))
    }
}

fn unite<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
