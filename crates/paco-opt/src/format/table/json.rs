//! Tables in JSON: lists of rows or of records, and the matrices that routing services give.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{
    Contents, Error, Layout, Reading, Role, Table, TableOptions, headings, matrix, read_cells,
};
use crate::format::source::{Source, quoted};

/// The keys under which services list a matrix's origins and its destinations.
const ENDS: [[&str; 2]; 3] = [
    ["sources", "destinations"],
    ["sources", "targets"],
    ["origin_addresses", "destination_addresses"],
];
/// The keys of a list of the cities' names.
const NAMES: [&str; 5] = ["names", "labels", "cities", "addresses", "origin_addresses"];
/// Records may have this many different keys.
const MOST_KEYS: usize = 200;

/// A matrix in the document.
struct Found<'a> {
    key: &'a str,
    rows: Vec<&'a [Value]>,
    /// Whether each cell is an object, with the cost under `key`.
    is_keyed: bool,
}

pub(super) fn read(
    source: &Source,
    options: &TableOptions,
    role: Role,
) -> Result<(Contents, Reading), Error> {
    let document = parse(source)?;
    let mut found = Vec::new();
    find_matrices("", &document, &mut found);
    let has_cells = found.iter().any(|matrix| matrix.is_keyed);
    match (&document, &document["columns"], &document["data"]) {
        (Value::Array(rows), ..) if !has_cells => read_cells(listed(source, rows)?, options, role),
        // What pandas writes with `orient="split"`.
        (_, Value::Array(columns), Value::Array(rows)) => {
            let labelled =
                |label: &Value, row: &[Value]| [label].into_iter().chain(row).map(text).collect();
            let rows = rows.iter().enumerate().map(|(at, row)| {
                labelled(
                    &document["index"][at],
                    row.as_array().map_or(&[], Vec::as_slice),
                )
            });
            let header = labelled(&Value::Null, columns);
            read_cells(
                Table::of_rows(source, [header].into_iter().chain(rows))?,
                options,
                role,
            )
        }
        _ => read_matrix(source, &document, found, options, role),
    }
}

fn parse(source: &Source) -> Result<Value, Error> {
    // Python writes these words, which JSON lacks. Odd parts are within strings.
    let standard = || {
        let part = |(at, part): (usize, &str)| match at % 2 {
            0 => part.replace("NaN", "null").replace("Infinity", "\"inf\""),
            _ => part.into(),
        };
        Vec::from_iter(source.text.split('"').enumerate().map(part)).join("\"")
    };
    let document = serde_json::from_str(&source.text);
    (document.or_else(|cause| serde_json::from_str(&standard()).map_err(|_| cause)))
        .map_err(|cause| source.error(cause))
}

/// A value as a cell. Google gives `{"value": 60}` or `"60s"`.
fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => {
            let seconds = text
                .strip_suffix('s')
                .filter(|rest| rest.parse::<f64>().is_ok());
            seconds.unwrap_or(text).into()
        }
        Value::Object(object) => object.get("value").map_or_else(|| value.to_string(), text),
        _ => value.to_string(),
    }
}

/// The cost or other cell under `key`, in an object that describes one route or one stop.
fn field(object: &Map<String, Value>, key: &str) -> String {
    let condition = object.get("condition").and_then(Value::as_str);
    let has_failed = object.contains_key("Error") || condition == Some("ROUTE_NOT_FOUND");
    match object.get(key) {
        _ if has_failed && headings::is_cost(key) => String::new(),
        // Google leaves out a distance of 0.
        None if condition == Some("ROUTE_EXISTS") => "0".into(),
        value => value.map(text).unwrap_or_default(),
    }
}

/// A list of rows, or of records whose keys are the headings.
fn listed<'a>(source: &'a Source, rows: &[Value]) -> Result<Table<'a>, Error> {
    if let Some(rows) = rows.iter().map(Value::as_array).collect::<Option<Vec<_>>>() {
        return Table::of_rows(
            source,
            rows.iter().map(|row| row.iter().map(text).collect()),
        );
    }
    let records: Option<Vec<_>> = rows.iter().map(Value::as_object).collect();
    let records = records.ok_or_else(|| source.error("the list holds neither rows nor records"))?;
    let plain = records
        .iter()
        .copied()
        .flatten()
        .filter(|(_, at)| !at.is_object() && !at.is_array());
    let keys = BTreeSet::from_iter(plain.map(|(key, _)| key));
    if keys.len() > MOST_KEYS {
        return Err(source.error(format!(
            "the records are above the limit of {MOST_KEYS} keys"
        )));
    }
    let header = keys.iter().map(|&key| key.clone()).collect();
    let rows = records
        .iter()
        .map(|record| keys.iter().map(|key| field(record, key)).collect());
    Table::of_rows(source, [header].into_iter().chain(rows))
}

