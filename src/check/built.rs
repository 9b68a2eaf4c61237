//! Compares the simulator with a board's netlist or bitstream: every pin, in every cycle, while a
//! host talks to it over the serial link.

use std::io;
use std::time::{Duration, Instant};

use super::lockstep::Lockstep;
use crate::fpga::{self, Manifest, RESET_CYCLES, Unpacked};
use crate::host::Error;
use crate::host::serial::{Emulated, Line};
use crate::sim::wave;
use crate::{cosim, engine};

/// A simulated board, and what was built from it, on one serial line.
pub(crate) struct BitstreamLockstep {
    board: Emulated,
    /// The comparison.
    pub lockstep: Lockstep,
}

impl BitstreamLockstep {
    /// Starts both, from the moment at which the chip is configured.
    pub fn start(
        manifest: &Manifest,
        unpacked: &Unpacked,
        waveform: Option<&wave::Options>,
    ) -> Result<Self, Error> {
        let (build, clocks_per_bit) = (&manifest.parameters, manifest.clocks_per_bit);
        let design = engine::linked(build, clocks_per_bit)
            .and_then(|linked| fpga::pins(&linked, &manifest.hardware))
            .map_err(Error::device)?;
        let mut board = Emulated::of(&design, build, clocks_per_bit)?;
        let options = cosim::Options {
            folder: Some(unpacked.folder()),
            ..cosim::Options::default()
        };
        let simulator = &mut board.simulator;
        let mut lockstep = Lockstep::at_ports(&design, &options, simulator)?;
        if let Some(options) = waveform {
            lockstep.record(options)?;
        }
        simulator.set("rx_i", 1).map_err(Error::device)?;
        (0..RESET_CYCLES).for_each(|_| board.reset());
        Ok(Self { board, lockstep })
    }

    /// Compares the cycles that are left. After a difference, this is what reports it.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        Ok(self.lockstep.catch_up(&mut self.board.simulator)?)
    }
}

impl Line for &mut BitstreamLockstep {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.board.send(bytes)
    }

    fn receive(&mut self, bytes: &mut Vec<u8>, deadline: Instant) -> io::Result<()> {
        self.board.receive(bytes, deadline)?;
        let followed = self.lockstep.follow(&mut self.board.simulator);
        followed.map_err(|cause| io::Error::other(cause.to_string()))
    }

    fn byte_time(&self) -> Duration {
        self.board.byte_time()
    }

    fn idle(&mut self, cycles: u64) {
        self.board.idle(cycles);
    }
}
