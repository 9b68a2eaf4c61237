//! A table with a row for each point, in the plane or on the globe.

use super::{Error, Table};
use crate::problem::{self, Tsp};

const LATITUDE: &[&str] = &["latitude", "lat"];
const LONGITUDE: &[&str] = &["longitude", "lon", "lng", "long"];
/// In order of preference.
const NAME: &[&str] = &["name", "city", "place", "label", "id"];

struct Columns {
    has_header: bool,
    is_globe: bool,
    coordinates: Vec<usize>,
    name: Option<usize>,
}

/// Whether a row heads columns of coordinates.
pub(super) fn has_coordinates(table: &Table, row: usize) -> bool {
    [[LATITUDE, LONGITUDE], [&["x"], &["y"]]]
        .iter()
        .any(|pair| {
            pair.iter()
                .all(|headings| table.headed(row, headings).is_some())
        })
}

fn by_heading(table: &Table) -> Option<Columns> {
    let globe = table.headed(0, LATITUDE).zip(table.headed(0, LONGITUDE));
    let (first, second) = globe.or(table.headed(0, &["x"]).zip(table.headed(0, &["y"])))?;
    let height = table.headed(0, &["z"]).filter(|_| globe.is_none());
    let coordinates: Vec<_> = [first, second].into_iter().chain(height).collect();
    let is_text = |column: &usize| {
        table.height() > 1 && !coordinates.contains(column) && !table.is_number(1, *column)
    };
    let name = table.headed(0, NAME).or((0..table.width).find(is_text));
    Some(Columns {
        has_header: true,
        is_globe: globe.is_some(),
        coordinates,
        name,
    })
}

/// A matrix between places called X and Y has these headings too, but again down its side.
pub(super) fn names_its_columns(table: &Table) -> bool {
    let is_mirrored =
        table.height() == table.width && (1..table.width).all(|index| table.mirrors(index));
    !is_mirrored && by_heading(table).is_some()
}

/// Two or three coordinates in the plane, perhaps after a name or a running number.
fn by_position(table: &Table) -> Result<Columns, Error> {
    let has_header = !table.has_number(0);
    let rows = usize::from(has_header)..table.height();
    let first = |row| table.number(row, 0);
    let runs_from = |start: usize| {
        rows.clone()
            .zip(start..)
            .all(|(row, number)| first(row) == Some(number as f64))
    };
    // A depot may head numbered stops, but a word above fractions is a mistake among coordinates.
    let is_text = rows.clone().take(1).any(|row| first(row).is_none())
        && rows
            .clone()
            .filter_map(first)
            .all(|number| number.fract() == 0.0);
    let width = table.length(0).min(table.width);
    let is_headed = has_header && table.headed(0, NAME) == Some(0);
    let has_name = width > 2 && (is_text || runs_from(1) || runs_from(0) || is_headed);
    let coordinates: Vec<_> = (usize::from(has_name)..width).collect();
    // A matrix that lacks a column or has a row too many is no list of points.
    if !(2..=3).contains(&coordinates.len()) || has_header && table.mirrors(1) {
        let cause = format!(
            "a table of {} rows and {} columns is neither a square matrix nor a list of points; \
             head the columns of points x and y, or latitude and longitude",
            table.height(),
            table.width,
        );
        return Err(table.error(0, cause));
    }
    Ok(Columns {
        has_header,
        is_globe: false,
        coordinates,
        name: has_name.then_some(0),
    })
}

pub(super) fn read(table: &Table) -> Result<Tsp, Error> {
    let columns = by_heading(table).map_or_else(|| by_position(table), Ok)?;
    let rows = usize::from(columns.has_header)..table.height();
    let mut points = vec![[0.0; 3]; rows.len()];
    for (row, point) in rows.clone().zip(&mut points) {
        table.check_length(row, 0)?;
        for (value, &column) in point.iter_mut().zip(&columns.coordinates) {
            *value = table.finite(row, column)?;
        }
    }
    let name = table.source.stem();
    let tsp = if columns.is_globe {
        let places: Vec<_> = points
            .iter()
            .map(|&[latitude, longitude, _]| [latitude, longitude])
            .collect();
        Tsp::from_latitudes_and_longitudes(name, &places)
    } else {
        Tsp::from_real_points(name, &points)
    };
    let named = |tsp: Tsp| match columns.name {
        Some(column) => tsp.with_names(
            rows.clone()
                .map(|row| table.cell(row, column).into())
                .collect(),
        ),
        None => Ok(tsp),
    };
    tsp.and_then(named).map_err(|cause| match cause {
        problem::Error::OffTheGlobe { city } => table.error(rows.start + city as usize, cause),
        _ => table.source.error(cause),
    })
}
