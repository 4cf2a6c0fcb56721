//! The words of a move list.

use super::result_named;

/// Signs that judge a move, or merely stand between two.
const SIGNS: &str = ",、!?$±∓⩲⩱∞";

/// How a game's moves look in a text.
#[derive(Clone, Copy)]
pub struct Spelling {
    /// Splits a move that needs no space after it from the start of a text.
    pub leading_move: fn(&str) -> Option<(String, &str)>,
    /// Whether a word is in one of the game's notations. If absent, any word may be a move.
    pub is_move: Option<fn(&str) -> bool>,
}

#[derive(Debug, PartialEq)]
pub enum Word {
    Number(usize),
    Move(String),
    Result(&'static str),
    /// Punctuation, or a judgement such as `!?` or `$3`.
    Ornament,
}

/// Replaces full-width letters, digits and signs by plain ones, and figurines by letters.
pub fn fold_width(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let fold = |c| match c {
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET).unwrap_or(c),
        '♔'..='♟' => b"KQRBNP"[(c as usize - '♔' as usize) % 6].into(),
        '–' | '—' | '−' => '-',
        '“' | '”' => '"',
        '。' => '.',
        '\0' => ' ',
        _ => c,
    };
    text.chars().map(fold).collect()
}

/// Whether a word is a move in plain notation, such as `h2e2`, `e7e8q` or `a2h`.
pub fn is_plain_move(word: &str) -> bool {
    match word.to_ascii_lowercase().replace("10", "9").as_bytes() {
        [b'a'..=b'i', b'0'..=b'9', b'a'..=b'i', b'0'..=b'9', promotion @ ..] => promotion.len() < 2,
        [b'a'..=b'z', row @ .., b'h' | b'v'] => {
            !row.is_empty() && row.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

impl Default for Spelling {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Spelling {
    pub const PLAIN: Self = Self { leading_move: |_| None, is_move: None };

    fn knows(self, word: &Word) -> bool {
        matches!(word, Word::Move(text)
            if is_plain_move(text) || self.is_move.is_some_and(|is_move| is_move(text)))
    }

    /// Whether a word is a move, or might be a mistyped one.
    pub fn has_move_shape(self, word: &Word) -> bool {
        let Word::Move(text) = word else { return false };
        let in_a_move = |c: char| "0123456789abcdefghiknprxABCDEFGHIKNPQR+-=.#".contains(c);
        let latin = (2..=8).contains(&text.len())
            && text.chars().all(in_a_move)
            && text.contains(char::is_alphabetic)
            && text.ends_with(|c: char| c.is_ascii_digit());
        latin || self.knows(word)
    }

    pub fn words(self, mut text: &str) -> impl Iterator<Item = Word> {
        let next = move || {
            let (word, rest) = self.next(Some(text.trim_start()).filter(|text| !text.is_empty())?);
            text = rest;
            Some(word)
        };
        std::iter::from_fn(next).filter(|word| *word != Word::Ornament)
    }

    /// Whether a line starts as the first line of a numbered move list does.
    pub fn starts_with_first_move(self, line: &str) -> bool {
        let line = fold_width(line);
        let mut words = self.words(&line);
        words.next() == Some(Word::Number(1)) && words.any(|word| self.has_move_shape(&word))
    }

    pub fn starts_with_move(self, text: &str) -> bool {
        let first = self.words(text).find(|word| !matches!(word, Word::Number(_)));
        first.is_some_and(|word| self.knows(&word))
    }

    pub fn has_numbered_move(self, text: &str) -> bool {
        let mut pairs = self.words(text).zip(self.words(text).skip(1));
        pairs.any(|(number, word)| matches!(number, Word::Number(_)) && self.knows(&word))
    }

    /// Whether at least half of the words are moves, as in a mistyped list but not in a title.
    pub fn is_mostly_moves(self, text: &str) -> bool {
        let words = self.words(text).filter(|word| matches!(word, Word::Move(_)));
        let (moves, others): (Vec<_>, Vec<_>) = words.partition(|word| self.knows(word));
        moves.len() >= others.len().max(1)
    }

    /// Takes a word, and at least one character, from a text that does not start with a space.
    pub fn next(self, text: &str) -> (Word, &str) {
        if let Some((written, rest)) = (self.leading_move)(text) {
            return (Word::Move(written), rest);
        }
        if let Some(glyph) = text.strip_prefix('$') {
            return (Word::Ornament, glyph.trim_start_matches(|c: char| c.is_ascii_digit()));
        }
        let ends_word = |c: char| c.is_whitespace() || "{}()[;".contains(c) || SIGNS.contains(c);
        let first = text.chars().next().map_or(0, char::len_utf8);
        let spaced = ["1 - 0", "0 - 1", "1/2 - 1/2", "½ - ½", "1 : 0", "0 : 1"];
        let least =
            spaced.iter().find(|result| text.starts_with(*result)).map_or(first, |r| r.len());
        let end = text[least..].find(ends_word).map_or(text.len(), |end| least + end);
        let (word, rest) = text.split_at(end);
        if let Some(result) = result_named(&word.replace(' ', "")) {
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
        if word.starts_with(|c| c == '…' || SIGNS.contains(c)) || word.starts_with("..") {
            return (Word::Ornament, text[first..].trim_start_matches('.'));
        }
        // `--` passes the turn, and so cannot be skipped.
        if word == "e.p." || (word != "--" && !word.contains(char::is_alphanumeric)) {
            return (Word::Ornament, rest);
        }
        // Signs after a move only judge it, as in `c4+=`.
        let bare = word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '.');
        (Word::Move(if bare.is_empty() { word } else { bare }.to_owned()), rest)
    }
}

/// WXF's `25.4` moves the second pawn on file 5.
fn is_numbered_pawn_move(word: &str) -> bool {
    matches!(word.as_bytes(), [b'1'..=b'5', b'1'..=b'9', b'.', b'1'..=b'9'])
}
