//! What the code around a batch does: it drives the inputs, calls the batch's kernel, and reads
//! single instances' state from its rows.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature, Value};
use cranelift_codegen::isa::CallConv;

use super::emitter::Emitter;
use super::value::{Address, Scalar};
use crate::rtl::Shape;
use crate::rtl::netlist::{NodeId, Op};
use crate::sim::design::UnitId;
use crate::sim::layout::{Form, Place, per_limb};
use crate::sim::simd::{Kernel, Limb, chain};

impl Emitter<'_, '_> {
    /// Whether `node` reads a register or a RAM that lies in the rows of a batch.
    pub fn is_in_batch(&self, node: NodeId) -> bool {
        match *self.design.op(node) {
            Op::Register(register) => self.layout.registers[register].form != Form::Plain,
            Op::Read(memory, _) => self.layout.memories[memory].place.form != Form::Plain,
            _ => false,
        }
    }

    /// An element of such a node.
    pub fn load_from_batch(&mut self, node: NodeId, element: usize) -> Scalar {
        let (design, layout) = (self.design, self.layout);
        let (op, width) = (design.op(node), design.shape(node).width);
        let unit = design.unit_of(op).expect("the node reads state");
        let (memory, addresses) = match *op {
            Op::Read(memory, addresses) => (memory, addresses),
            Op::Register(register) => {
                let place = layout.registers[register];
                let start = self.address(place, unit);
                return self.load_fields(start, place, width, element);
            }
            _ => unreachable!("inputs are read at their drivers"),
        };
        let (ram, is_one_word) = (layout.memories[memory], design.shape(addresses).len == 1);
        let (word, element) = if is_one_word {
            (0, element)
        } else {
            (element, 0)
        };
        if ram.stride > 0 {
            let start = self.word_address(memory, addresses, word);
            return self.load_fields(start, ram.place, width, element);
        }
        let (start, address) = (self.address(ram.place, unit), self.element(addresses, word));
        let count = per_limb(width);
        let row = self.ins().ushr_imm_u(address, i64::from(count.ilog2()));
        let start = self.stride(start, row, ram.place.pitch);
        let bits = self.load_bytes(start.base, start.offset, 4);
        let bit = self.scale(address, 32 / count);
        let bit = self.ins().band_imm_u(bit, 31);
        let value = self.ins().ushr(bits, bit);
        Scalar { value, bits: 32 }
    }

    /// An element of the value at `place`, whose first holder begins at `start`.
    fn load_fields(&mut self, start: Address, place: Place, width: u32, element: usize) -> Scalar {
        let mut value = None;
        for field in place.relative().fields(width, element, place.first()) {
            let offset = start.offset + (field.offset - place.first() * place.spacing) as i32;
            let mut part = self.load_bytes(start.base, offset, field.bytes);
            if field.shift > 0 {
                part = self.ins().ushr_imm_u(part, i64::from(field.shift));
            }
            part = self.scale(part, 1 << field.low);
            value = Some(value.map_or(part, |low| self.ins().bor(low, part)));
        }
        Scalar {
            value: value.expect("an element has a field"),
            bits: if place.form == Form::Limbs { width } else { 32 },
        }
    }

    /// Stores the inputs of a batched group.
    pub fn drive_batches(&mut self, group: &[UnitId]) {
        let design = self.design;
        for position in 0..design.units[group[0]].inputs.len() {
            let is_chained = chain::link(design, group, position).is_some();
            for &unit in group
                .iter()
                .filter(|&&unit| !is_chained || design.seat(unit).first == 0)
            {
                let input = design.units[unit].inputs[position];
                let mut place = self.layout.inputs[input];
                place.holders = if is_chained { 1 } else { place.holders };
                if let Some(driver) = design.inputs[input].driver
                    && !matches!(design.op(driver), Op::Constant(_))
                {
                    self.store_entries(place, unit, driver);
                }
            }
        }
    }

    fn store_entries(&mut self, place: Place, unit: UnitId, node: NodeId) {
        let (start, Shape { len, width }) = (self.address(place, unit), self.design.shape(node));
        for element in 0..len as usize {
            for holder in place.holders().map(|holder| holder - place.first()) {
                for field in place.relative().fields(width, element, holder) {
                    let value = self.limb(Limb {
                        node,
                        element,
                        is_upper: field.low > 0,
                    });
                    self.store_bytes(
                        value,
                        start.base,
                        start.offset + field.offset as i32,
                        field.bytes,
                    );
                }
            }
        }
    }

    /// A value whose lowest 32 bits are these.
    fn limb(&mut self, limb: Limb) -> Value {
        let value = self.element(limb.node, limb.element);
        match limb.is_upper {
            true => self.ins().ushr_imm_u(value, 32),
            false => value,
        }
    }

    /// Stores the values from outside that all instances of a kernel's batches read.
    pub fn broadcast(&mut self, kernel: &Kernel) {
        let scratch = self.address(Place::default().moved(kernel.scratch), 0);
        for &(offset, broadcast) in &kernel.broadcasts {
            let mut value = self.limb(broadcast);
            if self.design.shape(broadcast.node).width == 1 {
                value = self.ins().ineg(value);
            }
            self.store_bytes(value, scratch.base, scratch.offset + offset, 4);
        }
    }

    /// Runs one clock edge of all the batches of the group that begins with `first`.
    pub fn call(&mut self, kernel: &Kernel, first: UnitId) {
        let (outer, start) = (self.bases[self.bases.len() - 1], self.layout.starts[first]);
        let arguments = [
            (outer.fixed, start.fixed),
            (outer.frame, start.frame),
            (self.bases[0].fixed, kernel.scratch),
        ];
        let arguments = arguments.map(|(base, offset)| self.ins().iadd_imm_u(base, offset as i64));
        let mut signature = Signature::new(CallConv::SystemV);
        signature.params = vec![AbiParam::new(I64); arguments.len()];
        let signature = self.code.import_signature(signature);
        let entry = self.number(kernel.entry() as u64);
        self.ins().call_indirect(signature, entry, &arguments);
        self.forget_values();
    }
}
