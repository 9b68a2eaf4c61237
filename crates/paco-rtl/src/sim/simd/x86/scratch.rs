//! A kernel's own storage.

use super::instruction::{Base, Memory};
use crate::sim::simd::Limb;

/// Its constants, the values that all instances get from outside, and those that are spilled.
#[derive(Default)]
pub(in crate::sim::simd) struct Scratch {
    /// What it holds at first.
    pub bytes: Vec<u8>,
    pub broadcasts: Vec<(i32, Limb)>,
    /// The unused rest of the cache line that small values are put into.
    line: std::ops::Range<usize>,
}

impl Scratch {
    /// Room for a vector, or for one element that stands for all, with these contents.
    pub(super) fn add(&mut self, elements: &[u32]) -> Memory {
        const LINE: usize = crate::sim::layout::CACHE_LINE;
        let (size, is_splat) = (4 * elements.len(), elements.len() == 1);
        let mut grow = |size: usize| {
            let offset = self.bytes.len().next_multiple_of(size);
            self.bytes.resize(offset + size, 0);
            offset..offset + size
        };
        let offset = if is_splat {
            if self.line.is_empty() {
                self.line = grow(LINE);
            }
            self.line.start += size;
            self.line.start - size
        } else {
            grow(size).start
        };
        let bytes = Vec::from_iter(elements.iter().flat_map(|element| element.to_le_bytes()));
        self.bytes[offset..offset + size].copy_from_slice(&bytes);
        Memory {
            base: Base::Scratch,
            offset: offset as i32,
            is_splat,
        }
    }

    pub(super) fn add_broadcast(&mut self, broadcast: Limb) -> Memory {
        let memory = self.add(&[0]);
        self.broadcasts.push((memory.offset, broadcast));
        memory
    }
}
