//! CRC-32, a bit in each cycle. A byte takes 8 cycles, and the line needs at least 40 for it.

use crate::engine::Described;
use crate::protocol::frame::POLYNOMIAL;
use paco_rtl::rtl::{Block, Builder, bundle};

bundle! {
    /// The bytes to add.
    pub(super) struct Inputs(_w: ()) {
        /// A byte is added, in the next eight cycles.
        add = 1,
        /// The byte to add.
        data = 8,
        /// A new checksum begins.
        clear = 1,
    }

    /// The checksum.
    pub(super) struct Outputs {
        /// The CRC of the bytes so far, before its final inversion.
        remainder,
    }
}

/// The module, which the framer and the deframer share.
pub(super) type Checksum = Block<Inputs<'static>, Outputs<'static>>;

pub(super) fn describe() -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new("checksum", "Adds a byte to a CRC-32 in eight cycles.");
    let i: Inputs = m.inputs(());
    let remainder = m.control("remainder", 32, u32::MAX.into());
    let (bits, left) = (m.control("bits", 8, 0), m.control("bits_left", 4, 0));
    let polynomial = m.label("polynomial", 32, POLYNOMIAL.into());
    m.when(!left.is(0), || {
        let feedback = remainder.bit(0) ^ bits.bit(0);
        remainder.set((remainder >> 1) ^ feedback.select(polynomial, 0));
        bits.set(bits >> 1);
        left.set(left - 1);
    });
    m.when(i.add, || {
        bits.set(i.data);
        left.set(8);
    });
    m.when(i.clear, || remainder.set(u64::from(u32::MAX)));
    m.block(i, Outputs { remainder })
}
