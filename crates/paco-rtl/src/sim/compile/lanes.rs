//! Values in 128-bit vector registers, and the conversions between their forms.

use cranelift_codegen::ir::types::{F32X4, F64X2, I8X16, I16X8, I32, I32X4, I64, I64X2};
use cranelift_codegen::ir::{ConstantData, Endianness, InstBuilder, MemFlagsData, Type, Value};

use super::emitter::Emitter;
use super::value::{Address, Form, Scalar, TRUSTED, Vector};
use crate::rtl::Shape;
use crate::sim::layout::{ROW, lane_bytes, value_bytes};

/// In a list of bytes to pick, the one that gives zero.
pub(super) const ZERO: u8 = 0x80;

pub(super) fn vector_type(lane: usize) -> Type {
    [I8X16, I16X8, I32X4, I64X2][lane.ilog2() as usize]
}

pub(super) fn chunk_count(shape: Shape, lane: usize) -> usize {
    (shape.len as usize * lane).div_ceil(ROW)
}

impl Emitter<'_, '_> {
    pub fn cast(&mut self, chunk: Value, to: Type) -> Value {
        if self.code.func.dfg.value_type(chunk) == to {
            return chunk;
        }
        let order = MemFlagsData::new().with_endianness(Endianness::Little);
        self.ins().bitcast(to, order, chunk)
    }

    /// A chunk that holds `values`, and then zeros.
    pub fn constant_chunk(&mut self, lane: usize, values: impl IntoIterator<Item = u64>) -> Value {
        let bytes = values
            .into_iter()
            .flat_map(|v| v.to_le_bytes().into_iter().take(lane));
        let bytes: ConstantData = bytes.chain(std::iter::repeat(0)).take(ROW).collect();
        let constant = self.code.func.dfg.constants.insert(bytes);
        self.ins().vconst(vector_type(lane), constant)
    }

    pub fn uniform_chunk(&mut self, lane: usize, value: u64) -> Value {
        self.constant_chunk(lane, std::iter::repeat(value))
    }

    /// A 64-bit value cut to the type of a lane.
    pub fn cut_to_lane(&mut self, value: Value, lane: usize) -> Value {
        match lane {
            8 => value,
            _ => self.ins().ireduce(vector_type(lane).lane_type(), value),
        }
    }

    /// For each of `picks`, that byte of `chunk`, or [`ZERO`].
    pub fn pick_bytes(&mut self, chunk: Value, picks: [u8; ROW], lane: usize) -> Value {
        let chunk = self.cast(chunk, I8X16);
        let picks = self.constant_chunk(1, picks.map(u64::from));
        let picked = match self.isa.has_x86_pshufb_lowering() {
            true => self.ins().x86_pshufb(chunk, picks),
            false => self.ins().swizzle(chunk, picks),
        };
        self.cast(picked, vector_type(lane))
    }

    pub fn blend(&mut self, mask: Value, one: Value, zero: Value) -> Value {
        if !self.isa.has_blendv_lowering(I8X16) {
            return self.ins().bitselect(mask, one, zero);
        }
        let kind = self.code.func.dfg.value_type(one);
        let [mask, one, zero] = [mask, one, zero].map(|chunk| self.cast(chunk, I8X16));
        let blended = self.ins().blendv(mask, one, zero);
        self.cast(blended, kind)
    }

    pub fn map(
        &mut self,
        a: &Vector,
        bits: Option<u32>,
        mut op: impl FnMut(&mut Self, Value) -> Value,
    ) -> Vector {
        let chunks = a.chunks.iter().map(|&chunk| op(self, chunk)).collect();
        Vector::new(chunks, a.lane, bits)
    }

    pub fn zip(
        &mut self,
        a: &Vector,
        b: &Vector,
        bits: Option<u32>,
        mut op: impl FnMut(&mut Self, Value, Value) -> Value,
    ) -> Vector {
        let pairs = a.chunks.iter().zip(&b.chunks);
        Vector::new(pairs.map(|(&x, &y)| op(self, x, y)).collect(), a.lane, bits)
    }

    /// `vector` in lanes of another size, or in another form.
    pub fn convert(&mut self, mut vector: Vector, shape: Shape, lane: usize, form: Form) -> Vector {
        // Narrowing saturates, so it needs clean lanes.
        let dirty = vector.bits.is_some_and(|bits| bits > shape.width);
        let too_wide = vector.bits.is_some_and(|bits| bits as usize > 8 * lane);
        if too_wide || dirty && form != Form::Raw {
            vector = self.keep_low(&vector, shape);
        }
        while vector.lane > lane {
            vector = self.narrow(&vector);
        }
        while vector.lane < lane {
            vector = self.widen(&vector, shape);
        }
        match (vector.bits, form) {
            (Some(_), Form::Mask) => self.map(&vector, None, |e, chunk| e.ins().ineg(chunk)),
            (None, Form::Clean) => self.keep_low(&vector, shape),
            (None, Form::Raw) => Vector::new(vector.chunks, lane, Some(64)),
            _ => vector,
        }
    }

