//! Reading typed values from a parsed TOML or JSON file, with errors in a user's words.

use std::fmt::Display;
use std::iter::{Enumerate, Peekable};

use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use serde_json::Value;

use super::{excerpt, fold_key};
use crate::base::error::suggestion;

/// A value that does not suit its key.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Mismatch {
    /// The keys and list indices that lead to the value.
    pub path: Vec<String>,
    /// Whether the fault lies in the last key itself, which the cause then names.
    pub is_unknown_key: bool,
    cause: String,
}

impl Mismatch {
    /// The same fault, seen from the table or list that holds the value at `step`.
    pub fn within(mut self, step: String) -> Self {
        self.path.insert(0, step);
        self
    }
}

impl de::Error for Mismatch {
    fn custom<T: Display>(cause: T) -> Self {
        Self { path: Vec::new(), is_unknown_key: false, cause: cause.to_string() }
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let remedy = suggestion(name, known.iter().copied());
        Self::custom(format!("unknown value `{}`; {remedy}", excerpt(name)))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        let remedy = suggestion(name, known.iter().copied());
        let cause = format!("unknown key `{}`; {remedy}", excerpt(name));
        Self { is_unknown_key: true, ..Self::custom(cause) }
    }

    fn missing_field(name: &'static str) -> Self {
        Self::custom(format!("the key `{name}` is missing; add it"))
    }
}

/// Unlike `serde_json`, this never takes a list for a table, and forgives the spelling of a choice.
pub struct Tree<'a>(pub &'a Value);

impl<'a> Tree<'a> {
    /// The value as `convert` sees it, or else an error that says what was `wanted`.
    fn read<T>(&self, convert: fn(&'a Value) -> Option<T>, wanted: &str) -> Result<T, Mismatch> {
        convert(self.0).ok_or_else(|| self.mismatch(wanted))
    }

    fn mismatch(&self, wanted: &str) -> Mismatch {
        let found = match self.0 {
            Value::Array(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "a table".into(),
            plain => excerpt(&plain.to_string()),
        };
        de::Error::custom(format!("expected {wanted}, found {found}"))
    }
}

fn whole<T: TryFrom<i128>>(value: &Value) -> Option<T> {
    value.as_number()?.as_i128()?.try_into().ok()
}

macro_rules! read_as {
    ($($method:ident => $visit:ident($convert:expr, $wanted:literal);)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            visitor.$visit(self.read($convert, $wanted)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Tree<'de> {
    type Error = Mismatch;

    read_as! {
        deserialize_bool => visit_bool(Value::as_bool, "true or false");
        deserialize_u8 => visit_u8(whole, "a whole number from 0 to 255");
        deserialize_u16 => visit_u16(whole, "a whole number from 0 to 65535");
        deserialize_u32 => visit_u32(whole, "a whole number from 0 to 4294967295");
        deserialize_u64 => visit_u64(whole, "a whole number, 0 or more");
        deserialize_i32 => visit_i32(whole, "a whole number within ±2147483647");
        deserialize_i64 => visit_i64(whole, "a whole number");
        deserialize_f32 => visit_f64(Value::as_f64, "a number");
        deserialize_f64 => visit_f64(Value::as_f64, "a number");
        deserialize_string => visit_str(Value::as_str, "text in quotes");
        deserialize_seq => visit_seq(Items::of, "a list in square brackets");
        deserialize_map => visit_map(Entries::of, "a table");
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
            plain => plain.deserialize_any(visitor).map_err(de::Error::custom),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        n: usize,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.0.as_array() {
            Some(items) if items.len() == n => self.deserialize_seq(visitor),
            _ => Err(self.mismatch(&format!("a list of {n}"))),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        choices: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let written = self.read(Value::as_str, "text in quotes")?;
        let meant = choices.iter().find(|choice| fold_key(choice) == fold_key(written));
        visitor.visit_enum(meant.unwrap_or(&written).into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i128 u128 char str bytes byte_buf unit unit_struct tuple_struct
        identifier ignored_any
    }
}

/// A list's items. An error in one gets its index.
struct Items<'a>(Enumerate<std::slice::Iter<'a, Value>>);

impl<'a> Items<'a> {
    fn of(list: &'a Value) -> Option<Self> {
        Some(Self(list.as_array()?.iter().enumerate()))
    }
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(Tree(item)).map(Some).map_err(|error| error.within(index.to_string()))
    }
}

/// A table's entries. An error in one gets its key.
struct Entries<'a>(Peekable<serde_json::map::Iter<'a>>);

impl<'a> Entries<'a> {
    fn of(table: &'a Value) -> Option<Self> {
        Some(Self(table.as_object()?.iter().peekable()))
    }
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some(&(key, _)) = self.0.peek() else { return Ok(None) };
        let read = seed.deserialize(key.as_str().into_deserializer());
        read.map(Some).map_err(|error: Mismatch| error.within(key.clone()))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        let (key, value) = self.0.next().expect("serde asks for a key before its value");
        seed.deserialize(Tree(value)).map_err(|error| error.within(key.clone()))
    }
}
