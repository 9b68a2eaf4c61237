//! First in, first out (Angus 4.3.1).

use crate::search::{Member, Random, Replacement, Space};

/// The oldest member leaves.
#[derive(Debug)]
pub struct Age;

impl<P: Space> Replacement<P> for Age {
    fn leaver(&self, _: &P, _: &[Member<P>], _: &Member<P>, _: &mut Random) -> Option<usize> {
        Some(0)
    }
}
