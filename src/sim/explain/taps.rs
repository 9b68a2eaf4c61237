//! The signals that the stations are read from, with their values in the last few cycles.

use std::ops::Range;

use paco_rtl::sim::{Error, Probe, Sampler, Simulator};

/// The cycles that are kept: those from a roulette's slots to its choice, both included.
pub(super) const DEPTH: usize = 8;

/// The place of a signal's elements in a sample.
pub(super) type Tap = Range<usize>;

/// Collects the signals.
pub(super) struct Tapper<'a> {
    pub simulator: &'a Simulator,
    probes: Vec<Probe>,
    len: usize,
}

impl<'a> Tapper<'a> {
    pub fn new(simulator: &'a Simulator) -> Self {
        Self {
            simulator,
            probes: Vec::new(),
            len: 0,
        }
    }

    pub fn tap(&mut self, scope: &str, name: &str) -> Result<Tap, Error> {
        let (probe, start) = (self.simulator.find(&format!("{scope}.{name}"))?, self.len);
        self.probes.push(probe);
        self.len += probe.shape().len as usize;
        Ok(start..self.len)
    }

    pub fn finish(self) -> Samples {
        Samples {
            sampler: self.simulator.sampler(&self.probes),
            past: std::array::from_fn(|_| vec![0; self.len]),
        }
    }
}

pub(super) struct Samples {
    sampler: Sampler,
    /// The present cycle's first.
    past: [Vec<u64>; DEPTH],
}

impl Samples {
    pub fn take(&mut self, simulator: &mut Simulator) {
        self.past.rotate_right(1);
        simulator.sample(&self.sampler, &mut self.past[0]);
    }

    /// A signal's elements so many samples ago.
    pub fn earlier(&self, tap: &Tap, ago: u32) -> &[u64] {
        &self.past[ago as usize][tap.clone()]
    }

    pub fn now(&self, tap: &Tap) -> u64 {
        self.past[0][tap.start]
    }
}
