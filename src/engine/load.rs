//! The far end of the table window: turns the entries that the host writes into whole rows.

use super::ports::Load;
use crate::rule::{Build, Table};
use paco_rtl::rtl::{Builder, Ram, Shape, Signal, Stage, bits_for, bundle};

bundle! {
    /// One write to a RAM. Its sizes are the width of a row's number and the shape of a word.
    pub(super) struct Write(w: (u32, Shape)) {
        /// A row is written.
        enable = 1,
        /// The row's number.
        row = w.0,
        /// The row's new content.
        word = w.1,
    }
}

/// The shape of a table's row.
pub(super) fn word(table: &Table) -> Shape {
    Shape::vector(table.columns as usize, table.width)
}

/// A RAM that holds `table`, under the name by which the simulator fills it directly. Nothing
/// reads a table while the host writes it.
pub(super) fn ram<'m>(m: &'m Builder, table: &Table) -> Ram<'m> {
    m.ram(table.name, word(table), table.rows as usize)
        .collisions_unused()
}

/// A table of one column, in the RAMs of [`Table::banks`]. Each has a register of its own, since a
/// block RAM's word comes too late to pass a multiplexer.
pub(super) struct Banks<'m> {
    rams: Vec<Ram<'m>>,
    /// The width of a row's number in the whole table.
    pub address_bits: u32,
}

impl<'m> Banks<'m> {
    /// The banks of `table`, which the host fills.
    pub fn from_host(m: &'m Builder, build: &Build, load: Load<'m>, table: &Table) -> Self {
        let write = Write::from_afar(m, build, load, table);
        let rams = table.banks().map(|(name, rows)| {
            let ram = m.ram(&name, word(table), rows.len());
            ram.collisions_unused()
        });
        let banks = Self {
            rams: rams.collect(),
            address_bits: write.row.width(),
        };
        m.when(write.enable, || {
            banks.at(m, write.row, |_, ram, row| ram.write(row, write.word));
        });
        banks
    }

    /// Registers in `s`: the number of the bank that has `row`, and a word for each bank, of
    /// which that one's is the row.
    pub fn read(&self, m: &'m Builder, s: Stage<'m>, row: Signal<'m>) -> (Signal<'m>, Signal<'m>) {
        let mut words = Vec::new();
        let bank = self.at(m, row, |number, ram, row| {
            words.push(s.raw(&format!("entry{number}"), ram.read(row)));
        });
        (s.reg("bank", bank), m.join(words))
    }

    /// Describes what happens to each bank if it has `row`, and gives the number of that bank.
    fn at(
        &self,
        m: &'m Builder,
        row: Signal<'m>,
        mut then: impl FnMut(u64, Ram<'m>, Signal<'m>),
    ) -> Signal<'m> {
        if let [only] = self.rams[..] {
            then(0, only, row);
            return m.constant(1, 0);
        }
        let bank = row.top(row.width() - self.rams[0].address_bits());
        for (number, &ram) in (0..).zip(&self.rams) {
            let within = row.resize(ram.address_bits());
            m.when(bank.is(number), || then(number, ram, within));
        }
        bank
    }
}

impl<'m> Write<'m> {
    /// The host's writes to `table`.
    pub fn from_host(m: &'m Builder, load: Load<'m>, table: &Table) -> Self {
        let addressed = load.table.is(u64::from(table.number));
        let mut enable = load.valid & addressed;
        let mut word = load.entry.resize(table.width);
        if table.columns > 1 {
            let shape = Shape::vector(table.columns as usize - 1, table.width);
            let earlier = m.register(&format!("{}_entries", table.name), shape);
            word = m.join([earlier, word]);
            m.when(enable, || {
                earlier.set(word.shuffle((1..word.len()).map(Some)))
            });
            enable = enable & load.last;
        }
        let row = load.row.resize(bits_for(u64::from(table.rows) - 1));
        Self { enable, row, word }
    }

    /// The same for RAMs that may lie far from the shell.
    pub fn from_afar(m: &'m Builder, build: &Build, load: Load<'m>, table: &Table) -> Self {
        let write = Self::from_host(m, load, table);
        match super::is_spread(build) {
            true => Self::merge(m, &format!("{}_load", table.name), &[write]),
            false => write,
        }
    }

    /// Whichever of `writes` is enabled, a cycle later. No two may be at once.
    pub fn merge(m: &'m Builder, name: &str, writes: &[Self]) -> Self {
        let enabled = writes
            .iter()
            .fold(m.constant(1, 0), |any, write| any | write.enable);
        let stage = m.stage(name, enabled);
        let row_bits = writes
            .iter()
            .fold(1, |bits, write| bits.max(write.row.width()));
        let row = stage.open("row", row_bits, None).valid_with(stage.valid);
        let word = stage
            .open("word", writes[0].word.shape(), None)
            .valid_with(stage.valid);
        for write in writes {
            m.when(write.enable, || {
                row.set(write.row.resize(row_bits));
                word.set(write.word);
            });
        }
        Self {
            enable: stage.valid,
            row,
            word,
        }
    }

    /// Makes this the write port of `ram`.
    pub fn apply(self, m: &'m Builder, ram: Ram<'m>) {
        m.when(self.enable, || ram.write(self.row, self.word));
    }
}
