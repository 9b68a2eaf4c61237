//! Our default for a front. An ant follows one member, and draws from one of three Gaussian kernels
//! on it. Some look for the [edge](super::edge) of the constraints instead.
//!
//! Only the stepwise kernel is that of ACO for continuous domains; the others are a differential
//! and a Gaussian mutation, and members survive as in SMS-EMOA. Differences between members give a
//! kernel its width and its direction, so steps shrink by themselves and no budget need be known.

use libm::exp2;
use rand::{Rng, RngExt};

use super::edge::Edge;
use crate::measure::extents;
use crate::problem::function::Variable;
use crate::search::front::{Selection, Survivors, Watched, costs};
use crate::search::function::sampling::in_time;
use crate::search::function::sampling::normal;
use crate::search::function::{Built, Points, Recipe, Sample};
use crate::search::{Colony, Construct, Context, Random, State};

/// A guide is the best ranked of up to this many members, and of those the least crowded. Against
/// two by rank alone, that lifts the hypervolume of ZDT3 after 5,000 evaluations from 1.28 to 1.32.
const LARGEST_TOURNAMENT: usize = 8;
/// The two ends of each objective win any tournament, so it draws one for this many members an end.
const MEMBERS_PER_END: usize = 3;
/// A neighbour is the nearest of this many members.
const NEIGHBOUR_DRAWS: usize = 4;
/// A variable's deviation, over the distance between the two members' values.
const STEPWISE_WIDTH: f64 = 0.2;
/// A jump's deviation is drawn from this many halvings of the widest.
const JUMP_OCTAVES: f64 = 6.0;
/// The deviation along a difference between neighbours, over its length.
const DIFFERENTIAL_WIDTH: f64 = 0.5;
/// As a share of the variable's range.
const WIDEST_JUMP: f64 = 0.5;
/// The share of stepwise ants that also jump.
const STEPWISE_JUMPS: f64 = 0.3;
/// An ant that lands on its guide draws again, this many times at most.
const MOST_DRAWS: usize = 8;

pub(super) fn make(recipe: &mut Recipe) -> Built {
    let members = recipe.members(100, 2)?;
    let ants = recipe.ants(20)?;
    let ends = 2 * recipe.space.function().goals().len();
    let mut share = |name, default, about| recipe.parameters.real(name, default, 0.0..=1.0, about);
    let kernels = Kernels {
        capacity: members,
        tournament: (members / (MEMBERS_PER_END * ends)).clamp(2, LARGEST_TOURNAMENT),
        edge: Edge::default(),
        differential: share(
            "valley",
            0.3,
            "the share of ants that move all variables together",
        ),
        jump: share(
            "jump",
            0.7,
            "once the front is full, the share of the others that move one variable far",
        ),
    };
    let population = Survivors::new(
        members,
        members.min(2 * ants).max(ants),
        Selection::Thinning,
    );
    let colony = Colony::new(ants, kernels, population);
    Ok(Watched::boxed(Box::new(colony)))
}

struct Kernels {
    capacity: usize,
    tournament: usize,
    edge: Edge,
    differential: f64,
    jump: f64,
}

/// The population as one iteration's ants see it.
struct Parents<'a> {
    variables: &'a [Variable],
    members: &'a [Sample],
    /// One over the range of each objective.
    scales: Vec<f64>,
}

