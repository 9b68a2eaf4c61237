//! Code that stores the values of combinational logic, so that they can be read.

use cranelift_codegen::ir::Function;

use super::emitter::Emitter;
use super::job::Job;
use crate::rtl::netlist::NodeId;
use crate::sim::SignalKind;
use crate::sim::signals::Logic;

/// Wires settled by one function. The time to compile one grows faster than its size.
const WIRES_PER_FUNCTION: usize = 256;

/// The wires of `logic`, in order.
pub(super) fn wires(job: Job<'_>, logic: Logic) -> Vec<NodeId> {
    let names = job.design.names.iter().filter(|name| {
        logic == Logic::All || name.kind == SignalKind::Output && !name.path.contains('.')
    });
    let mut wires: Vec<NodeId> = names.map(|name| job.design.source(name.node)).collect();
    wires.retain(|wire| job.layout.wires.contains_key(wire));
    wires.sort_unstable();
    wires.dedup();
    wires
}

/// Functions that, called in order, store the values of `wires`, which must be sorted.
pub(super) fn functions(job: Job<'_>, wires: &[NodeId]) -> Vec<Function> {
    let batch = |start: usize| {
        let (done, rest) = wires.split_at(start);
        Emitter::build(job, |emitter| {
            emitter.settled = Some(done);
            for &wire in rest.iter().take(WIRES_PER_FUNCTION) {
                let address = emitter.address(job.layout.wires[&wire], 0);
                emitter.store(address, wire);
            }
            emitter.bases[0].frame
        })
    };
    (0..wires.len())
        .step_by(WIRES_PER_FUNCTION)
        .map(batch)
        .collect()
}
