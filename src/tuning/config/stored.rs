//! The config that a run folder stores, and `run:DIR`, the player that it describes: the run's own
//! engine or searcher, with its tuned weights at its target.

use std::path::Path;

use super::Config;
use crate::base::error::{Error, Result, refuse};
use crate::base::files::excerpt;
use crate::play::player::{GameType, Named, Options, PlayerSpec, RUN, engine_spec, limit};
use crate::weights::{Parameter, WeightFile, starts};

/// The name of the resolved config in a run folder.
pub const CONFIG: &str = "config.toml";

/// Fails unless the folder holds a run.
pub fn require_run(folder: &Path) -> Result<()> {
    if !folder.join(CONFIG).is_file() {
        let folder = folder.display();
        refuse!(
            "{folder}: no run here ({CONFIG} is missing); give a folder that `evoply tune` wrote"
        );
    }
    Ok(())
}

/// Reads any player. Paths are relative to `folder`.
pub fn parse_player(text: &str, game_type: &GameType, folder: &Path) -> Result<PlayerSpec> {
    match named_run(text, folder) {
        Some(run) => of_run(&run, game_type, folder)
            .map_err(|error| error.at(format!("player `{}`", excerpt(text.trim())))),
        None => PlayerSpec::parse(text, game_type, folder),
    }
}

/// The game that is given, or else that of the first run among the players.
pub fn game_of_players(given: Option<String>, players: &[String]) -> Result<String> {
    let run = players.iter().find_map(|text| named_run(text, Path::new("")));
    match (given, run) {
        (Some(game), _) => Ok(game),
        (None, Some(run)) => Ok(stored_config(Path::new(run.path))?.game),
        (None, None) => refuse!("give --game; only a player named as run:DIR brings its own"),
    }
}

fn named_run<'a>(text: &'a str, folder: &Path) -> Option<Named<'a>> {
    Named::split(text.trim(), folder).filter(|named| named.prefix == RUN)
}

fn stored_config(run: &Path) -> Result<Config> {
    require_run(run)?;
    Config::read(&run.join(CONFIG))
}

fn of_run(named: &Named, game_type: &GameType, folder: &Path) -> Result<PlayerSpec> {
    let run = folder.join(named.path);
    let mut config = stored_config(&run)?;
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
        engine.resolve(&run).map_err(|error: Error| error.in_file(&run.join(CONFIG)))?;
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
