//! From a game's declared weights and the config's wishes to the weights of a run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Source, is_default};
use crate::base::error::{Error, Result, refuse, suggestion};
use crate::base::files::{Names, excerpt, fold_key};
use crate::weights::{MAX_LISTED, MAX_MAGNITUDE, Parameter, Steps, WeightFile, import};

const LONGEST_NAME: usize = 200;

/// Steps finer than this share of the range vanish in rounding.
const FINEST_STEP: f64 = 1e-9;

/// The `[weights]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeightChoice {
    /// `hand-set`, `zero`, a weight file or a run folder.
    pub start: Option<String>,
    /// Groups or names to tune, instead of the game's default choice.
    pub tune: Option<Vec<String>>,
    #[serde(default)]
    pub freeze: Vec<String>,
    /// Another tuner's parameter file.
    pub import: Option<PathBuf>,
}

/// A `[[parameter]]` table: a new weight, or changes to a declared one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParameterEntry {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: String,
    pub start: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    pub frozen: Option<bool>,
    pub c_end: Option<f64>,
    pub r_end: Option<f64>,
}

impl From<&Parameter> for ParameterEntry {
    fn from(p: &Parameter) -> Self {
        Self {
            name: p.name.clone(),
            group: p.group.clone(),
            start: Some(p.start),
            min: Some(p.min),
            max: Some(p.max),
            step: Some(p.step),
            frozen: Some(p.frozen),
            c_end: p.c_end,
            r_end: p.r_end,
        }
    }
}

impl ParameterEntry {
    /// A weight of the user's own, which must be given in full.
    pub fn to_new(&self) -> Result<Parameter> {
        let frozen_at = self.start.filter(|_| self.frozen == Some(true));
        let (Some(start), Some(min), Some(max)) =
            (self.start, self.min.or(frozen_at), self.max.or(frozen_at))
        else {
            refuse!("give all of `start`, `min` and `max`");
        };
        if self.step.is_none()
            && frozen_at.is_none()
            && [start, min, max].iter().any(|value| value.fract().abs() > 0.0)
        {
            refuse!(
                "it has fractions but the step is 1; add a fractional one, such as `step = 0.001`"
            );
        }
        let mut parameter = Parameter::new(&self.name, start, min, max);
        self.apply(&mut parameter);
        Ok(parameter)
    }

    fn apply(&self, p: &mut Parameter) {
        p.start = self.start.unwrap_or(p.start);
        p.min = self.min.unwrap_or(p.min.min(p.start));
        p.max = self.max.unwrap_or(p.max.max(p.start));
        p.step = self.step.unwrap_or(p.step);
        // Whoever gives a weight a range means to tune it.
        p.frozen = self.frozen.unwrap_or(p.frozen && self.min.or(self.max).is_none());
        p.c_end = self.c_end.or(p.c_end);
        p.r_end = self.r_end.or(p.r_end);
        if !self.group.is_empty() {
            p.group.clone_from(&self.group);
        }
    }
}

