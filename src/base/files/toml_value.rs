//! Hands parsed TOML to serde in file order, matching a struct's keys and an enum's names loosely.
//!
//! The `toml` crate's own deserializer cannot do this: only here is it known whether a key is one
//! of ours or a name of the user's, such as an engine option, which must stay as written.

use std::fmt::{self, Display};

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{excerpt, fold_key};
use crate::base::error::suggestion;

type Names = &'static [&'static str];

/// What is wrong, and where.
#[derive(Debug)]
pub struct Fault {
    pub cause: String,
    /// The keys that lead to it, innermost first.
    pub keys: Vec<String>,
    pub offset: Option<usize>,
}

impl Fault {
    fn at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self { cause: cause.to_string(), keys: Vec::new(), offset: None }
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(text) => format!("the text \"{}\"", excerpt(text)),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => format!("{number:?}"),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table".into(),
            other => other.to_string(),
        };
        Self::custom(format!("expected {}, found {found}", in_plain_words(&expected.to_string())))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(name: &str, known: Names) -> Self {
        let remedy = suggestion(name, known.iter().copied());
        Self::custom(format!("unknown value `{}`; {remedy}", excerpt(name)))
    }

    fn unknown_field(key: &str, known: Names) -> Self {
        let remedy = suggestion(key, known.iter().copied());
        Self::custom(format!("unknown key `{}`; {remedy}", excerpt(key)))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format!("the key `{key}` is missing; add it"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::custom(format!("the key `{key}` is given twice; remove one"))
    }
}

/// Serde's name for a type, as a user would say it.
fn in_plain_words(expected: &str) -> &str {
    match expected {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" | "path string" => "text in quotes",
        "a sequence" => "a list in square brackets",
        _ if expected == "a map" || expected.starts_with("struct ") => "a table",
        _ => expected,
    }
}

/// The known name that `written` stands for, or else `written` itself.
fn canonical(written: &str, known: Names) -> StrDeserializer<'_, Fault> {
    let folded = fold_key(written);
    let mut alike = known.iter().filter(|name| fold_key(name) == folded);
    StrDeserializer::new(match (alike.next(), alike.next()) {
        (Some(name), None) => name,
        _ => written,
    })
}

/// Any value but a list or a table.
enum Scalar<'a> {
    Text(&'a str),
    Truth(bool),
    Signed(i64),
    Unsigned(u64),
    Real(f64),
}

#[derive(Clone, Copy)]
pub struct Value<'a>(pub &'a DeValue<'a>);

impl<'a> Value<'a> {
    fn scalar(self) -> Result<Scalar<'a>, Fault> {
        let scalar = match self.0 {
            DeValue::String(text) => Some(Scalar::Text(text)),
            DeValue::Boolean(truth) => Some(Scalar::Truth(*truth)),
            DeValue::Integer(number) => {
                let (digits, radix) = (number.as_str(), number.radix());
                let signed = i64::from_str_radix(digits, radix).map(Scalar::Signed);
                signed.or_else(|_| u64::from_str_radix(digits, radix).map(Scalar::Unsigned)).ok()
            }
            DeValue::Float(number) => {
                number.as_str().parse().ok().filter(|v: &f64| v.is_finite()).map(Scalar::Real)
            }
            _ => {
                return Err(de::Error::custom(
                    "a date or time cannot stand here; put it in quotes",
                ));
            }
        };
        scalar.ok_or_else(|| de::Error::custom("this is not a finite number of a usable size"))
    }

    /// A count written as `1e5` or `400.0`. `4.000` may mean thousands, so it does not pass.
    fn whole_float(self) -> Option<i64> {
        let text = self.0.as_float()?.as_str();
        let value: f64 = text.parse().ok()?;
        (value.fract() == 0.0 && value.abs() < 1e15 && !text.ends_with(".000"))
            .then_some(value as i64)
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            match self.whole_float() {
                Some(number) => visitor.visit_i64(number),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Value<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            DeValue::Table(table) => Entries::new(table, &[]).visit(visitor),
            DeValue::Array(array) => {
                let mut items = Items(array.iter());
                let value = visitor.visit_seq(&mut items)?;
                match items.0.len() {
                    0 => Ok(value),
                    extra => Err(de::Error::custom(format!("the list has {extra} too many items"))),
                }
            }
            _ => match self.scalar()? {
                Scalar::Text(text) => visitor.visit_str(text),
                Scalar::Truth(truth) => visitor.visit_bool(truth),
                Scalar::Signed(number) => visitor.visit_i64(number),
                Scalar::Unsigned(number) => visitor.visit_u64(number),
                Scalar::Real(number) => visitor.visit_f64(number),
            },
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0 {
            DeValue::Table(table) => Entries::new(table, fields).visit(visitor),
            DeValue::Array(_) => Err(de::Error::invalid_type(Unexpected::Seq, &visitor)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0 {
            DeValue::String(name) => visitor.visit_enum(canonical(name, variants)),
            DeValue::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::new(table, variants)))
            }
            _ => Err(de::Error::custom(format!("expected one of \"{}\"", variants.join("\", \"")))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    whole_numbers! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_i32
        deserialize_i64
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct
        map identifier
    }
}

struct Items<'a>(std::slice::Iter<'a, Spanned<DeValue<'a>>>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some(item) = self.0.next() else { return Ok(None) };
        seed.deserialize(Value(item.get_ref())).map(Some).map_err(|f| f.at(item.span().start))
    }
}

struct Entries<'a> {
    /// Each key's offset, the key and its value; the file's first comes last.
    remaining: Vec<(usize, &'a str, Value<'a>)>,
    known: Names,
    /// Where the current key stands; absent before the first and after the last.
    offset: Option<usize>,
}

impl<'a> Entries<'a> {
    fn new(table: &'a DeTable<'a>, known: Names) -> Self {
        let mut remaining: Vec<_> = table
            .iter()
            .map(|(key, value)| (key.span().start, &**key.get_ref(), Value(value.get_ref())))
            .collect();
        remaining.sort_by_key(|entry| std::cmp::Reverse(entry.0));
        Self { remaining, known, offset: None }
    }

    /// A visitor that gives up early objects to the entry that it saw last.
    fn visit<'de, V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_map(&mut self).map_err(|fault| match self.offset {
            Some(offset) => fault.at(offset),
            None => fault,
        })
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.offset = self.remaining.last().map(|entry| entry.0);
        let Some(&(offset, key, _)) = self.remaining.last() else { return Ok(None) };
        seed.deserialize(canonical(key, self.known)).map(Some).map_err(|fault| fault.at(offset))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (offset, key, value) = self.remaining.pop().expect("serde asks for the key first");
        seed.deserialize(value).map_err(|mut fault| {
            fault.keys.push(excerpt(key));
            fault.at(offset)
        })
    }
}
