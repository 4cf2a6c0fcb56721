//! `evoply match`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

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
    Adjudication, FaultLimits, FaultWatch, Match, Openings, SearchCost, Setup, Transcript,
};
use crate::play::player::{GameType, PlayerSpec};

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

#[derive(Serialize)]
struct MatchReport {
    #[serde(flatten)]
    summary: Summary,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    distinct_games: u64,
    /// Those that the statistics rest on.
    counted_games: u64,
    /// Of each player.
    nodes: [u64; 2],
    /// Each player's faults, by kind.
    faults: [std::collections::BTreeMap<crate::play::player::FaultKind, u64>; 2],
    repeatable: bool,
    /// Of each player, if either is limited by time.
    time: Option<[Time; 2]>,
}

/// What a move really took.
#[derive(Serialize)]
struct Time {
    ms: f64,
    longest_ms: f64,
    overruns: u64,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    args.compute.begin()?;
    let (game_type, sprt, seed) =
        (GameType::named(&args.game)?, args.test.sprt()?, Seed(args.seed).purpose("match"));
    let mut players = vec![
        PlayerSpec::parse(&args.a, &game_type, Path::new(""))?,
        PlayerSpec::parse(&args.b, &game_type, Path::new(""))?,
    ];
    let openings = Openings::choose(
        args.openings.as_deref(),
        &game_type,
        &players,
        args.opening_plies,
        seed,
        &mut output::warn,
    )?;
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
    let setup = Setup::board(game_type.clone(), players, adjudication, Vec::new());
    let keep_moves = recorder.is_some();
    let terms = Match { sprt, keep_moves, ..Match::between(&setup, &openings, pairs, seed) };

    let mut arena = args.compute.arena(&Default::default())?;
    let mut progress = Progress::new("match", 0, 2 * pairs);
    let (mut watch, mut faults) =
        (FaultWatch::default(), <[std::collections::BTreeMap<_, u64>; 2]>::default());
    let tally = terms.play(&mut arena, &mut |result, tally| {
        if let Some(recorder) = &mut recorder {
            recorder.write_pair(&result.transcripts, tally.games() / 2)?;
        }
        for fault in &result.faults {
            *faults[fault.entrant].entry(fault.kind).or_default() += 1;
            progress.note(&format!("warning: {}: {fault}", [&args.a, &args.b][fault.entrant]));
        }
        progress.set_status(format!("+{} ={} -{}", tally.wins, tally.draws, tally.losses));
        progress.advance(2);
        watch.count_pair(&result.faults, FaultLimits::default())
    })?;
    drop(progress);

    tally.warnings([&args.a, &args.b]).for_each(output::warn);
    let time = |cost: SearchCost| Time {
        ms: cost.ms(),
        longest_ms: cost.longest_ms(),
        overruns: cost.overruns,
    };
    let report = MatchReport {
        summary: Summary::new(tally.pairs, sprt),
        games: tally.games(),
        wins: tally.wins,
        draws: tally.draws,
        losses: tally.losses,
        distinct_games: tally.distinct_games,
        nodes: tally.cost.map(|cost| cost.nodes),
        faults,
        repeatable,
        counted_games: 2 * tally.pairs.pairs(),
        time: (!repeatable).then(|| tally.cost.map(time)),
    };
    let MatchReport { summary, games, wins, draws, losses, distinct_games, .. } = &report;
    let mut text = format!(
        "{} against {}\n{games} games ({distinct_games} distinct): +{wins} ={draws} -{losses}\n{summary}",
        args.a, args.b
    );
    if report.counted_games < *games {
        text += &format!("Without repeats, {} games count.\n", report.counted_games);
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
                start: game.start(self.game_type.start())?,
                moves: game.moves.clone(),
                result: result_text(Some(Outcome { winner: game.winner, reason: "" })),
                tags: tags.map(|(name, value)| (name.into(), value.into())).into(),
            };
            text += &record_files::to_text(&record, self.args.record_format)?;
        }
        self.file.write_all(text.as_bytes()).map_err(|cause| write_error(self.path, &cause))
    }
}
