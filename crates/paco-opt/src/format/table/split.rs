//! Splitting a file's text into rows and cells, whatever its delimiter.

use csv::{ReaderBuilder, StringRecord};

use super::number::Notation;
use crate::format::Error;
use crate::format::source::{Source, is_number, lines};
use crate::problem::{MAX_CITIES, MAX_MATRIX_SIZE};

/// A table shows its delimiter and its headings within this many rows.
pub(super) const FIRST_ROWS: usize = 12;
const MAX_COLUMNS: usize = 20_000;
/// The delimiter that stands for any run of white space.
pub(super) const BLANKS: u8 = b' ';

/// Of tab, semicolon and comma, the first that most of the first rows have outside quotes.
pub(super) fn delimiter(text: &str) -> Option<u8> {
    let rows = text.split(['\n', '\r']).map(str::trim_start);
    let rows = rows.filter(|row| !row.is_empty() && !row.starts_with('#'));
    let rows: Vec<_> = rows.take(FIRST_ROWS).collect();
    let has = |row: &str, mark: u8| {
        let mut unquoted = row.split('"').step_by(2);
        unquoted.any(|bare| bare.contains(char::from(mark)))
    };
    let is_usual = |&mark: &u8| 2 * rows.iter().filter(|row| has(row, mark)).count() > rows.len();
    b"\t;,".iter().copied().find(is_usual)
}

/// Refuses a table that is beyond a limit, in much less time than reading it would take.
fn check_extent(source: &Source, delimiter: u8) -> Result<(), Error> {
    let (mut rows, mut is_wide) = (0, None);
    for line in source
        .text
        .split(['\n', '\r'])
        .filter(|line| !line.is_empty())
    {
        rows += 1;
        let cells = line.split(char::from(delimiter));
        let cells = cells.filter(|cell| delimiter != BLANKS || !cell.is_empty());
        if line.len() > MAX_MATRIX_SIZE && is_wide.is_none() {
            let name = usize::from(!cells.clone().next().is_some_and(is_number));
            let mut costs = cells.clone().skip(name).filter(|cell| !cell.is_empty());
            is_wide = Some(costs.nth(MAX_MATRIX_SIZE).is_some());
        }
        let marks = || line.bytes().filter(|&byte| byte == delimiter).count();
        let limit = if rows > MAX_CITIES + FIRST_ROWS {
            format!("{MAX_CITIES} rows")
        } else if rows > MAX_MATRIX_SIZE && is_wide == Some(true) {
            format!("{MAX_MATRIX_SIZE} rows and columns at once")
        } else if line.len() >= MAX_COLUMNS && marks() >= MAX_COLUMNS && { cells }
            .nth(MAX_COLUMNS)
            .is_some()
        {
            format!("{MAX_COLUMNS} columns")
        } else {
            continue;
        };
        return Err(source.error_at(line, format!("the table is above the limit of {limit}")));
    }
    Ok(())
}

/// Where the rows begin, and their delimiter.
pub(super) fn dialect(text: &str) -> (usize, u8) {
    // Excel may name the delimiter on a line of its own.
    if let &[b's', b'e', b'p', b'=', mark, b'\r' | b'\n', ..] = text.as_bytes() {
        return (6, mark);
    }
    // In a short table, titles may outnumber the rows.
    let last = || delimiter(lines(text).take(FIRST_ROWS).last()?);
    // A cell of several lines, or a stray quote, hides the delimiters of a line or two.
    let first = || delimiter(lines(text).next()?).filter(|_| text.contains('"'));
    (
        0,
        delimiter(text)
            .or_else(last)
            .or_else(first)
            .unwrap_or(BLANKS),
    )
}

/// Gives each row that is not blank to `take`, with its place in the text.
pub(super) fn rows(
    source: &Source,
    (start, delimiter): (usize, u8),
    mut take: impl FnMut(usize, &mut dyn Iterator<Item = &str>),
) -> Result<(), Error> {
    check_extent(source, delimiter)?;
    let text = &source.text[start..];
    if delimiter == BLANKS {
        for line in text.split(['\n', '\r']) {
            take(source.offset(line), &mut blank_separated(line));
        }
        return Ok(());
    }
    let mut builder = ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter);
    let mut reader = builder.from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    while (reader.read_record(&mut record)).map_err(|cause| source.error(cause))? {
        let begin = record.position().map_or(0, |at| at.byte() as usize);
        // A record begins where the last one ended, before any blank lines.
        let written =
            text[begin..reader.position().byte() as usize].trim_start_matches(['\n', '\r']);
        if record.as_slice().contains(['\n', '\r']) && swallows_rows(&record, written, delimiter) {
            let cause =
                "a quote opens in this row and takes in the lines below; close it, or remove it";
            return Err(source.error_at(written, cause));
        }
        take(source.offset(written), &mut record.iter().map(str::trim));
    }
    Ok(())
}

/// Whether a cell of several lines comes of a stray quote, and is not an address or a note: it
/// does not end as RFC 4180 asks, or it holds what would be a row.
fn swallows_rows(record: &StringRecord, written: &str, delimiter: u8) -> bool {
    let is_row = |line: &str| {
        let cells = line.split(char::from(delimiter)).map(str::trim);
        cells.clone().count() >= record.len() && cells.filter(|at| Notation::admits(at)).count() > 1
    };
    let mut long = record.iter().filter(|cell| cell.contains(['\n', '\r']));
    long.any(|cell| {
        !written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
            || cell.split(['\n', '\r']).any(is_row)
    })
}

/// The cells between blanks, which quotes hold together. A `#` after a cell ends the row.
fn blank_separated(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.trim_start();
    let is_remark = rest.starts_with('#');
    // A remark's mark is a cell of its own, even in `#1 2`.
    rest = &rest[usize::from(is_remark)..];
    let cells = std::iter::from_fn(move || {
        rest = rest.trim_start();
        let quoted = rest.strip_prefix('"').and_then(|text| text.split_once('"'));
        let end = || rest.find(|at: char| at.is_whitespace() || at == '#');
        let (cell, after) = quoted.unwrap_or_else(|| rest.split_at(end().unwrap_or(rest.len())));
        rest = after;
        (quoted.is_some() || !cell.is_empty()).then_some(cell)
    });
    is_remark.then_some("# ").into_iter().chain(cells)
}
