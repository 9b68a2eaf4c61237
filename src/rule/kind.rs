//! The problems that an engine can solve, and what an instance asks of one.

use serde::{Deserialize, Serialize};

use super::error::within;
use super::{RuleError, bits};

/// A table entry crosses the bus as one word.
pub(super) const MAX_ENTRY_BITS: u32 = 32;
/// A cost and an ant's number are compared as one 64-bit word.
pub(crate) const MAX_COST_BITS: u32 = 48;
/// The entries of an engine that is not sized for an instance.
pub(crate) const GENERAL_ENTRY_BITS: u32 = 16;

/// The problem that an engine solves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The travelling salesman problem.
    Tsp,
    /// The quadratic assignment problem.
    Qap,
}

impl std::str::FromStr for Kind {
    type Err = RuleError;

    fn from_str(name: &str) -> Result<Self, RuleError> {
        serde_json::from_value(name.to_lowercase().into())
            .map_err(|cause| RuleError::Parameter(cause.to_string().replace("variant", "problem")))
    }
}

impl Kind {
    /// Every kind, in the order of its number in a build's description.
    pub const ALL: [Self; 2] = [Self::Tsp, Self::Qap];

    /// The size of the largest engine.
    pub const fn max_size(self) -> u32 {
        match self {
            Self::Tsp => 4096,
            Self::Qap => 256,
        }
    }

    /// What an instance is made of, for messages.
    pub fn items(self) -> &'static str {
        match self {
            Self::Tsp => "cities",
            Self::Qap => "facilities",
        }
    }

    /// Refuses an instance of another kind than this engine's.
    pub(crate) fn admits(self, instance: Self) -> Result<(), RuleError> {
        if self == instance {
            return Ok(());
        }
        let (built, needed) = (self.items(), instance.items());
        Err(RuleError::DoesNotFit(format!(
            "this engine is built for {built}, not {needed}"
        )))
    }

    /// The width of the widest table entry.
    pub(super) fn max_entry_bits(self) -> u32 {
        match self {
            Self::Tsp => MAX_ENTRY_BITS,
            Self::Qap => super::qap::MAX_ENTRY_BITS,
        }
    }

    /// Refuses a size that no engine has, before anything of that size is made.
    pub(super) fn check_size(self, size: usize) -> Result<(), RuleError> {
        let (items, most) = (self.items(), self.max_size());
        if (1..=most as usize).contains(&size) {
            return Ok(());
        }
        Err(RuleError::DoesNotFit(format!(
            "an engine holds 1 to {most} {items}, not {size}"
        )))
    }
}

/// What one or more instances ask of an engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Needs {
    /// Their kind.
    pub problem: Kind,
    /// The most cities or facilities.
    pub size: u32,
    /// The width of the largest table entry.
    pub entry_bits: u32,
    /// A width that no solution's cost exceeds.
    pub cost_bits: u32,
    /// Whether a matrix differs from its transpose.
    pub asymmetric: bool,
}

impl Needs {
    /// For any instance up to `size` whose entries fit `entry_bits`, by default 16. A tour's
    /// distances must be symmetric, since the others take twice the memory.
    pub fn general(problem: Kind, size: u32, entry_bits: Option<u32>) -> Result<Self, RuleError> {
        problem.check_size(size as usize)?;
        let entry_bits = entry_bits.unwrap_or(GENERAL_ENTRY_BITS);
        within("entry_bits", entry_bits, 1..=problem.max_entry_bits())?;
        let largest = (1 << entry_bits) - 1;
        let cost_bits = match problem {
            Kind::Tsp => bits(largest * u64::from(size)),
            Kind::Qap => bits((largest * u64::from(size)).saturating_pow(2)).min(MAX_COST_BITS),
        };
        Ok(Self {
            problem,
            size,
            entry_bits,
            cost_bits,
            asymmetric: problem == Kind::Qap,
        })
    }

    /// For these instances and `other`'s.
    pub fn and(self, other: Self) -> Self {
        Self {
            problem: self.problem,
            size: self.size.max(other.size),
            entry_bits: self.entry_bits.max(other.entry_bits),
            cost_bits: self.cost_bits.max(other.cost_bits),
            asymmetric: self.asymmetric || other.asymmetric,
        }
    }
}
