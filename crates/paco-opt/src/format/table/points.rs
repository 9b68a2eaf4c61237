//! A table with a row for each point, in the plane or on the globe.

use std::ops::Range;

use super::{Error, Layout, Reading, Table, TableOptions, headings, matrix};
use crate::format::source::quoted;
use crate::problem::{self, Tsp};

pub(super) fn read(
    table: &Table,
    header: Option<usize>,
    options: &TableOptions,
) -> Result<(Tsp, Reading), Error> {
    let rows = usize::from(header.is_some())..table.height();
    let (layout, columns) = match options.columns.is_empty() {
        true => by_headings(table, header, options.layout)
            .unwrap_or_else(|| by_position(table, header, options.layout))?,
        false => by_choice(table, header, options)?,
    };
    let mut points = vec![[0.0; 3]; rows.len()];
    for (row, point) in rows.clone().zip(&mut points) {
        table.check_aligned(row)?;
        for (value, &column) in point.iter_mut().zip(&columns) {
            *value = table.finite(row, column)?;
        }
    }
    let name = table.source.stem();
    let tsp = if layout == Layout::Places {
        let places = Vec::from_iter(points.iter().map(|point| [point[0], point[1]]));
        Tsp::from_latitudes_and_longitudes(name, &places)
    } else {
        Tsp::from_real_points(name, &points)
    };
    let named = |tsp: Tsp| match names(table, header, &columns) {
        Some(at) => tsp.with_names(rows.clone().map(|row| table.cell(row, at).into()).collect()),
        None => Ok(tsp),
    };
    let tsp = tsp.and_then(named).map_err(|cause| match cause {
        problem::Error::OffTheGlobe { city } => table.error(rows.start + city as usize, cause),
        _ => table.source.error(cause),
    })?;
    Ok((tsp, Reading::of(table, header, layout, &columns)))
}

/// A layout, and the columns of x, y and perhaps z, or of latitude and longitude.
type Coordinates = (Layout, Vec<usize>);

fn by_choice(
    table: &Table,
    header: Option<usize>,
    options: &TableOptions,
) -> Result<Coordinates, Error> {
    let mut columns = table.chosen(header, &options.columns)?;
    let chosen = columns
        .iter()
        .map(|&at| header.map_or("", |row| table.cell(row, at)));
    let headed = headings::coordinates(chosen);
    let layout = match (options.layout, headed.first()) {
        (None | Some(Layout::Places), Some((Layout::Places, order))) if columns.len() == 2 => {
            columns = order.iter().map(|&at| columns[at]).collect();
            Layout::Places
        }
        (None, Some((layout, _))) => *layout,
        (layout, _) => layout.unwrap_or(Layout::Points),
    };
    match (layout, columns.len()) {
        (_, 2) | (Layout::Points, 3) => Ok((layout, columns)),
        (Layout::Points, _) => Err(table.error(0, "points need two or three columns")),
        _ => Err(table.error(0, "places need two columns, latitude and longitude")),
    }
}

/// `None` if no headings name coordinates.
fn by_headings(
    table: &Table,
    header: Option<usize>,
    stated: Option<Layout>,
) -> Option<Result<Coordinates, Error>> {
    let mut found = headings::coordinates(table.row(header?));
    if found.iter().any(|(layout, _)| Some(*layout) == stated) {
        found.retain(|(layout, _)| Some(*layout) == stated);
    }
    let choice = |layout, columns: &[usize]| {
        TableOptions::with(layout, columns.iter().map(|&at| table.label(header, at)))
    };
    Some(match &found[..] {
        [] => return None,
        [(Layout::Points, columns)] if stated == Some(Layout::Places) => {
            let (x, y) = (columns[0], columns[1]);
            let choices = vec![choice(stated, &[y, x]), choice(stated, &[x, y])];
            Err(table.unclear(
                0,
                "either column may be the latitude, which comes first",
                choices,
            ))
        }
        [(layout, columns)] => Ok((stated.unwrap_or(*layout), columns.clone())),
        _ => {
            let choices = found.iter().map(|(_, columns)| choice(stated, columns));
            Err(table.unclear(
                0,
                "the headings name several sets of coordinates",
                choices.collect(),
            ))
        }
    })
}

