//! A mistake in a formula, shown in its place.

use std::fmt;
use std::ops::Range;

/// Characters shown on each side of a mistake.
pub(super) const CONTEXT: usize = 50;

/// A mistake in a formula. It prints as the cause, the formula, and a mark under the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    /// The formula.
    pub text: String,
    /// The bytes at fault.
    pub place: Range<usize>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (before, rest) = self.text.split_at(self.place.start);
        let (column, width) = (
            before.chars().count(),
            self.text[self.place.clone()].chars().count(),
        );
        let skipped = column.saturating_sub(CONTEXT);
        let shown = (before.chars().skip(skipped)).chain(rest.chars().take(CONTEXT));
        let shown = shown.collect::<String>().replace(char::is_control, " ");
        let (indent, mark) = (column - skipped, "^".repeat(width.clamp(1, CONTEXT)));
        let (cause, column) = (&self.cause, column + 1);
        write!(
            out,
            "{cause}, at character {column}\n  {shown}\n  {:indent$}{mark}",
            ""
        )
    }
}
