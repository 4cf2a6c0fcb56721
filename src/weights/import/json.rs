//! The JSON of weather-factory and of chess-tuning-tools.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{parameter, spsa_setting};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{excerpt, fold_key};
use crate::weights::Parameter;

pub fn parse(text: &str) -> Result<Vec<Parameter>> {
    let file: Map<String, Value> = serde_json::from_str(text)
        .map_err(|cause| Error::input(format!("this is not valid JSON: {cause}")))?;
    refuse_repeats(text)?;
    match field(&file, "parameter_ranges") {
        Some(Value::Object(ranges)) => {
            ranges.iter().map(|(name, range)| ranged(name, range)).collect()
        }
        Some(_) => refuse!("`parameter_ranges` must map names to ranges like \"Integer(1, 9)\""),
        None => file.iter().map(|(name, fields)| described(name, fields)).collect(),
    }
}

/// A parsed object keeps only the last of two equal keys, which would drop a parameter unseen.
fn refuse_repeats(text: &str) -> Result<()> {
    struct Members;

    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(String, &'de RawValue)>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    let members = serde_json::Deserializer::from_str(text).deserialize_map(Members);
    let mut seen = BTreeSet::new();
    for (key, value) in members.unwrap_or_default() {
        if let Some(key) = seen.replace(key) {
            refuse!("`{}` is given twice; remove one", excerpt(&key));
        }
        refuse_repeats(value.get())?;
    }
    Ok(())
}

fn field<'a>(object: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    object.iter().find(|(written, _)| fold_key(written) == key).map(|(_, value)| value)
}

/// weather-factory's `{"value": 100, "min_value": 50, "max_value": 150, "step": 10}`.
fn described(name: &str, fields: &Value) -> Result<Parameter> {
    let find = |key| field(fields.as_object()?, key);
    let number = |key| {
        let number = find(key).and_then(|value| value.as_f64().or_else(|| finite(value.as_str()?)));
        number
            .ok_or_else(|| Error::input(format!("`{}` needs a number for `{key}`", excerpt(name))))
    };
    let numbers = [number("value")?, number("min_value")?, number("max_value")?];
    // Its `step` is how far SPSA perturbs the value, not a resolution.
    let step = find("step").map_or(Ok(0.0), |_| number("step"))?;
    let c_end = spsa_setting(&format!("the step of `{}`", excerpt(name)), step)?;
    Ok(Parameter { c_end, ..parameter(name, numbers, None)? })
}

/// chess-tuning-tools' `Integer(1, 9)` or `Real(0.0, 10.0)`, which start in the middle.
fn ranged(name: &str, range: &Value) -> Result<Parameter> {
    let Some((min, max, is_whole)) = range.as_str().and_then(read_range) else {
        refuse!(
            "`{}` has the range {}; only \"Integer(min, max)\" and \"Real(min, max)\" can be tuned",
            excerpt(name),
            excerpt(&range.to_string())
        );
    };
    parameter(name, [min.midpoint(max), min, max], Some(is_whole))
}

fn read_range(text: &str) -> Option<(f64, f64, bool)> {
    let (kind, rest) = text.trim().strip_suffix(')')?.split_once('(')?;
    let mut arguments = rest.split(',').map(str::trim);
    let mut bound = |keyword: &str| {
        let argument = arguments.next()?;
        finite(argument.strip_prefix(keyword).unwrap_or(argument))
    };
    let (min, max) = (bound("low=")?, bound("high=")?);
    // A prior may follow, but a third number means a list of choices or a decimal comma.
    if arguments.next().and_then(finite).is_some() {
        return None;
    }
    let is_whole = match kind.trim().to_lowercase().as_str() {
        "integer" => true,
        "real" => false,
        "" => !rest.contains('.'),
        _ => return None,
    };
    Some((min, max, is_whole))
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
