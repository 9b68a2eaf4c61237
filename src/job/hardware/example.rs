//! The instance that an engine runs when it is given none.

use super::EngineChoice;
use crate::rule::{Build, Kind, RuleError};
use paco_opt::problem::{self, Problem, Qap, Tsp, generate};

/// The facilities of the built-in assignment, which even Icarus solves in seconds, and the most
/// items of an instance that is made to fit.
const SIZE: usize = 12;

impl EngineChoice {
    /// The built-in tour or assignment, or a smaller one if an engine of a given size cannot hold that.
    pub(crate) fn example(&self) -> Result<Problem, problem::Error> {
        let kind = self.kind(None);
        let usual = match kind {
            Kind::Tsp => Tsp::example().into(),
            Kind::Qap => generate::uniform_qap(SIZE, 1)?.into(),
        };
        if self.built.is_none() && self.max_size.is_none() {
            return Ok(usual);
        }
        let size = self
            .build(None)
            .map_or(SIZE, |build| SIZE.min(build.size as usize));
        let small = (0..8).rev().filter_map(|bits| small(kind, size, bits).ok());
        let mut candidates = [Problem::clone(&usual)].into_iter().chain(small);
        Ok(candidates
            .find(|at| self.admits(at).is_ok())
            .unwrap_or(usual))
    }

    fn admits(&self, problem: &Problem) -> Result<Build, RuleError> {
        self.build(Some(self.instance(problem)?.needs()))
    }
}

/// A symmetric instance whose coordinates or entries have so many bits.
fn small(kind: Kind, size: usize, bits: u32) -> Result<Problem, problem::Error> {
    let (name, number) = (format!("example{size}"), |at: usize| {
        at * at * 37 % 251 % (1 << bits)
    });
    Ok(match kind {
        Kind::Tsp => {
            let point = |city| [2 * city, 2 * city + 1].map(|at| number(at) as f64);
            Tsp::from_points(&name, &Vec::from_iter((0..size).map(point)))?.into()
        }
        Kind::Qap => {
            let entry = |at: usize, step: usize| {
                number((at / size).abs_diff(at % size) * (at / size + at % size + step)) as i64
            };
            let [a, b] =
                [1, 2].map(|step| Vec::from_iter((0..size * size).map(|at| entry(at, step))));
            Qap::new(&name, size, a, b)?.into()
        }
    })
}
