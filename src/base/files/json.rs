//! Parsing JSON that people have edited, within limits and with errors that name the likely slip.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::error::Category;

use super::{excerpt, line_at, refuse_crowded};
use crate::base::error::{Error, Result};

/// Parses a user's JSON.
pub fn parse_json(text: &str) -> Result<Value> {
    refuse_crowded(text, b",[{")?;
    let parsed = serde_json::from_str(text).and_then(|Distinct| serde_json::from_str(text));
    parsed.map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let hint = match error.classify() {
            Category::Eof => "; the file is cut short",
            Category::Syntax if line.contains(['“', '”']) => {
                "; type straight quotes, not typographic ones"
            }
            Category::Syntax => {
                "; JSON has quoted names, plain numbers with a decimal point, no comments and no \
                 comma after a last item"
            }
            _ => "",
        };
        Error::input(format!("{error}{hint}"))
    })
}

/// The line of the last key of `path`, found by looking for each key after the one before.
pub(super) fn json_line(text: &str, path: &[&str]) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    let find = |from: usize, key: &&str| {
        Some(from + text[from..].find(&Value::from(key.to_ascii_lowercase()).to_string())?)
    };
    path.iter().try_fold(0, find).map(|offset| line_at(&text, offset))
}

/// Reads any JSON, only to refuse a repeated key. [`Value`] would silently keep the last.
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
                return Err(de::Error::custom(format!("`{key}` is given twice")));
            }
            map.next_value::<Self>()?;
        }
        Ok(self)
    }
}
