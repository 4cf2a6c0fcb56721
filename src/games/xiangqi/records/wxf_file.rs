//! The World Xiangqi Federation's text file: `KEY value` lines, then `START{ moves }END`.

use super::placement;
use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;
use crate::games::records::pgn::tag_text;
use crate::games::records::{Lines, MAX_TAG_BYTES, SETUP_TAG, starts_with_board};
use crate::games::xiangqi::Square;

/// Whether a line is one that only this format has.
pub fn has_keyword(line: &str) -> bool {
    let bare = line.replace(char::is_whitespace, "").to_ascii_uppercase();
    bare == "FORMATWXF" || bare.starts_with("START{")
}

enum Part {
    Header,
    /// The text so far of a POSITION or SETUP block.
    Block(String),
    /// After START, before its brace.
    Start,
    Moves,
}

/// Rewrites the file as PGN, line for line.
pub fn as_pgn(lines: Lines) -> Lines {
    let mut part = Part::Header;
    Box::new(lines.map(move |line| Ok(rewritten(line?.trim(), &mut part))))
}

fn rewritten(line: &str, part: &mut Part) -> String {
    let (key, value) = line.split_at(line.find([' ', '\t', '{', ':']).unwrap_or(line.len()));
    let (key, value) = (key.to_ascii_uppercase(), value.trim_start_matches(':').trim());
    let (next, text) = match (std::mem::replace(part, Part::Header), key.as_str()) {
        (Part::Header, "START") => (Part::Start, value),
        (Part::Header, "POSITION" | "SETUP") => (Part::Block(String::new()), value),
        // Moves are passed on even where START is missing.
        (Part::Header, _) if line.starts_with(|c: char| c.is_ascii_digit()) => return line.into(),
        (Part::Header, _) => return header_as_tag(&key, value).unwrap_or_default(),
        (Part::Block(block), "START") => {
            return tag_text(SETUP_TAG, &block) + &rewritten(line, part);
        }
        (Part::Block(block), _) => {
            let (text, after) = line.split_once('}').unzip();
            let block = format!("{block} {}", text.unwrap_or(line));
            if after.is_none() && !starts_with_board(line) && block.len() < MAX_TAG_BYTES {
                *part = Part::Block(block);
                return String::new();
            }
            let rest = after.unwrap_or_default().trim();
            return tag_text(SETUP_TAG, &block) + &rewritten(rest, part);
        }
        (Part::Start, _) if line.is_empty() => {
            *part = Part::Start;
            return String::new();
        }
        (Part::Start, _) => (Part::Moves, line.strip_prefix('{').unwrap_or(line)),
        (Part::Moves, _) => {
            let end =
                line.rsplit_once('}').filter(|(_, end)| end.trim().eq_ignore_ascii_case("END"));
            if end.is_none() {
                *part = Part::Moves;
            }
            return end.map_or_else(|| line.to_owned(), |(moves, _)| format!("{moves} *"));
        }
    };
    *part = next;
    rewritten(text, part)
}

/// Reads a set-up position: a FEN, ten rows of nine points, or pieces such as `Ke0`. Red's letters
/// are capitals, unless each side's pieces follow RED or BLACK. Elsewhere those name the mover.
pub fn block_as_fen(block: &str) -> Result<String> {
    let is_gap = |c: char| c.is_whitespace() || "{,;:".contains(c);
    let words: Vec<_> = block.split(is_gap).filter(|word| !word.is_empty()).collect();
    let is_red =
        |word: &str| ["BLACK", "RED"].iter().position(|side| side.eq_ignore_ascii_case(word));
    let piece = |word: &str| match *word.as_bytes() {
        [letter, file, rank @ b'0'..=b'9'] if letter.is_ascii_alphabetic() => {
            Some((Square::new(file.to_ascii_lowercase().checked_sub(b'a')?, rank - b'0')?, letter))
        }
        _ => None,
    };
    let heading =
        |i: usize| is_red(words[i]).filter(|_| words.get(i + 1).and_then(|w| piece(w)).is_some());
    let has_headings =
        [0, 1].iter().all(|&side| (0..words.len()).any(|i| heading(i) == Some(side)));
    let (mut pieces, mut diagram, mut owner, mut mover, mut number) =
        (Vec::new(), Vec::new(), None, 1, 1);
    for (index, &word) in words.iter().enumerate() {
        if starts_with_board(word) {
            return Ok(words[index..].join(" "));
        } else if has_headings && heading(index).is_some() {
            owner = heading(index);
        } else if let Some(side) = is_red(word) {
            mover = side;
        } else if let Some((point, letter)) = piece(word) {
            let cases = [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()];
            pieces.push((point, owner.map_or(letter, |side| cases[side])));
        } else if let Ok(stated) = word.parse::<u16>() {
            number = stated;
        } else if matches!(word.len(), 1 | 9) && word.is_ascii() {
            diagram.extend(word.bytes());
        } else if !["MOVE", "TO", "FEN", "END"].contains(&&*word.to_ascii_uppercase()) {
            refuse!("`{}` in the POSITION block is not a piece such as `Ke0`", excerpt(word));
        }
    }
    if diagram.len() != 90 && (pieces.is_empty() || !diagram.is_empty()) {
        refuse!("the POSITION block needs a FEN, 10 rows of 9 points, or pieces such as `Ke0`");
    }
    let drawn = diagram.into_iter().zip(0..).filter(|(sign, _)| !b".+-_*".contains(sign));
    pieces.extend(drawn.filter_map(|(letter, i)| Some((Square::new(i % 9, 9 - i / 9)?, letter))));
    Ok(format!("{} {} - - 0 {number}", placement::board(pieces)?, ["b", "w"][mover]))
}

fn header_as_tag(key: &str, value: &str) -> Option<String> {
    // Ratings and clocks follow a player's name after semicolons.
    let value = value.split(';').next().unwrap_or_default().trim();
    let name = ["Red", "Black", "Event", "Date", "Site", "Round", "Result", "FEN"]
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(if key == "PLACE" { "Site" } else { key }))?;
    Some(tag_text(name, value))
}
