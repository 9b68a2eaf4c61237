//! Where each value lives.
//!
//! Registers that are assigned in every cycle lie in the *frame*, a table that slides down by one
//! row at each clock edge. A register's next value is written one row below its present one, so no
//! write can disturb a read. A register that only delays another lies one row above it, and gets
//! its value with no instruction at all. Everything else is *fixed*.

mod batches;
mod chains;
mod place;

use std::collections::HashMap;

use super::design::{Design, UnitId};
use crate::rtl::netlist::{NodeId, Op, Statement};
use crate::rtl::{Shape, bits_for};
use chains::chains;
pub(super) use place::{
    Field, Form, Place, ROW, Ram, Sharing, lane_bytes, per_limb, spread, value_bytes,
};

/// Fixed bytes at the start, through which the compiled loop is steered.
pub(super) const HEADER: usize = 64;

/// Bytes in an entry of the queue of postponed writes: an address, and eight bytes for it.
pub(super) const QUEUE_ENTRY: usize = 16;

pub(super) const CACHE_LINE: usize = 64;

/// An amount of both kinds of storage.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Extent {
    pub fixed: usize,
    pub frame: usize,
}

impl std::ops::Add for Extent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            fixed: self.fixed + other.fixed,
            frame: self.frame + other.frame,
        }
    }
}

#[derive(Default)]
pub(super) struct Layout {
    pub registers: Vec<Place>,
    /// Whether each register gets its value from the sliding alone.
    pub follows: Vec<bool>,
    pub inputs: Vec<Place>,
    pub memories: Vec<Ram>,
    /// Constants that are indexed. Zeros fill each up to a power of two, which spares most checks.
    pub tables: HashMap<NodeId, Place>,
    /// Named logic, for the code that settles it.
    pub wires: HashMap<NodeId, Place>,
    /// The offset of the queue of postponed writes.
    pub queue: usize,
    /// Bytes in a row of the frame: those of the widest vector in use.
    pub step: usize,
    /// Where each unit starts; for one in a vector, where its batch does.
    pub starts: Vec<Extent>,
    pub size: Extent,
}

impl Layout {
    pub fn new(design: &Design) -> Self {
        let mut layout = Self {
            registers: vec![Place::default(); design.registers.len()],
            follows: vec![false; design.registers.len()],
            inputs: vec![Place::default(); design.inputs.len()],
            memories: vec![Ram::default(); design.memories.len()],
            starts: vec![Extent::default(); design.units.len()],
            step: design.simd.map_or(ROW, |simd| simd.bytes()),
            ..Self::default()
        };
        layout.reserve(HEADER);
        for node in &design.nodes {
            if let Op::Index(table, _) = node.op
                && matches!(design.op(table), Op::Constant(_))
                && !layout.tables.contains_key(&table)
            {
                let Shape { len, width } = design.shape(table);
                let len = len.next_power_of_two();
                let place = layout.reserve(value_bytes(Shape { len, width }));
                layout.tables.insert(table, place);
            }
        }
        for node in design.names.iter().map(|name| design.source(name.node)) {
            let stored = matches!(design.op(node), Op::Register(_) | Op::Input(_));
            if !stored && !layout.wires.contains_key(&node) {
                let place = layout.reserve(value_bytes(design.shape(node)));
                layout.wires.insert(node, place);
            }
        }
        let mut entries = 0;
        for unit in &design.units {
            Statement::walk(&unit.body, &mut |statement| {
                if let Statement::Assign(_, value) | Statement::Write(_, _, value) = *statement {
                    entries += value_bytes(design.shape(value)).div_ceil(8);
                }
            });
        }
        layout.queue = layout.reserve(entries * QUEUE_ENTRY).offset;
        layout.place_unit(design, 0);
        layout
    }

    /// Fixed storage, in whole eights of bytes because postponed writes move that many.
    fn reserve(&mut self, bytes: usize) -> Place {
        let offset = self
            .size
            .fixed
            .next_multiple_of(bytes.clamp(8, ROW).next_power_of_two());
        self.size.fixed = offset + bytes.next_multiple_of(8);
        Place {
            offset,
            ..Place::default()
        }
    }

    /// Fixed storage that begins with a cache line.
    pub fn reserve_lines(&mut self, bytes: usize) -> Place {
        self.size.fixed = self.size.fixed.next_multiple_of(CACHE_LINE);
        self.reserve(bytes)
    }

    fn place_unit(&mut self, design: &Design, id: UnitId) {
        let unit = &design.units[id];
        self.size.fixed = self.size.fixed.next_multiple_of(CACHE_LINE);
        self.starts[id] = self.size;
        self.place_chains(design, chains(design, id), |_| Form::Plain);
        for &register in &unit.registers {
            if !self.registers[register].sliding {
                self.registers[register] =
                    self.reserve(value_bytes(design.registers[register].shape));
            }
        }
        for &input in &unit.inputs {
            self.inputs[input] = self.reserve(value_bytes(design.inputs[input].shape));
        }
        for &index in &unit.memories {
            let (memory, stride) = (
                &design.memories[index],
                value_bytes(design.memories[index].shape),
            );
            let bytes = stride << bits_for(memory.depth as u64 - 1);
            self.memories[index] = Ram {
                // The spare line keeps RAMs of one size out of each other's cache sets.
                place: self.reserve_lines(bytes + CACHE_LINE),
                stride,
                ..Ram::default()
            };
        }
        for group in &unit.groups {
            match design
                .simd
                .filter(|_| design.units[group[0]].seat.is_some())
            {
                Some(simd) => self.place_batches(design, group, simd),
                None => group
                    .iter()
                    .for_each(|&inner| self.place_unit(design, inner)),
            }
        }
    }

    /// Stacks the chains in columns as wide as their rows, each on the lowest so far.
    fn place_chains(
        &mut self,
        design: &Design,
        mut chains: Vec<Vec<usize>>,
        form_of: impl Fn(Shape) -> Form,
    ) {
        let step = self.step;
        let column = |chain: &[usize]| {
            let shape = design.registers[chain[0]].shape;
            let form = form_of(shape);
            let width = match form {
                Form::Plain => value_bytes(shape).min(ROW),
                Form::Opmask => 2,
                _ => step,
            };
            (width, form.rows(shape), form)
        };
        chains.sort_by_key(|chain| {
            let (width, rows, _) = column(chain);
            std::cmp::Reverse((width, rows, chain.len()))
        });
        let mut tops = vec![self.size.frame; step];
        for chain in chains {
            let (width, rows, form) = column(&chain);
            let columns = (0..step).step_by(width);
            let column = columns.min_by_key(|&column| tops[column]).unwrap_or(0);
            let (bottom, pitch) = (tops[column], (chain.len() + 1) * step);
            tops[column..column + width].fill(bottom + pitch * rows);
            for (position, &register) in chain.iter().enumerate() {
                self.registers[register] = Place {
                    sliding: true,
                    offset: bottom + column + (position + 1) * step,
                    pitch,
                    form,
                    ..Place::default()
                };
                self.follows[register] = position > 0;
            }
        }
        self.size.frame = tops.into_iter().fold(0, usize::max);
    }
}
