//! The names that go with a solution, and how its problem's tables were read.

use serde::Serialize;

use crate::format::Reading;
use crate::problem::Problem;

/// A solution in the user's names, as keys of a report.
#[derive(Debug, Serialize)]
pub struct Names {
    /// The name of each city in the tour, or of each facility's location.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub names: Option<Vec<String>>,
    /// The name of each facility.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facility_names: Option<Vec<String>>,
}

impl Names {
    /// Those of a permutation.
    ///
    /// # Panics
    /// It may, if the solution is no permutation of this problem.
    pub fn new(problem: &Problem, solution: &[u32]) -> Self {
        let reported = &solution[..problem.reported_size()];
        let in_order = |names: &[String]| {
            reported
                .iter()
                .map(|&at| names[at as usize].clone())
                .collect()
        };
        Self {
            names: problem.names().map(in_order),
            facility_names: match problem {
                Problem::Qap(qap) => qap.facility_names().map(Vec::from),
                Problem::Tsp(_) => None,
            },
        }
    }
}

/// How a problem's tables were read, as a key of a report: `table` for one, or else `tables`.
#[derive(Debug, Serialize)]
pub struct Readings<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<&'a Reading>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tables: Option<&'a [Reading]>,
}

impl<'a> From<&'a [Reading]> for Readings<'a> {
    fn from(tables: &'a [Reading]) -> Self {
        Self {
            table: tables.first().filter(|_| tables.len() == 1),
            tables: (tables.len() > 1).then_some(tables),
        }
    }
}
