//! All that decides a problem's costs, as plain values that do not follow its layout in memory.
//!
//! Checkpoints hold hashes of these, so a change here is a change of their format.

use serde::ser::{Serialize, SerializeSeq, Serializer};

use super::antenna::{Observation, Session};
use super::function::{Function, Goal, Variable};
use super::{Point, Problem, Qap, Schedule, Tsp};

/// A list whose items are made as it is written.
struct Each<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        self.0().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

/// Whether a tour is open, or the ends of a path that has any.
#[derive(serde::Serialize)]
#[serde(untagged)]
enum Shape {
    Open(bool),
    Ends([Option<u32>; 2]),
}

impl Shape {
    fn of(tsp: &Tsp) -> Self {
        match tsp.has_ends() {
            true => Self::Ends(tsp.ends()),
            false => Self::Open(tsp.is_open()),
        }
    }
}

/// What release 1 could state, in its form, or anything else.
#[derive(serde::Serialize)]
#[serde(untagged)]
enum Form<P, F> {
    Plain(P),
    Full(F),
}

impl Problem {
    /// The canonical form that a checkpoint's identity hashes.
    pub fn canonical_form(&self) -> impl Serialize {
        match self {
            Self::Tsp(tsp) => (Some(tsp.canonical_form()), None),
            Self::Qap(qap) => (None, Some(qap.canonical_form())),
        }
    }
}

impl Tsp {
    pub(crate) fn canonical_form(&self) -> impl Serialize {
        // Adding zero makes the two zeros alike.
        let plain = |point: &Point| point.map(|value| value + 0.0);
        let space = (self.space()).map(|at| (at.metric, Each(move || at.points.iter().map(plain))));
        let edit = |(from, to)| (from, to, self.distance(from as usize, to as usize));
        let row = move |from| (0..self.size()).map(move |to| self.distance(from, to));
        let matrix = (space.is_none()).then_some(Each(move || (0..self.size()).flat_map(row)));
        (
            (space, Each(move || self.edited_edges().map(edit)), matrix),
            (self.is_symmetric(), Shape::of(self), self.scale()),
            self.fixed_edges(),
            (self.is_sparse(), Each(|| self.listed_edges())),
        )
    }
}

impl Qap {
    fn canonical_form(&self) -> impl Serialize {
        let is_plain =
            self.facilities() == self.size() && self.fixed().is_empty() && self.scale().is_none();
        let given = |matrix| Each(move || self.given_rows(matrix).flatten());
        match is_plain {
            true => Form::Plain(Each(|| {
                (0..self.size()).map(|i| (self.a_row(i), self.b_row(i)))
            })),
            false => Form::Full((given(0), given(1), self.fixed())),
        }
    }
}

impl Schedule {
    /// The canonical form that a checkpoint's identity hashes.
    pub fn canonical_form(&self) -> impl Serialize {
        Each(|| self.batches())
    }
}

impl Function {
    pub(crate) fn canonical_form(&self) -> impl Serialize {
        let plain = |at: &Variable| (at.name.clone(), at.low, at.high, at.is_integer);
        let variable = move |at: &Variable| match at.scale.is_linear() {
            true => Form::Plain(plain(at)),
            false => Form::Full((plain(at), at.scale.clone())),
        };
        let constraints = match self.equality_tolerance() {
            None => Form::Plain(self.all_constraints()),
            Some(tolerance) => Form::Full((self.constraints(), self.equalities(), tolerance)),
        };
        (
            (self.name(), self.definition(), constraints),
            Each(move || self.variables().iter().map(variable)),
            Each(|| self.goals().iter().map(Goal::to_string)),
        )
    }
}

impl Session {
    pub(crate) fn canonical_form(&self) -> impl Serialize {
        let plain = |at: &Observation| (at.time, at.ends, at.band, at.direction, at.delay);
        let observations = Each(move || self.observations().iter().map(plain));
        (observations, self.reference())
    }
}
