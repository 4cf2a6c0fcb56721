//! `evoply entry`, and the program that it leaves behind.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::output::Output;
use crate::app::engine::serve;
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{self, fold_key, write_atomically, write_error};
use crate::base::folder::refuse_used;
use crate::base::seed::Seed;
use crate::base::{os, progress};
use crate::games::protocol::Protocol;
use crate::games::registry::GAMES;
use crate::play::player::{GameType, PlayerKind, PlayerSpec, with_files};
use crate::weights::WeightFile;

const TERMS: &str = "entry.toml";
const WEIGHTS: &str = "weights.json";
const BOOK: &str = "openings.book";

/// Make a folder whose program a championship's platform or a GUI can start without arguments
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply entry my-entry --player best:clock=840,name=MyTeam")]
pub struct Args {
    /// A new folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// [default: the game of the SAU platform]
    #[arg(long)]
    game: Option<String>,
    /// Its weights and its book are copied. The platform sends no times, so leave a margin
    #[arg(long, value_name = "SPEC", default_value = "best:clock=840")]
    player: String,
    /// The evoply to copy, such as a build for Windows [default: this one]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Terms {
    format: u32,
    game: String,
    player: String,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let of_the_platform = GAMES
        .iter()
        .find(|game| game.protocols == [Protocol::Sau])
        .map_or("", |game| game.names[0]);
    let game_type = GameType::named(args.game.as_deref().unwrap_or(of_the_platform))?;
    let (spec, folder) = (game_type.spec(&args.player)?, &args.folder);
    if matches!(spec.kind, PlayerKind::Outside(_)) {
        refuse!("an outside engine can be entered as it is; give --player a built-in player");
    }
    if args.program.is_none() && os::LAUNCHER.get().is_some() {
        refuse!(
            "this evoply runs inside Python, and cannot be copied; give --program one that cargo has built"
        );
    }
    let program = args.program.map_or_else(os::own_program, Ok)?;
    if !program.is_file() {
        refuse!("{}: there is no such program", program.display());
    }
    crate::play::book::player(&game_type, &spec, &[])?;
    refuse_used(folder)?;
    std::fs::create_dir_all(folder).map_err(|cause| write_error(folder, &cause))?;
    let copy = |from: &Path, to: PathBuf| {
        std::fs::copy(from, &to).map(|_| to.clone()).map_err(|cause| write_error(&to, &cause))
    };

    if let Some(values) = &spec.weights {
        let game_type = game_type.as_seen_by(&spec)?.0;
        let file = WeightFile {
            network: spec.network.clone(),
            ..WeightFile::new(&game_type.name(), game_type.parameters(), values)
        };
        file.write(&folder.join(WEIGHTS))?;
    }
    let book = spec
        .book
        .as_deref()
        .filter(|book| book.is_file())
        .map(|book| copy(book, folder.join(BOOK)))
        .transpose()?;
    let (name, options) = args.player.split_once(':').unwrap_or((&args.player, ""));
    let inside = |key: &str, _: &str| {
        if fold_key(key) == "weights" {
            Some(WEIGHTS.into())
        } else {
            book.as_ref().map(|_| BOOK.into())
        }
    };
    let player = format!("{name}:{}", with_files(options, Path::new(""), inside));
    let terms =
        toml::to_string(&Terms { format: files::PORTABLE_FORMAT, game: game_type.name(), player })
            .map_err(Error::failed)?;
    write_atomically(&folder.join(TERMS), terms.as_bytes())?;
    let program = copy(
        &program,
        folder.join("evoply-entry").with_extension(program.extension().unwrap_or_default()),
    )?;
    output.result(&serde_json::json!({"files": [program.to_string_lossy()]}), program.display())
}

/// Plays as the entry that this program is part of, if it is one and was started without arguments.
/// The platform would take stderr for an answer, so all of that goes to `entry.log`.
pub fn serve_if_installed() -> Option<u8> {
    let terms = std::env::current_exe().ok()?.with_file_name(TERMS);
    let folder = terms.parent().filter(|_| std::env::args_os().len() == 1 && terms.is_file())?;
    progress::LOG.get_or_init(|| folder.join("entry.log"));
    std::panic::set_hook(Box::new(|panic| progress::note(panic)));
    let play = || {
        let Terms { game, player, .. } = files::read_toml(&terms)?;
        let game_type = GameType::named(&game)?;
        let spec = PlayerSpec::parse(&player, &game_type, folder)?;
        // An opponent could otherwise repeat a game that it has won.
        let now = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        serve(game_type, spec, None, Seed(now.as_nanos() as u64))
    };
    Some(
        play()
            .inspect_err(|error| progress::note(format!("error: {error}")))
            .map_or_else(|error| error.exit_status(), |()| 0),
    )
}
