//! The register map. The hardware, the drivers, the manual's table and the C header all come
//! from this one list.

use std::fmt;

use super::Transfer;

/// What a host may do with a register. Anything else gets an error response and has no effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Read at any time.
    Read,
    /// Read at any time, and write while the engine is not busy.
    ReadWrite,
    /// Write only.
    Write,
}

/// A number in one or more 32-bit words, the lowest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Register {
    /// In upper case.
    pub name: &'static str,
    /// The byte address of its first word.
    pub address: u32,
    /// Whether it has a second word.
    pub wide: bool,
    /// What a host may do with it.
    pub access: Access,
    /// What it holds.
    pub meaning: &'static str,
}

/// One address of the map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Word {
    /// Its register's name, with `_LOW` or `_HIGH` if that is wide.
    pub name: String,
    /// Its byte address.
    pub address: u32,
    /// The register's bit that is this word's lowest.
    pub low_bit: u32,
}

impl Register {
    /// Its one or two words.
    pub(crate) fn words(self) -> impl Iterator<Item = Word> {
        let suffixes: &[&str] = if self.wide { &["_LOW", "_HIGH"] } else { &[""] };
        (0..).zip(suffixes).map(move |(index, suffix)| Word {
            name: format!("{}{suffix}", self.name),
            address: self.address + 4 * index,
            low_bit: 32 * index,
        })
    }

    /// The transfers that read it.
    pub fn read(self) -> impl Iterator<Item = Transfer> {
        (0..=u32::from(self.wide)).map(move |index| Transfer::Read(self.address + 4 * index))
    }

    /// The transfers that give it `value`.
    pub fn write(self, value: u64) -> impl Iterator<Item = Transfer> {
        let halves = [value as u32, (value >> 32) as u32];
        let words = self.read().zip(halves);
        words.map(|(word, half)| Transfer::Write(word.address(), half))
    }
}

macro_rules! registers {
    ($($address:literal $name:ident $bits:literal $access:ident $meaning:literal)*) => {
        mod map {
            use super::{Access, Register};
            $(
                #[doc = $meaning]
                pub const $name: Register = Register {
                    name: stringify!($name),
                    address: $address,
                    wide: $bits == 64,
                    access: Access::$access,
                    meaning: $meaning,
                };
            )*
        }
        /// Every register, by address.
        pub const ALL: &[Register] = &[$($name),*];
    };
}

registers! {
    0x00 MAGIC 32 Read "`PAC` in ASCII, and the version of this map in the lowest byte."
    0x04 BUILD_ID 32 Read "A hash of the description and of the hardware's revision."
    0x08 DESCRIPTION_A 64 Read "The build's problem, size, lanes, word widths and population."
    0x10 DESCRIPTION_B 64 Read "The build's weights, neighbours and fallback depth."
    0x18 COMMAND 32 Write "One of the commands."
    0x1c STATUS 32 Read "The status bits."
    0x20 SIZE 32 ReadWrite "Cities or facilities of the instance, from 1 to the build's size."
    0x24 ANTS 32 ReadWrite "Ants in an iteration, from 1 to 65,535."
    0x28 SEED 64 ReadWrite "The key of every random stream."
    0x30 Q0 32 ReadWrite "Greedy choices in 1,024. Only 0 unless the build is greedy."
    0x34 RESTART 32 ReadWrite "Stale winners that empty the population, up to 65,535; 0 for never."
    0x38 DIRECTED 32 ReadWrite "1 for an asymmetric instance. Only 0 unless the build is asymmetric."
    0x3c ITERATION_LIMIT 32 ReadWrite "Stop when `ITERATION` has reached this."
    0x40 CYCLE_LIMIT 64 ReadWrite "Stop when `CYCLES` has reached this; 0 for never. 48 bits."
    0x48 TARGET 64 ReadWrite "Stop when `BEST_COST` is below this; 0 for never. One bit wider than a cost."
    0x50 STAGNATION_LIMIT 32 ReadWrite "Stop when `STAGNATION` has reached this; 0 for never."
    0x54 ITERATION 32 ReadWrite "Finished iterations."
    0x58 STAGNATION 32 ReadWrite "Iterations since the best solution was found."
    0x5c SIGNATURE 32 ReadWrite "The wrapping sum of a hash of every ant of the finished iterations."
    0x60 OLDEST 32 ReadWrite "The ordinary member that the age strategy replaces next."
    0x64 STALE 32 ReadWrite "Winners since the record was set, if restarts are on."
    0x68 RECORD 64 ReadWrite "The lowest cost since the last restart, if it is present."
    0x70 PRESENT 32 ReadWrite "A bit for each place that holds a solution (the members, the pending winner, the best), then one for `RECORD`."
    0x74 PLACE 32 ReadWrite "The place that `COST` stands for."
    0x78 COST 64 ReadWrite "The cost of the solution at `PLACE`."
    0x80 BEST_COST 64 Read "The cost of the best solution, if it is present."
    0x88 CYCLES 64 Read "Clock cycles since the last start, until the engine was done."
    0x90 ACTIVITY_0 64 Read "Of those cycles, summed over the lanes, the ones that made a decision."
    0x98 ACTIVITY_1 64 Read "The same for a lane's second kind of work."
    0xa0 ACTIVITY_2 64 Read "The same for a lane's third kind of work."
    0xa8 ACTIVITY_3 64 Read "The same for a lane's fourth kind of work."
    0xb0 TABLE 32 ReadWrite "The table behind the window. A write moves the window to its first row."
    0xb4 TABLE_ROW 32 ReadWrite "The row behind the window. A write moves the window to its first column."
    0xb8 TABLE_DATA 32 ReadWrite "The window: one entry, and then the next. Only while not busy, and only table 0 can be read."
    0xbc METRIC 32 ReadWrite "One of the metrics. Only an engine with `search=3-opt` has this register."
    0xc0 SWAPS 32 ReadWrite "The most swaps of an ant, up to 65,535. Only an engine with `search=tabu` has this register."
    0xc4 TENURE 32 ReadWrite "The longest ban in periods of four swaps, from 1 to 14. Only an engine with `search=tabu` has this register."
}

