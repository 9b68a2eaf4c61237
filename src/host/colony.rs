//! The seam between a run and whatever makes its iterations: the reference, or an engine.

use std::ops::ControlFlow;

use super::{Error, PartialRun, Work};
use crate::rule::{Instance, Reference, State};

/// Within an iteration, the reference's observer looks after ants worth this many cycles.
const ANTS_WORK: u64 = 1 << 16;

/// When [`Colony::run`] returns. They are looked at before each iteration.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Limits {
    /// When this many iterations are finished in all.
    pub iteration: u32,
    /// When the best cost, by the engine's tables, is below this; 0 for never.
    pub cost_below: u64,
    /// After this many iterations without a better solution; 0 for never.
    pub stagnation: u32,
    /// After this many cycles of this call; 0 for never. The reference has none.
    pub cycles: u64,
    /// Whether the observer should see every iteration, which takes a device more time.
    pub watch_closely: bool,
}

impl Limits {
    /// Up to `iteration`, with no other limit.
    pub fn until(iteration: u32) -> Self {
        Self {
            iteration,
            ..Self::default()
        }
    }
}

/// A look at a colony that is running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status {
    /// Finished iterations.
    pub iteration: u32,
    /// Iterations since the best solution was found.
    pub stagnation: u32,
    /// The best cost by the engine's tables.
    pub best: Option<u64>,
    /// Cycles of this call of [`Colony::run`].
    pub cycles: u64,
}

impl Status {
    /// The status of a colony that has stopped in `state`.
    pub(super) fn of(state: &State, cycles: u64) -> Self {
        Self {
            iteration: state.iteration,
            stagnation: state.stagnation,
            best: state.best.as_ref().map(|best| best.cost),
            cycles,
        }
    }
}

/// How soon an observer wants a colony to stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// At the end of the iteration.
    AfterIteration,
    /// Now. If that is within an iteration, [`Colony::run`] gives [`Error::Abandoned`].
    AtOnce,
}

/// Sees a colony now and then, and may ask it to stop.
pub type StatusObserver<'a> = &'a mut dyn FnMut(Status) -> ControlFlow<Urgency>;

/// Runs the rule. Every colony gives the same states.
pub trait Colony {
    /// Takes an instance in place of the last, with the state before iteration 0.
    fn load(&mut self, instance: &Instance, seed: u64) -> Result<(), Error>;

    /// The state after the last finished iteration.
    fn state(&mut self) -> Result<State, Error>;

    /// That state, which may lack every solution but the best. It is quicker to read from a device,
    /// and no run can go on from it.
    fn state_with_best_only(&mut self) -> Result<State, Error> {
        self.state()
    }

    /// Goes on from `state`, which must be one of the loaded instance.
    fn set_state(&mut self, state: &State) -> Result<(), Error>;

    /// Makes iterations until a limit is reached or the observer breaks.
    fn run(&mut self, limits: &Limits, observer: StatusObserver) -> Result<Work, Error>;

    /// The improvements since the last call, if the colony has seen exactly when they came: the
    /// iterations that were finished with each, and the cycles of that call of [`run`](Self::run).
    fn take_improvements(&mut self) -> Vec<(u32, u64)> {
        Vec::new()
    }

    /// Makes iterations until `iteration` are finished.
    fn run_to(&mut self, iteration: u32) -> Result<Work, Error> {
        self.run(
            &Limits::until(iteration),
            &mut |_| ControlFlow::Continue(()),
        )
    }
}

impl Colony for Reference {
    fn load(&mut self, instance: &Instance, seed: u64) -> Result<(), Error> {
        *self = Self::new(instance, seed);
        Ok(())
    }

    fn state(&mut self) -> Result<State, Error> {
        Ok(self.state.clone())
    }

    fn set_state(&mut self, state: &State) -> Result<(), Error> {
        self.instance.check_state(state)?;
        self.state = state.clone();
        Ok(())
    }

    fn run(&mut self, limits: &Limits, observer: StatusObserver) -> Result<Work, Error> {
        loop {
            let now = Status::of(&self.state, 0);
            if observer(now).is_break()
                || now.iteration >= limits.iteration
                || now.best.is_some_and(|best| best < limits.cost_below)
                || (1..=now.stagnation).contains(&limits.stagnation)
            {
                return Ok(Work::default());
            }
            // Reading the clock takes as long as a small ant.
            let stride = (ANTS_WORK / self.instance.solution_cycles()).max(1);
            let mut built = 0;
            let is_whole = self.iterate_while(|_| {
                built += 1;
                built % stride != 0 || observer(now) != ControlFlow::Break(Urgency::AtOnce)
            });
            if !is_whole {
                let (state, work) = (self.state.clone(), Work::default());
                return Err(Error::Abandoned(Some(Box::new(PartialRun { state, work }))));
            }
        }
    }
}
