//! The user's functions, and the points that a run on one reports.

mod description;
mod points;
mod stored;
mod variables;

use std::path::Path;

use super::Error;
use super::source::{Source, lines, words};
pub use crate::problem::function::Role;
use crate::problem::function::builtin::Builtin;
use crate::problem::function::{self, Function};
pub use description::Description;
pub use points::{Costs, Reported, read_points, write_points};
pub(super) use points::{headings, spelt, value_of};
pub use variables::parse_variables;

/// A built-in function, with its suite's data from a folder if it needs any.
pub fn builtin(
    name: &str,
    dimensions: Option<usize>,
    folder: Option<&Path>,
) -> Result<Function, function::Error> {
    let builtin = Builtin::named(name)?;
    builtin.function_with(dimensions, &|file| match folder {
        Some(folder) => {
            read_rows(&folder.join(file)).map_err(|cause| function::Error(cause.to_string()))
        }
        None => Err(function::Error(format!(
            "{} needs the suite's file {file}",
            builtin.name
        ))),
    })
}

/// Whether this names a built-in function that cannot be made without its suite's data.
pub fn needs_data(name: &str) -> bool {
    Builtin::named(name).is_ok_and(|builtin| builtin.function(None).is_err())
}

/// Reads lines of numbers.
pub fn read_rows(path: &Path) -> Result<Vec<Vec<f64>>, Error> {
    let source = Source::read(path)?;
    let row = |line| words(line).map(|word| source.real(word)).collect();
    lines(&source.text).map(row).collect()
}
