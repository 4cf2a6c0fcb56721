//! JSON files that evoply writes for itself to read again.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::json::parse_json;
use super::text::read_text;
use super::write::write_atomically;
use super::{FORMAT, check_format};
use crate::base::error::{Error, Result};

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(Error::failed)?;
    write_atomically(path, format!("{json}\n").as_bytes())
}

/// Reads an object that has a `format`. `migrate` brings one of an earlier format up to date.
pub fn read_stored<T: DeserializeOwned>(
    path: &Path,
    migrate: fn(&mut Map<String, Value>),
) -> Result<T> {
    let damaged =
        |cause: String| Error::input(format!("damaged ({cause}); restore a copy, or start again"));
    let text = read_text(path)?;
    let read = || {
        let mut json = parse_json(&text).map_err(|error| damaged(error.to_string()))?;
        let format = json["format"].as_u64().ok_or_else(|| damaged("it has no format".into()))?;
        check_format(format)?;
        if let Some(object) = json.as_object_mut().filter(|_| format < FORMAT.into()) {
            migrate(object);
            object.insert("format".into(), FORMAT.into());
        }
        serde_json::from_value(json).map_err(|error| damaged(error.to_string()))
    };
    read().map_err(|error: Error| error.in_file(path))
}
