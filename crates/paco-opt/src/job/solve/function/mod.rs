//! A run on a function of real and integer variables.

mod findings;
mod foreign_log;

use std::fs;
use std::ops::ControlFlow;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::kind::{AlgorithmInfo, Listing, Outline, Solve};
use super::report::{Report, Statistics};
use super::settings::{Prepared, Settings};
use crate::format::program::Mismatch;
use crate::problem::function::Function;
use crate::problem::function::builtin::Builtin;
use crate::run::{Budget, Cost, Observer};
use crate::search::function::{Points, Preset, Sample};
use crate::search::{Error, Parameters, Score, Search, Space, front, niche};

/// A run with no budget has this many evaluations.
const USUAL_EVALUATIONS: u64 = 100_000;

/// A function to optimise.
///
/// ```
/// # use paco_opt as paco;
/// use paco::job::solve::{FunctionTask, Settings};
/// use paco::problem::function::{Function, Variable};
///
/// let bowl = Function::minimize(Variable::many(2, -5.0, 5.0), |x| (x[0] - 1.0).hypot(x[1]))?;
/// let solved = FunctionTask::new(bowl).solve(&Settings::new(1))?;
/// assert!((solved.best.solution[0] - 1.0).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FunctionTask {
    /// The function.
    pub function: Function,
    /// Points to start from. Each is evaluated, within the budget.
    pub start: Vec<Vec<f64>>,
}

/// What a run on a function found.
#[derive(Clone, Debug)]
pub struct FunctionSolved {
    /// The best point; with several objectives, one of the front. It is infeasible, or failed,
    /// only if every point was.
    pub best: Sample,
    /// The distinct optima, best first, if they were asked for; with several objectives, the front.
    pub solutions: Option<Vec<Sample>>,
    /// The population at the end.
    pub members: Vec<Sample>,
    /// How many points could not be computed.
    pub failures: u64,
    /// For an outside program, how many of the evaluations came from a log or a checkpoint.
    pub replayed: Option<u64>,
    /// The work done.
    pub account: Statistics,
}

/// What a run looks for. It decides the algorithms on offer, and the points reported.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    Best,
    Optima { separation: f64 },
    Front,
}

impl Aim {
    fn choose(
        function: &Function,
        settings: &Settings,
        parameters: &mut Parameters,
    ) -> Result<(Self, &'static Preset), Error> {
        let name = |default| settings.algorithm.as_deref().unwrap_or(default);
        let single = |default| Preset::named(name(default), Preset::SINGLE, "one objective");
        match (function.goals().len(), settings.optima) {
            (1, false) => Ok((Self::Best, single("cma-es")?)),
            (1, true) => {
                let preset = single("peaks")?;
                // It tells optima apart itself. The others hold many points on each.
                let usual = if preset.name == "peaks" { 1e-4 } else { 0.05 };
                let about = "the least distance between reported optima, over the box's diagonal";
                let separation = parameters.real("separation", usual, 0.0..=1.0, about);
                Ok((Self::Optima { separation }, preset))
            }
            _ => {
                settings.check_for_front()?;
                let name = name(Preset::FRONTS[0].name);
                Ok((
                    Self::Front,
                    Preset::named(name, Preset::FRONTS, "several objectives")?,
                ))
            }
        }
    }

    pub(super) fn solutions(self, search: &Search<Points>) -> Option<Vec<Sample>> {
        let chosen = match self {
            Self::Best => return None,
            Self::Front => front::front(search.members()),
            Self::Optima { separation } => optima(search, separation),
        };
        Some(chosen.into_iter().cloned().collect())
    }
}

