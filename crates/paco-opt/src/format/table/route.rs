//! A tour as CSV: a row for each stop, with the way so far.

use std::collections::HashMap;
use std::ops::Range;

use super::headings::composed;
use super::{Error, FIRST_ROWS, Table, csv_text, guarded, tsplib};
use crate::format::source::{Item, Source, lines, quoted, words};
use crate::problem::{Label, Tsp};
use crate::run::Cost;

const HEADER: [&str; 3] = ["city", "name", "distance"];

/// A closed tour ends with the return to its first city.
pub(in crate::format) fn text(tsp: &Tsp, tour: &[u32], labels: &[Label]) -> String {
    let mut rows = vec![HEADER.map(String::from).into()];
    let stops = tour.iter().chain(tour.first().filter(|_| !tsp.is_open()));
    let distances = [Cost::Whole(0)].into_iter().chain(tsp.running_costs(tour));
    for (city, distance) in stops.map(|&city| city as usize).zip(distances) {
        let name = tsp.names().map_or("", |names| &names[city]);
        rows.push(vec![
            labels[city].to_string(),
            guarded(name),
            distance.to_string(),
        ]);
    }
    csv_text(rows)
}

/// If the file is a route, its cities. Where both it and the problem have `names`, those count,
/// as the problem's rows may have been sorted since the route was written.
pub(in crate::format) fn read(
    source: &Source,
    names: Option<&[String]>,
) -> Result<Option<Vec<Item>>, Error> {
    let is_heading = |word: &str| {
        HEADER[..2]
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known))
    };
    let mut top = lines(&source.text).take(FIRST_ROWS);
    if !top.any(|line| words(line).any(is_heading)) || tsplib::has_keywords(&source.text) {
        return Ok(None);
    }
    // In a lone column of names, a blank is part of a name.
    let table = match lines(&source.text).next().is_some_and(is_heading) {
        true => Table::with_commas(source)?,
        false => Table::new(source)?,
    };
    let mut top = 0..table.height().min(FIRST_ROWS);
    let Some(header) =
        top.rfind(|&row| table.headed(row, &HEADER[..2]).is_some() && !table.has_number(row))
    else {
        return Ok(None);
    };
    let rows = header + 1..table.height();
    let [city, name] = [0, 1].map(|at| table.headed(header, &HEADER[at..=at]));
    let is_filled = |&column: &usize| rows.clone().any(|row| !table.cell(row, column).is_empty());
    let has_words = |&column: &usize| rows.clone().all(|row| table.is_text(row, column));
    let number = |row| {
        let number = table
            .number(row, city?)
            .filter(|number| number.fract() == 0.0);
        number.map(|number| number as i64)
    };
    let cities = match names.zip(name.filter(is_filled).or(city.filter(has_words))) {
        Some((names, column)) => by_names(&table, rows.clone(), column, names, "city", number)?,
        None => {
            let no_numbers =
                || table.error(header, "the route has only names, and the problem has none");
            let column = city.ok_or_else(no_numbers)?;
            let city =
                |row| number(row).ok_or_else(|| table.bad_cell(row, column, "a city's number"));
            rows.clone().map(city).collect::<Result<_, _>>()?
        }
    };
    Ok(Some(
        cities
            .into_iter()
            .zip(rows.map(|row| table.offset(row)))
            .collect(),
    ))
}

/// The cities or other items, from 1, that a `column` names. Their numbers tell apart only those of one name.
pub(super) fn by_names(
    table: &Table,
    rows: Range<usize>,
    column: usize,
    names: &[String],
    noun: &str,
    number: impl Fn(usize) -> Option<i64>,
) -> Result<Vec<i64>, Error> {
    // A name comes back with its guard, unless a spreadsheet took that off.
    let mut cities = HashMap::<_, Vec<i64>>::new();
    for (city, name) in (1..).zip(names) {
        cities
            .entry(guarded(&composed(name.trim())))
            .or_default()
            .push(city);
    }
    let named = |row| cities.get(&guarded(&composed(table.cell(row, column))));
    let agreed = |row| {
        number(row).filter(|city| named(row).is_some_and(|all| all.binary_search(city).is_ok()))
    };
    if let Some(route) = rows.clone().map(agreed).collect() {
        return Ok(route);
    }
    let city = |row| {
        let name = quoted(table.cell(row, column));
        match named(row).map(Vec::as_slice) {
            Some(&[city]) => Ok(city),
            Some(_) if noun != "city" => Err(format!(
                "more than one {noun} is called {name}, and the file's numbers do not fit its names"
            )),
            Some(_) => Err(format!(
                "several cities are called {name}, and the route's numbers do not fit its names"
            )),
            None => Err(format!("no {noun} is called {name}")),
        }
        .map_err(|cause| table.error(row, cause))
    };
    rows.map(city).collect()
}
