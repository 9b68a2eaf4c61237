//! Fronts as a table: one that we wrote, or plain columns of objectives.

use std::collections::HashMap;

use super::headings::{is_among, words};
use super::{FIRST_ROWS, Table, TableOptions};
use crate::format::Error;
use crate::format::front::{self, SORTING, Sets, goal};
use crate::format::source::{Source, lines, quoted};
use crate::problem::function::Goal;

/// Headings of columns that tell the sets of a plain table apart.
const GROUPS: &str = "set run seed trial rep replicate replication repetition algorithm algo alg \
                      method solver optimizer optimiser instance problem";
/// Words that make a heading one of labels, as in `solution_id`.
const LABELS: &str = "id idx index no nr name label solution point row unnamed";
/// Headings of columns that may be an objective, or tell sets apart, or neither.
const DOUBTFUL: &str = "generation gen iteration iter step epoch evaluation evaluations rank front";

pub(in crate::format) fn read(
    source: &Source,
    with_variables: bool,
    chosen: &[String],
) -> Result<Sets, Error> {
    let table = match is_spaced(source)? {
        true => Table::spaced(source)?,
        false => Table::new(source)?,
    };
    let rows = 0..table.height();
    let is_serial = table.has_pandas_headings()
        || chosen.iter().any(|name| name == "0") && table.serial_headings(0) == Some(0);
    if chosen.is_empty() && table.may_have_pandas_headings() {
        let cause = "the first row may be the columns' numbers, or a point";
        let numbers = |first: usize| {
            TableOptions::with(None, (first..first + table.width).map(|at| at.to_string()))
        };
        return Err(table.unclear(0, cause, vec![numbers(0), numbers(1)]));
    }
    table.check_no_total(Vec::new())?;
    let numbered = (usize::from(is_serial)..rows.end).find(|&row| table.has_number(row));
    let is_marked = |&row: &usize| table.row(row).any(|cell| goal(cell).is_some());
    let marked = rows
        .clone()
        .take(FIRST_ROWS + numbered.unwrap_or(rows.end))
        .find(is_marked);
    // A title may hold a number, such as a year, but is shorter than the headings below it.
    let is_header = |&row: &usize| {
        !table.has_number(row)
            && (0..table.width).all(|column| table.is_text(row, column))
            && (0..row).all(|title| table.filled(title) < table.width)
    };
    let titled = rows
        .clone()
        .take(FIRST_ROWS)
        .find(is_header)
        .filter(|&row| Some(row) > numbered);
    let first = (marked.or(titled.filter(|row| row + 1 < rows.end)))
        .map(|header| header + 1)
        .or(numbered);
    let first = first.filter(|_| marked.or(numbered).is_some());
    let first = first.ok_or_else(|| table.error(0, "no row holds a number"))?;
    // Words that cannot head every column are a title.
    let fits = |&row: &usize| match table.is_spaced {
        true => table.length(row) == table.length(first),
        false => table.filled(row) > 1 || table.width == 1,
    };
    let header = marked.or(first.checked_sub(1).filter(fits));
    let feasible = header.and_then(|row| table.headed(row, &SORTING[..1]));
    let heading = |column| header.map_or("", |row| table.cell(row, column));

    let plain = |column: usize| match heading(column) {
        "" => Goal::minimize(format!("f{}", column + 1)),
        name => goal(name).unwrap_or_else(|| Goal::minimize(name)),
    };
    // A reference set may have no headings, and nothing but the objectives.
    let is_bare = header.is_none()
        && chosen.len() == table.width
        && chosen.iter().all(|name| name.parse::<usize>().is_err());
    let objectives = match marked {
        _ if !chosen.is_empty() && !is_bare => {
            let full = |name: &String| {
                let mut headings = (0..table.width).map(heading);
                let found = headings
                    .find(|at| goal(at).is_some_and(|at| at.name.eq_ignore_ascii_case(name)));
                found.unwrap_or(name).to_owned()
            };
            table.chosen(header, &Vec::from_iter(chosen.iter().map(full)))?
        }
        Some(header) => front::marked(&Vec::from_iter(table.row(header)), with_variables),
        None => plain_objectives(&table, header, first, with_variables)?,
    };
    if objectives.is_empty() {
        return Err(table.error(
            first - usize::from(first == rows.end),
            "no column holds an objective",
        ));
    }
    // In a front that we wrote, any other heading may be a variable's, and a log has its `seed`.
    let is_group = |column: &usize| match marked {
        Some(_) => heading(*column).eq_ignore_ascii_case(SORTING[1]),
        None => is_group(heading(*column)) && !objectives.contains(column),
    };
    let groups = Vec::from_iter((0..table.width).filter(is_group));
    // A program's log has its constraints after the objectives, and a row for each failed point.
    let named = |name: &str| {
        let mut later = objectives.iter().max()? + 1..table.width;
        marked.and_then(|header| later.find(|&column| table.cell(header, column) == name))
    };
    let is_log = named("seed").is_some();
    if is_log && named("h1").is_some() {
        let cause = "a log does not say which points met its equalities; give the run's --output";
        return Err(table.error(first - 1, cause));
    }
    let constraints = Vec::from_iter((1..).map_while(|number| named(&format!("g{number}"))));
    let is_missed = |row: usize| {
        let value = |&column: &usize| table.number(row, column).unwrap_or(f64::NAN);
        !(objectives.iter().map(value).all(f64::is_finite)
            && constraints.iter().map(value).all(|excess| excess <= 0.0))
    };
    let (mut sets, mut labels, mut indices) = (Vec::new(), Vec::new(), HashMap::new());
    let mut gaps = 0;
    for row in first..rows.end {
        let (found, wanted) = (table.length(row), table.length(header.unwrap_or(first)));
        if table.is_spaced && found != wanted {
            let cause = format!("this point has {found} values, and the first row has {wanted}");
            return Err(table.error(row, cause));
        }
        header.map_or(Ok(()), |header| table.check_length(row, header))?;
        if table.is_spaced && groups.is_empty() && row > first {
            gaps += usize::from(source.line_ends(table.offset(row - 1)..table.offset(row)) > 1);
        }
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
        let label = Vec::from_iter(groups.iter().map(|&column| table.cell(row, column)));
        let index = *indices
            .entry((gaps, label))
            .or_insert_with_key(|(_, label)| {
                sets.push(Vec::new());
                labels.push(label.join(" "));
                sets.len() - 1
            });
        sets[index].push(point);
    }
    if sets.is_empty() {
        (sets, labels) = (vec![Vec::new()], vec![String::new()]);
    }
    Ok(Sets {
        goals: objectives.iter().copied().map(plain).collect(),
        states_senses: marked.is_some(),
        states_names: header.is_some(),
        sets,
        labels,
    })
}

