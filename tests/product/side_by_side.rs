//! Instances in the elements of vectors, in each set of instructions that this processor has.

use paco_rtl::sim::{Instances, Instructions, Options};

use crate::compiler::compare_on;
use crate::random_netlist::{random_crowd, seeds};

fn side_by_side(instructions: Instructions) -> Options {
    Options {
        instructions,
        instances: Instances::SideBySide,
        ..Options::default()
    }
}

fn compare_crowds(instructions: Instructions, first: u64, count: u64, bursts: usize, longest: u64) {
    let (options, mut in_vectors) = (side_by_side(instructions), 0);
    for seed in seeds(first, count) {
        let top = random_crowd(seed, seed.is_multiple_of(8));
        in_vectors += u64::from(compare_on(&top, seed, options, bursts, longest).is_some());
    }
    assert_eq!(2 * in_vectors >= count, instructions.simd().is_some());
}

#[test]
fn the_widest_vectors_equal_the_interpreter() {
    compare_crowds(Instructions::Native, 20, 12, 10, 2);
}

#[test]
fn avx2_equals_the_interpreter() {
    compare_crowds(Instructions::WithoutAvx512, 21, 12, 10, 2);
}
