//! Only the best stay (Angus 4.3.1).

use crate::search::{Member, Random, Replacement, Space};

/// The worst member leaves, if the newcomer beats it. Of equals, the oldest.
#[derive(Debug)]
pub struct Quality;

impl<P: Space> Replacement<P> for Quality {
    fn leaver(
        &self,
        _: &P,
        members: &[Member<P>],
        new: &Member<P>,
        _: &mut Random,
    ) -> Option<usize> {
        let beaten = (0..members.len()).filter(|&index| new.beats(&members[index]));
        beaten.reduce(|worst, other| {
            if members[worst].beats(&members[other]) {
                other
            } else {
                worst
            }
        })
    }
}
