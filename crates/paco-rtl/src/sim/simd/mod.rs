//! Runs the instances of a module side by side, each in one 32-bit element of the processor's
//! vectors. A *batch* is as many of them as fill a vector, and a *kernel* is the machine code of
//! one clock edge of all the batches of a group.
//!
//! | step | module | gives |
//! | --- | --- | --- |
//! | Plan | [`plan`] | The groups that run this way, and each unit's elements |
//! | Lower | [`lower`] | A [`graph`] of operations on vectors and masks, and the steps that store them |
//! | Select | [`x86`] | Instructions of AVX2 or AVX-512, with their registers |
//!
//! Cranelift compiles all that lies around the batches. That code stores their inputs, calls the
//! kernels, and reads their registers.

pub(super) mod chain;
mod cost;
mod graph;
mod lower;
pub(super) mod plan;
pub(super) mod uniform;
mod x86;

use std::collections::HashMap;

use memmap2::{Mmap, MmapMut};

use super::Error;
use super::design::{Design, UnitId};
use super::layout::{Extent, Layout};
use crate::rtl::netlist::NodeId;

/// A vector of more bits than this is packed, 32 to a row. A shorter one has a mask for each.
pub(super) const MOST_FLAGS: u32 = 16;

/// The kernel of each batched group, by the group's first unit.
pub(super) type Kernels = HashMap<UnitId, Kernel>;

/// 32 bits of an element of a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Limb {
    pub node: NodeId,
    pub element: usize,
    pub is_upper: bool,
}

/// A function of the System V convention. It takes the addresses of its first batch's fixed storage
/// and frame, and of its scratch.
pub(super) struct Kernel {
    code: Mmap,
    /// The fixed storage for its constants, broadcasts and spilled values.
    pub scratch: usize,
    /// What the scratch must begin with.
    pub constants: Vec<u8>,
    /// What must be stored in the scratch before each call, and where. A single bit fills all 32.
    pub broadcasts: Vec<(i32, Limb)>,
}

impl Kernel {
    /// The address to call.
    pub fn entry(&self) -> usize {
        self.code.as_ptr().expose_provenance()
    }
}

/// Compiles each batched group that has code, and reserves its scratch.
pub(super) fn compile(design: &Design, layout: &mut Layout) -> Result<Kernels, Error> {
    let (mut kernels, mut waiting) = (Kernels::new(), vec![0]);
    while let Some(unit) = waiting.pop() {
        for group in &design.units[unit].groups {
            match design.units[group[0]].seat {
                Some(_) => drop(kernels.insert(group[0], kernel(design, layout, group)?)),
                None => waiting.push(group[0]),
            }
        }
    }
    Ok(kernels)
}

fn kernel(design: &Design, layout: &mut Layout, group: &[UnitId]) -> Result<Kernel, Error> {
    let simd = design.simd.expect("there is a batch");
    let (graph, steps) = lower::clock_edge(design, layout, group, simd);
    let len = plan::batch_len(design, group[0], simd);
    let [first, second] = [0, len].map(|at| layout.starts[*group.get(at).unwrap_or(&group[0])]);
    let stride = Extent {
        fixed: second.fixed - first.fixed,
        frame: second.frame - first.frame,
    };
    let program = x86::compile(&graph, &steps, group.len().div_ceil(len), stride)?;
    let executable = || {
        let mut code = MmapMut::map_anon(program.code.len())?;
        code.copy_from_slice(&program.code);
        code.make_exec()
    };
    Ok(Kernel {
        code: executable().map_err(|cause| Error::Compile(cause.to_string()))?,
        scratch: layout.reserve_lines(program.scratch.bytes.len()).offset,
        constants: program.scratch.bytes,
        broadcasts: program.scratch.broadcasts,
    })
}
