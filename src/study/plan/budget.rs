//! A plan's budgets, checked and scaled.

use toml::Spanned;

use super::algorithms::Entry;
use super::problems::Loaded;
use super::{Context, syntax};
use crate::job::hardware::Backend;
use crate::study::Error;
use crate::study::task::Solver;
use paco_opt::run::Budget;

impl Context<'_> {
    pub(super) fn budget(
        &self,
        written: Option<&Spanned<syntax::Budget>>,
        problem: &Loaded,
        entry: &Entry,
    ) -> Result<Budget, Error> {
        let Some(written) = written else {
            let cause = "there is no budget for this algorithm; \
                         add one such as budget = { evaluations = 100000 } at the top";
            return Err(self.source.error_at_offset(entry.place, cause).into());
        };
        let (limits, mistake) = (written.get_ref(), |cause: &str| {
            self.mistake(written, cause)
        });
        let count = |value: Option<f64>, factor: f64| match value {
            Some(value) if value < 1.0 || value.fract() != 0.0 => {
                Err(mistake("a budget's counts are whole numbers from 1"))
            }
            _ => Ok(value.map(|value| ((value * factor).round() as u64).max(1))),
        };
        if (limits.seconds).is_some_and(|seconds| !seconds.is_finite() || seconds <= 0.0) {
            return Err(mistake("seconds must be a number above 0"));
        }
        let each = count(
            limits.evaluations_per_item,
            self.scale * problem.size as f64,
        )?;
        let evaluations = count(limits.evaluations, self.scale)?;
        let counts_cycles = matches!(*entry.solver, Solver::Engine { backend, .. } if backend != Backend::Reference);
        let budget = Budget {
            iterations: count(limits.iterations, self.scale)?,
            evaluations: evaluations.into_iter().chain(each).min(),
            cycles: count(limits.cycles, self.scale)?.filter(|_| counts_cycles),
            seconds: limits.seconds.map(|seconds| seconds * self.scale),
            target: limits.target,
            stagnation: count(limits.stagnation, 1.0)?,
        };
        let has_front = problem.subject.goals.len() > 1;
        if has_front && (budget.target.is_some() || budget.stagnation.is_some()) {
            return Err(mistake("target and stagnation are for one objective"));
        }
        if (Budget {
            target: None,
            ..budget
        })
        .is_empty()
        {
            let label = entry.label.escape_debug();
            return Err(mistake(&format!(
                "this budget might never end a run of {label}; give evaluations, iterations or seconds"
            )));
        }
        Ok(budget)
    }
}

/// Its limits, as `evaluations=1000 target=21282`.
pub(super) fn spelt(budget: &Budget) -> String {
    fn limit(name: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
        value.map(|value| format!("{name}={value}"))
    }
    let limits = [
        limit("iterations", budget.iterations),
        limit("evaluations", budget.evaluations),
        limit("cycles", budget.cycles),
        limit("seconds", budget.seconds),
        limit("target", budget.target),
        limit("stagnation", budget.stagnation),
    ];
    Vec::from_iter(limits.into_iter().flatten()).join(" ")
}
