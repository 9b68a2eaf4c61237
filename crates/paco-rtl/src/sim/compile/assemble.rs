//! Code that puts vectors together from constants, scalars and the elements of other vectors.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64X2;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::{Emitter, Target};
use super::lanes::{ZERO, chunk_count, vector_type};
use super::value::{Address, Form, TRUSTED, Vector};
use crate::rtl::Shape;
use crate::rtl::netlist::{NodeId, Op};
use crate::sim::layout::{ROW, lane_bytes};

/// What `Op::Pick` takes for one element.
type Picked = Option<(NodeId, u32)>;

impl Emitter<'_, '_> {
    pub fn constant_vector(&mut self, values: &[u64], lane: usize, form: Form) -> Vector {
        let mask = form == Form::Mask;
        let fill = |&value: &u64| if mask { value.wrapping_neg() } else { value };
        let chunk = |values: &[u64]| self.constant_chunk(lane, values.iter().map(fill));
        let bits = values.iter().map(|value| 64 - value.leading_zeros()).max();
        Vector::new(
            values.chunks(ROW / lane).map(chunk).collect(),
            lane,
            bits.filter(|_| !mask),
        )
    }

    /// `node`, if it is one element many times; that costs the same in lanes of any size.
    pub fn splat(&mut self, node: NodeId, wish: usize, form: Form) -> Option<Vector> {
        let Op::Pick(elements) = self.design.op(node) else {
            return None;
        };
        let (source, element) =
            elements[0].filter(|_| elements.iter().all(|e| *e == elements[0]))?;
        let shape = self.design.shape(node);
        let lane = wish.max(lane_bytes(shape.width));
        let by_shuffle = self.is_vectorised(source);
        (!by_shuffle).then(|| self.repeated(source, element as usize, shape, lane, form))
    }

    /// One element of `source`, as often as `shape` has elements.
    pub fn repeated(
        &mut self,
        source: NodeId,
        element: usize,
        shape: Shape,
        lane: usize,
        form: Form,
    ) -> Vector {
        let (value, bits) = self.scalar_lane(source, element, lane, form);
        let chunk = self.ins().splat(vector_type(lane), value);
        Vector::new(vec![chunk; chunk_count(shape, lane)], lane, bits)
    }

    /// An element in the type of a lane, and its bits that can be 1. If possible it is a load of
    /// that type, which the instruction that uses it then absorbs.
    fn scalar_lane(
        &mut self,
        node: NodeId,
        element: usize,
        lane: usize,
        form: Form,
    ) -> (Value, Option<u32>) {
        if form == Form::Mask {
            let bit = self.element(node, element);
            let ones = self.ins().ineg(bit);
            return (self.cut_to_lane(ones, lane), None);
        }
        let node = self.through(node);
        let width = self.design.shape(node).width;
        if lane == lane_bytes(width)
            && self.scalars.get((node, Some(element))).is_none()
            && let Some(address) = self.locate(node)
        {
            return (self.load_lane(address, lane, element), Some(width));
        }
        let raw = self.raw(node, element);
        (self.cut_to_lane(raw.value, lane), Some(raw.bits))
    }

    fn load_lane(&mut self, address: Address, lane: usize, element: usize) -> Value {
        let (kind, offset) = (vector_type(lane).lane_type(), address.byte(element * lane));
        self.ins().load(kind, TRUSTED, address.base, offset)
    }

    /// `node`, from its elements one by one.
    pub fn gather(&mut self, node: NodeId, lane: usize) -> Vector {
        let shape = self.design.shape(node);
        let (lane, words) = match *self.design.op(node) {
            Op::Read(memory, index) if !self.is_in_batch(node) => {
                self.note_read(Target::Memory(memory));
                (lane_bytes(shape.width), self.word_addresses(memory, index))
            }
            _ => (lane, Vec::new()),
        };
        let (lanes, mut chunks, mut bits) = (ROW / lane, Vec::new(), None);
        for element in 0..shape.len as usize {
            if element % lanes == 0 {
                chunks.push(self.uniform_chunk(lane, 0));
            }
            let (value, known) = match words.get(element) {
                Some(&word) => (self.load_lane(word, lane, 0), Some(shape.width)),
                None => self.scalar_lane(node, element, lane, Form::Raw),
            };
            let chunk = &mut chunks[element / lanes];
            *chunk = self
                .ins()
                .insertlane(*chunk, value, (element % lanes) as u8);
            bits = bits.max(known);
        }
        Vector::new(chunks, lane, bits)
    }

