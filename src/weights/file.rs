//! Weight files.

use std::path::Path;

use super::Parameter;
use crate::error::{Error, Result, refuse, suggestion};

/// Named values for one game, as stored in `weights.json`.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightFile {
    /// The game's full name, if the file gives one.
    pub game: Option<String>,
    pub weights: Vec<(String, f64)>,
}

impl WeightFile {
    pub fn new(game: &str, parameters: &[Parameter], values: &[f64]) -> Self {
        let names = parameters.iter().map(|parameter| parameter.name.clone());
        Self { game: Some(game.into()), weights: names.zip(values.iter().copied()).collect() }
    }

    /// Reads a weight file, or the `weights.json` of a run folder.
    pub fn read(path: &Path) -> Result<Self> {
        let json: serde_json::Value =
            serde_json::from_str(&crate::files::read_text(path)?).map_err(Error::input)?;
        let weights = json["weights"].as_object().into_iter().flatten();
        Ok(Self {
            game: json["game"].as_str().map(String::from),
            weights: weights.filter_map(|(k, v)| Some((k.clone(), v.as_f64()?))).collect(),
        })
    }

    /// A value for each parameter; those that the file leaves out keep their start.
    pub fn values_for(&self, game: &str, parameters: &[Parameter]) -> Result<Vec<f64>> {
        if self.game.as_deref().is_some_and(|own| own != game) {
            refuse!("these weights are not for {game}");
        }
        let mut values = super::starts(parameters);
        for (name, value) in &self.weights {
            let Some(index) = parameters.iter().position(|p| &p.name == name) else {
                let remedy = suggestion(name, parameters.iter().map(|p| p.name.as_str()));
                refuse!("{game} has no weight `{name}`; {remedy}");
            };
            values[index] = *value;
        }
        Ok(values)
    }

    pub fn to_json(&self) -> String {
        let weights: serde_json::Map<_, _> =
            self.weights.iter().map(|(name, value)| (name.clone(), (*value).into())).collect();
        format!("{:#}\n", serde_json::json!({"format": 1, "game": self.game, "weights": weights}))
    }
}
