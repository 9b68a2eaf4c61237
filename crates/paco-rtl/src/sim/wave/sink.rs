//! What the waveform formats have in common.

use std::io;

/// Nanoseconds in a cycle. `clk` is high for the first half.
pub(super) const PERIOD: u64 = 10;

pub(super) const VERSION: &str = concat!("paco ", env!("CARGO_PKG_VERSION"));

/// The values of one cycle.
#[derive(Clone, Copy)]
pub(super) struct Cycle<'a> {
    pub time: u64,
    /// Every element of every trace, as the cycle ends: the clock is 0.
    pub values: &'a [u64],
    /// The traces that differ from the last cycle's, but for the clock.
    pub changed: &'a [u32],
}

/// A file format.
pub(super) trait Sink: Send {
    fn cycle(&mut self, cycle: Cycle) -> io::Result<()>;

    /// Ends the waveform at `time`, and puts its file in place.
    fn finish(self: Box<Self>, time: u64) -> io::Result<()>;
}
