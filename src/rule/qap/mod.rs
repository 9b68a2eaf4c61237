//! The rule for assignments.

mod construction;
mod exchange;
mod geometry;
mod tables;
mod tabu;

pub(super) use construction::Construction;
pub use geometry::Geometry;
pub use tables::Tables;

/// The weight of the slot that offers a random free location, beside a member's own weight.
pub const FREE_WEIGHT: u32 = 16;

/// The most facilities of an engine with tabu search.
pub const MAX_CELLS: u32 = 64;
/// The swaps in a period of a ban.
pub const BAN_PERIOD: u32 = 4;
/// The periods of the longest ban.
pub const MAX_BAN: u32 = 14;
/// The width of the count of an ant's swaps.
pub const SWAP_BITS: u32 = 16;

/// The product of two differences of entries, each with its sign, is one 64-bit word.
pub(super) const MAX_ENTRY_BITS: u32 = 31;
