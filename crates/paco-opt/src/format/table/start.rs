//! Points of a function to start from: rows of numbers, or a table with a column for each variable.

use std::collections::HashMap;

use super::{FIRST_ROWS, Table};
use crate::format::Error;
use crate::format::function::value_of;
use crate::format::source::{Source, quoted};
use crate::problem::function::{Function, Variable};

pub(in crate::format) fn read(
    source: &Source,
    function: &Function,
) -> Result<Vec<Vec<f64>>, Error> {
    let table = Table::new(source)?;
    let rows = 0..table.height();
    let variables = function.variables();
    let has_word = |row| {
        let is_named = |cell| variables.iter().any(|at| at.named_value(cell).is_some());
        let is_heading = |cell| variables.iter().any(|at| at.name == cell);
        table.row(row).take(FIRST_ROWS).any(is_named) && !table.row(row).any(is_heading)
    };
    let first = rows
        .clone()
        .find(|&row| table.has_number(row) || row < FIRST_ROWS && has_word(row))
        .unwrap_or(rows.end);
    let find = |header: usize| {
        let headings = table
            .row(header)
            .map(|heading| heading.trim_start_matches('\''));
        let exact: HashMap<_, _> = headings.zip(0..).collect();
        let column = |Variable { name, .. }: &Variable| {
            let loose = || {
                table.headed(header, &[name]).filter(|&column| {
                    // `X` is no heading for `x` if that is another variable.
                    let heading = table.cell(header, column);
                    function
                        .variables()
                        .iter()
                        .all(|other| other.name != heading)
                })
            };
            let missing = || table.error(header, format!("no column is called {}", quoted(name)));
            exact
                .get(&**name)
                .copied()
                .or_else(loose)
                .ok_or_else(missing)
        };
        function
            .variables()
            .iter()
            .map(column)
            .collect::<Result<Vec<_>, _>>()
    };
    // Titles may stand above the headings, but what follows them must be points.
    let header = (0..first.min(FIRST_ROWS)).find(|&row| find(row).is_ok());
    let header = header.or(first.checked_sub(1));
    let columns = header.map(find).transpose()?;
    let point = |row| {
        table.check_length(row, header.unwrap_or(0))?;
        let value = |(index, column)| {
            let (variable, word) = (variables.get(index), table.cell(row, column));
            let is_word =
                |at: &Variable| !at.categories().is_empty() || at.named_value(word).is_some();
            match variable.is_some_and(is_word) {
                true => value_of(variable, word, None).map_err(|cause| table.error(row, cause)),
                false => table.finite(row, column),
            }
        };
        let columns = (columns.clone()).unwrap_or_else(|| (0..table.filled(row)).collect());
        let point = columns.into_iter().enumerate().map(value);
        let point: Vec<_> = point.collect::<Result<_, _>>()?;
        (function.check(&point).map(|()| point)).map_err(|cause| table.error(row, cause))
    };
    (header.map_or(0, |row| row + 1)..rows.end)
        .map(point)
        .collect()
}
