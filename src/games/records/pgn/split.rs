//! Cuts a stream of lines into games, dropping comments and variations.

use std::collections::VecDeque;

use super::{Draft, Drafts, WrittenMove, tags};
use crate::base::error::Result;
use crate::base::files::excerpt;
use crate::games::records::entry::{self, Entry};
use crate::games::records::words::{Spelling, Word, fold_width};
use crate::games::records::{
    EXPECTED_TAG, Lines, MAX_PLIES, MAX_TAG_BYTES, MAX_TAGS, result_named, tag,
};

const MOST_WARNINGS: usize = 10;

/// Tags that a game has once, so that a second one starts the next game.
const LEADING_TAGS: [&str; 3] = ["Event", "Game", "FEN"];

/// The games of a text, one at a time. `take_line` is [`Splitter::take_line`] for PGN.
pub fn split(
    mut lines: Lines,
    spelling: Spelling,
    mut take_line: impl FnMut(&mut Splitter, &str) + 'static,
) -> Drafts {
    let mut games = Splitter::new(spelling);
    Box::new(std::iter::from_fn(move || {
        // A finished game is held back until the next one opens, since a stray result after it
        // earns it a warning.
        while games.ready.len() <= usize::from(games.is_between_games()) {
            match lines.next() {
                Some(Ok(line)) => take_line(&mut games, line.trim()),
                Some(Err(error)) => {
                    // Whatever was read of the current game may lack its end.
                    let ready = std::mem::take(&mut games.ready);
                    games = Splitter { ready, ..Splitter::new(spelling) };
                    games.ready.push_back(Err(error));
                }
                None => {
                    games.close_game();
                    break;
                }
            }
            games.line += 1;
        }
        games.ready.pop_front()
    }))
}

#[derive(Default)]
pub struct Splitter {
    spelling: Spelling,
    line: usize,
    ready: VecDeque<Result<Draft>>,
    pub draft: Draft,
    /// The kinds of doubt already reported, since a list may give cause on every line.
    reported: Vec<&'static str>,
    /// Whether a move number or a move of the current game has been seen.
    in_moves: bool,
    /// Whether the last tag's value goes on in the next line.
    in_tag: bool,
    /// The line on which the open comment began.
    comment: Option<usize>,
    variation_depth: usize,
    variation_line: usize,
}

impl Splitter {
    pub fn new(spelling: Spelling) -> Self {
        Self { spelling, line: 1, ..Self::default() }
    }

    fn is_between_games(&self) -> bool {
        self.draft.line == 0
    }

    fn open_game(&mut self) -> &mut Draft {
        if self.is_between_games() {
            self.draft.line = self.line;
        }
        &mut self.draft
    }

    pub fn close_game(&mut self) {
        self.abandon_tag();
        if let Some(line) = self.comment.take() {
            self.spoil(format!("the comment that opens on line {line} lacks its `}}`"));
        }
        if std::mem::take(&mut self.variation_depth) > 0 {
            let line = self.variation_line;
            self.spoil(format!("the variation that opens on line {line} lacks its `)`"));
        }
        self.in_moves = false;
        if !self.is_between_games() {
            self.ready.push_back(Ok(std::mem::take(&mut self.draft)));
        }
    }

    fn spoil(&mut self, flaw: String) {
        self.open_game().flaw.get_or_insert(flaw);
    }

    fn warn(&mut self, warning: String) {
        if self.draft.warnings.len() < MOST_WARNINGS {
            self.draft.warnings.push(warning);
        }
    }

    fn abandon_tag(&mut self) {
        if std::mem::take(&mut self.in_tag)
            && let Some((name, value)) = self.draft.tags.last()
        {
            self.warn(format!("the {name} tag lacks its `\"]`, and took in `{}`", excerpt(value)));
        }
    }

    pub fn take_line(&mut self, line: &str) {
        let is_tag = tags::is_tag_line(line);
        if self.in_tag && !is_tag && !self.spelling.starts_with_first_move(line) {
            let (more, rest) = tags::quoted_value(line);
            if let Some((_, value)) = self.draft.tags.last_mut()
                && value.len() < MAX_TAG_BYTES
            {
                value.extend([" ", &more]);
            }
            self.in_tag = rest.is_none();
            return self.take_text(rest.unwrap_or_default().trim_start());
        }
        self.abandon_tag();
        if self.comment.is_some() {
            // One lost brace must not swallow all the games that follow.
            let starts_game = is_tag && tags::parse(line).is_some_and(|tag| is_leading(tag.name));
            if starts_game {
                self.close_game();
            }
        } else if line.starts_with(['%', '#']) || line.starts_with("//") {
            return;
        } else if self.in_moves && self.variation_depth == 0 && line.starts_with("=====") {
            return self.close_game();
        }
        self.take_text(line);
    }

    fn take_text(&mut self, mut text: &str) {
        while self.comment.is_none()
            && (!self.in_moves || tags::is_tag_line(text))
            && let Some(tag) = tags::parse(text)
        {
            self.in_tag = tag.rest.is_none();
            text = tag.rest.unwrap_or_default().trim_start();
            self.add_tag(tag.name, tag.value);
        }
        let text = fold_width(text);
        if self.comment.is_some() || self.variation_depth > 0 || text.starts_with('{') {
            self.take_moves(&text);
        } else if entry::starts_with_position(&text) {
            if self.in_moves {
                self.close_game();
            }
            self.take_entry(entry::parse(&text, &Default::default(), self.spelling));
        } else if !self.is_between_games() || self.is_more_than_a_title(&text) {
            self.take_moves(&text);
        }
        if self.is_between_games() {
            self.draft = Draft::default();
        }
    }

