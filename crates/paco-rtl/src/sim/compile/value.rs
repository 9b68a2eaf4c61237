//! What emitted code works on: scalars, vectors and addresses.

use cranelift_codegen::ir::{MemFlagsData, Value};

use crate::sim::layout::spread;

/// An element. The bits above its width are cleared only for a user that minds them.
#[derive(Clone, Copy)]
pub(super) struct Scalar {
    pub value: Value,
    /// Only this many of the lowest bits can be 1.
    pub bits: u32,
}

/// How an element fills its lane.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// Anything may lie above its width.
    Raw,
    /// Zeros lie above its width.
    Clean,
    /// Its one bit is in every bit of the lane.
    Mask,
}

/// All elements of a node. Lanes past the last element hold anything.
#[derive(Clone)]
pub(super) struct Vector {
    pub chunks: Vec<Value>,
    /// Bytes in each lane.
    pub lane: usize,
    /// Only this many of a lane's lowest bits can be 1; `None` for a [`Form::Mask`].
    pub bits: Option<u32>,
}

impl Vector {
    pub fn new(chunks: Vec<Value>, lane: usize, bits: Option<u32>) -> Self {
        let bits = bits.map(|bits| bits.min(8 * lane as u32));
        Self { chunks, lane, bits }
    }
}

/// Every access is within the state, and vectors are aligned.
pub(super) const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// Where a value is, at run time.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub base: Value,
    pub offset: i32,
    /// See [`Place::pitch`].
    pub pitch: usize,
}

impl Address {
    /// The offset of one of the value's bytes.
    pub fn byte(self, byte: usize) -> i32 {
        self.offset + spread(byte, self.pitch) as i32
    }
}
