//! Parameters from other tuners' files.

mod json;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::error::{Result, refuse};
use crate::base::files::{self, excerpt};
use crate::weights::{MAX_MAGNITUDE, MAX_WEIGHTS, Parameter};

/// Reads a parameter file of OpenBench, fishtest, weather-factory or chess-tuning-tools.
pub fn parameters_from_file(path: &Path) -> Result<Vec<Parameter>> {
    parameters_from_text(&files::read_text(path)?).map_err(|error| error.in_file(path))
}

fn parameters_from_text(text: &str) -> Result<Vec<Parameter>> {
    let is_json = text.trim_start().starts_with('{');
    let parameters = if is_json { json::parse(text) } else { rows::parse(text) };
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
    if parameters.len() > MAX_WEIGHTS {
        refuse!("{} parameters are more than the limit of {MAX_WEIGHTS}", parameters.len());
    }
    let mut names = BTreeSet::new();
    if let Some(twice) = parameters.iter().find(|parameter| !names.insert(&parameter.name)) {
        refuse!("`{}` is listed twice; remove one", excerpt(&twice.name));
    }
    Ok(parameters)
}

/// A checked parameter. `is_whole` is what the file says, or else follows from the numbers.
pub fn parameter(name: &str, numbers: [f64; 3], is_whole: Option<bool>) -> Result<Parameter> {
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
    if is_whole.unwrap_or_else(|| numbers.iter().all(|number| number.fract() == 0.0)) {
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

/// A power of ten that cuts the range into at least 1,000 steps and, within reason, meets `start`.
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

/// One of SPSA's settings, where zero is how some files say that there is none.
fn spsa_setting(what: &str, value: f64) -> Result<Option<f64>> {
    if value < 0.0 {
        refuse!("{what} is {value}, but cannot be negative");
    }
    Ok((value > 0.0).then_some(value))
}
