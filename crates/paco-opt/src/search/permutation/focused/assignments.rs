//! An ant keeps some of a member's locations, and places the other facilities by pheromone.
//! Crowding keeps the members apart, and a population that has stopped improving starts afresh.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::search::permutation::recipe::Built;
use crate::search::permutation::recipe::Recipe;
use crate::search::permutation::walk::Start;
use crate::search::permutation::{Deposit, Graded, Guided, Permutations};
use crate::search::replacement::Crowding;
use crate::search::{Colony, Construct, Context, Intake, Population, State, best_of};

pub(super) fn make(recipe: &mut Recipe) -> Built {
    let (ants, members) = (recipe.ants(8), recipe.members(8));
    let keep = recipe.share(
        "keep",
        0.5,
        "the share of a member's locations that an ant keeps",
    );
    let restart = recipe.parameters.count(
        "restart",
        50,
        0..=1_000_000_000,
        "idle iterations before the population starts afresh; 0 is never",
    ) as u64;
    let deposit = Deposit::chosen(recipe.parameters, 10.0);
    let guided = Guided::new(recipe.graph(0), recipe.choice(0.0, 0.0), deposit);
    let population = Population::new(members, Intake::All, Box::new(Crowding { window: 1.0 }));
    let colony = Colony::new(
        ants,
        Rebuild {
            guided,
            keep,
            restart,
            idle: 0,
        },
        population.starting_random(),
    );
    Ok(Box::new(colony.improved_by(recipe.local_search(5)?)))
}

struct Rebuild {
    guided: Guided,
    keep: f64,
    restart: u64,
    /// Iterations since an ant beat every member.
    idle: u64,
}

impl Construct<Permutations, Population<Permutations>> for Rebuild {
    fn build(
        &mut self,
        context: &Context<Permutations>,
        population: &mut Population<Permutations>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        let Guided {
            ants,
            trails,
            deposit,
        } = &mut self.guided;
        deposit.lay(trails, context, population);
        ants.finish(context, trails, count, |random| {
            let source = population
                .queue()
                .choose(random)
                .expect("the population starts full");
            let keep = |&location| random.random_bool(self.keep).then_some(location);
            Start::Keeping(source.solution.iter().map(keep).collect())
        })
    }

    fn learn(
        &mut self,
        _: &Context<Permutations>,
        population: &mut Population<Permutations>,
        ants: &[Graded],
    ) {
        let is_better = best_of(ants)
            .zip(best_of(population.queue()))
            .is_some_and(|(ant, member)| ant.beats(member));
        self.idle = if is_better { 0 } else { self.idle + 1 };
        if self.idle == self.restart && self.restart > 0 {
            population.start_afresh();
            self.idle = 0;
        }
    }

    fn save(&self) -> State {
        State::of(&self.idle)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.idle = state.get()?;
        Some(())
    }
}