/// Whether the numbers stand between blanks, where a gap begins a new set, as moocore has them.
fn is_spaced(source: &Source) -> Result<bool, Error> {
    let text = &source.text;
    let is_numeric = source.starts_with_number()?;
    let has_tabs = lines(text).take(FIRST_ROWS).any(|line| line.contains('\t'));
    let is_named_table = matches!(&*source.extension(), "csv" | "tsv");
    Ok(lines(text).all(|line| !line.contains([',', ';', '"']))
        && !(has_tabs && (is_named_table || !is_numeric))
        && (is_numeric || !text.contains('"')))
}

fn is_group(heading: &str) -> bool {
    match &words(heading)[..] {
        [word] => is_among(word, GROUPS),
        [word, label] => is_among(word, GROUPS) && (is_among(label, LABELS) || label == "number"),
        _ => false,
    }
}

/// The columns of numbers from the row `first` on, but for those that are headed as something else.
fn plain_objectives(
    table: &Table,
    header: Option<usize>,
    first: usize,
    with_variables: bool,
) -> Result<Vec<usize>, Error> {
    let heading = |column| header.map_or("", |row| table.cell(row, column));
    // In a column of names or notes, no word begins with a digit, as in `$12` or `about 12`.
    let has_figure = |cell: &str| {
        let mut words = cell.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| word.starts_with(char::is_numeric))
    };
    // pandas and R write their index first, and leave only it without a heading.
    let has_index = heading(0).is_empty()
        && (1..table.width).all(|at| !heading(at).is_empty())
        && table.width > 1;
    let is_label = |column: usize| match &words(heading(column))[..] {
        [] => column == 0 && has_index || heading(column) == "#",
        [word] => is_among(word, LABELS) || word == SORTING[0],
        [first, .., last] => is_among(last, "id idx no nr name") || first == "unnamed",
    };
    let is_objective = |&column: &usize| {
        let is_meant =
            |row| table.number(row, column).is_some() || has_figure(table.cell(row, column));
        !is_label(column) && !is_group(heading(column)) && (first..table.height()).any(is_meant)
    };
    let columns = Vec::from_iter((0..table.width).filter(is_objective));
    let is_called_so = |column: usize| {
        let words = words(heading(column));
        words
            .first()
            .is_some_and(|word| is_among(word, "f obj objective"))
    };
    let has_called = !with_variables && columns.iter().filter(|&&at| is_called_so(at)).count() > 1;
    let is_doubtful = |&column: &usize| {
        has_called && !is_called_so(column) || is_among(&words(heading(column)).concat(), DOUBTFUL)
    };
    let Some(&doubtful) = columns.iter().find(|at| is_doubtful(at)) else {
        return Ok(columns);
    };
    let label = |&column: &usize| table.label(header, column);
    let choices = vec![
        TableOptions::with(
            None,
            columns.iter().filter(|at| !is_doubtful(at)).map(label),
        ),
        TableOptions::with(None, columns.iter().map(label)),
    ];
    let cause = format!(
        "it is not clear whether {} is an objective",
        quoted(heading(doubtful))
    );
    Err(table.unclear(first - 1, cause, choices))
}
