//! Telling a table's layout from its options, headings and form.

use super::cells::Table;
use super::options::{Layout, Reading, TableOptions};
use super::{headings, matrix, outline, pairs, points};
use crate::format::Error;
use crate::problem::Tsp;

pub(super) fn read_cells(
    mut table: Table,
    options: &TableOptions,
) -> Result<(Tsp, Reading), Error> {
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
pub(super) fn read_unaided(table: &Table, header: Option<usize>) -> Result<(Tsp, Reading), Error> {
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
