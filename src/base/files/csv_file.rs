//! Delimited text, as spreadsheets save it and people type it.

use std::borrow::Cow;

use super::{excerpt, fold_key};
use crate::base::error::{Error, Result, refuse};

/// A table may have this many rows, and ten times as many cells.
const MAX_ROWS: usize = 1_000_000;

/// A row that is not blank.
#[derive(Clone, Debug, PartialEq)]
pub struct CsvRow {
    /// Where it starts in the file, counted from 1.
    pub line: usize,
    /// Its cells, trimmed and with [`csv_text`] undone. Empty cells at the end are left out.
    pub cells: Vec<String>,
}

impl CsvRow {
    /// A cell's text; empty beyond the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The first column titled with one of `names`, in any letter case.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        let titled = |name: &&str| self.cells.iter().position(|c| fold_key(c) == fold_key(name));
        names.iter().find_map(titled)
    }

    /// Bad input in this row.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("line {}: {cause}", self.line))
    }
}

/// The rows of a file, less blank ones and `#` comments.
#[derive(Clone, Debug)]
pub struct CsvFile {
    pub rows: Vec<CsvRow>,
    delimiter: u8,
    /// The decimal mark, if the numbers that can be read in only one way agree on it.
    decimal_mark: Option<char>,
}

impl CsvFile {
    /// Finds the delimiter: a comma, a semicolon, a tab, or what a `sep=` line says.
    pub fn parse(text: &str) -> Result<Self> {
        // Comments go first, since a quote in one would open a cell.
        let is_comment = |line: &str| line.trim_start().starts_with('#');
        let lines = text.split_inclusive('\n');
        let text: &str = &String::from_iter(lines.map(|l| if is_comment(l) { "\n" } else { l }));
        let first_line = text.lines().next().unwrap_or_default();
        let stated = first_line.trim_matches(['"', ' ']).to_ascii_lowercase();
        let (delimiter, text) = match stated.strip_prefix("sep=").map(str::as_bytes) {
            Some(&[delimiter, ..]) => (delimiter, &text[first_line.len()..]),
            _ => (likeliest_delimiter(text), text),
        };
        let rows = split(text, delimiter)?;
        let mut marks = rows.iter().flat_map(|row| &row.cells).filter_map(|c| evident_mark(c));
        let decimal_mark = marks.next().filter(|&first| marks.all(|mark| mark == first));
        Ok(Self { rows, delimiter, decimal_mark })
    }

    /// Removes and returns the first row that has, for each entry of `required`, a column with one
    /// of its names. Titles above it go too. Rows that run past its last column are refused.
    pub fn take_header(&mut self, required: &[&[&str]]) -> Result<Option<CsvRow>> {
        let is_header = |row: &CsvRow| required.iter().all(|names| row.column(names).is_some());
        let Some(index) = self.rows.iter().position(is_header) else { return Ok(None) };
        let header = self.rows[index].clone();
        let columns: Vec<usize> =
            required.iter().filter_map(|names| header.column(names)).collect();
        let is_data = |row: &&CsvRow| {
            columns.len() > 1 && columns[1..].iter().all(|&at| self.number(row, at).is_ok())
        };
        if let Some(row) = self.rows[..index].iter().find(is_data) {
            return Err(row.error("this row of numbers is above the header; move it, or remove it"));
        }
        self.rows.drain(..=index);
        self.rows.retain(|row| row.cells != header.cells);
        for column in columns {
            let title = fold_key(header.cell(column));
            if header.cells.iter().filter(|cell| fold_key(cell) == title).count() > 1 {
                return Err(header.error(format!("two columns are titled `{title}`; remove one")));
            }
        }
        self.refuse_wider_than(header.cells.len())?;
        Ok(Some(header))
    }

    /// Refuses rows with too many cells, which is how an unquoted decimal comma shows.
    pub fn refuse_wider_than(&self, columns: usize) -> Result<()> {
        let Some(row) = self.rows.iter().find(|row| row.cells.len() > columns) else {
            return Ok(());
        };
        let remedy = match self.delimiter {
            b',' => "write decimals with a point, and put names that hold a comma in quotes",
            _ => "remove the extra cells, or give their column a title",
        };
        Err(row.error(format!("{} cells for {columns} columns; {remedy}", row.cells.len())))
    }