    /// The bits of `source` as a mask.
    pub fn unpack_mask(&mut self, source: NodeId, shape: Shape, lane: usize) -> Vector {
        let all = self.packed(source).value;
        let all = self.ins().scalar_to_vector(I64X2, all);
        let chunk = |position: usize| {
            let element = |byte: usize| (position * ROW + byte) / lane;
            let bytes = self.pick_bytes(all, std::array::from_fn(|i| (element(i) / 8) as u8), 1);
            let wanted = self.constant_chunk(1, (0..ROW).map(|i| 1 << (element(i) % 8)));
            let found = self.ins().band(bytes, wanted);
            let mask = self.ins().icmp(IntCC::Equal, found, wanted);
            self.cast(mask, vector_type(lane))
        };
        Vector::new(
            (0..chunk_count(shape, lane)).map(chunk).collect(),
            lane,
            None,
        )
    }

    pub fn pick(&mut self, elements: &[Picked], shape: Shape, lane: usize, form: Form) -> Vector {
        let mut bits = (form != Form::Mask).then_some(0);
        let mut chunks = Vec::with_capacity(chunk_count(shape, lane));
        for elements in elements.chunks(ROW / lane) {
            chunks.push(self.pick_chunk(elements, lane, form, &mut bits));
        }
        Vector::new(chunks, lane, bits)
    }

    /// One byte shuffle for each chunk that is drawn on; then the scalars are inserted.
    fn pick_chunk(
        &mut self,
        elements: &[Picked],
        lane: usize,
        form: Form,
        bits: &mut Option<u32>,
    ) -> Value {
        let (design, lanes) = (self.design, ROW / lane);
        let mut sources: Vec<(Value, [u8; ROW])> = Vec::new();
        let (mut constants, mut scalars) = (vec![0; lanes], Vec::new());
        for (position, &picked) in elements.iter().enumerate() {
            let Some((node, element)) = picked.map(|(node, e)| (node, e as usize)) else {
                continue;
            };
            if let Op::Constant(values) = design.op(node) {
                constants[position] = values[element];
            } else if design.shape(node).len == 1 {
                scalars.push((position, node));
            } else {
                let source = self.vector(node, lane, form);
                let chunk = source.chunks[element / lanes];
                let known = sources.iter().position(|&(known, _)| known == chunk);
                let index = known.unwrap_or_else(|| {
                    sources.push((chunk, [ZERO; ROW]));
                    sources.len() - 1
                });
                for byte in 0..lane {
                    sources[index].1[position * lane + byte] =
                        (element % lanes * lane + byte) as u8;
                }
                *bits = source.bits.max(*bits);
            }
        }

        let mut parts = Vec::new();
        for (chunk, picks) in sources {
            let replaced =
                |byte: usize| scalars.iter().any(|&(position, _)| position == byte / lane);
            let in_place = (0..elements.len() * lane).all(|i| picks[i] == i as u8 || replaced(i));
            parts.push(if in_place {
                chunk
            } else {
                self.pick_bytes(chunk, picks, lane)
            });
        }
        if parts.is_empty() || constants.iter().any(|&value| value != 0) {
            let constant = self.constant_vector(&constants, lane, form);
            *bits = constant.bits.max(*bits);
            parts.extend(constant.chunks);
        }
        let mut chunk = parts[1..]
            .iter()
            .fold(parts[0], |all, &part| self.ins().bor(all, part));
        for (position, node) in scalars {
            let (value, known) = self.scalar_lane(node, 0, lane, form);
            *bits = known.max(*bits);
            chunk = self.ins().insertlane(chunk, value, position as u8);
        }
        chunk
    }
}
