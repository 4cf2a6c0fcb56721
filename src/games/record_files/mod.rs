//! Telling a file's format and game by its content, and handing it to the right reader.

mod evidence;
#[cfg(test)]
mod tests;

use std::io::{BufRead, Cursor, Read};
use std::path::{Path, PathBuf};

use super::definition::{BinaryReading, Definition, OwnFormat, TextReading};
use super::records::pgn::{self, Drafts, Splitter};
use super::records::replay::game_place;
use super::records::{Format, Lines, Readings, Record, entry, positions};
use super::registry::{self, GAMES};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{self, TextEncoding, read_error, text_reader};
use crate::games::Game;

const MAX_LINE_BYTES: u64 = 64 << 20;
/// How much of a text may be held back while looking for a line that shows its format.
const LOOK_AHEAD_BYTES: usize = 1 << 20;
/// How much of a text is enough to show its game.
const SAMPLE_BYTES: usize = 16 << 10;
const SIGNATURE_BYTES: u64 = 16;

/// A file of records whose format has been found. Nothing is read twice, so it may be a pipe.
pub struct Source {
    path: Option<PathBuf>,
    content: Content,
}

type Owned<Start, Reader> = (&'static Definition, &'static OwnFormat<Start, Reader>);

enum Content {
    Binary(Owned<[u8], BinaryReading>, Box<dyn Read>, Option<TextEncoding>),
    /// The lines that were looked at, and the rest.
    Text(Layout, Vec<String>, Lines),
}

impl Source {
    pub fn open(path: &Path, encoding: Option<TextEncoding>) -> Result<Self> {
        let source = Self::new(files::open(path)?, encoding).map_err(|e| e.in_file(path))?;
        Ok(Self { path: Some(path.to_owned()), ..source })
    }

    pub fn new(
        mut bytes: impl Read + Send + 'static,
        encoding: Option<TextEncoding>,
    ) -> Result<Self> {
        let mut signature = Vec::new();
        bytes.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut signature).map_err(read_error)?;
        let binary = own_format(|game| game.binary_formats, &signature[..]);
        let bytes = Cursor::new(signature).chain(bytes);
        let content = match binary {
            Some(format) => Content::Binary(format, Box::new(bytes), encoding),
            None => {
                let mut lines = lines(text_reader(bytes, encoding)?);
                let (layout, head) = find_layout(&mut lines)?;
                Content::Text(layout, head, lines)
            }
        };
        Ok(Self { path: None, content })
    }

    /// The name of the game that the records hold. Where they leave a choice, that is `expected`.
    pub fn game(&self, expected: Option<&dyn Game>) -> Result<String> {
        let name = match &self.content {
            Content::Binary((owner, _), ..) => Ok(owner.names[0].into()),
            Content::Text(Layout::Own((owner, _)), head, _) => {
                Ok((owner.name_in_text)(&head.join("\n")).unwrap_or(owner.names[0].into()))
            }
            Content::Text(layout, head, _) => evidence::likeliest_game(expected, |game| {
                layout.drafts(Box::new(head.clone().into_iter().map(Ok)), game)
            }),
        };
        name.map_err(|error| in_file(error, &self.path))
    }

    /// Streams the games or positions of a file in any supported format, FEN and EPD lists included.
    /// A bad game is an `Err` item that names file, game and move, and the rest follow it.
    ///
    /// Real games may go on after a repetition at which the rules would end them.
    ///
    /// There is always at least one item, if only an error. The first item says so if the file
    /// looks like another game's.
    pub fn read(self, game: &dyn Game) -> Result<Readings> {
        let own = registry::find(&game.name());
        let likelier =
            own.and_then(|own| self.game(Some(game)).ok().filter(|name| !own.is_named(name)));
        let mut hint =
            likelier.map(|name| format!("the file looks like {name}; use `--game {name}`"));
        let Self { path, content } = self;
        let mut readings = content.read(game).map_err(|error| in_file(error, &path))?.peekable();
        if readings.peek().is_none() {
            let none = format!("there is no game or position of {} in it", game.name());
            return Err(in_file(Error::input(none), &path));
        }
        Ok(Box::new(readings.map(move |reading| {
            let hint = hint.take();
            let mut reading = reading.map_err(|error| match &hint {
                Some(hint) => in_file(Error::input(format!("{error}; {hint}")), &path),
                None => in_file(error, &path),
            })?;
            reading.warnings.extend(hint);
            for (warning, path) in reading.warnings.iter_mut().zip(path.iter().cycle()) {
                *warning = format!("{}: {warning}", path.display());
            }
            Ok(reading)
        })))
    }
}

