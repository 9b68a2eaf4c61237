//! Machine code for AVX2 and AVX-512.

mod allocate;
mod encode;
mod instruction;
mod masks;
mod schedule;
mod scratch;
mod select;

use super::graph::{Graph, Step};
use crate::sim::Error;
use crate::sim::layout::Extent;
use scratch::Scratch;

/// A kernel's bytes, and the storage that it needs.
pub(super) struct Program {
    pub code: Vec<u8>,
    pub scratch: Scratch,
}

/// A function that runs `steps` on each of `batches`, which lie `stride` apart.
pub(super) fn compile(
    graph: &Graph,
    steps: &[Step],
    batches: usize,
    stride: Extent,
) -> Result<Program, Error> {
    let listing = schedule::list(graph, steps);
    let mut encoder = encode::Encoder::new(graph.simd);
    let first = encoder.begin_loop(batches);
    let scratch = allocate::emit(listing, &mut encoder);
    encoder.end_loop(first, stride);
    let code = encoder
        .finish()
        .map_err(|cause| Error::Compile(cause.to_string()))?;
    Ok(Program { code, scratch })
}
