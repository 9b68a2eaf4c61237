//! Several algorithms side by side, in a ring along which their best solutions migrate (Angus 9.3).

use super::{Algorithm, Context, Member, Parameters, Space, State, best_of};

/// Islands of any algorithms. One iteration is an iteration of each.
pub struct Islands<P> {
    islands: Vec<Box<dyn Algorithm<P>>>,
    interval: u64,
    /// How many solutions each island built in this iteration.
    built: Vec<usize>,
}

debug_fields!(Islands<P> { interval } for P);

impl<P: Space> Islands<P> {
    /// Every `interval` iterations, each island sends its best member to the next.
    ///
    /// # Panics
    /// If there is no island.
    pub fn new(islands: Vec<Box<dyn Algorithm<P>>>, interval: u64) -> Self {
        assert!(!islands.is_empty(), "there is at least one island");
        Self {
            islands,
            interval: interval.max(1),
            built: Vec::new(),
        }
    }

    /// As many of an algorithm as the parameters `islands` and `migration` ask for.
    pub fn chosen<E>(
        parameters: &mut Parameters,
        mut island: impl FnMut(&mut Parameters) -> Result<Box<dyn Algorithm<P>>, E>,
    ) -> Result<Box<dyn Algorithm<P>>, E> {
        let first = island(parameters)?;
        let count = parameters.count("islands", 1, 1..=256, "colonies that exchange solutions");
        let interval = parameters.count(
            "migration",
            25,
            1..=1_000_000_000,
            "iterations between exchanges",
        );
        if count == 1 {
            return Ok(first);
        }
        let others = (1..count).map(|_| island(parameters));
        let islands = [Ok(first)]
            .into_iter()
            .chain(others)
            .collect::<Result<_, E>>()?;
        Ok(Box::new(Self::new(islands, interval as u64)))
    }

    fn migrate(&mut self, context: &Context<P>) {
        let mut migrants: Vec<_> = self
            .islands
            .iter()
            .map(|island| best_of(island.members()).cloned())
            .collect();
        migrants.rotate_right(1);
        for (index, (island, migrant)) in self.islands.iter_mut().zip(migrants).enumerate() {
            island.inject(&context.fork(index), migrant.as_slice());
        }
    }
}

impl<P: Space> Algorithm<P> for Islands<P> {
    fn ants(&self) -> usize {
        self.islands.iter().map(|island| island.ants()).sum()
    }

    fn ask(&mut self, context: &Context<P>, count: usize) -> Vec<P::Solution> {
        let mut solutions = Vec::with_capacity(count);
        self.built.clear();
        for (index, island) in self.islands.iter_mut().enumerate() {
            let before = solutions.len();
            if before < count {
                solutions
                    .extend(island.ask(&context.fork(index), island.ants().min(count - before)));
                self.built.push(solutions.len() - before);
            }
        }
        solutions
    }

    fn tell(&mut self, context: &Context<P>, mut ants: &[Member<P>]) {
        for (index, (island, &built)) in self.islands.iter_mut().zip(&self.built).enumerate() {
            let own;
            (own, ants) = ants.split_at(built);
            island.tell(&context.fork(index), own);
        }
        if (context.iteration + 1).is_multiple_of(self.interval) {
            self.migrate(context);
        }
    }

    fn members(&self) -> Vec<&Member<P>> {
        self.islands
            .iter()
            .flat_map(|island| island.members())
            .collect()
    }

    /// Shares the members out in order, so that after a change equal islands get their own back.
    fn inject(&mut self, context: &Context<P>, members: &[Member<P>]) {
        let shares = members.chunks(members.len().div_ceil(self.islands.len()).max(1));
        for (index, (island, share)) in self.islands.iter_mut().zip(shares.cycle()).enumerate() {
            island.inject(&context.fork(index), share);
        }
    }

    fn save(&self) -> State {
        State::of(
            &self
                .islands
                .iter()
                .map(|island| island.save())
                .collect::<Vec<_>>(),
        )
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let states: Vec<State> = state.get()?;
        (states.len() == self.islands.len()).then_some(())?;
        let mut pairs = self.islands.iter_mut().zip(&states);
        pairs.try_for_each(|(island, state)| island.restore(state))
    }
}
