//! The error for a program's answers that do not belong to their points.

use crate::format::source::quoted;

/// Why values cannot be taken for those of their points. It ends a run with no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// The program's lines are not one for each point.
    #[error("{0}")]
    Stray(String),
    /// A point was evaluated again, and had other values. See `Program::is_noisy`.
    #[error("{0}")]
    Changed(String),
}

impl Mismatch {
    pub(super) fn stray(line: &str) -> Self {
        Self::Stray(format!(
            "the program printed more lines than it had read points ({} was left over), so its \
             answers cannot be matched with them; print anything but the answers to stderr",
            quoted(line.trim())
        ))
    }
}
