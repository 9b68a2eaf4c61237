//! A plan: read, checked, and spread into cases.

mod algorithms;
mod budget;
mod command;
mod context;
mod problems;
mod reference;
mod syntax;

use std::cell::Cell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use toml::Spanned;

use super::manifest::{Analysis, Case, Manifest};
use super::task::Workload;
use super::{Error, OutsideAlgorithm, fingerprint};
use algorithms::Entry;
use context::Context;
use paco_opt::format::Source;
use paco_opt::run::{Budget, Cost};
use problems::Loaded;
use syntax::Several;

/// A study has no more runs than this, as all are held in memory.
const MOST_RUNS: usize = 5_000_000;
const USUAL_SEEDS: u64 = 10;
const QUICK_SEEDS: u64 = 2;
const QUICK_SCALE: f64 = 0.01;

/// How much of a plan to run. The default is all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effort {
    /// Two seeds, a hundredth of each budget, and the first and last value of each list.
    pub quick: bool,
    /// Seeds 1 to this, in place of the plan's.
    pub seeds: Option<u64>,
    /// What each budget is multiplied by.
    pub scale: Option<f64>,
}

/// Problems, algorithms, seeds and budgets; `docs/studies.md` describes the file.
pub struct StudyPlan {
    pub(super) manifest: Manifest,
    /// One for each case.
    pub(super) workloads: Vec<Workload>,
    /// For each case, the place of its algorithm and those of its parameters.
    places: Vec<(usize, Vec<usize>)>,
    source: Source,
}

debug_by_name!(StudyPlan);

impl StudyPlan {
    /// Reads a plan and all that it names. A file that is not beside it is looked for in `data`.
    pub fn read(
        path: impl AsRef<Path>,
        data: Option<&Path>,
        effort: Effort,
    ) -> Result<Self, Error> {
        Self::read_with(path, data, effort, &[])
    }

    /// The same with the caller's own algorithms, which the plan can name. Those that it does not
    /// name are added, and run on every problem.
    pub fn read_with(
        path: impl AsRef<Path>,
        data: Option<&Path>,
        effort: Effort,
        own: &[(String, Arc<dyn OutsideAlgorithm>)],
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let source = Source::read(path)?;
        let mut file: syntax::File = source.toml()?;
        algorithms::add_unnamed(&mut file, own);
        let mut context = Context {
            source: &source,
            folder: (path.parent().filter(|folder| *folder != "")).unwrap_or(".".as_ref()),
            data,
            is_quick: effort.quick,
            scale: 1.0,
            lacks_data: Cell::new(false),
        };
        let quick_scale = match &file.quick_scale {
            Some(scale) if *scale.get_ref() > 0.0 => *scale.get_ref(),
            Some(scale) => return Err(context.mistake(scale, "quick_scale must be above 0")),
            None => QUICK_SCALE,
        };
        context.scale = (effort.scale).unwrap_or(if effort.quick { quick_scale } else { 1.0 });
        let seeds = context.seeds(&file, effort)?;
        let problems = problems::load(&context, &file)?;
        let entries = algorithms::read(&context, &file, &problems, own)?;
        let mut runs = 0_usize;
        for entry in &entries {
            let takers = problems
                .iter()
                .filter(|problem| entry.takes(problem))
                .count();
            runs = runs.saturating_add(entry.size().saturating_mul(takers * seeds.len()));
            if runs > MOST_RUNS {
                let cause = format!("with this algorithm, the study has over {MOST_RUNS} runs");
                return Err(source.error_at_offset(entry.place, cause).into());
            }
        }
        let mut plan = Self {
            manifest: Manifest::default(),
            workloads: Vec::new(),

            places: Vec::new(),
            source: Source::new(path, source.text.clone()),
        };
        plan.manifest.analysis = Analysis {
            title: file.title.clone().unwrap_or_else(|| source.stem().into()),
            about: file.about.clone().unwrap_or_default(),
            compare: file.compare.clone(),
            baseline: file.baseline.clone().map(Spanned::into_inner),
        };
        for problem in &problems {
            plan.manifest.problems.push(problem.subject.clone());
            let mut names = HashSet::new();
            for entry in entries.iter().filter(|entry| entry.takes(problem)) {
                let budgets = [&entry.written.budget, &problem.written.budget, &file.budget];
                let budget =
                    context.budget(budgets.into_iter().flatten().next(), problem, entry)?;
                let first = plan.workloads.len();
                plan.add(problem, entry, (budget, context.scale), &seeds);
                let mut cases = plan.manifest.cases[first..].iter();
                if !cases.all(|case| names.insert((&entry.label, case.parameters()))) {
                    let cause = "an earlier algorithm has this name and these parameters; \
                                 give one of them a label";
                    return Err(source.error_at_offset(entry.place, cause).into());
                }
            }
        }
        Ok(plan)
    }

