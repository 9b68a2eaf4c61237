//! An engine behind one of its buses, in the simulator and in a Verilog simulator at once.
//!
//! To add a bus, write its [`Manager`] and give it a line in [`Front::of`].

mod axi;
mod front;
mod native;
mod pins;
mod uart;
mod wishbone;

use super::coverage::Group;
use super::lockstep::Lockstep;
use crate::cosim::{self, Tool};
use crate::host::{Device, Error, Watcher};
use crate::job::hardware::Core;
use crate::protocol::Transfer;
use crate::rule::Build;
use front::Front;
pub(crate) use front::core_of;
use paco_rtl::sim::{Probe, Simulator};
pub(crate) use pins::Pins;

/// Turns transfers into the signals of one bus.
pub(crate) trait Manager {
    /// Puts the bus at rest, as it must be when a reset ends.
    fn rest(&mut self, pins: &mut Pins) -> Result<(), Error>;

    /// Makes a whole access, and gives the word that came back unless it was refused.
    fn access(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<Option<u32>, Error>;

    /// Only offers an access, which a reset will cut short.
    fn begin(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<(), Error>;

    /// What can happen on this bus beside plain accesses, as the manager notes it in the tally.
    fn corners(&self) -> Vec<&'static str>;

    /// Makes those happen, on an idle engine whose `SEED` it may change. A slow bus leaves out
    /// what does not fit into an `allowance` of cycles.
    fn exercise(&mut self, pins: &mut Pins, allowance: u64) -> Result<(), Error>;
}

/// A device whose every cycle is compared, and whose every access is counted.
pub(crate) struct Bench {
    pub pins: Pins,
    pub build: Build,
    manager: Box<dyn Manager>,
    busy: Probe,
}

impl Bench {
    /// Starts both simulators, before cycle 0. A [`reset`](Self::reset) must come next.
    pub fn start(tool: Tool, core: &Core, options: &cosim::Options) -> Result<Self, Error> {
        let front = Front::of(core)?;
        let mut simulator = Simulator::new(&front.design).map_err(Error::device)?;
        let busy = simulator.find("shell.control.busy_q");
        let busy = busy.or_else(|_| simulator.find("engine.shell.control.busy_q"));
        let wrapper = front.wrapper.as_ref();
        let lockstep = Lockstep::wrapped(tool, &front.design, wrapper, options, &mut simulator)?;
        let mut pins = Pins::new(simulator, lockstep);
        for corner in front.manager.corners() {
            pins.tally.want(Group::Bus, corner);
        }
        Ok(Self {
            pins,
            build: core.build,
            manager: front.manager,
            busy: busy.map_err(Error::device)?,
        })
    }

    pub fn is_busy(&mut self) -> bool {
        self.pins.simulator.peek(self.busy) == 1
    }

    pub fn cycle(&self) -> u64 {
        self.pins.simulator.cycle()
    }

    /// Raises the reset for one cycle.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.manager.rest(&mut self.pins)?;
        self.pins.simulator.set_reset(true);
        self.pins.run(1)?;
        self.pins.simulator.set_reset(false);
        Ok(())
    }

    /// Resets the engine so many cycles into an access.
    pub fn interrupt(&mut self, transfer: Transfer, cycles: u64) -> Result<(), Error> {
        self.manager.begin(&mut self.pins, transfer)?;
        self.pins.run(cycles)?;
        // The manager sees the reset at the same edge, so its request still stands in that cycle.
        self.pins.simulator.set_reset(true);
        self.pins.run(1)?;
        self.reset()
    }

    /// Makes an access, and gives the word that came back unless it was refused.
    pub fn access(&mut self, transfer: Transfer) -> Result<Option<u32>, Error> {
        let was_busy = self.is_busy();
        let answer = self.manager.access(&mut self.pins, transfer)?;
        (self.pins.tally).note_access(&self.build, transfer, was_busy, answer);
        Ok(answer)
    }

    /// Runs until the engine is idle, but for `cycles` at most, and says whether it is.
    pub fn finish(&mut self, cycles: u64) -> Result<bool, Error> {
        let end = self.cycle().saturating_add(cycles);
        while self.is_busy() && self.cycle() < end {
            let stride = (end - self.cycle()).min(Lockstep::PACE);
            let Pins {
                simulator,
                lockstep,
                ..
            } = &mut self.pins;
            simulator.run_until(self.busy, 0, stride);
            lockstep.follow(simulator)?;
        }
        Ok(!self.is_busy())
    }

    /// Does what only this bus can do.
    pub fn exercise_bus(&mut self, allowance: u64) -> Result<(), Error> {
        self.manager.exercise(&mut self.pins, allowance)
    }

    /// Compares the cycles that are left. After a difference, this is what reports it.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        Ok(self.pins.lockstep.catch_up(&mut self.pins.simulator)?)
    }
}

impl Device for Bench {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let mut values = Vec::new();
        for &transfer in batch {
            let value = self.access(transfer)?.ok_or(Error::Refused(transfer))?;
            values.extend(transfer.value().is_none().then_some(value));
        }
        Ok(values)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        let moment = Lockstep::PACE / u64::from(self.build.lanes);
        self.finish(cycles.min(moment)).map(drop)
    }

    fn try_reset(&mut self) -> Result<bool, Error> {
        self.reset().map(|()| true)
    }
}
