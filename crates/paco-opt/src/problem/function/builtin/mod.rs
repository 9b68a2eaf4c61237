//! Test functions by name. Each family is a file with a list `ALL`.

mod classic;
mod composition;
mod fronts;
mod niching;

use std::ops::RangeInclusive;

use super::{Error, Function};
pub use niching::{CEC_2013, NichingProblem};

const FAMILIES: &[&[Builtin]] = &[classic::ALL, niching::ALL, fronts::ALL];

/// A test function.
pub struct Builtin {
    /// Its name in `--function`.
    pub name: &'static str,
    /// What it is.
    pub about: &'static str,
    /// Its usual number of variables.
    pub dimensions: usize,
    /// The numbers of variables that it can have.
    pub scales: RangeInclusive<usize>,
    make: fn(&Request) -> Result<Function, Error>,
}

/// Gives the rows of numbers in a suite's data file of this name, or says why it cannot.
pub(crate) type Data<'a> = &'a dyn Fn(&str) -> Result<Vec<Vec<f64>>, Error>;

/// What a test function is made from.
struct Request<'a> {
    /// Within the function's `scales`.
    dimensions: usize,
    data: Data<'a>,
}

impl Builtin {
    /// Every test function.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        FAMILIES.iter().copied().flatten()
    }

    /// The test function of this name.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        let mut all = Self::all();
        all.find(|builtin| builtin.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let name = name.escape_debug();
                Error(format!(
                    "`{name}` is not a built-in function; `paco list` names them"
                ))
            })
    }

    /// For the thesis's functions, the optima that a niching algorithm should find.
    pub fn targets(&self, dimensions: usize) -> Option<Vec<Vec<f64>>> {
        classic::targets(self.name, dimensions)
    }

    /// The function with this many variables, or with its usual number.
    pub fn function(&self, dimensions: Option<usize>) -> Result<Function, Error> {
        self.function_with(dimensions, &|file| {
            Err(Error(format!("{} needs the data file {file}", self.name)))
        })
    }

    /// The same for a function that may need its suite's data.
    pub(crate) fn function_with(
        &self,
        dimensions: Option<usize>,
        data: Data,
    ) -> Result<Function, Error> {
        let dimensions = dimensions.unwrap_or(self.dimensions);
        if !self.scales.contains(&dimensions) {
            let valid = match (self.scales.start(), self.scales.end()) {
                (least, most) if least == most => least.to_string(),
                (least, most) => format!("{least} to {most}"),
            };
            return Err(Error(format!(
                "{} has {valid} dimensions, not {dimensions}",
                self.name
            )));
        }
        Ok((self.make)(&Request { dimensions, data })?.named(self.name))
    }
}
