//! From an engine to a bitstream: boards, the top level, Yosys and nextpnr, and their reports.

mod board;
mod bridge;
mod clock;
mod configuration;
mod delay;
mod error;
mod estimate;
mod family;
mod fill;
mod flash;
mod flow;
mod manifest;
mod plan;
mod program;
mod report;
mod resources;
mod sizing;
mod tools;
mod top;
mod unpack;

pub use board::{Board, Level};
pub use bridge::Bridge;
pub use clock::Clock;
pub(crate) use error::Error;
use error::read_text;
pub use estimate::estimate;
pub use family::Family;
#[cfg(test)]
pub use flow::NETLIST;
pub use flow::{Progress, Step};
pub use manifest::Manifest;
pub use plan::Plan;
pub use program::{Memory, program};
pub use resources::Resources;
pub use sizing::{FreeParameters, Request};
pub use tools::Tool;
#[cfg(feature = "sim")]
pub(crate) use top::RESET_CYCLES;
pub use top::pins;
pub use unpack::Unpacked;
