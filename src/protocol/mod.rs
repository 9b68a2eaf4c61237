//! What a host and an engine agree on: the register map, transfers over the bus, and frames on
//! the serial link.

pub mod frame;
pub mod listing;
pub mod registers;

use std::fmt;

pub use registers::{Access, Register};

/// The width of a byte address on the engine's bus.
pub(crate) const ADDRESS_BITS: u32 = 8;

/// One 32-bit access to the engine's bus, at a byte address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    /// Reads an address.
    Read(u32),
    /// (Address, value).
    Write(u32, u32),
}

impl Transfer {
    /// The address that it reads or writes.
    pub fn address(self) -> u32 {
        let (Self::Read(address) | Self::Write(address, _)) = self;
        address
    }

    /// The value that it writes, if it writes.
    pub fn value(self) -> Option<u32> {
        match self {
            Self::Read(_) => None,
            Self::Write(_, value) => Some(value),
        }
    }
}

impl fmt::Display for Transfer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = registers::ALL.iter().flat_map(|register| register.words());
        let word = words.find(|word| word.address == self.address());
        let place = word.map_or_else(|| format!("address {:#x}", self.address()), |w| w.name);
        match self.value() {
            None => write!(f, "a read of {place}"),
            Some(value) => write!(f, "a write of {value} to {place}"),
        }
    }
}
