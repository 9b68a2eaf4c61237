//! How a comparison with a Verilog simulator fails.

use std::fmt;

use crate::cosim::{self, Tool};
use paco_rtl::sim;

/// The first place at which the two disagree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Difference {
    /// The Verilog simulator.
    pub tool: Tool,
    /// The [cycle](sim::Simulator::cycle) in which it shows.
    pub cycle: u64,
    /// The variable, by its path in the Verilog and in waveforms.
    pub signal: String,
    /// Which element, if the variable holds several.
    pub element: Option<usize>,
    /// Bits in each value.
    pub width: u32,
    /// The simulator's value.
    pub simulator: u64,
    /// The tool's value, with 0 for each unknown bit.
    pub verilog: u64,
    /// The bits of the tool's value that are X or Z.
    pub unknown: u64,
}

impl Difference {
    /// The tool's value: in decimal, or if any bit is unknown, as in `4'b10xx`.
    pub(crate) fn verilog_text(&self) -> String {
        if self.unknown == 0 {
            return self.verilog.to_string();
        }
        let digit = |bit: u32| match (self.unknown >> bit & 1, self.verilog >> bit & 1) {
            (1, _) => 'x',
            (_, 1) => '1',
            _ => '0',
        };
        let digits: String = (0..self.width).rev().map(digit).collect();
        format!("{}'b{digits}", self.width)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in cycle {}, ", self.cycle)?;
        if let Some(element) = self.element {
            write!(f, "element {element} of ")?;
        }
        let (signal, ours, theirs) = (&self.signal, self.simulator, self.verilog_text());
        let tool = self.tool;
        write!(
            f,
            "{signal} is {ours} in the simulator and {theirs} in {tool}"
        )
    }
}

/// Why a comparison stopped.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// The two disagree. Every later call says the same.
    #[error("{0}")]
    Different(Difference),
    /// The simulator's state was reached in a way that the Verilog's ports cannot repeat.
    #[error("the simulator must run from cycle 0 through its ports alone, to be compared")]
    Unrepeatable,
    /// The Verilog simulator failed.
    #[error(transparent)]
    Cosim(#[from] cosim::Error),
    /// The simulator failed.
    #[error(transparent)]
    Simulator(#[from] sim::Error),
    /// The waveform could not be written.
    #[error(transparent)]
    Wave(#[from] paco_rtl::sim::wave::Error),
}
