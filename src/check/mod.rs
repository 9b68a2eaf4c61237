//! The comparisons: of the simulator with the reference, with Verilog simulators, and with a board.

mod bench;
mod board;
mod built;
mod coverage;
mod difference;
mod exercises;
pub(crate) mod lockstep;
mod trace;
mod verilog;

pub(crate) use board::BoardLockstep;
pub use board::Diagnosis;
pub(crate) use built::BitstreamLockstep;
pub use coverage::{Coverage, Group, Share, Still, Toggles};
pub use difference::Difference;
pub use trace::Traced;
pub(crate) use verilog::VerilogCheck;
