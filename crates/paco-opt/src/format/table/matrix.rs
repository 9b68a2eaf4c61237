//! A square table of costs, from each row's city to each column's.

use std::collections::HashMap;

use super::{Contents, Error, Layout, Reading, Role, Square, Table, TableOptions, headings};
use crate::format::source::quoted;
use crate::problem::{MAX_MATRIX_SIZE, check_size};

/// The names are in one of this many first columns of text.
const MOST_SIDES: usize = 8;
/// A list of stops without headings has at most this many columns, as in Solomon's instances.
const WIDEST_LIST: usize = 7;

/// Where the costs are.
pub(super) struct Shape {
    /// 1 if there is a row of labels along the top, or else 0.
    top: usize,
    /// The column of labels, if there is one.
    side: Option<usize>,
    /// The column of each city, in the order of the rows.
    columns: Vec<usize>,
    /// Whether the same names stand along the top and the side, which only a matrix has.
    is_named_twice: bool,
}

/// Rows whose labels head columns, in any order, beside which there may be columns of notes.
pub(super) fn by_names(table: &Table) -> Option<Shape> {
    let rows = 1..table.height();
    if rows.len() < 2 || table.width <= rows.len() {
        return None;
    }
    let with_names_in = |side: usize, key: fn(&str) -> String| {
        let mut unclaimed = HashMap::<_, Vec<_>>::new();
        for column in (0..table.width).rev().filter(|&column| column != side) {
            unclaimed
                .entry(key(table.cell(0, column)))
                .or_default()
                .push(column);
        }
        unclaimed.remove("");
        let has_twins = unclaimed.values().any(|columns| columns.len() > 1);
        let claim = |row| unclaimed.get_mut(&key(table.cell(row, side)))?.pop();
        let columns: Vec<_> = rows.clone().map(claim).collect::<Option<_>>()?;
        // Any other column of costs is a city that has no row.
        let is_city = |&column: &usize| {
            !headings::is_total(table.cell(0, column))
                && rows.clone().any(|row| table.is_number(row, column))
        };
        let is_whole = !unclaimed.values().flatten().any(is_city);
        let is_serial = table.serial_headings(1).is_some();
        // The first row and column of a symmetric matrix are alike too, if its diagonal is blank.
        let mut diagonal = rows.clone().zip(&columns);
        // So they are if its first cell alone is no number. Labels do not repeat, and stand beside
        // a corner that is empty or a heading.
        let corner = table.cell(0, side);
        let is_spoilt = !corner.is_empty()
            && !is_serial
            && (table.is_missing(0, side) || table.number(0, side).is_some());
        let are_costs = table.is_number(0, columns[0])
            && (table.is_number(0, side)
                || is_spoilt
                || has_twins && columns.iter().all(|&column| table.is_number(0, column))
                || diagonal.all(|(row, &column)| table.cell(row, column) == table.cell(0, side))
                    && !(is_serial && rows.len() > 2));
        (is_whole && !are_costs && (!has_twins || columns.is_sorted())).then(|| Shape {
            top: 1,
            side: Some(side),
            is_named_twice: !is_serial && (rows.len() > 2 || !table.has_number(0)),
            columns,
        })
    };
    // R heads the column of `New York` with `New.York`, and that of `7` with `X7` or `V7`.
    let loose = |name: &str| match headings::serial(name) {
        Some(number) => number.to_string(),
        None => headings::words(name).concat(),
    };
    let sides = (0..table.width).filter(|&column| column == 0 || table.is_text(1, column));
    (sides.take(MOST_SIDES)).find_map(|side| {
        with_names_in(side, |name| headings::composed(name).to_lowercase())
            .or_else(|| with_names_in(side, loose))
    })
}

/// A square, with labels along the top or the side or neither.
pub(super) fn by_position(table: &Table, header: Option<usize>) -> Option<Shape> {
    let counts_columns = table.serial_headings(0).is_some() && table.height() == table.width + 1;
    let top = usize::from(header.is_some() || counts_columns && table.width > 2);
    let rows = top..table.height();
    let size = rows.len();
    let ranks = table
        .running_numbers(rows.clone())
        .filter(|_| table.width == size + 1);
    let has_names = rows.clone().filter(|&row| table.is_text(row, 0)).count()
        > usize::from(table.width <= size);
    let side = usize::from(ranks.is_some() || has_names);
    // An empty diagonal leaves the last column of a lower triangle empty.
    let is_blank = |city| table.cell(top + city, side + city).is_empty();
    let is_square =
        table.width == side + size || table.width + 1 == side + size && (0..size).all(is_blank);
    let ranks = ranks.unwrap_or_else(|| (0..size).collect());
    (is_square && size > 0).then(|| Shape {
        top,
        side: (side == 1).then_some(0),
        columns: ranks.into_iter().map(|rank| side + rank).collect(),
        is_named_twice: false,
    })
}