fn in_file(error: Error, path: &Option<PathBuf>) -> Error {
    path.iter().fold(error, |error, path| error.in_file(path))
}

impl Content {
    fn read(self, game: &dyn Game) -> Result<Readings> {
        let (layout, lines): (_, Lines) = match self {
            Self::Binary((owner, format), mut bytes, encoding) => {
                require(game, owner, format.name)?;
                return Ok(Box::new(std::iter::once((format.read)(&mut bytes, game, encoding))));
            }
            Self::Text(layout, head, rest) => {
                (layout, Box::new(head.into_iter().map(Ok).chain(rest)))
            }
        };
        let place = match layout {
            Layout::Own((owner, format)) => {
                require(game, owner, format.name)?;
                return (format.read)(lines, dyn_clone::clone_box(game));
            }
            Layout::Positions => |_, line| format!("line {line}"),
            Layout::Pgn => game_place,
        };
        let notation = &registry::definition(&game.name()).notation;
        Ok(notation.replay(layout.drafts(lines, game), dyn_clone::clone_box(game), place))
    }
}

/// The lines of a text, without their ends. Nothing follows an error.
fn lines(reader: impl BufRead + 'static) -> Lines {
    let mut reader = Some(reader);
    Box::new(std::iter::from_fn(move || {
        let mut line = Vec::new();
        let error = match reader.as_mut()?.take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => return None,
            Ok(length) if (length as u64) < MAX_LINE_BYTES => {
                // Files that were joined have byte order marks inside.
                let line = String::from_utf8_lossy(line.trim_ascii_end());
                return Some(Ok(line.replace('\u{feff}', "")));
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
) -> Option<Owned<Start, Reader>> {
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
    Own(Owned<str, TextReading>),
    Pgn,
    Positions,
}

impl Layout {
    fn drafts(self, lines: Lines, game: &dyn Game) -> Drafts {
        let notation = &registry::definition(&game.name()).notation;
        match self {
            Self::Positions => positions::drafts(lines, dyn_clone::clone_box(game), notation),
            _ => pgn::split(lines, notation.spelling, Splitter::take_line),
        }
    }
}

/// The layout that a text's first lines show, and those lines.
fn find_layout(lines: &mut Lines) -> Result<(Layout, Vec<String>)> {
    let (mut layout, mut head, mut bytes) = (None, Vec::new(), 0);
    // Only a tag or a game's own format settles the layout. A position may turn out to start a
    // numbered game, and moves may be part of a web page around a record.
    let mut settled_at = None;
    for line in lines {
        let line = line?;
        let text = line.trim();
        if settled_at.is_none() && !positions::is_comment(text) {
            let own = own_format(|game| game.text_formats, text).map(Layout::Own);
            let is_numbered = || {
                GAMES.iter().any(|game| game.notation.spelling.starts_with_first_move(text))
                    && !entry::starts_with_position(text)
            };
            if own.is_some() || pgn::is_tag_line(text) {
                (layout, settled_at) = (own.or(Some(Layout::Pgn)), Some(bytes));
            } else if !matches!(layout, Some(Layout::Pgn)) && is_numbered() {
                layout = Some(Layout::Pgn);
            } else if layout.is_none() && positions::is_entry(text) {
                layout = Some(Layout::Positions);
            }
        }
        bytes += line.len() + 1;
        head.push(line);
        if bytes > settled_at.map_or(LOOK_AHEAD_BYTES, |start| start + SAMPLE_BYTES) {
            break;
        }
    }
    Ok((layout.unwrap_or(Layout::Pgn), head))
}

/// A record as text, in the given format or its game's usual one. Such texts can be joined.
pub fn to_text(record: &Record, format: Option<Format>) -> Result<String> {
    let name = record.start.name();
    let Definition { usual_format, write_record, .. } = *registry::definition(&name);
    let text = match format.unwrap_or(usual_format) {
        Format::Fen => Some(record.end().position_text() + "\n"),
        Format::Epd => Some(positions::epd(record)),
        format => write_record(record, format),
    };
    let usual = || format!("{usual_format:?}").to_lowercase();
    text.ok_or_else(|| {
        Error::input(format!("that format is for other games, not {name}; use `{}`", usual()))
    })
}
