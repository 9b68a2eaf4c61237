//! A calibration of antennas.

mod findings;

use std::ops::ControlFlow;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::kind::{AlgorithmInfo, Listing, Outline, Solve};
use super::report::{Report, Statistics};
use super::settings::{Prepared, Settings};
use crate::format::application::Correction;
use crate::format::front::{Entry, Front};
use crate::problem::antenna::{self, Corrections, Fit, Formulation, PARAMETERS, Ranges, Session};
use crate::problem::function::{Function, Goal, Variable};
use crate::run::{Budget, Cost, Observer, Stop};
use crate::search::function::{Built, Points, Preset, Recipe, Sample, Separable, Window};
use crate::search::{Algorithm, Error, Parameters, Search, front};

/// The thesis's budget (Angus 8.2.2).
const USUAL_EVALUATIONS: u64 = 100_000;

/// Antennas to calibrate.
///
/// ```
/// # use paco_opt as paco;
/// use paco::job::solve::{AntennaTask, Settings};
///
/// let session = paco::problem::antenna::generate(3, 0.5, 1)?.session;
/// let found = AntennaTask { session }.solve(&Settings::new(1))?;
/// assert!(found.cost < 1.001 * found.least_squares_rms);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AntennaTask {
    /// The observations, with their reference antenna.
    pub session: Session,
}

/// What a calibration found. With an objective for each baseline, all but the front is of the
/// solution with the least RMS over all delays.
#[derive(Clone, Debug, Serialize)]
pub struct Calibration {
    /// The RMS of all misfits, in nanoseconds.
    pub cost: f64,
    /// The least that it can be.
    pub least_squares_rms: f64,
    /// Each antenna's corrections, with some value also for those that are not determined.
    pub solution: Vec<f64>,
    /// The corrections of all but the reference antenna, by name.
    pub corrections: Vec<Correction>,
    /// How well each baseline fits.
    pub baselines: Vec<BaselineFit>,
    /// With an objective for each baseline, their front.
    #[serde(flatten)]
    pub front: Option<Front<Vec<f64>>>,
    /// The work done.
    #[serde(skip)]
    pub account: Statistics,
}

/// How well one baseline fits.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BaselineFit {
    /// Its name.
    pub baseline: String,
    /// The number of its delays.
    pub observations: usize,
    /// The RMS of their misfits, in nanoseconds.
    pub rms: f64,
}

/// A search that has not begun.
struct Design {
    formulation: Formulation,
    preset: &'static Preset,
    space: Points,
    algorithm: Box<dyn Algorithm<Points>>,
}

fn setting(error: antenna::Error) -> Error {
    Error::Setting(error.cause)
}

impl AntennaTask {
    /// The name of the exact method. Any algorithm for functions can be named too.
    pub const LEAST_SQUARES: &str = "least-squares";

    /// Searches until the budget ends.
    pub fn solve(&self, settings: &Settings) -> Result<Calibration, Error> {
        self.solve_observed(settings, &mut |_| ControlFlow::Continue(()))
    }

