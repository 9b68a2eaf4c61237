//! A colony: construction, optional local search, and a memory (Angus 4.7.1).

use super::{Algorithm, Member, Space, State, Turn};

/// Random solutions that are drawn between two looks at the clock.
const UNTIMED: usize = 16;

/// Builds solutions from a memory of type `M`.
///
/// A closure of a turn, the memory and an ant's random stream is one, on a single thread.
pub trait Construct<P: Space, M>: Send {
    /// Builds `count` solutions, or at least one. Ant `k` draws from `turn.random(k)`. Ants may
    /// leave traces in the memory as they go, as those of Ant Colony System do.
    fn build(&mut self, turn: &Turn<P>, memory: &mut M, count: usize) -> Vec<P::Solution>;

    /// Hears how its solutions scored, before the memory does.
    fn learn(&mut self, _turn: &Turn<P>, _memory: &mut M, _ants: &[Member<P>]) {}

    /// Whatever it carries from one iteration to the next.
    fn save(&self) -> State {
        State::default()
    }

    /// Returns to a saved state; `None` if that is not one of its own.
    fn restore(&mut self, _state: &State) -> Option<()> {
        Some(())
    }
}

impl<P: Space, M, F> Construct<P, M> for F
where
    F: FnMut(&Turn<P>, &M, &mut super::Random) -> P::Solution + Send,
{
    fn build(&mut self, turn: &Turn<P>, memory: &mut M, count: usize) -> Vec<P::Solution> {
        (0..count)
            .map(|ant| self(turn, memory, &mut turn.random(ant)))
            .collect()
    }
}

/// Local search. It keeps nothing between iterations that could change a result.
pub trait Improve<P: Space>: Send {
    /// Improves each solution in place. Ant `k` draws from `turn.random(k)`.
    fn improve(&mut self, turn: &Turn<P>, solutions: &mut [P::Solution]);
}

/// What a colony remembers of its solutions.
pub trait Memory<P: Space>: Send {
    /// How many uniformly random solutions it needs before ants can build from it.
    fn wants_random(&self) -> usize {
        0
    }

    /// Learns from an iteration's solutions.
    fn update(&mut self, turn: &Turn<P>, ants: &[Member<P>]);

    /// See [`Algorithm::members`].
    fn members(&self) -> Vec<&Member<P>>;

    /// See [`Algorithm::welcome`].
    fn welcome(&mut self, turn: &Turn<P>, members: &[Member<P>]);

    /// All that it holds.
    fn save(&self) -> State;

    /// Returns to a saved state; `None` if that is not one of its own.
    fn restore(&mut self, state: &State) -> Option<()>;
}

/// An algorithm made of parts.
pub struct Colony<P: Space, M> {
    ants: usize,
    construct: Box<dyn Construct<P, M>>,
    improve: Option<Box<dyn Improve<P>>>,
    memory: M,
}

debug_fields!(Colony<P, M> { ants } for P: Space, M);

impl<P: Space, M: Memory<P>> Colony<P, M> {
    /// A colony that builds `ants` solutions an iteration, with no local search.
    pub fn new(ants: usize, construct: impl Construct<P, M> + 'static, memory: M) -> Self {
        Self {
            ants: ants.max(1),
            construct: Box::new(construct),
            improve: None,
            memory,
        }
    }

    /// Adds local search, if there is one.
    pub fn improved_by(mut self, improve: Option<impl Improve<P> + 'static>) -> Self {
        self.improve = improve.map(|improve| Box::new(improve) as _);
        self
    }
}

// Each stage has its own fork of the turn, so that they share no random stream.
impl<P: Space, M: Memory<P>> Algorithm<P> for Colony<P, M> {
    fn ants(&self) -> usize {
        match self.memory.wants_random() {
            0 => self.ants,
            wanted => wanted,
        }
    }

    fn ask(&mut self, turn: &Turn<P>, count: usize) -> Vec<P::Solution> {
        let mut solutions = match self.memory.wants_random() {
            0 => self.construct.build(turn, &mut self.memory, count),
            _ => (0..count)
                .take_while(|&ant| ant % UNTIMED != 1 || !turn.must_stop())
                .map(|ant| turn.space.random(&mut turn.random(ant)))
                .collect(),
        };
        if let Some(improve) = &mut self.improve {
            improve.improve(&turn.fork(1), &mut solutions);
        }
        solutions
    }

    fn tell(&mut self, turn: &Turn<P>, ants: &[Member<P>]) {
        if self.memory.wants_random() == 0 {
            self.construct.learn(&turn.fork(2), &mut self.memory, ants);
        }
        self.memory.update(&turn.fork(3), ants);
    }

    fn members(&self) -> Vec<&Member<P>> {
        self.memory.members()
    }

    fn welcome(&mut self, turn: &Turn<P>, members: &[Member<P>]) {
        self.memory.welcome(&turn.fork(4), members);
    }

    fn save(&self) -> State {
        State::of(&[self.construct.save(), self.memory.save()])
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let [construct, memory] = state.get::<[State; 2]>()?;
        self.construct.restore(&construct)?;
        self.memory.restore(&memory)
    }
}
