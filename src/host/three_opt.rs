//! Writes an instance's coordinates into an engine with 3-opt, which makes all else itself.

use super::device::filling;
use super::{Device, Error};
use crate::protocol::registers::METRIC;
use crate::rule::Build;
use crate::rule::three_opt::{Tables, points};

pub(super) fn fill(device: &mut impl Device, build: &Build, tables: &Tables) -> Result<(), Error> {
    let (grid, table) = (tables.grid(), points(build));
    // The first city always crosses the bus, since that tells the engine to make new lists. A
    // simulator writes the others straight into its RAMs.
    let (first, others) = grid.points.as_flattened().split_at(2);
    let writes = METRIC.write(grid.metric.value.into());
    device.transfer(&Vec::from_iter(writes.chain(filling(&table, 0, first))))?;
    match others {
        [] => Ok(()),
        _ => device.fill(&table, 1, others),
    }
}
