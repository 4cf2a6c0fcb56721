//! What one line of a list says: a position, EPD's operations, moves and a result.

use std::collections::BTreeMap;

use super::cells::{Token, joined, tokens};
use super::numbers::{Columns, Meaning, Place};
use super::words::{Spelling, fold_width};
use super::{result_labelled, result_named, starts_with_board};
use crate::base::error::{Result, refuse};
use crate::base::files::{excerpt, fold_key};

/// Names of columns and operations that hold the result.
const RESULT_NAMES: [&str; 9] =
    ["c9", "result", "res", "outcome", "wdl", "winner", "label", "结果", MOVERS_RESULT];
const MOVERS_RESULT: &str = "mover_result";
const ENTRY_NAMES: [&str; 6] = ["fen", "epd", "position", "edges", "moves", "局面"];
/// The usual operations, which are known even without their semicolon.
const OPCODES: [&str; 15] = [
    "acd", "acn", "acs", "am", "bm", "ce", "dm", "eco", "fmvn", "hmvc", "id", "noop", "pm", "pv",
    "sm",
];

/// A word that may have been misread, and a phrase that says what was done with it.
pub type Doubt = (String, &'static str);

#[derive(Default)]
pub struct Entry {
    /// The position, if the line has one. It is empty for `startpos`.
    pub position: Option<String>,
    pub moves: String,
    /// A result, or the points that the first player can expect.
    pub label: Option<String>,
    /// Every number that stands where a result might, so that the list's columns can be judged.
    pub numbers: Vec<(Place, f64)>,
    pub doubts: Vec<Doubt>,
    /// Why the line cannot be read. The position then has only its board, which shows the game.
    pub flaw: Option<String>,
}

/// The ways in which a word can state the result, from the surest to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Named,
    Score,
    Decimal,
    Whole,
    Fraction,
}

/// The names of the columns, if a line is a header.
pub fn header(line: &str) -> Option<Vec<String>> {
    let name = |cell: &str| fold_key(cell.trim().trim_matches('"'));
    let names: Vec<_> = line.split([',', ';', '|', '\t']).map(name).collect();
    names.iter().any(|name| ENTRY_NAMES.contains(&name.as_str())).then_some(names)
}

/// Whether a line starts with a FEN, or with `startpos`, apart from a row number or a keyword.
pub fn starts_with_position(line: &str) -> bool {
    let is_preface = |word: &&str| {
        ENTRY_NAMES.iter().any(|name| name.eq_ignore_ascii_case(word))
            || word.trim_end_matches('.').bytes().all(|byte| byte.is_ascii_digit())
    };
    line.split([' ', '\t', ':', '=', ',', '"']).find(|word| !is_preface(word)).is_some_and(is_board)
}

/// Whether a line has a position in any of its cells.
pub fn has_position(line: &str) -> bool {
    let line = fold_width(line);
    tokens(&line).map_or_else(|_| starts_with_position(&line), |all| find_position(&all).is_some())
}

fn is_board(word: &str) -> bool {
    starts_with_board(word) || word.eq_ignore_ascii_case("startpos")
}

fn without_label(word: &str) -> &str {
    word.split_once([':', '='])
        .filter(|(_, board)| is_board(board))
        .map_or(word, |(_, board)| board)
}

pub fn is_edges(word: &str) -> bool {
    word.len() >= 4 && word.bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

fn find_position(all: &[Token]) -> Option<usize> {
    let leads =
        |i: usize| i == 0 || all[i - 1].cell != all[i].cell || header(&all[i - 1].text).is_some();
    // A row number may look like a few edges.
    let edges = (0..all.len()).filter(|&i| leads(i) && is_edges(&all[i].text));
    (all.iter().position(|token| is_board(without_label(&token.text))))
        .or_else(|| edges.max_by_key(|&i| all[i].text.len()))
}

fn is_number(token: &Token) -> bool {
    token.text.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite)
}

fn is_side(token: &Token) -> bool {
    token.text.len() == 1 && "wbrWBR".contains(&token.text)
}

fn is_en_passant(token: &Token) -> bool {
    matches!(token.text.as_bytes(), b"-" | [b'a'..=b'h' | b'A'..=b'H', b'3' | b'6'])
}

fn bare(token: &Token) -> &str {
    token.text.trim_matches(['[', ']', '(', ')', '\''])
}

