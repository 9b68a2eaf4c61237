//! FIFO-queue P-ACO (Angus 2008, Algorithm 1) in plain loops, with no notion of time.
//! It shares no logic with the engine, which is checked against it.

use super::stream::Stream;
use super::{Instance, RuleMember, State, Tables, qap, replacement, three_opt, tsp};

/// What one ant built.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ant {
    /// Its iteration, from 0.
    pub iteration: u32,
    /// Its number in the iteration, from 0.
    pub number: u32,
    /// Its solution, in the order of its decisions, or as its search left it.
    pub solution: RuleMember,
}

/// A run of the rule in software.
#[derive(Debug, Clone)]
pub struct Reference {
    /// The problem, the parameters and the tables.
    pub instance: Instance,
    /// The key of every random stream.
    pub seed: u64,
    /// Where the run stands.
    pub state: State,
}

impl Reference {
    /// A run that has not begun.
    pub fn new(instance: &Instance, seed: u64) -> Self {
        Self {
            instance: instance.clone(),
            seed,
            state: State::empty(instance.parameters().wiring.members),
        }
    }

    /// Runs one iteration, and shows each ant to `observe`.
    pub fn iterate(&mut self, mut observe: impl FnMut(&Ant)) {
        self.iterate_while(|ant| {
            observe(ant);
            true
        });
    }

    /// Shows each decision that an ant of the next iteration makes, before any search.
    #[cfg(all(test, feature = "sim"))]
    pub(crate) fn decide(&self, ant: u32, observe: impl FnMut(super::roulette::Choice)) {
        let (parameters, members) = (self.instance.parameters(), &self.state.members);
        let mut stream = Stream::new(self.seed, self.state.iteration, ant);
        match self.instance.tables() {
            Tables::Tsp(tables) => {
                tsp::Construction::new(tables, parameters, members).observed_tour(stream, observe)
            }
            Tables::ThreeOpt(tables) => {
                tsp::Construction::new(tables, parameters, members).observed_tour(stream, observe)
            }
            Tables::Qap(tables) => {
                qap::Construction::new(tables, parameters, members).place(&mut stream, observe)
            }
        };
    }

    /// [`iterate`](Self::iterate), unless `goes_on` says no to an ant. The state is then as before, and this is false.
    pub(crate) fn iterate_while(&mut self, mut goes_on: impl FnMut(&Ant) -> bool) -> bool {
        let (state, parameters) = (&mut self.state, self.instance.parameters());
        let build: Box<dyn Fn(Stream) -> RuleMember> = match self.instance.tables() {
            Tables::Tsp(tables) => {
                let builder = tsp::Construction::new(tables, parameters, &state.members);
                Box::new(move |stream| builder.build(stream))
            }
            Tables::ThreeOpt(tables) => {
                let builder = tsp::Construction::new(tables, parameters, &state.members);
                Box::new(move |stream| three_opt::ant(tables, &builder, stream))
            }
            Tables::Qap(tables) => {
                let builder = qap::Construction::new(tables, parameters, &state.members);
                Box::new(move |stream| builder.build(stream))
            }
        };

        let mut winner: Option<RuleMember> = None;
        let mut signature = state.signature;
        for number in 0..parameters.ants {
            let mut stream = Stream::new(self.seed, state.iteration, number);
            let solution = build(stream.clone());
            signature = signature.wrapping_add(match self.instance.tables() {
                Tables::ThreeOpt(_) => hash(&solution, 0..),
                _ => hash(&solution, std::iter::repeat_with(|| stream.take().draw)),
            });
            let ant = Ant {
                iteration: state.iteration,
                number,
                solution,
            };
            if !goes_on(&ant) {
                return false;
            }
            if winner
                .as_ref()
                .is_none_or(|best| ant.solution.cost < best.cost)
            {
                winner = Some(ant.solution);
            }
        }

        drop(build);
        state.signature = signature;
        replacement::admit(state, parameters, self.seed);
        state.iteration += 1;
        state.stagnation = state.stagnation.wrapping_add(1);
        state.offer(winner.expect("an iteration has at least one ant"));
        true
    }
}

/// An ant's share of the signature: its cost, and each item times a factor. That is the draw of
/// its position, or after a search the position itself.
fn hash(solution: &RuleMember, factors: impl Iterator<Item = u32>) -> u32 {
    let terms = solution
        .items
        .iter()
        .zip(factors)
        .map(|(item, factor)| item * factor);
    terms.fold(solution.cost as u32, u32::wrapping_add)
}
