//! Weights that a game no longer has, but that stored files and configs may name.
//!
//! Whatever names one gets the game with all of them in their old places, so that it evaluates as
//! it always did, and a stored run keeps its fingerprint. Nothing else ever sees them.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::GameType;
use crate::base::files::fold_key;

impl GameType {
    /// The game with its retired weights, which stand between its own and those of a network.
    pub fn with_retired_weights(&self) -> Self {
        if self.has_retired_weights() {
            return self.clone();
        }
        let (own, rest) = self.parameters.split_at(self.linear);
        let retired = (self.definition().retired_weights)();
        let parameters = [own, &retired, rest].concat().into();
        Self { parameters, linear: self.linear + retired.len(), ..self.clone() }
    }

    /// The game with its retired weights if any of these names, groups or globs means one.
    pub fn knowing<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Self {
        let retired = (self.definition().retired_weights)();
        let is_retired = |name: &String| {
            let start = fold_key(name.split(['*', '?', '[']).next().unwrap_or_default());
            !start.is_empty() && retired.iter().any(|weight| weight.name.starts_with(&start))
        };
        if names.into_iter().any(is_retired) { self.with_retired_weights() } else { self.clone() }
    }

    /// The game with its retired weights if a player has too many values for the others.
    pub(super) fn with_room_for(&self, values: usize) -> Self {
        if values > self.parameters.len() { self.with_retired_weights() } else { self.clone() }
    }

    fn has_retired_weights(&self) -> bool {
        let retired = (self.definition().retired_weights)();
        retired.last().is_some_and(|last| last.name == self.parameters[self.linear - 1].name)
    }
}

/// A game is sent to a worker as its name, and whether it has its retired weights.
impl Serialize for GameType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.name(), self.has_retired_weights()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for GameType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, has_retired) = <(String, bool)>::deserialize(deserializer)?;
        let game = Self::named(&name).map_err(serde::de::Error::custom)?;
        Ok(if has_retired { game.with_retired_weights() } else { game })
    }
}
