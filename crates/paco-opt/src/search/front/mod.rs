//! Parts for several objectives, for any space whose scores are an [`Outcome`].
//!
//! | part | job |
//! | --- | --- |
//! | [`ranks`], [`front`] | dominance under constraints |
//! | [`Archive`] | a memory of the non-dominated solutions |
//! | [`Survivors`] | a memory of the best of parents and children, by a [`Selection`] |
//! | [`FrontCrowding`] | crowding replacement by strong dominance |
//! | [`Watched`] | tells the driver when a front advances |

mod archive;
mod crowding;
mod outliers;
mod survivors;
mod watched;

pub use archive::Archive;
pub use crowding::{Closeness, FrontCrowding};
pub use survivors::{Selection, Survivors};
pub use watched::Watched;

use twox_hash::XxHash64;

use super::{Member, Space};
use crate::measure;
use crate::problem::function::Outcome;

/// A space with several objectives, and perhaps constraints.
pub trait Fronted: Space<Score = Outcome> {}

impl<P: Space<Score = Outcome>> Fronted for P {}

/// Each member's objectives.
pub fn costs<'a, P: Fronted>(members: impl IntoIterator<Item = &'a Member<P>>) -> Vec<&'a [f64]> {
    let members = members.into_iter();
    members.map(|member| &member.score.costs[..]).collect()
}

/// Each member's rank from 0: by violation, and among equal violations by dominance.
pub fn ranks<P: Fronted>(members: &[&Member<P>]) -> Vec<usize> {
    let violation = |index: usize| members[index].score.violation;
    let mut order: Vec<_> = (0..members.len()).collect();
    order.sort_by(|&a, &b| violation(a).total_cmp(&violation(b)));
    let (mut ranks, mut next) = (vec![0; members.len()], 0);
    for group in order.chunk_by(|&a, &b| violation(a) == violation(b)) {
        let first = next;
        let within = measure::ranks(&costs(group.iter().map(|&index| members[index])));
        for (&index, rank) in group.iter().zip(within) {
            ranks[index] = first + rank;
            next = next.max(first + rank + 1);
        }
    }
    ranks
}

/// The feasible members that none dominates, by rising first cost; of equal costs, the first.
pub fn front<'a, P: Fronted>(
    members: impl IntoIterator<Item = &'a Member<P>>,
) -> Vec<&'a Member<P>> {
    let members = members.into_iter();
    let feasible: Vec<_> = members.filter(|at| at.score.is_feasible()).collect();
    let front = measure::non_dominated(&costs(feasible.iter().copied()));
    front.into_iter().map(|index| feasible[index]).collect()
}

/// A hash of a member's outcome, which tells it from the others of an [`Archive`].
pub(crate) fn fingerprint<P: Fronted>(member: &Member<P>) -> u64 {
    let hash = |seed, cost: &f64| XxHash64::oneshot(seed, &cost.to_le_bytes());
    let score = &member.score;
    score.costs.iter().fold(score.violation.to_bits(), hash)
}

/// Whether `a` is at least as good as `b` in every way.
#[inline]
fn covers(a: &Outcome, b: &Outcome) -> bool {
    a.violation < b.violation
        || a.violation == b.violation && measure::weakly_dominates(&a.costs, &b.costs)
}

/// Keeps the items at these rising indices.
fn keep<T>(items: &mut Vec<T>, indices: &[usize]) {
    let (mut wanted, mut index) = (indices.iter().peekable(), 0..);
    items.retain(|_| wanted.next_if_eq(&&index.next().unwrap_or(0)).is_some());
}

#[cfg(test)]
mod tests;