/// The run's weights. `declared` is empty where the config itself must list them.
///
/// Later choices win: `tune`, then `start`, then `[[parameter]]` tables, then `freeze`. For the
/// user's own weights the tables come first, since they are what the other keys refer to.
pub fn resolve(
    game: &str,
    declared: Vec<Parameter>,
    choice: &WeightChoice,
    entries: &[ParameterEntry],
    source: &Source,
    warn: &mut dyn FnMut(String),
) -> Result<Vec<Parameter>> {
    let at = |key: &'static str| move |error| source.place(&["weights", key], error);
    let own = declared.is_empty();
    let mut parameters = declared;
    if let Some(file) = &choice.import {
        let imported = import::parameters_from_file(&source.folder().join(file), warn)
            .map_err(at("import"))?;
        let entries: Vec<_> = imported.iter().map(ParameterEntry::from).collect();
        amend(&mut parameters, &entries, own, warn).map_err(|(_, error)| error.in_file(file))?;
    }
    let mut amend_all = |parameters: &mut Vec<Parameter>| {
        amend(parameters, entries, own, warn).map_err(|(index, error)| {
            source.place(&["parameter", &index.to_string(), "name"], error)
        })
    };
    if own {
        amend_all(&mut parameters)?;
    }
    if let Some(names) = &choice.tune {
        let chosen = select(&parameters, names).map_err(at("tune"))?;
        parameters.iter_mut().zip(chosen).for_each(|(p, chosen)| p.frozen = !chosen);
    }
    if let Some(start) = &choice.start {
        restart(&mut parameters, start, game, &source.folder(), own).map_err(at("start"))?;
    }
    if !own {
        amend_all(&mut parameters)?;
    }
    let frozen = select(&parameters, &choice.freeze).map_err(at("freeze"))?;
    parameters.iter_mut().zip(frozen).for_each(|(p, frozen)| p.frozen |= frozen);
    parameters.iter().try_for_each(validate).map_err(at("start"))?;
    if parameters.iter().all(|p| p.frozen) {
        let remedy =
            if parameters.is_empty() { "add a [[parameter]] table" } else { "unfreeze one" };
        return source.refuse(&["weights"], format!("there is no weight to tune; {remedy}"));
    }
    Ok(parameters)
}

/// Applies `entries` in turn. An error comes with the index of its entry.
fn amend(
    parameters: &mut Vec<Parameter>,
    entries: &[ParameterEntry],
    may_add: bool,
    warn: &mut dyn FnMut(String),
) -> Result<(), (usize, Error)> {
    let (known, mut seen) = (Names::new(parameters.iter().map(|p| &p.name)), BTreeSet::new());
    let mut amend_one = |entry: &ParameterEntry| {
        let (found, shown) = (known.find(&entry.name), excerpt(&entry.name));
        if !seen.insert(found.map_or(&entry.name, |index| &parameters[index].name).clone()) {
            refuse!("weight `{shown}` is listed twice; remove one");
        }
        if let Some(index) = found {
            let parameter = &mut parameters[index];
            let whole = parameter.step.fract() == 0.0 && !may_add;
            entry.apply(parameter);
            validate(parameter)?;
            if whole && [parameter.min, parameter.step].iter().any(|value| value.fract() != 0.0) {
                refuse!("weight `{shown}` takes whole numbers; give a whole `min` and `step`");
            }
            return Ok(());
        }
        if !may_add {
            let remedy = suggestion(&entry.name, parameters.iter().map(|p| p.name.as_str()));
            refuse!("this game has no weight `{shown}`; {remedy}");
        }
        if parameters.len() == MAX_LISTED {
            refuse!("there are more than {MAX_LISTED} weights; tune fewer at a time");
        }
        let new = entry.to_new().map_err(|error| error.at(format!("weight `{shown}`")))?;
        validate(&new)?;
        if entry.step.is_none() && !new.frozen && new.range() == 1.0 {
            warn(format!(
                "weight `{shown}` takes only the integers {} and {}; give `step = 1` if that is \
                 meant, or else a fractional step",
                new.min, new.max
            ));
        }
        parameters.push(new);
        Ok(())
    };
    entries
        .iter()
        .enumerate()
        .try_for_each(|(index, entry)| amend_one(entry).map_err(|e| (index, e)))
}

/// Tells the weights that are frozen to fix the evaluation's scale from groups that are just off.
fn anchor_test(parameters: &[Parameter]) -> impl Fn(&Parameter) -> bool + use<> {
    let tuned: BTreeSet<String> =
        parameters.iter().filter(|p| !p.frozen).map(|p| p.group.clone()).collect();
    move |p| p.frozen && (p.group == "anchor" || tuned.contains(&p.group))
}