/// The columns of numbers, where nothing else could be meant by them.
fn by_position(
    table: &Table,
    header: Option<usize>,
    stated: Option<Layout>,
) -> Result<Coordinates, Error> {
    let rows = usize::from(header.is_some())..table.height();
    let has_fraction = |column| has_fraction(table, rows.clone(), column);
    let is_words = |column| {
        rows.clone().any(|row| table.is_text(row, column))
            && !rows.clone().any(|row| table.is_number(row, column))
    };
    let is_empty = |column| rows.clone().all(|row| table.cell(row, column).is_empty());
    let mut columns = Vec::from_iter((0..table.width).filter(|&at| !is_words(at) && !is_empty(at)));
    if columns.len() > 2 && columns[0] == 0 && has_labels(table, header) {
        columns.remove(0);
    }
    // Headings that are not known may well mean degrees, loads or times.
    let is_headed = header.is_some()
        && columns
            .first()
            .is_none_or(|&first| table.serial_headings(first).is_none());
    let is_clear = match (stated, &columns[..]) {
        (Some(_), [_, _]) | (Some(Layout::Points), [_, _, _]) => true,
        (None, [_, _]) => !is_headed,
        // Whole numbers may be identifiers before a point, a load after it, or a pair of cities.
        (None, &[first, _, last]) => !is_headed && has_fraction(first) && has_fraction(last),
        _ => false,
    };
    match is_clear {
        true => Ok((stated.unwrap_or(Layout::Points), columns)),
        false => Err(refusal(table, header, stated, &columns)),
    }
}

fn has_fraction(table: &Table, rows: Range<usize>, column: usize) -> bool {
    let mut numbers = rows.filter_map(|row| table.number(row, column));
    numbers.any(|number| number.fract() != 0.0)
}

/// Whether the first column is headed as names or as an index, or holds running numbers or words.
fn has_labels(table: &Table, header: Option<usize>) -> bool {
    let rows = usize::from(header.is_some())..table.height();
    let is_headed =
        |row| table.cell(row, 0).is_empty() || table.headed(row, headings::NAME) == Some(0);
    // A depot may be among numbered stops, but a word among fractions is a mistake.
    header.is_some_and(is_headed)
        || table.running_numbers(rows.clone()).is_some()
        || rows.clone().any(|row| table.is_text(row, 0)) && !has_fraction(table, rows, 0)
}

/// The column of names, if one that holds no coordinate has any.
fn names(table: &Table, header: Option<usize>, coordinates: &[usize]) -> Option<usize> {
    let rows = usize::from(header.is_some())..table.height();
    let is_free = |column: &usize| !coordinates.contains(column);
    let has_words = |&column: &usize| rows.clone().any(|row| table.is_text(row, column));
    let is_unheaded = header.is_none_or(|row| table.cell(row, 0).is_empty());
    let has_index = || is_unheaded && rows.clone().all(|row| !table.cell(row, 0).is_empty());
    (header
        .and_then(|row| table.headed(row, headings::NAME))
        .filter(is_free))
    .or_else(|| (0..table.width).filter(is_free).find(has_words))
    .or_else(|| (is_free(&0) && has_index() && !has_fraction(table, rows.clone(), 0)).then_some(0))
}

/// Says why the `columns` of numbers are no clear coordinates, and what they could be.
fn refusal(
    table: &Table,
    header: Option<usize>,
    stated: Option<Layout>,
    columns: &[usize],
) -> Error {
    let label = |&column: &usize| table.label(header, column);
    let choice = |columns: &[usize]| TableOptions::with(stated, columns.iter().map(label));
    let (rows, width) = (table.height() - usize::from(header.is_some()), table.width);
    let (cause, mut choices) = match columns {
        [] | [_] => ("the table has no two columns of numbers".into(), Vec::new()),
        [first, second] => (
            format!(
                "the headings {} and {} may mean x and y, or latitude and longitude",
                quoted(&label(first)),
                quoted(&label(second))
            ),
            [Layout::Points, Layout::Places]
                .map(TableOptions::of)
                .into(),
        ),
        [_, _, _] => (
            "it is not clear which of three columns of numbers are coordinates".into(),
            [&columns[1..], &columns[..2], columns].map(choice).into(),
        ),
        _ => (
            format!(
                "a table of {rows} rows and {width} columns is not clearly a matrix, \
                 and no headings name its coordinates"
            ),
            vec![choice(&columns[1..3])],
        ),
    };
    if stated.is_none() {
        let shape = matrix::by_names(table).or_else(|| matrix::by_position(table, header));
        choices.extend(shape.map(|_| TableOptions::of(Layout::Matrix)));
        choices.extend((width == 3).then(|| TableOptions::of(Layout::Pairs)));
    }
    table.unclear(0, cause, choices)
}
