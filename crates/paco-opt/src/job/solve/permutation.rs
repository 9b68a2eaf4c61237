//! A run on a tour or an assignment.

use std::any::Any;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::kind::{AlgorithmInfo, Listing, Outline, Solve};
use super::names::{Names, Readings};
use super::report::{Findings, Json, Report, Statistics, row};
use super::settings::{Prepared, Settings};
use crate::local::Method;
use crate::problem::function::Goal;
use crate::problem::{Changing, Permutation, Problem, Schedule, Tsp, check_permutation, generate};
use crate::run::{Budget, Cost, Improvement, Observer, Stop};
use crate::search::permutation::{Graded, Permutations, Preset, Scheduled};
use crate::search::{Adaptation, Error, Objective, Parameters, Score, Search, Space, niche};
use crate::{format, plot};

/// A set-up shorter than this is always finished, so that a tiny time limit still gives a result.
const SETUP_GRACE: Duration = Duration::from_millis(500);

/// A tour or an assignment to solve.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    /// The problem before any change.
    pub problem: Problem,
    /// How it changes during the run.
    pub schedule: Schedule,
    /// A solution to start from, of the problem as it stands in iteration 0. It is turned or cut
    /// to have a path's ends, and fixed facilities are swapped into place.
    pub start: Option<Permutation>,
    /// Without one, the algorithm's own.
    pub local_search: Option<Method>,
    /// Solutions to count in [`Solved::census`], of a problem that does not change.
    pub watched: Vec<Permutation>,
}

/// What a run on an [`Instance`] found.
#[derive(Clone, Debug)]
pub struct Solved {
    /// The problem as it stands at the end, which the solutions are of.
    pub problem: Changing,
    /// The best solution. It breaks constraints only if every solution found did. A closed tour
    /// starts at its first city.
    pub best: Graded,
    /// If they were asked for, the distinct optima, best first.
    pub optima: Option<Vec<Graded>>,
    /// For each iteration, how many ants built each watched solution. A tour counts from any start.
    pub census: Vec<Vec<u32>>,
    /// The local search that was used.
    pub local_search: Method,
    /// How the self-adapting parameters moved.
    pub adaptation: Adaptation,
    /// The work done.
    pub account: Statistics,
}

impl Instance {
    /// A problem that does not change, with no warm start.
    pub fn new(problem: impl Into<Problem>) -> Self {
        Self {
            problem: problem.into(),
            schedule: Schedule::default(),
            start: None,
            local_search: None,
            watched: Vec::new(),
        }
    }

    /// Searches until the budget ends.
    pub fn solve(&self, settings: &Settings) -> Result<Solved, Error> {
        self.solve_observed(settings, &mut |_| ControlFlow::Continue(()))
    }

