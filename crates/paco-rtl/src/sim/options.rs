//! The simulator's options.

/// Choices that are fixed when a [`Simulator`](super::Simulator) is made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// A read of a [`collisions_unused`](crate::rtl::netlist::Memory::collisions_unused) RAM at
    /// the address being written gives the complement of the word, which tests that promise.
    pub scramble_collisions: bool,
    /// The instructions that the compiled code may use. Results never depend on it.
    pub instructions: Instructions,
}

/// How much of the processor's instruction set to use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Instructions {
    /// All that this processor has.
    #[default]
    Native,
    /// The oldest vector instructions that suffice: SSE4.1 on x86, NEON on Arm.
    OldestVectors,
    /// Only what every processor of the family has, and no vectors.
    Scalar,
}
