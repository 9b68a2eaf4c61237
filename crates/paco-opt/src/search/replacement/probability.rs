//! Worse members are likelier to leave (Angus 4.3.1).
//!
//! The thesis gives no formula. A solution's weight here is its rank, 1 plus the number that beat
//! it, which needs no scale of costs.

use crate::search::{Member, Random, Replacement, Space, roulette};

/// A member leaves, drawn by rank, and the newcomer always enters.
#[derive(Debug)]
pub struct Probability;

/// The newcomer enters first, and so may be the one that is drawn to leave.
#[derive(Debug)]
pub struct AgeProbability;

impl<P: Space> Replacement<P> for Probability {
    fn leaver(
        &self,
        _: &P,
        members: &[Member<P>],
        _: &Member<P>,
        random: &mut Random,
    ) -> Option<usize> {
        draw(members.iter(), random)
    }
}

impl<P: Space> Replacement<P> for AgeProbability {
    fn leaver(
        &self,
        _: &P,
        members: &[Member<P>],
        new: &Member<P>,
        random: &mut Random,
    ) -> Option<usize> {
        draw(members.iter().chain([new]), random).filter(|&index| index < members.len())
    }
}

fn draw<'a, P: Space>(
    all: impl Iterator<Item = &'a Member<P>> + Clone,
    random: &mut Random,
) -> Option<usize> {
    let rank = |member| 1.0 + all.clone().filter(|other| other.beats(member)).count() as f64;
    let ranks: Vec<_> = all.clone().map(rank).collect();
    roulette(ranks.into_iter(), random)
}
