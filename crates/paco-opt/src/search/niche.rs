//! Niches: fitness sharing (Angus 5.3.2), and the best solution of each niche.

use super::{Member, Space, Threads, best_of};

/// The sharing function (Angus, equation 5.3.3).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sharing {
    /// Solutions this far apart or more share nothing.
    pub radius: f64,
    /// The shape of the function within the radius; 1 is a straight line.
    pub power: f64,
}

impl Sharing {
    /// Each of `size` solutions' niche count, at least 1, by which its quality is divided.
    /// `difference` may measure solutions or their scores.
    /// Once the `threads` must stop, the remaining pairs share nothing.
    pub fn counts(
        &self,
        threads: &Threads,
        size: usize,
        difference: impl Fn(usize, usize) -> f64,
    ) -> Vec<f64> {
        let mut counts = vec![1.0; size];
        for a in (0..size).take_while(|&a| a < 32 || !threads.must_stop()) {
            for b in 0..a {
                let share = difference(a, b) / self.radius;
                if share < 1.0 {
                    let share = 1.0 - libm::pow(share, self.power);
                    counts[a] += share;
                    counts[b] += share;
                }
            }
        }
        counts
    }
}

/// The members that have no better one within `radius`, each once, best first.
pub fn peaks<'a, P: Space>(
    space: &P,
    members: &[&'a Member<P>],
    radius: f64,
) -> Vec<&'a Member<P>> {
    let is_peak = |&(index, member): &(usize, &&Member<P>)| {
        let away = |other: &Member<P>| space.difference(&member.solution, &other.solution);
        let is_overlooked = members
            .iter()
            .any(|other| other.beats(member) && away(other) <= radius);
        !is_overlooked && members[..index].iter().all(|earlier| away(earlier) > 0.0)
    };
    let mut left: Vec<_> = members
        .iter()
        .enumerate()
        .filter(is_peak)
        .map(|(_, &peak)| peak)
        .collect();
    // Scores may be only partly ordered, which a sort does not allow.
    let mut peaks = Vec::new();
    while let Some(best) = best_of(left.iter().copied()) {
        left.retain(|&other| !std::ptr::eq(other, best));
        peaks.push(best);
    }
    peaks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tests::{Line, member};

    #[test]
    fn twins_halve_their_quality_and_a_loner_keeps_its_own() {
        let places = [0.0_f64, 0.0, 10.0, 20.0, 21.0];
        let sharing = Sharing {
            radius: 2.0,
            power: 2.0,
        };
        let counts = sharing.counts(Threads::ONE, 5, |a, b| (places[a] - places[b]).abs());
        assert_eq!(counts, [2.0, 2.0, 1.0, 1.75, 1.75]);
    }

    #[test]
    fn a_peak_has_no_better_neighbour() {
        let members = [(0.0, 3.0), (0.5, 4.0), (5.0, 1.0), (0.0, 3.0), (5.5, 1.0)]
            .map(|(at, cost)| member(at, cost));
        let peaks = peaks(&Line, &members.each_ref(), 1.0);
        assert_eq!(
            peaks.iter().map(|peak| peak.solution).collect::<Vec<_>>(),
            [5.0, 5.5, 0.0]
        );
    }
}
