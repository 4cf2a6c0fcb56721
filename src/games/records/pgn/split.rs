//! Cuts a stream of lines into games, dropping comments and variations.

use std::collections::VecDeque;

use super::words::{self, LeadingMove, Word};
use super::{Draft, WrittenMove, tags};
use crate::base::error::Result;
use crate::games::records::{Lines, MAX_PLIES, MAX_TAG_BYTES, MAX_TAGS, starts_with_board, tag};

/// Tags that a game has once, so that a second one starts the next game.
const LEADING_TAGS: [&str; 3] = ["Event", "Game", "FEN"];

/// The games of a text, one at a time.
pub struct Games {
    lines: Lines,
    leading: LeadingMove,
    line: usize,
    ready: VecDeque<Draft>,
    draft: Draft,
    /// Whether a move number or a move of the current game has been seen.
    in_moves: bool,
    /// Whether the last tag's value goes on in the next line.
    in_tag: bool,
    /// The line on which the open comment began.
    comment: Option<usize>,
    variation_depth: usize,
    variation_line: usize,
}

impl Games {
    pub fn new(lines: Lines, leading: LeadingMove) -> Self {
        Self {
            lines,
            leading,
            line: 0,
            ready: VecDeque::new(),
            draft: Draft::default(),
            in_moves: false,
            in_tag: false,
            comment: None,
            variation_depth: 0,
            variation_line: 0,
        }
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

    fn close_game(&mut self) {
        if let Some(line) = self.comment.take() {
            self.spoil(format!("the comment that opens on line {line} lacks its `}}`"));
        }
        if std::mem::take(&mut self.variation_depth) > 0 {
            let line = self.variation_line;
            self.spoil(format!("the variation that opens on line {line} lacks its `)`"));
        }
        self.in_moves = false;
        if !self.is_between_games() {
            self.ready.push_back(std::mem::take(&mut self.draft));
        }
    }

    fn spoil(&mut self, flaw: String) {
        self.open_game().flaw.get_or_insert(flaw);
    }

    fn take_line(&mut self, line: &str) {
        let line = line.trim_start_matches('\u{feff}').trim();
        let is_tag = tags::is_tag_line(line);
        if std::mem::take(&mut self.in_tag)
            && !is_tag
            && !words::starts_with_first_move(line, self.leading)
        {
            let (more, rest) = tags::quoted_value(line);
            if let Some((_, value)) = self.draft.tags.last_mut()
                && value.len() < MAX_TAG_BYTES
            {
                value.extend([" ", &more]);
            }
            self.in_tag = rest.is_none();
            return;
        }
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
        let text = words::fold_width(text);
        if self.is_between_games() && self.comment.is_none() && !text.starts_with('{') {
            return self.take_loose_text(&text);
        }
        self.take_moves(&text);
    }

    /// Outside a game, text is a title or a signature, unless it gives a position or moves.
    fn take_loose_text(&mut self, text: &str) {
        let named = |name: &str| name.trim().eq_ignore_ascii_case("fen");
        let fen = text.split_once([':', ' ', '=']).filter(|(name, _)| named(name));
        let fen = fen.map_or(text, |(_, fen)| fen.trim());
        if starts_with_board(fen) {
            self.add_tag("FEN", fen.to_owned());
        } else if words::starts_with_first_move(text, self.leading)
            || text
                .split_whitespace()
                .next()
                .is_some_and(|word| words::holds_a_move(word, self.leading))
        {
            self.take_moves(text);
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
                None | Some(';') => return,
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
                    let (word, rest) = words::next(text, self.leading);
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
                if number == 1 || !self.is_between_games() {
                    self.open_game();
                    self.in_moves = true;
                }
            }
            Word::Result(_) if self.is_between_games() => {}
            Word::Result(result) => {
                self.draft.result = Some(result);
                self.close_game();
            }
            Word::Move(text)
                if self.is_between_games() && !words::holds_a_move(&text, self.leading) => {}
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

impl Iterator for Games {
    type Item = Result<Draft>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            self.line += 1;
            match self.lines.next() {
                Some(Ok(line)) => self.take_line(&line),
                Some(Err(error)) => {
                    // Whatever was read of the current game may lack its end.
                    *self = Self::new(Box::new(std::iter::empty()), self.leading);
                    return Some(Err(error));
                }
                None => {
                    self.close_game();
                    break;
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
