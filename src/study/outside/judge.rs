//! Checks the solutions of an outside algorithm, and computes what they cost.

use paco_opt::problem::Problem;
use paco_opt::problem::function::{Fatal, Function, MustStop, Outcome, Sense, Variable};
use paco_opt::run::Cost;
use paco_opt::search::function::Sample;

/// Rounding may carry a value beyond its bound by this share of the bound or the range.
const ROUNDING: f64 = 1e-12;

/// A problem that an outside algorithm can take.
#[derive(Clone)]
pub(in crate::study) enum Judge {
    Function(Function),
    /// A tour or an assignment, or a tour for each objective.
    Permutation(Vec<Problem>),
}

impl Judge {
    /// The numbers in a solution.
    pub fn size(&self) -> usize {
        match self {
            Self::Function(function) => function.variables().len(),
            Self::Permutation(all) => all[0].reported_size(),
        }
    }

    pub fn objectives(&self) -> usize {
        match self {
            Self::Function(function) => function.goals().len(),
            Self::Permutation(all) => all.len(),
        }
    }

    /// The constraints of an outcome. A permutation has one at most: the number that it breaks.
    pub fn constraints(&self) -> usize {
        let has_any = |problem: &Problem| match problem {
            Problem::Tsp(tsp) => {
                tsp.has_forbidden() || !tsp.fixed_edges().is_empty() || tsp.ends() != [None; 2]
            }
            Problem::Qap(qap) => !qap.fixed().is_empty(),
        };
        match self {
            Self::Function(function) => function.sides(),
            Self::Permutation(all) => all.iter().any(has_any).into(),
        }
    }

    /// The solution that these numbers stand for, with items from 0 where they count from `first`.
    pub fn admit(&self, numbers: &[f64], first: u32) -> Result<Vec<f64>, String> {
        let (found, size) = (numbers.len(), self.size());
        if found != size {
            return Err(format!("a solution has {size} numbers, not {found}"));
        }
        match self {
            Self::Function(function) => {
                let pairs = function.variables().iter().zip(numbers);
                pairs.map(|(variable, &at)| value(variable, at)).collect()
            }
            Self::Permutation(all) => {
                let items = permutation(&all[0], numbers, first)?;
                Ok(items.into_iter().map(f64::from).collect())
            }
        }
    }

    /// Of an admitted solution. `None` if a program had to stop first.
    pub fn score(&self, solution: &[f64], must_stop: MustStop) -> Result<Option<Outcome>, Fatal> {
        match self {
            Self::Function(function) => function.evaluate_until(solution, must_stop),
            Self::Permutation(all) => {
                let items = items(solution);
                let broken = |problem: &Problem| problem.unchecked_violations(&items).count();
                let violation = all.iter().map(broken).sum::<usize>() as f64;
                let costs = all.iter().map(|at| at.user_cost(&items).map(Cost::real));
                Ok(Some(Outcome {
                    costs: costs.collect::<Result<_, _>>()?,
                    violation,
                    sense: (all.len() == 1).then_some(Sense::Minimize),
                    constraints: vec![violation; self.constraints()].into(),
                }))
            }
        }
    }

    /// The cost and the solution of a run with one objective, as paco's own runs report them.
    pub fn report(&self, best: &Sample) -> (Option<Cost>, Vec<Cost>) {
        let (cost, solution): (_, Vec<_>) = match self {
            _ if self.objectives() > 1 => (None, Vec::new()),
            Self::Function(function) => (
                Some(function.objectives(&best.score)[0].into()),
                best.solution.iter().copied().map(Cost::Real).collect(),
            ),
            Self::Permutation(all) => {
                let items = items(&best.solution);
                let shown = items[..self.size()].iter();
                let numbers = shown.map(|&item| Cost::Whole(i64::from(item) + 1));
                (all[0].user_cost(&items).ok(), numbers.collect())
            }
        };
        (cost.filter(|_| best.score.is_feasible()), solution)
    }
}

fn items(solution: &[f64]) -> Vec<u32> {
    solution.iter().map(|&item| item as u32).collect()
}

/// Algorithms for real numbers can take any variable, as a number between two values is rounded.
fn value(variable: &Variable, number: f64) -> Result<f64, String> {
    let (low, high) = (variable.low, variable.high);
    let margin = match variable.is_integer {
        true => 0.5,
        false => ROUNDING * variable.range().max(low.abs()).max(high.abs()),
    };
    match (low - margin..=high + margin).contains(&number) {
        true => Ok(variable.nearest(number)),
        false => Err(format!("{} is outside {variable}", Cost::Real(number))),
    }
}

fn permutation(problem: &Problem, numbers: &[f64], first: u32) -> Result<Vec<u32>, String> {
    let (mut is_taken, mut items) = (vec![false; problem.size()], Vec::new());
    let last = first + problem.size() as u32 - 1;
    for &number in numbers {
        if number.fract() != 0.0 || !(first.into()..=last.into()).contains(&number) {
            let number = Cost::Real(number);
            return Err(format!(
                "{number} is not a whole number from {first} to {last}"
            ));
        }
        let item = number as u32 - first;
        if std::mem::replace(&mut is_taken[item as usize], true) {
            return Err(format!("{number} appears twice"));
        }
        items.push(item);
    }
    // An assignment's dummies take the locations that are left.
    items.extend((0..problem.size() as u32).filter(|&item| !is_taken[item as usize]));
    problem.orient(&mut items);
    Ok(items)
}
