//! The children of SPEA2, the control: uniform crossover, and moves to a random unit.

use rand::RngExt;

use super::space::GRANULARITY;
use super::{Allocation, Allocations, any};
use crate::search::front::Survivors;
use crate::search::{AdaptiveParameter, Random};

#[rustfmt::skip]
pub(super) const ADAPTED: [AdaptiveParameter; 2] = [
    AdaptiveParameter { name: "crossover", about: "the chance that parents are crossed", range: (0.0, 1.0) },
    AdaptiveParameter { name: "mutations", about: "the mean number of components that move", range: (0.2, 4.2) },
];

/// Without `fixed` parameters, a child takes each from one of its parents, moves it by up to two
/// steps, and is made with the result. Good values then spread with the solutions that they made.
pub(super) fn child(
    space: &Allocations,
    parents: &Survivors<Allocations>,
    fixed: Option<[f64; 2]>,
    random: &mut Random,
) -> Allocation {
    let pair = [(); 2].map(|()| &parents.tournament(2, random).solution);
    let mut child = Allocation::from(pair[0].units.clone());
    let [crossover, mutations] = fixed.unwrap_or_else(|| {
        [0, 1].map(|parameter| {
            let step = pair[random.random_range(0..2)].step(parameter);
            let step = step.saturating_add_signed(random.random_range(-2..=2));
            child.steps.push(step.min(GRANULARITY));
            ADAPTED[parameter].at(child.step(parameter).into())
        })
    });
    let is_crossed = random.random_bool(crossover);
    let chance = (mutations / child.units.len() as f64).min(1.0);
    for ((unit, &other), open) in (child.units.iter_mut().zip(&pair[1].units)).zip(&space.0.allowed)
    {
        if random.random_bool(chance) {
            *unit = any(open, random);
        } else if is_crossed && random.random() {
            *unit = other;
        }
    }
    child
}
