//! Any file that holds something to solve.

use std::path::Path;

use super::application::network_from;
use super::function::Description;
use super::source::{Source, lines};
use super::table::delays;
use super::{Error, Reading, TableOptions, problem_from, refuse_options};
use crate::problem::Problem;
use crate::problem::allocation::Network;
use crate::problem::antenna::Session;

/// A problem of any kind.
#[derive(Clone, Debug)]
pub enum Input {
    /// A tour or an assignment.
    Permutation(Problem),
    /// A function's variables and formulas.
    Function(Description),
    /// Antennas to calibrate.
    Antenna(Session),
    /// Components to allocate.
    Allocation(Box<Network>),
}

impl Input {
    /// Reads a file or a stream, and tells its kind by the content.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::read_with(path, &TableOptions::default())?.0)
    }

    /// Reads as [`Input::read`] does, with `options` for a table of cities, and tells how such a
    /// table was read.
    pub fn read_with(
        path: impl AsRef<Path>,
        options: &TableOptions,
    ) -> Result<(Self, Option<Reading>), Error> {
        let source = Source::read(path.as_ref())?;
        let text = &source.text;
        let is_named_toml = source.extension() == "toml";
        let may_be_toml = is_named_toml || lines(text).next().and_then(key).is_some();
        let has = |keys: &[&str]| {
            may_be_toml && lines(text).filter_map(key).any(|key| keys.contains(&key))
        };
        let is_function = || {
            has(&[
                "variable",
                "variables",
                "minimize",
                "minimise",
                "maximize",
                "maximise",
            ])
        };
        // A function may define something of the name `units`.
        let input = if has(&["components", "units"]) && !is_function() {
            Self::Allocation(Box::new(network_from(&source)?))
        } else if is_named_toml || is_function() {
            Self::Function(Description::from_source(&source)?)
        } else if options.is_empty() && delays::is_meant(text) {
            Self::Antenna(delays::read(&source)?)
        } else {
            let (problem, reading) = problem_from(&source, options)?;
            return Ok((Self::Permutation(problem), reading));
        };
        refuse_options(&source, options, "TOML")?;
        Ok((input, None))
    }
}

/// The first part of the key that a line of TOML sets or heads.
fn key(line: &str) -> Option<&str> {
    let start = line.trim_start_matches(['[', ' ', '\t', '"', '\'']);
    let end = start.find(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))?;
    let (key, rest) = start.split_at(end);
    let is_set = rest
        .trim_start_matches(['"', '\''])
        .trim_start()
        .starts_with(['=', '.', ']']);
    (is_set && key.starts_with(char::is_alphabetic)).then_some(key)
}
