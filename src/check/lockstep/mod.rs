//! Compares the simulator with Icarus or Verilator: every port and register, in every cycle.
//!
//! The caller drives its simulator in any way, and that logs its inputs. The log is replayed, a
//! chunk at a time, on the Verilog simulator and on a second simulator, so the pipe to the tool is never
//! waited for in each cycle.
//!
//! Bits that Icarus knows must always be equal. Once a reset has ended, no bit may be unknown on a
//! port of the top, in a register with a reset, or in one whose valid bit is 1.

mod error;
mod mirror;
mod scoreboard;

use std::ops::ControlFlow;
use std::sync::Arc;

use super::coverage::Toggles;
use crate::cosim::{self, Batch, Input, Inventory, Record, Session, Stream, Tool, Wrapper};
use crate::host::{self, Watcher};
use crate::sim::wave::{self, Recorder};
pub(crate) use error::{Difference, Error};
use mirror::Mirror;
use paco_rtl::rtl::Module;
use paco_rtl::sim::{Event, Probe, SignalKind, Simulator};
use scoreboard::Scoreboard;

/// A replay is due after this many events or cycles, and a batch holds no more events.
const CHUNK: usize = 4096;

/// Cycles that a waveform shows after a difference, if the caller's simulator has run them.
pub const CYCLES_PAST: u64 = 8;

/// A Verilog simulator that follows a simulator.
pub struct Lockstep {
    /// If there is one, it gets each cycle that is compared, and [`CYCLES_PAST`] a difference.
    /// [`record`](Self::record) makes it, and the caller takes it to finish it.
    pub recorder: Option<Recorder>,
    /// The tool's side of that waveform, if it has one.
    mirror: Option<Mirror>,
    session: Session,
    /// The top's inputs, which are the simulator's first signals, as the tool last got them.
    inputs: Vec<(Input, Vec<u64>)>,
    scoreboard: Scoreboard,
    difference: Option<Difference>,
}

impl std::fmt::Debug for Lockstep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lockstep")
            .field("session", &self.session)
            .finish_non_exhaustive()
    }
}

impl Watcher for Lockstep {
    const PACE: u64 = 1 << 12;
    const NEEDS_BUS: bool = true;

    fn clock(
        &mut self,
        simulator: &mut Simulator,
        cycles: u64,
        until: Option<Probe>,
    ) -> Result<(), host::Error> {
        ().clock(simulator, cycles, until)?;
        Ok(self.follow(simulator)?)
    }
}

impl Lockstep {
    /// [`wrapped`](Self::wrapped), with no wrapper.
    #[cfg(test)]
    pub fn start(
        tool: Tool,
        top: &Arc<Module>,
        options: &cosim::Options,
        simulator: &mut Simulator,
    ) -> Result<Self, Error> {
        Self::wrapped(tool, top, None, options, simulator)
    }

    /// Starts `tool` on the Verilog of `top` or of a module around it, and the log of `simulator`,
    /// which must be a new one of `top`.
    pub fn wrapped(
        tool: Tool,
        top: &Arc<Module>,
        wrapper: Option<&Wrapper>,
        options: &cosim::Options,
        simulator: &mut Simulator,
    ) -> Result<Self, Error> {
        Self::observing(!options.ports_only, tool, top, wrapper, options, simulator)
    }

    /// The same with Verilator, for Verilog that has only its ports in common with `top`, as after
    /// synthesis. They are compared from the end of the first reset.
    pub(crate) fn at_ports(
        top: &Arc<Module>,
        options: &cosim::Options,
        simulator: &mut Simulator,
    ) -> Result<Self, Error> {
        let mut this = Self::observing(false, Tool::Verilator, top, None, options, simulator)?;
        this.scoreboard.awaits_reset = true;
        Ok(this)
    }

    fn observing(
        observe: bool,
        tool: Tool,
        top: &Arc<Module>,
        wrapper: Option<&Wrapper>,
        options: &cosim::Options,
        simulator: &mut Simulator,
    ) -> Result<Self, Error> {
        if simulator.cycle() > 0 {
            return Err(Error::Unrepeatable);
        }
        let options = cosim::Options {
            observe,
            ..options.clone()
        };
        let session = Session::wrapped(tool, top, wrapper, &options)?;
        let mut inputs = Vec::new();
        for port in &top.inputs {
            let zeros = vec![0; top.nodes[port.node].shape.len as usize];
            inputs.push((session.input(&port.name)?, zeros));
        }
        simulator.start_log();
        Ok(Self {
            recorder: None,
            mirror: None,
            scoreboard: Scoreboard::new(tool, top, session.observed())?,
            session,
            inputs,
            difference: None,
        })
    }

    /// Starts a waveform of the cycles that are compared.
    pub fn record(&mut self, options: &wave::Options) -> Result<(), Error> {
        self.recorder = Some(Recorder::new(&self.scoreboard.simulator, options)?);
        Ok(())
    }

    /// The same, with the tool's value beside each variable that is compared.
    pub fn record_both(&mut self, options: &wave::Options) -> Result<(), Error> {
        let mirror = Mirror::of(self.session.observed());
        let simulator = &self.scoreboard.simulator;
        self.recorder = Some(Recorder::explained(simulator, options, &mirror.notes)?);
        self.mirror = Some(mirror);
        Ok(())
    }

