//! Permutations as a search space: their grades, differences and qualities.

use std::sync::Arc;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::Graph;
use super::lengths::Lengths;
use crate::problem::Problem;
use crate::run::Cost;
use crate::search::Member;
use crate::search::{Objective, Random, Score, Space};

type CostFn = dyn Fn(&[u32]) -> f64 + Send + Sync;

/// The tours or assignments of a problem.
#[derive(Clone)]
pub struct Permutations {
    problem: Problem,
    cost: Option<Arc<CostFn>>,
    lengths: Arc<Lengths>,
}

debug_fields!(Permutations { problem });

/// How good a permutation is: first by the constraints that it breaks, and then by its cost.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Grade {
    /// Forbidden edges used, fixed edges and ends missing, and fixed facilities elsewhere.
    pub violations: usize,
    /// In the user's units.
    pub cost: Cost,
}

impl Score for Grade {
    fn beats(&self, other: &Self) -> bool {
        self < other
    }

    fn cost(&self) -> Option<Cost> {
        (self.violations == 0).then_some(self.cost)
    }
}

impl Permutations {
    /// The problem's own solutions and costs.
    pub fn new(problem: impl Into<Problem>) -> Self {
        Self {
            problem: problem.into(),
            cost: None,
            lengths: Arc::default(),
        }
    }

    /// Judges whole solutions by a closure; one that it gives no finite cost is infeasible.
    /// The problem's distances still guide ants, and any local search that is asked for.
    pub fn with_cost(mut self, cost: impl Fn(&[u32]) -> f64 + Send + Sync + 'static) -> Self {
        self.cost = Some(Arc::new(cost));
        self
    }

    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Whether a closure gives the costs.
    pub fn has_own_cost(&self) -> bool {
        self.cost.is_some()
    }

    /// A solution in a form that compares quickly: each city's successor, or each facility's
    /// location. The last city of an open path has the successor `size`.
    pub(super) fn links(&self, solution: &[u32]) -> Vec<u32> {
        let Problem::Tsp(tsp) = &self.problem else {
            return solution.into();
        };
        let end = if tsp.is_open() {
            tsp.size() as u32
        } else {
            solution[0]
        };
        let mut links = vec![end; solution.len()];
        for pair in solution.windows(2) {
            links[pair[0] as usize] = pair[1];
        }
        links
    }

    /// The share of components that two solutions do not have in common (Angus, equation 5.3.4).
    pub(super) fn difference_of_links(&self, a: &[u32], b: &[u32]) -> f64 {
        let (is_symmetric, is_open) = match &self.problem {
            Problem::Tsp(tsp) => (tsp.is_symmetric(), tsp.is_open()),
            Problem::Qap(qap) => {
                // Where the dummies stand makes no other solution.
                let real = a.iter().zip(b).take(qap.facilities());
                return real.filter(|(a, b)| a != b).count() as f64 / qap.facilities() as f64;
            }
        };
        let is_own = |&(from, &to): &(u32, &u32)| {
            let is_back = |&back: &u32| is_symmetric & (back == from);
            b.get(to as usize)
                .is_some_and(|back| (b[from as usize] != to) & !is_back(back))
        };
        (0..).zip(a).filter(is_own).count() as f64 / (a.len() - usize::from(is_open)).max(1) as f64
    }
}

impl Space for Permutations {
    type Solution = Vec<u32>;
    type Score = Grade;

    fn check(&self, solution: &Vec<u32>) -> Result<(), String> {
        crate::problem::check_permutation(solution, self.problem.size())
            .map_err(|cause| cause.to_string())
    }

    fn holds(&self, solution: &Vec<u32>, _: &Grade) -> bool {
        self.check(solution).is_ok()
    }

    fn random(&self, random: &mut Random) -> Vec<u32> {
        let mut solution: Vec<_> = (0..self.problem.size() as u32).collect();
        solution.shuffle(random);
        match &self.problem {
            Problem::Tsp(tsp) if tsp.has_fixed_parts() => {
                crate::problem::completed_tour(tsp, &solution)
            }
            Problem::Tsp(_) => solution,
            Problem::Qap(qap) => {
                qap.move_fixed_home(&mut solution);
                solution
            }
        }
    }

    fn difference(&self, a: &Vec<u32>, b: &Vec<u32>) -> f64 {
        self.difference_of_links(&self.links(a), &self.links(b))
    }
}

impl Objective for Permutations {
    fn score(&self, solution: &Vec<u32>) -> Grade {
        let violations = self.problem.unchecked_violations(solution).count();
        let cost = match self.cost.as_ref().map(|cost| cost(solution)) {
            None => match &self.problem {
                Problem::Tsp(tsp) if tsp.scale().is_some() => tsp.unchecked_user_cost(solution),
                Problem::Tsp(tsp) => self.lengths.cost(tsp, solution).into(),
                Problem::Qap(qap) => qap.unchecked_user_cost(solution),
            },
            Some(cost) if cost.is_finite() => Cost::Real(cost),
            Some(_) => {
                return Grade {
                    violations: violations + 1,
                    cost: Cost::Real(f64::MAX),
                };
            }
        };
        Grade { violations, cost }
    }
}

/// The papers' `1 / L`, in units of `1 / C`, where `C` is the cost of the nearest-neighbour tour.
/// Pheromone is then near 1 whatever the unit of cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// `C`. For an assignment, the cost of the order 1, 2, ..., n.
    pub reference: f64,
}

impl Quality {
    /// The measure for a space.
    pub fn new(space: &Permutations, graph: &Graph) -> Self {
        Self::until(space, graph, &|| false)
    }

    /// The same, by a worse solution if it must stop.
    pub(super) fn until(space: &Permutations, graph: &Graph, stop: crate::local::Stop) -> Self {
        Self {
            reference: space.score(&graph.plain_solution(0, stop)).cost.real(),
        }
    }

    /// Above 0, and higher for a better grade.
    pub fn of(&self, grade: &Grade) -> f32 {
        let (reference, cost) = (self.reference, grade.cost.real());
        let quality = if reference > 0.0 && cost > 0.0 {
            reference / cost
        } else {
            // The papers assume positive costs. This falls with the cost too, from 2 to 0.
            1.0 + (reference - cost) / (reference.abs() + cost.abs()).max(f64::MIN_POSITIVE)
        };
        (quality.clamp(1e-4, 1e4) / (1 + grade.violations) as f64) as f32
    }
}

/// A tour or an assignment with its grade.
pub type Graded = Member<Permutations>;
