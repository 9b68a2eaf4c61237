//! The way from the engine's numbers to those of the user's file, which a schedule may change.

use super::Explainer;
use crate::host::{Colony, Driver, Error, Limits, Simulated, StatusObserver, Work};
use crate::rule::{Instance, State};
use paco_opt::problem::{Problem, Schedule};

/// An explained engine, whose explainer learns the numbering of each instance that is loaded.
pub(crate) struct Numbered<'a> {
    pub driver: Driver<Simulated<Explainer>>,
    problem: &'a Problem,
    schedule: &'a Schedule,
    /// The instance, until it first runs. Only then is it certain which changes it has had.
    fresh: Option<Instance>,
    iteration: u32,
}

impl<'a> Numbered<'a> {
    /// `problem` is as it was before any change.
    pub fn new(
        device: Simulated<Explainer>,
        problem: &'a Problem,
        schedule: &'a Schedule,
    ) -> Result<Self, Error> {
        Ok(Self {
            driver: Driver::connect(device)?,
            problem,
            schedule,
            fresh: None,
            iteration: 0,
        })
    }
}

impl Colony for Numbered<'_> {
    fn load(&mut self, instance: &Instance, seed: u64) -> Result<(), Error> {
        (self.fresh, self.iteration) = (Some(instance.clone()), 0);
        self.driver.load(instance, seed)
    }

    fn state(&mut self) -> Result<State, Error> {
        self.driver.state()
    }

    fn state_with_best_only(&mut self) -> Result<State, Error> {
        self.driver.state_with_best_only()
    }

    fn set_state(&mut self, state: &State) -> Result<(), Error> {
        self.iteration = state.iteration;
        self.driver.set_state(state)
    }

    fn run(&mut self, limits: &Limits, observer: StatusObserver) -> Result<Work, Error> {
        if let Some(instance) = self.fresh.take() {
            let changed = (self.schedule).state_at(self.problem, self.iteration.into())?;
            let label = |own: &Vec<u32>| own.first().map_or(0, |&at| changed.labels()[at as usize]);
            self.driver.device.watcher.numbers = instance.legend().iter().map(label).collect();
        }
        self.driver.run(limits, observer)
    }

    fn take_improvements(&mut self) -> Vec<(u32, u64)> {
        self.driver.take_improvements()
    }
}
