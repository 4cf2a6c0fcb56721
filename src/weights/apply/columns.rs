//! Keeping a table's columns straight when its numbers change their width.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::tokens::Lines;

/// How many lines above and below a declaration can show that it stands in columns.
const NEIGHBOURS: usize = 16;

/// A number of a declaration, and its new text if it changes.
pub type Number = (Range<usize>, Option<String>);

#[derive(Clone, Copy, PartialEq)]
enum Alignment {
    None,
    /// The numbers of a column start together.
    Left,
    /// They end together, with spaces before the shorter ones. A long one may take up all of these.
    Padded,
    /// They end together, since they are all as wide.
    Even,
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

    let columns = |edge: fn(&Range<usize>) -> usize| {
        let of_row = |(&line, row): (&usize, &Vec<&Number>)| {
            let start = lines.get(text, line).map_or(0, |line| line.0);
            Vec::from_iter(row.iter().map(|(span, _)| text[start..edge(span)].chars().count()))
        };
        Vec::from_iter(rows.iter().map(of_row))
    };
    let (starts, ends) = (columns(|span| span.start), columns(|span| span.end));
    let agreeing = |rows: &[Vec<usize>]| {
        rows.windows(2).filter(|two| two[0].len() > 1 && two[0] == two[1]).count()
    };
    let padded = BTreeSet::from_iter(block.iter().flat_map(|line| padded_ends(line)));
    let alignment = if agreeing(&starts) > agreeing(&ends) {
        Alignment::Left
    } else if ends.iter().flatten().any(|end| padded.contains(end)) {
        Alignment::Padded
    } else if agreeing(&ends) > 0 {
        Alignment::Even
    } else {
        Alignment::None
    };
    rows.values().flat_map(|row| replace_row(text, row, alignment)).collect()
}

/// The columns where those numbers of a line end that have more space before them than they need.
fn padded_ends(line: &str) -> impl Iterator<Item = usize> {
    line.match_indices(' ').filter_map(move |(space, _)| {
        let digits = line[space + 1..].trim_start_matches('-');
        let after =
            digits.trim_start_matches(|sign: char| sign.is_ascii_alphanumeric() || sign == '.');
        let is_padded = line[..space].ends_with([' ', '(']) && !line[..space].trim_end().is_empty();
        (digits.starts_with(|sign: char| sign.is_ascii_digit()) && is_padded)
            .then(|| line[..line.len() - after.len()].chars().count())
    })
}

fn replace_row(text: &str, row: &[&Number], alignment: Alignment) -> Vec<(Range<usize>, String)> {
    // How far the rest of the line has moved to the right. Later padding takes that back.
    let (mut shift, mut replaced) = (0, Vec::new());
    for (span, new) in row {
        let new = new.as_deref().unwrap_or(&text[span.clone()]);
        let growth = new.len() as isize - span.len() as isize;
        let before = text[..span.start].trim_end_matches(' ');
        let gap = (span.start - before.len()) as isize;
        let may_touch = before.ends_with(['(', '[', '\n', '\r', '\t'])
            || (alignment == Alignment::Padded && before.ends_with(','));
        let wanted = match alignment {
            Alignment::None => gap,
            Alignment::Left => gap - shift,
            Alignment::Padded | Alignment::Even => gap - shift - growth,
        };
        let new_gap = wanted.max(if may_touch { 0 } else { gap.min(1) });
        shift += new_gap - gap + growth;
        replaced.push((before.len()..span.end, " ".repeat(new_gap as usize) + new));
    }
    replaced
}
