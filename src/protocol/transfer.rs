//! Accesses to the engine's bus.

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
