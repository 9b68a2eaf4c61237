//! A lane's copy of a matrix, which gives an entry for each facility of a pair in every cycle.

use crate::engine::load::{self, Write};
use crate::rule::Table;
use paco_rtl::rtl::{Builder, Signal, Stage};

/// The rows of a pair's two entries in one matrix, or those entries: first r's, then s's.
pub(super) type Two<'m> = [Signal<'m>; 2];

/// Two entries of a matrix. The host writes at the address of the first read port, so that one
/// block RAM with two ports serves all three.
pub(super) fn read<'m>(
    m: &'m Builder,
    stage: Stage<'m>,
    table: &Table,
    write: Write<'m>,
    rows: Two<'m>,
) -> Two<'m> {
    let ram = load::ram(m, table);
    let [r, s] = rows.map(|row| row.resize(ram.address_bits()));
    let row = write.enable.select(write.row, r);
    let row = row.named(&format!("{}_port", table.name));
    Write { row, ..write }.apply(m, ram);
    both(stage, table.name, [row, s].map(|row| ram.read(row)))
}

/// Two values in the registers `{name}_r` and `{name}_s` of a stage.
pub(super) fn both<'m>(stage: Stage<'m>, name: &str, [r, s]: Two<'m>) -> Two<'m> {
    [("r", r), ("s", s)].map(|(end, value)| stage.reg(&format!("{name}_{end}"), value))
}