/// Which weights a list of names and groups means. `default` is those tuned so far, and `all`
/// is every group. The anchor that fixes the evaluation's scale is chosen only by its own name.
fn select(parameters: &[Parameter], names: &[String]) -> Result<Vec<bool>> {
    let is_anchor = anchor_test(parameters);
    let mut chosen = vec![false; parameters.len()];
    let folded: Vec<_> =
        parameters.iter().map(|p| [fold_key(&p.name), fold_key(&p.group)]).collect();
    let weights = Names::new(parameters.iter().map(|p| &p.name));
    for name in names {
        let (key, found) = (fold_key(name), weights.find(name));
        let named = |&index: &usize| match (&parameters[index], key.as_str()) {
            _ if found.map_or(folded[index][0] == key, |found| found == index) => true,
            (p, "default") => !p.frozen,
            (p, "all") => !is_anchor(p),
            (p, _) => folded[index][1] == key && !is_anchor(p),
        };
        let named: Vec<usize> = (0..parameters.len()).filter(named).collect();
        if named.is_empty() {
            let mut known: Vec<&str> = parameters
                .iter()
                .map(|p| p.group.as_str())
                .filter(|group| !group.is_empty())
                .collect();
            known.sort_unstable();
            known.dedup();
            known.extend(
                ["all", "default"].into_iter().chain(parameters.iter().map(|p| p.name.as_str())),
            );
            refuse!("there is no group or weight `{}`; {}", excerpt(name), suggestion(name, known));
        }
        named.into_iter().for_each(|index| chosen[index] = true);
    }
    Ok(chosen)
}

fn restart(
    parameters: &mut [Parameter],
    start: &str,
    game: &str,
    folder: &Path,
    keep_ranges: bool,
) -> Result<()> {
    let values = match fold_key(start).as_str() {
        "hand_set" => return Ok(()),
        "zero" => parameters.iter().map(|p| if p.frozen { p.start } else { 0.0 }).collect(),
        _ => {
            let path = folder.join(start);
            WeightFile::read(&path)?
                .values_for(game, parameters)
                .map_err(|error| error.in_file(&path))?
        }
    };
    let is_anchor = anchor_test(parameters);
    for (parameter, value) in parameters.iter_mut().zip(values) {
        let zeroed = std::mem::replace(&mut parameter.start, value) != 0.0 && value == 0.0;
        if !keep_ranges {
            // At zero an anchor fixes no scale, and would only be a feature switched off.
            parameter.frozen &= !(zeroed && is_anchor(parameter));
            parameter.min = parameter.min.min(value.floor());
            parameter.max = parameter.max.max(value.ceil());
        }
    }
    Ok(())
}

pub fn validate(p: &Parameter) -> Result<()> {
    let Parameter { start, min, max, step, .. } = *p;
    let numbers = [start, min, max, step].into_iter().chain(p.c_end).chain(p.r_end);
    let fault = if p.name.trim().is_empty()
        || p.name.len() > LONGEST_NAME
        || p.name.contains(char::is_control)
    {
        format!("a name has 1 to {LONGEST_NAME} bytes and no control characters; rename it")
    } else if let Some(wild) =
        numbers.into_iter().find(|number| number.is_nan() || number.abs() > MAX_MAGNITUDE)
    {
        format!("{wild} is out of range; use numbers within ±{MAX_MAGNITUDE}")
    } else if min > max {
        format!("min {min} is above max {max}; swap them")
    } else if !(min..=max).contains(&start) {
        format!("start {start} is outside min {min} to max {max}; move it or widen the range")
    } else if [step].into_iter().chain(p.c_end).chain(p.r_end).any(|number| number <= 0.0) {
        "`step`, `c_end` and `r_end` must be above 0".into()
    } else if !p.frozen && Steps::of(p).count < 1.0 {
        format!(
            "min {min} to max {max} leaves no room for a step of {step}; widen the range or set `frozen = true`"
        )
    } else if step < (min.abs().max(max.abs())) * FINEST_STEP {
        format!("step {step} is too fine for the range; use a coarser one")
    } else {
        return Ok(());
    };
    refuse!("weight `{}`: {fault}", excerpt(&p.name))
}
