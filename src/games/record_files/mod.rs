//! Telling which format a file is in, by its content, and handing it to the right reader.

#[cfg(test)]
mod tests;

use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use super::definition::{Definition, OwnFormat, TextReading};
use super::records::{Format, Lines, Readings, Record, pgn, positions};
use super::registry::{self, GAMES};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{self, TextEncoding, TextReader, read_error};
use crate::games::Game;

const MAX_LINE_BYTES: u64 = 64 << 20;
/// How much of a text may be held back while looking for a line that shows its format.
const LOOK_AHEAD_BYTES: usize = 1 << 20;
const SIGNATURE_BYTES: u64 = 16;

/// Streams the games or positions of a file in any supported format, FEN and EPD lists included.
/// A bad game is an `Err` item that names file, game and move, and the rest follow it.
///
/// Real games may go on after a repetition at which the rules would end them.
pub fn read(path: &Path, game: &dyn Game) -> Result<Box<dyn Iterator<Item = Result<Record>>>> {
    let readings = read_checked(path, game, None)?;
    Ok(Box::new(readings.map(|reading| reading.map(|reading| reading.record))))
}

/// Like [`read`], with warnings and a choice of encoding.
pub fn read_checked(
    path: &Path,
    game: &dyn Game,
    encoding: Option<TextEncoding>,
) -> Result<Readings> {
    let readings = read_stream(files::open(path)?, game, encoding).map_err(|e| e.in_file(path))?;
    let path = path.to_owned();
    Ok(Box::new(readings.map(move |reading| {
        let mut reading = reading.map_err(|error| error.in_file(&path))?;
        for warning in &mut reading.warnings {
            *warning = format!("{}: {warning}", path.display());
        }
        Ok(reading)
    })))
}

/// The index of the game under whose rules the start of a file reads best; the first on a tie.
pub fn likeliest_game(path: &Path, games: &[Box<dyn Game>]) -> usize {
    const SAMPLE: usize = 8;
    let readable = |index: usize| {
        let records = read(path, &*games[index]);
        records.map(|records| records.take(SAMPLE).flatten().count()).ok()
    };
    // A pipe can be read only once.
    let candidates = if path.is_file() { games.len() } else { 0 };
    (0..candidates).rev().max_by_key(|&index| readable(index)).unwrap_or(0)
}

/// Reads records from any source. There is at least one item, if only an error.
pub fn read_stream(
    mut source: impl Read + Send + 'static,
    game: &dyn Game,
    encoding: Option<TextEncoding>,
) -> Result<Readings> {
    let mut signature = Vec::new();
    source.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut signature).map_err(read_error)?;
    let binary = own_format(|game| game.binary_formats, &signature[..]);
    let mut source = Cursor::new(signature).chain(source);
    let readings = if let Some((owner, format)) = binary {
        require(game, owner, format.name)?;
        Box::new(std::iter::once((format.read)(&mut source, game, encoding)))
    } else {
        read_text(lines(TextReader::new(source, encoding)?), game)?
    };
    let mut readings = readings.peekable();
    if readings.peek().is_none() {
        refuse!("there is no game or position of {} in it", game.name());
    }
    Ok(Box::new(readings))
}

/// The lines of a text, without their ends. Nothing follows an error.
fn lines(reader: TextReader<'static>) -> Lines {
    let mut reader = Some(reader);
    Box::new(std::iter::from_fn(move || {
        let mut line = Vec::new();
        let error = match reader.as_mut()?.take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => return None,
            Ok(length) if (length as u64) < MAX_LINE_BYTES => {
                return Some(Ok(String::from_utf8_lossy(line.trim_ascii_end()).into_owned()));
            }
            Ok(_) => Error::input(format!("a line is longer than {} MB", MAX_LINE_BYTES >> 20)),
            Err(cause) => read_error(cause),
        };
        reader = None;
        Some(Err(error))
    }))
}

/// The format that the start of a file shows, and the game that it belongs to.
fn own_format<Start: ?Sized, Reader>(
    formats: fn(&Definition) -> &'static [OwnFormat<Start, Reader>],
    start: &Start,
) -> Option<(&'static Definition, &'static OwnFormat<Start, Reader>)> {
    let mut all = GAMES.iter().flat_map(|&game| formats(game).iter().map(move |own| (game, own)));
    all.find(|(_, format)| (format.is_shown_by)(start))
}

fn require(game: &dyn Game, owner: &Definition, format: &str) -> Result<()> {
    let (name, own) = (game.name(), owner.names[0]);
    if !owner.is_named(&name) {
        refuse!("this looks like {format}, which holds {own}, not {name}; use `--game {own}`");
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Layout {
    Own((&'static Definition, &'static OwnFormat<str, TextReading>)),
    Pgn,
    Positions,
}

fn read_text(mut lines: Lines, game: &dyn Game) -> Result<Readings> {
    let (layout, head) = find_layout(&mut lines)?;
    let lines: Lines = Box::new(head.into_iter().map(Ok).chain(lines));
    let game = dyn_clone::clone_box(game);
    let definition = registry::definition(&game.name());
    match (layout, definition.replay_pgn) {
        (Some(Layout::Own((owner, format))), _) => {
            require(&*game, owner, format.name)?;
            (format.read)(lines, game)
        }
        (Some(Layout::Positions), _) | (None, None) => Ok(positions::read(lines, game)),
        (_, Some(replay)) => Ok(replay(pgn::Games::new(lines, definition.leading_move), game)),
        (_, None) => refuse!(
            "this looks like PGN; give --game one of {}",
            registry::listed(|game| game.replay_pgn.is_some())
        ),
    }
}

/// The layout that the first telling line shows, and the lines taken to find it.
fn find_layout(lines: &mut Lines) -> Result<(Option<Layout>, Vec<String>)> {
    let (mut layout, mut head, mut bytes) = (None, Vec::new(), 0);
    for line in lines {
        let line = line?;
        let shown = layout_shown_by(line.trim());
        bytes += line.len() + 1;
        head.push(line);
        layout = shown.or(layout);
        // A position may also be the start of a numbered game that follows it.
        if shown.is_some_and(|shown| !matches!(shown, Layout::Positions))
            || bytes > LOOK_AHEAD_BYTES
        {
            break;
        }
    }
    Ok((layout, head))
}

fn layout_shown_by(line: &str) -> Option<Layout> {
    if positions::is_comment(line) {
        None
    } else if let Some(own) = own_format(|game| game.text_formats, line) {
        Some(Layout::Own(own))
    } else if pgn::is_tag_line(line)
        || GAMES.iter().any(|game| pgn::starts_with_first_move(line, game.leading_move))
    {
        Some(Layout::Pgn)
    } else {
        positions::is_entry(line).then_some(Layout::Positions)
    }
}

/// A record in a format of choice or else its game's usual one. Several can share a file.
pub fn to_text(record: &Record, format: Option<Format>) -> Result<String> {
    let name = record.start.name();
    let Definition { usual_format, write_record, .. } = *registry::definition(&name);
    let text = match format.unwrap_or(usual_format) {
        Format::Fen => Some(record.end().position_text() + "\n"),
        format => write_record(record, format),
    };
    let usual = || format!("{usual_format:?}").to_lowercase();
    text.ok_or_else(|| {
        Error::input(format!("that format is for other games, not {name}; use `{}`", usual()))
    })
}
