//! The rule's error, and the check of a range that gives it.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Why an instance, a parameter or a state cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    /// A parameter is unknown or out of range.
    #[error("{0}")]
    Parameter(String),
    /// No engine, or not this build, can hold the instance.
    #[error("{0}")]
    DoesNotFit(String),
    /// A solution or a state does not belong to the instance.
    #[error("{0}")]
    Mismatch(String),
}

/// Checks a range that depends on an instance or on another parameter.
pub(super) fn within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), RuleError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    Err(RuleError::Parameter(format!(
        "{name} must be between {low} and {high}, not {value}"
    )))
}
