//! `study.json`: which runs a study consists of. With the store, it is all that a report needs.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Error;
use super::measures::Measure;
use crate::format;

const FILE: &str = "study.json";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub analysis: Analysis,
    pub is_merged: bool,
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

    pub fn varied(&self) -> impl DoubleEndedIterator<Item = &Setting> {
        self.set.iter().filter(|setting| setting.is_varied)
    }
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Err(Error::folder(
                folder,
                format!("it has no {FILE}, so it is no study"),
            ));
        }
        let bytes = std::fs::read(&path).map_err(Error::reading(&path))?;
        let damaged = |cause| Error::folder(&path, format!("it is damaged: {cause}"));
        let head: Versioned<()> = serde_json::from_slice(&bytes).map_err(damaged)?;
        if head.format != FORMAT {
            let cause = format!(
                "it has format {}, and this paco reads {FORMAT}",
                head.format
            );
            return Err(Error::folder(&path, cause));
        }
        let this: Self = serde_json::from_slice(&bytes).map_err(damaged)?;
        let is_whole = |case: &Case| {
            (this.problems.get(case.problem)).is_some_and(|problem| !problem.goals.is_empty())
        };
        if !this.cases.iter().all(is_whole) {
            return Err(Error::folder(&path, "it is damaged: a problem is missing"));
        }
        Ok(this)
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let versioned = Versioned {
            format: FORMAT,
            content: self,
        };
        let text = serde_json::to_string(&versioned).expect("every key is text");
        Ok(format::write_atomically(folder.join(FILE), text + "\n")?)
    }

    /// Named studies as one. Equal cases join their seeds. Where two studies mean different
    /// things by one label, each use gets its study's name.
    pub fn merge(studies: &[(String, Self)]) -> Self {
        let mut merged = Self {
            analysis: (studies.first()).map_or_else(Default::default, |at| at.1.analysis.clone()),
            is_merged: true,
            ..Self::default()
        };
        let (mut problems, mut cases) = (HashMap::new(), HashMap::new());
        let (mut meanings, mut clashes, mut origins) = (HashSet::new(), HashSet::new(), Vec::new());
        let mut labels = HashSet::new();
        for (name, study) in studies {
            for case in &study.cases {
                let subject = &study.problems[case.problem];
                let known = problems.entry((subject.fingerprint, &subject.label));
                let problem = *known.or_insert_with(|| {
                    let mut subject = subject.clone();
                    if !labels.insert(subject.label.clone()) {
                        subject.label += &format!(" ({name})");
                    }
                    merged.problems.push(subject);
                    merged.problems.len() - 1
                });
                let meaning = (problem, &case.algorithm, case.parameters());
                let index = *cases.entry((meaning.clone(), case.key)).or_insert_with(|| {
                    if !meanings.insert(meaning) {
                        clashes.insert(&case.algorithm);
                    }
                    origins.push(name);
                    merged.cases.push(Case {
                        problem,
                        ..case.clone()
                    });
                    merged.cases.len() - 1
                });
                let seeds = &mut merged.cases[index].seeds;
                if *seeds != case.seeds {
                    seeds.extend(&case.seeds);
                    seeds.sort_unstable();
                    seeds.dedup();
                }
            }
        }
        for (case, origin) in merged.cases.iter_mut().zip(origins) {
            if clashes.contains(&case.algorithm) {
                case.algorithm += &format!(" ({origin})");
            }
        }
        merged.cases.sort_by_key(|case| case.problem);
        merged
    }
}
