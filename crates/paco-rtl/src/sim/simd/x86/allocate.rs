//! Gives registers to a listing in one pass, and has each instruction encoded.
//!
//! A value that must give way is the one whose next use is farthest off (Belady's rule). A branch
//! puts back what it has displaced, so skipping it costs nothing.

use super::encode::{Detour, Encoder, Label, Operand, Register};
use super::instruction::{
    Class, Compute, Folds, Instruction, Listing, Memory, Rows, Temporary, Test, Traits,
};
use super::scratch::Scratch;

/// A value in memory gets a register if it has two more uses within this many instructions.
const NEAR: usize = 48;

struct Held {
    traits: Traits,
    register: Option<Register>,
    /// Where it has been spilled to.
    slot: Option<Memory>,
    /// The instructions that are still to read it, from the last.
    uses: Vec<usize>,
}

/// A branch whose end is still to come.
struct Branch {
    end: Label,
    before: Vec<(Register, Option<Temporary>)>,
    /// What has been spilled within it.
    spilled: Vec<Temporary>,
}

struct Allocator<'a> {
    encoder: &'a mut Encoder,
    scratch: Scratch,
    temporaries: Vec<Held>,
    /// Each register, and its value.
    registers: Vec<(Register, Option<Temporary>)>,
    /// Slots that are free again, for vectors and for masks.
    slots: [Vec<Memory>; 2],
    branches: Vec<Branch>,
    position: usize,
    /// What the present instruction reads.
    sources: Vec<Temporary>,
}

/// Encodes a listing, and gives its scratch with the room for spilled values.
pub(super) fn emit(listing: Listing, encoder: &mut Encoder) -> Scratch {
    let held = |traits| Held {
        traits,
        register: None,
        slot: None,
        uses: Vec::new(),
    };
    let mut temporaries = Vec::from_iter(listing.temporaries.into_iter().map(held));
    for (position, instruction) in listing.instructions.iter().enumerate().rev() {
        instruction
            .sources()
            .for_each(|source| temporaries[source].uses.push(position));
    }
    let mut allocator = Allocator {
        registers: encoder
            .registers()
            .map(|register| (register, None))
            .collect(),
        encoder,
        scratch: listing.scratch,
        temporaries,
        slots: Default::default(),
        branches: Vec::new(),
        position: 0,
        sources: Vec::new(),
    };
    for (position, instruction) in listing.instructions.into_iter().enumerate() {
        (allocator.position, allocator.sources) = (position, instruction.sources().collect());
        for &source in &allocator.sources {
            allocator.temporaries[source].uses.pop();
        }
        allocator.instruction(instruction);
        allocator.release_sources();
        for source in std::mem::take(&mut allocator.sources) {
            if allocator.temporaries[source].uses.is_empty() {
                allocator.release_slot(source);
            }
        }
    }
    allocator.scratch
}

