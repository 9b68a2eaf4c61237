//! A module's side of the bus: it decodes the addresses of its own registers.

use crate::protocol::{ADDRESS_BITS, Register};
use paco_rtl::rtl::{Builder, Signal, bundle};

bundle! {
    /// The request that the bus is working on.
    pub(super) struct Access(_w: ()) {
        /// The register's byte address.
        address = ADDRESS_BITS,
        /// The word to write; 0 for a read.
        data = 32,
        /// The bus checks the request, and wants `read_data` in the next cycle.
        checking = 1,
        /// A write takes effect.
        writing = 1,
        /// A read or a write takes effect.
        accessing = 1,
    }
}

/// The name of an address in the Verilog.
pub(super) fn label<'m>(m: &'m Builder, name: &str, address: u32) -> Signal<'m> {
    m.label(&format!("at_{name}"), ADDRESS_BITS, address.into())
}

impl<'m> Access<'m> {
    /// Describes what happens when the host writes each of `registers`, and lets it read them back.
    /// They and `shown` are all that the module answers for. Gives its `read_data`.
    pub fn attach(
        self,
        m: &'m Builder,
        stored: &[(Register, Signal<'m>)],
        shown: &[(Register, Signal<'m>)],
    ) -> Signal<'m> {
        m.comment("The host's access.");
        m.when(self.writing, || {
            for &(register, held) in stored {
                self.on_write(m, register, held, |value| held.set(value));
            }
        });
        let (address, data) = (self.address, m.register("read_data", 32));
        m.when(self.checking, || {
            data.set(0);
            for &(register, value) in stored.iter().chain(shown) {
                for word in register.words().filter(|word| word.low_bit < value.width()) {
                    let part = value.bits(word.low_bit, (value.width() - word.low_bit).min(32));
                    let at = label(m, &word.name, word.address);
                    m.case(address, at, || data.set(part.resize(32)));
                }
            }
        });
        data
    }

    /// A case for each word of `register`, which gives `then` the number `held` with that word
    /// replaced by the one on the bus.
    pub fn on_write(
        self,
        m: &'m Builder,
        register: Register,
        held: Signal<'m>,
        then: impl Fn(Signal<'m>),
    ) {
        let (address, data) = (self.address, self.data);
        let width = held.width();
        for word in register.words().filter(|word| word.low_bit < width) {
            let value = match word.low_bit {
                0 if width <= 32 => data.resize(width),
                0 => held.top(width - 32).concat(data),
                _ => data.resize(width - 32).concat(held.resize(32)),
            };
            m.case(address, label(m, &word.name, word.address), || then(value));
        }
    }

    /// Whether the address on the bus is that of `register`.
    pub fn addresses(self, m: &'m Builder, register: Register) -> Signal<'m> {
        self.address.is(label(m, register.name, register.address))
    }
}
