//! A tour as CSV: a row for each stop, with the way so far.

use super::{Error, FIRST_ROWS, Table, csv_text, guarded, tsplib};
use crate::format::solution::Item;
use crate::format::source::{Source, lines, words};
use crate::problem::{Label, Tsp};
use crate::run::Cost;

const HEADER: [&str; 3] = ["city", "name", "distance"];

/// A closed tour ends with the return to its first city.
pub(in crate::format) fn text(tsp: &Tsp, tour: &[u32], labels: &[Label]) -> String {
    let mut rows = vec![HEADER.map(String::from).into()];
    let (mut last, mut distance) = (tour[0] as usize, 0);
    for city in tour
        .iter()
        .chain(tour.first().filter(|_| !tsp.is_open()))
        .map(|&city| city as usize)
    {
        distance += tsp.distance(std::mem::replace(&mut last, city), city);
        let name = tsp.names().map_or("", |names| &names[city]);
        rows.push(vec![
            labels[city].to_string(),
            guarded(name),
            Cost::scaled(distance, tsp.scale()).to_string(),
        ]);
    }
    csv_text(rows)
}

/// If the file is a route, its cities.
pub(in crate::format) fn read(source: &Source) -> Result<Option<Vec<Item>>, Error> {
    let is_header = |line| words(line).any(|word| word.eq_ignore_ascii_case(HEADER[0]));
    let mut top = lines(&source.text).take(FIRST_ROWS);
    if !top.any(is_header) || tsplib::has_keywords(&source.text) {
        return Ok(None);
    }
    let table = Table::new(source)?;
    let mut rows = 0..table.height();
    let heading = |row| table.headed(row, &HEADER[..1]);
    let Some(column) = rows.by_ref().take(FIRST_ROWS).find_map(heading) else {
        return Ok(None);
    };
    let item = |row| match table.number(row, column) {
        Some(city) if city.fract() == 0.0 => Ok((city as i64, table.offset(row))),
        _ => Err(table.bad_cell(row, column, "a city's number")),
    };
    rows.map(item).collect::<Result<_, _>>().map(Some)
}
