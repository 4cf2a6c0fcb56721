//! The `[engine]` table, and the `@FILE.toml` player that adds a limit to it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::program::{self, Program};
use crate::base::error::{Error, Result, refuse, suggestion};
use crate::base::files;
use crate::games::Game;
use crate::games::protocol::Protocol;
use crate::games::protocol::{PieceLetters, Ranks};
use crate::games::registry;
use crate::play::player::Limit;
use crate::weights::OptionTypes;

/// Championship engines think for about half a minute.
pub const SAU_MOVE_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an option's value must be true, false, a number or a string")]
pub enum OptionValue {
    Switch(bool),
    Integer(i64),
    Real(f64),
    Text(String),
}

impl fmt::Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Real(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

/// The `[engine]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EngineConfig {
    pub command: Vec<String>,
    #[serde(default)]
    pub protocol: Protocol,
    /// Where the engine runs; [`Self::resolve`] makes it absolute.
    pub directory: Option<PathBuf>,
    /// Seconds to wait for the engine to start, or for a move that no clock limits.
    pub timeout: Option<f64>,
    /// Whether each game gets a new process, as it does until the preflight has found out.
    pub restart: Option<bool>,
    /// How a Xiangqi engine numbers ranks; found out if absent.
    pub ranks: Option<Ranks>,
    /// A Xiangqi engine's FEN letters for horse and elephant; found out if absent.
    pub letters: Option<PieceLetters>,
    /// Whether a UCCI engine that has no `usemillisec` counts milliseconds all the same.
    pub milliseconds: Option<bool>,
    /// The string option that is sent the path of a file with all weights.
    pub weights_option: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, OptionValue>,
    /// Recorded by the preflight, so that an export needs no engine.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tuned_options: OptionTypes,
}

impl EngineConfig {
    /// Checks the table, and anchors its paths at the folder of the file that held it.
    pub fn resolve(&mut self, folder: &Path) -> Result<()> {
        self.directory = Some(program::working_directory(self.directory.as_deref(), folder)?);
        program::timeout(self.timeout)?;
        self.program().locate().map(drop)
    }

    /// Reads an `@FILE.toml` player.
    pub fn read_player_file(path: &Path) -> Result<(Self, Option<Limit>)> {
        let text = files::read_text(path)?;
        let read = || {
            let (mut engine, limit) = Self::parse_player(&text)?;
            engine.resolve(path.parent().unwrap_or(Path::new(".")))?;
            Ok((engine, limit))
        };
        read().map_err(|error: Error| error.in_file(path))
    }

    fn parse_player(text: &str) -> Result<(Self, Option<Limit>)> {
        let mut table: Map<String, Value> = files::parse_toml(text)?;
        let limit_keys = LIMIT_KEYS.iter().filter_map(|key| table.remove_entry(*key));
        let PlayerLimit { depth, nodes, ms, clock } =
            files::from_tree(Value::Object(limit_keys.collect()), text)?;
        let is_misspelt =
            |key: &&String| LIMIT_KEYS.iter().any(|own| strsim::osa_distance(own, key) == 1);
        if let Some(key) = table.keys().find(is_misspelt) {
            let line = files::toml_line(text, &[key]).unwrap_or(1);
            refuse!("line {line}: unknown key `{key}`; {}", suggestion(key, LIMIT_KEYS));
        }
        let engine: Self = files::from_tree(table.into(), text)?;
        let counts = [("depth", depth), ("nodes", nodes), ("ms", ms)];
        let counted =
            counts.into_iter().filter_map(|(key, count)| Some(Limit::counted(key, count?)));
        let clock = clock.as_deref().map(Limit::parse_clock);
        let limits: Vec<Limit> = counted.chain(clock).collect::<Result<_>>()?;
        if limits.len() > 1 {
            refuse!("give exactly one of `depth`, `nodes`, `ms` and `clock`, above any table");
        }
        Ok((engine, limits.first().copied()))
    }

    /// SAU cannot pass on a limit: the engine thinks for as long as it likes.
    pub fn natural_limit(&self) -> Option<Limit> {
        let longest = Limit::Millis(self.timeout_or(SAU_MOVE_TIMEOUT).as_millis() as u64);
        (self.protocol == Protocol::Sau).then_some(longest)
    }

    /// A SHA-256 of its files.
    pub fn identity(&self) -> Result<String> {
        crate::base::digest::sha256_of_files(&self.files()?)
    }

    /// The program, and the arguments and option values that are files.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        // Logs grow while the engine runs.
        let inputs = self.options.iter().filter(|(name, _)| !name.to_lowercase().contains("log"));
        self.program().files(inputs.filter_map(|(_, value)| match value {
            OptionValue::Text(text) => Some(text.as_str()),
            _ => None,
        }))
    }

    pub(super) fn program(&self) -> Program<'_> {
        Program { command: &self.command, directory: self.directory.as_deref() }
    }

    pub(super) fn timeout_or(&self, default: Duration) -> Duration {
        program::timeout(self.timeout).ok().flatten().unwrap_or(default)
    }

    /// Refuses a protocol that cannot play this game or be tuned.
    pub(crate) fn check_suits(&self, game: &dyn Game, is_tuned: bool) -> Result<()> {
        let (protocol, suitable) = (self.protocol, registry::definition(&game.name()).protocols);
        if !suitable.contains(&protocol) {
            let (game, usual) = (game.name(), suitable[0]);
            refuse!("{game} cannot be played through {protocol}; write protocol = \"{usual}\"");
        }
        if protocol == Protocol::Sau && (is_tuned || !self.options.is_empty()) {
            refuse!("SAU cannot set options, so this engine can only be an opponent as it is");
        }
        Ok(())
    }
}

const LIMIT_KEYS: [&str; 4] = ["depth", "nodes", "ms", "clock"];

/// What a player file holds beside an engine.
#[derive(Deserialize)]
struct PlayerLimit {
    depth: Option<u64>,
    nodes: Option<u64>,
    ms: Option<u64>,
    clock: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_file_holds_an_engine_and_one_limit() {
        let text = "clock = '2+0.05'\ncommand = ['e']\nprotocol = 'UCCI'\nranks = '1-10'\n\
                    options = { Hash = 4, 'A (b)' = 0.5, Book = false, Net = 'n' }";
        let (engine, limit) = EngineConfig::parse_player(text).unwrap();
        assert_eq!(limit, Some(Limit::Clock { base_ms: 2000, increment_ms: 50, moves: None }));
        assert_eq!((engine.protocol, engine.ranks), (Protocol::Ucci, Some(Ranks::FromOne)));
        assert_eq!(toml::from_str(&toml::to_string(&engine).unwrap()), Ok(engine));
        let refused = |text: &String| EngineConfig::parse_player(text).is_err();
        assert!(crate::base::files::fuzz::text_mutations(text, 500).filter(refused).count() > 100);
    }

    #[test]
    fn a_bad_player_file_names_the_key() {
        for (text, fragment) in [
            ("command = ['e']\ndepth = 1\nms = 1", "exactly one of"),
            ("command = ['e']\ndepth = 0", "depth"),
            ("command = ['e']\ndeph = 1", "did you mean `depth`"),
            ("command = 'e'\ndepth = 1", "command"),
            ("command = ['e']\ndepth = 1\nprotocol = 'xboard'", "use one of uci, ucci, sau"),
        ] {
            let message = EngineConfig::parse_player(text).unwrap_err().to_string();
            assert!(message.contains(fragment), "{message}");
        }
    }
}
