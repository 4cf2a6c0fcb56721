//! Streaming the rows of a log, also after a spreadsheet has saved it again.

use std::io::{BufRead, Read};
use std::path::Path;

use csv::StringRecord;

use crate::base::error::{Error, Result};
use crate::base::files::{self, fold_key, text_from_csv, text_reader};
use crate::base::seed::mix;

const FIRST_COLUMN: &str = "generation";
/// A log may lack the columns whose names start so.
const OPTIONAL: [&str; 2] = ["parent_", "verdict_"];

pub struct Sheet {
    reader: csv::Reader<Box<dyn Read>>,
    /// The wanted columns, less the optional ones that the file lacks.
    pub columns: StringRecord,
    places: Vec<usize>,
    last_generation: u64,
    /// Whether somebody has added a title, a column or a row of their own.
    pub has_additions: bool,
}

impl Sheet {
    /// Reads the `wanted` columns up to a generation. `None` if there is no file or no header.
    pub fn open(path: &Path, wanted: &[String], last_generation: u64) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let mut text = text_reader(files::open(path)?, None).map_err(|e| e.in_file(path))?;
        let (mut line, mut has_title) = (String::new(), false);
        while text.read_line(&mut line).map_err(files::read_error)? > 0 {
            for delimiter in [b',', b';', b'\t'] {
                let mut builder = csv::ReaderBuilder::new();
                builder.delimiter(delimiter).has_headers(false).flexible(true);
                let header = builder.from_reader(line.as_bytes()).records().flatten().next();
                let titles: Vec<_> =
                    header.iter().flatten().map(|t| text_from_csv(t.trim())).collect();
                if titles.len() < 2 || !titles.iter().any(|title| fold_key(title) == FIRST_COLUMN) {
                    continue;
                }
                let place = |name: &String| {
                    let exact = titles.iter().position(|title| *title == name.trim());
                    exact.or_else(|| titles.iter().position(|t| fold_key(t) == fold_key(name)))
                };
                let (columns, places): (Vec<_>, Vec<_>) =
                    wanted.iter().filter_map(|name| Some((name, place(name)?))).unzip();
                let is_missing = |name: &&String| {
                    !OPTIONAL.iter().any(|start| name.starts_with(start)) && place(name).is_none()
                };
                if let Some(name) = wanted.iter().find(is_missing) {
                    let why = format!("the column `{name}` is missing; restore a copy");
                    return Err(Error::input(why).in_file(path));
                }
                return Ok(Some(Self {
                    has_additions: has_title || titles.len() > places.len(),
                    reader: builder.from_reader(Box::new(text)),
                    columns: columns.into_iter().collect(),
                    places,
                    last_generation,
                }));
            }
            has_title |= line.contains(char::is_alphanumeric);
            line.clear();
        }
        Ok(None)
    }

    /// The next row as evoply would write it, and its generation.
    pub fn next_row(&mut self) -> Result<Option<(u64, StringRecord)>> {
        let mut record = StringRecord::new();
        while self.reader.read_record(&mut record).map_err(Error::input)? {
            let mut row = StringRecord::new();
            for cell in self.places.iter().map_while(|&place| record.get(place)) {
                row.push_field(&cell.trim().replace(',', "."));
            }
            match row.get(0).and_then(|cell| cell.parse().ok()) {
                Some(generation) if generation > self.last_generation => break,
                Some(generation) if row.len() == self.places.len() => {
                    return Ok(Some((generation, row)));
                }
                // A kill cuts the last row short.
                Some(_) => {}
                None => self.has_additions |= record.as_slice().contains(char::is_alphanumeric),
            }
        }
        Ok(None)
    }
}

/// Adds rows to a running checksum of their values, whatever the spelling of the numbers.
pub fn checksum(sum: u64, rows: &[u8]) -> u64 {
    let cells = rows.split_inclusive(|byte| b",\n".contains(byte));
    cells.fold(sum, |sum, cell| {
        let cell = str::from_utf8(&cell[..cell.len() - 1]).unwrap_or_default();
        match cell.parse::<f32>() {
            Ok(number) => mix(sum ^ u64::from((number + 0.0).to_bits())),
            Err(_) => cell.bytes().fold(mix(!sum), |sum, byte| mix(sum ^ u64::from(byte))),
        }
    })
}