impl Allocator<'_> {
    fn instruction(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Compute(target, compute) => self.compute(target, compute),
            Instruction::Copy(target, source) => drop(self.take_over(target, source)),
            Instruction::Spill(value) => drop(self.in_memory(value)),
            Instruction::Store(row, value, mask) => {
                let (value, mask) = (self.load(value), mask.map(|mask| self.load(mask)));
                self.encoder.store(row, value, mask);
            }
            Instruction::Gather {
                target,
                gather,
                offsets,
                rows,
            } => match rows {
                Rows::Never => {
                    let offsets = self.in_memory(offsets);
                    let target = self.define(target);
                    self.encoder.gather(target, gather, offsets);
                }
                Rows::Always => {
                    let offsets = self.anywhere(offsets);
                    let target = self.define(target);
                    self.encoder
                        .load_row(target, gather.ram + gather.displacement, offsets);
                }
                Rows::Unless(mask, test) => {
                    let inputs = [offsets, mask];
                    let [offsets, mask] = inputs.map(|input| self.load(input));
                    let (target, slot) = (self.define(target), self.new_slot(Class::Vector));
                    let detour = Detour {
                        target,
                        gather,
                        offsets,
                        slot,
                        mask,
                        test,
                    };
                    self.encoder.gather_or_row(detour, inputs);
                    self.slots[0].push(slot);
                }
            },
            Instruction::Scatter {
                displacement,
                offsets,
                value,
                bytes,
                elements,
            } => {
                let (offsets, value) = (self.in_memory(offsets), self.in_memory(value));
                self.encoder
                    .scatter(displacement, [offsets, value], bytes, elements);
            }
            Instruction::StoreRow {
                displacement,
                offsets,
                value,
                mask,
            } => {
                let (value, mask) = (self.load(value), mask.map(|mask| self.load(mask)));
                let offsets = self.anywhere(offsets);
                self.encoder.store_row(displacement, offsets, value, mask);
            }
            Instruction::If(mask, test) => self.open(mask, test),
            Instruction::End => self.close(),
        }
    }

    fn compute(&mut self, target: Temporary, mut compute: Compute) {
        if let (Some(first), Some(immediate)) = (compute.first, compute.swapped)
            && self.foldable(compute.last, compute.folds).is_none()
            && self.foldable(first, compute.folds).is_some()
        {
            (compute.first, compute.last, compute.immediate) =
                (Some(compute.last), first, immediate);
        }
        let [first, selector, mask] = [compute.first, compute.selector, compute.mask]
            .map(|source| source.map(|each| self.load(each)));
        let last = match self.foldable(compute.last, compute.folds) {
            Some(memory) => Operand::Memory(memory),
            None => Operand::Register(self.load(compute.last)),
        };
        let target = match compute.tied {
            Some(tied) => self.take_over(target, tied),
            None => {
                self.release_sources();
                self.define(target)
            }
        };
        self.encoder
            .compute(compute, target, [first, selector, mask], last);
    }

    /// Where a value lies in memory, if it does.
    fn memory(&self, temporary: Temporary) -> Option<Memory> {
        let held = &self.temporaries[temporary];
        held.traits.home.or(held.slot)
    }

    /// The same, if an instruction had better take it from there.
    fn foldable(&self, temporary: Temporary, folds: Folds) -> Option<Memory> {
        let held = &self.temporaries[temporary];
        let is_wanted = held
            .uses
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|&at| at < self.position + NEAR);
        let has_room = || self.free_register(held.traits.class).is_some();
        let memory = self.memory(temporary).filter(|_| held.register.is_none())?;
        let fits = folds == Folds::VectorOrSplat || folds == Folds::Vector && !memory.is_splat;
        (fits && !(is_wanted && has_room())).then_some(memory)
    }

    fn anywhere(&self, temporary: Temporary) -> Operand {
        let register = self.temporaries[temporary].register.map(Operand::Register);
        let memory = self.memory(temporary).map(Operand::Memory);
        memory.or(register).expect("a value is somewhere")
    }

    fn free_register(&self, class: Class) -> Option<Register> {
        let mut free = self.registers.iter().filter(|(_, value)| value.is_none());
        free.find(|(register, _)| register.class == class)
            .map(|free| free.0)
    }

    fn assign(&mut self, register: Register, temporary: Option<Temporary>) {
        let mut all = self.registers.iter_mut();
        let (_, held) = all
            .find(|each| each.0 == register)
            .expect("it is in the list");
        if let Some(old) = std::mem::replace(held, temporary) {
            self.temporaries[old].register = None;
        }
        if let Some(new) = temporary {
            self.temporaries[new].register = Some(register);
        }
    }

    /// A register for a value, which may displace another that this instruction does not read.
    fn define(&mut self, temporary: Temporary) -> Register {
        let class = self.temporaries[temporary].traits.class;
        let register = self.free_register(class).unwrap_or_else(|| {
            let held = self
                .registers
                .iter()
                .filter(|(register, _)| register.class == class);
            let held = held.filter_map(|&(register, value)| Some((register, value?)));
            // One that is in memory already goes without a store.
            let urgency = |&(_, value): &(Register, Temporary)| {
                let next = self.temporaries[value].uses.last();
                let distance = next.map_or(usize::MAX / 4, |next| next - self.position);
                distance * if self.memory(value).is_some() { 3 } else { 1 }
            };
            let others = held.filter(|(_, value)| !self.sources.contains(value));
            let (register, value) = others
                .max_by_key(urgency)
                .expect("there are enough registers");
            if !self.temporaries[value].uses.is_empty() {
                self.in_memory(value);
            }
            register
        });
        self.assign(register, Some(temporary));
        register
    }

    /// The register with a value, which is loaded if need be.
    fn load(&mut self, temporary: Temporary) -> Register {
        self.temporaries[temporary].register.unwrap_or_else(|| {
            let memory = self.memory(temporary).expect("a value is somewhere");
            let register = self.define(temporary);
            self.encoder.load(register, memory);
            register
        })
    }

    /// A register for `target` that holds the value of `source`.
    fn take_over(&mut self, target: Temporary, source: Temporary) -> Register {
        let held = &self.temporaries[source];
        let (old, is_last_use) = (held.register, held.uses.is_empty());
        if let Some(register) =
            old.filter(|old| is_last_use && old.class == self.temporaries[target].traits.class)
        {
            self.assign(register, Some(target));
            return register;
        }
        let register = self.define(target);
        match (old, self.memory(source)) {
            (Some(old), _) => self.encoder.copy(register, old),
            (None, memory) => self
                .encoder
                .load(register, memory.expect("a value is somewhere")),
        }
        register
    }

    fn new_slot(&mut self, class: Class) -> Memory {
        let is_opmask = class != Class::Vector;
        let len = if is_opmask {
            1
        } else {
            self.encoder.simd.elements()
        };
        let known = self.slots[usize::from(is_opmask)].pop();
        known.unwrap_or_else(|| self.scratch.add(&[0; 16][..len]))
    }

    /// Where a value lies in memory, after it has been spilled if need be.
    fn in_memory(&mut self, temporary: Temporary) -> Memory {
        self.memory(temporary).unwrap_or_else(|| {
            let register = self.temporaries[temporary]
                .register
                .expect("a value is somewhere");
            let slot = self.new_slot(register.class);
            self.encoder.store(slot, register, None);
            self.temporaries[temporary].slot = Some(slot);
            if let Some(branch) = self.branches.last_mut() {
                branch.spilled.push(temporary);
            }
            slot
        })
    }

    fn release_slot(&mut self, temporary: Temporary) {
        let held = &mut self.temporaries[temporary];
        self.slots[usize::from(held.traits.class != Class::Vector)].extend(held.slot.take());
    }

    /// Frees the registers of what this instruction has read for the last time.
    fn release_sources(&mut self) {
        for position in 0..self.sources.len() {
            let held = &self.temporaries[self.sources[position]];
            if let Some(register) = held.register.filter(|_| held.uses.is_empty()) {
                self.assign(register, None);
            }
        }
    }

    fn open(&mut self, mask: Temporary, test: Test) {
        let is_opmask = self.temporaries[mask].traits.class != Class::Vector;
        let is_unloaded = self.temporaries[mask].register.is_none();
        let mask = match self
            .memory(mask)
            .filter(|memory| is_unloaded && (is_opmask || memory.is_splat))
        {
            Some(memory) => Operand::Memory(memory),
            None => Operand::Register(self.load(mask)),
        };
        let end = self.encoder.skip_unless(mask, test);
        self.release_sources();
        self.branches.push(Branch {
            end,
            before: self.registers.clone(),
            spilled: Vec::new(),
        });
    }

    /// Makes the registers as they would be had the branch been skipped.
    fn close(&mut self) {
        let branch = self.branches.pop().expect("each end has its branch");
        let mut missing = Vec::new();
        for (position, (register, before)) in branch.before.into_iter().enumerate() {
            let before = before.filter(|&value| !self.temporaries[value].uses.is_empty());
            if self.registers[position].1 != before {
                self.assign(register, None);
                // Any other is in memory whether the branch runs or not.
                let is_lost = |value: &Temporary| branch.spilled.contains(value);
                missing.extend(before.filter(is_lost).map(|value| (register, value)));
            }
        }
        for (register, value) in missing {
            self.encoder.load(
                register,
                self.memory(value).expect("it was spilled to make room"),
            );
            self.assign(register, Some(value));
        }
        branch
            .spilled
            .into_iter()
            .for_each(|value| self.release_slot(value));
        self.encoder.bind(branch.end);
    }
}
