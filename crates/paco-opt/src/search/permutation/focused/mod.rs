//! The default: P-ACO whose ants start from a member and rebuild only parts of it.

mod assignments;
mod coarse;
mod tours;

use super::Deposit;
use super::presets::Built;
use super::recipe::Recipe;
use crate::problem::Problem;
use crate::search::Parameters;

pub(super) fn make(recipe: &mut Recipe) -> Built {
    match recipe.space.problem() {
        Problem::Tsp(tsp) => tours::make(recipe, tsp),
        Problem::Qap(_) => assignments::make(recipe),
    }
}

fn deposit(parameters: &mut Parameters, default: f64) -> Deposit {
    let about = "what a member adds to its components' pheromone of 1";
    let amount = parameters.real("deposit", default, 0.0..=1e9, about) as f32;
    Deposit::Fixed {
        elite: amount,
        member: amount,
    }
}
