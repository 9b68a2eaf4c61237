//! Fronts: reading sets of points for the indicators, and writing solutions with their costs.

#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

use serde::Deserialize;

use super::source::{Source, is_number, lines};
use super::{Error, table};
use crate::problem::function::{Goal, Sense};
pub use write::{Entry, Front};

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
}

impl Sets {
    /// Reads a front that we wrote as CSV or JSON, a plain table, or columns of numbers in which
    /// a blank line or a remark begins a new set, as moocore has them.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(&Source::read(path.as_ref())?, false)
    }

    /// Reads optima in the same formats. Each point is its variables and then its one objective,
    /// which in a plain table is the last column; there is a goal for each, to minimise a variable.
    pub fn read_optima(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(&Source::read(path.as_ref())?, true)
    }

    /// Reads several files, which must have the same objectives. Those of a file that states no
    /// senses take the others'.
    pub fn read_all(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut all = Self::read(paths.first().map_or(Path::new("-"), AsRef::as_ref))?;
        for path in paths.iter().skip(1) {
            let more = all.read_alike(path)?;
            all.sets.extend(more);
        }
        Ok(all)
    }

    /// The sets of another file with the same objectives, such as a reference set. If they have
    /// the same names in another order, they are put in ours.
    pub fn read_alike(&mut self, path: impl AsRef<Path>) -> Result<Vec<Vec<Vec<f64>>>, Error> {
        let mut other = Self::read(&path)?;
        if self.states_names && other.states_names {
            other.arrange_as(&self.goals);
        }
        let senses = |sets: &Self| sets.goals.iter().map(|goal| goal.sense).collect::<Vec<_>>();
        let (ours, theirs) = (self.goals.len(), other.goals.len());
        let fault = if ours != theirs {
            format!("it has {theirs} objectives, and the first file has {ours}")
        } else if self.states_senses && other.states_senses && senses(self) != senses(&other) {
            "it maximises other objectives than the first file".into()
        } else {
            if other.states_senses && !self.states_senses {
                (self.goals, self.states_senses) = (other.goals, true);
                self.states_names = true;
            }
            return Ok(other.sets);
        };
        Err(Error::invalid(path.as_ref(), None, fault))
    }

    fn arrange_as(&mut self, goals: &[Goal]) {
        let place = |goal: &Goal| self.goals.iter().position(|own| own.name == goal.name);
        let order: Vec<_> = goals.iter().map_while(place).collect();
        let is_whole =
            order.len() == goals.len() && (0..self.goals.len()).all(|at| order.contains(&at));
        if is_whole && goals.len() == self.goals.len() {
            self.goals = order.iter().map(|&at| self.goals[at].clone()).collect();
            for point in self.sets.iter_mut().flatten() {
                *point = order.iter().map(|&at| point[at]).collect();
            }
        }
    }

    /// Turns a point in the user's sign into costs to minimise, or back.
    pub fn turned(&self, point: &[f64]) -> Vec<f64> {
        let sense = |axis: usize| {
            self.goals
                .get(axis)
                .map_or(Sense::Minimize, |goal| goal.sense)
        };
        let values = point.iter().enumerate();
        values
            .map(|(axis, &value)| sense(axis).turn(value))
            .collect()
    }

    /// The sets as costs to minimise, which is how [`crate::measure`] takes them.
    pub fn costs(&self) -> Vec<Vec<Vec<f64>>> {
        let turned = |set: &Vec<Vec<f64>>| set.iter().map(|point| self.turned(point)).collect();
        self.sets.iter().map(turned).collect()
    }

    fn from_source(source: &Source, with_variables: bool) -> Result<Self, Error> {
        let text = &source.text;
        if text.trim_start().starts_with('{') || source.extension() == "json" {
            return from_json(source, with_variables);
        }
        let is_bare = |line: &str| !line.contains([',', ';', '"']);
        let has_tabs = lines(text).take(1).any(|line| line.contains('\t'));
        let is_named_table = matches!(&*source.extension(), "csv" | "tsv");
        let is_numeric = source.starts_with_number()?;
        let is_table = !lines(text).all(is_bare)
            || has_tabs && (is_named_table || !is_numeric)
            || text.contains('"') && !is_numeric;
        if is_table {
            table::front::read(source, with_variables)
        } else {
            from_columns(source, with_variables)
        }
    }
}

/// The objective that a heading such as `max:profit` names.
pub(super) fn goal(heading: &str) -> Option<Goal> {
    let (sense, name) = heading.split_once(':')?;
    match &*sense.trim().to_ascii_lowercase() {
        "min" => Some(Goal::minimize(name.trim())),
        "max" => Some(Goal::maximize(name.trim())),
        _ => None,
    }
}

