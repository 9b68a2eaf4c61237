//! Crowding replacement for several objectives (Angus, Algorithms 11 and 13).

use super::Fronted;
use crate::measure::{squared_distance, strongly_dominates};
use crate::search::replacement::Crowding;
use crate::search::{Member, Parameters, Random, Replacement};

/// Where two solutions are compared to find the closest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closeness {
    /// By the distance between their objectives.
    Objectives,
    /// By the space's own difference.
    Solutions,
}

/// The newcomer replaces the closest member of a random window, if it is better in every objective.
#[derive(Debug)]
pub struct FrontCrowding {
    /// The window.
    pub crowding: Crowding,
    /// What is close.
    pub closeness: Closeness,
}

impl FrontCrowding {
    /// The parameters `window` and `closeness`.
    pub fn chosen(parameters: &mut Parameters, window: f64) -> Self {
        let about = "the share of the population that a newcomer is compared with";
        let window = parameters.real("window", window, 0.0..=1.0, about);
        let kinds = [
            ("objectives", Closeness::Objectives),
            ("solutions", Closeness::Solutions),
        ];
        let about = "where crowding looks for the closest member";
        Self {
            crowding: Crowding { window },
            closeness: parameters.choice("closeness", "objectives", kinds, about),
        }
    }
}

impl<P: Fronted> Replacement<P> for FrontCrowding {
    fn leaver(
        &self,
        space: &P,
        members: &[Member<P>],
        new: &Member<P>,
        random: &mut Random,
    ) -> Option<usize> {
        let away = |index: usize| match self.closeness {
            Closeness::Objectives => {
                squared_distance(&new.score.costs, &members[index].score.costs)
            }
            Closeness::Solutions => space.difference(&new.solution, &members[index].solution),
        };
        let closest = self.crowding.closest(members.len(), random, away)?;
        let (new, old) = (&new.score, &members[closest].score);
        let is_better = new.violation < old.violation
            || new.violation == old.violation && strongly_dominates(&new.costs, &old.costs);
        is_better.then_some(closest)
    }
}
