//! Telling a table's layout from its options, headings and form.

use super::cells::Table;
use super::options::{Layout, Reading, TableOptions};
use super::{Contents, Role, headings, matrix, outline, pairs, points};
use crate::format::Error;

pub(super) fn read_cells(
    mut table: Table,
    options: &TableOptions,
    role: Role,
) -> Result<(Contents, Reading), Error> {
    let header = outline::trim(&mut table, options)?;
    let table = &table;
    let (contents, reading) = match options.layout {
        Some(Layout::Points | Layout::Places) => read_points(table, header, options),
        Some(Layout::Pairs) => pairs::read(table, header, options, role),
        Some(Layout::Matrix) if options.columns.is_empty() => {
            matrix::read(table, &matrix::shape(table, header)?, true, role)
        }
        Some(Layout::Matrix) => Err(table.error(0, "a matrix has no columns to choose from")),
        None if options.is_empty() => read_unaided(table, header, role),
        None if pairs::are_chosen(table, header, options)? => {
            pairs::read(table, header, options, role)
        }
        None => read_points(table, header, options),
    }?;
    if options.layout.is_none() {
        table.check_no_total(vec![TableOptions::of(reading.layout)])?;
    }
    Ok((contents, reading))
}

/// Names say most, then headings, and the table's form least.
fn read_unaided(
    table: &Table,
    header: Option<usize>,
    role: Role,
) -> Result<(Contents, Reading), Error> {
    let options = &TableOptions::default();
    if let Some(shape) = matrix::by_names(table).filter(|shape| shape.is_certain(table)) {
        return matrix::read(table, &shape, false, role);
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
            return matrix::read(table, &shape, false, role);
        };
        let choices = [Layout::Matrix, layout].map(TableOptions::of);
        let cause = "the table has the form of a matrix, but the headings of coordinates";
        Err(table.unclear(0, cause, choices.into()))
    } else if has_coordinates && has_ends && row().any(headings::is_cost) {
        let choices = [headings::coordinates(row())[0].0, Layout::Pairs];
        let cause = "the headings name both coordinates and pairs of cities";
        Err(table.unclear(0, cause, choices.map(TableOptions::of).into()))
    } else if has_coordinates {
        read_points(table, header, options)
    } else if has_ends || header.is_none() && pairs::are_named(table, 0, [0, 1]) && table.width == 3
    {
        pairs::read(table, header, options, role)
    } else {
        match square() {
            Some(shape) => matrix::read(table, &shape, false, role),
            None if role == Role::Edges => read_points(table, header, options),
            // An assignment's table is a matrix unless it says otherwise.
            None => matrix::read(table, &matrix::shape(table, header)?, false, role),
        }
    }
}

fn read_points(
    table: &Table,
    header: Option<usize>,
    options: &TableOptions,
) -> Result<(Contents, Reading), Error> {
    let (tsp, reading) = points::read(table, header, options)?;
    Ok((Contents::Points(tsp), reading))
}
