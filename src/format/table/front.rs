//! Fronts as a table: one that we wrote, or plain columns of objectives.

use std::collections::HashMap;

use super::{FIRST_ROWS, Table};
use crate::format::Error;
use crate::format::front::{self, SORTING, Sets, goal};
use crate::format::source::Source;
use crate::problem::function::Goal;

pub(in crate::format) fn read(source: &Source, with_variables: bool) -> Result<Sets, Error> {
    let table = Table::new(source)?;
    let rows = 0..table.height();
    let skipped = usize::from(table.numbers_its_columns()?);
    let numbered = (skipped..rows.end).find(|&row| table.has_number(row));
    let is_marked = |&row: &usize| table.row(row).any(|cell| goal(cell).is_some());
    let marked = rows
        .clone()
        .take(FIRST_ROWS + numbered.unwrap_or(rows.end))
        .find(is_marked);
    let first = marked.map(|header| header + 1).or(numbered);
    let first = first.ok_or_else(|| table.error(0, "no row holds a number"))?;
    let header = first.checked_sub(1);
    let [feasible, set] = SORTING.map(|name| table.headed(header?, &[name]));
    // In a column of names or notes, no word begins with a digit, as in `$12` or `about 12`.
    let has_figure = |cell: &str| {
        let mut words = cell.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| word.starts_with(char::is_numeric))
    };
    // pandas and R write their index first, and leave only it without a heading.
    let index = header.filter(|&row| table.filled(row) == table.width && table.width > 1);
    let index = index
        .filter(|&row| table.cell(row, 0).is_empty())
        .map(|_| 0);
    let is_objective = |&column: &usize| {
        let is_meant = |row| table.is_number(row, column) || has_figure(table.cell(row, column));
        ![feasible, set, index].contains(&Some(column)) && (first..rows.end).any(is_meant)
    };
    let plain = |column: usize| {
        let name = header
            .map(|header| table.cell(header, column))
            .filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("f{}", column + 1), String::from);
        (column, Goal::minimize(name))
    };
    let (objectives, goals): (Vec<_>, Vec<_>) = match marked {
        Some(header) => front::marked(&Vec::from_iter(table.row(header)), with_variables),
        None => (0..table.width).filter(is_objective).map(plain).unzip(),
    };
    if goals.is_empty() {
        return Err(table.error(first, "no column holds an objective"));
    }
    // A program's log has its constraints after the objectives, and a row for each failed point.
    let named = |name: &str| {
        let mut later = objectives.last()? + 1..table.width;
        marked.and_then(|header| later.find(|&column| table.cell(header, column) == name))
    };
    let is_log = named("seed").is_some();
    let constraints = Vec::from_iter((1..).map_while(|number| named(&format!("g{number}"))));
    let is_missed = |row: usize| {
        let value = |&column: &usize| table.number(row, column).unwrap_or(f64::NAN);
        !(objectives.iter().map(value).all(f64::is_finite)
            && constraints.iter().map(value).all(|excess| excess <= 0.0))
    };
    let (mut sets, mut indices) = (vec![Vec::new()], HashMap::new());
    for row in first..rows.end {
        marked.map_or(Ok(()), |header| table.check_length(row, header))?;
        if is_log && is_missed(row) {
            continue;
        }
        if let Some(column) = feasible {
            match &*table.cell(row, column).to_ascii_lowercase() {
                "true" | "yes" | "1" => {}
                "false" | "no" | "0" => continue,
                _ => return Err(table.bad_cell(row, column, "true or false")),
            }
        }
        let mut point = Vec::with_capacity(objectives.len());
        for &column in &objectives {
            point.push(table.finite(row, column)?);
        }
        let next = indices.len();
        let index = set.map_or(0, |column| {
            *indices.entry(table.cell(row, column)).or_insert(next)
        });
        sets.resize(sets.len().max(index + 1), Vec::new());
        sets[index].push(point);
    }
    Ok(Sets {
        goals,
        states_senses: marked.is_some(),
        states_names: header.is_some(),
        sets,
    })
}
