//! The words of a move list.

use crate::games::records::result_named;

/// Splits a move that needs no space after it from the start of a text.
pub type LeadingMove = fn(&str) -> Option<(String, &str)>;

#[derive(Debug, PartialEq)]
pub enum Word {
    Number(usize),
    Move(String),
    Result(&'static str),
    /// Punctuation, or a judgement such as `!?` or `$3`.
    Ornament,
}

/// Replaces full-width letters, digits and signs by plain ones.
pub fn fold_width(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let fold = |c| match c {
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET).unwrap_or(c),
        '–' | '—' | '−' => '-',
        '。' => '.',
        '\u{feff}' | '\u{1a}' | '\0' => ' ',
        _ => c,
    };
    text.chars().map(fold).collect()
}

/// Whether a line starts as the first line of a numbered move list does.
pub fn starts_with_first_move(line: &str, leading: LeadingMove) -> bool {
    let line = fold_width(line);
    let (word, rest) = next(line.trim_start(), leading);
    word == Word::Number(1) && holds_a_move(rest, leading)
}

/// Whether any word has the shape of a move, which tells a move list from a title.
pub fn holds_a_move(mut text: &str, leading: LeadingMove) -> bool {
    while !text.trim_start().is_empty() {
        let (word, rest) = next(text.trim_start(), leading);
        if matches!(word, Word::Move(text) if has_move_shape(&text, leading)) {
            return true;
        }
        text = rest;
    }
    false
}

fn has_move_shape(word: &str, leading: LeadingMove) -> bool {
    let in_a_move = |c: char| c.is_ascii_digit() || "abcdefghiknprxABCDEFGHIKNPQR+-=.#".contains(c);
    let word = word.trim_end_matches(['+', '#']);
    let latin = (2..=8).contains(&word.len())
        && word.chars().all(in_a_move)
        && word.contains(char::is_alphabetic)
        && word.ends_with(|c: char| c.is_ascii_digit());
    latin || leading(word).is_some()
}

/// Takes a word, and at least one character, from a text that does not start with a space.
pub fn next(text: &str, leading: LeadingMove) -> (Word, &str) {
    if let Some((written, rest)) = leading(text) {
        return (Word::Move(written), rest);
    }
    let ends_word = |c: char| c.is_whitespace() || "{}()[;,、!?$".contains(c);
    let first = text.chars().next().map_or(0, char::len_utf8);
    let end = text[first..].find(ends_word).map_or(text.len(), |end| first + end);
    let (word, rest) = text.split_at(end);
    if let Some(result) = result_named(word) {
        return (Word::Result(result), rest);
    }
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if let Ok(number) = word[..word.len() - after_digits.len()].parse()
        && (after_digits.is_empty() || after_digits.starts_with(['.', ':', '…']))
        && !is_numbered_pawn_move(word)
    {
        let after_number = after_digits.trim_start_matches(['.', ':', '…']);
        return (Word::Number(number), &text[end - after_number.len()..]);
    }
    if word.starts_with(['!', '?', ',', '、', '…']) || word.starts_with("..") {
        return (Word::Ornament, text[first..].trim_start_matches('.'));
    }
    if word.starts_with('$') || word == "e.p." || !word.contains(char::is_alphanumeric) {
        return (Word::Ornament, rest);
    }
    (Word::Move(word.trim_end_matches('*').to_owned()), rest)
}

/// WXF's `25.4` moves the second pawn on file 5.
fn is_numbered_pawn_move(word: &str) -> bool {
    matches!(word.as_bytes(), [b'1'..=b'5', b'1'..=b'9', b'.', b'1'..=b'9'])
}
