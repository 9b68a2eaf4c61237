//! A run on a tour or an assignment.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Account, Observer, Prepared, Settings};
use crate::local::Method;
use crate::problem::{Changing, Permutation, Problem, Schedule, check_permutation};
use crate::run::{Budget, Stop};
use crate::search::permutation::{Graded, Permutations, Preset, Scheduled};
use crate::search::{Error, Objective, Parameters, Score, Search, Space, niche};

/// A set-up shorter than this is always finished, so that a tiny time limit still gives a result.
const SETUP_GRACE: Duration = Duration::from_millis(500);

/// A tour or an assignment to solve.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The problem before any change.
    pub problem: Problem,
    /// How it changes during the run.
    pub schedule: Schedule,
    /// A solution to start from, of the problem as it stands in iteration 0. It is turned or cut
    /// to have a path's ends.
    pub start: Option<Permutation>,
    /// Without one, the algorithm's own.
    pub local_search: Option<Method>,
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
    /// The local search that was used.
    pub local_search: Method,
    /// The work done.
    pub account: Account,
}

impl Instance {
    /// A problem that does not change, with no warm start.
    pub fn new(problem: impl Into<Problem>) -> Self {
        Self {
            problem: problem.into(),
            schedule: Schedule::default(),
            start: None,
            local_search: None,
        }
    }

    /// Searches until the budget ends.
    pub fn solve(&self, settings: &Settings) -> Result<Solved, Error> {
        self.solve_observed(settings, &mut |_| ControlFlow::Continue(()))
    }

    /// The same with an observer.
    pub fn solve_observed(&self, settings: &Settings, observer: Observer) -> Result<Solved, Error> {
        self.solve_watched(settings, observer, &mut |_| {})
    }

    /// Solves it, and counts for each iteration the ants that built each of `watched`, which must
    /// be solutions of a problem that does not change. A tour counts from any start.
    pub fn census(
        &self,
        settings: &Settings,
        watched: &[Vec<u32>],
    ) -> Result<(Solved, Vec<Vec<u32>>), Error> {
        let fault = |cause| Error::Setting(format!("a watched solution is wrong: {cause}"));
        let size = self.schedule.state_at(&self.problem, 0)?.problem().size();
        let check = |solution: &Vec<u32>| check_permutation(solution, size).map_err(fault);
        watched.iter().try_for_each(check)?;
        let mut counts = Vec::new();
        let solved = self.solve_watched(
            settings,
            &mut |_| ControlFlow::Continue(()),
            &mut |search| {
                let count = |solution| {
                    let is_it =
                        |ant: &&Graded| search.space().difference(&ant.solution, solution) == 0.0;
                    search.last().iter().filter(is_it).count() as u32
                };
                counts.push(watched.iter().map(count).collect());
            },
        )?;
        Ok((solved, counts))
    }

    fn solve_watched(
        &self,
        settings: &Settings,
        observer: Observer,
        watcher: &mut dyn FnMut(&Search<Permutations>),
    ) -> Result<Solved, Error> {
        let began = Instant::now();
        let preset = match (&settings.algorithm, settings.optima) {
            (Some(name), _) => Preset::named(name)?,
            (None, true) => Preset::named("crowding")?,
            (None, false) => &Preset::ALL[0],
        };
        let first = self.schedule.state_at(&self.problem, 0)?;
        let space = Permutations::new(first.problem().clone());
        let method = self
            .local_search
            .unwrap_or(preset.local_search(space.problem()));
        let mut parameters = settings.parameters();
        // A solution with a better one a single move away is no optimum, however small the problem.
        let one_move = (2.5 / space.problem().size() as f64).clamp(0.1, 1.0);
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
            local_search: method,
            account,
        })
    }
}
