//! The default for tours: its parameters, and how its parts fit together.
//!
//! Iterated Lin-Kernighan ([`ant`]) gives a good tour at once, and then stalls. So it takes turns
//! with ever larger [`pool`]s, which start afresh and converge by edge assembly crossover.

mod ant;
mod coarse;
mod pool;
mod rebuild;
#[cfg(test)]
mod tests;

use crate::local::{Clusters, Method};
use crate::problem::Tsp;
use crate::search::permutation::recipe::{Built, Recipe};
use crate::search::permutation::{Choice, Deposit, Permutations};
use crate::search::replacement::Age;
use crate::search::{Algorithm, Colony, Intake, Population};
use ant::AntParameters;
use coarse::Coarse;
use rebuild::Rebuild;

pub(super) fn make(recipe: &mut Recipe, tsp: &Tsp) -> Built {
    let (ants, members) = (recipe.ants(8), recipe.members(2));
    let usual = if recipe.space.has_own_cost() {
        1
    } else {
        usual_places(recipe.size)
    };
    let parameters = &mut *recipe.parameters;
    let tuning = AntParameters {
        places: parameters.count(
            "places",
            usual,
            1..=1_000_000,
            "places at which an ant rebuilds its tour",
        ),
        edges: parameters.count("edges", 3, 1..=1000, "new edges that it chooses at each"),
        // Against 10, this took a third of the time to 0.5% on tours of 1,000 cities.
        segment: parameters.count(
            "segment",
            100,
            1..=1_000_000,
            "the most cities that follow a new edge",
        ) as u32,
        temperature: parameters.real(
            "temperature",
            0.3,
            0.0..=100.0,
            "the typical loss that it may keep, in mean edges",
        ),
    };
    let deposit = Deposit::chosen(parameters, 1.0);
    let design = Design {
        neighbours: recipe.neighbours(8),
        choice: recipe.choice(0.0, 0.0),
        method: recipe.method,
        seeks_clusters: !recipe.space.has_own_cost(),
        ants,
        members,
        deposit,
        tuning,
    };
    Ok(design.colony(tsp))
}

fn usual_places(size: usize) -> usize {
    (size / 64).clamp(2, 1000)
}

/// The parameters of a colony.
#[derive(Clone, Copy)]
struct Design {
    ants: usize,
    members: usize,
    neighbours: usize,
    choice: Choice,
    deposit: Deposit,
    method: Method,
    seeks_clusters: bool,
    tuning: AntParameters,
}

impl Design {
    /// The same design for the smaller tour among `clusters`.
    fn coarse(self, clusters: Clusters) -> Coarse {
        let mut own = self;
        own.tuning.places = usual_places(clusters.coarse.size()).min(self.tuning.places);
        let pace = self.tuning.places / own.tuning.places;
        Coarse::new(own.colony(&clusters.coarse), pace, clusters)
    }

    fn colony(self, tsp: &Tsp) -> Box<dyn Algorithm<Permutations>> {
        let rebuild = Rebuild::new(self, tsp);
        let population = Population::new(self.members - 1, Intake::Best, Box::new(Age));
        Box::new(Colony::new(self.ants, rebuild, population.with_elite(true)))
    }
}
