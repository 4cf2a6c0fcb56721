//! A config's `[engine]` table and parameters, from the options that the engine lists.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::games::Game;
use crate::games::protocol::Protocol;
use crate::games::registry;
use crate::play::player::Limit;
use crate::play::player::outside::{
    Declared, EngineConfig, OptionKind, OptionValue, declared_options, preflight,
};
use crate::weights::{Parameter, import};

/// Megabytes; shallow games need no more, and it is cleared for every game.
const SMALL_HASH: f64 = 4.0;

/// Options with one of these in their name concern the machine, the clock or a handicap.
const NOT_WEIGHTS: &str = "hash thread cpus cache memory multipv overhead nodestime thinkingtime \
    searchtime movetime slowmover skill syzygy bitbase tablebase nalimov gaviota book random \
    searchdepth splitdepth debug";

/// Asks an engine for its options. Without a `protocol`, those of the game are tried in turn.
pub fn from_engine(
    command: &[String],
    protocol: Option<Protocol>,
    game: &dyn Game,
) -> Result<(EngineConfig, Vec<Parameter>)> {
    let protocols = protocol
        .as_ref()
        .map_or(registry::definition(&game.name()).protocols, std::slice::from_ref);
    let mut engine = EngineConfig { command: command.to_vec(), ..EngineConfig::default() };
    engine.clone().resolve(Path::new("."))?;
    let mut listing = Ok(Vec::new());
    for (index, &protocol) in protocols.iter().enumerate() {
        engine.protocol = protocol;
        // Engines ignore a greeting that they do not know, so only the last one gets much time.
        let timeout = (index + 1 < protocols.len()).then_some(3.0);
        listing = list_options(EngineConfig { timeout, ..engine.clone() }, game);
        if !matches!(listing, Err(Error::Input(_))) {
            break;
        }
    }
    let declared = listing?;
    engine.options.extend(declared.iter().filter_map(fixed_value));
    Ok((engine, declared.iter().filter_map(weight).collect()))
}

fn list_options(mut engine: EngineConfig, game: &dyn Game) -> Result<Vec<Declared>> {
    engine.check_suits(game, &[])?;
    if engine.protocol == Protocol::Sau {
        return preflight(&mut engine, game, &[], Limit::Depth(1)).map(|_| Vec::new());
    }
    declared_options(&engine)
}

fn plain_name(option: &Declared) -> String {
    option.name.to_lowercase().replace([' ', '_'], "")
}

fn fixed_value(option: &Declared) -> Option<(String, OptionValue)> {
    let value = match (plain_name(option).as_str(), &option.kind) {
        ("hash" | "hashsize", &OptionKind::Spin { min, max, .. }) => {
            OptionValue::Integer(SMALL_HASH.max(min).min(max) as i64)
        }
        _ => match option.fair_value()? {
            switch @ ("true" | "false") => OptionValue::Switch(switch == "true"),
            number => OptionValue::Integer(number.parse().ok()?),
        },
    };
    Some((option.name.clone(), value))
}

fn weight(option: &Declared) -> Option<Parameter> {
    let OptionKind::Spin { min, max, is_whole } = option.kind else { return None };
    let name = plain_name(option);
    let is_setting = NOT_WEIGHTS.split(' ').any(|word| name.contains(word));
    if min >= max || is_setting || option.name.starts_with("UCI_") {
        return None;
    }
    import::parameter(&option.name, [option.default.parse().ok()?, min, max], Some(is_whole)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::chess::Chess;

    #[test]
    fn an_engines_weights_are_told_from_its_settings() {
        let script = "echo 'option name Hash type spin default 128 min 8 max 1024
        option name Threads type spin default 2 min 1 max 8
        option name OwnBook type check default true
        option name Move Overhead type spin default 30 min 0 max 5000
        option name King Safety type spin default 100 min 0 max 400
        uciok'";
        let command = ["sh", "-c", script].map(String::from);
        let (engine, parameters) = from_engine(&command, None, &Chess::default()).unwrap();
        assert_eq!(parameters, [Parameter::new("King Safety", 100.0, 0.0, 400.0)]);
        let options = serde_json::to_string(&engine.options).unwrap();
        assert_eq!(options, r#"{"Hash":8,"OwnBook":false,"Threads":1}"#);
    }
}
