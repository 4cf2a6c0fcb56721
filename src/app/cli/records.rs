//! `evoply records`.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

use serde_json::{Value, json};

use super::output::{self, Output};
use crate::base::error::{Result, refuse};
use crate::base::files::TextEncoding;
use crate::base::words::counted;
use crate::games::record_files::{self, Source};
use crate::games::records::{Format, Record};
use crate::games::registry::{self, GAMES};
use crate::play::player::GameType;

/// Read, check and convert game records
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply records --game xiangqi games.pgn --to chinese")]
pub struct Args {
    /// PGN, WXF, XQF, DhtmlXQ, championship records, or lists of positions
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
    /// Write the games to stdout in this format
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// Leave out games with the same start, moves and result as an earlier one
    #[arg(long)]
    unique: bool,
}

/// How the commands that read records do so.
#[derive(clap::Args)]
pub struct ReadingArgs {
    /// dots, dots:RxC, xiangqi or chess [default: what the first file holds]
    #[arg(long)]
    game: Option<String>,
    /// The files' encoding, such as gbk or big5 [default: detected]
    #[arg(long)]
    encoding: Option<TextEncoding>,
    /// Fail if any game has to be skipped
    #[arg(long)]
    strict: bool,
}

/// Files of records that are being read.
pub struct RecordFiles<'a> {
    pub game_type: GameType,
    /// How many games could not be read.
    pub skipped: u64,
    unreadable_files: u64,
    args: &'a ReadingArgs,
    files: &'a [PathBuf],
    /// The first few files, which were opened to find the game.
    opened: VecDeque<Result<Source>>,
}

impl ReadingArgs {
    /// Settles the game, by the first file that shows it, unless `--game` names it.
    pub fn open<'a>(&'a self, files: &'a [PathBuf]) -> Result<RecordFiles<'a>> {
        let (mut name, mut opened) = (self.game.clone().map(Ok), VecDeque::new());
        for file in files {
            if let Some(Ok(_)) = name {
                break;
            }
            let source = Source::open(file, self.encoding);
            let told = source.as_ref().map_err(Clone::clone).and_then(|source| source.game(None));
            name = name.filter(|_| told.is_err()).or(Some(told));
            opened.push_back(source);
        }
        let game_type = GameType::named(name.transpose()?.as_deref().unwrap_or(GAMES[0].names[0]))?;
        Ok(RecordFiles { game_type, skipped: 0, unreadable_files: 0, args: self, files, opened })
    }
}

impl RecordFiles<'_> {
    /// Hands over every good game, and reports the others on stderr.
    pub fn read(&mut self, take: &mut dyn FnMut(Record) -> Result<()>) -> Result<()> {
        let (files, game) = (self.files, self.game_type.start());
        for file in files {
            let mut has_game = false;
            let source =
                self.opened.pop_front().unwrap_or_else(|| Source::open(file, self.args.encoding));
            let readings = match source.and_then(|source| source.read(&*game)) {
                Err(error) if files.len() == 1 => return Err(error),
                opened => opened.map_err(output::warn),
            };
            for reading in readings.into_iter().flatten() {
                match reading {
                    Ok(reading) => {
                        has_game = true;
                        reading.warnings.iter().for_each(output::warn);
                        take(reading.record)?;
                    }
                    Err(error) => {
                        self.skipped += 1;
                        output::warn(format!("skipped {error}"));
                    }
                }
            }
            self.unreadable_files += u64::from(!has_game);
        }
        Ok(())
    }

    /// Fails if a file gave nothing or, under `--strict`, if anything was skipped.
    pub fn judge(&self) -> Result<()> {
        if self.unreadable_files > 0 {
            refuse!("no game could be read from {}", counted(self.unreadable_files, "file"));
        }
        if self.args.strict && self.skipped > 0 {
            let skipped = counted(self.skipped, "game");
            refuse!("{skipped} skipped; without --strict that is only a warning");
        }
        Ok(())
    }
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let mut input = args.reading.open(&args.files)?;
    let (mut games, mut plies, mut duplicates) = (0, 0, 0);
    let mut seen = HashSet::new();
    input.read(&mut |record| {
        if args.unique && !seen.insert(record.fingerprint()) {
            duplicates += 1;
            return Ok(());
        }
        games += 1;
        plies += record.moves.len();
        let converted =
            args.to.map(|format| record_files::to_text(&record, Some(format))).transpose()?;
        // The JSON list is printed item by item, so that memory stays flat.
        output::print(&if output.json {
            format!("{}\n{}", if games == 1 { "[" } else { "," }, as_json(&record, converted))
        } else {
            converted.unwrap_or_else(|| summary(&record, games))
        })
    })?;
    if output.json && games > 0 {
        output::print("\n]\n")?;
    }
    let duplicates =
        args.unique.then(|| format!(", {} left out", counted(duplicates, "duplicate")));
    output::note(format!(
        "{} read ({plies} plies), {} skipped{}",
        counted(games, "game"),
        input.skipped,
        duplicates.unwrap_or_default()
    ));
    input.judge()
}

fn as_json(record: &Record, converted: Option<String>) -> Value {
    let end = record.end();
    let tags = record.tags.iter().map(|(name, value)| (name.clone(), json!(value)));
    let mut item = json!({
        "start": record.start.position_text(),
        "moves": record.plain_moves(),
        "final": end.position_text(),
        "result": record.result,
        "tags": Value::Object(tags.collect()),
    });
    if let Some(points) = record.points() {
        item["label"] = json!(points);
    }
    if let Some(scores) = (registry::definition(&end.name()).scores)(&*end) {
        item["score"] = json!(scores);
    }
    if let Some(text) = converted {
        item["text"] = json!(text);
    }
    item
}

fn summary(record: &Record, number: u64) -> String {
    let players = match record.players() {
        [None, None] => String::new(),
        [first, second] => format!("  {} - {}", first.unwrap_or("?"), second.unwrap_or("?")),
    };
    format!(
        "{number:>5}  {:<7}  {:>3} plies  {}{}\n",
        record.label(),
        record.moves.len(),
        record.end().position_text(),
        players.replace(char::is_control, " ")
    )
}
