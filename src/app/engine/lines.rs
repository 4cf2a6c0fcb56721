//! The lines that an engine reads and writes.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read, Write};

use crate::base::error::{Error, Result};

/// Room for a game of 200,000 moves.
const LONGEST_LINE: u64 = 1 << 20;

/// The input's lines, until it ends or fails. Bytes that are not UTF-8 are replaced.
pub fn read() -> impl Iterator<Item = Result<String>> {
    let mut input = BufReader::new(std::io::stdin());
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
        if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n').ok()?;
            return Some(Err(Error::input(format!("ignored a line of over {LONGEST_LINE} bytes"))));
        }
        let line = String::from_utf8_lossy(&line);
        (length > 0).then(|| Ok(line.trim_start_matches('\u{feff}').trim().to_owned()))
    })
}

/// Writes exactly one line, whatever users' text it quotes. If the other program has stopped
/// listening, the engine ends here, since it has nothing to save.
pub fn say(line: impl Display) {
    let line = line.to_string().replace(char::is_control, " ") + "\n";
    let mut output = std::io::stdout();
    if output.write_all(line.as_bytes()).and_then(|()| output.flush()).is_err() {
        std::process::exit(0);
    }
}
