//! A run on tours with several objectives.

use std::any::Any;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::kind::{AlgorithmInfo, Listing, Outline, Solve};
use super::report::{Findings, Json, Report, Statistics, front_rows, row};
use super::settings::{Prepared, Settings};
use crate::format::front::{Entry, Front};
use crate::local::Method;
use crate::problem::function::Goal;
use crate::problem::{Permutation, Tsp, check_permutation};
use crate::run::{Budget, Improvement, Observer};
use crate::search::tours::{Preset, Tour, Tours};
use crate::search::{Error, Parameters, Search, front};
use crate::{format, plot};

/// The thesis's budget (Angus 7.4.3).
const USUAL_EVALUATIONS: u64 = 50_000;
/// With local search, as many tours as this many cells of a matrix: 10,000 tours of 100 cities.
const USUAL_CELLS: u64 = 100_000_000;

/// The same cities with a cost matrix for each objective.
///
/// ```
/// # use paco_opt as paco;
/// use paco::job::solve::{Settings, ToursTask};
/// use paco::problem::generate::uniform_tsp;
/// use paco::run::Budget;
///
/// let task = ToursTask::new(vec![uniform_tsp(30, 1)?, uniform_tsp(30, 2)?]);
/// let settings = Settings { budget: Budget::evaluations(200), ..Settings::new(1) };
/// assert!(task.solve(&settings)?.front.solutions.len() > 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToursTask {
    /// One instance for each objective.
    pub objectives: Vec<Tsp>,
    /// Tours to start from.
    pub start: Vec<Permutation>,
    /// Without one, the algorithm's own.
    pub local_search: Option<Method>,
}

/// What a run on a [`ToursTask`] found.
#[derive(Clone, Debug)]
pub struct ToursSolved {
    /// The feasible tours that no other dominates, by rising first cost. Cities count from 0, as
    /// in [`ToursTask::start`]. It is empty if none was feasible.
    pub front: Front<Permutation>,
    /// If none was feasible, the tour that breaks the fewest constraints.
    pub nearest_miss: Option<Entry<Permutation>>,
    /// The local search that was used.
    pub local_search: Method,
    /// The work done.
    pub account: Statistics,
}

impl ToursTask {
    /// These objectives, with no warm start.
    pub fn new(objectives: Vec<Tsp>) -> Self {
        Self {
            objectives,
            start: Vec::new(),
            local_search: None,
        }
    }

    /// Searches until the budget ends.
    pub fn solve(&self, settings: &Settings) -> Result<ToursSolved, Error> {
        self.solve_observed(settings, &mut |_| ControlFlow::Continue(()))
    }

    /// The same with an observer.
    pub fn solve_observed(
        &self,
        settings: &Settings,
        observer: Observer,
    ) -> Result<ToursSolved, Error> {
        let began = Instant::now();
        settings.check_for_front()?;
        let preset = (settings.algorithm.as_deref()).map_or(Ok(&Preset::ALL[0]), Preset::named)?;
        let method = self.local_search.unwrap_or(preset.local_search());
        let space = Tours::new(self.objectives.clone())?;
        let (size, mut parameters) = (space.size(), settings.parameters());
        let algorithm = preset.build(&space, &mut parameters, method)?;
        let mut search = Search::new(space, algorithm, settings.seed);
        let fault = |cause| Error::Setting(format!("the tour to start from is wrong: {cause}"));
        let check = |tour: &Permutation| check_permutation(tour, size).map_err(fault);
        self.start.iter().try_for_each(check)?;
        let fitted = |tour: &Permutation| self.objectives[0].fitted_to_ends(tour);
        search.start_from(self.start.iter().map(fitted).collect())?;
        let evaluations = match method {
            Method::None => USUAL_EVALUATIONS,
            _ => (USUAL_CELLS / (size * size) as u64).clamp(100, USUAL_EVALUATIONS),
        };
        let prepared = Prepared {
            search,
            algorithm: preset.name,
            parameters: &parameters,
            identify: &|identity| {
                identity
                    .hashed(
                        "problem",
                        Vec::from_iter(self.objectives.iter().map(Tsp::canonical_form)),
                    )
                    .starting_from(&self.start)
                    .with("local search", method)
            },
            usual_budget: Budget::evaluations(evaluations),
            began,
        };
        let (search, account) = settings.drive(prepared, observer)?;
        let entry = |tour: &Tour| {
            let mut solution = tour.solution.clone();
            self.objectives[0].orient(&mut solution);
            Entry {
                costs: search.space().unchecked_costs(&solution).collect(),
                solution: solution.try_into().expect("an ant builds a permutation"),
                feasible: tour.score.is_feasible(),
            }
        };
        let tours = front::front(search.members()).into_iter().map(entry);
        Ok(ToursSolved {
            front: Front::new(&self.goals(), tours),
            nearest_miss: (search.best())
                .filter(|best| !best.score.is_feasible())
                .map(entry),
            local_search: method,
            account,
        })
    }

    /// Each is named after its instance, with its number if another has that name.
    fn goals(&self) -> Vec<Goal> {
        let goal = |(number, tsp): (usize, &Tsp)| {
            let namesakes = self.objectives.iter().filter(|at| at.name() == tsp.name());
            match namesakes.count() {
                1 => Goal::minimize(tsp.name()),
                _ => Goal::minimize(format!("{}-{number}", tsp.name())),
            }
        };
        (1..).zip(&self.objectives).map(goal).collect()
    }
}

