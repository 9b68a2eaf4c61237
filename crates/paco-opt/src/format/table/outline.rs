//! Whether a problem's file is a table, and which of its rows are titles, headings and data.

use super::{Error, FIRST_ROWS, Layout, Table, TableOptions, headings};
use crate::format::source::{Source, lines, words};
use crate::format::{qaplib, tsplib};
use crate::problem::MAX_CITIES;

/// Whether the text is a table, and neither TSPLIB nor QAPLIB, which may hold commas too.
pub(in crate::format) fn is_table(source: &Source, options: &TableOptions) -> Result<bool, Error> {
    let (text, extension) = (&source.text, source.extension());
    if is_json(source) {
        return Ok(true);
    } else if !source.starts_with_number()? {
        let is_keyword = |line: &str| {
            let key = line.split_once(':').map(|(key, _)| key.trim());
            matches!(key, Some("NAME" | "TYPE" | "DIMENSION"))
        };
        return Ok(!tsplib::has_keywords(text) && !lines(text).take(FIRST_ROWS).any(is_keyword));
    }
    let size = words(text)
        .next()
        .and_then(|word| word.parse::<usize>().ok());
    let Some(size) = size.filter(|&size| size > 0 && options.is_empty()) else {
        return Ok(true);
    };
    let rows = lines(text).filter(|line| !is_end(line));
    let mut widths = rows.map(|line| words(line).take(qaplib::WIDEST).count());
    let first = widths.next().unwrap_or(0);
    let second = widths.clone().next().unwrap_or(0);
    let is_even = first > 1 && second == first && widths.clone().all(|width| width == first);
    let is_named_table = matches!(&*extension, "csv" | "tsv");
    let is_named_qaplib = matches!(&*extension, "dat" | "qap");
    if !is_even && qaplib::two_sizes(text).is_some() {
        return Ok(false);
    } else if qaplib::has_entries_for(text, size) {
        // Rows of equal length are QAPLIB only by the chance of their first number.
        if is_even && first == size && !is_named_table && !is_named_qaplib {
            let cause =
                "the numbers fit both a table and QAPLIB; name the file .dat if it is QAPLIB";
            let choices = vec![TableOptions::of(Layout::Points)];
            return Err(source.error_at_offset(0, cause).settled_by(choices));
        }
        return Ok(!is_named_qaplib && (is_even || is_named_table && first > 3));
    }
    // The file is not QAPLIB, but the reader of the format that it resembles names its fault best.
    let is_counted = first == 1 && widths.take(size.saturating_add(1)).count() == size;
    Ok(match first {
        1 if size > MAX_CITIES => false,
        1 if is_counted && second == size && size > 3 && is_named_qaplib => {
            let cause = "the file has one matrix, where QAPLIB has two";
            let choices = vec![TableOptions::of(Layout::Matrix)];
            return Err(source.error_at_offset(0, cause).settled_by(choices));
        }
        1 => is_counted || is_named_table || (2..=3).contains(&second) && size > 3,
        _ => is_even || is_named_table || !is_named_qaplib && (first > 3 || second <= first),
    })
}

/// Whether this is the line that ends a TSPLIB file, which stays when its head is cut off.
fn is_end(line: &str) -> bool {
    line.eq_ignore_ascii_case("EOF")
}

/// Drops the rows that are neither headings nor data, and gives the row of headings: 0 or none.
pub(super) fn trim(table: &mut Table, options: &TableOptions) -> Result<Option<usize>, Error> {
    let last = table.height() - 1;
    if last > 0 && table.filled(last) == 1 && is_end(table.cell(last, 0)) {
        table.drop_rows(last..last + 1);
    }
    table.restore_headings(|cells| are_known(cells.iter().map(String::as_str), options));
    let has_header = match known_header(table, options)? {
        Some(header) => {
            table.drop_rows(0..header);
            true
        }
        None => trim_unknown(table, options)?,
    };
    if has_header && lacks_corner(table) {
        table.add_corner();
    }
    let chooses_zero = options.columns.iter().any(|name| name == "0");
    if !has_header && options.is_empty() && table.may_have_pandas_headings() && table.width < 4 {
        let numbers = TableOptions::with(None, table.row(0).take(table.width));
        let is_matrix =
            super::matrix::by_position(table, None).is_some_and(|at| at.is_certain(table));
        if !is_matrix {
            let cause = "the first row may be the columns' numbers, or a point";
            return Err(table.unclear(0, cause, vec![numbers, TableOptions::of(Layout::Points)]));
        }
    }
    let is_numbered =
        table.has_pandas_headings() || chooses_zero && table.serial_headings(0) == Some(0);
    Ok((has_header || is_numbered).then_some(0))
}

