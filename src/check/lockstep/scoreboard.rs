//! One cycle of the comparison: which bits count, and which signal is blamed.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Difference, Error};
use crate::check::coverage::{Still, Toggles};
use crate::cosim::{Observed, Record, Role, Tool};
use paco_rtl::rtl::{Module, Part};
use paco_rtl::sim::{Sampler, Simulator};

/// Predicts the tool's values with a simulator that keeps step with it, and compares them.
pub(super) struct Scoreboard {
    tool: Tool,
    pub simulator: Simulator,
    sampler: Sampler,
    sample: Vec<u64>,
    observed: Vec<Observed>,
    /// For each value, the bits that have been 0 since the first reset, and those that have been 1.
    seen: Vec<[u64; 2]>,
    /// Whether a clock edge has come with `rst` high.
    was_reset: bool,
    /// Whether the cycles up to the end of the first reset do not count.
    pub awaits_reset: bool,
    pub compared: u64,
}

impl Scoreboard {
    pub fn new(tool: Tool, top: &Arc<Module>, observed: &[Observed]) -> Result<Self, Error> {
        let simulator = Simulator::new(top)?;
        let probes = observed.iter().map(|signal| simulator.find(&signal.path));
        let sampler = simulator.sampler(&probes.collect::<Result<Vec<_>, _>>()?);
        Ok(Self {
            tool,
            sample: vec![0; sampler.len()],
            seen: vec![[0; 2]; sampler.len()],
            simulator,
            sampler,
            observed: observed.into(),
            was_reset: false,
            awaits_reset: false,
            compared: 0,
        })
    }

    pub fn compare(&mut self, record: Record) -> Result<(), Difference> {
        self.awaits_reset &= !self.was_reset || self.simulator.in_reset();
        if self.awaits_reset {
            self.was_reset |= self.simulator.in_reset();
            return Ok(());
        }
        self.simulator.sample(&self.sampler, &mut self.sample);
        let mut compared = self.sample.len();
        let is_known = self.tool == Tool::Verilator || record.unknown.iter().all(|&u| u == 0);
        if !is_known || self.sample != record.values {
            let faults = self.observed.iter();
            let faults = faults.filter_map(|signal| Some((signal, self.fault(signal, record)?)));
            if let Some((signal, index)) = faults.min_by_key(|(signal, _)| blame(signal)) {
                return Err(self.describe(signal, index, record));
            }
            for signal in &self.observed {
                let unknown = record.unknown[signal.elements.clone()].iter();
                compared -= unknown.filter(|&&u| u == signal.shape.mask()).count();
            }
        }
        self.compared += compared as u64;
        if self.was_reset {
            let values = record.values.iter().zip(record.unknown);
            for ([zeros, ones], (value, unknown)) in self.seen.iter_mut().zip(values) {
                *zeros |= !(value | unknown);
                *ones |= value;
            }
        }
        self.was_reset |= self.simulator.in_reset();
        Ok(())
    }

    /// Inner ports do not count: they only repeat registers, or are tied to constants.
    pub fn toggles(&self, is_wanted: impl Fn(&str) -> bool) -> Toggles {
        let mut toggles = Toggles::default();
        let counts = |signal: &&Observed| {
            matches!(signal.role, Role::Control | Role::Data) || !signal.path.contains('.')
        };
        for signal in self
            .observed
            .iter()
            .filter(counts)
            .filter(|at| is_wanted(&at.path))
        {
            let (width, of) = (signal.shape.width, signal.shape.bits());
            let is_still = |bit: &u32| {
                let [zeros, ones] = self.seen[signal.elements.start + (bit / width) as usize];
                (zeros & ones) >> (bit % width) & 1 == 0
            };
            let bits = Vec::from_iter((0..of).filter(is_still));
            toggles.bits += u64::from(of);
            toggles.toggled += u64::from(of) - bits.len() as u64;
            if !bits.is_empty() {
                let signal = signal.alias.as_ref().unwrap_or(&signal.path).clone();
                toggles.never.push(Still { signal, bits, of });
            }
        }
        toggles
    }

    /// The place in the record of the signal's first wrong element.
    fn fault(&self, signal: &Observed, record: Record) -> Option<usize> {
        let is_set = |valid: usize| record.values[self.observed[valid].elements.start] == 1;
        let must_be_known = self.was_reset
            && !self.simulator.in_reset()
            && match signal.role {
                Role::Input | Role::Output => !signal.path.contains('.'),
                Role::Control => true,
                Role::Data => signal.valid.is_some_and(is_set),
            };
        signal.elements.clone().find(|&i| {
            let unknown = record.unknown[i];
            self.sample[i] & !unknown != record.values[i] || must_be_known && unknown != 0
        })
    }

    fn describe(&self, signal: &Observed, index: usize, record: Record) -> Difference {
        let (element, shape) = (index - signal.elements.start, signal.shape);
        let is_split = matches!(signal.role, Role::Control | Role::Data) && shape.width > 1;
        Difference {
            tool: self.tool,
            cycle: record.cycle,
            signal: match is_split {
                true => Part::of(&signal.path, shape).swap_remove(element).name,
                false => signal.alias.as_ref().unwrap_or(&signal.path).clone(),
            },
            element: (!is_split && shape.len > 1).then_some(element),
            width: shape.width,
            simulator: self.sample[index],
            verilog: record.values[index],
            unknown: record.unknown[index],
        }
    }
}

/// Of the signals that go wrong in one cycle, the one with the lowest is the likeliest cause:
/// a register, or else the innermost output.
fn blame(signal: &Observed) -> (u8, Reverse<usize>) {
    let rank = match signal.role {
        Role::Control | Role::Data => 0,
        Role::Output => 1,
        Role::Input => 2,
    };
    (rank, Reverse(signal.path.matches('.').count()))
}
