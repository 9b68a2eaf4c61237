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

/// How a column's heading is known.
#[derive(Clone, Copy)]
pub(super) enum Heading {
    Exact,
    /// By one of its words, as in `stop_lat`. A place's name may pass for that.
    Worded,
}

/// Whether a word may stand beside `lat` or `lon` in the heading of degrees.
fn suits_degrees(word: &str) -> bool {
    !["rad", "radians", "m", "km"].contains(&word)
}

/// The same for `x`, `y` or `z`.
fn suits_axis(word: &str) -> bool {
    ["coord", "coordinate", "pos", "position", "loc", "m", "km"].contains(&word)
}

impl Heading {
    fn column(
        self,
        table: &Table,
        row: usize,
        words: &[&str],
        may_join: fn(&str) -> bool,
    ) -> Option<usize> {
        table.headed(row, words).or_else(|| match self {
            Self::Exact => None,
            Self::Worded => table.mentioning(row, words, may_join),
        })
    }

    /// The columns of latitude and longitude, or else of x and y, and whether they are the former.
    pub fn pair(self, table: &Table, row: usize) -> Option<([usize; 2], bool)> {
        let both = |headings: [&[&str]; 2], may_join: fn(&str) -> bool| {
            let [first, second] = headings.map(|words| self.column(table, row, words, may_join));
            (first != second).then_some([first?, second?])
        };
        let globe = both([LATITUDE, LONGITUDE], suits_degrees);
        let plane = || both([&["x", "easting"], &["y", "northing"]], suits_axis);
        Some((globe.or_else(plane)?, globe.is_some()))
    }
}

fn by_heading(table: &Table, heading: Heading) -> Option<Columns> {
    let (pair, is_globe) = heading.pair(table, 0)?;
    let height = heading
        .column(table, 0, &["z"], suits_axis)
        .filter(|_| !is_globe);
    let coordinates: Vec<_> = pair.into_iter().chain(height).collect();
    let is_text = |column: &usize| {
        table.height() > 1 && !coordinates.contains(column) && !table.is_number(1, *column)
    };
    let name = table.headed(0, NAME).or((0..table.width).find(is_text));
    Some(Columns {
        has_header: true,
        is_globe,
        coordinates,
        name,
    })
}

/// A matrix between places called X and Y has these headings too, but again down its side.
pub(super) fn names_its_columns(table: &Table) -> bool {
    let is_mirrored =
        table.height() == table.width && (1..table.width).all(|index| table.mirrors(index));
    !is_mirrored && by_heading(table, Heading::Exact).is_some()
}

/// Two or three coordinates in the plane, perhaps after a name or a running number.
fn by_position(table: &Table) -> Result<Columns, Error> {
    let is_worded = !table.has_number(0);
    let has_header = is_worded || table.numbers_its_columns()?;
    let rows = usize::from(has_header)..table.height();
    let first = |row| table.number(row, 0);
    // A depot may head numbered stops, but a word above fractions is a mistake among coordinates.
    let is_text = rows.clone().take(1).any(|row| first(row).is_none())
        && rows
            .clone()
            .filter_map(first)
            .all(|number| number.fract() == 0.0);
    let width = table.length(0).min(table.width);
    let is_headed = has_header && (table.headed(0, NAME) == Some(0) || table.cell(0, 0).is_empty());
    let has_name = width > 2 && (is_text || table.counts_from(rows.start) || is_headed);
    let coordinates: Vec<_> = (usize::from(has_name)..width).collect();
    // A matrix that lacks a column or has a row too many is no list of points.
    if !(2..=3).contains(&coordinates.len()) || is_worded && table.mirrors(1) {
        let cause = format!(
            "a table of {} rows and {} columns is neither a square matrix nor a list of points; \
             head the columns of points x and y, or latitude and longitude",
            table.height(),
            table.width,
        );
        return Err(table.error(0, cause));
    }
    // A demand, a list of edges and identifiers with gaps all give three columns too.
    let is_whole = |row| first(row).is_some_and(|number| number.fract() == 0.0);
    let is_key = !has_name
        && rows.len() > 3
        && rows.clone().all(is_whole)
        && rows.clone().map(first).is_sorted();
    if coordinates.len() == 3 && (is_worded || is_key) {
        let cause = "it is not clear which of three columns of numbers are coordinates; \
                     head them x, y and perhaps z, or latitude and longitude";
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
    let headed = by_heading(table, Heading::Exact).or_else(|| by_heading(table, Heading::Worded));
    let columns = headed.map_or_else(|| by_position(table), Ok)?;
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
