//! Parameters from other tuners' files.

mod json;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::error::{Result, Warn, refuse};
use crate::base::files::{self, excerpt};
use crate::weights::{MAX_LISTED, MAX_MAGNITUDE, Parameter};

/// Reads a parameter file of OpenBench, fishtest, weather-factory or chess-tuning-tools, and warns
/// of whatever it does not take as written.
pub fn parameters_from_file(path: &Path, warn: Warn) -> Result<Vec<Parameter>> {
    let (text, mut notes) = (files::read_text(path)?, Vec::new());
    let parameters =
        parameters_from_text(&text, &mut notes).map_err(|error| error.in_file(path))?;
    notes.iter().for_each(|note| warn(format!("{}: {note}", path.display())));
    Ok(parameters)
}

fn parameters_from_text(text: &str, notes: &mut Vec<String>) -> Result<Vec<Parameter>> {
    let is_json = text.trim_start().starts_with('{');
    let parameters = if is_json { json::parse(text, notes) } else { rows::parse(text, notes) };
    if parameters.as_ref().map_or(true, Vec::is_empty) {
        // Above rows that can be read, a comment is only a title.
        files::refuse_pasted_framing(text)?;
    }
    let parameters = parameters?;
    if parameters.is_empty() {
        refuse!(
            "no parameters found; expected rows like `name, int, start, min, max, c_end, r_end`, \
             or the JSON of weather-factory or chess-tuning-tools"
        );
    }
    if parameters.len() > MAX_LISTED {
        refuse!("{} parameters are more than the limit of {MAX_LISTED}", parameters.len());
    }
    let mut names = BTreeSet::new();
    if let Some(twice) = parameters.iter().find(|parameter| !names.insert(&parameter.name)) {
        refuse!("`{}` is listed twice; remove one", excerpt(&twice.name));
    }
    Ok(parameters)
}

/// How a file shows whether a weight is an integer or a real number.
#[derive(Clone, Copy)]
enum Kind {
    Stated {
        is_whole: bool,
    },
    /// fishtest and weather-factory keep fractions, but send engines only integers.
    Rounded,
    /// A table of no known tool, in which a fraction makes a weight real.
    Unstated,
}

/// A parameter as a file gives it.
struct Listed<'a> {
    name: &'a str,
    /// Start, min and max.
    numbers: [f64; 3],
    kind: Kind,
    step: Option<f64>,
    c_end: Option<f64>,
    r_end: Option<f64>,
}

impl Listed<'_> {
    fn read(self, notes: &mut Vec<String>) -> Result<Parameter> {
        let Self { name, numbers: [start, min, max], kind, step, c_end, r_end } = self;
        let shown = excerpt(name);
        let has_fraction = |numbers: &[f64]| numbers.iter().any(|number| number.fract() != 0.0);
        let is_whole = match (kind, step) {
            (Kind::Stated { is_whole: true }, Some(step)) if has_fraction(&[step]) => {
                refuse!("`{shown}` is an integer, so its step cannot be {step}")
            }
            (Kind::Stated { is_whole }, _) => is_whole,
            (_, Some(step)) => !has_fraction(&[step, min]),
            (Kind::Rounded, _) => min.ceil() < max.floor() || !has_fraction(&self.numbers),
            (Kind::Unstated, _) => !has_fraction(&self.numbers),
        };
        let mut read = parameter(name, self.numbers, is_whole)?;
        if let Some(step) = step {
            (read.step, read.start) = (step, if is_whole { read.start } else { start });
        } else if !matches!(kind, Kind::Stated { .. }) && min < max {
            const FEW_VALUES: f64 = 10.0;
            let is_fine = has_fraction(&[start]) || c_end.is_some_and(|c_end| c_end < 0.5);
            let looks_real = has_fraction(&[min, max])
                || max - min <= 1.0
                || (max - min < FEW_VALUES && is_fine);
            match (is_whole, kind) {
                (true, _) if looks_real => notes.push(format!(
                    "`{shown}` takes only the integers from {} to {}; if it is real, give it a \
                     fractional `step`",
                    read.min, read.max
                )),
                (false, Kind::Rounded) => notes.push(format!(
                    "`{shown}` is read as real, since {min} to {max} has no two integers to choose from"
                )),
                _ => {}
            }
        }
        for (what, setting) in [("step", step), ("c_end", c_end), ("r_end", r_end)] {
            if let Some(value) = setting.filter(|&value| value < 0.0) {
                refuse!("the {what} of `{shown}` is {value}, but cannot be negative");
            }
            if setting == Some(0.0) && !std::mem::replace(&mut read.frozen, true) {
                notes.push(format!("`{shown}` is frozen, since its {what} is 0"));
            }
        }
        let [step, c_end, r_end] = [Some(read.step), c_end, r_end].map(|n| n.filter(|&n| n > 0.0));
        Ok(Parameter { step: step.unwrap_or(1.0), c_end, r_end, ..read })
    }
}

/// Notes the columns or keys that were passed over, if any.
fn note_unused<'a>(what: &str, unused: impl Iterator<Item = &'a String>, notes: &mut Vec<String>) {
    let unused: BTreeSet<String> = unused.map(|name| format!("`{}`", excerpt(name))).collect();
    if !unused.is_empty() {
        let list = files::shortened(&Vec::from_iter(unused).join(", "), 400, ' ');
        notes.push(format!("these {what} are not used: {list}"));
    }
}

/// A parameter whose range has been checked, with a step that suits it.
pub fn parameter(name: &str, numbers: [f64; 3], is_whole: bool) -> Result<Parameter> {
    let (shown, [start, min, max]) = (excerpt(name), numbers);
    if name.trim().is_empty() || name.contains(char::is_control) {
        refuse!("`{shown}` cannot be the name of an option");
    }
    if !numbers.iter().all(|number| number.abs() <= MAX_MAGNITUDE) {
        refuse!("`{shown}` goes beyond the limit of ±{MAX_MAGNITUDE}");
    }
    if !(min..=max).contains(&start) {
        refuse!("`{shown}` starts at {start}, which is not from its min {min} to its max {max}");
    }
    let mut parameter = Parameter::new(name.trim(), start, min, max);
    if is_whole {
        // Tuners keep fractions of integer parameters, and round them on the way to the engine.
        (parameter.min, parameter.max) = (min.ceil(), max.floor());
        if parameter.min > parameter.max {
            refuse!("`{shown}` is an integer, but there is none from {min} to {max}");
        }
    } else {
        parameter.step = fine_step(numbers);
    }
    parameter.start = parameter.snap(start);
    parameter.frozen = parameter.min == parameter.max;
    Ok(parameter)
}

/// A power of ten that cuts the range into at least 1,000 steps. Up to three more decimals are used
/// if they put the start and both ends on a step.
fn fine_step([start, min, max]: [f64; 3]) -> f64 {
    const MOST_DECIMALS: i32 = 12;
    let range = if max > min { max - min } else { 1.0 };
    let coarsest = (3 - libm::log10(range).floor() as i32).clamp(1, MOST_DECIMALS);
    let meets = |decimals: &i32| {
        let steps = [start, min, max].map(|value| value * libm::exp10((*decimals).into()));
        steps.iter().all(|steps| (steps - steps.round()).abs() < 1e-6)
    };
    let decimals = (coarsest..=coarsest + 3).find(meets).unwrap_or(coarsest);
    1.0 / libm::exp10(decimals.into()).round()
}
