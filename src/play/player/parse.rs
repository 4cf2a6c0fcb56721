//! The text that names a player.

use std::path::{Path, PathBuf};

use super::named_engine::{Named, RUN};
use super::options::{self, Options, limit, number};
use super::{GameType, Limit, PlayerKind, PlayerSpec, solver};
use crate::base::error::{Error, Result, refuse, suggestion};
use crate::base::files::excerpt;
use crate::search::{
    AlphaBetaOptions, FinalChoice, MAX_DEPTH, Playout, Selectivity, UctOptions, Variable,
};
use crate::weights::WeightFile;
use crate::weights::network::Network;

pub(crate) const MOST_MEGABYTES: u32 = 4096;

/// The moves left at which `endgame=true` hands over to the solver.
const QUICK_ENDGAME: u32 = 32;

impl GameType {
    /// Reads a player whose paths start from the current folder.
    pub fn spec(&self, text: &str) -> Result<PlayerSpec> {
        PlayerSpec::parse(text, self, Path::new(""))
    }
}

impl PlayerSpec {
    /// Reads `alphabeta:depth=4`, `@engine.toml` and the like. Paths are relative to `folder`.
    pub fn parse(text: &str, game_type: &GameType, folder: &Path) -> Result<Self> {
        let text = text.trim();
        let at_player = |error: Error| error.at(format!("player `{}`", excerpt(text)));
        match Named::split(text, folder) {
            Some(named) => named.spec(game_type, folder).map_err(at_player),
            None => Self::parse_built_in(text, game_type, folder).map_err(at_player),
        }
    }

    pub(crate) fn take_weights(&mut self, file: &WeightFile, game_type: &GameType) -> Result<()> {
        (self.weights, self.network) =
            (Some(game_type.with_weights(file)?.1), file.network.clone());
        Ok(())
    }

    fn parse_built_in(text: &str, game_type: &GameType, folder: &Path) -> Result<Self> {
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim().to_lowercase();
        let mut given = Options::parse(options, folder)?;
        let options = &mut given;
        let mut spec = match name.as_str() {
            "random" => Self::new(PlayerKind::Random, Limit::Depth(1)),
            "greedy" => Self::new(PlayerKind::Greedy, Limit::Depth(1)),
            "solver" => {
                let limit = limit(options, &["nodes"])?;
                Self::new(PlayerKind::Solver, limit.unwrap_or(Limit::Nodes(solver::DEFAULT_NODES)))
            }
            "alphabeta" => alphabeta(options, Limit::Depth(4))?,
            "best" => best(options, game_type)?,
            "uct" => uct(options, Limit::Nodes(1000), UctOptions::default())?,
            _ if name.ends_with(".toml") => refuse!("put @ before an engine's file name"),
            _ => {
                let names =
                    "random greedy solver alphabeta uct best engine:PATH @FILE.toml run:DIR";
                refuse!("there is no such player; {}", suggestion(&name, names.split(' ')));
            }
        };
        if !game_type.is_searchable() && spec.kind != PlayerKind::Random {
            return Err(game_type.no_searches());
        }
        if let Some(file) = options.text("weights") {
            if !spec.uses_weights() {
                refuse!(
                    "weights would change nothing; use alphabeta, or uct with playout=evaluation"
                );
            }
            let path = folder.join(file);
            let file = WeightFile::read(&path)?;
            spec.take_weights(&file, game_type).map_err(|error| error.in_file(&path))?;
        }
        if let Some(file) = options.text("book") {
            let path = folder.join(file);
            let path = std::path::absolute(&path).unwrap_or(path);
            spec.book = Some(if file == "builtin" { file.into() } else { path });
        }
        if let Some(text) = options.text("endgame") {
            spec.endgame = match text.to_lowercase().as_str() {
                "true" => Some(QUICK_ENDGAME),
                "false" => None,
                _ => Some(number("endgame", text, 1..=crate::games::MAX_MOVES as u32)?),
            };
        }
        if matches!(spec.kind, PlayerKind::Uct(_)) {
            spec.prove =
                options.number("prove", 0..=crate::games::MAX_MOVES as u32)?.or(spec.prove);
        }
        spec.name = options.text("name").map(String::from);
        given.finish(&name)?;
        if (spec.endgame.or(spec.prove).is_some() || spec.kind == PlayerKind::Solver)
            && !game_type.has_solver()
        {
            refuse!(
                "{} has no solver; use alphabeta or uct without `endgame` or `prove`",
                game_type.name()
            );
        }
        Ok(spec)
    }
}

/// A player's text with its file names made absolute.
pub(crate) fn anchored(spec: &str, folder: &Path) -> String {
    with_paths(spec, folder, |_, name| Some(folder.join(name.trim())).filter(|path| path.exists()))
}

/// A player's text with each file name replaced by the path that `find` gives. `find` gets the
/// option's key or the player's prefix, and then the name.
pub(crate) fn with_paths(
    spec: &str,
    folder: &Path,
    find: impl Fn(&str, &str) -> Option<PathBuf>,
) -> String {
    let found = |key: &str, name: &str| Some(find(key, name)?.display().to_string());
    let (head, list) = match (Named::split(spec, folder), spec.split_once(':')) {
        (Some(Named { prefix, path, options }), _) => {
            let comma = if options.is_empty() { "" } else { "," };
            // A folder may have the name of a program that is on the PATH.
            let file =
                found(prefix, path).filter(|path| prefix == RUN || Path::new(path).is_file());
            (format!("{prefix}{}{comma}", file.as_deref().unwrap_or(path)), options)
        }
        (None, Some((name, list))) => (format!("{name}:"), list),
        (None, None) => return spec.into(),
    };
    // A run's `weights=start` names no file, even if there is one of that name.
    let is_run = head.starts_with(RUN);
    let is_start = |file: &str| is_run && file.trim() == "start";
    head + &with_files(
        list,
        folder,
        |key, file| if is_start(file) { None } else { found(key, file) },
    )
}

