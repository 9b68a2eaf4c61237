//! What a problem's fronts are measured against: a point for the hypervolume, and a set for IGD+.

use super::Context;
use crate::study::manifest::Subject;
use paco_opt::format::front::Sets;
use paco_opt::problem::function::Goal;

pub(super) const REFERENCE_IS_FOR_FRONTS: &str =
    "reference is for problems with several objectives";

pub(super) fn check_reference(point: &[f64], subject: &Subject) -> Result<(), String> {
    match (point.len(), subject.goals.len()) {
        (_, 1) => Err(REFERENCE_IS_FOR_FRONTS.into()),
        (given, wanted) if given != wanted => Err(format!(
            "reference has {given} values, and {} has {wanted} objectives",
            subject.label.escape_debug()
        )),
        _ if point.iter().all(|value| value.is_finite()) => Ok(()),
        _ => Err("reference must be finite".into()),
    }
}

/// All the points of a file, as costs to minimise.
pub(super) fn read_set(
    context: &Context,
    name: &str,
    goals: &[Goal],
) -> Result<Vec<Vec<f64>>, Box<dyn std::error::Error>> {
    if goals.len() == 1 {
        return Err("reference_set is for problems with several objectives".into());
    }
    let mut problem = Sets {
        goals: goals.into(),
        states_senses: true,
        states_names: true,
        sets: Vec::new(),
        labels: Vec::new(),
    };
    // The reader compares files, and here the problem stands for the first.
    let sets = problem.read_alike(context.find(name)?);
    problem.sets = sets.map_err(|at| at.to_string().replace("the first file", "the problem"))?;
    match problem.costs().concat() {
        points if points.is_empty() => Err("the reference set has no points".into()),
        points => Ok(points),
    }
}
