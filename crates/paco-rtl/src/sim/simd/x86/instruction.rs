//! Instructions whose values have no registers yet.

use iced_x86::Code;

use super::scratch::Scratch;
use crate::sim::simd::graph::{Gather, Row};

/// An index into [`Listing::temporaries`]. It is defined once.
pub(super) type Temporary = usize;

/// The address that an offset counts from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    Fixed,
    Frame,
    Scratch,
}

/// A vector or a mask in memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Memory {
    pub base: Base,
    pub offset: i32,
    /// Only one element is there, and stands for all.
    pub is_splat: bool,
}

impl From<Row> for Memory {
    fn from(Row { sliding, offset }: Row) -> Self {
        Self {
            base: if sliding { Base::Frame } else { Base::Fixed },
            offset,
            is_splat: false,
        }
    }
}

/// A kind of register.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Vector,
    /// A mask register of AVX-512.
    Opmask,
    /// A general register, with such a mask in its lowest 16 bits.
    General,
}

/// What is known of a temporary before it has a register.
#[derive(Debug, Clone, Copy)]
pub(super) struct Traits {
    pub class: Class,
    /// Where it lies all the time, if no instruction defines it.
    pub home: Option<Memory>,
}

/// What an instruction takes from memory in place of its last vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Folds {
    Nothing,
    Vector,
    VectorOrSplat,
}

/// An instruction that computes one value: `code target {mask}, first, last, selector, immediate`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Compute {
    pub code: Code,
    /// What the target's register must hold before.
    pub tied: Option<Temporary>,
    pub first: Option<Temporary>,
    pub last: Temporary,
    pub folds: Folds,
    /// The mask of AVX2's blend.
    pub selector: Option<Temporary>,
    pub mask: Option<Temporary>,
    /// The elements outside `mask` become zero.
    pub zeroes: bool,
    pub immediate: Option<u8>,
    /// The immediate with `first` and `last` exchanged, if they may be.
    pub swapped: Option<Option<u8>>,
}

impl Compute {
    /// An instruction of one operand.
    pub fn new(code: Code, last: Temporary, folds: Folds) -> Self {
        Self {
            code,
            tied: None,
            first: None,
            last,
            folds,
            selector: None,
            mask: None,
            zeroes: false,
            immediate: None,
            swapped: None,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Instruction {
    Compute(Temporary, Compute),
    /// (Target, source): keeps a row that is about to be overwritten, or moves a mask to another
    /// class.
    Copy(Temporary, Temporary),
    /// Puts a value into memory, where a later instruction wants it.
    Spill(Temporary),
    /// (Row, value, mask).
    Store(Memory, Temporary, Option<Temporary>),
    Gather {
        target: Temporary,
        gather: Gather,
        offsets: Temporary,
        rows: Rows,
    },
    Scatter {
        displacement: i32,
        offsets: Temporary,
        value: Temporary,
        bytes: u8,
        elements: u16,
    },
    StoreRow {
        displacement: i32,
        offsets: Temporary,
        value: Temporary,
        mask: Option<Temporary>,
    },
    /// Skips to its `End` unless the test holds.
    If(Temporary, Test),
    End,
}

/// When a gather's offsets are those of one whole row.
#[derive(Debug, Clone, Copy)]
pub(super) enum Rows {
    Never,
    Always,
    /// If this test fails.
    Unless(Temporary, Test),
}

/// A question about a mask.
#[derive(Debug, Clone, Copy)]
pub(super) struct Test {
    /// It asks whether any element is clear, in place of whether any is set.
    pub of_clear: bool,
    /// The answer with which it holds.
    pub answer: bool,
}

impl Instruction {
    /// The temporaries that it reads.
    pub fn sources(&self) -> impl Iterator<Item = Temporary> + use<> {
        let all = match *self {
            Self::Compute(_, c) => [c.tied, c.first, Some(c.last), c.selector, c.mask],
            Self::Copy(_, source) | Self::Spill(source) | Self::If(source, _) => {
                [Some(source), None, None, None, None]
            }
            Self::Store(_, value, mask) => [Some(value), mask, None, None, None],
            Self::Gather {
                offsets,
                rows: Rows::Unless(mask, _),
                ..
            } => [Some(offsets), Some(mask), None, None, None],
            Self::Gather { offsets, .. } => [Some(offsets), None, None, None, None],
            Self::Scatter { offsets, value, .. } => [Some(offsets), Some(value), None, None, None],
            Self::StoreRow {
                offsets,
                value,
                mask,
                ..
            } => [Some(offsets), Some(value), mask, None, None],
            Self::End => [None; 5],
        };
        all.into_iter().flatten()
    }
}

/// One batch's clock edge.
pub(super) struct Listing {
    pub instructions: Vec<Instruction>,
    pub temporaries: Vec<Traits>,
    pub scratch: Scratch,
}
