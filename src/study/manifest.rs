//! `study.json`: which runs a study consists of. With the store, it is all that a report needs.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Error;
use super::measures::Measure;
use paco_opt::format;

pub(super) const FILE: &str = "study.json";
/// Where a target comes from if the plan gives only an optimum.
pub(super) const BEST_KNOWN: &str = "best known";
const FORMAT: u32 = 1;
/// A function is solved this close to its optimum, or within this share of one that is beyond 1.
const PRECISION: f64 = 1e-8;
/// The share by which sums of the same real lengths may differ.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub analysis: Analysis,
    /// The studies that it is the union of, each with its folder as seen from beside this one.
    /// Empty unless it is a merge.
    pub sources: Vec<(String, Self)>,
    /// What the last plan given to a merge asked of the report.
    pub asked: Option<Analysis>,
    pub problems: Vec<Subject>,
    pub cases: Vec<Case>,
}

/// What the plan asks of the report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Analysis {
    pub title: String,
    pub about: String,
    pub compare: Vec<Measure>,
    pub baseline: Option<String>,
}

/// A problem, as the report knows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Subject {
    pub label: String,
    pub fingerprint: u64,
    /// Each objective's name, and whether it is maximised.
    pub goals: Vec<(String, bool)>,
    /// The cities or facilities of a tour or an assignment.
    pub size: Option<usize>,
    pub optimum: Option<f64>,
    pub target: Option<f64>,
    /// The hypervolume's reference point, in the user's units and signs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Vec<f64>>,
    /// The points that IGD+ is measured to, as costs to minimise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference_set: Option<Vec<Vec<f64>>>,
}

impl Subject {
    /// The cost that makes a run a success, if the plan implies one, and where it comes from.
    pub fn success(&self, budgets: Option<f64>) -> Option<(f64, &'static str)> {
        let given = self.target.or(budgets).map(|cost| (cost, "from the plan"));
        let near = |optimum: f64| match self.size {
            Some(_) if optimum.fract() == 0.0 => optimum,
            Some(_) => optimum + optimum.abs() * ROUNDING,
            None => {
                let margin = PRECISION * optimum.abs().max(1.0);
                optimum + self.turned(&[margin])[0]
            }
        };
        given.or(self.optimum.map(|cost| (near(cost), BEST_KNOWN)))
    }

    /// A point in the user's signs as costs to minimise, or the other way round.
    pub fn turned(&self, point: &[f64]) -> Vec<f64> {
        let turn =
            |(&value, goal): (&f64, &(String, bool))| if goal.1 { 0.0 - value } else { value };
        point.iter().zip(&self.goals).map(turn).collect()
    }
}

/// An algorithm with one value for each parameter, on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Case {
    /// A hash of all that decides a result, apart from the seed.
    pub key: u64,
    pub problem: usize,
    pub algorithm: String,
    pub set: Vec<Setting>,
    pub seeds: Vec<u64>,
    /// Its limits, as `evaluations=1000`.
    pub budget: String,
    /// What the plan's budget was multiplied by.
    pub scale: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Setting {
    pub name: String,
    pub value: String,
    /// Whether the plan gives it several values.
    pub is_varied: bool,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={}", self.name, self.value)
    }
}

impl Case {
    /// The plan's parameters, as `beta=2 ants=10`.
    pub fn parameters(&self) -> String {
        Vec::from_iter(self.set.iter().map(Setting::to_string)).join(" ")
    }

    /// Its label, with all those parameters.
    pub fn full_name(&self) -> String {
        let name = format!("{} {}", self.algorithm, self.parameters());
        name.trim_end().into()
    }

    /// The limit of this name in its budget.
    pub fn limit(&self, name: &str) -> Option<f64> {
        let mut limits = self.budget.split(' ').filter_map(|at| at.split_once('='));
        limits.find(|limit| limit.0 == name)?.1.parse().ok()
    }

    pub fn varied(&self) -> impl DoubleEndedIterator<Item = &Setting> {
        self.set.iter().filter(|setting| setting.is_varied)
    }
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let none = || Error::folder(folder, format!("it has no {FILE}, so it is no study"));
        match Self::read_any(folder) {
            Err(Error::Occupied(path)) => Err(Error::folder(&path, "it is damaged, or no study's")),
            other => other?.ok_or_else(none),
        }
    }

    /// `None` if the folder holds no study yet.
    pub fn read_any(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let bytes = std::fs::read(&path).map_err(Error::reading(&path))?;
        let damaged = |cause| Error::folder(&path, format!("it is damaged: {cause}"));
        let head: Versioned<()> = match serde_json::from_slice(&bytes) {
            Ok(head) => head,
            Err(cause) if bytes.starts_with(b"{\"format\":") => return Err(damaged(cause)),
            Err(_) => return Err(Error::Occupied(path)),
        };
        if head.format != FORMAT {
            let cause = format!(
                "it has format {}, and this paco reads {FORMAT}",
                head.format
            );
            return Err(Error::folder(&path, cause));
        }
        let this: Self = serde_json::from_slice(&bytes).map_err(damaged)?;
        if !this.is_whole() {
            return Err(Error::folder(&path, "it is damaged: a problem is missing"));
        }
        Ok(Some(this))
    }

    fn is_whole(&self) -> bool {
        let has_problem = |case: &Case| {
            (self.problems.get(case.problem)).is_some_and(|problem| !problem.goals.is_empty())
        };
        self.cases.iter().all(has_problem) && self.sources.iter().all(|at| at.1.is_whole())
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let versioned = Versioned {
            format: FORMAT,
            content: self,
        };
        let text = serde_json::to_string(&versioned).expect("every key is text");
        Ok(format::write_atomically(folder.join(FILE), text + "\n")?)
    }
}
