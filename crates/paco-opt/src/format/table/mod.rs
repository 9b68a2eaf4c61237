//! Users' own data as tables: points, a matrix, pairs, a route, an assignment,
//! fronts, delays and lists of costs.
//!
//! A table is read as its headings say, or as its form allows in only one way. Anything else is
//! refused with the [`TableOptions`] that would settle it.

pub(super) mod assignment;
pub(super) mod best_known;
mod cells;
mod contents;
pub(super) mod delays;
mod detect;
pub(super) mod front;
pub(super) mod headings;
mod json;
mod matrix;
mod number;
mod options;
mod outline;
mod pairs;
pub(super) mod placement;
mod points;
mod reading;
pub(super) mod route;
mod split;
pub(super) mod start;
#[cfg(test)]
mod tests;

use super::source::Source;
use super::{Error, tsplib};
use super::{csv_text, guarded};
use crate::problem::Tsp;
use cells::Table;
use contents::{Contents, Role, Square};
use detect::read_cells;
pub use options::{Layout, Reading, TableOptions};
pub(super) use outline::is_table;
use split::{FIRST_ROWS, delimiter};

pub(super) fn read(source: &Source, options: &TableOptions) -> Result<(Tsp, Reading), Error> {
    let (contents, reading) = contents(source, options, Role::Edges)?;
    Ok((contents.into_tour(source)?, reading))
}

fn contents(
    source: &Source,
    options: &TableOptions,
    role: Role,
) -> Result<(Contents, Reading), Error> {
    match outline::is_json(source) {
        true => json::read(source, options, role),
        false => read_cells(Table::new(source)?, options, role),
    }
}
