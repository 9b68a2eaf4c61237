//! P-ACO's pheromone, which is derived from the population afresh in each iteration (Angus 4.7.2).

use std::sync::Arc;

use super::{Ants, Choice, Graph, Permutations, Quality, Trails};
use crate::search::niche::Sharing;
use crate::search::{Construct, Context, Memory, Parameters, Population};

/// What each member adds to its components, in units of the initial pheromone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deposit {
    /// One amount for the elite, and one for every other member (equations 4.2.1 and 4.2.2).
    Fixed {
        /// The elite's amount.
        elite: f32,
        /// Another member's.
        member: f32,
    },
    /// Its quality, as under crowding (6.2.1).
    Quality(Quality),
    /// Its quality over its niche count (Algorithm 4).
    Shared(Quality, Sharing),
}

impl Deposit {
    /// The same amount for every member, from the parameter `deposit`.
    pub(super) fn chosen(parameters: &mut Parameters, default: f64) -> Self {
        let about = "what a member adds to its components' pheromone of 1";
        let amount = parameters.real("deposit", default, 0.0..=1e9, about) as f32;
        Self::Fixed {
            elite: amount,
            member: amount,
        }
    }

    /// Makes `trails` those of a population.
    pub(super) fn lay(
        &self,
        trails: &mut Trails,
        context: &Context<Permutations>,
        population: &Population<Permutations>,
    ) {
        let (space, members) = (context.space, population.members());
        let amounts: Vec<_> = match *self {
            Self::Fixed { elite, member } => {
                let others = population.queue().iter().map(|_| member);
                population
                    .elite()
                    .map(|_| elite)
                    .into_iter()
                    .chain(others)
                    .collect()
            }
            Self::Quality(quality) => members
                .iter()
                .map(|member| quality.of(&member.score))
                .collect(),
            Self::Shared(quality, sharing) => {
                let links: Vec<_> = members
                    .iter()
                    .map(|member| space.links(&member.solution))
                    .collect();
                let counts = sharing.counts(context.threads, links.len(), |a, b| {
                    space.difference_of_links(&links[a], &links[b])
                });
                members
                    .iter()
                    .zip(counts)
                    .map(|(member, count)| quality.of(&member.score) / count as f32)
                    .collect()
            }
        };
        trails.change_all(|_| 1.0);
        for (member, amount) in members.iter().zip(amounts) {
            trails.deposit(&member.solution, amount);
        }
    }
}

/// Ants that are guided by a population.
pub struct Guided {
    pub(super) ants: Ants,
    pub(super) trails: Trails,
    pub(super) deposit: Deposit,
}

debug_fields!(Guided { deposit });

impl Guided {
    /// Ants for a graph.
    pub fn new(graph: Arc<Graph>, choice: Choice, deposit: Deposit) -> Self {
        Self {
            ants: Ants::new(&graph, choice),
            trails: Trails::new(graph, 1.0),
            deposit,
        }
    }
}

impl Construct<Permutations, Population<Permutations>> for Guided {
    fn build(
        &mut self,
        context: &Context<Permutations>,
        population: &mut Population<Permutations>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        self.deposit.lay(&mut self.trails, context, population);
        self.ants.build_from(context, &self.trails, count)
    }
}
