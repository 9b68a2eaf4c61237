//! The thesis's control: a genetic algorithm with deterministic crowding (Angus 5.3.1, Table 6.8).

use rand::RngExt;
use rand::seq::SliceRandom;

use super::sampling::{gaussian, in_time};
use super::{Built, Points, Recipe, Sample};
use crate::search::{Algorithm, Context, Space, State};

pub(super) fn make(recipe: &mut Recipe) -> Built {
    let size = recipe.members(200, 2)?;
    let mut share = |name, default, about| recipe.parameters.real(name, default, 0.0..=1.0, about);
    Ok(Box::new(Genetic {
        size,
        crossover: share("crossover", 0.95, "the chance that a pair is crossed"),
        mutation: share("mutation", 0.85, "the chance that a variable mutates"),
        deviation: share("deviation", 1e-4, "a mutation's share of the range"),
        members: Vec::new(),
    }))
}

/// Random pairs have two children by uniform crossover, and each child meets the nearer parent.
struct Genetic {
    size: usize,
    crossover: f64,
    mutation: f64,
    deviation: f64,
    members: Vec<Sample>,
}

impl Genetic {
    /// The members in the order in which they pair in this iteration.
    fn pairing(&self, context: &Context<Points>) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.size).collect();
        order.shuffle(&mut context.fork(0).random(0));
        order
    }

    fn children(&self, context: &Context<Points>, pair: &[usize; 2]) -> [Vec<f64>; 2] {
        let random = &mut context.random(pair[0]);
        let [mut first, mut second] = pair.map(|parent| self.members[parent].solution.clone());
        let is_crossed = random.random_bool(self.crossover);
        for ((a, b), variable) in (first.iter_mut().zip(&mut second)).zip(context.space.variables())
        {
            if is_crossed && random.random() {
                std::mem::swap(a, b);
            }
            for gene in [a, b] {
                if random.random_bool(self.mutation) {
                    *gene = gaussian(variable, *gene, self.deviation * variable.range(), random);
                }
            }
        }
        [first, second]
    }
}

impl Algorithm<Points> for Genetic {
    fn ants(&self) -> usize {
        match self.size - self.members.len() {
            0 => self.size / 2 * 2,
            missing => missing,
        }
    }

    fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        if self.members.len() < self.size {
            let uniform = |ant| context.space.random(&mut context.random(ant));
            return in_time(context, count).map(uniform).collect();
        }
        let pairing = self.pairing(context);
        let pairs = pairing.as_chunks().0.iter();
        let children = pairs.flat_map(|pair| self.children(context, pair));
        let children = in_time(context, count).zip(children);
        children.map(|(_, child)| child).collect()
    }

    fn tell(&mut self, context: &Context<Points>, ants: &[Sample]) {
        if self.members.len() < self.size {
            return self.inject(context, ants);
        }
        for (pair, children) in self.pairing(context).chunks(2).zip(ants.chunks(2)) {
            let distance = |parents: [usize; 2]| -> f64 {
                let away = |(child, parent): (&Sample, usize)| {
                    (context.space).difference(&child.solution, &self.members[parent].solution)
                };
                children.iter().zip(parents).map(away).sum()
            };
            let (straight, crossed) = ([pair[0], pair[1]], [pair[1], pair[0]]);
            let parents = if distance(straight) <= distance(crossed) {
                straight
            } else {
                crossed
            };
            for (child, parent) in children.iter().zip(parents) {
                if child.beats(&self.members[parent]) {
                    self.members[parent] = child.clone();
                }
            }
        }
    }

    fn members(&self) -> Vec<&Sample> {
        self.members.iter().collect()
    }

    fn inject(&mut self, _: &Context<Points>, members: &[Sample]) {
        let room = self.size - self.members.len();
        self.members.extend(members.iter().take(room).cloned());
    }

    /// A migrant meets the nearest member, as a child meets its parent.
    fn immigrate(&mut self, context: &Context<Points>, migrants: &[Sample]) {
        for migrant in migrants {
            let away = |at: &Sample| context.space.difference(&migrant.solution, &at.solution);
            let nearest = (self.members.iter_mut()).min_by(|a, b| away(a).total_cmp(&away(b)));
            if let Some(member) = nearest.filter(|member| migrant.beats(member)) {
                member.clone_from(migrant);
            }
        }
    }

    fn save(&self) -> State {
        State::of(&self.members)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.members = state.get()?;
        (self.members.len() <= self.size).then_some(())
    }
}
