//! A problem made ready for the rule, and the way back from the engine's numbers to the user's.

use std::sync::Arc;

use super::{
    Architecture, Kind, Needs, RuleError, RuleMember, RuleParameters, State, qap, three_opt, tsp,
};
use paco_opt::problem::{Problem, check_permutation, inverse};
use paco_opt::run::Cost;

/// The integer tables of either problem.
#[derive(Debug)]
pub(crate) enum Tables {
    /// See [`tsp::Tables`].
    Tsp(tsp::Tables),
    /// See [`three_opt::Tables`].
    ThreeOpt(three_opt::Tables),
    /// See [`qap::Tables`].
    Qap(qap::Tables),
}

/// A problem with its parameters and tables. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Instance {
    problem: Problem,
    parameters: RuleParameters,
    tables: Arc<Tables>,
}

impl Kind {
    /// The kind of engine that solves `problem`.
    pub fn of(problem: &Problem) -> Self {
        match problem {
            Problem::Tsp(_) => Self::Tsp,
            Problem::Qap(_) => Self::Qap,
        }
    }
}

/// Refuses what only the CPU path can hold.
fn check_assignment(qap: &paco_opt::problem::Qap) -> Result<(), RuleError> {
    let cause = if !qap.fixed().is_empty() {
        "the engine cannot keep a facility at a fixed location; use `paco solve`"
    } else if qap.scale().is_some() {
        "the engine needs whole flows and distances, and this instance has decimals; give them in \
         a smaller unit, or use `paco solve`"
    } else {
        return Ok(());
    };
    Err(RuleError::DoesNotFit(cause.into()))
}

impl Instance {
    /// Computes the tables, unless no engine could hold them.
    pub fn new(problem: &Problem, parameters: &RuleParameters) -> Result<Self, RuleError> {
        parameters.check(Kind::of(problem))?;
        Kind::of(problem).check_size(problem.size())?;
        if let Problem::Qap(qap) = problem {
            check_assignment(qap)?;
        }
        parameters.wiring.search.check_size(problem.size() as u32)?;
        let tables = match problem {
            Problem::Tsp(tsp) if !parameters.wiring.search.is_none() => {
                Tables::ThreeOpt(three_opt::Tables::new(tsp, parameters)?)
            }
            Problem::Tsp(tsp) => Tables::Tsp(tsp::Tables::new(tsp, parameters)?),
            Problem::Qap(qap) => Tables::Qap(qap::Tables::new(qap, parameters.wiring.search)?),
        };
        Ok(Self {
            problem: problem.clone(),
            parameters: *parameters,
            tables: Arc::new(tables),
        })
    }

    /// The problem as the user gave it.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// About how many cycles a lane takes for one solution.
    pub fn solution_cycles(&self) -> u64 {
        let needs = self.needs();
        let cycles = self.parameters.usual_cycles(needs.problem, needs.size);
        cycles << u32::from(needs.asymmetric && self.architecture() == Architecture::Tabu)
    }

    pub(crate) fn architecture(&self) -> Architecture {
        Architecture::of(Kind::of(&self.problem), self.parameters.wiring.search)
    }

    /// Whether the problem's costs follow from the engine's. On a grid that only approximates the
    /// cities, they need the solution.
    pub fn is_exact(&self) -> bool {
        !matches!(self.tables(), Tables::ThreeOpt(tables) if !tables.is_exact())
    }

    /// The rule's parameters.
    pub fn parameters(&self) -> &RuleParameters {
        &self.parameters
    }

    /// What the reference reads and the host loads.
    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// What an engine needs to run it. Its size is the number of decisions in a solution.
    pub fn needs(&self) -> Needs {
        match self.tables() {
            Tables::Tsp(tables) => tables.needs(),
            Tables::ThreeOpt(tables) => tables.needs(),
            Tables::Qap(tables) => tables.needs(),
        }
    }

    /// A solution of the problem as the engine would hold it.
    pub fn member(&self, solution: &[u32]) -> Result<RuleMember, RuleError> {
        let mismatch = |cause: String| RuleError::Mismatch(format!("not a solution: {cause}"));
        check_permutation(solution, self.problem.size()).map_err(|e| mismatch(e.to_string()))?;
        let violations = self.problem.unchecked_violations(solution);
        if let Some(city) = violations.start_missed.or(violations.end_missed) {
            return Err(mismatch(format!("city {} is not at its end", city + 1)));
        }
        if let Some((from, to)) = violations.fixed_missing.first() {
            return Err(mismatch(format!(
                "it lacks the fixed edge {}-{}",
                from + 1,
                to + 1
            )));
        }
        let items = match self.tables() {
            Tables::Tsp(tables) => tables.layout().contract(solution),
            Tables::ThreeOpt(tables) => renumbered(solution, &inverse(tables.cities())),
            Tables::Qap(_) => solution.to_vec(),
        };
        let cost = self.engine_cost(&items);
        Ok(RuleMember { items, cost })
    }

