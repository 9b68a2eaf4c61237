//! The ports of a simulated design, with a Verilog simulator that follows every cycle.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::check::coverage::Tally;
use crate::check::lockstep::Lockstep;
use crate::host::Error;
use paco_rtl::sim::Simulator;

/// Cycles after which a bus is taken to hang.
pub(super) const PATIENCE: u64 = 1000;

/// What a bus's manager works with.
pub(crate) struct Pins {
    pub simulator: Simulator,
    pub lockstep: Lockstep,
    /// The same in every check, so that a difference can be repeated.
    pub random: Xoshiro256PlusPlus,
    /// Whether a manager now and then keeps the engine waiting, and puts noise on idle wires.
    pub restless: bool,
    pub tally: Tally,
}

impl Pins {
    pub(super) fn new(simulator: Simulator, lockstep: Lockstep) -> Self {
        Self {
            simulator,
            lockstep,
            random: Xoshiro256PlusPlus::seed_from_u64(1),
            restless: false,
            tally: Tally::default(),
        }
    }

    /// Gives each input as much of its value as it has room for.
    pub(super) fn set(&mut self, inputs: &[(&str, u32)]) -> Result<(), Error> {
        inputs.iter().try_for_each(|&(name, value)| {
            let port = self.simulator.find(name).map_err(Error::device)?;
            let value = u64::from(value) & port.shape().mask();
            self.simulator.poke(port, value).map_err(Error::device)
        })
    }

    /// Gives inputs that nothing should look at random values, if the manager is restless.
    pub(super) fn scramble(&mut self, inputs: &[&str]) -> Result<(), Error> {
        for name in inputs.iter().filter(|_| self.restless).collect::<Vec<_>>() {
            let value = self.random.random();
            self.set(&[(name, value)])?;
        }
        Ok(())
    }

    pub(super) fn get(&mut self, name: &str) -> Result<u32, Error> {
        Ok(self.simulator.get(name).map_err(Error::device)? as u32)
    }

    pub(super) fn is_high(&mut self, name: &str) -> Result<bool, Error> {
        Ok(self.get(name)? != 0)
    }

    /// Whether the manager lets this cycle pass.
    pub(super) fn hesitates(&mut self) -> bool {
        self.restless && self.random.random_ratio(1, 4)
    }

    pub fn run(&mut self, cycles: u64) -> Result<(), Error> {
        self.simulator.run(cycles);
        Ok(self.lockstep.follow(&mut self.simulator)?)
    }

    /// Runs until an output is high, which must be soon.
    pub(super) fn expect(&mut self, name: &str) -> Result<(), Error> {
        let port = self.simulator.find(name).map_err(Error::device)?;
        self.simulator.run_until(port, 1, PATIENCE);
        self.is_high(name)?.then_some(()).ok_or_else(hung)
    }
}

pub(super) fn hung() -> Error {
    Error::Broken("the simulated engine's bus does not answer".into())
}
