//! The union of several studies.

use std::collections::{HashMap, HashSet};
use std::path::{MAIN_SEPARATOR, Path};

use super::manifest::{Analysis, Case, Manifest};

impl Manifest {
    /// Studies, each with its folder, as one. Equal cases join their seeds. Where two studies mean
    /// different things by one label, each use gets its study's name. Unless one is `asked` for, the
    /// analysis is the first's.
    pub fn merge(studies: Vec<(String, Self)>, asked: Option<Analysis>) -> Self {
        let analysis = asked.as_ref().or(studies.first().map(|at| &at.1.analysis));
        let mut merged = Self {
            analysis: analysis.cloned().unwrap_or_default(),
            asked,
            ..Self::default()
        };
        let (mut problems, mut cases) = (HashMap::new(), HashMap::new());
        let (mut meanings, mut clashes, mut origins) = (HashSet::new(), HashSet::new(), Vec::new());
        let mut labels = HashSet::new();
        for (folder, study) in &studies {
            let name = name(folder, &studies);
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
                let is_baseline = merged.analysis.baseline.as_ref() == Some(&case.algorithm);
                case.algorithm += &format!(" ({origin})");
                if is_baseline {
                    merged.analysis.baseline = Some(case.algorithm.clone());
                }
            }
        }
        merged.cases.sort_by_key(|case| case.problem);
        merged.sources = studies;
        merged
    }
}

/// As much of the end of a folder's path as tells it from the others.
fn name<'a>(folder: &'a str, studies: &[(String, Manifest)]) -> &'a str {
    let mut ends = (folder.rmatch_indices(MAIN_SEPARATOR)).map(|(at, _)| &folder[at + 1..]);
    let is_own = |end: &&str| {
        studies
            .iter()
            .all(|at| at.0 == folder || !Path::new(&at.0).ends_with(end))
    };
    ends.find(is_own).unwrap_or(folder)
}
