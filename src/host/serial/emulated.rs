//! A board in the simulator: the engine, the link, and every bit on both serial wires.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Line;
use super::wires::{BITS_PER_BYTE, Wires};
use crate::engine;
use crate::host::stuck::Planted;
use crate::host::{Error, StuckBit, Watcher};
use crate::rule::Build;
use paco_rtl::rtl::Module;
use paco_rtl::sim::{Probe, Simulator};

/// A link that has been still for this many bits has nothing more to say.
const SILENT_BITS: u64 = 2 * BITS_PER_BYTE;

/// `engine::linked` in the simulator. As a [`Line`] it keeps simulated time: it gives up on a
/// reply as soon as the board has fallen silent, so every exchange can be repeated exactly.
pub struct Emulated {
    /// For a look at any signal, or to cause a fault.
    pub simulator: Simulator,
    rx: Probe,
    tx: Probe,
    busy: Probe,
    executing: Probe,
    clocks_per_bit: u64,
    build: Build,
    wires: Wires,
    stuck: Vec<Planted>,
    /// Bits since either wire was low, or a request was being run.
    silence: u64,
}

debug_by_name!(Emulated);

impl Emulated {
    /// Describes, compiles and resets a board's design.
    pub fn new(build: &Build, clocks_per_bit: u32) -> Result<Self, Error> {
        let design = engine::linked(build, clocks_per_bit).map_err(Error::device)?;
        let mut board = Self::of(&design, build, clocks_per_bit)?;
        board.simulator.set("rx_i", 1).map_err(Error::device)?;
        board.reset();
        Ok(board)
    }

    /// A `design` that is `engine::linked` or holds it, before its first cycle and its reset.
    pub(crate) fn of(
        design: &Arc<Module>,
        build: &Build,
        clocks_per_bit: u32,
    ) -> Result<Self, Error> {
        let simulator = Simulator::new(design).map_err(Error::device)?;
        let find = |name: &str| simulator.find(name).map_err(Error::device);
        let inside = |name: &str| find(name).or_else(|_| find(&format!("linked.{name}")));
        Ok(Self {
            rx: find("rx_i")?,
            tx: find("tx_o")?,
            busy: inside("engine.shell.control.busy_q")?,
            executing: inside("link.sequencer.executing_q")?,
            simulator,
            clocks_per_bit: clocks_per_bit.into(),
            build: *build,
            wires: Wires::default(),
            stuck: Vec::new(),
            silence: 0,
        })
    }

    /// Presses the reset button.
    pub fn reset(&mut self) {
        self.simulator.set_reset(true);
        self.simulator.step();
        self.simulator.set_reset(false);
    }

    /// Makes a bit of the engine stick from now on.
    pub fn plant(&mut self, stuck: &StuckBit) -> Result<(), Error> {
        let planted = Planted::find(stuck, &self.simulator, "engine.", &self.build)?;
        self.stuck.push(planted);
        Ok(())
    }

    fn run(&mut self, cycles: u64) {
        if self.stuck.is_empty() {
            return self.simulator.run(cycles);
        }
        for _ in 0..cycles {
            let was_idle = self.simulator.peek(self.busy) == 0;
            self.simulator.step();
            let has_begun = was_idle && self.simulator.peek(self.busy) == 1;
            for stuck in &self.stuck {
                let held = stuck.hold(&mut self.simulator, has_begun);
                held.expect("the bit was found in this simulator");
            }
        }
    }

    /// Runs for one bit. The board's bits are as long, so each is seen exactly once.
    fn run_bit(&mut self) {
        let level = self.wires.next_level();
        let driven = self.simulator.poke(self.rx, level.into());
        driven.expect("rx is an input of one bit");
        self.run(self.clocks_per_bit);
        let seen = self.simulator.peek(self.tx) as u8;
        self.wires.see(seen);
        let is_still = level && seen == 1 && self.simulator.peek(self.executing) == 0;
        self.silence = if is_still { self.silence + 1 } else { 0 };
    }

    fn is_silent(&self) -> bool {
        self.wires.levels.is_empty() && self.silence > SILENT_BITS
    }

    /// Whether nothing will change until the host sends something.
    #[cfg(unix)]
    pub(super) fn is_at_rest(&mut self) -> bool {
        self.is_silent() && self.simulator.peek(self.busy) == 0
    }
}

impl Line for Emulated {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.wires.send(bytes);
        Ok(())
    }

    fn receive(&mut self, bytes: &mut Vec<u8>, _deadline: Instant) -> io::Result<()> {
        while self.wires.arrived.is_empty() && !self.is_silent() {
            self.run_bit();
        }
        bytes.append(&mut self.wires.arrived);
        Ok(())
    }

    fn byte_time(&self) -> Duration {
        Duration::ZERO
    }

    fn idle(&mut self, cycles: u64) {
        // A sixteenth of the simulator's moment, so that a host's request does not wait long.
        let cycles = cycles.min(<() as Watcher>::PACE / 16 / u64::from(self.build.lanes));
        let end = self.simulator.cycle() + cycles;
        while self.simulator.cycle() < end && !self.is_silent() {
            self.run_bit();
        }
        let left = end.saturating_sub(self.simulator.cycle());
        if self.stuck.is_empty() {
            self.simulator.run_until(self.busy, 0, left);
        }
        while self.simulator.cycle() < end && self.simulator.peek(self.busy) == 1 {
            self.run(1);
        }
    }
}
