//! Several algorithms side by side, in a ring along which their best solutions migrate (Angus 9.3).

use rand::seq::IteratorRandom;

use super::front::{Fronted, ranks};
use super::{Algorithm, Context, Error, Member, Parameters, Random, Space, State, best_of};
use crate::run::Cost;

/// Islands for a front have no more entries in their tables together: about 2 GB.
const MOST_ENTRIES: usize = 1 << 28;
/// Of an island's front, one member in this many migrates.
const MEMBERS_PER_MIGRANT: usize = 10;

type Boxed<P> = Box<dyn Algorithm<P>>;

/// Chooses, among an island's members, those whose copies leave it.
type Emigrants<P> = fn(Vec<&Member<P>>, &mut Random) -> Vec<Member<P>>;

/// Islands of any algorithms. One iteration is an iteration of each.
pub struct Islands<P: Space> {
    islands: Vec<Box<dyn Algorithm<P>>>,
    interval: u64,
    emigrants: Emigrants<P>,
    /// How many of this iteration's solutions each island built. The last ones may have built none.
    built: Vec<usize>,
}

debug_fields!(Islands<P> { interval } for P: Space);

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
            emigrants: best,
            built: Vec::new(),
        }
    }

    /// As many of an algorithm as the parameters `islands` and `migration` ask for.
    pub fn chosen<E>(
        parameters: &mut Parameters,
        island: impl FnMut(&mut Parameters) -> Result<Box<dyn Algorithm<P>>, E>,
    ) -> Result<Box<dyn Algorithm<P>>, E> {
        Self::sending(best, parameters, island)
    }

    fn sending<E>(
        emigrants: Emigrants<P>,
        parameters: &mut Parameters,
        mut island: impl FnMut(&mut Parameters) -> Result<Boxed<P>, E>,
    ) -> Result<Boxed<P>, E> {
        let first = island(parameters)?;
        let count = read_count(parameters);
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
        Ok(Box::new(Self {
            emigrants,
            ..Self::new(islands, interval as u64)
        }))
    }

    fn migrate(&mut self, context: &Context<P>) {
        let leaving = |(index, island): (usize, &Boxed<P>)| {
            (self.emigrants)(island.members(), &mut context.random(index))
        };
        let mut migrants: Vec<_> = self.islands.iter().enumerate().map(leaving).collect();
        migrants.rotate_right(1);
        for (index, (island, migrants)) in self.islands.iter_mut().zip(migrants).enumerate() {
            island.immigrate(&context.fork(index), &migrants);
        }
    }

    /// The islands that took part in the last iteration.
    fn active(&self) -> &[Boxed<P>] {
        &self.islands[..self.built.len()]
    }
}

impl<P: Fronted> Islands<P> {
    /// As [`Islands::chosen`], where each island sends a random tenth of its front. It fails if
    /// several islands whose tables have this many `entries` each would be too large.
    pub(super) fn for_fronts(
        parameters: &mut Parameters,
        entries: usize,
        island: impl FnMut(&mut Parameters) -> Result<Boxed<P>, Error>,
    ) -> Result<Boxed<P>, Error> {
        let most = (MOST_ENTRIES / entries.max(1)).max(1);
        if count(parameters) > most {
            let cause = format!("at this size, islands can be at most {most}");
            return Err(Error::Setting(cause));
        }
        Self::sending(part_of_front, parameters, island)
    }
}

fn read_count(parameters: &mut Parameters) -> usize {
    parameters.count("islands", 1, 1..=256, "colonies that exchange solutions")
}

/// How many islands there will be. It leaves the order of the parameters' listing alone.
pub(super) fn count(parameters: &Parameters) -> usize {
    read_count(&mut parameters.clone())
}

fn best<P: Space>(members: Vec<&Member<P>>, _: &mut Random) -> Vec<Member<P>> {
    Vec::from_iter(best_of(members).cloned())
}

fn part_of_front<P: Fronted>(members: Vec<&Member<P>>, random: &mut Random) -> Vec<Member<P>> {
    let ranked = ranks(&members).into_iter().zip(members);
    let front = Vec::from_iter(ranked.filter_map(|(rank, member)| (rank == 0).then_some(member)));
    let size = front.len().div_ceil(MEMBERS_PER_MIGRANT);
    let drawn = front.into_iter().sample(random, size);
    drawn.into_iter().cloned().collect()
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
        let mut told = 0;
        for (island, &built) in self.islands.iter_mut().zip(&self.built) {
            // A run that ends within an iteration has scores for only the first solutions.
            let own;
            (own, ants) = ants.split_at(built.min(ants.len()));
            if own.is_empty() {
                break;
            }
            island.tell(&context.fork(told), own);
            told += 1;
        }
        self.built.truncate(told);
        if (context.iteration + 1).is_multiple_of(self.interval) {
            self.migrate(context);
        }
    }

    fn advance(&self) -> Option<Cost> {
        let steps = self.active().iter().filter_map(|island| island.advance());
        steps.reduce(|a, b| if b > a { b } else { a })
    }

    fn adapted(&self) -> Vec<f64> {
        let add = |a: Vec<f64>, b: Vec<f64>| a.iter().zip(b).map(|(a, b)| a + b).collect();
        let sums = self.active().iter().map(|at| at.adapted()).reduce(add);
        let sums = sums.into_iter().flatten();
        sums.map(|sum| sum / self.built.len() as f64).collect()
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
