//! Users' own data as tables: points, a matrix, pairs, a route, fronts, delays and lists of costs.
//!
//! A table is read as its headings say, or as its form allows in only one way. Anything else is
//! refused with the [`TableOptions`] that would settle it.

pub(super) mod best_known;
mod cells;
pub(super) mod delays;
pub(super) mod front;
pub(super) mod headings;
mod json;
mod matrix;
mod number;
mod options;
mod outline;
mod pairs;
mod points;
pub(super) mod route;
mod split;
pub(super) mod start;
#[cfg(test)]
mod tests;

use super::source::Source;
use super::{Error, tsplib};
use crate::problem::Tsp;
use cells::Table;
pub use options::{Layout, Reading, TableOptions};
pub(super) use outline::is_table;
use split::{FIRST_ROWS, delimiter};

/// Rows of equal length as CSV.
pub fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("memory takes any row");
    }
    let bytes = writer.into_inner().expect("memory takes any row");
    String::from_utf8(bytes).expect("every cell was text")
}

/// A user's text as a cell that no spreadsheet takes for a formula.
pub fn guarded(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

pub(super) fn read(source: &Source, options: &TableOptions) -> Result<(Tsp, Reading), Error> {
    match json::is_json(source) {
        true => json::read(source, options),
        false => read_cells(Table::new(source)?, options),
    }
}

fn read_cells(mut table: Table, options: &TableOptions) -> Result<(Tsp, Reading), Error> {
    let header = outline::trim(&mut table, options)?;
    let table = &table;
    let (tsp, reading) = match options.layout {
        Some(Layout::Points | Layout::Places) => points::read(table, header, options),
        Some(Layout::Pairs) => pairs::read(table, header, options),
        Some(Layout::Matrix) if options.columns.is_empty() => matrix::read_stated(table, header),
        Some(Layout::Matrix) => Err(table.error(0, "a matrix has no columns to choose from")),
        None if options.is_empty() => read_unaided(table, header),
        None if pairs::are_chosen(table, header, options)? => pairs::read(table, header, options),
        None => points::read(table, header, options),
    }?;
    if options.layout.is_none() {
        table.check_no_total(vec![TableOptions::of(reading.layout)])?;
    }
    Ok((tsp, reading))
}

/// Names say most, then headings, and the table's form least.
fn read_unaided(table: &Table, header: Option<usize>) -> Result<(Tsp, Reading), Error> {
    let options = &TableOptions::default();
    if let Some(shape) = matrix::by_names(table).filter(|shape| shape.is_certain(table)) {
        return matrix::read(table, &shape, false);
    }
    let row = || header.into_iter().flat_map(|row| table.row(row));
    let has_coordinates = !headings::coordinates(row()).is_empty();
    let has_ends = headings::ends(row()).is_some();
    // The cities along a matrix's top may be called `I` and `J`, or `North` and `East`.
    let square = || matrix::by_position(table, header).filter(|shape| shape.is_certain(table));
    if (has_coordinates || has_ends)
        && table.height() > 4
        && let Some(shape) = square()
    {
        let Some(&(layout, _)) = headings::coordinates(row()).first() else {
            return matrix::read(table, &shape, false);
        };
        let choices = [Layout::Matrix, layout].map(TableOptions::of);
        let cause = "the table has the form of a matrix, but the headings of coordinates";
        Err(table.unclear(0, cause, choices.into()))
    } else if has_coordinates && has_ends && row().any(headings::is_cost) {
        let choices = [headings::coordinates(row())[0].0, Layout::Pairs];
        let cause = "the headings name both coordinates and pairs of cities";
        Err(table.unclear(0, cause, choices.map(TableOptions::of).into()))
    } else if has_coordinates {
        points::read(table, header, options)
    } else if has_ends || header.is_none() && pairs::are_named(table, 0, [0, 1]) && table.width == 3
    {
        pairs::read(table, header, options)
    } else {
        match square() {
            Some(shape) => matrix::read(table, &shape, false),
            None => points::read(table, header, options),
        }
    }
}

impl Reading {
    /// The account of a table whose rows below any `header` were all read.
    fn of(table: &Table, header: Option<usize>, layout: Layout, columns: &[usize]) -> Self {
        Self {
            layout,
            rows: table.height() - usize::from(header.is_some()),
            columns: Vec::from_iter(columns.iter().map(|&at| table.label(header, at))),
            metric: match layout {
                Layout::Points => "euclidean",
                Layout::Places => "great-circle",
                Layout::Matrix | Layout::Pairs => "explicit",
            },
            unit: match layout {
                Layout::Places => Some("km".into()),
                _ => (header.zip(columns.last()))
                    .and_then(|(row, &column)| headings::unit(table.cell(row, column))),
            },
            mirrored: false,
            missing: 0,
            skipped_lines: table.dropped_lines(),
        }
    }
}
