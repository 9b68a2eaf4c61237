//! Loads and stores.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind, Value};

use super::emitter::{Emitter, Target};
use super::value::{Address, Form, Scalar, TRUSTED};
use crate::rtl::netlist::{NodeId, Op};
use crate::sim::design::UnitId;
use crate::sim::layout::{Place, ROW, lane_bytes, value_bytes};

impl Emitter<'_, '_> {
    /// The address of a place of `unit`, or of its like in this round of the open loops.
    pub fn address(&mut self, place: Place, unit: UnitId) -> Address {
        let base = self.bases[self.design.units[unit].depth.min(self.bases.len() - 1)];
        let base = if place.sliding {
            base.frame
        } else {
            base.fixed
        };
        let (base, offset) = match place.offset + place.first() * place.spacing {
            offset @ ..0x4000_0000 => (base, offset as i32),
            offset => (self.ins().iadd_imm_u(base, offset as i64), 0),
        };
        Address {
            base,
            offset,
            pitch: place.pitch,
        }
    }

    /// The address of the word that element `element` of `index` names.
    pub fn word_address(&mut self, memory: usize, index: NodeId, element: usize) -> Address {
        let index = self.element(index, element);
        let (start, bytes) = self.words(memory);
        self.stride(start, index, bytes)
    }

    /// Where a RAM begins, and the bytes of a word.
    fn words(&mut self, memory: usize) -> (Address, usize) {
        let ram = self.layout.memories[memory];
        let start = self.address(ram.place, self.design.memories[memory].unit);
        (start, ram.stride)
    }

    pub fn stride(&mut self, start: Address, count: Value, bytes: usize) -> Address {
        let distance = self.scale(count, bytes);
        let base = self.ins().iadd(start.base, distance);
        Address { base, ..start }
    }

    /// The address of the word that each element of `index` names.
    pub fn word_addresses(&mut self, memory: usize, index: NodeId) -> Vec<Address> {
        let design = self.design;
        let elements = 0..design.shape(index).len as usize;
        // Words that differ only in their low address bits share the rest of the work.
        if let Op::Concat(high, low) = *design.op(index)
            && matches!(design.op(high), Op::Pick(all) if all.iter().all(|each| *each == all[0]))
        {
            let ((start, bytes), page) = (self.words(memory), self.element(high, 0));
            let page = self.stride(start, page, bytes << design.shape(low).width);
            let word = |element| {
                let word = self.element(low, element);
                self.stride(page, word, bytes)
            };
            return elements.map(word).collect();
        }
        let word = |element| self.word_address(memory, index, element);
        elements.map(word).collect()
    }

    pub fn scale(&mut self, index: Value, factor: usize) -> Value {
        match factor {
            1 => index,
            _ if factor.is_power_of_two() => {
                self.ins().ishl_imm_u(index, i64::from(factor.ilog2()))
            }
            _ => self.ins().imul_imm_u(index, factor as i64),
        }
    }

    /// Where `node` can be loaded from, if it lies in memory as a whole.
    pub fn locate(&mut self, node: NodeId) -> Option<Address> {
        if self
            .settled
            .is_some_and(|wires| wires.binary_search(&node).is_ok())
        {
            return Some(self.address(self.layout.wires[&node], 0));
        }
        match *self.design.op(node) {
            _ if self.is_in_batch(node) => None,
            Op::Register(register) => {
                self.note_read(Target::Register(register));
                let unit = self.design.registers[register].unit;
                Some(self.address(self.layout.registers[register], unit))
            }
            Op::Input(input) => {
                Some(self.address(self.layout.inputs[input], self.design.inputs[input].unit))
            }
            Op::Read(memory, index) if self.design.shape(index).len == 1 => {
                self.note_read(Target::Memory(memory));
                Some(self.word_address(memory, index, 0))
            }
            _ => None,
        }
    }

    /// The node to evaluate for `node`. Only the clock edge fills the inputs of a unit, and they
    /// are sure to be whole only within its loop.
    pub fn through(&self, mut node: NodeId) -> NodeId {
        let design = self.design;
        while let Op::Input(input) = *design.op(node)
            && let Some(driver) = design.inputs[input].driver
            && design.units[design.inputs[input].unit].depth >= self.bases.len()
        {
            node = driver;
        }
        node
    }

    pub fn note_read(&mut self, target: Target) {
        if self.written.get(target).is_some() {
            self.hazards.insert(target);
        }
    }

    /// Where `node` can be loaded from, after it has been put there if need be.
    pub fn materialise(&mut self, node: NodeId) -> Address {
        let node = self.through(node);
        if let Some(&place) = self.layout.tables.get(&node) {
            return self.address(place, 0);
        }
        self.locate(node).unwrap_or_else(|| {
            let bytes = value_bytes(self.design.shape(node)) as u32;
            let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, ROW.ilog2() as u8);
            let slot = self.code.create_sized_stack_slot(slot);
            let base = self.ins().stack_addr(I64, slot, 0);
            let address = Address {
                base,
                offset: 0,
                pitch: ROW,
            };
            self.store(address, node);
            address
        })
    }

    pub fn load_element(&mut self, address: Address, width: u32, element: usize) -> Scalar {
        let bytes = lane_bytes(width);
        let value = self.load_bytes(address.base, address.byte(element * bytes), bytes);
        Scalar { value, bits: width }
    }

    pub fn load_bytes(&mut self, base: Value, offset: i32, bytes: usize) -> Value {
        match bytes {
            1 => self.ins().uload8(I64, TRUSTED, base, offset),
            2 => self.ins().uload16(I64, TRUSTED, base, offset),
            4 => self.ins().uload32(TRUSTED, base, offset),
            _ => self.ins().load(I64, TRUSTED, base, offset),
        }
    }

    pub fn store_bytes(&mut self, value: Value, base: Value, offset: i32, bytes: usize) {
        match bytes {
            1 => self.ins().istore8(TRUSTED, value, base, offset),
            2 => self.ins().istore16(TRUSTED, value, base, offset),
            4 => self.ins().istore32(TRUSTED, value, base, offset),
            _ => self.ins().store(TRUSTED, value, base, offset),
        };
    }

    /// Evaluates all of `node`, and then stores it.
    pub fn store(&mut self, address: Address, node: NodeId) {
        let shape = self.design.shape(node);
        let bytes = lane_bytes(shape.width);
        if shape.len > 1
            && let whole @ ..=8 = value_bytes(shape)
            && let Some(source) = self.locate(self.through(node))
        {
            let value = self.load_bytes(source.base, source.offset, whole);
            return self.store_bytes(value, address.base, address.offset, whole);
        }
        if self.use_vectors && shape.len > 1 {
            let vector = self.vector(node, bytes, Form::Clean);
            return self.store_vector(address, shape, &vector);
        }
        let element = |element| match shape.width as usize == 8 * bytes {
            true => self.raw(node, element).value,
            false => self.element(node, element),
        };
        let values: Vec<Value> = (0..shape.len as usize).map(element).collect();
        for (element, value) in values.into_iter().enumerate() {
            self.store_bytes(value, address.base, address.byte(element * bytes), bytes);
        }
    }
}
