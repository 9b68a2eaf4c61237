//! The shapes of an engine's tables, which the hardware and its driver must agree on.

use std::ops::Range;

use super::{Architecture, Build, qap, three_opt, tsp};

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

impl Build {
    /// Places for a solution: the members, the pending winner and the best.
    pub fn places(&self) -> u32 {
        self.wiring.members.saturating_add(2)
    }

    /// Table 0. Row `place << item_bits | position` holds an item of the solution at that place.
    pub fn population(&self) -> Table {
        Table {
            number: 0,
            name: "solutions",
            rows: self.places().unbounded_shl(self.item_bits()),
            columns: 1,
            width: self.item_bits(),
        }
    }

    /// Every table, by number. A build that fails its [`check`](Self::check) has none.
    pub fn tables(&self) -> Vec<Table> {
        if self.check().is_err() {
            return Vec::new();
        }
        let own = match self.architecture() {
            Architecture::ThreeOpt => vec![three_opt::points(self)],
            Architecture::Tsp => tsp::Geometry::of(self).tables().to_vec(),
            Architecture::Qap => qap::Geometry::of(self).tables().to_vec(),
        };
        [vec![self.population()], own].concat()
    }
}
