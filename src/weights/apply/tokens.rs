//! Source code as words, numbers and signs, without its comments and with its strings kept whole.

use crate::base::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    /// C++ too.
    C,
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// One character, or `::`.
    Sign,
    /// A string, a character, or the place of a preprocessor line.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its offset in the source.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
    pub fn nesting(&self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// The length of the bracketed group that `tokens` start with.
pub fn group_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += token.nesting();
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)
}

/// Where the lines of a text start, whichever way they end.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let ends =
            text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Self([byte_order_mark(text)].into_iter().chain(ends.map(|(at, _)| at + 1)).collect())
    }

    /// The number of the line that holds an offset, counted from 1.
    pub fn number(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset)
    }

    /// A line's offset, and its text without its end.
    pub fn get<'a>(&self, text: &'a str, number: usize) -> Option<(usize, &'a str)> {
        let start = *self.0.get(number.checked_sub(1)?)?;
        let end = self.0.get(number).map_or(text.len(), |&next| next);
        Some((start, text[start..end].trim_end_matches(['\r', '\n'])))
    }
}

#[derive(Default)]
pub struct Tokens<'a> {
    /// All but preprocessor lines and what `#if 0` leaves out.
    pub code: Vec<Token<'a>>,
    /// What follows each `#define`.
    pub defines: Vec<Vec<Token<'a>>>,
}

/// An `#if` that is not yet closed.
struct Conditional<'a> {
    start: usize,
    is_dead: bool,
    /// The index of the first token of its present branch.
    branch: usize,
    /// The brackets that were open before it. Each of its branches starts from these.
    open: Vec<Token<'a>>,
}

struct Reader<'a> {
    text: &'a str,
    language: Language,
    at: usize,
    open: Vec<Token<'a>>,
    conditionals: Vec<Conditional<'a>>,
}

/// Real source stays far below this, and deeper nests would make reading slow.
const DEEPEST: usize = 256;

/// Refuses a comment, string, bracket or `#if` that is left open.
pub fn read(text: &str, language: Language) -> Result<Tokens<'_>> {
    let at = byte_order_mark(text);
    let mut reader = Reader { text, language, at, open: Vec::new(), conditionals: Vec::new() };
    let mut tokens = Tokens::default();
    while let Some(token) = reader.next(false)? {
        let is_live = !reader.is_dead();
        if token.text == "#" && language == Language::C {
            let line = Vec::from_iter(std::iter::from_fn(|| reader.next(true).transpose()));
            let line = line.into_iter().collect::<Result<Vec<_>>>()?;
            reader.follow_conditionals(token.start, &line, &mut tokens.code)?;
            if is_live && line.first().is_some_and(|word| word.text == "define") {
                tokens.defines.push(line[1..].into());
            }
            tokens.code.push(Token { kind: Kind::Other, ..token });
        } else if is_live {
            reader.follow_brackets(token)?;
            tokens.code.push(token);
        }
    }
    let unclosed = reader.open.last().map(|bracket| (bracket.start, bracket.text));
    match reader.conditionals.last().map(|it| (it.start, "#if")).or(unclosed) {
        Some((start, what)) => Err(reader.error(start, &format!("this `{what}` is never closed"))),
        None => Ok(tokens),
    }
}

fn byte_order_mark(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}

/// Two branches of an `#if` may open or close the same bracket, which then counts for the last one.
fn hide_unpaired_brackets(branch: &mut [Token]) {
    let mut unpaired: Vec<&mut Token> = Vec::new();
    for bracket in branch.iter_mut().filter(|token| token.nesting() != 0) {
        if unpaired.pop_if(|last| last.nesting() > bracket.nesting()).is_none() {
            unpaired.push(bracket);
        }
    }
    unpaired.into_iter().for_each(|bracket| (bracket.kind, bracket.text) = (Kind::Other, ""));
}

