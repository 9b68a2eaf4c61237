//! The window through which the host fills the tables. It moves on by itself after each entry.

use super::access::Access;
use crate::engine::Described;
use crate::engine::ports::Load;
use crate::engine::widths::Widths;
use crate::protocol::registers::{TABLE, TABLE_DATA, TABLE_ROW};
use crate::rule::{Build, Table};
use paco_rtl::rtl::{Builder, bits_for, bundle};

bundle! {
    /// The host's accesses.
    pub(super) struct Inputs(_w: ()) {
        /// The host's access to a register.
        ..bus: Access = (),
        /// A run is under way.
        busy = 1,
    }

    /// Where the window is, and what is written there.
    pub(super) struct Outputs {
        /// The window is inside its table, and the word on the bus fits an entry.
        writable,
        /// The window is inside the one table that can be read.
        readable,
        /// The row that the window is at.
        row,
        /// The entry that was written, for every copy of its table.
        load: Load,
        /// The register that the host reads, if it is one of this module; otherwise 0.
        read_data,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let (w, tables) = (Widths::of(build), build.tables());
    let m = Builder::new(
        "window",
        "Points at one entry of a table, and sends what the host writes there to every copy.",
    );
    let i: Inputs = m.inputs(());
    let widest = tables.iter().fold(1, |most, table| most.max(table.columns));
    let table = m.control("table", w.table, 0);
    let row = m.control("row", w.row, 0);
    let column = m.control("column", bits_for(u64::from(widest) - 1), 0);
    let of_table = |width, field: fn(&Table) -> u64| {
        let values: Vec<u64> = tables.iter().map(field).collect();
        m.constants(width, &values).index(table)
    };

    // The bus leaves the window alone for three cycles between two accesses.
    let inside = m
        .control("inside", 1, 1)
        .about("The row is one of the table's.");
    let last = m
        .control("last", 1, 1)
        .about("The column is the last of its row.");
    let excess = m
        .control("excess", 32, 0)
        .about("The bits that an entry of the table lacks.");
    m.when(!i.busy, || {
        inside.set(row.below(of_table(w.row, |table| table.rows.into())));
        last.set(column.is(of_table(column.width(), |t| u64::from(t.columns) - 1)));
        excess.set(of_table(32, |table| {
            u64::from(u32::MAX) >> table.width << table.width
        }));
    });
    let writable = inside & (i.bus.data & excess).is(0);
    let readable = inside & table.is(0);

    let at_data = i.bus.addresses(&m, TABLE_DATA).named("at_data");
    let s = m.stage("load", i.bus.writing & at_data);
    let load = m.when(i.bus.accessing, || {
        m.when(at_data, || {
            column.set(last.select(0, column + 1));
            row.set(row + last.resize(w.row));
        });
        let (valid, entry) = (s.valid, i.bus.data.resize(w.datum));
        Load {
            valid,
            ..s.regs(Load {
                valid,
                table,
                row,
                entry,
                last,
            })
        }
    });
    m.when(i.bus.writing, || {
        m.when(i.bus.addresses(&m, TABLE), || row.set(0));
        m.when(
            i.bus.addresses(&m, TABLE) | i.bus.addresses(&m, TABLE_ROW),
            || column.set(0),
        );
    });
    let read_data = i.bus.attach(&m, &[(TABLE, table), (TABLE_ROW, row)], &[]);
    m.block(
        i,
        Outputs {
            writable,
            readable,
            row,
            load,
            read_data,
        },
    )
}
