//! A table with a row for each edge: its origin, its destination and its cost.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::{Contents, Error, Layout, Reading, Role, Square, Table, TableOptions, headings};
use crate::format::source::quoted;
use crate::problem::{MAX_MATRIX_SIZE, check_size};

/// Whether both columns hold cities' names, from the row `first` on.
pub(super) fn are_named(table: &Table, first: usize, columns: [usize; 2]) -> bool {
    let rows = first..table.height();
    let names = |column| HashSet::<_>::from_iter(rows.clone().map(|row| table.cell(row, column)));
    let is_words = |column| rows.clone().all(|row| table.is_text(row, column));
    columns.into_iter().all(is_words) && !names(columns[0]).is_disjoint(&names(columns[1]))
}

/// Whether the columns that the user chose are those of pairs, and not coordinates.
pub(super) fn are_chosen(
    table: &Table,
    header: Option<usize>,
    options: &TableOptions,
) -> Result<bool, Error> {
    let ends = header.and_then(|row| headings::ends(table.row(row)));
    Ok(match table.chosen(header, &options.columns)?[..] {
        [_] => ends.is_some(),
        [from, to, _] => {
            [Some([from, to]), Some([to, from])].contains(&ends)
                || are_named(table, header.is_some().into(), [from, to])
        }
        _ => false,
    })
}

/// The columns of the origin, the destination and the cost.
fn columns(
    table: &Table,
    header: Option<usize>,
    options: &TableOptions,
) -> Result<[usize; 3], Error> {
    let ends = header.and_then(|row| headings::ends(table.row(row)));
    let choices = match (&table.chosen(header, &options.columns)?[..], ends) {
        (&[from, to, cost], _) | (&[cost], Some([from, to])) => return Ok([from, to, cost]),
        ([_, ..], _) => return Err(table.error(0, "pairs need three columns: from, to and cost")),
        ([], None) if table.width == 3 => return Ok([0, 1, 2]),
        ([], None) => vec![[0, 1, 2]],
        ([], Some([from, to])) => {
            let has_number = |column| (1..table.height()).any(|row| table.is_number(row, column));
            let is_index = |column| {
                table.cell(0, column).is_empty() || table.headed(0, &["id"]) == Some(column)
            };
            let others = (0..table.width).filter(|&at| at != from && at != to && !is_index(at));
            let mut costs = Vec::from_iter(others.filter(|&column| has_number(column)));
            let is_cost = |&column: &usize| headings::is_cost(table.cell(0, column));
            if costs.iter().any(is_cost) {
                costs.retain(is_cost);
            }
            match costs[..] {
                [] => return Err(table.error(0, "the pairs have no column of costs")),
                [cost] => return Ok([from, to, cost]),
                _ => costs.iter().map(|&cost| [from, to, cost]).collect(),
            }
        }
    };
    let choice = |columns: [usize; 3]| {
        TableOptions::with(
            options.layout,
            columns.map(|column| table.label(header, column)),
        )
    };
    let cause = "it is not clear which columns are the origin, the destination and the cost";
    Err(table.unclear(0, cause, choices.into_iter().map(choice).collect()))
}

