//! A square table of costs, from each row's city to each column's.

use std::collections::HashMap;

use super::{Error, Table};
use crate::format::source::quoted;
use crate::problem::{MAX_MATRIX_SIZE, Tsp, check_size};

/// The names are in one of this many first columns of text.
const MOST_SIDES: usize = 8;

/// Where the costs are.
pub(super) struct Shape {
    /// 1 if there are names along the top, or else 0.
    top: usize,
    /// The column of names, if there is one.
    side: Option<usize>,
    /// The column of each city, in the order of the rows.
    columns: Vec<usize>,
}

/// The table's shape as a matrix, if it has one.
pub(super) fn shape(table: &Table) -> Option<Shape> {
    by_names(table).or_else(|| by_position(table))
}

/// Rows whose names head columns in any order, beside which there may be columns of notes.
fn by_names(table: &Table) -> Option<Shape> {
    let rows = 1..table.height();
    if rows.len() < 2 || table.width <= rows.len() {
        return None;
    }
    let has_number = |&column: &usize| rows.clone().any(|row| table.is_number(row, column));
    let with_names_in = |side: usize| {
        let others = (0..table.width).filter(|&column| column != side);
        let named = others
            .clone()
            .map(|column| (table.cell(0, column).to_lowercase(), column));
        let mut unclaimed: HashMap<_, _> = named.collect();
        let claim = |row| unclaimed.remove(&table.cell(row, side).to_lowercase());
        let columns: Vec<_> = rows.clone().map(claim).collect::<Option<_>>()?;
        let mut rest = others.filter(|column| !columns.contains(column));
        // Names in another order are believed only if they alone give the diagonal one value.
        let has_diagonal = |columns: &[usize]| {
            let mut cells = rows.clone().zip(columns);
            cells.all(|(row, &column)| table.cell(row, column) == table.cell(1, columns[0]))
        };
        let mut sorted = columns.clone();
        sorted.sort_unstable();
        let is_sound = columns == sorted || has_diagonal(&columns) && !has_diagonal(&sorted);
        (is_sound && !rest.any(|column| has_number(&column))).then_some(Shape {
            top: 1,
            side: Some(side),
            columns,
        })
    };
    let sides = (0..table.width)
        .filter(|&column| !table.is_number(1, column) && !table.cell(1, column).is_empty());
    sides.take(MOST_SIDES).find_map(with_names_in)
}

fn by_position(table: &Table) -> Option<Shape> {
    let last = table.height() - 1;
    let is_text =
        |row, column| !table.is_number(row, column) && !matches!(table.cell(row, column), "" | "-");
    // Names may be numbers, which shows in a corner that is no cost and in the side's repeating the top.
    let is_mirrored = || {
        (1..=last).all(|index| {
            table.cell(0, index) == table.cell(index, 0)
                && table.cell(index, 0) != table.cell(index, index)
        })
    };
    let is_numbered =
        last > 0 && !table.is_number(0, 0) && table.cell(0, 0) != table.cell(1, 1) && is_mirrored();
    let top = usize::from(is_numbered || is_text(0, 1));
    let side = usize::from(is_numbered || is_text(last, 0));
    let size = table.height() - top;
    // An empty diagonal leaves the last cell of a triangle's rows empty.
    let is_square = table.width == side + size
        || table.width + 1 == side + size
            && table.cell(top, side).is_empty()
            && size > 2
            && !matches!(table.numbers_its_columns(), Ok(true));
    // Two or three points have this shape too, but no diagonal of one value.
    let has_diagonal =
        || (0..size).all(|index| table.cell(top + index, side + index) == table.cell(top, side));
    let is_plain = match size {
        0 => false,
        1 | 2 => has_diagonal() && top + side == 2,
        3 => has_diagonal(),
        // Nor have four, which may be numbered.
        _ => has_diagonal() || side == 1 || !table.counts_from(top),
    };
    (is_square && is_plain).then(|| Shape {
        top,
        side: (side == 1).then_some(0),
        columns: (side..side + size).collect(),
    })
}

pub(super) fn read(table: &Table, Shape { top, side, columns }: Shape) -> Result<Tsp, Error> {
    let size = columns.len();
    check_size(size, MAX_MATRIX_SIZE).map_err(|cause| table.source.error(cause))?;
    let cell = |from: usize, to: usize| table.cell(top + from, columns[to]);
    let above = |city: usize| table.cell(0, columns[city]);
    let beside = |city: usize| table.cell(top + city, side.unwrap_or(0));
    let differs = |&city: &usize| above(city).to_lowercase() != beside(city).to_lowercase();
    if let Some(city) = (0..size)
        .find(differs)
        .filter(|_| top == 1 && side.is_some())
    {
        let (row, column) = (quoted(beside(city)), quoted(above(city)));
        let cause = format!(
            "row {} of the matrix is {row}, but that column is {column}; rows and columns need the same names, in one order",
            city + 1
        );
        return Err(table.error(1 + city, cause));
    }
    let below = (0..size).flat_map(|high| (0..high).map(move |low| (high, low)));
    let is_lower = below.clone().all(|(high, low)| cell(low, high).is_empty());
    let is_upper = !is_lower && below.clone().all(|(high, low)| cell(high, low).is_empty());
    let mut costs = vec![0.0; size * size];
    for (index, cost) in costs.iter_mut().enumerate() {
        let (from, to) = match (index / size, index % size) {
            (from, to) if from == to => continue,
            (from, to) if is_lower && from < to || is_upper && from > to => (to, from),
            edge => edge,
        };
        let number = table
            .number(top + from, columns[to])
            .filter(|&number| number > f64::NEG_INFINITY);
        *cost = number.ok_or_else(|| {
            table.bad_cell(top + from, columns[to], "a cost, or inf to forbid the edge")
        })?;
    }
    let named = |tsp: Tsp| match (top, side) {
        (0, None) => Ok(tsp),
        (0, _) => tsp.with_names((0..size).map(|city| beside(city).into()).collect()),
        _ => tsp.with_names((0..size).map(|city| above(city).into()).collect()),
    };
    let tsp = Tsp::from_real_matrix(table.source.stem(), size, costs);
    tsp.and_then(named)
        .map_err(|cause| table.source.error(cause))
}
