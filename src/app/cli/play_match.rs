//! `evoply match`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::compute::Compute;
use super::output::{self, Output};
use super::stats::{SprtArgs, Summary};
use crate::base::error::{Error, Result};
use crate::base::files::write_error;
use crate::base::progress::Progress;
use crate::base::seed::Seed;
use crate::games::record_files;
use crate::games::records::{self, Record};
use crate::games::{History, Outcome, result_text};
use crate::play::arena::{
    Adjudication, FaultLimits, FaultWatch, Match, Openings, Setup, Tally, Transcript,
};
use crate::play::player::GameType;

const DEFAULT_PAIRS: u64 = 100;
const MOST_PAIRS: u64 = 100_000_000;

/// Play one player against another
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evoply match --game dots alphabeta:depth=3,weights=runs/dots alphabeta:depth=3 --pairs 500"
)]
pub struct Args {
    /// dots, dots:RxC, xiangqi or chess
    #[arg(long)]
    game: String,
    /// The player whose results are shown, such as alphabeta:depth=4 or @engine.toml
    a: String,
    /// Its opponent
    b: String,
    /// Colour-swapped pairs of games [default: 100, or with --sprt until it decides]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_PAIRS))]
    pairs: Option<u64>,
    #[command(flatten)]
    test: SprtArgs,
    /// Chooses the openings and breaks the players' ties
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Positions or games to start from, instead of generated openings
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// How much of each game in that file is its opening
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    /// A new file for the games
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The notation of that file
    #[arg(long, value_name = "FORMAT", requires = "record")]
    record_format: Option<records::Format>,
    /// End a game once both sides put one this far ahead for 8 plies
    #[arg(long, value_name = "SCORE")]
    resign_score: Option<u16>,
    /// Draw a game after ply 60 once both sides' scores stay this close to 0 for 8 plies
    #[arg(long, value_name = "SCORE")]
    draw_score: Option<u16>,
    #[command(flatten)]
    compute: Compute,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    args.compute.begin()?;
    let (game_type, sprt, seed) =
        (GameType::named(&args.game)?, args.test.sprt()?, Seed(args.seed).purpose("match"));
    let mut players = vec![game_type.spec(&args.a)?, game_type.spec(&args.b)?];
    let (file, plies) = (args.openings.as_deref(), args.opening_plies);
    let openings = Openings::choose(file, &game_type, &players, plies, seed, &mut output::warn)?;
    for player in &mut players {
        game_type.try_engine(player, &[], player.limit, &mut output::warn)?;
    }
    let repeatable = players.iter().all(|player| player.limit.is_repeatable());
    let adjudication = Adjudication {
        resign_score: args.resign_score,
        draw_score: args.draw_score,
        ..Adjudication::default()
    };
    let mut recorder =
        args.record.as_deref().map(|path| Recorder::create(path, &game_type, &args)).transpose()?;
    let pairs = args.pairs.unwrap_or(if sprt.is_some() { MOST_PAIRS } else { DEFAULT_PAIRS });
    let setup = Setup::board(game_type.clone(), players, adjudication);
    let keep_moves = recorder.is_some();
    let terms = Match { sprt, keep_moves, ..Match::between(&setup, &openings, pairs, seed) };

    let mut arena = args.compute.arena(&Default::default())?;
    let mut progress = Progress::new("match", 0, 2 * pairs);
    let (mut watch, mut faults) = (FaultWatch::default(), <[BTreeMap<_, u64>; 2]>::default());
    let tally = terms.play(&mut arena, &mut |result, tally| {
        if let Some(recorder) = &mut recorder {
            recorder.write_pair(&result.transcripts, tally.games() / 2)?;
        }
        for fault in &result.faults {
            *faults[fault.entrant].entry(fault.kind).or_default() += 1;
            progress.note(&format!("warning: {}: {fault}", [&args.a, &args.b][fault.entrant]));
        }
        progress.status = format!("+{} ={} -{}", tally.wins, tally.draws, tally.losses);
        progress.advance(2);
        watch.count_pair(&result.faults, FaultLimits::default())
    })?;
    drop(progress);

    tally.warnings([&args.a, &args.b]).for_each(output::warn);
    let Tally { wins, draws, losses, distinct_games, cost, .. } = tally;
    let (games, counted_games) = (tally.games(), 2 * tally.pairs.pairs());
    let times = cost.map(
        |cost| json!({"ms": cost.ms(), "longest_ms": cost.longest_ms(), "overruns": cost.overruns}),
    );
    let summary = Summary::new(tally.pairs, sprt);
    let counts = json!({
        "games": games, "wins": wins, "draws": draws, "losses": losses,
        "distinct_games": distinct_games, "counted_games": counted_games,
        "nodes": cost.map(|cost| cost.nodes), "faults": faults, "repeatable": repeatable,
        "time": (!repeatable).then_some(times),
    });
    let parts = [json!(summary), counts];
    let report = Map::from_iter(parts.iter().filter_map(Value::as_object).flat_map(Map::clone));
    let mut text = format!(
        "{} against {}\n{games} games ({distinct_games} distinct): +{wins} ={draws} -{losses}\n{summary}",
        args.a, args.b
    );
    if counted_games < games {
        text += &format!("Without repeats, {counted_games} games count.\n");
    }
    for (name, cost) in [&args.a, &args.b].iter().zip(tally.cost).filter(|_| !repeatable) {
        text += &format!("Time of {name}: {cost}\n");
    }
    if watch.total() > 0 {
        text += &format!("Faults: {watch}\n");
    }
    output.result(&report, text)
}

/// Writes whole pairs, so that a stop never leaves half of one in the file.
struct Recorder<'a> {
    path: &'a Path,
    file: File,
    game_type: &'a GameType,
    args: &'a Args,
}

impl<'a> Recorder<'a> {
    fn create(path: &'a Path, game_type: &'a GameType, args: &'a Args) -> Result<Self> {
        if path.metadata().is_ok_and(|found| found.len() > 0) {
            return Err(Error::input("exists already; remove it or name a new file").in_file(path));
        }
        record_files::to_text(&History::new(game_type.start()).into(), args.record_format)?;
        let file = File::create(path).map_err(|cause| write_error(path, &cause))?;
        Ok(Self { path, file, game_type, args })
    }

    fn write_pair(&mut self, games: &[Transcript], pair: u64) -> Result<()> {
        let (a, b) = (&self.args.a, &self.args.b);
        let mut text = String::new();
        for (game, (number, red, black)) in games.iter().zip([(1, a, b), (2, b, a)]) {
            let tags = [
                ("Event", "evoply match"),
                ("Round", &format!("{pair}.{number}")),
                ("Red", red),
                ("Black", black),
                ("Termination", &game.reason),
            ];
            let record = Record {
                start: self.game_type.position(game.position.as_deref())?,
                moves: game.moves.clone(),
                result: result_text(Some(Outcome { winner: game.winner, reason: "" })),
                tags: tags.map(|(name, value)| (name.into(), value.into())).into(),
            };
            text += &record_files::to_text(&record, self.args.record_format)?;
        }
        self.file.write_all(text.as_bytes()).map_err(|cause| write_error(self.path, &cause))
    }
}
