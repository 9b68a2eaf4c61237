//! What is kept of a run besides an algorithm's own memory: the front so far, and the values of its
//! self-adapting parameters.

use serde::de::IgnoredAny;

use super::space::GRANULARITY;
use super::{Allocated, Allocation, Allocations};
use crate::search::front::Archive;
use crate::search::{AdaptiveParameter, Algorithm, Context, Memory, Space, State};

impl AdaptiveParameter {
    /// The value at a step of its range (equation 8).
    pub fn at(&self, step: f64) -> f64 {
        self.range.0 + step / f64::from(GRANULARITY) * (self.range.1 - self.range.0)
    }
}

/// An algorithm whose members are the non-dominated solutions of its whole run.
pub(super) struct Recorded {
    pub space: Allocations,
    pub algorithm: Box<dyn Algorithm<Allocations>>,
    pub archive: Archive<Allocations>,
    pub adapted: &'static [AdaptiveParameter],
    /// Of the last iteration's ants.
    pub means: Vec<f64>,
}

impl Algorithm<Allocations> for Recorded {
    fn ants(&self) -> usize {
        self.algorithm.ants()
    }

    fn ask(&mut self, context: &Context<Allocations>, count: usize) -> Vec<Allocation> {
        self.algorithm.ask(context, count)
    }

    fn tell(&mut self, context: &Context<Allocations>, ants: &[Allocated]) {
        self.algorithm.tell(context, ants);
        self.archive.offer(ants);
        let mean = |(index, parameter): (usize, &AdaptiveParameter)| {
            let steps = ants.iter().map(|ant| f64::from(ant.solution.step(index)));
            parameter.at(steps.sum::<f64>() / ants.len() as f64)
        };
        self.means = self.adapted.iter().enumerate().map(mean).collect();
    }

    fn adapted(&self) -> Vec<f64> {
        self.means.clone()
    }

    fn members(&self) -> Vec<&Allocated> {
        self.archive.members()
    }

    fn inject(&mut self, context: &Context<Allocations>, members: &[Allocated]) {
        self.algorithm.inject(context, members);
        self.archive.offer(members);
    }

    fn save(&self) -> State {
        State::of(&[self.algorithm.save(), self.archive.save()])
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        // Release 1 kept the parameters' record here too.
        let earlier = || Some(state.get::<(_, IgnoredAny, IgnoredAny)>()?.0);
        let parts: [State; 2] = state.get().or_else(earlier)?;
        self.algorithm.restore(&parts[0])?;
        self.archive.restore(&parts[1])?;
        // The driver sees only the archive's members.
        let mut own = self.algorithm.members().into_iter();
        own.all(|at| self.space.holds(&at.solution, &at.score))
            .then_some(())
    }
}

impl Allocation {
    /// The step that it has for a parameter; the middle, if it has none.
    pub(super) fn step(&self, parameter: usize) -> u8 {
        self.steps
            .get(parameter)
            .copied()
            .unwrap_or(GRANULARITY / 2)
    }
}