fn find_matrices<'a>(key: &'a str, value: &'a Value, found: &mut Vec<Found<'a>>) {
    for (key, value) in value.as_object().into_iter().flatten() {
        find_matrices(key, value, found);
    }
    let row = |row: &'a Value| Some(&row.get("elements").unwrap_or(row).as_array()?[..]);
    let rows = value
        .as_array()
        .and_then(|rows| rows.iter().map(row).collect());
    let Some(rows): Option<Vec<_>> = rows.filter(|rows: &Vec<_>| !rows.is_empty()) else {
        return;
    };
    let objects = rows.iter().copied().flatten().filter_map(Value::as_object);
    let is_amount = |value: &Value| value.get("value").unwrap_or(value).is_number();
    let keys = objects.flatten().filter(|(_, value)| is_amount(value));
    let mut keys = BTreeSet::from_iter(keys.map(|(key, _)| &**key));
    keys.retain(|key| headings::is_cost(key));
    let is_keyed = !keys.is_empty();
    let keys = keys
        .into_iter()
        .take(MOST_KEYS)
        .chain((!is_keyed).then_some(key));
    found.extend(keys.map(|key| Found {
        key,
        rows: rows.clone(),
        is_keyed,
    }));
}

fn read_matrix(
    source: &Source,
    document: &Value,
    mut found: Vec<Found>,
    options: &TableOptions,
    role: Role,
) -> Result<(Contents, Reading), Error> {
    let is_square = |at: &Found| at.rows.iter().all(|row| row.len() == at.rows.len());
    let is_stated = options
        .layout
        .is_some_and(|layout| layout != Layout::Matrix);
    // A list of locations often comes with the matrix.
    if !is_stated && found.iter().any(is_square) {
        found.retain(is_square);
    }
    let choice = |at: &Found| TableOptions::with(options.layout, [at.key]);
    let choices = found.iter().map(choice).collect();
    let (key, columns) = match &options.columns[..] {
        [key] => (Some(key), Vec::new()),
        columns => (None, columns.to_vec()),
    };
    found.retain(|at| key.is_none_or(|key| at.key.eq_ignore_ascii_case(key)));
    let [chosen] = &found[..] else {
        let cause = match key {
            Some(key) => format!("the JSON has no one matrix called {}", quoted(key)),
            None if found.is_empty() => "the JSON holds no matrix, which is a list of rows".into(),
            None => "the JSON holds several matrices".into(),
        };
        return Err(source.error(cause).settled_by(choices));
    };
    let cell = |cell: &Value| match cell.as_object().filter(|_| chosen.is_keyed) {
        Some(object) => field(object, chosen.key),
        None => text(cell),
    };
    let rows = chosen.rows.iter().map(|row| row.iter().map(cell).collect());
    let table = Table::of_rows(source, rows)?;
    if is_stated {
        return read_cells(table, &TableOptions::with(options.layout, columns), role);
    }
    let size = chosen.rows.len();
    let place = |end: &Value| (end.get("location").unwrap_or(end)).clone();
    let places = |key: &str| {
        Some(Vec::from_iter(
            document.get(key)?.as_array()?.iter().map(place),
        ))
    };
    let differ = |[from, to]: [&str; 2]| {
        places(from)
            .zip(places(to))
            .is_some_and(|(from, to)| from != to)
    };
    if !is_square(chosen) || !columns.is_empty() {
        let cause = format!(
            "{} is not one square matrix of {size} rows",
            quoted(chosen.key)
        );
        return Err(source.error(cause));
    } else if ENDS.into_iter().any(differ) {
        return Err(
            source.error("the matrix's origins are not its destinations, in the same order")
        );
    }
    let (mut contents, reading) =
        matrix::read(&table, &matrix::Shape::unlabelled(size), true, role)?;
    let names = |key: &str| {
        let list = document
            .get(key)?
            .as_array()
            .filter(|list| list.len() == size)?;
        list.iter()
            .map(|name| Some(name.as_str()?.into()))
            .collect()
    };
    if let Contents::Square(square) = &mut contents {
        square.names = NAMES.into_iter().find_map(names);
    }
    let columns = vec![chosen.key.into()];
    Ok((contents, Reading { columns, ..reading }))
}
