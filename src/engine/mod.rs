//! The hardware, one file for each module. `docs/pipeline.md` has the picture.
//!
//! The shell knows only permutations and costs. It opens an iteration; each station deals its lane
//! the numbers of ants and keeps the best solution that comes back; the shell collects the winner
//! and publishes the changed members. Two iterations are under way at once, each in its own
//! *bank*: the parity of its number.
//!
//! Each module declares its `Inputs` and `Outputs`; the bundles that several share are in `ports`.

mod ant_dispatch;
mod assembly;
#[cfg(feature = "sim")]
mod axi;
mod cluster;
mod datapath;
#[cfg(feature = "sim")]
mod header;
mod link;
mod load;
mod logic;
mod ports;
mod qap;
mod roulette;
mod shell;
mod solution_buffer;
mod station;
mod stream;
#[cfg(test)]
mod tests;
mod three_opt;
mod tsp;
mod widths;
#[cfg(feature = "sim")]
mod wishbone;

use crate::rule::{Build, ChipSearch};
pub use assembly::top;
#[cfg(feature = "sim")]
pub(crate) use axi::axi_lite;
#[cfg(feature = "sim")]
pub(crate) use header::add_headers;
pub use link::MIN_CLOCKS_PER_BIT;
#[cfg(feature = "sim")]
pub(crate) use link::linked;
use paco_rtl::rtl::{Block, Error};
pub use roulette::Wheel;
#[cfg(feature = "sim")]
pub(crate) use wishbone::{BYTE_SELECT_BITS, wishbone};

/// A finished module, or the parameter that is out of range, or a mistake in the description.
type Described<I, O> = Result<Block<I, O>, Error>;

/// The names of the outputs that show what the lanes do, for the simulators.
pub(crate) const TRACE: [&str; 6] = [
    "trace_placed",
    "trace_finished",
    "trace_iteration",
    "trace_ant",
    "trace_item",
    "trace_cost",
];

/// Whether the engine may reach across a chip, as one with several clusters does. Then a few long
/// ways get one more register.
fn is_spread(build: &Build) -> bool {
    build.lanes > build.share || build.wiring.search != ChipSearch::None
}
