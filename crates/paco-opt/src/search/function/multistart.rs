//! Local searches by [SQP](super::gradient), one after another, beside another method. They get a
//! share of the evaluations that shrinks while the function proves too rough for them.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::gradient::{self, Sqp};
use super::sampling::Wheel;
use super::{Points, Sample};
use crate::search::Random;

/// The share halves with each search in a row that does not converge, this many times at most.
const MOST_HALVINGS: i32 = 6;
/// The chance that a hop changes one more variable.
const FURTHER_VARIABLE: f64 = 0.3;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Multistart {
    search: Option<Box<Sqp>>,
    /// The evaluations that they are owed.
    credit: f64,
    /// The searches in a row that did not converge.
    failures: i32,
    has_converged: bool,
}

impl Multistart {
    pub fn fits(&self, space: &Points) -> bool {
        self.search.iter().all(|search| search.fits(space))
    }

    /// The search under way. It runs to its end before the other method goes on.
    pub fn search(&self) -> Option<&Sqp> {
        self.search.as_deref()
    }

    /// Whether a search is possible, and the last few have not all failed to converge.
    pub fn is_hopeful(&self, space: &Points) -> bool {
        self.failures < MOST_HALVINGS && gradient::is_applicable(space)
    }

    /// Whether any search has converged.
    pub fn has_converged(&self) -> bool {
        self.has_converged
    }

    /// Whether it is time for another search.
    pub fn is_due(&self) -> bool {
        self.search.is_none() && self.credit > 0.0
    }

    /// Starts a search, if the function allows one.
    pub fn start(&mut self, space: &Points, point: &[f64], reach: f64) {
        self.search = gradient::is_applicable(space).then(|| Sqp::new(space, point.into(), reach));
    }

    /// Counts evaluations of the other method, each of which is worth `share` of their own.
    pub fn earn(&mut self, space: &Points, evaluations: usize, share: f64) {
        if gradient::is_applicable(space) {
            self.credit += evaluations as f64 * share * 0.5_f64.powi(self.failures);
        }
    }

    /// The points that the search wants.
    pub fn ants(&self) -> usize {
        self.search.as_ref().map_or(1, |search| search.ants())
    }

    pub fn ask(&self, space: &Points, count: usize) -> Vec<Vec<f64>> {
        (self.search.as_ref()).map_or(Vec::new(), |search| search.ask(space, count))
    }

    /// Gives the search its results, and hands it over once it has ended.
    pub fn tell(
        &mut self,
        space: &Points,
        ants: &[Sample],
        rival: Option<f64>,
    ) -> Option<Box<Sqp>> {
        self.credit -= ants.len() as f64;
        self.search.as_mut()?.tell(space, ants, rival);
        let search = self.search.take_if(|search| search.is_done())?;
        self.has_converged |= search.is_converged();
        self.failures = match search.is_converged() {
            true => 0,
            false => (self.failures + 1).min(MOST_HALVINGS),
        };
        Some(search)
    }
}

/// Basin hopping: one of the `members`, which come best first, with a variable or a few changed.
/// Each goes anywhere, or as far along its range as another, since variables are often of one kind.
pub(super) fn hop(space: &Points, members: &[Sample], random: &mut Random) -> Vec<f64> {
    let (variables, from) = (space.variables(), &by_rank(members, random).solution);
    let mut point = from.clone();
    loop {
        let [mut index, other] = [(); 2].map(|()| random.random_range(0..point.len()));
        // The search that follows will move the real variables.
        if space.function().equalities() > 0 && variables[other].is_integer {
            index = other;
        }
        let share = match index != other && random.random() {
            true => variables[other].share(from[other]),
            false => random.random(),
        };
        point[index] = variables[index].at(share);
        // Under an equality, nothing else takes short steps of an integer that it involves.
        if variables[index].is_integer && space.function().equalities() > 0 {
            let step = point[index] - from[index];
            let shorter = libm::pow(step.abs().max(1.0), random.random::<f64>().powi(2));
            point[index] = variables[index].nearest(from[index] + shorter.copysign(step));
        }
        if !random.random_bool(FURTHER_VARIABLE) {
            return point;
        }
    }
}

/// One of the `members`, with a chance that falls with the square of its rank.
pub(super) fn by_rank<'a>(members: &'a [Sample], random: &mut Random) -> &'a Sample {
    let ranks = 1..=members.len();
    &members[Wheel::new(ranks.map(|rank| 1.0 / (rank * rank) as f64)).spin(random)]
}
