//! The counter-based P-ACO rule (Angus 2008, 4.2 and 4.6): its parameters, its integer tables,
//! its state, and the reference that runs it in plain loops.
//!
//! After a given number of iterations the state depends on the instance, the [`Parameters`] and
//! the seed, and on nothing else.

mod architecture;
mod build;
mod instance;
mod kind;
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
pub use instance::Instance;
pub(crate) use instance::Tables;
pub use kind::{Kind, Needs};
pub(crate) use parameters::{MAX_ANTS, MAX_RESTART};
pub use parameters::{Parameters, Replacement, Wiring};
pub use reference::{Ant, Reference};
pub(crate) use settings::MAX_LANES;
pub use settings::{Settings, Sizing};
pub use state::{Member, State};
pub use table::Table;

pub(crate) use RuleError as Error;

/// Why an instance, a parameter or a state cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    /// A parameter is unknown or out of range.
    #[error("{0}")]
    Parameter(String),
    /// No engine, or not this build, can hold the instance.
    #[error("{0}")]
    DoesNotFit(String),
    /// A solution or a state does not belong to the instance.
    #[error("{0}")]
    Mismatch(String),
}

/// The bits that a word needs to hold `largest`.
fn bits(largest: u64) -> u32 {
    largest.max(1).ilog2() + 1
}
