//! The pheromone of a continuous domain: Gaussian kernels on the members (Angus 4.5, 6.3.1).

use std::f64::consts::FRAC_PI_2;

use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Points, Sample};
use crate::problem::function::Variable;
use crate::search::{Context, Random};

/// With a deviation of at most the range, so many draws all miss less than once in 1e11 times.
const MOST_DRAWS: usize = 64;
/// Coordinates that are drawn between two looks at the clock.
const COORDINATES_UNTIMED: usize = 256;

/// The numbers of `count` ants, or of the first few if the run must stop meanwhile.
pub(super) fn in_time(context: &Context<Points>, count: usize) -> impl Iterator<Item = usize> {
    // Reading the clock takes as long as drawing a few coordinates.
    let stride = (COORDINATES_UNTIMED / context.space.variables().len()).max(1);
    (0..count)
        .take_while(move |&ant| ant == 0 || !ant.is_multiple_of(stride) || !context.must_stop())
}

/// A standard normal number.
#[inline]
pub fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

/// A Gaussian value of the variable, drawn again while it is out of bounds, then rounded if whole.
#[inline]
pub fn gaussian(variable: &Variable, mean: f64, deviation: f64, random: &mut Random) -> f64 {
    let margin = variable.margin();
    let bounds = variable.low - margin..=variable.high + margin;
    let mut draws = (0..MOST_DRAWS).map(|_| mean + deviation * normal(random));
    variable.nearest(draws.find(|value| bounds.contains(value)).unwrap_or(mean))
}

/// The deviation as a share of a variable's range, which falls from 1/6 to 0 as `horizon`
/// evaluations are used (Angus, Algorithm 6).
pub fn shrinking(evaluations: u64, horizon: u64) -> f64 {
    let left = horizon.saturating_sub(evaluations).max(1) as f64 / horizon.max(1) as f64;
    libm::sin(FRAC_PI_2 * left).powi(2) / 6.0
}

/// A point whose every coordinate is drawn around that of a member chosen afresh (Angus,
/// Algorithm 6). `deviation` is a share of each variable's range.
pub fn stepwise(
    space: &Points,
    members: &[Sample],
    wheel: &Wheel,
    deviation: f64,
    random: &mut Random,
) -> Vec<f64> {
    let draw = |(index, variable): (usize, &Variable)| {
        let mean = members[wheel.spin(random)].solution[index];
        gaussian(variable, mean, deviation * variable.range(), random)
    };
    space.variables().iter().enumerate().map(draw).collect()
}

/// A roulette wheel to spin many times.
pub struct Wheel {
    sums: Vec<f64>,
}

impl Wheel {
    /// A slot for each weight, of which there is at least one. If all are 0, all are equal.
    pub fn new(weights: impl IntoIterator<Item = f64>) -> Self {
        let add = |sum: &mut f64, weight: f64| {
            *sum += weight.max(0.0);
            Some(*sum)
        };
        let mut sums: Vec<_> = weights.into_iter().scan(0.0, add).collect();
        if !sums.last().is_some_and(|total| total.is_normal()) {
            sums = (1..=sums.len()).map(|count| count as f64).collect();
        }
        Self { sums }
    }

    /// A slot, in proportion to its weight.
    #[inline]
    pub fn spin(&self, random: &mut Random) -> usize {
        let last = self.sums.len() - 1;
        let mark = random.random::<f64>() * self.sums[last];
        self.sums[..last].partition_point(|&sum| sum <= mark)
    }
}
