//! A front has no one best cost, so its history and its stagnation follow how far it advances.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Fronted, fingerprint, keep};
use crate::measure::{extents, thin, weakly_dominates};
use crate::problem::function::Values;
use crate::run::Cost;
use crate::search::{Algorithm, Context, Member, State};

/// A smaller step, as a share of the front's range, is no advance.
const LEAST_STEP: f64 = 0.005;
/// With more marks than this, half are dropped and the least step doubles. So every run stagnates
/// in the end, even on a front of many dimensions.
const MOST_MARKS: usize = 400;

/// An algorithm that reports when its front advances: when a feasible solution is better, in some
/// objective, than each one that advanced it before, by half a per cent of their range.
pub struct Watched<P: Fronted> {
    algorithm: Box<dyn Algorithm<P>>,
    marks: Marks,
    /// Whether it finds members besides its ants.
    finds_more: bool,
    advance: Option<f64>,
}

debug_fields!(Watched<P> { advance } for P: Fronted);

#[derive(Serialize, Deserialize)]
struct Marks {
    points: Vec<Values>,
    least_step: f64,
}

impl<P: Fronted> Watched<P> {
    /// The same algorithm, watched.
    pub fn boxed(algorithm: Box<dyn Algorithm<P>>) -> Box<dyn Algorithm<P>> {
        Self::around(algorithm, false)
    }

    /// The same for one that finds members besides its ants.
    pub(crate) fn by_members(algorithm: Box<dyn Algorithm<P>>) -> Box<dyn Algorithm<P>> {
        Self::around(algorithm, true)
    }

    fn around(algorithm: Box<dyn Algorithm<P>>, finds_more: bool) -> Box<dyn Algorithm<P>> {
        Box::new(Self {
            algorithm,
            finds_more,
            marks: Marks {
                points: Vec::new(),
                least_step: LEAST_STEP,
            },
            advance: None,
        })
    }
}

impl Marks {
    /// The largest step that one of `ants` takes, at most 1.
    fn note<'a, P: Fronted>(
        &mut self,
        ants: impl IntoIterator<Item = &'a Member<P>>,
    ) -> Option<f64> {
        let scale = |(low, high): (f64, f64)| (1.0 / (high - low)).min(f64::MAX);
        let mut scales: Values = extents(&self.points).into_iter().map(scale).collect();
        let mut largest = None;
        for ant in ants.into_iter().filter(|ant| ant.score.is_feasible()) {
            let costs = &ant.score.costs[..];
            scales.resize(costs.len(), f64::MAX);
            let lead = |mark: &Values| {
                let gains = mark.iter().zip(costs).zip(&scales);
                let gains = gains.map(|((mark, cost), scale)| (mark - cost) * scale);
                gains.fold(0.0, |most, gain| if gain > most { gain } else { most })
            };
            let shorter = |step: f64, lead: f64| (lead > self.least_step).then(|| step.min(lead));
            if let Some(step) = self.points.iter().map(lead).try_fold(1.0, shorter) {
                self.points.retain(|mark| !weakly_dominates(costs, mark));
                self.points.push(costs.into());
                largest = Some(step.max(largest.unwrap_or(0.0)));
            }
        }
        if self.points.len() > MOST_MARKS {
            let kept = thin(&self.points, MOST_MARKS / 2);
            keep(&mut self.points, &kept);
            self.least_step *= 2.0;
        }
        largest
    }
}

impl<P: Fronted> Algorithm<P> for Watched<P> {
    fn ants(&self) -> usize {
        self.algorithm.ants()
    }

    fn ask(&mut self, context: &Context<P>, count: usize) -> Vec<P::Solution> {
        self.algorithm.ask(context, count)
    }

    fn tell(&mut self, context: &Context<P>, ants: &[Member<P>]) {
        if !self.finds_more {
            self.algorithm.tell(context, ants);
            self.advance = self.marks.note(ants);
            return;
        }
        let old: HashSet<_> = self.members().into_iter().map(fingerprint).collect();
        self.algorithm.tell(context, ants);
        let members = self.algorithm.members().into_iter();
        self.advance = (self.marks).note(members.filter(|at| !old.contains(&fingerprint(at))));
    }

    fn advance(&self) -> Option<Cost> {
        self.advance.map(Cost::Real)
    }

    fn adapted(&self) -> Vec<f64> {
        self.algorithm.adapted()
    }

    fn members(&self) -> Vec<&Member<P>> {
        self.algorithm.members()
    }

    fn inject(&mut self, context: &Context<P>, members: &[Member<P>]) {
        self.algorithm.inject(context, members);
        self.marks.note(members);
    }

    fn save(&self) -> State {
        State::of(&(self.algorithm.save(), &self.marks))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let algorithm: State;
        (algorithm, self.marks) = state.get()?;
        self.algorithm.restore(&algorithm)
    }
}
