//! The memory of the classic algorithms: a lasting pheromone map, and a rule that updates it.

use std::sync::Arc;

use super::{Graded, Graph, Permutations, Quality, Trails};
use crate::search::{Context, Memory, Random, State, best_of};

/// What a rule learns from.
pub struct Feedback<'a> {
    /// The iteration's solutions; at least one.
    pub ants: &'a [Graded],
    /// The best of them.
    pub winner: &'a Graded,
    /// The best so far, which may be the winner.
    pub best: &'a Graded,
    /// The papers' `1 / L`.
    pub quality: Quality,
    /// A stream for the rule alone.
    pub random: Random,
}

/// A pheromone update rule.
pub trait Rule: Send + 'static {
    /// The level at which every component starts, in the units of [`Quality`].
    fn initial(&self, graph: &Graph) -> f32;

    /// Evaporates and deposits.
    fn update(&mut self, trails: &mut Trails, feedback: Feedback);

    /// Whatever it carries from one iteration to the next.
    fn save(&self) -> State {
        State::default()
    }

    /// Returns to a saved state; `None` if that is not one of its own.
    fn restore(&mut self, _state: &State) -> Option<()> {
        Some(())
    }
}

/// A pheromone map, its rule, and the best solution so far.
pub struct Pheromone<R> {
    /// The map.
    pub trails: Trails,
    /// The rule.
    pub rule: R,
    pub(super) quality: Quality,
    best: Option<Graded>,
}

impl<R: Rule> Pheromone<R> {
    /// A map at the rule's initial level.
    pub fn new(graph: Arc<Graph>, quality: Quality, rule: R) -> Self {
        let level = rule.initial(&graph);
        Self {
            trails: Trails::new(graph, level),
            rule,
            quality,
            best: None,
        }
    }

    /// The best solution so far, whoever built it.
    pub fn best(&self) -> Option<&Graded> {
        self.best.as_ref()
    }
}

impl<R: Rule> Memory<Permutations> for Pheromone<R> {
    fn update(&mut self, context: &Context<Permutations>, ants: &[Graded]) {
        let Some(winner) = best_of(ants) else { return };
        winner.breaks(&mut self.best);
        let best = self.best.as_ref().unwrap_or(winner);
        let feedback = Feedback {
            ants,
            winner,
            best,
            quality: self.quality,
            random: context.random(0),
        };
        self.rule.update(&mut self.trails, feedback);
    }

    fn members(&self) -> Vec<&Graded> {
        self.best.iter().collect()
    }

    /// A map can hold solutions only as pheromone, so they count as an iteration of their own.
    fn inject(&mut self, context: &Context<Permutations>, members: &[Graded]) {
        self.update(context, members);
    }

    fn save(&self) -> State {
        State::of(&(self.trails.save(), self.rule.save(), &self.best))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let (trails, rule): (State, State);
        (trails, rule, self.best) = state.get()?;
        self.trails.restore(&trails)?;
        self.rule.restore(&rule)
    }
}