    /// Outside a game, text is a title or a signature, unless it gives moves or a result.
    fn is_more_than_a_title(&mut self, text: &str) -> bool {
        let spelling = self.spelling;
        if spelling.words(text).next().is_some_and(|word| spelling.has_move_shape(&word))
            || spelling.starts_with_first_move(text)
            || spelling.has_numbered_move(text)
            || result_named(text).is_some()
        {
            return true;
        }
        // With the game open, a mistyped first move is reported.
        let is_game = spelling.is_mostly_moves(text) && spelling.words(text).count() > 2;
        if is_game {
            self.open_game();
        }
        is_game
    }

    /// Takes a line in the form of a list's entry: a position, moves or a result.
    pub fn take_entry(&mut self, Entry { position, moves, label, doubts, flaw, .. }: Entry) {
        if let Some(position) = position {
            self.add_tag("FEN", position);
        }
        if let Some(flaw) = flaw {
            self.spoil(flaw);
        }
        if let Some(label) = label {
            let name = if result_named(&label).is_some() { "Result" } else { EXPECTED_TAG };
            self.open_game().tags.push((name.into(), label));
        }
        for (word, fate) in doubts {
            if !self.reported.contains(&fate) {
                self.reported.push(fate);
                self.warn(format!("`{word}` {fate}; the same goes for later lines"));
            }
        }
        self.open_game();
        if self.spelling.is_move.is_some() {
            self.take_moves(&moves);
        } else {
            moves.split_whitespace().for_each(|mv| self.take_word(Word::Move(mv.into()), ""));
        }
    }

    fn add_tag(&mut self, name: &str, value: String) {
        if self.in_moves || (is_leading(name) && tag(&self.draft.tags, name).is_some()) {
            self.close_game();
        }
        if self.open_game().tags.len() < MAX_TAGS {
            self.draft.tags.push((name.to_owned(), value));
        } else {
            self.spoil(format!("more than {MAX_TAGS} tags"));
        }
    }

    fn take_moves(&mut self, mut text: &str) {
        loop {
            if self.comment.is_some() {
                let Some((_, rest)) = text.split_once('}') else { return };
                (self.comment, text) = (None, rest);
            }
            text = text.trim_start();
            let mut chars = text.chars();
            match chars.next() {
                None => return,
                Some(';') => {
                    let comment = chars.as_str();
                    if self.variation_depth == 0 && self.spelling.is_mostly_moves(comment) {
                        let (line, comment) = (self.line, excerpt(comment.trim()));
                        self.warn(format!("`;` on line {line} makes `{comment}` a comment"));
                    }
                    return;
                }
                Some('{') => self.comment = Some(self.line),
                Some('(') => {
                    if self.variation_depth == 0 {
                        self.variation_line = self.line;
                    }
                    self.variation_depth += 1;
                }
                Some(')') if self.variation_depth > 0 => self.variation_depth -= 1,
                Some(c @ (')' | '}')) => {
                    self.spoil(format!("the `{c}` on line {} closes nothing", self.line));
                }
                Some('[')
                    if let Some(tag) = tags::parse(text).filter(|_| tags::is_tag_line(text)) =>
                {
                    self.add_tag(tag.name, tag.value);
                    chars = tag.rest.unwrap_or_default().chars();
                }
                Some(_) => {
                    let (word, rest) = self.spelling.next(text);
                    chars = rest.chars();
                    if self.variation_depth == 0 {
                        self.take_word(word, rest);
                    }
                }
            }
            text = chars.as_str();
        }
    }

    fn take_word(&mut self, word: Word, rest: &str) {
        let line = self.line;
        match word {
            Word::Ornament => {}
            Word::Number(number) => {
                // After one move, a second `1.` only resumes the list behind a comment.
                if number == 1 && self.draft.moves.len() > 1 && !rest.trim().is_empty() {
                    self.close_game();
                }
                if self.is_between_games() {
                    self.draft.numbers.clear();
                }
                if number == 1 || !self.is_between_games() {
                    self.open_game();
                    self.in_moves = true;
                }
                if self.draft.numbers.len() <= MAX_PLIES {
                    self.draft.numbers.push((number, self.draft.moves.len()));
                }
            }
            Word::Result(result) if self.is_between_games() => {
                if let Some(Ok(last)) = self.ready.back_mut()
                    && result != "*"
                    && last.result != Some(result)
                    && last.warnings.len() < MOST_WARNINGS
                {
                    last.warnings.push(format!("{result} on line {line} follows the game's end"));
                }
            }
            Word::Result(result) => {
                self.draft.result = Some(result);
                self.close_game();
            }
            Word::Move(_) if self.is_between_games() && !self.spelling.has_move_shape(&word) => {}
            Word::Move(_) if self.draft.moves.len() == MAX_PLIES => {
                self.spoil(format!("more than {MAX_PLIES} moves"));
            }
            Word::Move(text) => {
                self.open_game().moves.push(WrittenMove { line, text });
                self.in_moves = true;
            }
        }
    }
}

fn is_leading(name: &str) -> bool {
    LEADING_TAGS.iter().any(|leading| leading.eq_ignore_ascii_case(name))
}
