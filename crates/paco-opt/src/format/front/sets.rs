//! Sets of points, and what the headings of a front's file say about them.

use crate::format::guarded;
use crate::problem::function::Goal;

/// Sets of points in the same objectives, such as the fronts of several runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Sets {
    /// The objectives. They are minimised unless the file says otherwise.
    pub goals: Vec<Goal>,
    /// Whether the file says which are minimised.
    pub states_senses: bool,
    /// Whether it names them.
    pub states_names: bool,
    /// At least one set. Values are in the user's sign, and infeasible solutions are left out.
    pub sets: Vec<Vec<Vec<f64>>>,
    /// For each set, its cells in columns such as `algorithm` and `run`; empty if there are none.
    pub labels: Vec<String>,
}

/// The objective that a heading such as `max:profit` names.
pub(in crate::format) fn goal(heading: &str) -> Option<Goal> {
    let (sense, name) = heading.split_once(':')?;
    match &*sense.trim().to_ascii_lowercase() {
        "min" => Some(Goal::minimize(name.trim())),
        "max" => Some(Goal::maximize(name.trim())),
        _ => None,
    }
}

/// The headings of the columns that say which rows count, and in which set.
pub(in crate::format) const SORTING: [&str; 2] = ["feasible", "set"];

pub(super) fn is_sorting(heading: &str) -> bool {
    SORTING
        .iter()
        .any(|name| name.eq_ignore_ascii_case(heading))
}

/// A user's name as a heading that passes for nothing else when the file is read back.
pub(in crate::format) fn heading(name: &str) -> String {
    match goal(name).is_some() || is_sorting(name) {
        true => format!("'{name}"),
        false => guarded(name),
    }
}

/// The columns whose headings name objectives; and if asked, the variables before them.
pub(in crate::format) fn marked(headings: &[&str], with_variables: bool) -> Vec<usize> {
    let first = headings.iter().position(|heading| goal(heading).is_some());
    let is_chosen = |&column: &usize| {
        let is_variable = Some(column) < first && !is_sorting(headings[column]);
        goal(headings[column]).is_some() || with_variables && is_variable
    };
    (0..headings.len()).filter(is_chosen).collect()
}
