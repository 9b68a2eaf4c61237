//! P-ACO's memory: a few whole solutions (Angus 4.2 and 4.7.2).

use super::{Context, Member, Memory, Random, Replacement, Space, State, best_of};

/// Which of an iteration's solutions are offered to a population.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intake {
    /// The best alone.
    Best,
    /// Each in turn.
    All,
}

/// A bounded list of solutions, and perhaps an elite beside them.
pub struct Population<P: Space> {
    capacity: usize,
    replacement: Box<dyn Replacement<P>>,
    intake: Intake,
    has_elite: bool,
    starts_random: bool,
    /// Whether the next update is to empty it instead.
    is_spent: bool,
    elite: Option<Member<P>>,
    members: Vec<Member<P>>,
}

debug_fields!(Population<P> { members } for P: Space);

impl<P: Space> Population<P> {
    /// An empty population of up to `capacity` members, with no elite.
    pub fn new(capacity: usize, intake: Intake, replacement: Box<dyn Replacement<P>>) -> Self {
        Self {
            capacity,
            replacement,
            intake,
            has_elite: false,
            starts_random: false,
            is_spent: false,
            elite: None,
            members: Vec::new(),
        }
    }

    /// Keeps the best solution so far, beside the `capacity` others (Angus, Algorithm 1).
    pub fn with_elite(mut self, has_elite: bool) -> Self {
        self.has_elite = has_elite;
        self
    }

    /// Fills itself with uniformly random solutions in the first iteration.
    pub fn starting_random(mut self) -> Self {
        self.starts_random = true;
        self
    }

    /// The most members, not counting the elite.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The best solution so far, if the population keeps it.
    pub fn elite(&self) -> Option<&Member<P>> {
        self.elite.as_ref()
    }

    /// The members but for the elite, oldest first.
    pub fn queue(&self) -> &[Member<P>] {
        &self.members
    }

    /// Has this iteration's update drop all members but the elite, and take in none of its ants.
    /// For [`Construct::learn`](super::Construct::learn) to call.
    pub fn start_afresh(&mut self) {
        self.is_spent = true;
    }

    /// Offers one solution: it becomes the elite, fills a free place, or meets the replacement.
    pub fn offer(&mut self, space: &P, new: &Member<P>, random: &mut Random) {
        if self.has_elite && new.breaks(&mut self.elite) || self.capacity == 0 {
            return;
        }
        if self.members.len() == self.capacity {
            match self.replacement.leaver(space, &self.members, new, random) {
                Some(leaver) => self.members.remove(leaver),
                None => return,
            };
        }
        self.members.push(new.clone());
    }
}

impl<P: Space> Memory<P> for Population<P> {
    fn wants_random(&self) -> usize {
        if self.starts_random {
            self.capacity - self.members.len()
        } else {
            0
        }
    }

    fn update(&mut self, context: &Context<P>, ants: &[Member<P>]) {
        match best_of(ants) {
            _ if std::mem::take(&mut self.is_spent) => self.members.clear(),
            Some(best) if self.intake == Intake::Best && self.wants_random() == 0 => {
                self.offer(context.space, best, &mut context.random(0));
            }
            _ => self.inject(context, ants),
        }
    }

    fn members(&self) -> Vec<&Member<P>> {
        self.elite.iter().chain(&self.members).collect()
    }

    fn inject(&mut self, context: &Context<P>, members: &[Member<P>]) {
        let mut random = context.random(0);
        for (index, member) in members.iter().enumerate() {
            // Crowding compares each newcomer with many members, which may take seconds in all.
            if index % 16 == 15 && self.members.len() == self.capacity && context.must_stop() {
                break;
            }
            self.offer(context.space, member, &mut random);
        }
    }

    fn save(&self) -> State {
        State::of(&(&self.elite, &self.members))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        (self.elite, self.members) = state.get()?;
        (self.members.len() <= self.capacity).then_some(())
    }
}
