//! How a template's values are shaped, and written as source code.

use std::sync::Arc;

use minijinja::value::{Enumerator, Kwargs, Object, ObjectRepr, Rest, Value, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State};

use super::table::Layout;

/// Marks a value's minus sign until the text before it is known. No template holds a NUL.
const BEFORE_SIGN: char = '\0';

pub fn add_to(jinja: &mut Environment) {
    jinja.add_filter("flat", flat);
    for (name, brackets) in [("braces", ['{', '}']), ("brackets", ['[', ']'])] {
        jinja.add_filter(name, move |table: Value| Value::from_object(Bracketed(table, brackets)));
    }
    jinja.add_filter("round", round);
    jinja.add_filter("quotient", quotient);
    jinja.add_filter("written", written);
}

/// Keeps a value's sign from joining the source's own, as in `5--25` or Rust's `x<-25`.
pub fn with_signs_apart(filled: &str) -> String {
    filled.split(BEFORE_SIGN).fold(String::new(), |text, part| {
        let gap = if text.ends_with(['-', '<']) { " " } else { "" };
        text + gap + part
    })
}

/// A table that also keeps all its entries in one list, so that `flat` costs nothing inside a loop.
#[derive(Debug)]
pub struct Grid {
    parts: Arc<[Value]>,
    entries: Arc<[Value]>,
}

impl Grid {
    pub fn table(shape: &[usize], entries: Vec<Value>) -> Value {
        let nest = |level: Vec<Value>, &size| level.chunks(size).map(Value::from).collect();
        let parts = shape[1..].iter().rev().fold(entries.clone(), nest);
        Value::from_object(Self { parts: parts.into(), entries: entries.into() })
    }
}

impl Object for Grid {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, index: &Value) -> Option<Value> {
        self.parts.get(index.as_usize()?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.parts.len())
    }
}

/// A table to be written as lists within lists.
#[derive(Debug)]
struct Bracketed(Value, [char; 2]);

impl Object for Bracketed {}

fn flat(state: &State, table: Value) -> Result<Value, Error> {
    if let Some(Grid { entries, .. }) = table.downcast_object_ref() {
        return Ok(Value::from_object(Grid { parts: entries.clone(), entries: entries.clone() }));
    }
    let mut entries = Vec::new();
    unfold(state, &table, &mut entries).map(|_| entries.into())
}

fn is_real(value: &Value) -> bool {
    match value.kind() {
        ValueKind::Seq => value.get_item_by_index(0).is_ok_and(|first| is_real(&first)),
        kind => kind == ValueKind::Number && !value.is_integer(),
    }
}

fn integer_if_whole(value: Value) -> Value {
    i64::try_from(value.clone()).ok().filter(|_| value.is_number()).map_or(value, Value::from)
}

/// Jinja's `round`, except that rounding to no decimals gives an integer.
fn round(
    value: Value,
    digits: Option<i32>,
    method: Option<&str>,
    named: Kwargs,
) -> Result<Value, Error> {
    let decimals = digits.or(named.peek("precision")?).unwrap_or(0);
    let rounded = minijinja::filters::round(value, digits, method, named)?;
    Ok(if decimals > 0 { rounded } else { integer_if_whole(rounded) })
}

/// Turns a quotient back into an integer if its `operands` are integers and leave no remainder.
/// Jinja makes every quotient real.
fn quotient(value: Value, operands: Rest<Value>) -> Value {
    if operands.iter().any(is_real) { value } else { integer_if_whole(value) }
}

fn written(state: &State, value: Value, line_break: Option<&str>) -> Result<String, Error> {
    let (bracketed, mut entries) = (value.downcast_object_ref::<Bracketed>(), Vec::new());
    let shape = unfold(state, bracketed.map_or(&value, |bracketed| &bracketed.0), &mut entries)?;
    let literal = |entry: &Value| match entry.kind() {
        ValueKind::Bool => u8::from(entry.is_true()).to_string(),
        _ => entry.to_string(),
    };
    let layout = Layout { brackets: bracketed.map(|bracketed| bracketed.1), line_break };
    let text = layout.write(&shape, &Vec::from_iter(entries.iter().map(literal)));
    Ok(if text.starts_with('-') { format!("{BEFORE_SIGN}{text}") } else { text })
}

/// Adds the entries of a table, a part of one, or a single value, and returns its shape.
fn unfold(state: &State, value: &Value, entries: &mut Vec<Value>) -> Result<Vec<usize>, Error> {
    let fault = |cause| Err(Error::new(ErrorKind::InvalidOperation, cause));
    state.consume_fuel(1)?;
    match value.kind() {
        ValueKind::Number | ValueKind::String | ValueKind::Bool => {
            entries.push(value.clone());
            return Ok(Vec::new());
        }
        ValueKind::Seq | ValueKind::Iterable => {}
        _ => return fault("this mark has no value; check any index against the table's shape"),
    }
    let parts = value.try_iter()?.map(|part| unfold(state, &part, entries));
    let shapes = parts.collect::<Result<Vec<_>, _>>()?;
    if shapes.is_empty() || shapes.iter().any(|shape| *shape != shapes[0]) {
        return fault("this list is empty, or its rows differ in length");
    }
    Ok([&[shapes.len()], &shapes[0][..]].concat())
}
