//! The counter-based P-ACO rule (Angus 2008, 4.2 and 4.6): its parameters, its integer tables,
//! its state, and the reference that runs it in plain loops.
//!
//! After a given number of iterations the state depends on the instance, the [`RuleParameters`] and
//! the seed, and on nothing else.

mod architecture;
mod build;
mod error;
mod instance;
mod kind;
mod layout;
mod parameters;
pub(crate) mod qap;
mod reference;
mod replacement;
mod roulette;
mod settings;
mod state;
pub(crate) mod stream;
mod table;
pub(crate) mod three_opt;
pub(crate) mod tsp;

pub use architecture::ChipSearch;
pub(crate) use architecture::{Architecture, RING_STAGES};
pub use build::Build;
pub use error::RuleError;
pub use instance::Instance;
pub(crate) use instance::Tables;
#[cfg(feature = "sim")]
pub(crate) use kind::{GENERAL_ENTRY_BITS, MAX_COST_BITS};
pub use kind::{Kind, Needs};
pub(crate) use parameters::{MAX_ANTS, MAX_RESTART};
pub use parameters::{Replacement, RuleParameters, Wiring};
pub use reference::{Ant, Reference};
#[cfg(feature = "sim")]
pub(crate) use settings::MAX_LANES;
pub use settings::{Settings, Sizing};
pub use state::{RuleMember, State};
pub use table::Table;

/// The bits that a word needs to hold `largest`.
fn bits(largest: u64) -> u32 {
    largest.max(1).ilog2() + 1
}