fn is_in_word(sign: char) -> bool {
    sign.is_ascii_alphanumeric() || sign == '_' || sign == '$' || !sign.is_ascii()
}

impl<'a> Reader<'a> {
    fn error(&self, offset: usize, cause: &str) -> Error {
        let line = Lines::of(self.text).number(offset);
        Error::input(format!("line {line}: {cause}; mend the source, or leave this file out"))
    }

    fn is_dead(&self) -> bool {
        self.conditionals.iter().any(|conditional| conditional.is_dead)
    }

    fn follow_conditionals(
        &mut self,
        start: usize,
        line: &[Token],
        code: &mut [Token],
    ) -> Result<()> {
        let words = Vec::from_iter(line.iter().map(|token| token.text));
        match (&words[..], self.conditionals.last_mut()) {
            (["if" | "ifdef" | "ifndef", ..], _) => {
                let (is_dead, open) = (words == ["if", "0"], self.open.clone());
                self.conditionals.push(Conditional { start, is_dead, branch: code.len(), open });
            }
            (["else" | "elif" | "elifdef" | "elifndef", ..], Some(last)) => {
                hide_unpaired_brackets(&mut code[last.branch..]);
                (last.is_dead, last.branch, self.open) = (false, code.len(), last.open.clone());
            }
            (["endif", ..], Some(_)) => drop(self.conditionals.pop()),
            (["else" | "elif" | "endif", ..], None) => {
                return Err(self.error(start, "no `#if` goes before this line"));
            }
            _ => {}
        }
        self.refuse_depth(start, self.conditionals.len())
    }

    fn follow_brackets(&mut self, token: Token<'a>) -> Result<()> {
        if token.nesting() > 0 {
            self.open.push(token);
        } else if token.nesting() < 0 {
            let cause = match self.open.pop() {
                Some(open)
                    if matches!([open.text, token.text], ["(", ")"] | ["[", "]"] | ["{", "}"]) =>
                {
                    return Ok(());
                }
                Some(open) => {
                    let line = Lines::of(self.text).number(open.start);
                    format!("`{}` does not close the `{}` of line {line}", token.text, open.text)
                }
                None => format!("`{}` closes nothing", token.text),
            };
            return Err(self.error(token.start, &cause));
        }
        self.refuse_depth(token.start, self.open.len())
    }

    fn refuse_depth(&self, offset: usize, depth: usize) -> Result<()> {
        if depth > DEEPEST {
            return Err(self.error(offset, &format!("this is nested more than {DEEPEST} deep")));
        }
        Ok(())
    }

