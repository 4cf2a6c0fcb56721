//! `evoply book`.

use std::path::PathBuf;

use serde_json::json;

use super::compute::Threads;
use super::output::Output;
use super::records::ReadingArgs;
use crate::base::error::{Result, refuse};
use crate::base::files;
use crate::base::progress::Progress;
use crate::base::seed::Seed;
use crate::base::words::{aligned, counted};
use crate::games::records::MAX_PLIES;
use crate::play::arena::Arena;
use crate::play::book::{Book, BookMove, Builder, Results, SelfPlay};
use crate::play::player::GameType;
use crate::tuning::config::parse_player;

const MAX_GAMES: u64 = 100_000_000;

/// Build an opening book, or look a position up in one
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evoply book build games.pgn --out my.book\n  evoply book probe my.book"
)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Build(BuildArgs),
    Probe(ProbeArgs),
}

/// Build a book from game records, from self-play, or from both
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evoply book build --game xiangqi --self-play 200 --out my.book"
)]
struct BuildArgs {
    /// Records in any format that `evoply records` reads
    #[arg(value_name = "FILE", required_unless_present = "self_play")]
    files: Vec<PathBuf>,
    /// The book to write
    #[arg(long, value_name = "BOOK")]
    out: PathBuf,
    #[command(flatten)]
    reading: ReadingArgs,
    /// How many moves of each game to take, counting those of both sides
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_PLIES as i64))]
    plies: u16,
    /// Leave out positions that fewer games reached
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u64,
    /// Add this many games of self-play
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    self_play: Option<u64>,
    /// Who plays them
    #[arg(long, value_name = "SPEC", default_value = "best:depth=4", requires = "self_play")]
    player: String,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1, requires = "self_play")]
    seed: u64,
    #[command(flatten)]
    local: Threads,
}

/// List a book's moves for a position
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply book probe builtin --moves h2e2")]
struct ProbeArgs {
    /// A book file, or `builtin` for the Xiangqi book in evoply itself
    book: PathBuf,
    /// The position [default: the start]
    #[arg(long, value_name = "P")]
    position: Option<String>,
    /// Moves to play from it first, such as "h2e2 h9g7"
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
    /// Refuse a book that is for another game than this
    #[arg(long)]
    game: Option<String>,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    match args.action {
        Action::Build(args) => build(&args, output),
        Action::Probe(args) => probe(&args, output),
    }
}

fn build(args: &BuildArgs, output: Output) -> Result<()> {
    let out = args.out.display();
    files::refuse_foreign(&args.out, "a book", Book::is_shown_by)?;
    let mut input = args.reading.open(&args.files)?;
    let mut builder = Builder::new(input.game_type.name(), args.plies.into());
    input.read(&mut |record| builder.add(&record))?;
    input.judge()?;
    if let Some(games) = args.self_play {
        add_self_play(&mut builder, &input.game_type, games, args)?;
    }
    let (games, duplicates, skipped) = (builder.games, builder.duplicates, input.skipped);
    let book = builder.finish(args.min_games);
    let (positions, moves) = (book.positions(), book.moves());
    if moves == 0 {
        refuse!("the book would be empty; it needs games with moves, or a lower --min-games");
    }
    files::write_atomically(&args.out, &book.to_bytes())?;
    output.result(
        &json!({
            "game": book.game, "games": games, "duplicates": duplicates, "skipped": skipped,
            "positions": positions, "moves": moves,
        }),
        format!(
            "{out}: {} in {} from {} ({} left out, {skipped} skipped)",
            counted(moves as u64, "move"),
            counted(positions as u64, "position"),
            counted(games, "game"),
            counted(duplicates, "duplicate"),
        ),
    )
}

fn add_self_play(
    builder: &mut Builder,
    game_type: &GameType,
    games: u64,
    args: &BuildArgs,
) -> Result<()> {
    let player = parse_player(&args.player, game_type, "".as_ref())?;
    let self_play =
        SelfPlay { game_type, player: &player, seed: Seed(args.seed).purpose("self-play") };
    let arena = Arena::local(args.local.threads)?;
    let mut progress = Progress::new("self-play", 0, games);
    let add = |record| builder.add(&record).map(|()| progress.advance(1));
    arena.pool().install(|| self_play.play(games, add))
}

fn probe(args: &ProbeArgs, output: Output) -> Result<()> {
    let book = Book::read(&args.book)?;
    let game_type = GameType::named(args.game.as_ref().unwrap_or(&book.game))?;
    book.require_game(&game_type.name()).map_err(|error| error.in_file(&args.book))?;
    let mut position = game_type.position(args.position.as_deref())?;
    for text in args.moves.iter().flat_map(|moves| moves.split_whitespace()) {
        position.play(position.parse_move(text)?);
    }
    let moves = book.probe(&*position);
    let total = moves.iter().map(|known| known.weight).sum::<u64>().max(1);
    let mut list = Vec::new();
    let mut table = String::from("move\tgames\twins\tdraws\tlosses\tchance\n");
    for BookMove { mv, results, weight } in moves {
        let (text, games) = (position.move_text(mv), results.games());
        let Results { wins, draws, losses } = results;
        let chance = weight as f64 / total as f64;
        table += &format!("{text}\t{games}\t{wins}\t{draws}\t{losses}\t{:.1}%\n", 100.0 * chance);
        list.push(json!({
            "move": text, "games": games, "wins": wins, "draws": draws, "losses": losses,
            "chance": chance,
        }));
    }
    let table = aligned(&table);
    output.result(&list, if list.is_empty() { "the position is not in the book" } else { &table })
}
