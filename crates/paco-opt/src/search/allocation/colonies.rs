//! The colonies of Foerster et al. (section 4): a pheromone and a correlation matrix each, one
//! global set, and in SAACO a matrix for seven parameters.

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::space::GRANULARITY;
use super::{Allocated, Allocation, Allocations, any};
use crate::problem::allocation::Network;
use crate::search::front::{Selection, Survivors, ranks};
use crate::search::{AdaptiveParameter, Algorithm, Context, Memory, Random, State, roulette};

/// The ranges of Table 1.
#[rustfmt::skip]
pub(super) const ADAPTED: [AdaptiveParameter; 7] = [
    AdaptiveParameter { name: "update_local", about: "the deposit of an iteration's feasible solutions", range: (0.0005, 0.01) },
    AdaptiveParameter { name: "update_pareto", about: "the deposit of an iteration's non-dominated solutions", range: (0.0005, 0.01) },
    AdaptiveParameter { name: "update_global", about: "the deposit of the global set", range: (0.0005, 0.01) },
    AdaptiveParameter { name: "exploration", about: "the chance that a choice ignores pheromone", range: (0.05, 0.15) },
    AdaptiveParameter { name: "update_by_step", about: "what is left of an entry after an ant uses it", range: (0.9, 1.0) },
    AdaptiveParameter { name: "evaporation", about: "the share of pheromone lost in an iteration", range: (0.03, 0.07) },
    AdaptiveParameter { name: "correlation_evaporation", about: "the same for the correlations", range: (0.08, 0.16) },
];
const EXPLORATION: usize = 3;
const BY_STEP: usize = 4;
const EVAPORATION: usize = 5;
const CORRELATION_EVAPORATION: usize = 6;
const STEPS: usize = GRANULARITY as usize + 1;
/// No entry falls lower, so that each has a logarithm.
const LEAST: f32 = 1e-12;

pub(super) struct Colonies {
    /// The ants of one colony.
    ants: usize,
    /// The parameters, unless they adapt.
    fixed: Option<[f64; 7]>,
    construction: Construction,
    colonies: Vec<Matrices>,
    global: Survivors<Allocations>,
}

/// How an ant applies equation 3.
#[derive(Clone, Copy)]
pub(super) struct Construction {
    /// The exponent of the correlations' product, which the paper has as 1.
    pub exponent: f32,
    /// Whether each ant places the components in a random order of its own. The paper does not say.
    pub is_shuffled: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Matrices {
    /// For each component, then for each unit.
    pheromone: Vec<f32>,
    /// The logarithm of the correlation of each component with each earlier one, as a triangle.
    correlation: Vec<f32>,
    /// For each parameter, then for each step.
    parameters: Vec<f32>,
}

/// Where the correlations of a component with the earlier ones begin.
fn row(component: usize) -> usize {
    component * component.saturating_sub(1) / 2
}

/// Where the correlation of two components is.
fn pair(a: usize, b: usize) -> usize {
    row(a.max(b)) + a.min(b)
}

impl Colonies {
    pub fn new(
        network: &Network,
        colonies: usize,
        ants: usize,
        members: usize,
        fixed: Option<[f64; 7]>,
        initial: f64,
        construction: Construction,
    ) -> Self {
        let initial = initial as f32;
        let matrices = Matrices {
            pheromone: vec![initial; network.components() * network.units()],
            correlation: vec![libm::logf(initial); row(network.components())],
            parameters: vec![initial; ADAPTED.len() * STEPS],
        };
        Self {
            ants,
            fixed,
            construction,
            colonies: vec![matrices; colonies],
            global: Survivors::new(members, 0, Selection::CrowdingDistance),
        }
    }
}

/// A parameter's value for one ant.
fn value(fixed: &Option<[f64; 7]>, parameter: usize, ant: &Allocation) -> f64 {
    fixed.map_or_else(
        || ADAPTED[parameter].at(ant.step(parameter).into()),
        |fixed| fixed[parameter],
    )
}

impl Matrices {
    /// Draws the steps of an ant's parameters. It uses the middle of each range to do so.
    fn draw_steps(&mut self, ant: &mut Allocation, random: &mut Random) {
        let middle = |parameter: usize| ADAPTED[parameter].at(f64::from(GRANULARITY) / 2.0);
        for levels in self.parameters.chunks_mut(STEPS) {
            let drawn = (!random.random_bool(middle(EXPLORATION)))
                .then(|| roulette(levels.iter().map(|&level| level.into()), random));
            let step = (drawn.flatten()).unwrap_or_else(|| random.random_range(0..STEPS));
            levels[step] *= middle(BY_STEP) as f32;
            ant.steps.push(step as u8);
        }
    }

