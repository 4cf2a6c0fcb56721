//! The config that a run folder stores, and `run:DIR`, the player that it describes: the run's own
//! engine or searcher, with its tuned weights at its target.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Config;
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{excerpt, read_text};
use crate::base::folder::{Work, relocated, relocated_directory};
use crate::base::progress::warn;
use crate::play::player::{
    GameType, Named, Options, PlayerSpec, RUN, engine_spec, limit, with_paths,
};
use crate::weights::{Parameter, WeightFile, starts};

impl Config {
    pub fn of_run(folder: &Path) -> Result<Self> {
        let path = Work::Run.terms_in(folder);
        if !path.is_file() {
            let folder = folder.display();
            refuse!(
                "{folder}: no run here (config.toml is missing); give a folder that `evoply tune` wrote"
            );
        }
        Self::parse_stored(&read_text(&path)?, folder)
    }

    /// Reads a config that a run's folder holds, with its paths as they are after any move.
    pub fn parse_stored(text: &str, folder: &Path) -> Result<Self> {
        let edit = |tree: &mut Value| {
            let mut notices = Vec::new();
            follow_move(tree, folder, &mut notices);
            notices
        };
        let config = Self::parse_and_edit(text, &Work::Run.terms_in(folder), &edit)?;
        Ok(Self { is_stored: true, ..config })
    }
}

/// Replaces each absolute path in a table that leads nowhere by the place where its file is now.
fn follow_move(table: &mut Value, folder: &Path, notices: &mut Vec<String>) {
    let command = table.get("command").and_then(Value::as_array).cloned().unwrap_or_default();
    let words = Vec::from_iter(command.iter().filter_map(Value::as_str));
    let shown = |path: PathBuf| path.display().to_string();
    // The paths of a cluster are those of other machines.
    let entries = table.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "cluster");
    for (key, entry) in entries {
        let values = match entry {
            Value::Array(list) => &mut list[..],
            single => std::slice::from_mut(single),
        };
        for value in values {
            let Value::String(old) = value else {
                follow_move(value, folder, notices);
                continue;
            };
            let find = |path: &str| relocated(Path::new(path.trim()), folder);
            let new = match key.as_str() {
                "directory" => relocated_directory(Path::new(old), folder, &words).map(shown),
                "player" => Some(with_paths(old, folder, |_, path| find(path))),
                _ => find(old).map(shown),
            };
            if let Some(new) = new.filter(|new| new != old) {
                notices.push(format!("`{old}` is gone, so `{new}` takes its place"));
                *old = new;
            }
        }
    }
}

/// Reads any player. Paths are relative to `folder`.
pub fn parse_player(text: &str, game_type: &GameType, folder: &Path) -> Result<PlayerSpec> {
    match named_run(text, folder) {
        Some(run) => player_of_run(&run, game_type, folder)
            .map_err(|error| error.at(format!("player `{}`", excerpt(text.trim())))),
        None => PlayerSpec::parse(text, game_type, folder),
    }
}

/// The game that is given, or else that of the first run among the players.
pub fn game_of_players(given: Option<String>, players: &[String]) -> Result<String> {
    let run = players.iter().find_map(|text| named_run(text, Path::new("")));
    match (given, run) {
        (Some(game), _) => Ok(game),
        (None, Some(run)) => Ok(Config::of_run(Path::new(run.path))?.game),
        (None, None) => refuse!("give --game; only a player named as run:DIR brings its own"),
    }
}

fn named_run<'a>(text: &'a str, folder: &Path) -> Option<Named<'a>> {
    Named::split(text.trim(), folder).filter(|named| named.prefix == RUN)
}

fn player_of_run(named: &Named, game_type: &GameType, folder: &Path) -> Result<PlayerSpec> {
    let run = folder.join(named.path);
    let mut config = Config::of_run(&run)?;
    config.notices.drain(..).for_each(warn);
    if config.game != game_type.name() {
        refuse!("this run tuned {}, so it cannot play {}", config.game, game_type.name());
    }
    let (parameters, mut options) =
        (config.listed_weights()?, Options::parse(named.options, folder)?);
    let file = match options.text("weights") {
        Some("start") => WeightFile {
            network: config.start_network(Some(game_type))?,
            ..WeightFile::new(&config.game, &parameters, &starts(&parameters))
        },
        Some(file) => WeightFile::read(&folder.join(file))?,
        None => WeightFile::read(&run)?,
    };
    let (own_limit, target) = (limit(&mut options, &["depth", "nodes"])?, config.stored_target()?);
    if let Some(mut engine) = config.engine {
        engine.resolve(&run).map_err(|error: Error| error.in_file(&config.source.path))?;
        let values = file.values_for(&config.game, &parameters)?;
        let fixed = (parameters.iter().zip(values))
            .map(|(weight, value)| Parameter::new(&weight.name, value, value, value).frozen());
        return engine_spec(engine, own_limit.unwrap_or(target), fixed.collect(), options);
    }
    let searcher = config.player.as_deref().unwrap_or("alphabeta");
    let mut spec = PlayerSpec::parse(searcher, game_type, &run)?;
    spec.take_weights(&file, game_type)?;
    spec.limit = spec.own_limit(own_limit.unwrap_or(target));
    spec.name = options.text("name").map(String::from);
    options.finish("a run")?;
    Ok(spec)
}
