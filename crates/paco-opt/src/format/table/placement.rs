//! An assignment's solution as CSV: a row for each facility, with its location.

use super::route::by_names;
use super::{Error, FIRST_ROWS, Table, csv_text, guarded};
use crate::format::source::{Source, lines, words};
use crate::problem::{Label, Qap};

pub(in crate::format) const HEADER: [&str; 4] =
    ["facility", "facility_name", "location", "location_name"];

pub(in crate::format) fn text(qap: &Qap, assignment: &[u32], labels: &[Label]) -> String {
    let cells = |item: usize, names: Option<&[String]>| {
        let name = names.map_or("", |names| &names[item]);
        [labels[item].to_string(), guarded(name)]
    };
    let row = |facility: usize| {
        let location = cells(assignment[facility] as usize, qap.location_names());
        [cells(facility, qap.facility_names()), location].concat()
    };
    let header = HEADER.map(String::from).into();
    csv_text([header].into_iter().chain((0..qap.facilities()).map(row)))
}

/// If the file is such a table, the location of each real facility. Its rows are in any order.
pub(in crate::format) fn read(source: &Source, qap: &Qap) -> Result<Option<Vec<u32>>, Error> {
    let is_heading = |word: &str| HEADER.iter().any(|known| word.eq_ignore_ascii_case(known));
    let mut top = lines(&source.text).take(FIRST_ROWS);
    if !top.any(|line| words(line).any(is_heading)) {
        return Ok(None);
    }
    let table = &Table::new(source)?;
    let has_both = |&row: &usize| {
        HEADER
            .chunks(2)
            .all(|pair| table.headed(row, pair).is_some())
    };
    let Some(header) = (0..table.height().min(FIRST_ROWS)).find(has_both) else {
        return Err(source.error("an assignment needs the columns `facility` and `location`"));
    };
    let facilities = items(table, header, 0, qap.facility_names(), qap.facilities())?;
    let locations = items(table, header, 2, qap.location_names(), qap.size())?;
    let mut placed = vec![None; qap.facilities()];
    for (facility, location) in facilities.into_iter().zip(locations) {
        placed[facility as usize] = Some(location);
    }
    let location = |(facility, location): (usize, Option<u32>)| {
        location.ok_or_else(|| source.error(format!("facility {} has no row", facility + 1)))
    };
    let locations = placed.into_iter().enumerate().map(location);
    locations.collect::<Result<_, _>>().map(Some)
}

/// The distinct items, of `count`, under the heading `HEADER[heading]` or that of their names.
/// Names count where both the table and the problem have them, as rows may have been sorted since.
fn items(
    table: &Table,
    header: usize,
    heading: usize,
    names: Option<&[String]>,
    count: usize,
) -> Result<Vec<u32>, Error> {
    let (rows, noun) = (header + 1..table.height(), HEADER[heading]);
    let [plain, named] = [heading, heading + 1].map(|at| table.headed(header, &HEADER[at..=at]));
    let number = |row| {
        let number = table.number(row, plain?).filter(|at| at.fract() == 0.0);
        number.map(|number| number as i64)
    };
    let is_filled = |&column: &usize| rows.clone().any(|row| !table.cell(row, column).is_empty());
    let has_names = |&column: &usize| {
        let is_name =
            |row| names.is_some_and(|all| all.iter().any(|at| at == table.cell(row, column)));
        rows.clone().any(|row| number(row).is_none())
            || named.is_none() && rows.clone().all(is_name)
    };
    let numbers = match names.zip(named.filter(is_filled).or(plain.filter(has_names))) {
        Some((names, column)) => by_names(table, rows.clone(), column, names, noun, number)?,
        None => {
            let cause = format!("each {noun} has only a name here, and none in the problem");
            let column = plain.ok_or_else(|| table.error(header, cause))?;
            let wanted = format!("a {noun}'s number");
            let item = |row| number(row).ok_or_else(|| table.bad_cell(row, column, &wanted));
            rows.clone().map(item).collect::<Result<_, _>>()?
        }
    };
    let mut is_seen = vec![false; count];
    let index = |(row, number): (usize, i64)| {
        let index = table.source.index((number, table.offset(row)), 1, count)?;
        match std::mem::replace(&mut is_seen[index as usize], true) {
            true => Err(table.error(row, format!("{noun} {number} appears twice"))),
            false => Ok(index),
        }
    };
    rows.clone().zip(numbers).map(index).collect()
}