    /// Places the components one by one (equation 3), and wears down the entries that it uses.
    fn build(
        &mut self,
        network: &Network,
        exploration: f64,
        kept: f32,
        construction: Construction,
        random: &mut Random,
    ) -> Vec<u16> {
        let mut order = Vec::from_iter(0..network.components());
        if construction.is_shuffled {
            order.shuffle(random);
        }
        let mut units = vec![0_u16; order.len()];
        let (mut sums, wear) = (vec![0.0; network.units()], libm::logf(kept));
        let mut weights = Vec::with_capacity(sums.len());
        for (step, &component) in order.iter().enumerate() {
            let levels = &mut self.pheromone[component * sums.len()..][..sums.len()];
            let (open, placed) = (&network.allowed[component], &order[..step]);
            let mut drawn = None;
            if !random.random_bool(exploration) {
                sums.fill(0.0);
                for &other in placed {
                    sums[usize::from(units[other])] +=
                        construction.exponent * self.correlation[pair(component, other)];
                }
                let open = open.iter().map(|&unit| usize::from(unit));
                let most = open.clone().map(|unit| sums[unit]).fold(f32::MIN, f32::max);
                weights.clear();
                weights.extend(
                    open.map(|unit| f64::from(levels[unit] * libm::expf(sums[unit] - most))),
                );
                drawn = roulette(weights.iter().copied(), random);
            }
            let chosen = drawn.map_or_else(|| any(open, random), |slot| open[slot]);
            levels[usize::from(chosen)] *= kept;
            for &other in placed.iter().filter(|&&other| units[other] == chosen) {
                self.correlation[pair(component, other)] += wear;
            }
            units[component] = chosen;
        }
        units
    }

    /// Equations 4 to 7, with the amount that each solution adds.
    fn update(&mut self, evaporation: [f32; 2], deposits: &[(&Allocation, f32)]) {
        let evaporated = |level: f32, share: f32| (level * (1.0 - share)).max(LEAST);
        for level in self.pheromone.iter_mut().chain(&mut self.parameters) {
            *level = evaporated(*level, evaporation[0]);
        }
        for level in &mut self.correlation {
            *level = evaporated(libm::expf(*level), evaporation[1]);
        }
        for &(solution, amount) in deposits {
            let width = self.pheromone.len() / solution.units.len();
            for (component, &own) in solution.units.iter().enumerate() {
                self.pheromone[component * width + usize::from(own)] += amount;
                let levels = &mut self.correlation[row(component)..][..component];
                for (level, &unit) in levels.iter_mut().zip(&solution.units) {
                    *level += if unit == own { amount } else { 0.0 };
                }
            }
            for (levels, &step) in self.parameters.chunks_mut(STEPS).zip(&solution.steps) {
                levels[usize::from(step)] += amount;
            }
        }
        (self.correlation.iter_mut()).for_each(|level| *level = libm::logf(*level));
    }
}

impl Algorithm<Allocations> for Colonies {
    fn ants(&self) -> usize {
        self.ants * self.colonies.len()
    }

    fn ask(&mut self, context: &Context<Allocations>, count: usize) -> Vec<Allocation> {
        let build = |index: usize| {
            let (random, colony) = (&mut context.random(index), index % self.colonies.len());
            let matrices = &mut self.colonies[colony];
            let mut ant = Allocation {
                colony: colony as u16,
                ..Allocation::default()
            };
            if self.fixed.is_none() && context.iteration > 0 {
                matrices.draw_steps(&mut ant, random);
            }
            let [exploration, kept] =
                [EXPLORATION, BY_STEP].map(|parameter| value(&self.fixed, parameter, &ant));
            let kept = (kept as f32).max(LEAST);
            ant.units = matrices.build(
                &context.space.0,
                exploration,
                kept,
                self.construction,
                random,
            );
            ant
        };
        let wanted = (0..count).take_while(|&index| index % 64 != 63 || !context.must_stop());
        wanted.map(build).collect()
    }

