//! JSON as people edit it: within bounds, with no key lost, and with errors that name the slip.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::{excerpt, refuse_crowded};
use crate::base::error::{Error, Result};

/// Parses a user's JSON.
pub fn parse_json(text: &str) -> Result<Value> {
    refuse_crowded(text, b",[{")?;
    let parsed = serde_json::from_str(text).and_then(|Distinct| serde_json::from_str(text));
    parsed.map_err(|error| json_error(text, &error))
}

/// The place, the cause and the likely remedy.
pub fn json_error(text: &str, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let hint = match error.is_data() {
        true => "",
        false if cause == "trailing comma" => "; remove it",
        false if line.contains(['“', '”']) => "; type straight quotes, not typographic ones",
        false if error.is_eof() => "; the file is cut short",
        false => "; JSON has quoted names, plain numbers with a decimal point, and no comments",
    };
    Error::input(format!("line {}, column {}: {cause}{hint}", error.line(), error.column()))
}

/// Any value in which no object repeats a key. A [`Value`] would keep only the last.
struct Distinct;

impl<'de> Deserialize<'de> for Distinct {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($kind:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $kind)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for Distinct {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    accept!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        let mut seen = BTreeSet::<String>::new();
        while let Some(key) = map.next_key()? {
            if let Some(key) = seen.replace(key) {
                let key = excerpt(&key);
                return Err(de::Error::custom(format!("`{key}` is given twice; remove one")));
            }
            map.next_value::<Self>()?;
        }
        Ok(self)
    }
}
