//! `KEY=VALUE` and `KEY=V1,V2`, as people type them and as shells pass them on.

use serde_json::{Map, Value};

use super::manifest::Axis;
use crate::base::error::{Result, refuse};
use crate::base::files::{self, excerpt};

impl Axis {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (key, values) = text.split_once(['=', '＝']).unwrap_or((text, ""));
        let path = path(key)?;
        let mut words: Vec<String> = Vec::new();
        for word in split(values, &[',', '，']) {
            // A player's options have commas too: `uct:a=1,b=2,greedy` is two players.
            let is_option = path.last().is_some_and(|key| key == "player")
                && word.split_once('=').is_some_and(|(name, _)| !name.contains(':'));
            match words.last_mut().filter(|_| is_option) {
                Some(player) => *player += &format!(",{word}"),
                None => words.push(word.into()),
            }
        }
        if words.is_empty() {
            refuse!("there are no values; write KEY=V1,V2, as in ga.population=16,64");
        }
        let axis = Self { path, values: words.iter().map(|word| value(word)).collect() };
        let labels = axis.labels();
        match (0..labels.len()).find(|&at| labels[..at].contains(&labels[at])) {
            Some(twice) => refuse!("`{}` is listed twice; remove one", excerpt(&labels[twice])),
            None => Ok(axis),
        }
    }

    /// The part of a config that gives the key one of its values.
    pub(super) fn table(&self, index: usize) -> Map<String, Value> {
        let nest = |inner: Value, key: &String| Map::from_iter([(key.clone(), inner)]).into();
        let nested = self.path.iter().rev().fold(self.values[index].clone(), nest);
        nested.as_object().cloned().unwrap_or_default()
    }

    /// What [`Self::parse`] reads back.
    pub(super) fn typed(&self) -> String {
        let part = |key: &String| match key.contains(['.', '"', '\'']) {
            true => Value::from(key.as_str()).to_string(),
            false => key.clone(),
        };
        let values = self.values.iter().filter_map(|value| toml::Value::try_from(value).ok());
        let values = Vec::from_iter(values.map(|value| value.to_string())).join(",");
        format!("{}={values}", Vec::from_iter(self.path.iter().map(part)).join("."))
    }
}

/// The table of a `--set`. A shell eats the quotes of a word, so what is not TOML is taken as text.
pub fn setting(text: &str) -> Result<Map<String, Value>> {
    files::parse_toml(text).or_else(|error| {
        let (key, word) = text.split_once('=').ok_or(error)?;
        Ok(Axis { path: path(key)?, values: vec![value(word.trim())] }.table(0))
    })
}

/// A dotted key, spelt as a config's keys are after reading.
fn path(key: &str) -> Result<Vec<String>> {
    let quoted = |part: &str| Value::from(part.trim_matches(['"', '\''])).to_string();
    let parts: Vec<String> = split(key, &['.']).into_iter().map(quoted).collect();
    if parts.is_empty() {
        refuse!("there is no key; write KEY=VALUE");
    }
    let tree: Value = files::parse_toml(&format!("{} = 0", parts.join(".")))?;
    let first = |tree| Value::as_object(tree)?.iter().next();
    let steps = std::iter::successors(first(&tree), |(_, inner)| first(inner));
    let spelt = |key: &String| if key == "optimizer" { "optimiser".into() } else { key.clone() };
    Ok(steps.map(|(key, _)| spelt(key)).collect())
}

/// TOML if it is, or nearly is, and otherwise text.
fn value(word: &str) -> Value {
    // Within brackets, a `#` cannot start a comment.
    let toml = |word: &str| {
        let tree: Value = files::parse_toml(&format!("value = [{word}]")).ok()?;
        let [only] = &tree["value"].as_array()?[..] else { return None };
        Some(only.clone())
    };
    let number = || toml(&format!("{:?}", word.parse::<f64>().ok()?));
    let truth = || word.to_lowercase().parse().ok().map(Value::Bool);
    let list = || {
        let items =
            word.strip_prefix('[')?.strip_suffix(']').filter(|items| !items.contains('['))?;
        Some(split(items, &[',', '，']).into_iter().map(value).collect())
    };
    toml(word).or_else(number).or_else(truth).or_else(list).unwrap_or_else(|| word.into())
}

/// The trimmed parts, less empty ones, between the marks that are outside brackets and quotes.
fn split<'a>(text: &'a str, marks: &[char]) -> Vec<&'a str> {
    let (mut depth, mut quote, mut before) = (0_usize, None, ' ');
    let is_mark = |sign: char| {
        let previous = std::mem::replace(&mut before, sign);
        match (quote, sign) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != sign),
            // The apostrophe of `it's` opens nothing.
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(sign),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return depth == 0 && marks.contains(&sign),
        }
        false
    };
    text.split(is_mark).map(str::trim).filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::base::files::fuzz::text_mutations;

    #[test]
    fn values_are_read_as_people_type_them() {
        for (text, key, values) in [
            ("GA.Mutation-Rate = .5, 0.10，1e0,", "ga.mutation_rate", json!([0.5, 0.1, 1])),
            ("ga.learn=True,false", "ga.learn", json!([true, false])),
            ("optimizer=ga-textbook,'spsa'", "optimiser", json!(["ga-textbook", "spsa"])),
            ("sparring.depth=[1,3],3", "sparring.depth", json!([[1, 3], 3])),
            ("weights.tune=[a,b*],[\"c,d\"]", "weights.tune", json!([["a", "b*"], ["c,d"]])),
            ("engine.options.King Safety=-1,2", "engine.options.King Safety", json!([-1, 2])),
            ("engine.options.\"A.b\"=8#1,nan", "engine.options.A.b", json!(["8#1", "nan"])),
            (r"openings=it's.epd,C:\a\b.epd", "openings", json!(["it's.epd", r"C:\a\b.epd"])),
            (
                "player=uct:a=1,b=2,greedy,uct:c=3",
                "player",
                json!(["uct:a=1,b=2", "greedy", "uct:c=3"]),
            ),
            ("spsa={c_end=0.1,R_end=2},{}", "spsa", json!([{"c_end": 0.1, "r_end": 2}, {}])),
        ] {
            let axis = Axis::parse(text).unwrap();
            assert_eq!((axis.key(), json!(axis.values)), (key.into(), values));
            assert_eq!(Axis::parse(&axis.typed()), Ok(axis));
        }
    }

    #[test]
    fn missing_and_repeated_values_are_refused() {
        for (text, why) in
            [("a", "no values"), ("a=,", "no values"), ("=1", "no key"), ("a=0.1,.10", "twice")]
        {
            assert!(Axis::parse(text).unwrap_err().to_string().contains(why), "{text}");
        }
        let sample = "a.'b c'=[1,'x,y'],{d=2},e";
        assert!(text_mutations(sample, 300).filter(|text| Axis::parse(text).is_ok()).count() > 100);
    }
}