    /// The next token, of the whole text or just of a preprocessor line.
    fn next(&mut self, within_line: bool) -> Result<Option<Token<'a>>> {
        loop {
            let (start, rest) = (self.at, &self.text[self.at..]);
            let Some(first) = rest.chars().next() else { return Ok(None) };
            if within_line && ['\n', '\r'].contains(&first) {
                return Ok(None);
            }
            let (kind, length) = match self.measure(rest, first) {
                Ok(measured) => measured,
                // Preprocessor lines and dead code may hold prose, with its apostrophes.
                Err("string") if within_line || self.is_dead() => (Some(Kind::Other), 1),
                Err(what) => {
                    // An error ends the reading, even where the caller goes on asking.
                    self.at = self.text.len();
                    return Err(self.error(start, &format!("this {what} is never closed")));
                }
            };
            self.at += length;
            if let Some(kind) = kind {
                return Ok(Some(Token { kind, text: &rest[..length], start }));
            }
        }
    }

    /// The kind and the length of what `rest` starts with; space and comments have no kind. An error
    /// names what is left open.
    fn measure(&self, rest: &str, first: char) -> Result<(Option<Kind>, usize), &'static str> {
        let is_rust = self.language == Language::Rust;
        let second = rest[first.len_utf8()..].chars().next().unwrap_or_default();
        Ok(match (first, second) {
            ('\\', '\r' | '\n') => (None, if rest.starts_with("\\\r\n") { 3 } else { 2 }),
            _ if first.is_ascii_whitespace() => (None, 1),
            ('/', '/') => (None, line_comment(rest, is_rust)),
            ('/', '*') => (None, block_comment(rest, is_rust).ok_or("comment")?),
            ('0'..='9', _) => (Some(Kind::Number), number(rest, is_rust)),
            ('.', '0'..='9') if !is_rust => (Some(Kind::Number), number(rest, is_rust)),
            // A lifetime or a label has no closing quote.
            ('\'', _) if is_rust && second != '\\' && rest.chars().nth(2) != Some('\'') => {
                (Some(Kind::Other), 1)
            }
            ('"' | '\'', _) => (Some(Kind::Other), quoted(rest, is_rust).ok_or("string")?),
            _ if is_in_word(first) => {
                let length = rest.find(|sign| !is_in_word(sign)).unwrap_or(rest.len());
                match raw_string_end(&rest[..length], &rest[length..], is_rust) {
                    Some((opening, end)) => {
                        let inside = rest[length + opening..].find(&end).ok_or("string")?;
                        (Some(Kind::Other), length + opening + inside + end.len())
                    }
                    None => (Some(Kind::Word), length),
                }
            }
            (':', ':') => (Some(Kind::Sign), 2),
            _ => (Some(Kind::Sign), 1),
        })
    }
}

/// In C, a backslash at the end of the line carries the comment on.
fn line_comment(rest: &str, is_rust: bool) -> usize {
    let goes_on = |at: usize| {
        !is_rust
            && (rest[..at].ends_with('\\')
                || (rest[..at].ends_with("\\\r") && rest[at..].starts_with('\n')))
    };
    rest.match_indices(['\n', '\r'])
        .map(|(at, _)| at)
        .find(|&at| !goes_on(at))
        .unwrap_or(rest.len())
}

fn block_comment(rest: &str, nests: bool) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match rest.as_bytes().get(at..at + 2)? {
            b"*/" => (at, depth) = (at + 2, depth - 1),
            b"/*" if nests => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    Some(at)
}

fn number(rest: &str, is_rust: bool) -> usize {
    let bytes = rest.as_bytes();
    let belongs = |at: &usize| match (bytes[*at], bytes.get(at + 1).copied().unwrap_or_default()) {
        (b'.', next) => next != b'.',
        (b'\'', next) => !is_rust && next.is_ascii_alphanumeric(),
        (b'+' | b'-', _) => b"eE".contains(&bytes[at - 1]) && !rest.starts_with("0x"),
        (sign, _) => sign.is_ascii_alphanumeric() || sign == b'_',
    };
    (1..bytes.len()).find(|at| !belongs(at)).unwrap_or(bytes.len())
}

/// Only Rust's strings may hold the end of a line.
fn quoted(rest: &str, is_rust: bool) -> Option<usize> {
    let (bytes, mut at) = (rest.as_bytes(), 1);
    loop {
        match bytes.get(at..)? {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n' | b'\r', ..] if !is_rust => return None,
            [sign, ..] if *sign == bytes[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// If a word opens a raw string: the length of the opening after it, and the string's end.
fn raw_string_end(word: &str, after: &str, is_rust: bool) -> Option<(usize, String)> {
    if is_rust && ["r", "br", "cr"].contains(&word) {
        let hashes = after.len() - after.trim_start_matches('#').len();
        return after[hashes..]
            .starts_with('"')
            .then(|| (hashes + 1, format!("\"{}", &after[..hashes])));
    }
    let is_raw = !is_rust && ["R", "LR", "uR", "UR", "u8R"].contains(&word);
    let (delimiter, _) = after.strip_prefix('"').filter(|_| is_raw)?.split_once('(')?;
    Some((delimiter.len() + 2, format!("){delimiter}\"")))
}
