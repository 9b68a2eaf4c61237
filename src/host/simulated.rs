//! An engine in the compiled simulator, as a device.

use std::collections::HashMap;
use std::sync::Arc;

use super::device::{PATIENCE, fill_over_bus};
use super::{Device, Error};
use crate::engine;
use crate::protocol::Transfer;
use crate::protocol::registers::{COMMAND, command};
use crate::rule::{Build, Table};
use crate::sim::wave::{self, Recorder};
use paco_rtl::rtl::Module;
use paco_rtl::sim::{self, MemoryId, Probe, Simulator};

/// Cycles from the request that starts a run to the run's first cycle.
const START_LATENCY: u64 = 3;

/// Whoever turns a [`Simulated`] engine's clock, and may look at each cycle.
pub trait Watcher {
    /// Cycles of one lane that take it about a moment.
    const PACE: u64 = 1 << 19;
    /// Whether tables must come over the bus, and may not be written straight into the RAMs.
    const NEEDS_BUS: bool = false;

    /// Runs `cycles` cycles, or fewer as soon as `until` is 1.
    fn clock(
        &mut self,
        simulator: &mut Simulator,
        cycles: u64,
        until: Option<Probe>,
    ) -> Result<(), Error>;

    /// Says that a run will have its first cycle at `cycle` of the simulator.
    fn starting(&mut self, _cycle: u64) {}

    /// Says that a reset is about to end whatever the engine does.
    fn resetting(&mut self) {}

    /// See [`Colony::take_improvements`](super::Colony::take_improvements).
    fn take_improvements(&mut self) -> Vec<(u32, u64)> {
        Vec::new()
    }
}

impl Watcher for () {
    fn clock(
        &mut self,
        simulator: &mut Simulator,
        cycles: u64,
        until: Option<Probe>,
    ) -> Result<(), Error> {
        match until {
            Some(probe) => drop(simulator.run_until(probe, 1, cycles)),
            None => simulator.run(cycles),
        }
        Ok(())
    }
}

/// A recorder whose [origin](Recorder::set_origin) is `u64::MAX` counts from the first start.
impl Watcher for Recorder {
    const PACE: u64 = 1 << 16;

    fn clock(
        &mut self,
        simulator: &mut Simulator,
        cycles: u64,
        until: Option<Probe>,
    ) -> Result<(), Error> {
        match until {
            Some(probe) => drop(self.run_until(simulator, probe, 1, cycles)),
            None => self.run(simulator, cycles),
        }
        Ok(())
    }

    fn starting(&mut self, cycle: u64) {
        if self.origin() == u64::MAX {
            self.set_origin(cycle);
        }
    }
}

/// The ports of the bus.
struct Ports {
    valid: Probe,
    ready: Probe,
    write: Probe,
    address: Probe,
    data: Probe,
    responds: Probe,
    response: Probe,
    error: Probe,
    done: Probe,
}

/// A simulator with an engine in it.
pub struct Simulated<W = ()> {
    /// For a look at any signal.
    pub simulator: Simulator,
    /// What turns its clock.
    pub watcher: W,
    ports: Ports,
    /// Every RAM, by its own name.
    memories: HashMap<String, Vec<MemoryId>>,
    lanes: u64,
}

debug_by_name!(Simulated<W> for W);

impl Simulated {
    /// Describes, compiles and resets an engine.
    pub fn new(build: &Build) -> Result<Self, Error> {
        Self::watched(build, sim::Options::default(), |_, _| Ok(()))
    }
}

impl Simulated<Recorder> {
    /// The same, with a waveform whose cycles count from the first start.
    pub fn recording(build: &Build, waveform: &wave::Options) -> Result<Self, Error> {
        Self::watched(build, sim::Options::default(), |_, simulator| {
            let mut recorder = Recorder::new(simulator, waveform).map_err(Error::device)?;
            recorder.set_origin(u64::MAX);
            Ok(recorder)
        })
    }
}

