//! TSPLIB's explicit matrices, in all nine layouts.

use std::ops::Range;

use super::document::Document;
use crate::format::Error;
use crate::format::source::{comma_hint, words};
use crate::problem::{self, Tsp};

/// The columns that a layout lists for a row, in a matrix of a given size.
type Columns = fn(usize, usize) -> Range<usize>;

const FULL: Columns = |_, size| 0..size;
const UPPER: Columns = |row, size| row + 1..size;
const LOWER: Columns = |row, _| 0..row;
const UPPER_DIAGONAL: Columns = |row, size| row..size;
const LOWER_DIAGONAL: Columns = |row, _| 0..row + 1;

/// In a symmetric matrix, one triangle by columns is the other by rows.
const LAYOUTS: [(&str, Columns); 9] = [
    ("FULL_MATRIX", FULL),
    ("UPPER_ROW", UPPER),
    ("LOWER_ROW", LOWER),
    ("UPPER_DIAG_ROW", UPPER_DIAGONAL),
    ("LOWER_DIAG_ROW", LOWER_DIAGONAL),
    ("UPPER_COL", LOWER),
    ("LOWER_COL", UPPER),
    ("UPPER_DIAG_COL", LOWER_DIAGONAL),
    ("LOWER_DIAG_COL", UPPER_DIAGONAL),
];

/// Reads the matrix. `directed` is what `TYPE` says, if the file has one.
pub(super) fn read(
    document: &Document,
    name: &str,
    size: usize,
    directed: Option<bool>,
) -> Result<Tsp, Error> {
    let source = document.source;
    let section = document.require("EDGE_WEIGHT_SECTION")?;
    let layout = document.choice("EDGE_WEIGHT_FORMAT", LAYOUTS)?;
    let found = words(section).count();
    let columns = match layout {
        Some(columns) => columns,
        None if found == size * size => FULL,
        None => return Err(document.missing("EDGE_WEIGHT_FORMAT")),
    };
    let needed: usize = (0..size).map(|row| columns(row, size).len()).sum();
    if found != needed {
        let place = words(section).take(needed + 1).last().unwrap_or(section);
        let hint = if found > needed {
            comma_hint(section)
        } else {
            ""
        };
        let cause = format!(
            "DIMENSION {size} needs {needed} weights in this EDGE_WEIGHT_FORMAT, but there are {found}{hint}"
        );
        return Err(source.error_at(place, cause));
    }

    let is_full = needed == size * size;
    let cells = (0..size).flat_map(|row| columns(row, size).map(move |column| (row, column)));
    let mut weights = vec![0.0; size * size];
    for ((row, column), word) in cells.clone().zip(words(section)) {
        let (cell, mirror) = (row * size + column, column * size + row);
        weights[cell] = match word.parse() {
            Ok(weight) if weight > f64::NEG_INFINITY => weight,
            _ if word == "∞" => f64::INFINITY,
            _ => source.real(word)?,
        };
        if !is_full {
            weights[mirror] = weights[cell];
        } else if directed == Some(false) && column < row && weights[mirror] != weights[cell] {
            let (row, column) = (row + 1, column + 1);
            let cause = format!(
                "TYPE is TSP, but the weights from {row} to {column} and back differ; \
                 if that is meant, write TYPE: ATSP"
            );
            return Err(source.error_at(word, cause));
        }
    }

    // A forbidden edge takes the largest length there is, which widens no word in hardware.
    Tsp::from_costs(name, size, weights, |weight| weight).map_err(|cause| {
        let is_blamed = |&((row, column), _): &((usize, usize), &str)| {
            let ends = [row as u32, column as u32];
            matches!(cause, problem::Error::Imprecise { from, to }
                if ends == [from, to] || !is_full && ends == [to, from])
        };
        let blamed = cells.zip(words(section)).find(is_blamed);
        source.error_at(blamed.map_or(section, |(_, word)| word), cause)
    })
}
