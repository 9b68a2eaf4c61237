//! What a host and an engine agree on: the register map, transfers over the bus, and frames on
//! the serial link.

#[cfg(feature = "sim")]
pub(crate) mod baud;
pub(crate) mod frame;
#[cfg(feature = "sim")]
pub(crate) mod listing;
pub mod registers;
mod transfer;

pub use registers::{Access, Register};
pub(crate) use transfer::ADDRESS_BITS;
pub use transfer::Transfer;
