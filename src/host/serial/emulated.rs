//! A board in the simulator: the engine, the link, and every bit on both serial wires.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Line;
use crate::engine;
use crate::host::{Error, Watcher};
use crate::rule::Build;
use paco_rtl::rtl::Module;
use paco_rtl::sim::{Probe, Simulator};

const BITS_PER_BYTE: u64 = 10;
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
    lanes: u64,
    /// The levels that are yet to go to the board.
    levels: VecDeque<bool>,
    /// The bits of the byte that is coming from the board, and how many of them have come.
    arriving: Option<(u8, u32)>,
    arrived: Vec<u8>,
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
            lanes: build.lanes.into(),
            levels: VecDeque::new(),
            arriving: None,
            arrived: Vec::new(),
            silence: 0,
        })
    }

    /// Presses the reset button.
    pub fn reset(&mut self) {
        self.simulator.set_reset(true);
        self.simulator.step();
        self.simulator.set_reset(false);
    }

    /// Runs for one bit. The board's bits are as long, so each is seen exactly once.
    fn run_bit(&mut self) {
        let level = self.levels.pop_front().unwrap_or(true);
        let driven = self.simulator.poke(self.rx, level.into());
        driven.expect("rx is an input of one bit");
        self.simulator.run(self.clocks_per_bit);
        let seen = self.simulator.peek(self.tx) as u8;
        self.arriving = match self.arriving {
            None => (seen == 0).then_some((0, 0)),
            Some((byte, 8)) => {
                self.arrived.push(byte);
                None
            }
            Some((byte, count)) => Some((byte | seen << count, count + 1)),
        };
        let is_still = level && seen == 1 && self.simulator.peek(self.executing) == 0;
        self.silence = if is_still { self.silence + 1 } else { 0 };
    }

    fn is_silent(&self) -> bool {
        self.levels.is_empty() && self.silence > SILENT_BITS
    }

    /// Whether nothing will change until the host sends something.
    pub(super) fn is_at_rest(&mut self) -> bool {
        self.is_silent() && self.simulator.peek(self.busy) == 0
    }
}

impl Line for Emulated {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        for &byte in bytes {
            let bits = 1 << 9 | u16::from(byte) << 1;
            self.levels
                .extend((0..BITS_PER_BYTE).map(|k| bits >> k & 1 == 1));
        }
        Ok(())
    }

    fn receive(&mut self, bytes: &mut Vec<u8>, _deadline: Instant) -> io::Result<()> {
        while self.arrived.is_empty() && !self.is_silent() {
            self.run_bit();
        }
        bytes.append(&mut self.arrived);
        Ok(())
    }

    fn byte_time(&self) -> Duration {
        Duration::ZERO
    }

    fn idle(&mut self, cycles: u64) {
        // A sixteenth of the simulator's moment, so that a host's request does not wait long.
        let cycles = cycles.min(<() as Watcher>::PACE / 16 / self.lanes);
        let end = self.simulator.cycle() + cycles;
        while self.simulator.cycle() < end && !self.is_silent() {
            self.run_bit();
        }
        let left = end.saturating_sub(self.simulator.cycle());
        self.simulator.run_until(self.busy, 0, left);
    }
}