impl Shape {
    /// A square of nothing but costs.
    pub fn unlabelled(size: usize) -> Self {
        Self {
            top: 0,
            side: None,
            columns: (0..size).collect(),
            is_named_twice: false,
        }
    }

    fn size(&self) -> usize {
        self.columns.len()
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
        let size = self.size();
        let all = (0..size).flat_map(move |from| (0..size).map(move |to| (from, to)));
        all.filter(|(from, to)| from != to)
    }

    /// Whether the square is a matrix, and not a list that has as many columns as rows.
    pub fn is_certain(&self, table: &Table) -> bool {
        let size = self.size();
        let number = |from: usize, to: usize| {
            (table.number(self.top + from, self.columns[to])).filter(|number| number.is_finite())
        };
        let is_symmetric = || {
            self.edges()
                .all(|(from, to)| number(from, to) == number(to, from))
        };
        let has_labels = self.top == 1 && self.side.is_some() && table.has_number(0);
        self.is_named_twice
            || (size > 2 || has_labels) && self.has_idle_diagonal(table)
            || size > 3 && is_symmetric()
            || size > WIDEST_LIST
                && (self.top == 0 || table.serial_headings(self.side.map_or(0, |_| 1)).is_some())
    }

    /// Whether the diagonal holds no data: only gaps, one mark, zero, or one number above all costs.
    fn has_idle_diagonal(&self, table: &Table) -> bool {
        let place = |from: usize, to: usize| (self.top + from, self.columns[to]);
        let number = |(row, column)| table.number(row, column).filter(|at| at.is_finite());
        let diagonal = (0..self.size()).map(|city| place(city, city));
        let cell = |(row, column)| table.cell(row, column);
        if diagonal
            .clone()
            .any(|(row, column)| table.is_text(row, column))
        {
            return diagonal.map(cell).all(|text| text == cell(place(0, 0)));
        }
        let mut values = diagonal.filter_map(number);
        let Some(value) = values.next() else {
            return true;
        };
        let mut costs = self
            .edges()
            .filter_map(|(from, to)| number(place(from, to)));
        values.all(|other| other == value)
            && (value <= 0.0 || self.size() > 4 || costs.all(|cost| cost <= value))
    }

    /// The diagonal as numbers. A gap is 0, and so is one mark, such as `x`, all along it.
    fn diagonal(&self, table: &Table) -> Result<Vec<f64>, Error> {
        let places = (self.top..).zip(self.columns.iter().copied());
        let mark = table.cell(self.top, self.columns[0]);
        let is_marked = !mark.contains(|letter: char| letter.is_ascii_digit())
            && places
                .clone()
                .all(|(row, column)| table.cell(row, column) == mark);
        let entry = |(row, column)| match is_marked || table.is_missing(row, column) {
            true => Ok(0.0),
            false => table.finite(row, column),
        };
        places.map(entry).collect()
    }

    /// The cities' names: the user's own, or else the labels that a program made up.
    fn names(&self, table: &Table) -> Result<Option<Vec<String>>, Error> {
        let above = |city: usize| table.cell(0, self.columns[city]);
        let beside = |city: usize| table.cell(self.top + city, self.side.unwrap_or(0));
        let cities = 0..self.size();
        let is_own = |name: &str| headings::serial(name).is_none();
        let names_top = self.top == 1 && cities.clone().map(above).any(is_own);
        let names_side = self.side.is_some() && cities.clone().map(beside).any(is_own);
        let stray = cities
            .clone()
            .find(|&city| above(city).to_lowercase() != beside(city).to_lowercase());
        if let Some(city) = stray.filter(|_| names_top && names_side && !self.is_named_twice) {
            let (row, column) = (quoted(beside(city)), quoted(above(city)));
            let cause = format!(
                "row {} of the matrix is {row}, but that column is {column}; rows and columns need the same names",
                city + 1
            );
            return Err(table.error(1 + city, cause));
        }
        Ok(match (names_top, self.side) {
            (true, _) if stray.is_none() || !names_side => {
                Some(cities.map(above).map(String::from).collect())
            }
            (_, Some(_)) => Some(cities.map(beside).map(String::from).collect()),
            // Cities may be called by numbers, such as postcodes.
            _ => (self.top == 1 && table.serial_headings(0).is_none())
                .then(|| cities.map(above).map(String::from).collect()),
        })
    }
}

