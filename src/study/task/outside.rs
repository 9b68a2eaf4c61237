//! A run of an outside algorithm.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use super::{Failure, Workload, spelt};
use crate::job::Task;
use crate::study::outside::{Judge, Outside, Terms, Trial};
use crate::study::store::Finding;
use paco_opt::search::function::gauged;

impl Workload {
    /// The problem, if an outside algorithm can take it with this budget. No program computes it yet.
    pub(super) fn judge(&self) -> Result<Judge, Failure> {
        let is_enforced = self.budget.evaluations.is_some() || self.budget.seconds.is_some();
        Ok(match &self.work.task {
            Task::Function { .. } if !is_enforced => {
                Err("an outside algorithm needs a budget of evaluations or seconds on a function")?
            }
            Task::Function { problem, .. } => Judge::Function(problem.function.clone()),
            Task::Permutation { problem, .. } if problem.schedule.after(0).next().is_some() => {
                Err("an outside algorithm cannot follow a schedule")?
            }
            Task::Permutation { problem, .. } => Judge::Permutation(vec![problem.problem.clone()]),
            Task::Tours { problem, .. } => {
                let tours = &problem.objectives;
                if tours.iter().any(|tsp| tsp.size() != tours[0].size()) {
                    return Err("the files differ in their number of cities".into());
                }
                Judge::Permutation(tours.iter().cloned().map(Into::into).collect())
            }
            task => Err(format!(
                "outside algorithms take tours, assignments and functions, not {}",
                task.kind()
            ))?,
        })
    }

    pub(super) fn supervise(
        &self,
        outside: &Outside,
        seed: u64,
        interrupt: &Arc<AtomicBool>,
    ) -> Result<Finding, Failure> {
        let algorithm = &outside.algorithm;
        let _turn = algorithm.takes_turns().then(|| outside.turn.lock());
        let must_stop = || interrupt.load(Ordering::Relaxed);
        if must_stop() {
            return Err("it was interrupted".into());
        }
        let (mut judge, complaint) = (self.judge()?, Arc::new(OnceLock::new()));
        if let (Judge::Function(function), Some(program)) = (&mut judge, &self.work.program) {
            let computed = super::computed(program, function, interrupt, &complaint)?;
            *function = gauged(&computed, &must_stop)?;
        }
        let terms = Terms {
            seed,
            budget: self.budget,
            parameters: parameters(&self.set),
            counts_from: algorithm.counts_from(),
            timeout: outside.timeout,
            interrupt: interrupt.clone(),
        };
        let parameters = spelt(&terms.parameters, None);
        let trial = Trial::new(judge.clone(), terms);
        let (mut finding, best) = trial.close(algorithm.run(&trial))?;
        finding.parameters = parameters;
        if let (Judge::Function(function), Some(_)) = (&judge, &self.work.program) {
            if let Some(evaluator) = function.evaluator() {
                evaluator.conclude(&[&best.solution], &must_stop)?;
            }
            super::check_answered(&best, &complaint)?;
            (finding.witnesses).extend(Some(best).filter(|best| !best.score.is_failed()));
        }
        Ok(finding)
    }
}

/// Numbers and switches get their types back.
fn parameters(set: &[(String, String)]) -> Map<String, Value> {
    let typed = |(name, text): &(String, String)| match serde_json::from_str(text) {
        Ok(value @ (Value::Number(_) | Value::Bool(_))) => (name.clone(), value),
        _ => (name.clone(), text.as_str().into()),
    };
    set.iter().map(typed).collect()
}