    fn keep_low(&mut self, vector: &Vector, shape: Shape) -> Vector {
        let low = self.uniform_chunk(vector.lane, shape.mask());
        self.map(vector, Some(shape.width), |e, chunk| {
            e.ins().band(chunk, low)
        })
    }

    fn narrow(&mut self, vector: &Vector) -> Vector {
        let halve = |pair: &[Value]| {
            let (low, high) = (pair[0], pair[pair.len() - 1]);
            match (vector.lane, vector.bits) {
                (8, _) => {
                    let [low, high] = [low, high].map(|chunk| self.cast(chunk, I8X16));
                    let picks: ConstantData = (0..32).filter(|byte| byte % 8 < 4).collect();
                    let picks = self.code.func.dfg.immediates.push(picks);
                    let both = self.ins().shuffle(low, high, picks);
                    self.cast(both, I32X4)
                }
                (_, None) => self.ins().snarrow(low, high),
                (_, Some(_)) => self.ins().unarrow(low, high),
            }
        };
        Vector::new(
            vector.chunks.chunks(2).map(halve).collect(),
            vector.lane / 2,
            vector.bits,
        )
    }

    fn widen(&mut self, vector: &Vector, shape: Shape) -> Vector {
        let half = |position: usize| {
            let chunk = vector.chunks[position / 2];
            match (vector.bits, position % 2) {
                (None, 0) => self.ins().swiden_low(chunk),
                (None, _) => self.ins().swiden_high(chunk),
                (Some(_), 0) => self.ins().uwiden_low(chunk),
                (Some(_), _) => self.ins().uwiden_high(chunk),
            }
        };
        let chunks = (0..chunk_count(shape, 2 * vector.lane)).map(half).collect();
        Vector::new(chunks, 2 * vector.lane, vector.bits)
    }

    /// Loads a value, widening it on the way if lanes of `wish` bytes are wanted.
    pub fn load_vector(&mut self, address: Address, shape: Shape, wish: usize) -> Vector {
        let (stored, bytes) = (lane_bytes(shape.width), value_bytes(shape));
        let lane = if wish > stored && bytes >= 8 {
            2 * stored
        } else {
            stored
        };
        let load = |position: usize| {
            let (base, offset) = (address.base, address.byte(position * ROW * stored / lane));
            let chunk = match (lane > stored, stored, bytes) {
                (true, 1, _) => self.ins().uload8x8(TRUSTED, base, offset),
                (true, 2, _) => self.ins().uload16x4(TRUSTED, base, offset),
                (true, ..) => self.ins().uload32x2(TRUSTED, base, offset),
                (false, _, ROW..) => self.ins().load(vector_type(lane), TRUSTED, base, offset),
                (false, ..) => {
                    let kind = part_type(bytes);
                    let part = self.ins().load(kind.lane_type(), TRUSTED, base, offset);
                    self.ins().scalar_to_vector(kind, part)
                }
            };
            self.cast(chunk, vector_type(lane))
        };
        Vector::new(
            (0..chunk_count(shape, lane)).map(load).collect(),
            lane,
            Some(shape.width),
        )
    }

    /// Stores a value that is clean and in its narrowest lanes.
    pub fn store_vector(&mut self, address: Address, shape: Shape, vector: &Vector) {
        let bytes = value_bytes(shape);
        for (position, &chunk) in vector.chunks.iter().enumerate() {
            let mut part = chunk;
            if bytes < ROW {
                part = self.cast(chunk, part_type(bytes));
                part = self.ins().extractlane(part, 0);
            }
            self.ins()
                .store(TRUSTED, part, address.base, address.byte(position * ROW));
        }
    }

    pub fn extract(&mut self, vector: &Vector, element: usize) -> Scalar {
        let (lane, lanes) = (vector.lane, ROW / vector.lane);
        let value = self
            .ins()
            .extractlane(vector.chunks[element / lanes], (element % lanes) as u8);
        Scalar {
            value: if lane < 8 {
                self.ins().uextend(I64, value)
            } else {
                value
            },
            bits: vector.bits.unwrap_or(8 * lane as u32),
        }
    }

    /// One bit for each lane of a mask of at most 64 bytes.
    pub fn high_bits(&mut self, mask: &Vector) -> Scalar {
        let mut all = None;
        for (position, &chunk) in mask.chunks.iter().enumerate() {
            let bits = self.ins().vhigh_bits(I32, chunk);
            let bits = self.ins().uextend(I64, bits);
            let bits = self.scale(bits, 1 << (position * ROW));
            all = Some(all.map_or(bits, |all| self.ins().bor(all, bits)));
        }
        Scalar {
            value: all.expect("no vector is empty"),
            bits: (mask.chunks.len() * ROW) as u32,
        }
    }
}

/// A type whose first lane has 2, 4 or 8 bytes. Floats move without an integer register.
fn part_type(bytes: usize) -> Type {
    match bytes {
        2 => I16X8,
        4 => F32X4,
        _ => F64X2,
    }
}
