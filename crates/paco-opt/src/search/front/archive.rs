//! The non-dominated solutions so far (Angus 4.4).

use super::{Fronted, costs, covers, keep};
use crate::measure::thin;
use crate::search::{Context, Member, Memory, State};

/// Every solution that no other has dominated, and one for each list of costs. Until one is
/// feasible, those with the least violation.
pub struct Archive<P: Fronted> {
    capacity: usize,
    wanted_random: usize,
    members: Vec<Member<P>>,
}

debug_fields!(Archive<P> { capacity, members } for P: Fronted);

impl<P: Fronted> Archive<P> {
    /// An empty archive, which is [thinned](thin) whenever it has more than `capacity` members.
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity: capacity.max(1),
            wanted_random: 0,
            members: Vec::new(),
        }
    }

    /// Starts from this many uniformly random solutions.
    pub fn starting_random(mut self, count: usize) -> Self {
        self.wanted_random = count;
        self
    }

    /// The members, oldest first.
    pub fn queue(&self) -> &[Member<P>] {
        &self.members
    }

    /// Takes in those of `new` that no member covers, and drops the members that they dominate.
    pub fn offer(&mut self, new: &[Member<P>]) {
        for new in new {
            let mut held = self.members.iter().rev();
            if !held.any(|member| covers(&member.score, &new.score)) {
                self.members
                    .retain(|member| !covers(&new.score, &member.score));
                self.members.push(new.clone());
            }
        }
        if self.members.len() > self.capacity {
            let kept = thin(&costs(&self.members), self.capacity);
            keep(&mut self.members, &kept);
        }
    }
}

impl<P: Fronted> Memory<P> for Archive<P> {
    fn wants_random(&self) -> usize {
        if self.members.is_empty() {
            self.wanted_random
        } else {
            0
        }
    }

    fn update(&mut self, _: &Context<P>, ants: &[Member<P>]) {
        self.offer(ants);
    }

    fn members(&self) -> Vec<&Member<P>> {
        self.members.iter().collect()
    }

    fn inject(&mut self, _: &Context<P>, members: &[Member<P>]) {
        self.offer(members);
    }

    fn save(&self) -> State {
        State::of(&self.members)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.members = state.get()?;
        (self.members.len() <= self.capacity).then_some(())
    }
}
