//! The three ways in which an ant of the [default](super::kernels) leaves its guide.
//!
//! Only the stepwise kernel is that of ACO for continuous domains; the others are a differential
//! and a Gaussian mutation. Differences between members give a kernel its width and its direction,
//! so steps shrink by themselves and no budget need be known.

use libm::exp2;
use rand::{Rng, RngExt};

use super::successes::Successes;
use crate::measure::extents;
use crate::problem::function::Variable;
use crate::search::front::costs;
use crate::search::function::sampling::normal;
use crate::search::function::{Points, Sample};
use crate::search::{Context, Random};

/// The evaluations before any go to leaving local fronts and infeasible regions. That would cost
/// TNK 2% of its hypervolume after 500.
pub(super) const GREEDY_EVALUATIONS: u64 = 1000;
/// A neighbour is the nearest of this many members.
const NEIGHBOUR_DRAWS: usize = 4;
/// The deviation along a difference between neighbours, over its length.
const DIFFERENTIAL_WIDTH: f64 = 0.5;
/// A variable's widest deviation, over the distance between the two members' values. Only far
/// narrower ones keep a value in its basin when the members are on different local fronts.
const STEPWISE_WIDTH: f64 = 0.2;
/// The share of stepwise ants that also jump.
const STEPWISE_JUMPS: f64 = 0.25;
/// A jump's widest deviation, as a share of the variable's range.
const WIDEST_JUMP: f64 = 0.5;
/// A deviation is drawn from this many halvings of the widest.
const OCTAVES: f64 = 6.0;

// Each is a share of the jumps that those before it leave. They come from runs on half of MW, and
// on DTLZ with three, five and eight objectives.
/// Jumps as long as one that succeeded.
const REPEATED_JUMPS: f64 = 0.4;
/// Jumps to anywhere in the range.
const UNIFORM_JUMPS: f64 = 0.15;
/// Jumps by the difference between two members.
const DIFFERENTIAL_JUMPS: f64 = 0.2;

/// A population as one iteration's ants see it.
pub(super) struct Parents<'a> {
    variables: &'a [Variable],
    pub members: &'a [Sample],
    successes: &'a Successes,
    /// Whether to make the moves that pay only in a long run.
    pub is_thorough: bool,
    /// One over the range of each objective.
    scales: Vec<f64>,
}

impl<'a> Parents<'a> {
    pub fn new(
        context: &Context<'a, Points>,
        members: &'a [Sample],
        successes: &'a Successes,
    ) -> Self {
        let computed = members.iter().filter(|member| !member.score.is_failed());
        let scale = |(low, high): (f64, f64)| if high > low { 1.0 / (high - low) } else { 0.0 };
        Self {
            variables: context.space.variables(),
            members,
            successes,
            is_thorough: context.evaluations >= GREEDY_EVALUATIONS,
            scales: extents(&costs(computed)).into_iter().map(scale).collect(),
        }
    }

    /// Of `draws` random members, the one with the least sum of scaled objectives.
    pub fn foremost(&self, draws: usize, random: &mut Random) -> &'a Sample {
        let key = |index: usize| {
            let score = &self.members[index].score;
            let terms = score.costs.iter().zip(&self.scales);
            let sum: f64 = terms.map(|(cost, scale)| cost * scale).sum();
            (score.violation, sum)
        };
        let drawn = (0..draws).map(|_| random.random_range(0..self.members.len()));
        let better = |best, other| if key(other) < key(best) { other } else { best };
        &self.members[drawn.reduce(better).unwrap_or(0)]
    }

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
    pub fn along_valley(&self, guide: &Sample, point: &mut [f64], random: &mut Random) {
        let [a, b, c] = [(); 3].map(|()| self.near(guide, NEIGHBOUR_DRAWS, random));
        let [first, second] = [(); 2].map(|()| DIFFERENTIAL_WIDTH * normal(random));
        for (index, (value, variable)) in point.iter_mut().zip(self.variables).enumerate() {
            let step = first * (a[index] - *value) + second * (b[index] - c[index]);
            *value = variable.nearest(*value + step);
        }
    }

    /// Draws about half of the variables afresh, each around the guide's value or another member's.
    pub fn stepwise(&self, guide: &Sample, point: &mut [f64], random: &mut Random) {
        let other = self.near(guide, 1, random);
        let mut width = STEPWISE_WIDTH;
        if self.is_thorough {
            width *= exp2(-OCTAVES * random.random::<f64>());
        }
        let parts = point.chunks_mut(32).zip(other.chunks(32));
        for ((point, other), variables) in parts.zip(self.variables.chunks(32)) {
            let bits = random.next_u64();
            let mut chosen = bits & ((1 << point.len()) - 1);
            while chosen != 0 {
                let index = chosen.trailing_zeros() as usize;
                chosen &= chosen - 1;
                let pair = [point[index], other[index]];
                let mean = pair[(bits >> (32 + index) & 1) as usize];
                let step = width * (pair[0] - pair[1]) * normal(random);
                point[index] = variables[index].nearest(mean + step);
            }
        }
        if random.random_bool(STEPWISE_JUMPS) {
            self.jump(point, random);
        }
    }

    /// Moves one variable far, and so leaves local fronts. Gives the share of its range that it went.
    pub fn jump(&self, point: &mut [f64], random: &mut Random) -> f64 {
        let index = random.random_range(0..point.len());
        let (variable, from) = (&self.variables[index], point[index]);
        let chosen = |share, random: &mut Random| self.is_thorough && random.random_bool(share);
        let step = if chosen(REPEATED_JUMPS, random)
            && let Some(length) = self.successes.jump(random)
        {
            variable.range() * if random.random() { length } else { -length }
        } else if chosen(UNIFORM_JUMPS, random) {
            variable.at(random.random()) - from
        } else if chosen(DIFFERENTIAL_JUMPS, random) {
            let drawn = [(); 2].map(|()| random.random_range(0..self.members.len()));
            let [a, b] = drawn.map(|member| self.members[member].solution[index]);
            a - b
        } else {
            let width = variable.range() * WIDEST_JUMP * exp2(-OCTAVES * random.random::<f64>());
            let least = if variable.is_integer { 1.0 } else { 0.0 };
            width.max(least) * normal(random)
        };
        point[index] = variable.nearest(from + step);
        (point[index] - from).abs() / variable.range().max(f64::MIN_POSITIVE)
    }
}
