//! The builder's error.

/// A mistake in the description of a module.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("module {module}: {cause}")]
pub struct Error {
    /// The module that was being built.
    pub module: String,
    /// What is wrong, and where in the Rust source if that is known.
    pub cause: String,
}