    /// The same with an observer.
    pub fn solve_observed(&self, settings: &Settings, observer: Observer) -> Result<Solved, Error> {
        let began = Instant::now();
        let preset = match (&settings.algorithm, settings.optima) {
            (Some(name), _) => Preset::named(name)?,
            (None, true) => Preset::named("crowding")?,
            (None, false) => &Preset::ALL[0],
        };
        let first = self.schedule.state_at(&self.problem, 0)?;
        let space = Permutations::new(first.problem().clone());
        let fault = |cause| Error::Setting(format!("a watched solution is wrong: {cause}"));
        for solution in &self.watched {
            check_permutation(solution, first.problem().size()).map_err(fault)?;
        }
        let method = self
            .local_search
            .unwrap_or(preset.local_search(space.problem()));
        let mut parameters = settings.parameters();
        // A solution with a better one a single move away is no optimum, however small the problem.
        let one_move = (2.5 / space.problem().reported_size() as f64).clamp(0.1, 1.0);
        let about = "the least difference between reported optima";
        let radius = settings
            .optima
            .then(|| parameters.real("separation", one_move, 0.0..=1.0, about));
        let is_due = settings.stop_after(0.0);
        let stop = || began.elapsed() > SETUP_GRACE && is_due();
        let is_late = |limit| began.elapsed().as_secs_f64() >= limit;
        let algorithm = match preset.build_until(&space, &mut parameters, Some(method), &stop) {
            Err(Error::NoResult(_)) if settings.budget.seconds.is_some_and(is_late) => {
                Err(Error::NoResult(Stop::Seconds))
            }
            built => built,
        }?;
        let usual = preset.usual_iterations(space.problem(), method, &parameters);
        let last_change = self
            .schedule
            .after(0)
            .last()
            .map_or(0, |(iteration, _)| iteration);
        // Defaults that depend on the size stay as they are reported, whatever the size becomes.
        let own = parameters
            .list()
            .iter()
            .filter(|parameter| parameter.name != "separation");
        let pinned = Parameters::new(own.map(|parameter| (parameter.name, parameter.text())));
        let changes = Scheduled::new(first, &self.schedule, preset, pinned, method);
        let mut search = Search::new(space, algorithm, settings.seed).with_changes(changes);
        if let Some(start) = &self.start {
            let fault =
                |cause| Error::Setting(format!("the solution to start from is wrong: {cause}"));
            let start = search.space().problem().start(start).map_err(fault)?;
            search.start_from(vec![start])?;
        }
        let former = || match &self.problem {
            Problem::Tsp(tsp) => tsp.former_rounding().map(Problem::Tsp),
            Problem::Qap(_) => None,
        };
        let prepared = Prepared {
            search,
            algorithm: preset.name,
            parameters: &parameters,
            identify: &|identity| {
                identity
                    .hashed("problem", self.problem.canonical_form())
                    .formerly_hashed("problem", former().as_ref().map(Problem::canonical_form))
                    .hashed("schedule", self.schedule.canonical_form())
                    .starting_from(self.start.as_slice())
                    .with("local search", method)
            },
            usual_budget: Budget::iterations(last_change.saturating_add(usual)),
            began,
        };
        let mut census = Vec::new();
        let watcher = &mut |search: &Search<Permutations>| {
            let count = |solution: &Permutation| {
                let solution = solution.to_vec();
                let is_it =
                    |ant: &&Graded| search.space().difference(&ant.solution, &solution) == 0.0;
                search.last().iter().filter(is_it).count() as u32
            };
            if !self.watched.is_empty() {
                census.push(self.watched.iter().map(count).collect());
            }
        };
        let (search, mut account) = settings.drive_watched(prepared, observer, watcher)?;

        let best = search
            .best()
            .expect("a run goes on until it has a solution");
        // A score may come from a checkpoint, so the one to report is computed afresh.
        let reported = |member: &Graded| {
            let mut solution = member.solution.clone();
            search.space().problem().orient(&mut solution);
            let score = search.space().score(&solution);
            Graded { solution, score }
        };
        if let Some((row, cost)) = account.history.last_mut().zip(reported(best).score.cost()) {
            row.cost = cost;
        }
        let optima = radius.map(|radius| {
            let mut held = vec![best];
            held.extend(
                search
                    .members()
                    .into_iter()
                    .filter(|member| member.score.violations == 0),
            );
            niche::peaks(search.space(), &held, radius)
                .into_iter()
                .map(reported)
                .collect()
        });
        Ok(Solved {
            problem: self
                .schedule
                .state_at(&self.problem, account.iterations.saturating_sub(1))?,
            best: reported(best),
            optima,
            census,
            local_search: method,
            adaptation: search.adaptation(preset.adapted()),
            account,
        })
    }
}

impl Solve for Instance {
    fn outline(&self, _: &Settings) -> Outline {
        Outline {
            name: self.problem.name().into(),
            goals: vec![Goal::minimize("cost")],
            size: self.problem.size(),
        }
    }

    fn report(&self, settings: &Settings, observer: Observer) -> Result<Report, Error> {
        let solved = self.solve_observed(settings, observer)?;
        let (score, local_search) = (solved.best.score, solved.local_search);
        let optima = solved.optima.as_ref().map(Vec::len);
        let mut report = Report::new(solved.account.clone(), solved);
        (report.cost, report.optima, report.local_search) =
            (score.cost(), optima, Some(local_search));
        report.infeasibility = (score.violations > 0).then(|| {
            "no feasible tour was found: the best one uses a forbidden edge or lacks a fixed one".into()
        });
        Ok(report)
    }

    fn algorithms() -> Listing {
        let samples: [(_, Problem); 2] = [
            ("tours", Tsp::example().into()),
            ("assignments", generate::uniform_qap(64, 1)?.into()),
        ];
        let mut all = Vec::new();
        for preset in Preset::ALL {
            for (problems, sample) in &samples {
                let (mut parameters, method) = (Parameters::default(), preset.local_search(sample));
                preset.build(&Permutations::new(sample.clone()), &mut parameters, None)?;
                all.push(AlgorithmInfo::new(
                    preset.name,
                    preset.about,
                    problems,
                    Some(method),
                    &parameters,
                ));
            }
        }
        Ok(all)
    }
}

