//! Where each value lives.
//!
//! Registers that are assigned in every cycle lie in the *frame*, a table of 16-byte rows that
//! slides down by one row at each clock edge. A register's next value is written one row below
//! its present one, so no write can disturb a read. A register that only delays another lies one
//! row above it, and gets its value with no instruction at all. Everything else is *fixed*.
//!
//! An element takes 1, 2, 4 or 8 bytes, and the bits above its width are always zero.

use std::collections::{HashMap, HashSet};

use super::design::{Design, UnitId};
use crate::rtl::netlist::{NodeId, Op, Statement};
use crate::rtl::{Shape, bits_for};

/// Bytes in a row of the frame, and in one of the processor's vectors.
pub(super) const ROW: usize = 16;

/// Fixed bytes at the start, through which the compiled loop is steered.
pub(super) const HEADER: usize = 64;

/// Bytes in an entry of the queue of postponed writes: an address, and eight bytes for it.
pub(super) const QUEUE_ENTRY: usize = 16;

const CACHE_LINE: usize = 64;

/// Bytes in an element.
pub(super) fn lane_bytes(width: u32) -> usize {
    width.div_ceil(8).next_power_of_two() as usize
}

/// Bytes in a value: a power of two up to a row, or whole rows.
pub(super) fn value_bytes(shape: Shape) -> usize {
    match lane_bytes(shape.width) * shape.len as usize {
        bytes @ ..ROW => bytes.next_power_of_two(),
        bytes => bytes.next_multiple_of(ROW),
    }
}

/// The home of a value.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Place {
    /// Whether `offset` counts from the frame.
    pub sliding: bool,
    pub offset: usize,
    /// From one row's worth of elements to the next.
    pub pitch: usize,
}

/// How far byte `byte` of a value is from the first.
pub(super) fn spread(byte: usize, pitch: usize) -> usize {
    byte / ROW * pitch + byte % ROW
}

/// An amount of both kinds of storage.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Extent {
    pub fixed: usize,
    pub frame: usize,
}

#[derive(Default)]
pub(super) struct Layout {
    pub registers: Vec<Place>,
    /// Whether each register gets its value from the sliding alone.
    pub follows: Vec<bool>,
    pub inputs: Vec<Place>,
    pub memories: Vec<Place>,
    /// Constants that are indexed.
    pub tables: HashMap<NodeId, Place>,
    /// Named logic, for the code that settles it.
    pub wires: HashMap<NodeId, Place>,
    /// The offset of the queue of postponed writes.
    pub queue: usize,
    /// Where each unit starts.
    pub starts: Vec<Extent>,
    pub size: Extent,
}

impl Layout {
    pub fn new(design: &Design) -> Self {
        let mut layout = Self {
            registers: vec![Place::default(); design.registers.len()],
            follows: vec![false; design.registers.len()],
            inputs: vec![Place::default(); design.inputs.len()],
            memories: vec![Place::default(); design.memories.len()],
            starts: vec![Extent::default(); design.units.len()],
            ..Self::default()
        };
        layout.reserve(HEADER);
        for node in &design.nodes {
            if let Op::Index(table, _) = node.op
                && matches!(design.op(table), Op::Constant(_))
                && !layout.tables.contains_key(&table)
            {
                let place = layout.reserve(value_bytes(design.shape(table)));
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
            sliding: false,
            offset,
            pitch: ROW,
        }
    }

    fn place_unit(&mut self, design: &Design, id: UnitId) {
        let unit = &design.units[id];
        self.size.fixed = self.size.fixed.next_multiple_of(CACHE_LINE);
        self.starts[id] = self.size;
        self.place_chains(design, chains(design, id));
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
            // Every address has a word, so reads need no check; those past the depth stay zero.
            let memory = &design.memories[index];
            let bytes = value_bytes(memory.shape) << bits_for(memory.depth as u64 - 1);
            // The spare line also keeps RAMs of one size out of each other's cache sets.
            self.size.fixed = self.size.fixed.next_multiple_of(CACHE_LINE);
            self.memories[index] = self.reserve(bytes + CACHE_LINE);
        }
        for &inner in unit.groups.iter().flatten() {
            self.place_unit(design, inner);
        }
    }

    /// Stacks the chains in columns as wide as their values, each on the lowest so far.
    fn place_chains(&mut self, design: &Design, mut chains: Vec<Vec<usize>>) {
        let bytes = |chain: &[usize]| value_bytes(design.registers[chain[0]].shape);
        chains.sort_by_key(|chain| std::cmp::Reverse((bytes(chain), chain.len())));
        let mut tops = [self.size.frame; ROW];
        for chain in chains {
            let width = bytes(&chain).min(ROW);
            let columns = (0..ROW).step_by(width);
            let column = columns.min_by_key(|&column| tops[column]).unwrap_or(0);
            let (bottom, pitch) = (tops[column], (chain.len() + 1) * ROW);
            tops[column..column + width].fill(bottom + pitch * bytes(&chain).div_ceil(ROW));
            for (position, &register) in chain.iter().enumerate() {
                let offset = bottom + column + (position + 1) * ROW;
                self.registers[register] = Place {
                    sliding: true,
                    offset,
                    pitch,
                };
                self.follows[register] = position > 0;
            }
        }
        self.size.frame = tops.into_iter().fold(0, usize::max);
    }
}

/// A unit's sliding registers, in lists in which each delays the one before.
fn chains(design: &Design, id: UnitId) -> Vec<Vec<usize>> {
    let unit = &design.units[id];
    let mut assignments: HashMap<usize, usize> = HashMap::new();
    Statement::walk(&unit.body, &mut |statement| {
        if let Statement::Assign(register, _) = *statement {
            *assignments.entry(register).or_default() += 1;
        }
    });
    let sliding = always_assigned(&unit.body);
    let mut next = HashMap::new();
    for statement in &unit.body {
        if let Statement::Assign(register, value) = *statement
            && let Op::Register(source) = *design.op(value)
            && assignments[&register] == 1
            && sliding.binary_search(&source).is_ok()
        {
            next.entry(source).or_insert(register);
        }
    }
    let followers: HashSet<usize> = next.values().copied().collect();
    let mut placed = HashSet::new();
    let mut chains = Vec::new();
    // What is left after the true heads are rings, which may be cut anywhere.
    let heads = sliding.iter().filter(|r| !followers.contains(r));
    for &head in heads.chain(&sliding) {
        let links = std::iter::successors(Some(head), |register| next.get(register).copied());
        let chain: Vec<usize> = links
            .take_while(|&register| placed.insert(register))
            .collect();
        if !chain.is_empty() {
            chains.push(chain);
        }
    }
    chains
}

/// The registers that `body` assigns whichever branches it takes, in order.
fn always_assigned(body: &[Statement]) -> Vec<usize> {
    let mut assigned = Vec::new();
    for statement in body {
        match statement {
            Statement::Assign(register, _) => assigned.push(*register),
            Statement::When(_, then, otherwise) if !otherwise.is_empty() => {
                let (then, otherwise) = (always_assigned(then), always_assigned(otherwise));
                assigned.extend(then.iter().filter(|r| otherwise.binary_search(r).is_ok()));
            }
            _ => {}
        }
    }
    assigned.sort_unstable();
    assigned.dedup();
    assigned
}
