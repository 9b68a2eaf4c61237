//! An entry in a family's list of test functions.

use crate::problem::function::{Error, Function};
use std::ops::RangeInclusive;

/// A test function.
#[derive(Debug)]
pub struct Builtin {
    /// Its name in options and plans.
    pub name: &'static str,
    /// What it is.
    pub about: &'static str,
    /// Its usual number of variables.
    pub dimensions: usize,
    /// The numbers of variables that it can have.
    pub scales: RangeInclusive<usize>,
    pub(super) make: fn(&Request) -> Result<Function, Error>,
}

/// Gives the rows of numbers in a suite's data file of this name, or says why it cannot.
pub(crate) type Data<'a> = &'a dyn Fn(&str) -> Result<Vec<Vec<f64>>, Error>;

/// What a test function is made from.
pub(super) struct Request<'a> {
    /// Within the function's `scales`.
    pub(super) dimensions: usize,
    pub(super) data: Data<'a>,
}
