//! Code for operations on all the elements of a vector at once.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::Emitter;
use super::lanes::{ZERO, chunk_count};
use super::scalar::{arithmetic, result_bits};
use super::value::{Form, Scalar, Vector};
use crate::rtl::netlist::{Binary, NodeId, Op, Shift};
use crate::sim::layout::{ROW, lane_bytes};

impl Emitter<'_, '_> {
    /// Whether `node` is computed in vector registers, even for a user of one element.
    pub fn is_vectorised(&self, node: NodeId) -> bool {
        let assembled = matches!(
            self.design.op(node),
            Op::Constant(_)
                | Op::Input(_)
                | Op::Register(_)
                | Op::Read(..)
                | Op::Pick(_)
                | Op::Index(..)
                | Op::Reshape(_)
        );
        self.use_vectors && self.design.shape(node).len > 1 && !assembled
    }

    /// All of `node`, in lanes of `lane` bytes, which are wide enough for it.
    pub fn vector(&mut self, node: NodeId, lane: usize, form: Form) -> Vector {
        let node = self.through(node);
        if let Op::Constant(values) = self.design.op(node) {
            return self.constant_vector(values, lane, form);
        }
        if let Some(known) = self.vectors.get((node, Some((lane, form)))) {
            return known;
        }
        let native = self.native(node, lane, form);
        let vector = self.convert(native, self.design.shape(node), lane, form);
        self.vectors
            .insert((node, Some((lane, form))), vector.clone());
        vector
    }

    /// All of `node`, as it comes: in the lanes and form that are wished for only if that is free.
    pub fn native(&mut self, node: NodeId, wish: usize, form: Form) -> Vector {
        let shape = self.design.shape(node);
        if let Some(splat) = self.splat(node, wish, form) {
            return splat;
        }
        if let Some(known) = self.vectors.get((node, None)) {
            return known;
        }
        let narrowest = lane_bytes(shape.width);
        let free = chunk_count(shape, wish) == 1;
        let lane = if free { wish.max(narrowest) } else { narrowest };
        let vector = match self.locate(node) {
            Some(address) => self.load_vector(address, shape, wish),
            None => self.compute_vector(node, lane, form),
        };
        self.vectors.insert((node, None), vector.clone());
        vector
    }

    fn compute_vector(&mut self, node: NodeId, lane: usize, form: Form) -> Vector {
        let design = self.design;
        let shape = design.shape(node);
        let lane_for = |operand| lane_bytes(design.shape(operand).width);
        // Bitwise operations work on masks as they do on numbers.
        let bitwise = if form == Form::Mask { form } else { Form::Raw };
        match *design.op(node) {
            Op::Not(a) => {
                let a = self.vector(a, lane, bitwise);
                let ones = self.uniform_chunk(lane, a.bits.map_or(u64::MAX, |_| shape.mask()));
                let bits = a.bits.map(|bits| bits.max(shape.width));
                self.map(&a, bits, |e, chunk| e.ins().bxor(chunk, ones))
            }
            Op::Binary(kind @ (Binary::Equal | Binary::Less), a, b) => {
                let lane = lane.max(lane_for(a));
                let relation = match kind {
                    Binary::Equal => IntCC::Equal,
                    // x86 has only the signed comparison.
                    _ if (design.shape(a).width as usize) < 8 * lane => IntCC::SignedLessThan,
                    _ => IntCC::UnsignedLessThan,
                };
                let [a, b] = [a, b].map(|operand| self.vector(operand, lane, Form::Clean));
                self.zip(&a, &b, None, |e, x, y| e.ins().icmp(relation, x, y))
            }
            Op::Binary(kind, a, b) => {
                let carries = matches!(kind, Binary::Add | Binary::Subtract);
                let form = if carries { Form::Raw } else { bitwise };
                let [a, b] = [a, b].map(|operand| self.vector(operand, lane, form));
                self.combine(kind, &a, &b)
            }
            Op::Multiply(a, b, signed) => {
                // Bytes cannot be multiplied.
                let [a, b] =
                    [a, b].map(|operand| self.extended_vector(operand, lane.max(2), signed));
                let bits = a.bits.zip(b.bits).map(|(a, b)| a + b);
                self.zip(&a, &b, bits, |e, x, y| e.ins().imul(x, y))
            }
            Op::Shift(Shift::Left, a, distance) => {
                let a = self.vector(a, lane, Form::Raw);
                self.lanes_left(&a, distance)
            }
            Op::Shift(Shift::Right, a, distance) => {
                let a = self.vector(a, lane, Form::Clean);
                self.lanes_right(&a, distance)
            }
            Op::Shift(Shift::RotateLeft, a, distance) => {
                let a = self.vector(a, lane, Form::Clean);
                let high = self.lanes_left(&a, distance);
                let low = self.lanes_right(&a, shape.width - distance);
                self.combine(Binary::Or, &high, &low)
            }
            Op::Select(condition, one, zero) => {
                self.select_lanes(condition, [one, zero], lane, bitwise)
            }
            Op::Bits(a, low) => {
                let a = self.vector(a, lane.max(lane_for(a)), Form::Raw);
                self.lanes_right(&a, low)
            }
            Op::Extend(a, signed) => self.extended_vector(a, lane, signed),
            Op::Concat(high, low) => {
                let top = self.vector(high, lane, Form::Raw);
                let top = self.lanes_left(&top, design.shape(low).width);
                let bottom = self.vector(low, lane, Form::Clean);
                self.combine(Binary::Or, &top, &bottom)
            }
            Op::Pick(ref elements) => self.pick(elements, shape, lane, bitwise),
            Op::Reshape(bits) if shape.width == 1 => self.unpack_mask(bits, shape, lane),
            _ => self.gather(node, lane),
        }
    }

