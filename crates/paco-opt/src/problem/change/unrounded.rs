//! The user's own numbers in a changing tour with real lengths.

use std::collections::BTreeMap;

use super::{Change, Label};
use crate::problem::tsp::Unrounded;
use crate::problem::{Error, Point, Tsp};

/// The points and lengths that changes have given, by their labels.
#[derive(Clone, Debug, Default)]
pub(super) struct Given {
    points: BTreeMap<Label, Point>,
    lengths: BTreeMap<(Label, Label), f64>,
}

impl Given {
    /// Notes a change that was made to `original`, after which there are `last` labels. Numbers
    /// that `given` lacks are those of the change itself.
    pub fn note(&mut self, original: &Tsp, change: &Change, given: &[f64], last: Label) {
        let Some(scale) = original.scale() else {
            return;
        };
        let (origin, factor) = original.frame();
        let own = |index: usize, held: f64| given.get(index).copied().unwrap_or(held);
        let point = |at: &Point| [0, 1, 2].map(|axis| own(axis, at[axis] / factor + origin[axis]));
        let length = |index: usize, held: i64| own(index, held as f64 / scale);
        match change {
            Change::AddPoint(at) => {
                self.points.insert(last, point(at));
            }
            Change::Move { city, to } => {
                self.points.insert(*city, point(to));
            }
            &Change::SetCost { from, to, value } => {
                self.lengths.insert((from, to), length(0, value));
                if original.is_symmetric() {
                    self.lengths.insert((to, from), length(0, value));
                }
            }
            Change::AddCity(border) => {
                let (column, skipped) = match &border.column {
                    Some(column) => (column, border.row.len()),
                    None => (&border.row, 0),
                };
                for (index, other) in (1..last).enumerate() {
                    let row = length(index, border.row[index]);
                    let column = length(skipped + index, column[index]);
                    (self.lengths).extend([((last, other), row), ((other, last), column)]);
                }
            }
            _ => {}
        }
    }

    /// Gives `tsp`, which has the cities with these labels, the user's own numbers.
    pub fn restore(&self, tsp: Tsp, original: &Tsp, labels: &[Label]) -> Result<Tsp, Error> {
        let Some(scale) = original.scale() else {
            return Ok(tsp);
        };
        let length = |from: Label, to: Label| match self.lengths.get(&(from, to)) {
            Some(&length) => length,
            None if from == to => 0.0,
            None => original.given_length(from as usize - 1, to as usize - 1),
        };
        let unrounded = match original.unrounded() {
            Some(Unrounded::Points { points, origin, .. }) => {
                let point = |label: &Label| {
                    let given = self.points.get(label).copied();
                    given.unwrap_or_else(|| points[*label as usize - 1])
                };
                let edit = |(from, to): (u32, u32)| {
                    let length = length(labels[from as usize], labels[to as usize]);
                    ((from, to), length)
                };
                Unrounded::Points {
                    points: labels.iter().map(point).collect(),
                    origin: *origin,
                    edits: tsp.edited_edges().map(edit).collect(),
                }
            }
            _ => {
                let row = |&from| labels.iter().map(move |&to| length(from, to));
                Unrounded::Matrix(labels.iter().flat_map(row).collect())
            }
        };
        // The user knows a city by its label.
        let labelled = |city: u32| labels[city as usize] - 1;
        tsp.rounded_from(unrounded, scale)
            .map_err(|error| match error {
                Error::Outlier { city } => Error::Outlier {
                    city: labelled(city),
                },
                Error::Imprecise { from, to } => Error::Imprecise {
                    from: labelled(from),
                    to: labelled(to),
                },
                error => error,
            })
    }
}
