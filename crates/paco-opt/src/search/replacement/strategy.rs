//! What a replacement strategy implements.

use crate::search::{Member, Random, Space};

/// A replacement strategy.
pub trait Replacement<P: Space>: Send + Sync {
    /// The index of the member that makes way for `new`, or `None` to turn `new` away.
    /// `members` is oldest first, and not empty.
    fn leaver(
        &self,
        space: &P,
        members: &[Member<P>],
        new: &Member<P>,
        random: &mut Random,
    ) -> Option<usize>;
}