    /// The same with an observer.
    pub fn solve_observed(
        &self,
        settings: &Settings,
        observer: Observer,
    ) -> Result<Calibration, Error> {
        let (began, session, mut parameters) =
            (Instant::now(), &self.session, settings.parameters());
        if settings.optima {
            return Err(Error::Setting(
                "a calibration has no distinct optima: its model is linear".into(),
            ));
        }
        let fit = session.least_squares();
        if (settings.algorithm.as_ref())
            .is_some_and(|name| name.eq_ignore_ascii_case(Self::LEAST_SQUARES))
        {
            parameters.check(Self::LEAST_SQUARES)?;
            let seconds = began.elapsed().as_secs_f64();
            let account = Statistics {
                algorithm: Self::LEAST_SQUARES.into(),
                parameters: parameters.values(),
                seed: settings.seed,
                iterations: 0,
                evaluations: 0,
                stop: Stop::Target,
                setup_seconds: 0.0,
                seconds,
                seconds_to_best: Some(seconds),
                failure: None,
                version: env!("CARGO_PKG_VERSION"),
                history: Vec::new(),
            };
            return Ok(self.calibration(&fit, &fit.corrections, None, account));
        }
        let usual_budget = Budget::evaluations(USUAL_EVALUATIONS);
        let design = self.design(settings, &mut parameters, &settings.budget_or(usual_budget))?;
        let prepared = Prepared {
            search: Search::new(design.space, design.algorithm, settings.seed),
            algorithm: design.preset.name,
            parameters: &parameters,
            identify: &|identity| identity.hashed("problem", session.canonical_form()),
            usual_budget,
            began,
        };
        let (search, account) = settings.drive(prepared, observer)?;
        let corrections = |point: &Sample| session.corrections(design.formulation, &point.solution);
        let entry = |point: &Sample| Entry {
            costs: point.score.costs.iter().copied().map(Cost::Real).collect(),
            solution: corrections(point).concat(),
            feasible: true,
        };
        let goals = search.space().function().goals();
        let members = (goals.len() > 1).then(|| front::front(search.members()));
        let held = members
            .clone()
            .unwrap_or_else(|| search.best().into_iter().collect());
        let best = held
            .into_iter()
            .map(corrections)
            .min_by(|a, b| session.rms(a).total_cmp(&session.rms(b)));
        let best = best.expect("a run goes on until it has a point, and every RMS is finite");
        let front = members.map(|members| Front::new(goals, members.into_iter().map(entry)));
        Ok(self.calibration(&fit, &best, front, account))
    }

    /// The parameters of a run with these settings, with their values.
    pub fn parameters(&self, settings: &Settings) -> Result<Parameters, Error> {
        let mut parameters = settings.parameters();
        self.design(settings, &mut parameters, &settings.budget)?;
        Ok(parameters)
    }

    fn is_per_baseline(&self, parameters: &mut Parameters) -> bool {
        let kinds = [
            ("one", false),
            ("baselines", self.session.baselines().len() > 1),
        ];
        parameters.choice(
            "objectives",
            "one",
            kinds,
            "one RMS, or one for each baseline",
        )
    }

    fn design(
        &self,
        settings: &Settings,
        parameters: &mut Parameters,
        budget: &Budget,
    ) -> Result<Design, Error> {
        let session = &self.session;
        let per_baseline = self.is_per_baseline(parameters);
        let (among, kind) = match per_baseline {
            true => (Preset::FRONTS, "an objective for each baseline"),
            false => (Preset::SINGLE, "antennas, besides least-squares"),
        };
        let preset = Preset::named(
            settings.algorithm.as_deref().unwrap_or(among[0].name),
            among,
            kind,
        )?;
        let kinds = [
            ("full", Formulation::Full),
            ("relative", Formulation::Relative),
            ("separate", Formulation::Separate),
        ];
        let usual = if session.is_star() && !per_baseline {
            "separate"
        } else {
            "relative"
        };
        let about =
            "seven variables for every antenna, for all but the reference, or for each apart";
        let formulation = parameters.choice("formulation", usual, kinds, about);
        let kinds = [
            ("wide", Ranges::Wide),
            ("thesis", Ranges::Thesis),
            ("estimated", Ranges::Estimated),
        ];
        let usual = if preset.name == Preset::SINGLE[0].name {
            "wide"
        } else {
            "thesis"
        };
        let ranges = parameters.choice(
            "ranges",
            usual,
            kinds,
            "ranges that fit any such delays, the thesis's, or those around a first-order fit",
        );
        let outer = if per_baseline { ranges } else { Ranges::Wide };
        let space = Points::new(
            session
                .function(formulation, outer, per_baseline)
                .map_err(setting)?,
        );
        let first = session.variables(formulation, ranges);
        let mut windowed = |function: &Function, first: &[Variable]| -> Built {
            let space = &Points::new(function.clone());
            let window = Window::chosen(first.into(), parameters, false, 0);
            window.around(
                preset,
                &mut Recipe {
                    space,
                    parameters,
                    budget,
                },
            )
        };
        let algorithm = match (formulation, per_baseline) {
            (Formulation::Separate, true) => {
                let cause =
                    "separate baselines have no front; choose the formulation relative or full";
                return Err(Error::Setting(cause.into()));
            }
            (_, true) => {
                settings.check_for_front()?;
                preset.build(&space, parameters, budget)?
            }
            (Formulation::Separate, _) => {
                let parts = session
                    .parts(outer)
                    .map_err(setting)?
                    .into_iter()
                    .zip(first.chunks(7));
                let parts = parts
                    .map(|(part, first)| Ok((Points::new(part.clone()), windowed(&part, first)?)));
                Box::new(Separable::new(parts.collect::<Result<Vec<_>, Error>>()?))
            }
            _ => windowed(space.function(), &first)?,
        };
        parameters.check(preset.name)?;
        Ok(Design {
            formulation,
            preset,
            space,
            algorithm,
        })
    }

