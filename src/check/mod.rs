//! The comparisons: of the simulator with the reference, with Verilog simulators, and with a board.

mod board;
mod built;
mod difference;
pub(crate) mod lockstep;
mod trace;

pub(crate) use board::BoardLockstep;
pub(crate) use built::BitstreamLockstep;
pub use difference::Difference;
pub use trace::Traced;