    fn tell(&mut self, context: &Context<Allocations>, ants: &[Allocated]) {
        self.global.offer(context.space, ants);
        let all: Vec<_> = ants.iter().collect();
        let best = all.iter().zip(ranks(&all)).filter(|(_, rank)| *rank == 0);
        // In the order of their parameters.
        let sets: [Vec<_>; 3] = [
            ants.iter().filter(|ant| ant.score.is_feasible()).collect(),
            best.map(|(&ant, _)| ant).collect(),
            self.global.members(),
        ];
        for (colony, matrices) in (0..).zip(&mut self.colonies) {
            let mut deposits = Vec::new();
            for (parameter, set) in sets.iter().enumerate() {
                let own = own(set, colony);
                let size = own.clone().count() as f64;
                deposits
                    .extend(own.map(|at| (at, (value(&self.fixed, parameter, at) / size) as f32)));
            }
            let evaporation = [EVAPORATION, CORRELATION_EVAPORATION].map(|parameter| {
                let values = own(&all, colony).map(|ant| value(&self.fixed, parameter, ant));
                (values.clone().sum::<f64>() / values.count().max(1) as f64) as f32
            });
            matrices.update(evaporation, &deposits);
        }
    }

    fn members(&self) -> Vec<&Allocated> {
        self.global.members()
    }

    fn inject(&mut self, context: &Context<Allocations>, members: &[Allocated]) {
        self.global.offer(context.space, members);
    }

    fn save(&self) -> State {
        State::of(&(&self.colonies, self.global.save()))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let (colonies, global): (Vec<Matrices>, State) = state.get()?;
        let shape = |at: &Matrices| [&at.pheromone, &at.correlation, &at.parameters].map(Vec::len);
        let shapes = colonies.iter().map(shape);
        shapes.eq(self.colonies.iter().map(shape)).then_some(())?;
        self.colonies = colonies;
        self.global.restore(&global)
    }
}

/// Those of a set that a colony built: each updates only the matrices of its origin.
fn own<'a>(set: &[&'a Allocated], colony: u16) -> impl Iterator<Item = &'a Allocation> + Clone {
    let solutions = set.iter().map(|member| &member.solution);
    solutions.filter(move |solution| solution.colony == colony)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::allocation::generate;

    /// How often in 6,000 both of two components take the first unit, the only one with pheromone
    /// for the first component. For the second, it has twice that of the other unit.
    fn together(exponent: f32, is_shuffled: bool) -> usize {
        let network = Network::new(generate(2, Some(2), 1).unwrap()).unwrap();
        let construction = Construction {
            exponent,
            is_shuffled,
        };
        let mut colonies = Colonies::new(&network, 1, 1, 1, None, 0.25, construction);
        let matrices = &mut colonies.colonies[0];
        matrices.pheromone = vec![1.0, 0.0, 2.0, 1.0];
        let random = &mut Context::new(&(), 1, 0).random(0);
        let built = (0..6000).map(|_| matrices.build(&network, 0.0, 1.0, construction, random));
        built.filter(|units| *units == [0, 0]).count()
    }

    #[test]
    fn a_choice_follows_equation_3() {
        // The first component takes the first unit, which then weighs 2 * 0.25^exponent against 1.
        for (exponent, expected) in [(1.0, 2000), (0.5, 3000), (0.0, 4000)] {
            let together = together(exponent, false);
            assert!(together.abs_diff(expected) < 150, "{together}");
        }
    }

    #[test]
    fn either_component_goes_first_in_a_random_order() {
        // The second takes the first unit with a chance of 2/3 if it goes first, and else of 1/3.
        let together = together(1.0, true);
        assert!(together.abs_diff(3000) < 150, "{together}");
    }
}
