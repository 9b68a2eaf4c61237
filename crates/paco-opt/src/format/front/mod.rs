//! Fronts: reading sets of points for the indicators, and writing solutions with their costs.

mod sets;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

use serde::Deserialize;

use super::source::{Source, quoted};
use super::table::headings::words;
use super::{Error, TableOptions, table};
use crate::problem::function::{Goal, Sense};
pub use sets::Sets;
pub(super) use sets::{SORTING, goal, heading, marked};
pub use write::{Entry, Front};

impl Sets {
    /// Reads a front that we wrote as CSV or JSON, a plain table, or columns of numbers in which
    /// a blank line or a remark begins a new set, as moocore has them.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_all_with(&[path], &[])
    }

    /// Reads optima in the same formats. Each point is its variables and then its one objective,
    /// which in a plain table is the last column; there is a goal for each, to minimise a variable.
    pub fn read_optima(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_optima_with(path, &[])
    }

    /// Reads optima from these `columns`, by heading or by number from 1, with the objective last.
    pub fn read_optima_with(path: impl AsRef<Path>, columns: &[String]) -> Result<Self, Error> {
        Self::from_source(&Source::read(path.as_ref())?, true, columns)
    }

    /// Reads several files, which must have the same objectives. Those of a file that states no
    /// senses take the others'.
    pub fn read_all(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        Self::read_all_with(paths, &[])
    }

    /// Reads several files whose objectives are these `columns`, by heading or by number from 1.
    /// Without any, the files must show which they are.
    pub fn read_all_with(paths: &[impl AsRef<Path>], columns: &[String]) -> Result<Self, Error> {
        let first = Source::read(paths.first().map_or(Path::new("-"), AsRef::as_ref))?;
        let mut all = Self::from_source(&first, false, columns)?;
        for path in paths.iter().skip(1) {
            let more = all.aligned(path.as_ref(), columns)?;
            all.sets.extend(more.sets);
            all.labels.extend(more.labels);
        }
        Ok(all)
    }

    /// The sets of another file with the same objectives, such as a reference set. If they have
    /// the same names in another order, they are put in ours.
    pub fn read_alike(&mut self, path: impl AsRef<Path>) -> Result<Vec<Vec<Vec<f64>>>, Error> {
        self.read_alike_with(path, &[])
    }

    /// Reads as [`Sets::read_alike`] does, with the objectives in these `columns`.
    pub fn read_alike_with(
        &mut self,
        path: impl AsRef<Path>,
        columns: &[String],
    ) -> Result<Vec<Vec<Vec<f64>>>, Error> {
        Ok(self.aligned(path.as_ref(), columns)?.sets)
    }

    fn aligned(&mut self, path: &Path, columns: &[String]) -> Result<Self, Error> {
        let source = Source::read(path)?;
        let mut other = Self::from_source(&source, false, columns)?;
        let (ours, theirs) = (self.goals.len(), other.goals.len());
        if ours != theirs {
            let cause = format!("it has {theirs} objectives, and the first file has {ours}");
            let fewer = if ours < theirs { &*self } else { &other };
            let names = fewer.goals.iter().map(|goal| &goal.name);
            let choice =
                (self.states_names && other.states_names).then(|| TableOptions::with(None, names));
            return Err(source.error(cause).settled_by(choice.into_iter().collect()));
        } else if self.states_names && other.states_names && columns.is_empty() {
            let order = other.order_of(&self.goals).map_err(|stray| {
                let cause = format!("its objective {} is not where the first file has it, and the others differ; give them the same headings", quoted(stray));
                source.error(cause)
            })?;
            other.keep(&order);
        }
        let senses = |sets: &Self| sets.goals.iter().map(|goal| goal.sense).collect::<Vec<_>>();
        if self.states_senses && other.states_senses && senses(self) != senses(&other) {
            return Err(source.error("it maximises other objectives than the first file"));
        } else if other.states_senses && !self.states_senses
            || other.states_names && !self.states_names
        {
            for (own, theirs) in self.goals.iter_mut().zip(&other.goals) {
                own.name.clone_from(&theirs.name);
                if other.states_senses {
                    own.sense = theirs.sense;
                }
            }
            self.states_senses |= other.states_senses;
            self.states_names = true;
        }
        Ok(other)
    }

    /// Where each of as many other `goals` is among ours: by name if all are there, however they
    /// are spelt, and else by position. The error is a name that speaks against its position.
    fn order_of(&self, goals: &[Goal]) -> Result<Vec<usize>, &str> {
        let spelt = |goals: &[Goal]| Vec::from_iter(goals.iter().map(|goal| words(&goal.name)));
        let (ours, theirs) = (spelt(&self.goals), spelt(goals));
        let all = 0..ours.len();
        let place = |other: usize| {
            let exact = all
                .clone()
                .find(|&at| self.goals[at].name == goals[other].name);
            exact.or_else(|| {
                all.clone()
                    .find(|&at| ours[at].concat() == theirs[other].concat())
            })
        };
        let order: Vec<_> = all.clone().map_while(place).collect();
        if all.clone().all(|at| order.contains(&at)) {
            return Ok(order);
        }
        let shared = |own: usize, other: usize| {
            ours[own]
                .iter()
                .filter(|at| theirs[other].contains(at))
                .count()
        };
        let is_astray = |&own: &usize| {
            all.clone()
                .any(|other| shared(own, other) > shared(own, own))
        };
        match all.clone().find(is_astray) {
            Some(own) => Err(&self.goals[own].name),
            None => Ok(all.collect()),
        }
    }

    /// Keeps these objectives, in this order.
    fn keep(&mut self, order: &[usize]) {
        self.goals = order.iter().map(|&at| self.goals[at].clone()).collect();
        for point in self.sets.iter_mut().flatten() {
            *point = order.iter().map(|&at| point[at]).collect();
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

    fn from_source(
        source: &Source,
        with_variables: bool,
        columns: &[String],
    ) -> Result<Self, Error> {
        if !source.text.trim_start().starts_with('{') && source.extension() != "json" {
            return table::front::read(source, with_variables, columns);
        }
        let mut sets = from_json(source, with_variables)?;
        let place = |name: &String| {
            let named = sets
                .goals
                .iter()
                .position(|goal| goal.name.eq_ignore_ascii_case(name));
            let numbered = name
                .parse()
                .ok()
                .filter(|at| (1..=sets.goals.len()).contains(at));
            let place = named.or(numbered.map(|number: usize| number - 1));
            place.ok_or_else(|| source.error(format!("there is no objective {}", quoted(name))))
        };
        let order: Vec<_> = columns.iter().map(place).collect::<Result<_, _>>()?;
        if !order.is_empty() {
            sets.keep(&order);
        }
        Ok(sets)
    }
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
        labels: vec![String::new()],
    })
}
