//! The simulator's options.

/// Choices that are fixed when a [`Simulator`](super::Simulator) is made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// A read of a [`collisions_unused`](crate::rtl::netlist::Memory::collisions_unused) RAM at
    /// the address being written gives the complement of the word, which tests that promise.
    pub scramble_collisions: bool,
    /// The instructions that the compiled code may use. Results never depend on it.
    pub instructions: Instructions,
    /// How the instances of one module are run. Results never depend on it.
    pub instances: Instances,
}

/// How much of the processor's instruction set to use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Instructions {
    /// All that this processor has.
    #[default]
    Native,
    /// All that this processor has, except AVX-512.
    WithoutAvx512,
    /// The oldest vector instructions that suffice: SSE4.1 on x86, NEON on Arm.
    OldestVectors,
    /// Only what every processor of the family has, and no vectors.
    Scalar,
}

/// How the instances of one module are run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Instances {
    /// Side by side where an estimate of the cost says that this is faster.
    #[default]
    Fastest,
    /// One after another, by one loop.
    OneByOne,
    /// Each in an element of a vector, wherever the design and the instructions allow it.
    SideBySide,
}

/// The instructions with which instances run side by side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Simd {
    /// Eight instances in a vector.
    Avx2,
    /// Sixteen instances in a vector.
    Avx512,
}

impl Simd {
    /// The 32-bit elements of a vector.
    pub fn elements(self) -> usize {
        match self {
            Self::Avx2 => 8,
            Self::Avx512 => 16,
        }
    }

    /// The bytes of a vector.
    pub(super) fn bytes(self) -> usize {
        4 * self.elements()
    }
}

impl std::fmt::Display for Simd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Avx2 => "AVX2",
            Self::Avx512 => "AVX-512",
        })
    }
}

impl Instructions {
    /// The widest of these instructions with which this processor can run instances side by side.
    pub fn simd(self) -> Option<Simd> {
        #[cfg(target_arch = "x86_64")]
        if matches!(self, Self::Native | Self::WithoutAvx512) && is_x86_feature_detected!("avx2") {
            let is_wide = self == Self::Native
                && is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512dq")
                && is_x86_feature_detected!("bmi1");
            return Some(if is_wide { Simd::Avx512 } else { Simd::Avx2 });
        }
        None
    }
}
