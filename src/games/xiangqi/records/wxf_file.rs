//! The World Xiangqi Federation's text file: `KEY value` lines, then `START{ moves }END`.

use crate::games::records::Lines;

/// Whether a line is one that only this format has.
pub fn has_keyword(line: &str) -> bool {
    let bare = line.replace(char::is_whitespace, "").to_ascii_uppercase();
    bare == "FORMATWXF" || bare.starts_with("START{")
}

/// Rewrites the file as PGN, line for line.
pub fn as_pgn(lines: Lines) -> Lines {
    let mut in_moves = false;
    Box::new(lines.map(move |line| {
        let line = line?;
        let mut text = line.trim();
        if let Some((keyword, rest)) = text.split_once('{')
            && keyword.trim_end().eq_ignore_ascii_case("START")
        {
            (in_moves, text) = (true, rest);
        }
        if !in_moves {
            return Ok(header_as_tag(text).unwrap_or_default());
        }
        let end = text.rsplit_once('}').filter(|(_, rest)| rest.trim().eq_ignore_ascii_case("END"));
        in_moves = end.is_none();
        Ok(end.map_or_else(|| text.to_owned(), |(moves, _)| format!("{moves} *")))
    }))
}

fn header_as_tag(line: &str) -> Option<String> {
    let (key, value) = line.split_once([' ', '\t', '{']).unwrap_or((line, ""));
    // Ratings and clocks follow a player's name after semicolons.
    let value = value.split(';').next().unwrap_or_default().trim();
    let (name, value) = match key.to_ascii_uppercase().as_str() {
        "RED" => ("Red", value),
        "BLACK" => ("Black", value),
        "EVENT" => ("Event", value),
        "DATE" => ("Date", value),
        "SITE" | "PLACE" => ("Site", value),
        "ROUND" => ("Round", value),
        "RESULT" => ("Result", value),
        "FEN" => ("FEN", value),
        // Passed on to be refused, lest the moves be played from the usual start.
        "POSITION" => ("FEN", "a POSITION block, which is not supported; give a FEN line"),
        _ => return None,
    };
    Some(format!("[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\"")))
}