/// The feasible members that have no better or equal one within `separation`, best first.
fn optima(search: &Search<Points>, separation: f64) -> Vec<&Sample> {
    let mut held = search.members();
    let unheld = (search.best()).filter(|best| held.iter().all(|member| best.beats(member)));
    held.extend(unheld);
    held.retain(|member| member.score.is_feasible());
    let mut optima: Vec<&Sample> = Vec::new();
    for peak in niche::peaks(search.space(), &held, separation) {
        let away = |other: &&Sample| search.space().difference(&peak.solution, &other.solution);
        if optima.iter().map(away).all(|away| away > separation) {
            optima.push(peak);
        }
    }
    optima
}

impl FunctionSolved {
    /// If no point was feasible, the one with the least violation, unless all failed.
    pub fn nearest_miss(&self) -> Option<&Sample> {
        Some(&self.best).filter(|best| !best.score.is_feasible() && !best.score.is_failed())
    }

    /// The optima or the front, or else the best point or the nearest miss.
    fn reported(&self) -> &[Sample] {
        let all = (self.solutions.as_deref()).filter(|_| self.nearest_miss().is_none());
        all.unwrap_or(std::slice::from_ref(&self.best))
    }
}

impl FunctionTask {
    /// A function with no warm start.
    pub fn new(function: Function) -> Self {
        Self {
            function,
            start: Vec::new(),
        }
    }

    /// Searches until the budget ends.
    pub fn solve(&self, settings: &Settings) -> Result<FunctionSolved, Error> {
        self.solve_observed(settings, &mut |_| ControlFlow::Continue(()))
    }

    /// The same with an observer.
    pub fn solve_observed(
        &self,
        settings: &Settings,
        observer: Observer,
    ) -> Result<FunctionSolved, Error> {
        let checkpoint = settings.checkpoint.as_deref();
        let earlier = checkpoint.filter(|path| path.is_file()).map(fs::read);
        let searched = self.run(settings, observer);
        let reported = searched.iter().flat_map(FunctionSolved::reported);
        let reported: Vec<_> = reported.map(|sample| &sample.solution[..]).collect();
        let must_stop = settings.stop_after(
            searched
                .as_ref()
                .map_or(f64::INFINITY, |solved| solved.account.seconds),
        );
        let concluded = self
            .function
            .evaluator()
            .map(|at| at.conclude(&reported, &must_stop));
        let computed = concluded.unwrap_or(Ok(None)).map_err(Error::Objective);
        let solved = computed.and_then(|computed| {
            let mut solved = searched?;
            solved.replayed =
                computed.map(|count| solved.account.evaluations.saturating_sub(count));
            Ok(solved)
        });
        if let (Some(path), Err(Error::Objective(cause))) = (checkpoint, &solved)
            && matches!(cause.downcast_ref(), Some(Mismatch::Stray(_)))
        {
            // This run may have saved shifted answers. If they stay, a resumed run checks them.
            match earlier {
                Some(Ok(bytes)) => _ = crate::format::write_atomically(path, bytes),
                Some(Err(_)) => {}
                None => _ = fs::remove_file(path),
            }
        }
        solved
    }

    /// A run whose values the evaluator has not yet vouched for.
    fn run(&self, settings: &Settings, observer: Observer) -> Result<FunctionSolved, Error> {
        let began = Instant::now();
        let mut parameters = settings.parameters();
        let (aim, preset, mut search) = self.search(settings, &mut parameters)?;
        // A checkpoint holds their values, and the function may be dear.
        let is_resumed = (settings.checkpoint.as_ref()).is_some_and(|path| path.exists());
        let has_begun =
            is_resumed || preset.is_default() && self.adopt_log(&mut search, settings)?;
        if !has_begun {
            self.warm(&mut search, settings.budget.seconds)?;
        }
        let prepared = Prepared {
            search,
            algorithm: preset.name,
            parameters: &parameters,
            identify: &|identity| {
                let identity = identity.hashed("problem", self.function.canonical_form());
                identity.starting_from(&self.start)
            },
            usual_budget: Budget::evaluations(USUAL_EVALUATIONS),
            began,
        };
        let watcher = &mut |search: &Search<Points>| {
            if let Some((evaluator, best)) = self.function.evaluator().zip(search.best()) {
                evaluator.observe(&best.solution, &best.score, search.spent());
            }
        };
        let (search, account) = settings.drive_watched(prepared, observer, watcher)?;
        let best = search.best().expect("a run goes on until it has a point");
        Ok(FunctionSolved {
            best: best.clone(),
            solutions: aim.solutions(&search),
            members: search.members().into_iter().cloned().collect(),
            failures: search.failures(),
            replayed: None,
            account,
        })
    }

