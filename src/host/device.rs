//! The seam between a driver and whatever holds an engine.

use std::time::Duration;

use super::Error;
use crate::protocol::Transfer;
use crate::protocol::registers::{TABLE, TABLE_DATA, TABLE_ROW};
use crate::rule::Table;

/// Transfers in one batch of a table, so that a large one is never in memory whole.
pub(super) const BATCH: usize = 1 << 16;

/// Cycles after which a simulated bus is taken to hang. Ours answers in three.
pub(super) const PATIENCE: u64 = 1000;

/// An engine's bus: in a simulator, behind a serial port, or mapped into memory.
pub trait Device {
    /// Runs transfers in order, and returns the value of each read. At [`Error::Refused`], those
    /// after the refused one may or may not have run.
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error>;

    /// Lets the engine run for about `cycles`; less if it is done, or if that would take more
    /// than a moment.
    fn wait(&mut self, cycles: u64) -> Result<(), Error>;

    /// Raises `rst`, which leaves the tables as they are. False if the device has no way to.
    fn try_reset(&mut self) -> Result<bool, Error> {
        Ok(false)
    }

    /// See [`Colony::take_improvements`](super::Colony::take_improvements).
    fn take_improvements(&mut self) -> Vec<(u32, u64)> {
        Vec::new()
    }

    /// Writes whole rows of a table, from `first_row` on.
    fn fill(&mut self, table: &Table, first_row: u32, entries: &[u32]) -> Result<(), Error> {
        fill_over_bus(self, table, first_row, entries)
    }
}

/// [`Device::fill`] through the table window.
pub(super) fn fill_over_bus<D: Device + ?Sized>(
    device: &mut D,
    table: &Table,
    first_row: u32,
    entries: &[u32],
) -> Result<(), Error> {
    let mut transfers = filling(table, first_row, entries).peekable();
    while transfers.peek().is_some() {
        device.transfer(&Vec::from_iter(transfers.by_ref().take(BATCH)))?;
    }
    Ok(())
}

/// The transfers that write rows of a table.
pub(super) fn filling(
    table: &Table,
    first_row: u32,
    entries: &[u32],
) -> impl Iterator<Item = Transfer> {
    let write = |&entry: &u32| Transfer::Write(TABLE_DATA.address, entry);
    window(table, first_row).chain(entries.iter().map(write))
}

/// [`Device::wait`] for real hardware, whose clock is taken to be 100 MHz. A millisecond at most.
pub(super) fn pause(cycles: u64) {
    std::thread::sleep(Duration::from_nanos(10 * cycles.min(100_000)));
}

/// The transfers that move the window to a row.
pub(super) fn window(table: &Table, row: u32) -> impl Iterator<Item = Transfer> + use<> {
    TABLE
        .write(table.number.into())
        .chain(TABLE_ROW.write(row.into()))
}

impl<D: Device + ?Sized> Device for &mut D {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        (**self).transfer(batch)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        (**self).wait(cycles)
    }

    fn try_reset(&mut self) -> Result<bool, Error> {
        (**self).try_reset()
    }

    fn take_improvements(&mut self) -> Vec<(u32, u64)> {
        (**self).take_improvements()
    }

    fn fill(&mut self, table: &Table, first_row: u32, entries: &[u32]) -> Result<(), Error> {
        (**self).fill(table, first_row, entries)
    }
}
