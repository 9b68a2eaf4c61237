//! The limits on an instance's size and costs.

use super::error::Error;

/// The most cities of an instance given by coordinates.
pub const MAX_CITIES: usize = 10_000_000;

/// The most cities or facilities of an instance given by matrices.
pub const MAX_MATRIX_SIZE: usize = 10_000;

/// No distance or matrix entry is larger in magnitude: beyond it, `f64` skips integers.
pub const MAX_ENTRY: i64 = 1 << 53;

/// No solution's cost is larger in magnitude, so differences of costs fit `i64` too.
pub const MAX_COST: i64 = 1 << 60;

/// Checks a size against its limit, before anything of that size is allocated.
pub(crate) fn check_size(size: usize, limit: usize) -> Result<(), Error> {
    match size {
        0 => Err(Error::Empty),
        _ if size > limit => Err(Error::TooLarge { size, limit }),
        _ => Ok(()),
    }
}

/// Checks that no entry is above `largest`, and no cost above `weight` times that, can overflow.
pub(super) fn check_costs(largest: u64, weight: u128) -> Result<(), Error> {
    if largest > MAX_ENTRY as u64 || weight.saturating_mul(largest.into()) > MAX_COST as u128 {
        return Err(Error::Overflow);
    }
    Ok(())
}