    pub fn combine(&mut self, kind: Binary, a: &Vector, b: &Vector) -> Vector {
        let bits = a.bits.zip(b.bits).map(|(a, b)| result_bits(kind, a, b));
        self.zip(a, b, bits, |e, x, y| arithmetic(e, kind, x, y))
    }

    fn lanes_left(&mut self, a: &Vector, distance: u32) -> Vector {
        let bits = a.bits.map(|bits| bits + distance);
        self.map(a, bits, |e, chunk| {
            e.shift_chunk(chunk, distance, |e, x, by| e.ins().ishl(x, by))
        })
    }

    fn lanes_right(&mut self, a: &Vector, distance: u32) -> Vector {
        let bits = a.bits.map(|bits| bits.saturating_sub(distance));
        self.map(a, bits, |e, chunk| {
            e.shift_chunk(chunk, distance, |e, x, by| e.ins().ushr(x, by))
        })
    }

    fn shift_chunk(
        &mut self,
        chunk: Value,
        distance: u32,
        shift: fn(&mut Self, Value, Value) -> Value,
    ) -> Value {
        if distance == 0 {
            return chunk;
        }
        let distance = self.number(distance.into());
        shift(self, chunk, distance)
    }

    /// Each element as a number that fills its lane.
    fn extended_vector(&mut self, node: NodeId, lane: usize, signed: bool) -> Vector {
        if !signed {
            return self.vector(node, lane, Form::Clean);
        }
        let spare = 8 * lane as u32 - self.design.shape(node).width;
        let raw = self.vector(node, lane, Form::Raw);
        let top = self.lanes_left(&raw, spare);
        self.map(&top, Some(64), |e, chunk| {
            e.shift_chunk(chunk, spare, |e, x, by| e.ins().sshr(x, by))
        })
    }

    fn select_lanes(
        &mut self,
        condition: NodeId,
        [one, zero]: [NodeId; 2],
        lane: usize,
        form: Form,
    ) -> Vector {
        let design = self.design;
        if let Op::Not(inner) = *design.op(condition) {
            return self.select_lanes(inner, [zero, one], lane, form);
        }
        let mask = match design.shape(condition).len {
            1 => self.repeated(condition, 0, design.shape(one), lane, Form::Mask),
            _ => self.vector(condition, lane, Form::Mask),
        };
        let is_zero =
            |node| matches!(design.op(node), Op::Constant(v) if v.iter().all(|&v| v == 0));
        if is_zero(zero) {
            let one = self.vector(one, lane, form);
            return self.zip(&one, &mask, one.bits, |e, x, mask| e.ins().band(x, mask));
        }
        let zero = self.vector(zero, lane, form);
        if is_zero(one) {
            return self.zip(&zero, &mask, zero.bits, |e, x, mask| {
                e.ins().band_not(x, mask)
            });
        }
        let one = self.vector(one, lane, form);
        let blend = |i: usize| self.blend(mask.chunks[i], one.chunks[i], zero.chunks[i]);
        let chunks = (0..mask.chunks.len()).map(blend).collect();
        Vector::new(chunks, lane, one.bits.max(zero.bits))
    }

    /// All of a vector's elements combined into one, by halving.
    pub fn reduce_lanes(&mut self, kind: Binary, node: NodeId) -> Scalar {
        let shape = self.design.shape(node);
        let lane = lane_bytes(shape.width);
        let mut chunks = self.vector(node, lane, Form::Raw).chunks;
        let bytes = shape.len as usize * lane;
        let live = bytes.min(ROW).next_power_of_two();
        if let Some(last) = chunks.last_mut().filter(|_| !bytes.is_multiple_of(live)) {
            // Lanes past the end must not count.
            let (inside, fill) = if kind == Binary::And {
                (0, Binary::Or)
            } else {
                (u64::MAX, Binary::And)
            };
            let edge = (0..ROW / lane).map(|i| {
                if i * lane < bytes % ROW {
                    inside
                } else {
                    !inside
                }
            });
            let edge = self.constant_chunk(lane, edge);
            *last = arithmetic(self, fill, *last, edge);
        }
        let rest = chunks[1..].iter();
        let mut all = rest.fold(chunks[0], |all, &chunk| arithmetic(self, kind, all, chunk));
        for half in (lane.ilog2()..live.ilog2()).map(|power| 1 << power).rev() {
            let picks = std::array::from_fn(|byte| {
                if byte < half {
                    (byte + half) as u8
                } else {
                    ZERO
                }
            });
            let upper = self.pick_bytes(all, picks, lane);
            all = arithmetic(self, kind, all, upper);
        }
        self.extract(&Vector::new(vec![all], lane, Some(64)), 0)
    }
}
