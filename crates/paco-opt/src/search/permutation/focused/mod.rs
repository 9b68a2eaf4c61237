//! The default: P-ACO whose ants start from a member and rebuild only parts of it.

mod assignments;
mod tours;

use super::recipe::Built;
use super::recipe::Recipe;
use crate::problem::Problem;

pub(super) fn make(recipe: &mut Recipe) -> Built {
    match recipe.space.problem() {
        Problem::Tsp(tsp) => tours::make(recipe, tsp),
        Problem::Qap(_) => assignments::make(recipe),
    }
}