/// The number in a word, with or without brackets.
fn number(token: &Token) -> Option<f64> {
    bare(token).replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The result or the expected points in a field that is known to hold either.
fn label(text: &str) -> Option<String> {
    let points = text.replace(',', ".").parse().ok().filter(|&it: &f64| 0.0 < it && it < 1.0);
    result_labelled(text).map(String::from).or(points.map(|points| points.to_string()))
}

/// The result or expected points that a word states by itself, with no name or header to mark it.
fn claim(token: &Token) -> Option<(Claim, String)> {
    let (bare, is_bracketed) = (bare(token), token.text.starts_with('['));
    let claim = match (result_labelled(bare).is_some(), is_bracketed) {
        (true, true) => Claim::Score,
        (false, true) => Claim::Decimal,
        _ if !is_number(token) => return Some((Claim::Score, result_named(bare)?.into())),
        (false, _) => Claim::Fraction,
        _ if bare.contains(['.', ',']) => Claim::Decimal,
        _ => Claim::Whole,
    };
    Some((claim, label(bare)?))
}

fn is_result(token: &Token) -> bool {
    claim(token).is_some_and(|(claim, _)| claim != Claim::Whole)
}

struct Parser<'a> {
    spelling: Spelling,
    names: &'a [String],
    meanings: &'a BTreeMap<Place, Meaning>,
    numbers: &'a mut Vec<(Place, f64)>,
    entry: Entry,
    claims: Vec<(Claim, String)>,
    is_second_to_move: bool,
    /// `hmvc` and `fmvn`.
    counters: [Option<String>; 2],
    /// A number that stands where a result might, without being marked as one.
    stray_number: Option<String>,
    doubtful_number: Option<String>,
}

pub fn parse(line: &str, columns: &Columns, spelling: Spelling) -> Entry {
    let mut numbers = Vec::new();
    let entry = parse_sound(line, columns, spelling, &mut numbers).unwrap_or_else(|error| {
        let board = line.split([' ', '\t', ',', ';', '"']).find(|word| starts_with_board(word));
        let position = Some(board.unwrap_or_default().into());
        Entry { position, flaw: Some(error.to_string()), ..Entry::default() }
    });
    Entry { numbers, ..entry }
}

fn parse_sound(
    line: &str,
    columns: &Columns,
    spelling: Spelling,
    numbers: &mut Vec<(Place, f64)>,
) -> Result<Entry> {
    let all = tokens(&fold_width(line))?;
    let scored = ["fen", "score", "result"].map(String::from);
    let is_scored =
        columns.names.is_empty() && line.matches('|').count() == 2 && starts_with_board(line);
    let mut parser = Parser {
        spelling,
        names: if is_scored { &scored } else { &columns.names },
        meanings: &columns.meanings,
        numbers,
        is_second_to_move: false,
        entry: Entry::default(),
        claims: Vec::new(),
        counters: [None, None],
        stray_number: None,
        doubtful_number: None,
    };
    let same_cell = |a: &Token, b: &Token| a.cell == b.cell;
    let (start, fields, counters) = match find_position(&all) {
        Some(start) => {
            let (fields, counters) = parser.count_fields(&all[start..]);
            (start, fields, counters)
        }
        None => {
            let cells = all.chunk_by(same_cell);
            let start =
                cells.take_while(|cell| !is_moves(&joined(cell), spelling)).flatten().count();
            if start == all.len() {
                refuse!(
                    "`{}` is no position or move list; start a comment with `#`",
                    excerpt(line)
                );
            }
            (start, 0, 0)
        }
    };
    let (before, position, after) =
        (&all[..start], &all[start..start + fields], &all[start + fields..]);
    parser.is_second_to_move =
        position.iter().find(|it| is_side(it)).is_some_and(|it| it.text.eq_ignore_ascii_case("b"));
    let own = all[start + fields.saturating_sub(1)].cell;
    for cell in before.chunk_by(same_cell) {
        // Whole numbers there count the rows.
        let counts_rows = parser.column(&cell[0]).is_none() && !cell.iter().any(is_result);
        if !counts_rows && cell[0].cell != own || is_result(&cell[0]) {
            parser.take_cell(cell, false)?;
        }
    }
    for cell in after.chunk_by(same_cell) {
        let is_own = cell[0].cell == own;
        let cell = if is_own && fields == 0 { parser.take_moves(cell) } else { cell };
        parser.take_cell(cell, is_own)?;
    }
    parser.finish(position, counters)
}

