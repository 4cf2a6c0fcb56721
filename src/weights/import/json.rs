//! The JSON of weather-factory and of chess-tuning-tools.

use serde_json::Value;

use super::{Kind, Listed, note_unused, parameter};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{excerpt, fold_key, parse_json};
use crate::weights::Parameter;

const RANGES: &str = "parameter_ranges";
/// The list in weather-factory's `state.json`, whose entries carry their names.
const STATE: &str = "uci_params";
const FIELDS: [&str; 4] = ["value", "min_value", "max_value", "step"];

pub fn parse(text: &str, notes: &mut Vec<String>) -> Result<Vec<Parameter>> {
    let file = parse_json(text)?;
    match field(&file, RANGES)? {
        Some(Value::Object(ranges)) => {
            note_unused("settings", keys_but(&file, &[RANGES]), notes);
            ranges.iter().map(|(name, range)| ranged(name, range, notes)).collect()
        }
        Some(_) => refuse!("`{RANGES}` must map names to ranges like \"Integer(1, 9)\""),
        None if let Some(Value::Array(list)) = field(&file, STATE)? => {
            note_unused("settings", keys_but(&file, &[STATE]), notes);
            let used = [&FIELDS[..], &["name"]].concat();
            note_unused("keys", list.iter().flat_map(|fields| keys_but(fields, &used)), notes);
            let named = |(fields, number): (&Value, usize)| match field(fields, "name")? {
                Some(Value::String(name)) => described(name, fields, notes),
                _ => refuse!("entry {number} of `{STATE}` needs a `name`"),
            };
            list.iter().zip(1..).map(named).collect()
        }
        None => {
            let unused = entries(&file).flat_map(|(_, fields)| keys_but(fields, &FIELDS));
            note_unused("keys", unused, notes);
            entries(&file).map(|(name, fields)| described(name, fields, notes)).collect()
        }
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn keys_but<'a>(object: &'a Value, used: &'a [&str]) -> impl Iterator<Item = &'a String> {
    entries(object).map(|(key, _)| key).filter(|key| !used.contains(&&*fold_key(key)))
}

fn field<'a>(object: &'a Value, key: &str) -> Result<Option<&'a Value>> {
    let mut found = entries(object).filter(|(written, _)| fold_key(written) == key);
    match (found.next(), found.next()) {
        (first, None) => Ok(first.map(|(_, value)| value)),
        _ => refuse!("`{key}` is given twice; remove one"),
    }
}

/// weather-factory's `{"value": 100, "min_value": 50, "max_value": 150, "step": 10}`.
fn described(name: &str, fields: &Value, notes: &mut Vec<String>) -> Result<Parameter> {
    let lacks = |key| Error::input(format!("`{}` needs a number for `{key}`", excerpt(name)));
    let given = |key| {
        let number = |value: &Value| value.as_f64().or_else(|| finite(value.as_str()?));
        let value = field(fields, key).map_err(|error| error.at(format!("`{}`", excerpt(name))))?;
        value.map(|value| number(value).ok_or_else(|| lacks(key))).transpose()
    };
    let needed = |key| given(key)?.ok_or_else(|| lacks(key));
    let numbers = [needed("value")?, needed("min_value")?, needed("max_value")?];
    // Its `step` is how far SPSA perturbs the value, not a resolution.
    let c_end = given("step")?;
    Listed { name, numbers, kind: Kind::Rounded, step: None, c_end, r_end: None }.read(notes)
}

/// chess-tuning-tools' `Integer(1, 9)` or `Real(0.0, 10.0)`, which start in the middle.
fn ranged(name: &str, range: &Value, notes: &mut Vec<String>) -> Result<Parameter> {
    let shown = excerpt(name);
    let Some(([min, max], is_whole, rest)) = range.as_str().and_then(read_range) else {
        refuse!(
            "`{shown}` has the range {}; only \"Integer(min, max)\" and \"Real(min, max)\" can be tuned",
            excerpt(&range.to_string())
        );
    };
    if !rest.is_empty() {
        notes.push(format!("of the range of `{shown}`, `{}` is not used", excerpt(rest)));
    }
    parameter(name, [min.midpoint(max), min, max], is_whole)
}

/// The bounds, whether the values are whole, and any further arguments, such as a prior.
fn read_range(text: &str) -> Option<([f64; 2], bool, &str)> {
    let (kind, arguments) = text.trim().strip_suffix(')')?.split_once('(')?;
    let mut arguments = arguments.splitn(3, ',').map(str::trim);
    let mut bound = |keyword| arguments.next().map(|text| text.trim_start_matches(keyword));
    let (min, max) = (bound("low=")?, bound("high=")?);
    let rest = arguments.next().unwrap_or_default();
    // A third number means a list of choices or a decimal comma.
    if rest.split(',').next().and_then(finite).is_some() {
        return None;
    }
    let is_whole = match kind.trim().to_lowercase().as_str() {
        "integer" => true,
        "real" => false,
        // As in Python, where `1e2` and `1.0` are not integers.
        "" => [min, max].iter().all(|bound| bound.parse::<i64>().is_ok()),
        _ => return None,
    };
    Some(([finite(min)?, finite(max)?], is_whole, rest))
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
