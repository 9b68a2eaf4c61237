//! The shapes of an engine's tables, which the hardware and its driver must agree on.

use std::ops::Range;

/// The rows of a bank, unless that would make too many banks. An ECP5's block RAM holds so many
/// pairs of bits.
const BANK_ROWS: u32 = 8192;
const MAX_BANKS: u32 = 8;

/// A table that the host fills through the window, an entry at a time and row by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Table {
    /// Its value of the `TABLE` register.
    pub number: u32,
    /// The name of each RAM that holds a copy, with a word for each row.
    pub name: &'static str,
    /// Its rows.
    pub rows: u32,
    /// Entries in a row.
    pub columns: u32,
    /// Bits in an entry.
    pub width: u32,
}

impl Table {
    /// The name and the rows of each RAM, where an engine splits this table among several.
    pub fn banks(&self) -> impl Iterator<Item = (String, Range<u32>)> + use<> {
        let Self { name, rows, .. } = *self;
        let each = BANK_ROWS.max(rows.div_ceil(MAX_BANKS).next_power_of_two());
        (0..rows.div_ceil(each)).map(move |bank| {
            let own = bank * each..rows.min((bank + 1).saturating_mul(each));
            (format!("{name}_bank{bank}"), own)
        })
    }
}