/// Whether a text is meant as a list of moves, even if some are mistyped.
pub fn is_moves(text: &str, spelling: Spelling) -> bool {
    spelling.starts_with_move(text) || spelling.is_mostly_moves(text)
}

impl Parser<'_> {
    fn column(&self, token: &Token) -> Option<&str> {
        self.names.get(token.cell.0).map(String::as_str).filter(|name| !name.is_empty())
    }

    fn starts_moves(&self, tokens: &[Token]) -> bool {
        let first = &tokens[0];
        first.text.eq_ignore_ascii_case("moves")
            || (!first.is_quoted
                && (!is_number(first) || first.text.ends_with('.'))
                && self.opcode(tokens).is_none()
                && self.spelling.starts_with_move(&joined(&tokens[..tokens.len().min(5)])))
    }

    /// The name of the EPD operation that a cell's words start with.
    fn opcode(&self, tokens: &[Token]) -> Option<String> {
        let first = tokens.first().filter(|first| !first.is_quoted)?;
        let name = first.text.trim_end_matches(':').to_lowercase();
        let is_move =
            |token: &Token| !token.is_quoted && self.spelling.starts_with_move(&token.text);
        let operand = tokens.get(1).filter(|operand| operand.cell == first.cell);
        let is_opcode = match name.as_bytes() {
            // `c4` is a comment, or else a move.
            [b'c' | b'v' | b'd', b'0'..=b'9'] => operand.is_some_and(|operand| {
                !is_move(operand) && !operand.text.ends_with('.') && name != "d4"
                    || is_number(operand)
            }),
            _ if OPCODES.contains(&&*name) || RESULT_NAMES.contains(&&*name) => true,
            [b'a'..=b'z', _, ..] => {
                (first.is_terminated || operand.is_some_and(|operand| operand.is_quoted))
                    && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                    && name != "moves"
                    && !is_move(first)
            }
            _ => false,
        };
        is_opcode.then_some(name)
    }

    /// How many words make up the position, and how many of those are counters. A word that may be
    /// a mistyped field is included, so that the game refuses it with a reason.
    fn count_fields(&self, tokens: &[Token]) -> (usize, usize) {
        let is_spread = tokens.get(1).is_some_and(|t| t.cell != tokens[0].cell && is_side(t));
        let most = if tokens[0].text.eq_ignore_ascii_case("startpos") { 1 } else { tokens.len() };
        let (mut count, mut counters) = (1, 0);
        while count < most && counters < 2 {
            let (token, rest) = (&tokens[count], &tokens[count..]);
            let is_field = match (count, token.text.as_bytes()) {
                (1, _) => is_side(token) || is_edges(&tokens[0].text) && token.text.contains(':'),
                // Rooks' files can spell an operation, such as `ce`.
                (2, rights) => {
                    rights.to_ascii_lowercase().iter().all(|right| b"kqrabcdefgh-".contains(right))
                        && (!OPCODES.contains(&&*token.text)
                            || rest.get(1).is_some_and(is_en_passant))
                }
                (3, _) => is_en_passant(token),
                _ => false,
            };
            let is_apart = token.cell != tokens[0].cell;
            if is_apart && !(is_spread && (is_field || is_number(token)))
                || !is_field && self.follows_position(rest, counters)
            {
                break;
            }
            count += 1;
            counters += usize::from(!is_field);
        }
        (count, counters)
    }

    /// Whether the position ends before these words, given how many `counters` have been read.
    fn follows_position(&self, tokens: &[Token], counters: usize) -> bool {
        let first = &tokens[0];
        let next = tokens.get(1).filter(|next| next.cell == first.cell);
        let is_before_number = next.is_some_and(is_number);
        if is_number(first) && !first.text.ends_with('.') {
            return first.is_quoted || is_result(first) && !is_before_number;
        }
        let is_name = first.text.len() > 3 && first.text.chars().all(char::is_alphabetic);
        let is_named = self.opcode(tokens).is_some() || is_name && !is_before_number;
        first.is_quoted
            || first.text.starts_with('[')
            || is_result(first)
            || self.starts_moves(tokens)
            || is_named && (counters == 0 || next.is_some())
    }

    /// Takes words as moves, and returns what follows them.
    fn take_moves<'t>(&mut self, tokens: &'t [Token]) -> &'t [Token] {
        let tokens = &tokens[usize::from(tokens[0].text.eq_ignore_ascii_case("moves"))..];
        let ends = |&i: &usize| {
            let is_named = self.opcode(&tokens[i..]).is_some_and(|name| {
                RESULT_NAMES.contains(&&*name) || tokens.get(i + 1).is_some_and(|t| t.is_quoted)
            });
            is_named || is_result(&tokens[i]) && !tokens[i].text.ends_with('.')
        };
        let (moves, rest) = tokens.split_at((0..tokens.len()).find(ends).unwrap_or(tokens.len()));
        self.entry.moves.extend(moves.iter().flat_map(|token| [&token.text, " "]));
        rest
    }

    /// Records a word if it is a number, and returns what numbers in its column mean.
    fn meaning(&mut self, token: &Token) -> Meaning {
        let Some(number) = number(token) else { return Meaning::Points };
        let before = self.numbers.iter().rev().take_while(|it| it.0.0 == token.cell.0);
        let place = (token.cell.0, before.count());
        self.numbers.push((place, number));
        self.meanings.get(&place).copied().unwrap_or_default()
    }

    fn take_movers_result(&mut self, token: &Token) -> Result<()> {
        let Some(own) = (0..3_u8).find(|&half_points| number(token) == Some(half_points.into()))
        else {
            refuse!("`{}` is not 0, 1 or 2, the results of the side to move", excerpt(&token.text));
        };
        let first = if self.is_second_to_move { 2 - own } else { own };
        self.claims.push((Claim::Named, ["0-1", "1/2-1/2", "1-0"][usize::from(first)].into()));
        Ok(())
    }

    fn take_named_result(&mut self, is_movers: bool, words: &[Token]) -> Result<()> {
        let text = joined(words);
        match words {
            [only] if is_movers => return self.take_movers_result(only),
            [only] if self.meaning(only) == Meaning::Doubtful => self.doubtful_number = Some(text),
            _ if let Some(label) = label(&text) => self.claims.push((Claim::Named, label)),
            _ => refuse!("`{}` is not a result; write 1-0, 1/2-1/2 or 0-1", excerpt(&text)),
        }
        Ok(())
    }

    fn take_unnamed_result(&mut self, token: &Token) -> Result<()> {
        match self.meaning(token) {
            Meaning::MoversHalfPoints => return self.take_movers_result(token),
            Meaning::Doubtful => self.doubtful_number = Some(token.text.clone()),
            Meaning::NoResult if is_number(token) => {}
            _ => self.claims.extend(claim(token)),
        }
        self.stray_number = number(token).map(|_| token.text.clone()).or(self.stray_number.take());
        Ok(())
    }

    /// Takes a cell's words. `is_own` is true for the rest of the position's own cell, where every
    /// word has to be understood.
    fn take_cell(&mut self, mut cell: &[Token], is_own: bool) -> Result<()> {
        let column = cell.first().and_then(|first| self.column(first)).filter(|_| !is_own);
        match column {
            Some(name) if RESULT_NAMES.contains(&name) => {
                return self.take_named_result(name == MOVERS_RESULT, cell);
            }
            Some("moves") => cell = self.take_moves(cell),
            Some(_) if !is_result(&cell[0]) && self.opcode(cell).is_none() => return Ok(()),
            Some(_) if is_number(&cell[0]) => {
                self.stray_number = Some(cell[0].text.clone());
                return Ok(());
            }
            _ => {}
        }
        while let [first, rest @ ..] = cell {
            let is_labelled = first.text.eq_ignore_ascii_case("moves");
            cell = if is_result(first) {
                self.take_unnamed_result(first)?;
                rest
            } else if self.starts_moves(cell) {
                if !is_own && !is_labelled && self.entry.moves.is_empty() {
                    self.doubt(first, "was not played; to play it, put `moves` before it");
                    break;
                }
                let rest = self.take_moves(cell);
                &cell[(cell.len() - rest.len()).max(1)..]
            } else if let Some(opcode) = self.opcode(cell) {
                self.take_operation(&opcode, rest)?
            } else if number(first).is_some() && (is_own || rest.is_empty()) {
                self.take_unnamed_result(first)?;
                rest
            } else if is_own && self.spelling.is_mostly_moves(&joined(cell)) {
                // The first move is mistyped, which the replay will say.
                self.entry.moves.extend([&first.text, " "]);
                rest
            } else if is_own || rest.is_empty() && result_labelled(&first.text).is_some() {
                self.doubt(first, "was not understood, and is left out");
                rest
            } else {
                break;
            };
        }
        Ok(())
    }

    /// Takes an EPD operation. Returns the words after its operands, in case a `;` is missing.
    fn take_operation<'t>(&mut self, opcode: &str, rest: &'t [Token]) -> Result<&'t [Token]> {
        let is_comment = matches!(opcode.as_bytes(), [b'c', b'0'..=b'9']);
        let is_operand = |&(index, token): &(usize, &Token)| match rest[0].is_quoted {
            true => token.is_quoted,
            false => {
                index == 0
                    || is_comment
                    || !(is_result(token) || ["c9", "hmvc", "fmvn"].contains(&&*token.text))
            }
        };
        let (operands, rest) =
            rest.split_at(rest.iter().enumerate().take_while(is_operand).count());
        let text = joined(operands);
        match (opcode, operands) {
            ("hmvc", _) => self.counters[0] = Some(text),
            ("fmvn", _) => self.counters[1] = Some(text),
            ("c9", [first, ..]) if label(&text).is_none() && number(first).is_none() => {
                self.doubt(first, "in `c9` is not a result, and is left out");
            }
            _ if RESULT_NAMES.contains(&opcode) => {
                self.take_named_result(opcode == MOVERS_RESULT, operands)?
            }
            // Some training sets keep the result in another comment.
            (_, [only]) if is_comment && is_result(only) => self.take_unnamed_result(only)?,
            _ => {}
        }
        Ok(rest)
    }

    fn doubt(&mut self, token: &Token, fate: &'static str) {
        self.entry.doubts.push((excerpt(&token.text).to_string(), fate));
    }

    fn finish(mut self, position: &[Token], counters: usize) -> Result<Entry> {
        self.claims.sort_unstable();
        self.claims.dedup();
        let fate = match self.claims[..] {
            [] if let Some(number) = self.doubtful_number => refuse!(
                "`{}` may be a result, but the list does not show on which scale, or for which \
                 side; head its column `{MOVERS_RESULT}` if it is 0, 1 or 2 for the side to move, \
                 and `result` if it is 0 to 1 for the first player",
                excerpt(&number)
            ),
            [(Claim::Whole, _), (Claim::Whole, _), ..]
            | [(Claim::Fraction, _), (Claim::Fraction, _), ..]
            | [] => {
                self.claims.clear();
                Some("is not taken as a result; to mark one, name its column `result`")
            }
            [(Claim::Whole | Claim::Fraction, _), ..] => {
                Some("is taken as the result, with 1 for 1-0 and 0 for 0-1")
            }
            [(plainest, ref one), (next, ref other), ..] if plainest == next => {
                refuse!("it gives two results, {one} and {other}; mark the right one with `c9`")
            }
            _ => None,
        };
        self.entry.doubts.extend(self.stray_number.zip(fate));
        self.entry.label = self.claims.into_iter().next().map(|claim| claim.1);

        let mut fields: Vec<&str> = position.iter().map(|token| token.text.as_str()).collect();
        let Some(first) = fields.first_mut() else { return Ok(self.entry) };
        *first = if first.eq_ignore_ascii_case("startpos") { "" } else { without_label(first) };
        if self.counters.iter().any(Option::is_some) {
            let bare = fields.split_off(fields.len() - counters);
            for (index, named) in self.counters.iter().enumerate() {
                match (named.as_deref(), bare.get(index)) {
                    (Some(named), _) if named.parse::<u16>().is_err() => {
                        refuse!("the counter `{}` is not a number from 0 to 65535", excerpt(named))
                    }
                    (Some(named), Some(&bare)) if named != bare => {
                        refuse!("a counter is given as both {} and {named}", excerpt(bare))
                    }
                    (named, bare) => fields.push(named.or(bare.copied()).unwrap_or("0")),
                }
            }
        }
        self.entry.position = Some(fields.join(" "));
        Ok(self.entry)
    }
}