    /// A cell as a finite number, with a decimal point or comma. The error names the line.
    pub fn number(&self, row: &CsvRow, column: usize) -> Result<f64> {
        let cell = row.cell(column);
        if cell.is_empty() {
            return Err(row.error(format!("column {} is empty; it needs a number", column + 1)));
        }
        let (text, shown) = (plain_digits(cell), excerpt(cell));
        let readings = (read_number(&text, '.'), read_number(&text, ','));
        match (readings, self.decimal_mark) {
            ((None, None), _) => Err(row.error(format!("`{shown}` is not a number"))),
            ((Some(value), None) | (None, Some(value)), _) => Ok(value),
            ((Some(point), Some(comma)), mark) if point == comma || mark == Some('.') => Ok(point),
            ((_, Some(comma)), Some(',')) => Ok(comma),
            // Semicolons are the sign of a locale in which a point may group thousands.
            ((Some(point), _), _) if self.delimiter != b';' && !text.contains(',') => Ok(point),
            ((Some(point), Some(comma)), _) => {
                let (small, large) =
                    if point.abs() < comma.abs() { (point, comma) } else { (comma, point) };
                Err(row.error(format!(
                    "`{shown}` is ambiguous: its separator may mark decimals or thousands; \
                     write {small:.4} or {large}"
                )))
            }
        }
    }
}

fn likeliest_delimiter(text: &str) -> u8 {
    let divided = |delimiter| {
        let records = reader(text, delimiter).into_byte_records().flatten().take(MAX_ROWS);
        let is_filled = |cell: &[u8]| !cell.trim_ascii().is_empty();
        records.filter(|record| record.iter().skip(1).any(is_filled)).count()
    };
    // Commas also occur in titles and numbers, so the others need only half as many rows.
    let wins = |&other: &u8| text.contains(char::from(other)) && 2 * divided(other) > divided(b',');
    [b'\t', b';'].into_iter().find(wins).unwrap_or(b',')
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.terminator(csv::Terminator::Any(b'\n')).from_reader(text.as_bytes())
}

fn split(text: &str, delimiter: u8) -> Result<Vec<CsvRow>> {
    let (mut reader, mut record) = (reader(text, delimiter), csv::StringRecord::new());
    let (mut rows, mut cell_count) = (Vec::new(), 0);
    while reader.read_record(&mut record).map_err(Error::input)? {
        let Some(start) = record.position() else { continue };
        let written = &text.as_bytes()[start.byte() as usize..reader.position().byte() as usize];
        let line = start.line() as usize + written.iter().take_while(|&&b| b == b'\n').count();
        let quotes = written.iter().filter(|&&byte| byte == b'"').count();
        if quotes % 2 == 1 && record.as_slice().trim_end().contains('\n') {
            refuse!("line {line}: a quote is never closed, and takes in the rows below; remove it");
        }
        cell_count += record.len();
        if rows.len() >= MAX_ROWS || cell_count > 10 * MAX_ROWS {
            refuse!("line {line}: past the limit of {MAX_ROWS} rows or {} cells", 10 * MAX_ROWS);
        }
        let mut cells: Vec<String> =
            record.iter().map(|c| text_from_csv(c.trim()).into()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if !cells.is_empty() && !record[0].trim_start().starts_with('#') {
            rows.push(CsvRow { line, cells });
        }
    }
    Ok(rows)
}

/// Replaces full-width forms, true minus signs and marks that group thousands by plain ASCII.
fn plain_digits(cell: &str) -> String {
    let plain = |character| match character {
        '−' | '–' => '-',
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => ' ',
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    };
    cell.chars().map(plain).collect::<String>().trim_matches([' ', '"']).into()
}

/// The value of `text` if `mark` is the decimal mark and anything else groups thousands properly.
fn read_number(text: &str, mark: char) -> Option<f64> {
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split(['.', ',', ' ']).collect();
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let first = first.trim_start_matches(['-', '+']);
        let is_triple =
            |group: &&str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
        if !(1..=3).contains(&first.len()) || first.starts_with('0') || !rest.iter().all(is_triple)
        {
            return None;
        }
    }
    let point = if text.contains(mark) { "." } else { "" };
    format!("{}{point}{fraction}", groups.concat()).parse().ok().filter(|v: &f64| v.is_finite())
}

/// The decimal mark of a number that can be read in only one way.
fn evident_mark(cell: &str) -> Option<char> {
    if !cell.contains(['.', ',']) {
        return None;
    }
    let text = plain_digits(cell);
    match (read_number(&text, '.'), read_number(&text, ',')) {
        (Some(_), None) => Some('.'),
        (None, Some(_)) => Some(','),
        _ => None,
    }
}

/// A spreadsheet that expects another delimiter starts a new cell after these, even within quotes.
const CELL_BREAKS: [char; 4] = [';', '\t', '\n', '\r'];