/// Whether these are the headings of coordinates or of pairs, or those that the user chose.
fn are_known<'a>(row: impl Iterator<Item = &'a str> + Clone, options: &TableOptions) -> bool {
    let is_there = |name: &String| name.parse::<f64>().is_err() && row.clone().any(|at| at == name);
    options.columns.iter().any(is_there)
        || !headings::coordinates(row.clone()).is_empty()
        || headings::ends(row).is_some()
}

/// The row of known headings. Whatever stands above it is a title, unless it is like the data.
fn known_header(table: &Table, options: &TableOptions) -> Result<Option<usize>, Error> {
    let top = 0..table.height().min(FIRST_ROWS);
    let numbers = |row| (0..table.width).filter(move |&column| table.is_number(row, column));
    // A year may head a column, but the cities `x` and `y` of a pair have no numbers below them.
    let is_above_data =
        |row| row + 1 < table.height() && numbers(row + 1).count() > numbers(row).count() + 1;
    let is_header =
        |row| (!table.has_number(row) || is_above_data(row)) && are_known(table.row(row), options);
    let Some(first) = top.clone().find(|&row| is_header(row)) else {
        return Ok(None);
    };
    let header = (first..top.end)
        .take_while(|&row| is_header(row))
        .last()
        .unwrap_or(first);
    let is_like_data = |&row: &usize| {
        let below = (header + 1).min(table.height() - 1);
        table.has_number(below) && numbers(below).all(|column| table.is_number(row, column))
    };
    match (0..header).find(is_like_data) {
        Some(row) => Err(table.error(row, "the row holds data, but stands above the headings")),
        None => Ok(Some(header)),
    }
}

/// Drops titles and a count of the rows, and tells whether the last row of words is a header.
fn trim_unknown(table: &mut Table, options: &TableOptions) -> Result<bool, Error> {
    let height = table.height();
    let is_data = |&row: &usize| {
        let has_words = (1..table.length(row)).any(|column| table.is_text(row, column));
        table.has_number(row) || table.filled(row) > 1 && !has_words
    };
    let mut data = (0..height).filter(is_data);
    let Some(first) = data.next() else {
        return Err(table.error(0, "no row holds a number"));
    };
    // The first row of a triangle has one number too, but its rows then grow.
    let grows = first + 2 < height && table.filled(first + 2) > table.filled(first + 1);
    let count = (table.number(first, 0)).filter(|_| table.filled(first) == 1 && !grows);
    let (start, body) = match (count, data.next()) {
        (Some(_), Some(next)) => (first + 1, next),
        _ => (0, first),
    };
    // Between blanks, a title has cells too, which only its length tells from headings.
    let is_title = |row| {
        table.is_spaced
            && !options.is_empty()
            && table.filled(row).abs_diff(table.filled(height - 1)) > 1
    };
    let header = (start..body)
        .rfind(|&row| table.filled(row) > 1)
        .filter(|&row| !is_title(row));
    let rows = height - header.map_or(body, |header| header + 1);
    if let Some(count) = count.filter(|&count| start > 0 && count != rows as f64) {
        let cause = format!("the line gives a count of {count}, but {rows} rows follow");
        return Err(table.error(first, cause));
    }
    table.drop_rows(0..header.unwrap_or(body));
    Ok(header.is_some())
}

/// Whether the rows have names with no heading above them, as R's `write.table` leaves them.
fn lacks_corner(table: &Table) -> bool {
    let rows = 1..table.height();
    let is_quoted = |row| table.source.text[table.offset(row)..].starts_with('"');
    let is_heading = |row| table.row(0).any(|heading| heading == table.cell(row, 0));
    !rows.is_empty()
        && table.width == table.length(0) + 1
        && rows.clone().all(|row| table.length(row) == table.width)
        && (rows.clone().all(is_quoted) || rows.clone().all(is_heading))
}

/// A title may begin with a bracket too, but no value follows it.
pub(super) fn is_json(source: &Source) -> bool {
    let text = source.text.trim_start();
    let next = text.get(1..).unwrap_or("").trim_start();
    source.extension() == "json"
        || text.starts_with('{') && next.starts_with(['"', '}'])
        || text.starts_with('[') && next.starts_with(['[', '{', ']'])
}
