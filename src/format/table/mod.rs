//! Users' own data as tables: points, a matrix of costs, a route, fronts, delays and lists of costs.

pub(super) mod best_known;
mod cells;
pub(super) mod delays;
pub(super) mod front;
mod matrix;
mod number;
mod points;
pub(super) mod route;
pub(super) mod start;
#[cfg(test)]
mod tests;

use super::source::{Source, lines, words};
use super::{Error, qaplib, tsplib};
use crate::problem::Tsp;
use cells::{FIRST_ROWS, Table, delimiter};
use points::Heading;

/// Rows of equal length as CSV.
pub(crate) fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("memory takes any row");
    }
    let bytes = writer.into_inner().expect("memory takes any row");
    String::from_utf8(bytes).expect("every cell was text")
}

/// A user's text as a cell that no spreadsheet takes for a formula.
pub(crate) fn guarded(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// Whether the text is a table, and neither TSPLIB nor QAPLIB, which may hold commas too.
pub(super) fn is_table(source: &Source) -> Result<bool, Error> {
    let text = &source.text;
    let is_named_so = matches!(&*source.extension(), "csv" | "tsv");
    let is_delimited = delimiter(text).is_some();
    if !source.starts_with_number()? {
        return Ok((is_named_so || is_delimited) && !tsplib::has_keywords(text));
    }
    // QAPLIB's first line is shorter than its others, unless the size is 2 or 3.
    let size = words(text)
        .next()
        .and_then(|word| word.parse::<usize>().ok());
    let mut widths = lines(text).map(|line| words(line).take(qaplib::WIDEST).count());
    let (first, second) = (widths.next().unwrap_or(0), widths.next());
    let widths_agree = first > 1 && second.is_none_or(|second| second == first);
    let is_assignment = || size.is_some_and(|size| qaplib::has_entries_for(text, size));
    Ok(match (is_delimited, is_named_so) {
        (true, true) => widths_agree || (first > 1 || size.is_none()) && !is_assignment(),
        (true, false) => widths_agree && !is_assignment(),
        (false, _) => widths_agree && second.is_some() && size != second && !is_assignment(),
    })
}

pub(super) fn read(source: &Source) -> Result<Tsp, Error> {
    let mut table = Table::new(source)?;
    // What stands above the headings of points is a title, and so are first rows of one cell of text.
    let rows = 0..table.height();
    let headings = |table: &Table, heading: Heading| {
        (0..table.height().min(FIRST_ROWS)).find(|&row| heading.pair(table, row).is_some())
    };
    let is_content = |&row: &usize| table.filled(row) > 1 || table.is_number(row, 0);
    table.drop_rows(
        headings(&table, Heading::Exact)
            .or_else(|| rows.clone().find(is_content))
            .unwrap_or(0),
    );
    if points::names_its_columns(&table) {
        return points::read(&table);
    }
    if let Some(shape) = matrix::shape(&table) {
        return matrix::read(&table, shape);
    }
    let worded = headings(&table, Heading::Worded).filter(|&row| !table.has_number(row));
    table.drop_rows(worded.unwrap_or(0));
    points::read(&table)
}
