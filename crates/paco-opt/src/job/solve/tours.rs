//! A run on tours with several objectives.

use std::ops::ControlFlow;
use std::time::Instant;

use super::{Account, Observer, Prepared, Settings};
use crate::format::front::{Entry, Front};
use crate::local::Method;
use crate::problem::function::Goal;
use crate::problem::{Tsp, check_permutation};
use crate::run::Budget;
use crate::search::tours::{Preset, Tour, Tours};
use crate::search::{Error, Search, front};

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
#[derive(Clone, Debug)]
pub struct ToursTask {
    /// One instance for each objective.
    pub objectives: Vec<Tsp>,
    /// Tours to start from.
    pub start: Vec<Vec<u32>>,
    /// Without one, the algorithm's own.
    pub local_search: Option<Method>,
}

/// What a run on a [`ToursTask`] found.
#[derive(Clone, Debug)]
pub struct ToursSolved {
    /// The feasible tours that no other dominates, by rising first cost. Cities count from 0, as
    /// in [`ToursTask::start`]. It is empty if none was feasible.
    pub front: Front<Vec<u32>>,
    /// The local search that was used.
    pub local_search: Method,
    /// The work done.
    pub account: Account,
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
        let check = |tour: &Vec<u32>| check_permutation(tour, size).map_err(fault);
        self.start.iter().try_for_each(check)?;
        let fitted = |tour: &Vec<u32>| self.objectives[0].fitted_to_ends(tour);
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
                solution,
                feasible: true,
            }
        };
        let tours = front::front(search.members()).into_iter().map(entry);
        Ok(ToursSolved {
            front: Front::new(&self.goals(), tours),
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
