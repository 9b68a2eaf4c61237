//! A colony: construction, optional local search, and a memory (Angus 4.7.1).

use super::{Algorithm, Context, Member, Space, State};

/// Random solutions that are drawn between two looks at the clock.
const UNTIMED: usize = 16;

/// Builds solutions from a memory of type `M`.
///
/// A closure of the context, the memory and an ant's random stream is one, on a single thread.
pub trait Construct<P: Space, M>: Send {
    /// Builds `count` solutions, or at least one. Ant `k` draws from `context.random(k)`. Ants may
    /// leave traces in the memory as they go, as those of Ant Colony System do.
    fn build(&mut self, context: &Context<P>, memory: &mut M, count: usize) -> Vec<P::Solution>;

    /// Hears how its solutions scored, before the memory does.
    fn learn(&mut self, _turn: &Context<P>, _memory: &mut M, _ants: &[Member<P>]) {}

    /// See [`Algorithm::adapted`].
    fn adapted(&self) -> Vec<f64> {
        Vec::new()
    }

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
    F: FnMut(&Context<P>, &M, &mut super::Random) -> P::Solution + Send,
{
    fn build(&mut self, context: &Context<P>, memory: &mut M, count: usize) -> Vec<P::Solution> {
        (0..count)
            .map(|ant| self(context, memory, &mut context.random(ant)))
            .collect()
    }
}

/// Local search. It keeps nothing between iterations that could change a result.
pub trait Improve<P: Space>: Send {
    /// Improves each solution in place. Ant `k` draws from `context.random(k)`.
    fn improve(&mut self, context: &Context<P>, solutions: &mut [P::Solution]);
}

/// What a colony remembers of its solutions.
pub trait Memory<P: Space>: Send {
    /// How many uniformly random solutions it needs before ants can build from it.
    fn wants_random(&self) -> usize {
        0
    }

    /// Learns from an iteration's solutions.
    fn update(&mut self, context: &Context<P>, ants: &[Member<P>]);

    /// See [`Algorithm::members`].
    fn members(&self) -> Vec<&Member<P>>;

    /// See [`Algorithm::inject`].
    fn inject(&mut self, context: &Context<P>, members: &[Member<P>]);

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

// Each stage has its own fork of the context, so that they share no random stream.
impl<P: Space, M: Memory<P>> Algorithm<P> for Colony<P, M> {
    fn ants(&self) -> usize {
        match self.memory.wants_random() {
            0 => self.ants,
            wanted => wanted,
        }
    }

    fn ask(&mut self, context: &Context<P>, count: usize) -> Vec<P::Solution> {
        let mut solutions = match self.memory.wants_random() {
            0 => self.construct.build(context, &mut self.memory, count),
            _ => (0..count)
                .take_while(|&ant| ant % UNTIMED != 1 || !context.must_stop())
                .map(|ant| context.space.random(&mut context.random(ant)))
                .collect(),
        };
        if let Some(improve) = &mut self.improve {
            improve.improve(&context.fork(1), &mut solutions);
        }
        solutions
    }

    fn tell(&mut self, context: &Context<P>, ants: &[Member<P>]) {
        if self.memory.wants_random() == 0 {
            self.construct
                .learn(&context.fork(2), &mut self.memory, ants);
        }
        self.memory.update(&context.fork(3), ants);
    }

    fn adapted(&self) -> Vec<f64> {
        self.construct.adapted()
    }

    fn members(&self) -> Vec<&Member<P>> {
        self.memory.members()
    }

    fn inject(&mut self, context: &Context<P>, members: &[Member<P>]) {
        self.memory.inject(&context.fork(4), members);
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
