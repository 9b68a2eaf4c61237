//! A run as a list of transfers, for a host without Rust to repeat.

use super::{Colony, Device, Driver, Error};
use crate::protocol::Transfer;
use crate::protocol::registers::{COMMAND, STATUS, command, status};
use crate::rule::{Instance, State};

/// What a driver did on the bus of an engine that had just been reset.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replay {
    /// (Address, value) of each write up to the command that starts the run.
    pub load: Vec<(u32, u32)>,
    /// Once the run is done, the transfers that fetch its status, counters and state, each with
    /// the value that it read or wrote.
    pub results: Vec<(Transfer, u32)>,
    /// The state at the end.
    pub state: State,
    /// The cycles from start to done.
    pub cycles: u64,
}

/// Notes each transfer, with its value.
struct Logged<D>(D, Vec<(Transfer, u32)>);

impl<D: Device> Device for Logged<D> {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let values = self.0.transfer(batch)?;
        let mut read = values.iter().copied();
        let valued =
            |&transfer: &Transfer| Some((transfer, transfer.value().or_else(|| read.next())?));
        self.1.extend(batch.iter().filter_map(valued));
        Ok(values)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        self.0.wait(cycles)
    }
}

impl Replay {
    /// Runs `iterations` on the engine behind `device`, which must be idle.
    pub fn record(
        device: impl Device,
        instance: &Instance,
        seed: u64,
        iterations: u32,
    ) -> Result<Self, Error> {
        let mut driver = Driver::connect(Logged(device, Vec::new()))?;
        driver.load(instance, seed)?;
        let cycles = driver.run_to(iterations)?.cycles;
        let state = driver.state()?;
        let log = driver.device.1;
        let start = Transfer::Write(COMMAND.address, command::START.value);
        let started = log.iter().position(|&(transfer, _)| transfer == start);
        let (before, after) = log.split_at(started.map_or(0, |index| index + 1));
        let write = |(transfer, _): &(Transfer, u32)| Some((transfer.address(), transfer.value()?));
        let is_early = |&&(transfer, value): &&(Transfer, u32)| {
            transfer != Transfer::Read(STATUS.address) || value & status::BUSY.value != 0
        };
        Ok(Self {
            load: before.iter().filter_map(write).collect(),
            results: after.iter().skip_while(is_early).copied().collect(),
            state,
            cycles,
        })
    }

    /// [`load`](Self::load) as hexadecimal `address value` lines.
    pub fn script(&self) -> String {
        let line = |(address, value): &(u32, u32)| format!("{address:02x} {value:08x}\n");
        self.load.iter().map(line).collect()
    }
}
