//! PACO-MOFO (Angus, Algorithm 13), with the settings of Table 7.4.

use libm::pow;

use crate::measure::{normalised, squared_distance};
use crate::search::front::{FrontCrowding, Watched, costs, ranks};
use crate::search::function::sampling::{Wheel, in_time, shrinking, stepwise};
use crate::search::function::{Built, Points, Recipe};
use crate::search::niche::Sharing;
use crate::search::{Colony, Construct, Context, Intake, Memory, Population};

pub(super) fn make(recipe: &mut Recipe) -> Built {
    let members = recipe.members(50, 2)?;
    let ants = recipe.ants(members)?;
    let horizon = recipe.horizon(ants);
    let goals = recipe.space.function().goals().len() as f64;
    let parameters = &mut *recipe.parameters;
    // Equation 7.5.1.
    let radius = goals.sqrt() / (pow(members as f64, 1.0 / goals) - 1.0);
    let about = "the niche radius, with each objective's range as 1";
    let sharing = Sharing {
        radius: parameters.real("radius", radius, 1e-9..=1e6, about),
        power: parameters.real(
            "power",
            1.0,
            0.01..=100.0,
            "the sharing function's exponent",
        ),
    };
    let construct = Shared {
        sharing,
        alpha: parameters.real(
            "alpha",
            1.0,
            0.0..=20.0,
            "the exponent of a member's fitness",
        ),
        horizon,
    };
    let crowding = Box::new(FrontCrowding::chosen(parameters, 0.5));
    let population = Population::new(members, Intake::All, crowding).starting_random();
    let colony = Colony::new(ants, construct, population);
    Ok(Watched::boxed(Box::new(colony)))
}

/// Members guide by the inverse of their rank, shared with those that have similar objectives.
struct Shared {
    sharing: Sharing,
    alpha: f64,
    horizon: u64,
}

impl Construct<Points, Population<Points>> for Shared {
    fn build(
        &mut self,
        context: &Context<Points>,
        population: &mut Population<Points>,
        count: usize,
    ) -> Vec<Vec<f64>> {
        let members = population.members();
        let places = normalised(&costs(members.iter().copied()));
        let apart = |a: usize, b: usize| squared_distance(&places[a], &places[b]).sqrt();
        let counts = self.sharing.counts(context.threads, members.len(), apart);
        let fitness = |(rank, count): (usize, f64)| pow((rank + 1) as f64 * count, -self.alpha);
        let wheel = Wheel::new(ranks(&members).into_iter().zip(counts).map(fitness));
        let deviation = shrinking(context.evaluations, self.horizon);
        let ant = |ant| {
            let random = &mut context.random(ant);
            stepwise(context.space, population.queue(), &wheel, deviation, random)
        };
        in_time(context, count).map(ant).collect()
    }
}
