//! The coarse level of a multilevel search: a colony that orders a tour's clusters, beside the one
//! that orders its cities.

use crate::local::Clusters;
use crate::search::permutation::Permutations;
use crate::search::{Algorithm, Context, Member, Objective, Space, State, best_of};

/// The level that has little to gain does one part in this many of its usual work.
const RESTING: usize = 8;

pub(super) struct Coarse {
    pub clusters: Clusters,
    space: Permutations,
    colony: Box<dyn Algorithm<Permutations>>,
    /// Its iterations that take as long as one on all the cities.
    pace: usize,
    iterations: u64,
    /// Iterations since the best order improved.
    idle: usize,
}

impl Coarse {
    pub fn new(colony: Box<dyn Algorithm<Permutations>>, pace: usize, clusters: Clusters) -> Self {
        Self {
            space: Permutations::new(clusters.coarse.clone()),
            colony,
            pace,
            iterations: 0,
            idle: 0,
            clusters,
        }
    }

    /// The places at which an ant works on all the cities. Among repeats, that gains only where
    /// it is shorter to pass a place twice.
    pub fn fine_places(&self, usual: usize) -> usize {
        match self.clusters.are_repeats {
            true => usual.div_ceil(RESTING),
            false => usual,
        }
    }

    /// Searches on, and gives the best order if it is new. The search starts from `tour`.
    pub fn advance(&mut self, context: &Context<Permutations>, tour: &[u32]) -> Option<&[u32]> {
        let Self { space, colony, .. } = self;
        let own_context = |iteration| Context {
            space: &*space,
            iteration,
            ..context.fork(0)
        };
        let scored = |solution| Member {
            score: space.score(&solution),
            solution,
        };
        if self.iterations == 0 {
            colony.inject(&own_context(0), &[scored(self.clusters.order(tour))]);
        }
        let patience = 200 + 5 * self.clusters.coarse.size();
        let steps = match self.idle > patience && !self.clusters.are_repeats {
            true => self.pace.div_ceil(RESTING),
            false => self.pace,
        };
        let mut is_new = self.iterations == 0;
        for _ in (0..steps).take_while(|&step| step == 0 || !context.must_stop()) {
            let context = own_context(self.iterations);
            let solutions = colony.ask(&context, colony.ants());
            let ants: Vec<_> = solutions.into_iter().map(scored).collect();
            let is_better =
                best_of(colony.members()).is_none_or(|best| ants.iter().any(|ant| ant.beats(best)));
            colony.tell(&context, &ants);
            self.iterations += 1;
            self.idle = if is_better { 0 } else { self.idle + 1 };
            is_new |= is_better;
        }
        let best = best_of(self.colony.members()).filter(|_| is_new)?;
        Some(&best.solution)
    }

    pub fn save(&self) -> State {
        State::of(&(self.iterations, self.idle, self.colony.save()))
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        let colony: State;
        (self.iterations, self.idle, colony) = state.get()?;
        self.colony.restore(&colony)?;
        let mut members = self.colony.members().into_iter();
        members
            .all(|member| self.space.holds(&member.solution, &member.score))
            .then_some(())
    }
}