    /// [`catch_up`](Self::catch_up), if enough has been logged to be worth a round trip. It is
    /// cheap enough to call in every cycle, and memory stays flat if it is called often.
    pub fn follow(&mut self, simulator: &mut Simulator) -> Result<(), Error> {
        let behind = simulator.cycle().saturating_sub(self.cycles());
        if simulator.log().len() < CHUNK && behind < CHUNK as u64 && self.difference.is_none() {
            return Ok(());
        }
        self.catch_up(simulator)
    }

    /// Compares every cycle that `simulator` has run since the last call.
    pub fn catch_up(&mut self, simulator: &mut Simulator) -> Result<(), Error> {
        let log = simulator.take_log();
        let mut script = Script {
            events: log.iter(),
            cycles: 0,
        };
        for chunk in log.chunks(CHUNK) {
            if self.difference.is_none() {
                self.replay(chunk, &mut script)?;
            }
        }
        if let Some(difference) = &self.difference {
            return Err(Error::Different(difference.clone()));
        }
        // Inputs may have been set for a cycle that is still to come.
        script.prepare(&mut self.scoreboard.simulator).map(drop)
    }

    /// The cycles that were found equal.
    pub fn cycles(&self) -> u64 {
        let present = self.scoreboard.simulator.cycle();
        self.difference.as_ref().map_or(present, |d| d.cycle)
    }

    /// The values that were found equal: one for each element of each port and register in each
    /// cycle, unless all its bits were unknown.
    pub fn compared(&self) -> u64 {
        self.scoreboard.compared
    }

    /// The design's values in one cycle, whether they are compared or not.
    pub fn size(&self) -> u64 {
        let signals = self.scoreboard.simulator.signals().iter();
        let held = signals.filter(|signal| signal.kind != SignalKind::Wire);
        held.map(|signal| u64::from(signal.shape.len)).sum()
    }

    /// The bits that have changed in the cycles that were found equal, of the wanted paths.
    pub fn toggles(&self, is_wanted: impl Fn(&str) -> bool) -> Toggles {
        self.scoreboard.toggles(is_wanted)
    }

    /// What is not compared, because the Verilog no longer has it.
    pub fn absent(&self) -> &[String] {
        self.session.absent()
    }

    /// The files of the user's folder.
    pub fn inventory(&self) -> Option<&Inventory> {
        self.session.inventory.as_ref()
    }

    fn replay(&mut self, events: &[Event], script: &mut Script) -> Result<(), Error> {
        let batch = self.batch(events)?;
        let (scoreboard, recorder) = (&mut self.scoreboard, &mut self.recorder);
        let (mirror, difference) = (&self.mirror, &mut self.difference);
        let mut follow = |record: Record| {
            script.prepare(&mut scoreboard.simulator)?;
            if difference.is_none() {
                *difference = scoreboard.compare(record).err();
            }
            if let Some((mirror, recorder)) = mirror.as_ref().zip(recorder.as_mut()) {
                mirror.fill(record, recorder.notes_mut());
            }
            step(&mut scoreboard.simulator, recorder);
            let past = if recorder.is_some() { CYCLES_PAST } else { 0 };
            Ok(difference
                .as_ref()
                .is_some_and(|found| record.cycle >= found.cycle + past))
        };
        let accept = |record: Record| match follow(record) {
            Ok(false) => ControlFlow::Continue(()),
            ended => ControlFlow::Break(ended.map(drop)),
        };
        let streamed = self.session.stream(&batch, Stream::Everything, accept);
        if let Some((found, recorder)) = self.difference.as_ref().zip(self.recorder.as_mut()) {
            recorder.feature("The difference", Mirror::pair(&found.signal));
        }
        match streamed {
            Ok(ControlFlow::Break(ended)) => ended,
            // Verilog that has gone wrong may not last for the cycles after the difference.
            Err(error) if self.difference.is_none() => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn batch(&mut self, events: &[Event]) -> Result<Batch, Error> {
        let mut batch = Batch::new();
        for &event in events {
            match event {
                Event::Set {
                    signal,
                    element,
                    value,
                } => {
                    let (input, values) = &mut self.inputs[signal];
                    values[element] = value;
                    batch.set(*input, values)
                }
                Event::Reset(high) => batch.reset(high),
                Event::Run(cycles) => batch.step(cycles),
                Event::Tamper => return Err(Error::Unrepeatable),
            };
        }
        Ok(batch)
    }
}

fn step(simulator: &mut Simulator, recorder: &mut Option<Recorder>) {
    if let Some(recorder) = recorder {
        recorder.record(simulator);
    }
    simulator.step();
}

/// A log that is read one cycle at a time.
struct Script<'a> {
    events: std::slice::Iter<'a, Event>,
    /// What is left of the last run.
    cycles: u64,
}

impl Script<'_> {
    /// Sets the inputs of the next cycle; false if the log has no more cycles.
    fn prepare(&mut self, simulator: &mut Simulator) -> Result<bool, Error> {
        while self.cycles == 0 {
            match self.events.next() {
                Some(&Event::Set {
                    signal,
                    element,
                    value,
                }) => {
                    let probe = simulator.signals()[signal].probe.element(element);
                    simulator.poke(probe.ok_or(Error::Unrepeatable)?, value)?;
                }
                Some(&Event::Reset(high)) => simulator.set_reset(high),
                Some(&Event::Run(cycles)) => self.cycles = cycles,
                Some(Event::Tamper) => return Err(Error::Unrepeatable),
                None => return Ok(false),
            }
        }
        self.cycles -= 1;
        Ok(true)
    }
}
