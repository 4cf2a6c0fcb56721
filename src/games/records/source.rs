//! Telling which format a file is in, by its content, and handing it to the right reader.

use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use super::xiangqi::{self, dhtml, wxf_file, xqf};
use super::{Lines, Readings, championship, pgn, positions, replay};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{self, TextEncoding, TextReader};
use crate::games::Game;
use crate::games::dots::Grid;

const MAX_LINE_BYTES: u64 = 64 << 20;
/// How much of a text may be held back while looking for a line that shows its format.
const LOOK_AHEAD_BYTES: usize = 1 << 20;
const SIGNATURE_BYTES: u64 = 16;

/// Like [`super::read`], with warnings and a choice of encoding.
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
        let records = super::read(path, &*games[index]);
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
    refuse_by_signature(&signature)?;
    let is_xqf = xqf::has_signature(&signature);
    let source = Cursor::new(signature).chain(source);
    let readings = if is_xqf {
        xiangqi::require(game, "XQF")?;
        Box::new(std::iter::once(xqf::read(source, game, encoding)))
    } else {
        read_text(lines(TextReader::new(source, encoding)?), game)?
    };
    let mut readings = readings.peekable();
    if readings.peek().is_none() {
        refuse!("there is no game or position of {} in it", game.name());
    }
    Ok(Box::new(readings))
}

fn refuse_by_signature(signature: &[u8]) -> Result<()> {
    match signature {
        _ if signature.starts_with(b"CCBridge Record") => Err(unsupported("CBR")),
        _ if signature.starts_with(b"CCBridge") => Err(unsupported("CBL")),
        _ => Ok(()),
    }
}

fn unsupported(format: &str) -> Error {
    Error::input(format!(
        "the {format} format is not supported; export it from CCBridge as PGN or XQF"
    ))
}

pub(super) fn read_error(cause: std::io::Error) -> Error {
    Error::input(format!("cannot read: {cause}"))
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

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Cbf,
    Championship,
    Dhtml,
    Pgn,
    Positions,
    Wxf,
}

fn read_text(mut lines: Lines, game: &dyn Game) -> Result<Readings> {
    let (layout, head) = find_layout(&mut lines)?;
    let lines: Lines = Box::new(head.into_iter().map(Ok).chain(lines));
    let game = dyn_clone::clone_box(game);
    let grid = Grid::of(&*game);
    Ok(match (layout, grid) {
        (Some(Layout::Cbf), _) => return Err(unsupported("CBF")),
        (Some(Layout::Championship), Some(_)) => championship::read(lines, game),
        (Some(Layout::Championship), None) => {
            refuse!("this looks like a record of Dots and Boxes; use `--game dots`")
        }
        (Some(Layout::Dhtml), _) => {
            xiangqi::require(&*game, "DhtmlXQ")?;
            dhtml::read(lines, game)
        }
        (Some(Layout::Wxf), _) => {
            xiangqi::require(&*game, "WXF")?;
            replay::drafts(pgn::Games::new(wxf_file::as_pgn(lines)), game)
        }
        (Some(Layout::Positions), _) | (None, Some(_)) => positions::read(lines, game),
        (Some(Layout::Pgn), Some(_)) => {
            refuse!("this looks like PGN; use `--game xiangqi` or `--game chess`")
        }
        (Some(Layout::Pgn) | None, None) => replay::drafts(pgn::Games::new(lines), game),
    })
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
        if shown.is_some_and(|shown| shown != Layout::Positions) || bytes > LOOK_AHEAD_BYTES {
            break;
        }
    }
    Ok((layout, head))
}

fn layout_shown_by(line: &str) -> Option<Layout> {
    if positions::is_comment(line) {
        None
    } else if line.contains("<ChineseChessRecord") {
        Some(Layout::Cbf)
    } else if dhtml::has_tag(line) {
        Some(Layout::Dhtml)
    } else if championship::has_key(line) {
        Some(Layout::Championship)
    } else if wxf_file::has_keyword(line) {
        Some(Layout::Wxf)
    } else if pgn::is_tag_line(line) || pgn::starts_with_first_move(line) {
        Some(Layout::Pgn)
    } else {
        positions::is_entry(line).then_some(Layout::Positions)
    }
}