    /// Adds a case for each point of an algorithm's grid, on the latest problem.
    fn add(
        &mut self,
        problem: &Loaded,
        entry: &Entry,
        (budget, scale): (Budget, f64),
        seeds: &[u64],
    ) {
        let mut common = entry.fingerprint.clone();
        common
            .text(fingerprint::BUILD)
            .text(problem.subject.fingerprint);
        common.text(format_args!("{budget:?}"));
        let target = (problem.subject.target).map(Cost::Real);
        let timed_to = target
            .or(budget.target)
            .filter(|_| entry.solver.has_board());
        if let Some(cost) = timed_to {
            common.text(cost);
        }
        let lasting: Arc<[_]> = problem
            .lasting
            .iter()
            .chain(&entry.fingerprint.lasting)
            .cloned()
            .collect();
        for set in entry.grid() {
            let pairs = set.iter().map(|at| (at.name.clone(), at.value.clone()));
            let workload = Workload {
                work: problem.work.clone(),
                solver: entry.solver.clone(),
                set: pairs.collect(),
                budget,
                timed_to,
                target: problem
                    .subject
                    .success(budget.target.map(Cost::real))
                    .map(|at| at.0),
                lasting: lasting.clone(),
                fitted: Default::default(),
            };
            let mut sorted = workload.set.clone();
            sorted.sort();
            self.manifest.cases.push(Case {
                key: common.clone().text(format_args!("{sorted:?}")).finish(),
                problem: self.manifest.problems.len() - 1,
                algorithm: entry.label.clone(),
                set,
                seeds: seeds.into(),
                budget: budget::spelt(&budget),
                scale,
            });
            self.workloads.push(workload);
            self.places.push((entry.place, entry.places()));
        }
    }

    /// The number of its runs.
    pub fn runs(&self) -> usize {
        let cases = self.manifest.cases.iter();
        cases.map(|case| case.seeds.len()).sum()
    }

    /// Sets up every algorithm on every problem, to find a wrong name or parameter. Running a plan
    /// does this first.
    pub fn check(&self) -> Result<(), Error> {
        self.check_cases(&Vec::from_iter(0..self.workloads.len()))
    }

    pub(super) fn check_cases(&self, cases: &[usize]) -> Result<(), Error> {
        let fault = |&case: &usize| Some((case, self.workloads[case].check().err()?));
        let Some((case, cause)) = cases.par_iter().find_map_first(fault) else {
            return Ok(());
        };
        // The culprit is the parameter that, added to those before it, brings this very message.
        let (workload, (start, places)) = (&self.workloads[case], &self.places[case]);
        let fails_with = |&count: &usize| {
            let mut part = workload.clone();
            part.set.truncate(count);
            part.fitted.take();
            let gist = |text: &str| text.lines().next().map(String::from);
            part.check()
                .is_err_and(|other| gist(&other) == gist(&cause))
        };
        let count = (0..workload.set.len()).find(fails_with);
        let culprit = count.unwrap_or(workload.set.len()).checked_sub(1);
        let place = culprit.map_or(*start, |index| places[index]);
        let problem = &self.manifest.problems[self.manifest.cases[case].problem];
        let cause = format!("on {}: {cause}", problem.label.escape_debug());
        Err(self.source.error_at_offset(place, cause).into())
    }

    /// A run's name in a message.
    pub(super) fn name(&self, case: usize, seed: u64) -> String {
        let case = &self.manifest.cases[case];
        let problem = &self.manifest.problems[case.problem].label;
        let algorithm = case.full_name();
        let (algorithm, problem) = (algorithm.escape_debug(), problem.escape_debug());
        format!("{algorithm} on {problem}, seed {seed}")
    }
}

impl Context<'_> {
    fn seeds(&self, file: &syntax::File, effort: Effort) -> Result<Vec<u64>, Error> {
        let asked = effort.seeds.or(effort.quick.then_some(QUICK_SEEDS));
        let count = match (asked, &file.seeds) {
            (Some(count), _) => count,
            (None, None) => USUAL_SEEDS,
            (None, Some(seeds)) => match seeds.get_ref() {
                &Several::One(count) if count <= MOST_RUNS as u64 => count,
                Several::List(list) if HashSet::<_>::from_iter(list).len() == list.len() => {
                    return Ok(list.clone());
                }
                Several::List(_) => return Err(self.mistake(seeds, "a seed is listed twice")),
                Several::One(_) => {
                    return Err(
                        self.mistake(seeds, format!("a study has at most {MOST_RUNS} runs"))
                    );
                }
            },
        };
        Ok((1..=count.min(MOST_RUNS as u64 + 1)).collect())
    }
}