/// Where the costs are in a table that is known to be a matrix.
pub(super) fn shape(table: &Table, header: Option<usize>) -> Result<Shape, Error> {
    let shape = by_names(table).or_else(|| by_position(table, header));
    let (rows, columns) = (table.height(), table.width);
    let cause = format!("a table of {rows} rows and {columns} columns is no square matrix");
    shape.ok_or_else(|| table.error(0, cause))
}

pub(super) fn read(
    table: &Table,
    shape: &Shape,
    is_stated: bool,
    role: Role,
) -> Result<(Contents, Reading), Error> {
    let (size, top, columns) = (shape.size(), shape.top, &shape.columns);
    check_size(size, MAX_MATRIX_SIZE).map_err(|cause| table.source.error(cause))?;
    let names = shape.names(table)?;
    let is_headed = |row| table.filled(row) <= table.filled(0) || top == 0;
    if let Some(row) = (top..table.height())
        .find(|&row| !is_headed(row) && table.is_number(row, table.filled(row) - 1))
    {
        return Err(table.error(
            row,
            "the row has a cost beyond the last heading; write 1.5, not 1,5",
        ));
    }
    // Sorting the rows or the columns of a triangle leaves it one in the order of the others.
    let is_triangle = |is_void: &dyn Fn(usize, usize) -> bool| {
        let orders = [columns.clone(), (0..size).collect()];
        let halves = orders
            .iter()
            .flat_map(|order| [(order, true), (order, false)]);
        halves.into_iter().any(|(order, is_upper)| {
            let mut half = shape
                .edges()
                .filter(|&(from, to)| (order[from] < order[to]) == is_upper);
            half.all(|(from, to)| is_void(top + from, columns[to]))
        })
    };
    // Sparse flows may lie in one triangle by chance.
    let is_half_full = || {
        let is_gap = |&(from, to): &(usize, usize)| table.is_missing(top + from, columns[to]);
        2 * shape.edges().filter(is_gap).count() == size * (size - 1)
    };
    let mirrored = size > 1
        && is_triangle(&|row, column| table.is_missing(row, column))
        && (role != Role::Flows || is_half_full());
    let is_zero = |row, column| table.number(row, column) == Some(0.0);
    let is_all_zero = || {
        shape
            .edges()
            .all(|(from, to)| is_zero(top + from, columns[to]))
    };
    if !is_stated && role != Role::Flows && size > 3 && is_triangle(&is_zero) && !is_all_zero() {
        let cause =
            "one triangle of the matrix is all zeros; leave it empty if the other holds both ways";
        return Err(table.unclear(top, cause, vec![TableOptions::of(Layout::Matrix)]));
    } else if mirrored && !shape.is_named_twice && !shape.has_idle_diagonal(table) {
        return Err(table.error(
            top,
            "the triangle lacks its diagonal; end each row with a 0",
        ));
    }
    let (mut costs, mut missing) = (vec![0.0; size * size], 0);
    for (from, to) in shape.edges() {
        let (row, column) = (top + from, columns[to]);
        // A cell that was left out may have been any of the row's.
        if !mirrored && column >= table.length(row) {
            return Err(table.error(
                row,
                "the row is shorter than the matrix; write NA for a missing cost",
            ));
        }
        let (row, column) = match mirrored && table.is_missing(row, column) {
            true => (top + to, columns[from]),
            false => (row, column),
        };
        let cost = table.entry(row, column, role)?;
        missing += usize::from(cost.is_none());
        costs[from * size + to] = cost.unwrap_or(f64::INFINITY);
    }
    if role != Role::Edges {
        let cells = costs.iter_mut().step_by(size + 1);
        cells
            .zip(shape.diagonal(table)?)
            .for_each(|(cell, entry)| *cell = entry);
    }
    let reading = Reading {
        mirrored,
        missing,
        ..Reading::of(table, (top == 1).then_some(0), Layout::Matrix, &[])
    };
    let square = Square {
        size,
        entries: costs,
        names,
    };
    Ok((Contents::Square(square), reading))
}