impl Solve for ToursTask {
    fn outline(&self, _: &Settings) -> Outline {
        let names: Vec<_> = self.objectives.iter().map(Tsp::name).collect();
        Outline {
            name: names.join("+"),
            goals: names.into_iter().map(Goal::minimize).collect(),
            size: self.objectives.first().map_or(0, Tsp::size),
        }
    }

    fn report(&self, settings: &Settings, observer: Observer) -> Result<Report, Error> {
        let solved = self.solve_observed(settings, observer)?;
        let (points, local_search) = (solved.front.points(), solved.local_search);
        let mut report = Report::new(solved.account.clone(), (self.clone(), solved));
        report.infeasibility = points.is_empty().then(|| {
            "no feasible tour was found: each uses a forbidden edge or lacks a fixed one".into()
        });
        (report.front, report.local_search) = (Some(points), Some(local_search));
        Ok(report)
    }

    fn algorithms() -> Listing {
        let space = Tours::new(vec![Tsp::example(); 2])?;
        let info = |preset: &Preset| {
            let (mut parameters, method) = (Parameters::default(), preset.local_search());
            preset.build(&space, &mut parameters, method)?;
            Ok(AlgorithmInfo::new(
                preset.name,
                preset.about,
                "fronts of tours",
                Some(method),
                &parameters,
            ))
        };
        Preset::ALL.iter().map(info).collect()
    }
}

impl ToursTask {
    fn name(&self) -> String {
        Vec::from_iter(self.objectives.iter().map(Tsp::name)).join(" + ")
    }

    fn city_names(&self) -> Option<&[String]> {
        self.objectives.iter().find_map(Tsp::names)
    }
}

impl ToursSolved {
    /// These tours as files and JSON have them, with cities that count from 1.
    fn one_based<'a>(
        &self,
        tours: impl IntoIterator<Item = &'a Entry<Permutation>>,
    ) -> Front<Vec<u32>> {
        let entry = |entry: &Entry<Permutation>| Entry {
            costs: entry.costs.clone(),
            solution: entry.solution.one_based(),
            feasible: entry.feasible,
        };
        Front {
            objectives: self.front.objectives.clone(),
            solutions: tours.into_iter().map(entry).collect(),
        }
    }

    /// The front, or else the nearest miss.
    fn reported(&self) -> Front<Vec<u32>> {
        self.one_based(self.front.solutions.iter().chain(&self.nearest_miss))
    }
}

/// The report as JSON.
#[derive(Serialize)]
struct Object<'a> {
    problem: String,
    size: usize,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tables: &'a [format::Reading],
    #[serde(flatten)]
    front: Front<Vec<u32>>,
    feasible: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    nearest_miss: Option<Entry<Vec<u32>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<&'a [String]>,
    local_search: Method,
    #[serde(flatten)]
    statistics: &'a Statistics,
}

impl Findings for (ToursTask, ToursSolved) {
    fn solved(&self) -> &dyn Any {
        &self.1
    }

    fn json<'a>(&'a self, report: &'a Report) -> Json<'a> {
        let (task, solved) = self;
        Box::new(Object {
            problem: task.name(),
            size: task.objectives[0].size(),
            tables: &report.tables,
            front: solved.one_based(&solved.front.solutions),
            feasible: solved.nearest_miss.is_none(),
            nearest_miss: solved.one_based(&solved.nearest_miss).solutions.pop(),
            names: task.city_names(),
            local_search: solved.local_search,
            statistics: &report.statistics,
        })
    }

    fn rows(&self, report: &Report, out: &mut fmt::Formatter, elsewhere: &str) -> fmt::Result {
        let (task, solved) = self;
        row(out, "problem", task.name())?;
        row(out, "size", task.objectives[0].size())?;
        report.table_rows(out)?;
        front_rows(out, &solved.front, elsewhere)?;
        if let Some(miss) = &solved.nearest_miss {
            let costs = Vec::from_iter(miss.costs.iter().map(ToString::to_string)).join(" ");
            row(out, "nearest miss", format_args!("{costs} {elsewhere}"))?;
        }
        report.statistics.rows(out)
    }

    fn write_solution(&self, path: &Path) -> Result<(), format::Error> {
        let (names, solved) = (self.0.city_names(), &self.1);
        let cell = |tour: &Vec<u32>| {
            let stop = |&city: &u32| match names {
                Some(names) => names[city as usize - 1].clone(),
                None => city.to_string(),
            };
            let separator = if names.is_some() { " > " } else { " " };
            vec![tour.iter().map(stop).collect::<Vec<_>>().join(separator)]
        };
        match solved.nearest_miss {
            None => solved.reported().write(path, &["tour"], cell),
            Some(_) => {
                let cells = |tour: &Vec<u32>| [cell(tour), vec!["false".into()]].concat();
                solved.reported().write(path, &["tour", "feasible"], cells)
            }
        }
    }

    fn picture(&self, _: &[Improvement]) -> Result<String, plot::Error> {
        let ((task, solved), front) = (self, self.1.reported());
        let note = (solved.nearest_miss.as_ref()).map_or("", |_| "the nearest miss of ");
        plot::front(
            &format!("{note}{}", task.name()),
            &front.objectives,
            &front.points(),
        )
    }
}
