//! `evoply init`.

use std::path::PathBuf;

use super::output::{self, Output};
use crate::base::error::{Result, refuse};
use crate::games::protocol::Protocol;
use crate::games::registry;
use crate::play::player::GameType;
use crate::tuning::config::{Template, from_engine};
use crate::weights::import;

/// Print a commented config
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evoply init dots > dots.toml\n  evoply init chess --engine toga2 > toga2.toml"
)]
pub struct Args {
    /// dots, dots:RxC, xiangqi, chess, referee or surface
    game: String,
    /// Take the weights from an OpenBench, fishtest, weather-factory or chess-tuning-tools file
    #[arg(long, value_name = "FILE")]
    import: Option<PathBuf>,
    /// The engine's protocol [default: found by asking it]
    #[arg(long, requires = "engine")]
    protocol: Option<Protocol>,
    /// Take the weights from this engine's option list; put `--` before its own flags
    #[arg(long, value_name = "COMMAND", num_args = 1..)]
    engine: Vec<String>,
    /// More arguments for the engine
    #[arg(last = true, requires = "engine", value_name = "ENGINE FLAGS")]
    engine_flags: Vec<String>,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let name = args.game.to_lowercase();
    let game_type = (!["referee", "surface"].contains(&name.as_str()))
        .then(|| GameType::named(&name))
        .transpose()?;
    let game =
        game_type.as_ref().map(GameType::name).filter(|_| name.contains(':')).unwrap_or(name);
    let warn = &mut output::warn;
    let imported = args.import.as_ref().map(|file| import::parameters_from_file(file, warn));
    let imported = imported.transpose()?;
    let template = match (&game_type, args.engine.is_empty()) {
        (Some(game_type), false) => {
            let command = [args.engine, args.engine_flags].concat();
            from_engine(&command, args.protocol, &*game_type.start(), imported)?
        }
        (None, false) => refuse!("--engine needs a board game: {}", registry::listed(|_| true)),
        (_, true) => Template {
            declared: game_type.iter().flat_map(GameType::parameters).cloned().collect(),
            listed: imported.unwrap_or_default(),
            ..Template::default()
        },
    };
    let template = Template { game, ..template };
    args.import.iter().try_for_each(|file| template.check_listed(file))?;
    let text = template.render()?;
    output.result(&text, &text)
}