    fn calibration(
        &self,
        fit: &Fit,
        found: &[Corrections],
        front: Option<Front<Vec<f64>>>,
        account: Statistics,
    ) -> Calibration {
        let session = &self.session;
        let antennas = (0..found.len()).filter(|&antenna| antenna != session.reference());
        let correction = |(antenna, at): (usize, usize)| {
            let error = fit.errors[antenna][at];
            Correction {
                antenna: session.antennas()[antenna].clone(),
                parameter: PARAMETERS[at].name,
                value: error.map(|_| found[antenna][at]),
                error: error.filter(|error| error.is_finite()),
                unit: PARAMETERS[at].unit,
                determined: error.is_some(),
            }
        };
        let baselines = session.baselines().iter().map(|baseline| BaselineFit {
            baseline: session.baseline_name(baseline.ends),
            observations: baseline.observations.len(),
            rms: baseline.rms(found),
        });
        Calibration {
            cost: session.rms(found),
            least_squares_rms: fit.rms,
            solution: found.concat(),
            corrections: antennas
                .flat_map(|antenna| (0..7).map(move |at| (antenna, at)))
                .map(correction)
                .collect(),
            baselines: baselines.collect(),
            front,
            account,
        }
    }
}

impl Solve for AntennaTask {
    fn outline(&self, settings: &Settings) -> Outline {
        let session = &self.session;
        let names = (session.baselines().iter()).map(|at| session.baseline_name(at.ends));
        Outline {
            name: session.name.clone(),
            goals: match self.is_per_baseline(&mut settings.parameters()) {
                true => names.map(Goal::minimize).collect(),
                false => vec![Goal::minimize("RMS")],
            },
            size: session.antennas().len(),
        }
    }

    fn report(&self, settings: &Settings, observer: Observer) -> Result<Report, Error> {
        let solved = self.solve_observed(settings, observer)?;
        let (cost, front) = (solved.cost, solved.front.as_ref().map(Front::points));
        let mut report = Report::new(solved.account.clone(), (self.clone(), solved));
        (report.cost, report.front) = (Some(cost.into()), front);
        Ok(report)
    }

    fn algorithms() -> Listing {
        let session = antenna::generate(3, 0.0, 1)?.session;
        let parameters = Self { session }.parameters(&Settings::new(1))?;
        let about =
            "the default; any other algorithm for functions takes the same first five parameters";
        let info = |name, about, parameters: &Parameters| {
            AlgorithmInfo::new(name, about, "antennas", None, parameters)
        };
        Ok(vec![
            info(Preset::SINGLE[0].name, about, &parameters),
            info(
                Self::LEAST_SQUARES,
                "the exact optimum",
                &Parameters::default(),
            ),
        ])
    }
}

impl Calibration {
    /// Whether the search stopped short of the optimum, by over 0.1% and a femtosecond.
    pub fn is_short_of_optimum(&self) -> bool {
        self.cost > self.least_squares_rms * (1.0 + 1e-3) + 1e-6
    }
}
