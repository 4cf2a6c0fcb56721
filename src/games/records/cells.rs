//! Cuts a line of a list into words, as EPD and spreadsheets quote and separate them.

use crate::base::error::{Result, refuse};

#[derive(Clone, Default)]
pub struct Token {
    pub text: String,
    pub is_quoted: bool,
    /// The spreadsheet's column, and the EPD operation within a quoted cell.
    pub cell: (usize, usize),
    /// Whether a semicolon ends its cell.
    pub is_terminated: bool,
}

/// A line's words up to any `#` or `//` comment.
pub fn tokens(line: &str) -> Result<Vec<Token>> {
    let mut all: Vec<Token> = Vec::new();
    for token in split(line)? {
        let starts_cell = all.last().is_none_or(|last| last.cell.0 != token.cell.0);
        // A spreadsheet quotes a whole entry if it has to.
        match (token.is_quoted && starts_cell && token.text.contains(' '))
            .then(|| split(&token.text))
        {
            Some(Ok(inner)) => all.extend(
                inner.into_iter().map(|word| Token { cell: (token.cell.0, word.cell.0), ..word }),
            ),
            _ => all.push(token),
        }
    }
    Ok(all)
}

fn split(line: &str) -> Result<Vec<Token>> {
    let (mut tokens, mut column, mut separator) = (Vec::<Token>::new(), 0, None);
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let token =
            |text, is_quoted| Token { text, is_quoted, cell: (column, 0), ..Token::default() };
        rest = match first {
            ',' | ';' | '|' | '\t' => {
                let cell = tokens.iter_mut().rev().take_while(|token| token.cell.0 == column);
                cell.for_each(|token| token.is_terminated = first == ';');
                column += 1;
                separator.get_or_insert(first);
                after
            }
            ' ' if after.starts_with('#') || after.starts_with("//") => break,
            _ if first.is_whitespace() => after,
            '{' if let Some((_, rest)) = after.split_once('}') => rest,
            '"' => {
                let (text, rest) = quoted(after)?;
                tokens.push(token(text, true));
                rest
            }
            _ => {
                let has_decimal_comma = first == '['
                    || (first.is_ascii_digit() && separator.is_some_and(|sign| sign != ','));
                let ends = |c: char| {
                    c.is_whitespace() || ";|\"{".contains(c) || (c == ',' && !has_decimal_comma)
                };
                let end = after.find(ends).unwrap_or(after.len());
                let end = after[..end].find(']').map_or(end, |bracket| bracket + 1);
                let (word, rest) = rest.split_at(first.len_utf8() + end);
                tokens.push(token(word.to_owned(), false));
                rest
            }
        };
    }
    Ok(tokens)
}

/// The text up to the closing quote, and the rest. EPD escapes an inner quote, and CSV doubles it.
fn quoted(text: &str) -> Result<(String, &str)> {
    let (mut value, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        match (c, chars.clone().next()) {
            ('\\', Some('"' | '\\')) | ('"', Some('"')) => value.extend(chars.next()),
            ('"', _) => return Ok((value.trim().to_owned(), chars.as_str())),
            _ => value.push(c),
        }
    }
    refuse!("a quote is not closed; add its `\"`")
}

pub fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
}