/// Whether a spreadsheet would take the text for a formula, or [`CsvFile`] would drop or trim it.
fn needs_apostrophe(text: &str, is_first: bool) -> bool {
    let bare = text.trim_start_matches('\'');
    (is_first && bare.starts_with(char::is_whitespace))
        || bare.trim_start_matches([' ', '"']).starts_with(|c| "=+-@#＝＋－＠".contains(c))
}

/// Makes users' text safe in a CSV cell that a spreadsheet may open. Quoting is the writer's job.
pub fn csv_text(text: &str) -> String {
    let parts = text.split_inclusive(CELL_BREAKS).enumerate();
    parts
        .flat_map(|(at, part)| [if needs_apostrophe(part, at == 0) { "'" } else { "" }, part])
        .collect()
}

/// The inverse of [`csv_text`].
pub fn text_from_csv(cell: &str) -> Cow<'_, str> {
    if !cell.contains('\'') {
        return cell.into();
    }
    let parts = cell.split_inclusive(CELL_BREAKS).enumerate();
    parts
        .map(|(at, part)| {
            part.strip_prefix('\'').filter(|bare| needs_apostrophe(bare, at == 0)).unwrap_or(part)
        })
        .collect()
}

/// Rows as CSV; `with_header` puts their field names above them.
pub fn csv_rows(
    with_header: bool,
    rows: impl IntoIterator<Item = impl serde::Serialize>,
) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().has_headers(with_header).from_writer(Vec::new());
    for row in rows {
        writer.serialize(row).map_err(Error::failed)?;
    }
    writer.into_inner().map_err(Error::failed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files::fuzz::text_mutations;

    fn values(text: &str) -> Result<Vec<f64>> {
        let mut table = CsvFile::parse(text)?;
        table.take_header(&[&["name"], &["value"]])?;
        table.rows.iter().map(|row| table.number(row, 1)).collect()
    }

    #[test]
    fn spreadsheets_dialects_give_the_same_numbers() {
        for text in [
            "name,value\na,1.5\nb,-1234\n",
            "Weights, tuned;;\n;;\nNAME;Value;\na;1,5;\n\nb;-1.234;\n",
            "sep=|\nname|value\na|1,5\nb|−1 234\n",
            "a,1.5\n # old,\"values\nb,-1234\n",
            "name\tvalue\n# note\na\t15E-1\nb\t-1,234.00\n",
            "name, value\n\"a;b\",\"1,5\"\nname, value\nb, -1234\n",
        ] {
            assert_eq!(values(text), Ok(vec![1.5, -1234.0]), "{text}");
        }
        assert_eq!(values("a,1.234\n"), Ok(vec![1.234]));
        assert_eq!(values("a;1,234\nb;0,125\n"), Ok(vec![1.234, 0.125]));
    }

    #[test]
    fn doubtful_cells_are_refused_with_their_line() {
        for (text, message) in [
            ("name;value\n\n\na;1,234\n", "line 4: `1,234` is ambiguous"),
            ("sep=;\na;1.234\n", "line 2: `1.234` is ambiguous"),
            ("name,value\n\"a\nb\",1\nc,1,5\n", "line 4: 3 cells for 2 columns"),
            ("name,value,Value\n", "line 1: two columns"),
            ("a,1\nname,value\nb,2\n", "line 1: this row of numbers is above the header"),
            ("name,value,note\na,1,\"old\nb,2\n", "line 2: a quote is never closed"),
            ("a,NaN\n", "line 1: `NaN` is not a number"),
            ("a,1.2.3\n", "line 1: `1.2.3` is not a number"),
            ("a,1\nb,\n", "line 2: column 2 is empty"),
        ] {
            let error = values(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn escaped_text_is_no_formula_and_comes_back() {
        for text in [
            "=1+1",
            "+a",
            "-a",
            "@a",
            "\t=a",
            "'=a",
            "''-",
            "#a",
            "'a",
            "plain",
            "",
            "x;=2+2",
            "x; \"@a;'-",
            "x\n+1",
        ] {
            let cell = csv_text(text);
            let mut parts = cell.split(CELL_BREAKS).map(|part| part.trim_matches([' ', '"']));
            assert!(!parts.any(|part| part.starts_with(['=', '+', '-', '@'])), "{cell}");
            assert_eq!(text_from_csv(&cell), text);
        }
    }

    #[test]
    fn damaged_tables_never_panic() {
        let texts = text_mutations("sep=;\nname;value\n\"a\";1.234,5\nb;-2\n", 1000);
        let read: Vec<f64> = texts.flat_map(|text| values(&text)).flatten().collect();
        assert!(read.len() > 100 && read.iter().all(|value| value.is_finite()));
    }
}