// A device looks at no register but the status. Users find the others in `ALL`.
pub use map::STATUS;
pub(crate) use map::*;

/// What [`MAGIC`] holds.
pub(crate) const MAGIC_VALUE: u32 = u32::from_be_bytes(*b"PAC\x01");

/// The counters of what the lanes did.
pub(crate) const ACTIVITIES: [Register; 4] = [ACTIVITY_0, ACTIVITY_1, ACTIVITY_2, ACTIVITY_3];

/// The width of [`CYCLES`] and the activities: a month at 100 MHz.
pub(crate) const COUNTER_BITS: u32 = 48;

/// A named value of `COMMAND`, or a bit of [`STATUS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Code {
    /// In upper case.
    pub name: &'static str,
    /// The value, or the bit's mask.
    pub value: u32,
    /// What it does or says.
    pub meaning: &'static str,
}

macro_rules! codes {
    ($vis:vis $module:ident $doc:literal $($value:literal $name:ident $meaning:literal)*) => {
        #[doc = $doc]
        $vis mod $module {
            use super::Code;
            $(
                #[doc = $meaning]
                pub const $name: Code = Code { name: stringify!($name), value: $value, meaning: $meaning };
            )*
            /// All of them, by value.
            pub(crate) const ALL: &[Code] = &[$($name),*];
        }
    };
}

codes! {
    pub(crate) command "The values of `COMMAND`."
    1 START "Runs from the present state until a limit is reached. Refused while busy."
    2 PAUSE "Stops at the end of the present iteration. Does nothing unless busy."
    3 ACKNOWLEDGE "Clears `DONE`, and with it the interrupt."
}

codes! {
    pub(crate) metric "The values of `METRIC`: how the length of an edge follows from its Euclidean length."
    0 EUC_2D "It is rounded to the nearest whole number."
    1 CEIL_2D "It is rounded up."
    2 ATT "It is divided by the square root of 10, and rounded up."
}

codes! {
    pub status "The bits of `STATUS`. Those from `ITERATIONS` on say why the engine last stopped."
    0x01 BUSY "A run is under way."
    0x02 DONE "A run has ended, and was neither acknowledged nor followed by a start. Also the output `done_o`."
    0x04 ITERATIONS "`ITERATION_LIMIT` was reached."
    0x08 TARGET "`TARGET` was reached."
    0x10 STAGNATION "`STAGNATION_LIMIT` was reached."
    0x20 CYCLES "`CYCLE_LIMIT` was reached."
    0x40 PAUSED "The host asked for a pause."
    0x80 FAULT "An ant had nowhere to go or searched without end, because the tables are not those of an instance. The state means nothing."
}

impl fmt::Display for Transfer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = ALL.iter().flat_map(|register| register.words());
        let word = words.find(|word| word.address == self.address());
        let place = word.map_or_else(|| format!("address {:#x}", self.address()), |w| w.name);
        match self.value() {
            None => write!(f, "a read of {place}"),
            Some(value) => write!(f, "a write of {value} to {place}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_map_has_no_gap_and_no_overlap() {
        let addresses = ALL.iter().flat_map(|r| r.words()).map(|word| word.address);
        let addresses: Vec<u32> = addresses.collect();
        assert!(addresses.iter().zip(0..).all(|(&at, word)| at == 4 * word));
        assert!(4 * addresses.len() <= 1 << crate::protocol::ADDRESS_BITS);
    }

    #[test]
    fn a_wide_register_goes_low_word_first() {
        let transfers: Vec<_> = SEED.write(7 << 32 | 5).map(|t| t.to_string()).collect();
        assert_eq!(
            transfers,
            ["a write of 5 to SEED_LOW", "a write of 7 to SEED_HIGH"]
        );
    }
}