impl Construct<Points, Survivors<Points>> for Kernels {
    fn build(
        &mut self,
        context: &Context<Points>,
        population: &mut Survivors<Points>,
        count: usize,
    ) -> Vec<Vec<f64>> {
        let members = population.queue();
        let computed = members.iter().filter(|member| !member.score.is_failed());
        let scale = |(low, high): (f64, f64)| if high > low { 1.0 / (high - low) } else { 0.0 };
        let parents = Parents {
            variables: context.space.variables(),
            members,
            scales: extents(&costs(computed)).into_iter().map(scale).collect(),
        };
        // A front that is still moving gains little by jumps. A full one may be a local front.
        let is_full = members.len() == self.capacity;
        let jump = if is_full { self.jump } else { self.jump / 10.0 };
        let feasible: Vec<_> = members.iter().filter(|at| at.score.is_feasible()).collect();
        let ant = |ant| {
            let random = &mut context.random(ant);
            if let Some(point) = self.edge.draw(context.space, &feasible, random) {
                return point;
            }
            let guide = population.tournament(self.tournament, random);
            let mut point = guide.solution.clone();
            for _ in 0..MOST_DRAWS {
                if random.random_bool(self.differential) {
                    parents.along_valley(guide, &mut point, random);
                } else if random.random_bool(jump) {
                    parents.jump(&mut point, random);
                } else {
                    parents.stepwise(guide, &mut point, random);
                }
                if point != guide.solution {
                    break;
                }
            }
            point
        };
        in_time(context, count).map(ant).collect()
    }

    fn learn(&mut self, _: &Context<Points>, population: &mut Survivors<Points>, ants: &[Sample]) {
        self.edge.learn(population.queue(), ants);
    }

    fn save(&self) -> State {
        State::of(&self.edge)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        state.get().map(|edge| self.edge = edge)
    }
}

impl Parents<'_> {
    /// Of `draws` random members, the one whose objectives are nearest to those of `guide`.
    fn near(&self, guide: &Sample, draws: usize, random: &mut Random) -> &[f64] {
        let away = |member: &Sample| -> f64 {
            let pairs = member.score.costs.iter().zip(&guide.score.costs);
            let gaps = pairs
                .zip(&self.scales)
                .map(|((a, b), scale)| (a - b) * scale);
            let is_guide = std::ptr::eq(member, guide);
            if is_guide {
                f64::MAX
            } else {
                gaps.map(|gap| gap * gap).sum()
            }
        };
        let drawn = (0..draws).map(|_| &self.members[random.random_range(0..self.members.len())]);
        let nearest =
            (drawn.map(|member| (away(member), member))).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or(&[], |(_, member)| &member.solution)
    }

    /// Moves along differences between neighbours, which lie along the Pareto set however that is
    /// rotated.
    fn along_valley(&self, guide: &Sample, point: &mut [f64], random: &mut Random) {
        let [a, b, c] = [(); 3].map(|()| self.near(guide, NEIGHBOUR_DRAWS, random));
        let [first, second] = [(); 2].map(|()| DIFFERENTIAL_WIDTH * normal(random));
        for (index, (value, variable)) in point.iter_mut().zip(self.variables).enumerate() {
            let step = first * (a[index] - *value) + second * (b[index] - c[index]);
            *value = variable.nearest(*value + step);
        }
    }

    /// Draws about half of the variables afresh, each around the guide's value or another member's.
    fn stepwise(&self, guide: &Sample, point: &mut [f64], random: &mut Random) {
        let other = self.near(guide, 1, random);
        let parts = point.chunks_mut(32).zip(other.chunks(32));
        for ((point, other), variables) in parts.zip(self.variables.chunks(32)) {
            let bits = random.next_u64();
            let mut chosen = bits & ((1 << point.len()) - 1);
            while chosen != 0 {
                let index = chosen.trailing_zeros() as usize;
                chosen &= chosen - 1;
                let pair = [point[index], other[index]];
                let mean = pair[(bits >> (32 + index) & 1) as usize];
                let step = STEPWISE_WIDTH * (pair[0] - pair[1]) * normal(random);
                point[index] = variables[index].nearest(mean + step);
            }
        }
        if random.random_bool(STEPWISE_JUMPS) {
            self.jump(point, random);
        }
    }

    /// Moves one variable by a width that owes nothing to the population, and so leaves local fronts.
    fn jump(&self, point: &mut [f64], random: &mut Random) {
        let index = random.random_range(0..point.len());
        let variable = &self.variables[index];
        let width = variable.range() * WIDEST_JUMP * exp2(-JUMP_OCTAVES * random.random::<f64>());
        let least = if variable.is_integer { 1.0 } else { 0.0 };
        point[index] = variable.nearest(point[index] + width.max(least) * normal(random));
    }
}