/// A list of options with each file name replaced by what `rename` gives. `rename` gets the
/// option's key, and then the name.
pub(crate) fn with_files(
    list: &str,
    folder: &Path,
    rename: impl Fn(&str, &str) -> Option<String>,
) -> String {
    let option = |(option, is_file): (&str, bool)| match option.split_once('=') {
        Some((key, file)) if is_file => {
            format!("{key}={}", rename(key, file).as_deref().unwrap_or(file))
        }
        _ => option.into(),
    };
    Vec::from_iter(options::split(list, folder).map(option)).join(",")
}

fn variable(options: &mut Options) -> Result<Variable> {
    let words =
        [("true", Variable::Dispersion), ("false", Variable::Off), ("random", Variable::Random)];
    Ok(options.one_of("variable", &words)?.unwrap_or_default())
}

fn alphabeta(options: &mut Options, default_limit: Limit) -> Result<PlayerSpec> {
    let usual = AlphaBetaOptions::default();
    let limit = limit(options, &["depth", "nodes"])?.unwrap_or(default_limit);
    let mut selectivity = Selectivity::all(options.switch("selective")?.unwrap_or(true));
    for (key, switch) in selectivity.switches() {
        *switch = options.switch(key)?.unwrap_or(*switch);
    }
    let search = AlphaBetaOptions {
        selectivity,
        quiescence: options.switch("quiescence")?.unwrap_or(usual.quiescence),
        variable: variable(options)?,
        extra_plies: options.number("extra", 1..=16)?.unwrap_or(usual.extra_plies),
        megabytes: options.number("memory", 1..=MOST_MEGABYTES)?.unwrap_or(usual.megabytes),
    };
    Ok(PlayerSpec::new(PlayerKind::AlphaBeta(search), limit))
}

fn uct(options: &mut Options, default_limit: Limit, usual: UctOptions) -> Result<PlayerSpec> {
    let counts_nodes = options.has("nodes");
    let limit = limit(options, &["playouts", "nodes"])?.unwrap_or(default_limit);
    let playouts = [
        ("random", Playout::Random),
        ("greedy", Playout::Greedy),
        ("evaluation", Playout::Evaluation),
    ];
    let choices = [("mean", FinalChoice::Mean), ("visits", FinalChoice::Visits)];
    let playout = options.one_of("playout", &playouts)?.unwrap_or(usual.playout);
    if options.has("cutoff") && playout != Playout::Evaluation {
        refuse!("only playout=evaluation has a cutoff");
    }
    let search = UctOptions {
        playout,
        cutoff: options.number("cutoff", 0..=MAX_DEPTH)?.or(usual.cutoff),
        exploration: options.number("exploration", 0.0..=100.0)?.or(usual.exploration),
        expand_after: options.number("expand", 1..=1_000_000)?.or(usual.expand_after),
        choice: options.one_of("choose", &choices)?.unwrap_or(usual.choice),
        depth: options.number("depth", 1..=MAX_DEPTH)?,
        variable: variable(options)?,
        megabytes: options.number("memory", 1..=MOST_MEGABYTES)?.unwrap_or(usual.megabytes),
        counts_nodes,
    };
    Ok(PlayerSpec::new(PlayerKind::Uct(search), limit))
}

/// The strongest set-up found for the game. The user's options, `weights` too, replace its own.
fn best(options: &mut Options, game_type: &GameType) -> Result<PlayerSpec> {
    let second = Limit::Millis(1000);
    let best =
        game_type.definition().best.map(|best| best(&game_type.name(), options.has("depth")));
    let mut spec = match best.as_ref().and_then(|best| best.uct.as_ref()) {
        Some(settings) => {
            let usual = UctOptions {
                cutoff: Some(settings.cutoff),
                exploration: Some(settings.exploration),
                expand_after: Some(settings.expand_after),
                ..Default::default()
            };
            uct(options, second, usual)?
        }
        None => alphabeta(options, second)?,
    };
    if let Some(best) = best {
        let file = WeightFile::parse(best.weights, &|_| Network::from_bytes(best.network))?;
        // Linear weights that were tuned on one size of board serve every size.
        spec.take_weights(&WeightFile { game: None, ..file }, game_type)?;
    }
    spec.endgame = game_type.has_solver().then(|| solvable_moves(spec.limit));
    if matches!(spec.kind, PlayerKind::Uct(_)) && !spec.limit.is_repeatable() {
        // Proving a win is far quicker than finding the best margin. So proofs begin six moves
        // earlier than exact solving would, and exact solving can wait for six moves more.
        (spec.prove, spec.endgame) =
            (spec.endgame.map(|moves| moves + 6), spec.endgame.map(|moves| moves - 6));
    }
    Ok(spec)
}

/// The most moves left at which the solver has a chance within a limit.
/// It needs about three times as long for each move more.
fn solvable_moves(limit: Limit) -> u32 {
    match limit {
        Limit::Depth(_) | Limit::Nodes(_) => QUICK_ENDGAME,
        Limit::Millis(ms) => QUICK_ENDGAME + 4 + ms.max(1).ilog(3),
        Limit::Clock { base_ms, increment_ms, .. } => {
            solvable_moves(Limit::Millis(increment_ms.max(base_ms / 10)))
        }
    }
}
