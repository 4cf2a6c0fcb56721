//! `evoply tournament`.

use std::path::{Path, PathBuf};

use super::event::{DEFAULT_PAIRS, EventArgs};
use super::output::{self, Output};
use crate::base::error::{Result, refuse};
use crate::base::folder::WorkFolder;
use crate::event::{Kind, MOST_PAIRS, Results, Terms, read_records};
use crate::report::ranking::Ranking;
use crate::tuning::config::game_of_players;

/// Rate several players, by new games or from PGN files
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoply tournament --game dots greedy alphabeta:depth=2 uct --pairs 200 --out runs/cup\n  evoply tournament --pgn old.pgn new.pgn --anchor v1=2800"
)]
pub struct Args {
    /// dots, dots:RxC, xiangqi, chess or chess960 [default for files: the one that they hold]
    #[arg(long)]
    game: Option<String>,
    /// Two players or more, as for `match`
    #[arg(value_name = "PLAYER", required_unless_present = "pgn")]
    players: Vec<String>,
    /// Colour-swapped pairs of games for each two who meet [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_PAIRS))]
    pairs: Option<u64>,
    /// The first player meets all others, who do not meet each other
    #[arg(long)]
    gauntlet: bool,
    /// A player whose rating is fixed, at 0 or as in NAME=2800; repeat it for several [default: the mean is 0]
    #[arg(long, value_name = "NAME")]
    anchor: Vec<String>,
    /// Rate the games in these files, and play none
    #[arg(long, value_name = "FILE", num_args = 1.., alias = "records", conflicts_with_all = ["players", "pairs", "gauntlet", "openings", "record"])]
    pgn: Vec<PathBuf>,
    #[command(flatten)]
    event: EventArgs,
}

pub fn run(mut args: Args, output: Output) -> Result<()> {
    if args.players.iter().all(|text| text.to_lowercase().ends_with(".pgn")) {
        args.pgn.extend(args.players.iter().map(PathBuf::from));
        let results = read_records(&args.pgn, args.game.as_deref(), &mut output::warn)?;
        let (results, folder) =
            (Results { anchors: args.anchor, ..results }, args.event.out.as_deref());
        let Some(folder) = folder else { return show_ratings(results, None, output) };
        return WorkFolder::claim(folder, || show_ratings(results, Some(folder), output)).map(drop);
    }
    if args.players.len() < 2 {
        refuse!("a tournament needs at least two players");
    }
    let game = game_of_players(args.game, &args.players)?;
    let kind = if args.gauntlet { Kind::Gauntlet } else { Kind::RoundRobin };
    let terms = args.event.terms(kind, game, args.players, args.pairs.unwrap_or(DEFAULT_PAIRS))?;
    args.event.play(Terms { anchors: args.anchor, ..terms }, output)
}

/// Rates games that were played elsewhere. A folder keeps the results, to be rated and drawn again.
pub fn show_ratings(results: Results, folder: Option<&Path>, output: Output) -> Result<()> {
    let ranking = Ranking::new(results.clone())?;
    if let Some(folder) = folder {
        results.write(folder)?;
        crate::report::write_all(folder)?;
    }
    output.result(&ranking.best_first(), ranking.text())
}