/// The headings of the columns that say which rows count, and in which set.
pub(super) const SORTING: [&str; 2] = ["feasible", "set"];

fn is_sorting(heading: &str) -> bool {
    SORTING
        .iter()
        .any(|name| name.eq_ignore_ascii_case(heading))
}

/// A user's name as a heading that passes for nothing else when the file is read back.
pub(super) fn heading(name: &str) -> String {
    match goal(name).is_some() || is_sorting(name) {
        true => format!("'{name}"),
        false => table::guarded(name),
    }
}

/// The columns whose headings name objectives, with those; and if asked, the variables before them.
pub(super) fn marked(headings: &[&str], with_variables: bool) -> (Vec<usize>, Vec<Goal>) {
    let first = headings.iter().position(|heading| goal(heading).is_some());
    let chosen = |(column, &heading): (usize, &&str)| {
        let is_variable = with_variables && Some(column) < first && !is_sorting(heading);
        Some((
            column,
            goal(heading).or(is_variable.then(|| Goal::minimize(heading)))?,
        ))
    };
    headings.iter().enumerate().filter_map(chosen).unzip()
}

fn from_columns(source: &Source, with_variables: bool) -> Result<Sets, Error> {
    let (mut sets, mut headings) = (vec![Vec::new()], Vec::new());
    let mut width = None;
    let rows = (source.text.split('\n')).flat_map(|row| row.trim_end_matches('\r').split('\r'));
    for row in rows {
        let words = row.split('#').next().unwrap_or(row).split_whitespace();
        if words.clone().next().is_none() {
            sets.push(Vec::new());
        } else if width.is_none() && !words.clone().any(is_number) {
            headings = words.collect();
        } else if width.is_none()
            && headings.len() == words.clone().count()
            && headings.iter().any(|name| is_sorting(name))
        {
            return table::front::read(source, with_variables);
        } else {
            let point: Result<Vec<_>, _> = words.map(|word| source.real(word)).collect();
            let point = point?;
            let (found, wanted) = (point.len(), *width.get_or_insert(point.len()));
            if found != wanted {
                let cause = format!("this point has {found} values, and the first has {wanted}");
                return Err(source.error_at(row, cause));
            }
            sets.last_mut().expect("there is a set").push(point);
        }
    }
    sets.retain(|set| !set.is_empty());
    let width = width.ok_or_else(|| source.error("no row holds a number"))?;
    let (columns, goals) = marked(&headings, with_variables);
    if goals.is_empty() {
        let states_names = headings.len() == width;
        return Ok(Sets {
            goals: match states_names {
                true => headings.into_iter().map(Goal::minimize).collect(),
                false => Goal::numbered(&vec![Sense::Minimize; width]),
            },
            states_senses: false,
            states_names,
            sets,
        });
    } else if headings.len() != width {
        let cause = format!("there are {} headings for {width} columns", headings.len());
        return Err(source.error_at(headings[0], cause));
    }
    for point in sets.iter_mut().flatten() {
        *point = columns.iter().map(|&column| point[column]).collect();
    }
    Ok(Sets {
        goals,
        states_senses: true,
        states_names: true,
        sets,
    })
}

fn from_json(source: &Source, with_variables: bool) -> Result<Sets, Error> {
    #[derive(Deserialize)]
    struct Document {
        #[serde(default)]
        variables: Vec<String>,
        objectives: Vec<String>,
        solutions: Vec<Solution>,
    }
    #[derive(Deserialize)]
    struct Solution {
        #[serde(default)]
        costs: Vec<Option<f64>>,
        cost: Option<f64>,
        #[serde(default)]
        solution: serde_json::Value,
        feasible: Option<bool>,
    }
    let document: Document = serde_json::from_str(&source.text).map_err(|at| source.error(at))?;
    let named = |name: &String| goal(name).unwrap_or_else(|| Goal::minimize(name));
    let variables = document
        .variables
        .iter()
        .filter(|_| with_variables)
        .map(Goal::minimize);
    let goals: Vec<_> = variables
        .chain(document.objectives.iter().map(named))
        .collect();
    let mut points = Vec::new();
    for (number, solution) in (1..).zip(document.solutions) {
        let costs = solution.costs.into_iter().flatten().chain(solution.cost);
        let variables = solution.solution.as_array().filter(|_| with_variables);
        let variables = variables
            .into_iter()
            .flatten()
            .filter_map(|value| value.as_f64());
        let point: Vec<_> = variables.chain(costs).collect();
        if solution.feasible == Some(false) {
            continue;
        } else if point.len() != goals.len() {
            let count = goals.len();
            return Err(source.error(format!("solution {number} does not have {count} values")));
        }
        points.push(point);
    }
    Ok(Sets {
        goals,
        states_senses: true,
        states_names: true,
        sets: vec![points],
    })
}
