//! Weight files.

use serde_json::{Map, Value, json};

use super::Parameter;
use crate::base::error::{Result, refuse, suggestion};
use crate::base::files::{self, Names, excerpt};

/// The most weights that a file may hold.
pub const MAX_WEIGHTS: usize = 100_000;

/// The most weights that a config may list.
pub const MAX_LISTED: usize = 10_000;

/// No weight is further from zero, so that every whole one fits 32 bits.
pub const MAX_MAGNITUDE: f64 = i32::MAX as f64;

/// The one game whose full name a file of format 1 may shorten.
const SHORT_NAME: [&str; 2] = ["dots", "dots:5x5"];

/// Named values for one game, as stored in `weights.json`.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightFile {
    /// The game's full name, if the file gives one.
    pub game: Option<String>,
    /// Names and values, in the file's order.
    pub weights: Vec<(String, f64)>,
}

impl WeightFile {
    /// Names `values`, which are in the order of `parameters`.
    pub fn new(game: &str, parameters: &[Parameter], values: &[f64]) -> Self {
        let names = parameters.iter().map(|parameter| parameter.name.clone());
        Self { game: Some(game.into()), weights: names.zip(values.iter().copied()).collect() }
    }

    /// A value for each parameter; those that the file leaves out keep their start.
    pub fn values_for(&self, game: &str, parameters: &[Parameter]) -> Result<Vec<f64>> {
        self.check_game(game)?;
        let mut values = super::starts(parameters);
        for (index, (_, value)) in self.indices(game, parameters)?.into_iter().zip(&self.weights) {
            values[index] = *value;
        }
        Ok(values)
    }

    pub(crate) fn check_game(&self, game: &str) -> Result<()> {
        if let Some(own) = self.game.as_deref().filter(|own| !same_game(own, game)) {
            refuse!("these weights are for {}, not for {game}", excerpt(own));
        }
        Ok(())
    }

    /// Which parameter each weight names.
    pub(super) fn indices(&self, game: &str, parameters: &[Parameter]) -> Result<Vec<usize>> {
        let names = Names::new(parameters.iter().map(|parameter| &parameter.name));
        let mut named = vec![false; parameters.len()];
        let mut indices = Vec::new();
        for (name, _) in &self.weights {
            let Some(index) = names.find(name) else {
                let name = excerpt(name);
                let remedy = suggestion(&name, parameters.iter().map(|p| p.name.as_str()));
                refuse!("{game} has no weight `{name}`; {remedy}");
            };
            if std::mem::replace(&mut named[index], true) {
                refuse!("the weight `{}` is given twice; remove one", parameters[index].name);
            }
            indices.push(index);
        }
        Ok(indices)
    }

    /// The text of `weights.json`.
    pub fn to_json(&self) -> String {
        let number = |value: f64| match value as i64 {
            whole if whole as f64 == value => Value::from(whole),
            _ => Value::from(value),
        };
        let weights: Map<_, _> =
            self.weights.iter().map(|(name, value)| (name.clone(), number(*value))).collect();
        format!("{:#}\n", json!({"format": files::FORMAT, "game": self.game, "weights": weights}))
    }
}

/// Whether two names mean one game, as `dots` and `Dots:5x5` do.
pub fn same_game(one: &str, other: &str) -> bool {
    let in_full = |name: &str| match name.to_lowercase().replace(' ', "").replace('×', "x") {
        name if name == SHORT_NAME[0] => SHORT_NAME[1].into(),
        name => name,
    };
    in_full(one) == in_full(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Result<Vec<f64>> {
        let parameters = ["chain", "Kk", "kK"].map(|name| Parameter::new(name, 7.0, 0.0, 9.0));
        WeightFile::from_text(text)?.values_for("dots:5x5", &parameters)
    }

    #[test]
    fn values_follow_the_parameters_and_default_to_the_start() {
        let text = r#"{"game": "dots", "weights": {"kK": 1, "CHAIN": 2}}"#;
        assert_eq!(values(text), Ok(vec![2.0, 7.0, 1.0]));
    }

    #[test]
    fn weights_that_do_not_fit_are_refused() {
        for (text, message) in [
            (r#"{"game": "dots:3x3", "weights": {"chain": 1}}"#, "for dots:3x3, not for dots:5x5"),
            ("chian,1", "did you mean `chain`"),
            ("kk,1", "no weight `kk`"),
            ("chain,1\nChain,2", "`chain` is given twice"),
        ] {
            let error = values(text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn whole_numbers_are_written_as_integers() {
        let weights = vec![("b".into(), 12.0), ("a".into(), 0.1), ("c".into(), -0.0)];
        let json = WeightFile { game: Some("chess".into()), weights }.to_json();
        let expected = r#"{"format":1,"game":"chess","weights":{"b":12,"a":0.1,"c":0}}"#;
        assert_eq!(json.replace([' ', '\n'], ""), expected);
    }
}