impl<W: Watcher> Simulated<W> {
    /// The same, with a watcher that is made from the design and its simulator before cycle 0.
    pub fn watched(
        build: &Build,
        options: sim::Options,
        watcher: impl FnOnce(&Arc<Module>, &mut Simulator) -> Result<W, Error>,
    ) -> Result<Self, Error> {
        let top = engine::top(build).map_err(Error::device)?;
        let mut simulator = Simulator::with_options(&top, options).map_err(Error::device)?;
        let find = |name| simulator.find(name).map_err(Error::device);
        let ports = Ports {
            valid: find("req_valid_i")?,
            ready: find("req_ready_o")?,
            write: find("req_write_i")?,
            address: find("req_address_i")?,
            data: find("req_data_i")?,
            responds: find("rsp_valid_o")?,
            response: find("rsp_data_o")?,
            error: find("rsp_error_o")?,
            done: find("done_o")?,
        };
        let mut memories: HashMap<_, Vec<_>> = HashMap::new();
        for (path, id) in simulator.memories() {
            let name = path.rsplit('.').next().unwrap_or(path);
            memories.entry(name.to_owned()).or_default().push(id);
        }
        let mut device = Self {
            watcher: watcher(&top, &mut simulator)?,
            simulator,
            ports,
            memories,
            lanes: build.lanes.into(),
        };
        device
            .simulator
            .set("rsp_ready_i", 1)
            .map_err(Error::device)?;
        device.reset()?;
        Ok(device)
    }

    /// Raises `rst` for one cycle. The tables keep their contents.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.watcher.resetting();
        self.simulator.set_reset(true);
        self.watcher.clock(&mut self.simulator, 1, None)?;
        self.simulator.set_reset(false);
        Ok(())
    }

    /// Runs until `probe` is 1, which must be soon.
    fn expect(&mut self, probe: Probe, transfer: Transfer) -> Result<(), Error> {
        self.watcher
            .clock(&mut self.simulator, PATIENCE, Some(probe))?;
        match self.simulator.peek(probe) {
            0 => Err(Error::unanswered(transfer)),
            _ => Ok(()),
        }
    }

    fn access(&mut self, transfer: Transfer) -> Result<u32, Error> {
        let Ports {
            valid,
            ready,
            write,
            address,
            data,
            responds,
            response,
            error,
            ..
        } = self.ports;
        self.expect(ready, transfer)?;
        if transfer == Transfer::Write(COMMAND.address, command::START.value) {
            self.watcher
                .starting(self.simulator.cycle() + START_LATENCY);
        }
        let request = [
            (address, transfer.address()),
            (write, transfer.value().is_some().into()),
            (data, transfer.value().unwrap_or(0)),
            (valid, 1),
        ];
        for (port, value) in request {
            self.simulator
                .poke(port, value.into())
                .map_err(|_| Error::Refused(transfer))?;
        }
        self.watcher.clock(&mut self.simulator, 1, None)?;
        self.simulator.poke(valid, 0).map_err(Error::device)?;
        self.expect(responds, transfer)?;
        let (value, refused) = (self.simulator.peek(response), self.simulator.peek(error));
        self.watcher.clock(&mut self.simulator, 1, None)?;
        match refused {
            0 => Ok(value as u32),
            _ => Err(Error::Refused(transfer)),
        }
    }
}

impl<W: Watcher> Device for Simulated<W> {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let mut values = Vec::new();
        for &transfer in batch {
            let value = self.access(transfer)?;
            values.extend(transfer.value().is_none().then_some(value));
        }
        Ok(values)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        let cycles = cycles.min(W::PACE / self.lanes);
        self.watcher
            .clock(&mut self.simulator, cycles, Some(self.ports.done))
    }

    fn try_reset(&mut self) -> Result<bool, Error> {
        self.reset().map(|()| true)
    }

    fn take_improvements(&mut self) -> Vec<(u32, u64)> {
        self.watcher.take_improvements()
    }

    fn fill(&mut self, table: &Table, first_row: u32, entries: &[u32]) -> Result<(), Error> {
        let rams = table.banks().chain([(table.name.into(), 0..table.rows)]);
        let rams = rams.filter_map(|(name, rows)| Some((self.memories.get(&name)?, rows)));
        let rams: Vec<_> = rams.collect();
        let columns = table.columns as usize;
        // The bus refuses what lies past the table's end.
        let is_inside =
            first_row as usize * columns + entries.len() <= table.rows as usize * columns;
        if W::NEEDS_BUS || rams.is_empty() || !is_inside {
            return fill_over_bus(self, table, first_row, entries);
        }
        for (copies, rows) in rams {
            let [from, to] = [rows.start, rows.end]
                .map(|row| (row.saturating_sub(first_row) as usize * columns).min(entries.len()));
            let first = first_row.saturating_sub(rows.start) as usize;
            for &copy in copies {
                let entries = entries[from..to].iter().map(|&entry| entry.into());
                let written = self.simulator.write_memory(copy, first, entries);
                written.map_err(Error::device)?;
            }
        }
        Ok(())
    }
}
