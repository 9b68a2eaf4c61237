//! Test functions by name. Each family is a file with a list `ALL`.

mod classic;
mod composition;
mod entry;
mod fronts;
mod niching;

use super::{Error, Function};
pub use entry::Builtin;
pub(crate) use entry::Data;
use entry::Request;
pub use niching::{CEC_2013, NichingProblem};

const FAMILIES: &[&[Builtin]] = &[classic::ALL, niching::ALL, fronts::ALL];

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
        let read = std::cell::RefCell::new(std::collections::BTreeMap::new());
        let data = &|file: &str| {
            data(file).inspect(|rows| _ = read.borrow_mut().insert(file.into(), rows.clone()))
        };
        let function = (self.make)(&Request { dimensions, data })?.named(self.name);
        Ok(
            function.made_from(crate::problem::function::Origin::Builtin {
                name: self.name.into(),
                data: read.take(),
            }),
        )
    }
}
