//! Keeping a table's columns straight when its numbers change their width.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::tokens::Lines;

/// How many lines above and below a declaration can show that it stands in columns.
const NEIGHBOURS: usize = 16;

/// A number of a declaration, and its new text if it changes.
pub type Number = (Range<usize>, Option<String>);

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Left,
    Right,
}

/// What replaces each number. Where the numbers stand in columns, the spaces before them give and
/// take the difference in width; anywhere else they stay as they are.
pub fn replacements(text: &str, lines: &Lines, numbers: &[Number]) -> Vec<(Range<usize>, String)> {
    let mut rows = BTreeMap::<usize, Vec<&Number>>::new();
    numbers
        .iter()
        .for_each(|number| rows.entry(lines.number(number.0.start)).or_default().push(number));
    let (Some(&first), Some(&last)) = (rows.keys().next(), rows.keys().last()) else {
        return Vec::new();
    };
    let filled = |number| lines.get(text, number).filter(|(_, line)| !line.trim().is_empty());
    let above = (0..first).rev().take(NEIGHBOURS).map_while(filled);
    let below = (last + 1..).take(NEIGHBOURS).map_while(filled);
    let block =
        Vec::from_iter(above.chain((first..=last).filter_map(filled)).chain(below).map(|it| it.1));

    let columns = |edge: Edge| {
        let of_row =
            |(&line, row): (&usize, &Vec<&Number>)| {
                let start = lines.get(text, line).map_or(0, |line| line.0);
                Vec::from_iter(row.iter().map(
                    |(span, _)| if edge == Edge::Left { span.start } else { span.end } - start,
                ))
            };
        Vec::from_iter(rows.iter().map(of_row))
    };
    let agreeing =
        |edge| columns(edge).windows(2).filter(|two| two[0].len() > 1 && two[0] == two[1]).count();
    let padded = BTreeSet::from_iter(block.iter().flat_map(|line| padded_ends(line)));
    let edge = if agreeing(Edge::Left) > agreeing(Edge::Right) {
        Some(Edge::Left)
    } else {
        let is_in_column = columns(Edge::Right).concat().iter().any(|end| padded.contains(end));
        (is_in_column || agreeing(Edge::Right) > 0).then_some(Edge::Right)
    };
    let follows_comma = |line: &&str| {
        line.split(',')
            .skip(1)
            .any(|rest| rest.starts_with(|it: char| it == '-' || it.is_ascii_digit()))
    };
    let touches_commas = block.iter().any(follows_comma);
    rows.values().flat_map(|row| replace_row(text, row, edge, touches_commas)).collect()
}

/// The columns where those numbers of a line end that have more space before them than they need.
fn padded_ends(line: &str) -> impl Iterator<Item = usize> {
    line.match_indices(' ').filter_map(move |(space, _)| {
        let digits = line[space + 1..].trim_start_matches('-');
        let after =
            digits.trim_start_matches(|sign: char| sign.is_ascii_alphanumeric() || sign == '.');
        let is_padded = line[..space].ends_with([' ', '(']) && !line[..space].trim_end().is_empty();
        (digits.starts_with(|sign: char| sign.is_ascii_digit()) && is_padded)
            .then(|| line.len() - after.len())
    })
}

fn replace_row(
    text: &str,
    row: &[&Number],
    edge: Option<Edge>,
    touches_commas: bool,
) -> Vec<(Range<usize>, String)> {
    // How far the rest of the line has moved to the right. Later padding takes that back.
    let (mut shift, mut replaced) = (0, Vec::new());
    for (span, new) in row {
        let new = new.as_deref().unwrap_or(&text[span.clone()]);
        let growth = new.len() as isize - span.len() as isize;
        let before = text[..span.start].trim_end_matches(' ');
        let gap = (span.start - before.len()) as isize;
        let may_touch = before.ends_with(['(', '[', '\n', '\r', '\t'])
            || (touches_commas && before.ends_with([',', '{']));
        let wanted = match edge {
            None => gap,
            Some(Edge::Left) => gap - shift,
            Some(Edge::Right) => gap - shift - growth,
        };
        let new_gap = wanted.max(if may_touch { 0 } else { gap.min(1) });
        shift += new_gap - gap + growth;
        replaced.push((before.len()..span.end, " ".repeat(new_gap as usize) + new));
    }
    replaced
}
