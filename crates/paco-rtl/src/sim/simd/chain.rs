//! Finds the inputs by which each instance of a group takes a register of the one before. Within a
//! batch that is a shuffle, so only the batch's first instance needs such an input stored.

use crate::rtl::netlist::{NodeId, Op};
use crate::sim::design::{Design, UnitId};

/// The first instance's register, if the inputs at `position` of a batched group form a chain.
pub(in crate::sim) fn link(design: &Design, group: &[UnitId], position: usize) -> Option<NodeId> {
    let driver = |unit: UnitId| design.inputs[design.units[unit].inputs[position]].driver;
    // What tells a register of `root` from the others, and is the same in each instance.
    let role = |root: UnitId, node: NodeId| {
        let Op::Register(register) = *design.op(node) else {
            return None;
        };
        let unit = &design.units[design.registers[register].unit];
        let seat = unit.seat.filter(|seat| seat.root == root)?;
        let index = unit.registers.iter().position(|&own| own == register);
        Some((seat.like, index, seat.first - design.seat(root).first))
    };
    let mut roles = group.windows(2).map(|pair| role(pair[0], driver(pair[1])?));
    let first = roles.next()??;
    driver(group[1]).filter(|_| roles.all(|role| role == Some(first)))
}