/// The cities' names, and the numbers of each row's two cities.
fn numbered<'a>(
    table: &'a Table,
    rows: Range<usize>,
    columns: [usize; 2],
    role: Role,
) -> Result<(Vec<&'a str>, Vec<[u32; 2]>), Error> {
    let (mut names, mut ends) = (Vec::new(), Vec::with_capacity(rows.len()));
    // A name is composed only when its spelling is first seen.
    let (mut by_spelling, mut by_name) = (HashMap::new(), HashMap::new());
    let mut above = [("", 0); 2];
    for row in rows {
        table.check_aligned(row)?;
        for (column, above) in columns.into_iter().zip(&mut above) {
            let name = table.cell(row, column);
            if name.is_empty() {
                let wanted = if role == Role::Edges {
                    "a city"
                } else {
                    "a name"
                };
                return Err(table.bad_cell(row, column, wanted));
            } else if name != above.0 {
                let new = || {
                    names.push(name);
                    names.len() as u32 - 1
                };
                let known = || *by_name.entry(headings::composed(name)).or_insert_with(new);
                *above = (name, *by_spelling.entry(name).or_insert_with(known));
            }
        }
        ends.push(above.map(|(_, city)| city));
    }
    check_size(names.len(), MAX_MATRIX_SIZE).map_err(|cause| table.source.error(cause))?;
    // Numbered cities keep their order, so that city 3 of a solution is the file's 3.
    if names.iter().all(|name| name.parse::<i64>().is_ok()) {
        names.sort_by_key(|name| name.parse::<i64>().ok());
        let mut ranks = vec![0; names.len()];
        (names.iter().zip(0..)).for_each(|(name, rank)| ranks[by_spelling[name] as usize] = rank);
        (ends.iter_mut().flatten()).for_each(|city| *city = ranks[*city as usize]);
    }
    Ok((names, ends))
}

pub(super) fn read(
    table: &Table,
    header: Option<usize>,
    options: &TableOptions,
    role: Role,
) -> Result<(Contents, Reading), Error> {
    let columns @ [origin, destination, price] = columns(table, header, options)?;
    let rows = usize::from(header.is_some())..table.height();
    let (names, ends) = numbered(table, rows.clone(), [origin, destination], role)?;
    let size = names.len();

    // NaN marks an edge that has no row.
    let (mut costs, mut gaps) = (
        vec![if role == Role::Flows { 0.0 } else { f64::NAN }; size * size],
        0,
    );
    for (row, ends) in rows.zip(ends) {
        let [from, to] = ends.map(|city| city as usize);
        if from == to && role == Role::Edges {
            continue;
        } else if price >= table.length(row) && role == Role::Edges {
            return Err(table.bad_cell(row, price, "a cost, or NA to forbid the edge"));
        }
        let given = table.entry(row, price, role)?;
        let cost = given.unwrap_or(f64::INFINITY);
        if role == Role::Flows {
            costs[from * size + to] += cost;
            continue;
        }
        let earlier = std::mem::replace(&mut costs[from * size + to], cost);
        if !earlier.is_nan() && earlier != cost {
            let [from, to] = [from, to].map(|city| quoted(names[city]));
            let cause =
                format!("the edge from {from} to {to} costs {cost} here, and {earlier} above");
            return Err(table.error(row, cause));
        }
        gaps += usize::from(earlier.is_nan() && given.is_none());
    }
    let halves =
        || (0..size).flat_map(|to| (0..to).map(move |from| (from * size + to, to * size + from)));
    let mirrored = halves().all(|(there, back)| costs[there].is_nan() || costs[back].is_nan());
    let mut missing = if mirrored { 2 * gaps } else { gaps };
    for (there, back) in halves() {
        if mirrored {
            // The larger of NaN and a number is the number.
            let cost = costs[there].max(costs[back]);
            (costs[there], costs[back]) = (cost, cost);
        }
        for edge in [there, back] {
            if costs[edge].is_nan() && role == Role::Distances {
                let [from, to] = [edge / size, edge % size].map(|at| quoted(names[at]));
                let cause = format!("no row gives the distance from {from} to {to}");
                return Err(table.source.error(cause));
            } else if costs[edge].is_nan() {
                (costs[edge], missing) = (f64::INFINITY, missing + 1);
            }
        }
    }
    costs
        .iter_mut()
        .step_by(size + 1)
        .filter(|cost| cost.is_nan())
        .for_each(|cost| *cost = 0.0);
    let names = Some(names.into_iter().map(String::from).collect());
    let reading = Reading {
        mirrored,
        missing,
        ..Reading::of(table, header, Layout::Pairs, &columns)
    };
    let square = Square {
        size,
        entries: costs,
        names,
    };
    Ok((Contents::Square(square), reading))
}
