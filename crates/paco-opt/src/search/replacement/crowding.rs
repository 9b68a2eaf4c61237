//! Restricted tournament selection, which keeps niches apart (Angus 5.4.3, Algorithm 5).

use rand::seq::index::sample;

use crate::search::{Member, Random, Replacement, Space};

/// The newcomer replaces the most similar member of a random window, if it beats that member.
#[derive(Debug)]
pub struct Crowding {
    /// The window's share of the population. It holds at least one member.
    pub window: f64,
}

impl Crowding {
    /// Of a random window on `size` members, the one that is least far `away`.
    pub fn closest(
        &self,
        size: usize,
        random: &mut Random,
        away: impl Fn(usize) -> f64,
    ) -> Option<usize> {
        let window = ((self.window * size as f64).round() as usize).max(1);
        let away = |index: usize| (away(index), index);
        let closer = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0);
        let (_, closest) = if window >= size {
            (0..size).map(away).min_by(closer)
        } else {
            sample(random, size, window).iter().map(away).min_by(closer)
        }?;
        Some(closest)
    }
}

impl<P: Space> Replacement<P> for Crowding {
    fn leaver(
        &self,
        space: &P,
        members: &[Member<P>],
        new: &Member<P>,
        random: &mut Random,
    ) -> Option<usize> {
        let away = |index: usize| space.difference(&new.solution, &members[index].solution);
        let closest = self.closest(members.len(), random, away)?;
        new.beats(&members[closest]).then_some(closest)
    }
}