/// A summary leaves out a longer solution.
const MOST_SHOWN: usize = 200;

/// The report as JSON.
#[derive(Serialize)]
struct Object<'a> {
    problem: &'a str,
    size: usize,
    /// If there are more of them than facilities.
    #[serde(skip_serializing_if = "Option::is_none")]
    locations: Option<usize>,
    #[serde(flatten)]
    tables: Readings<'a>,
    #[serde(flatten)]
    best: Found,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<Found>>,
    local_search: Method,
    #[serde(skip_serializing_if = "Adaptation::is_empty")]
    adaptation: &'a Adaptation,
    #[serde(flatten)]
    statistics: &'a Statistics,
}

#[derive(Serialize)]
struct Found {
    cost: Cost,
    solution: Vec<u32>,
    #[serde(flatten)]
    names: Names,
    feasible: bool,
}

impl Found {
    fn new(problem: &Changing, member: &Graded) -> Self {
        Self {
            cost: member.score.cost,
            solution: problem
                .labelled(&member.solution)
                .expect("a run's result is a solution"),
            names: Names::new(problem.problem(), &member.solution),
            feasible: member.score.violations == 0,
        }
    }

    fn text(&self, problem: &Changing, elsewhere: &str) -> String {
        let numbers = |labels: &[u32]| Vec::from_iter(labels.iter().map(u32::to_string));
        let Names {
            names,
            facility_names,
        } = &self.names;
        let items = names.clone().unwrap_or_else(|| numbers(&self.solution));
        match problem.problem() {
            _ if items.len() > MOST_SHOWN => elsewhere.into(),
            _ if names.is_none() && facility_names.is_none() => items.join(" "),
            Problem::Tsp(_) => items.join(" > "),
            Problem::Qap(_) => {
                let facilities = facility_names
                    .clone()
                    .unwrap_or_else(|| numbers(problem.labels()));
                let pairs = facilities.iter().zip(items);
                Vec::from_iter(
                    pairs.map(|(facility, location)| format!("{facility} at {location}")),
                )
                .join(", ")
            }
        }
    }
}

impl Solved {
    /// The number of locations, if some stay empty.
    fn locations(&self) -> Option<usize> {
        let problem = self.problem.problem();
        (problem.reported_size() < problem.size()).then_some(problem.size())
    }
}

impl Findings for Solved {
    fn solved(&self) -> &dyn Any {
        self
    }

    fn solution(&self) -> Vec<Cost> {
        let number = |&item: &u32| Cost::Whole(i64::from(item) + 1);
        let reported = &self.best.solution[..self.problem.problem().reported_size()];
        reported.iter().map(number).collect()
    }

    fn json<'a>(&'a self, report: &'a Report) -> Json<'a> {
        let found = |member| Found::new(&self.problem, member);
        Box::new(Object {
            problem: self.problem.problem().name(),
            size: self.problem.problem().reported_size(),
            locations: self.locations(),
            tables: report.tables[..].into(),
            best: found(&self.best),
            solutions: (self.optima.as_ref()).map(|optima| optima.iter().map(found).collect()),
            local_search: self.local_search,
            adaptation: &self.adaptation,
            statistics: &report.statistics,
        })
    }

    fn rows(&self, report: &Report, out: &mut fmt::Formatter, elsewhere: &str) -> fmt::Result {
        let found = |member| Found::new(&self.problem, member);
        row(out, "problem", self.problem.problem().name())?;
        row(out, "size", self.problem.problem().reported_size())?;
        if let Some(locations) = self.locations() {
            row(out, "locations", locations)?;
        }
        report.table_rows(out)?;
        let best = found(&self.best);
        let remark = if best.feasible { "" } else { " (infeasible)" };
        row(out, "cost", format_args!("{}{remark}", best.cost))?;
        row(out, "solution", best.text(&self.problem, elsewhere))?;
        for optimum in self.optima.iter().flatten().map(found) {
            row(
                out,
                "optimum",
                format_args!(
                    "{}: {}",
                    optimum.cost,
                    optimum.text(&self.problem, elsewhere)
                ),
            )?;
        }
        self.adaptation.summary_row(out)?;
        report.statistics.rows(out)
    }

    fn write_solution(&self, path: &Path) -> Result<(), format::Error> {
        format::write_labelled_solution(path, &self.problem, &self.best.solution)
    }

    fn picture(&self, history: &[Improvement]) -> Result<String, plot::Error> {
        plot::run(self.problem.problem(), &self.best.solution, history)
    }
}
