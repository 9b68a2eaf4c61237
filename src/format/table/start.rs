//! Points of a function to start from: rows of numbers, or a table with a column for each variable.

use std::collections::HashMap;

use super::Table;
use crate::format::Error;
use crate::format::source::{Source, quoted};
use crate::problem::function::{Function, Variable};

pub(in crate::format) fn read(
    source: &Source,
    function: &Function,
) -> Result<Vec<Vec<f64>>, Error> {
    let table = Table::new(source)?;
    let rows = 0..table.height();
    let first = rows
        .clone()
        .find(|&row| table.has_number(row))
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
    let columns = first.checked_sub(1).map(find).transpose()?;
    let point = |row| {
        table.check_length(row, first.saturating_sub(1))?;
        let value = |column| table.finite(row, column);
        let point: Vec<_> = match &columns {
            Some(columns) => columns
                .iter()
                .copied()
                .map(value)
                .collect::<Result<_, _>>()?,
            None => (0..table.filled(row))
                .map(value)
                .collect::<Result<_, _>>()?,
        };
        (function.check(&point).map(|()| point)).map_err(|cause| table.error(row, cause))
    };
    (first..rows.end).map(point).collect()
}