    /// The search that these settings ask for, before any evaluation.
    pub(super) fn search(
        &self,
        settings: &Settings,
        parameters: &mut Parameters,
    ) -> Result<(Aim, &'static Preset, Search<Points>), Error> {
        let budget = settings.budget_or(Budget::evaluations(USUAL_EVALUATIONS));
        let (aim, preset) = Aim::choose(&self.function, settings, parameters)?;
        let space = Points::new(self.function.unmeasured());
        let algorithm = preset.build(&space, parameters, &budget)?;
        let fault = |cause| Error::Setting(format!("the point to start from is wrong: {cause}"));
        let check = |point: &Vec<f64>| self.function.check(point).map_err(fault);
        self.start.iter().try_for_each(check)?;
        let count = self.start.len() as u64;
        if let Some(limit) = settings.budget.evaluations.filter(|&limit| limit < count) {
            return Err(Error::Setting(format!(
                "there are {count} points to start from, and a budget of {limit} evaluations"
            )));
        }
        Ok((aim, preset, Search::new(space, algorithm, settings.seed)))
    }

    /// Evaluates the points to start from, and gives them to the search.
    pub(super) fn warm(
        &self,
        search: &mut Search<Points>,
        seconds: Option<f64>,
    ) -> Result<(), Error> {
        match self.start.is_empty() {
            true => Ok(()),
            false => search.start_counted(self.start.clone(), seconds),
        }
    }
}

impl Solve for FunctionTask {
    fn outline(&self, _: &Settings) -> Outline {
        let function = &self.function;
        Outline {
            name: function.name().into(),
            goals: function.goals().into(),
            size: function.variables().len(),
        }
    }

    fn report(&self, settings: &Settings, observer: Observer) -> Result<Report, Error> {
        let solved = self.solve_observed(settings, observer)?;
        let best = solved.best.score.clone();
        let reported = solved.solutions.iter().flatten();
        let feasible = reported.filter(|point| point.score.is_feasible());
        let front = (self.function.goals().len() > 1)
            .then(|| feasible.map(|point| point.score.costs.to_vec()).collect());
        let optima = solved
            .solutions
            .as_ref()
            .filter(|_| front.is_none())
            .map(Vec::len);
        let mut report = Report::new(solved.account.clone(), (self.clone(), solved));
        (report.cost, report.front, report.optima) = (best.cost(), front, optima);
        report.infeasibility = (!best.is_feasible()).then(|| match best.is_failed() {
            true => "no feasible point was found: the objective failed at every one".into(),
            false => format!(
                "no feasible point was found: the best one misses its constraints by {} in all",
                Cost::Real(best.violation)
            ),
        });
        Ok(report)
    }

    fn algorithms() -> Listing {
        let mut all = Vec::new();
        for (presets, problems, sample) in [
            (Preset::SINGLE, "functions", "sphere"),
            (Preset::FRONTS, "fronts of functions", "zdt1"),
        ] {
            let space = Points::new(Builtin::named(sample)?.function(Some(64))?);
            for preset in presets {
                let mut parameters = Parameters::default();
                preset.build(&space, &mut parameters, &Budget::default())?;
                all.push(AlgorithmInfo::new(
                    preset.name,
                    preset.about,
                    problems,
                    None,
                    &parameters,
                ));
            }
        }
        Ok(all)
    }
}