    /// A member as a solution of the problem, with its cost recomputed from the problem itself.
    /// Fails if that is not the cost that the member claims.
    pub fn solution(&self, member: &RuleMember) -> Result<(Vec<u32>, i64), RuleError> {
        check_permutation(&member.items, self.needs().size as usize)
            .map_err(|cause| RuleError::Mismatch(format!("a member is no permutation: {cause}")))?;
        let mut solution = match self.tables() {
            Tables::Tsp(tables) => tables.layout().expand(&member.items),
            Tables::ThreeOpt(tables) => renumbered(&member.items, tables.cities()),
            Tables::Qap(_) => member.items.clone(),
        };
        if matches!(&self.problem, Problem::Tsp(tsp) if tsp.has_ends()) {
            self.problem.orient(&mut solution);
        }
        let (cost, violations) = (
            self.problem.unchecked_cost(&solution),
            self.problem.unchecked_violations(&solution),
        );
        let agrees = match self.user_cost(member.cost) {
            Some(claimed) => {
                claimed == cost
                    && violations.is_empty()
                    && member.cost.is_multiple_of(self.scale().0)
            }
            None => self.engine_cost(&member.items) == member.cost,
        };
        if !agrees {
            let (claimed, actual) = (member.cost, self.engine_cost(&member.items));
            return Err(RuleError::Mismatch(format!(
                "a member claims to cost {claimed}, but costs {actual} by the engine's tables \
                 and {cost} by the instance"
            )));
        }
        Ok((solution, cost))
    }

    /// The best solution's cost in the user's own numbers, if it is feasible.
    pub(crate) fn best_cost(&self, state: &State) -> Option<Cost> {
        let best = state.best.as_ref()?;
        match self.is_exact() {
            true => self.user_cost(best.cost).map(Cost::Whole),
            false => self.problem.user_cost(&self.solution(best).ok()?.0).ok(),
        }
    }

    /// What each of the engine's items stands for in the problem: one location or one city; none
    /// for the gap of an open path; the cities along it for the end of a chain of fixed edges.
    pub fn legend(&self) -> Vec<Vec<u32>> {
        match self.tables() {
            Tables::Tsp(tables) => tables.layout().legend(),
            Tables::ThreeOpt(tables) => tables.cities().iter().map(|&city| vec![city]).collect(),
            Tables::Qap(_) => (0..self.needs().size).map(|item| vec![item]).collect(),
        }
    }

    /// The problem's cost for one of the engine's; `None` if it includes a forbidden edge, or
    /// if the instance is not [exact](Self::is_exact).
    pub(crate) fn user_cost(&self, engine_cost: u64) -> Option<i64> {
        let (factor, offset, infeasible) = self.scale();
        (engine_cost < infeasible && self.is_exact())
            .then(|| (engine_cost / factor) as i64 + offset)
    }

    /// The engine's costs below this one are feasible and reach `target`. If the instance is not
    /// [exact](Self::is_exact), they are those that may.
    pub fn target_bound(&self, target: i64) -> u64 {
        if let Tables::ThreeOpt(tables) = self.tables() {
            return tables.target_bound(target);
        }
        let (factor, offset, infeasible) = self.scale();
        let bound = (i128::from(target) - i128::from(offset)) * i128::from(factor) + 1;
        bound.clamp(0, infeasible.into()) as u64
    }

    /// Checks that `state` could be one of a run on this instance.
    pub(crate) fn check_state(&self, state: &State) -> Result<(), RuleError> {
        let wiring = self.parameters.wiring;
        let possible = state.members.len() == wiring.members as usize
            && state.oldest < wiring.ordinary().max(1)
            && state.stale <= self.parameters.restart + 1
            && state
                .record
                .is_none_or(|cost| cost >> self.needs().cost_bits == 0);
        if !possible {
            return Err(RuleError::Mismatch(
                "the state does not fit the parameters".into(),
            ));
        }
        let mut members = state.places().flatten();
        members.try_for_each(|member| self.solution(member).map(drop))
    }

    /// What the engine's cost is divided by and what is then added, to give the problem's; and the
    /// engine's lowest infeasible cost.
    fn scale(&self) -> (u64, i64, u64) {
        match self.tables() {
            Tables::Tsp(tables) => (1, tables.offset(), tables.infeasible()),
            Tables::ThreeOpt(tables) => (1, 0, tables.largest_cost() + 1),
            Tables::Qap(tables) => (tables.factor(), tables.offset(), tables.largest_cost() + 1),
        }
    }

    fn engine_cost(&self, items: &[u32]) -> u64 {
        match self.tables() {
            Tables::Tsp(tables) => tables.cost(items),
            Tables::ThreeOpt(tables) => tables.cost(items),
            Tables::Qap(tables) => tables.cost(items),
        }
    }
}

fn renumbered(items: &[u32], numbers: &[u32]) -> Vec<u32> {
    items.iter().map(|&item| numbers[item as usize]).collect()
}
