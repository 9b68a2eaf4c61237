//! Pheromone as one Gaussian kernel that turns to follow a valley.
//!
//! In each iteration the kernel evaporates a little, the better ants deposit along their steps, and
//! the worse take away along theirs. The rates are those of Hansen's CMA-ES with active updates.

use libm::{exp, log};
use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::shape::Shape;
use crate::search::Random;
use crate::search::function::Points;
use crate::search::function::sampling::normal;

/// An integer's deviation never falls below this, or below the parents per variable.
const INTEGER_DEVIATION: f64 = 0.2;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Kernel {
    axes: Vec<Axis>,
    centre: Vec<f64>,
    /// The length of a unit step on each axis.
    units: Vec<f64>,
    size: f64,
    shape: Shape,
    rates: Rates,
    /// Fading sums of the centre's moves: as they were, and as round noise.
    trail: Vec<f64>,
    round_trail: Vec<f64>,
    age: u64,
    /// The noise and the steps of the ants that are out, one after another.
    #[serde(skip)]
    noise: Vec<f64>,
    #[serde(skip)]
    steps: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Rates {
    /// By rank. The positive ones sum to 1.
    weights: Vec<f64>,
    /// The number of equal parents that those are worth.
    parents: f64,
    trail: f64,
    round_trail: f64,
    trail_deposit: f64,
    ant_deposit: f64,
    damping: f64,
}

fn squares(vector: &[f64]) -> f64 {
    vector.iter().map(|x| x * x).sum()
}

impl Rates {
    fn new(n: f64, ants: usize, haste: f64) -> Self {
        let weight = |rank| log((ants + 1) as f64 / 2.0) - log(rank as f64);
        let mut weights: Vec<_> = (1..=ants).map(weight).collect();
        let (better, worse) = weights.split_at_mut(ants / 2);
        let (gain, loss) = (better.iter().sum::<f64>(), -worse.iter().sum::<f64>());
        let (parents, opposed) = (gain * gain / squares(better), loss * loss / squares(worse));
        let trail_deposit = haste * 2.0 / ((n + 1.3).powi(2) + parents);
        let ant_deposit = 2.0 * (parents - 1.75 + 1.0 / parents) / ((n + 2.0).powi(2) + parents);
        let ant_deposit = (haste * ant_deposit).min(0.99 - trail_deposit);
        // The last limit keeps the covariance positive.
        let taken = (1.0 + trail_deposit / ant_deposit)
            .min(1.0 + 2.0 * opposed / (parents + 2.0))
            .min((1.0 - trail_deposit - ant_deposit) / (n * ant_deposit));
        better.iter_mut().for_each(|weight| *weight /= gain);
        worse.iter_mut().for_each(|weight| *weight *= taken / loss);
        let round_trail = (parents + 2.0) / (n + parents + 5.0);
        let surplus = (((parents - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        Self {
            weights,
            parents,
            trail: (4.0 + parents / n) / (n + 4.0 + 2.0 * parents / n),
            round_trail,
            trail_deposit,
            ant_deposit,
            damping: 1.0 + 2.0 * surplus + round_trail,
        }
    }
}

impl Kernel {
    /// A round kernel whose deviation is `size` of each range, for at least four ants.
    pub fn new(space: &Points, point: &[f64], size: f64, ants: usize) -> Self {
        let axes = Axis::all(space.variables());
        let shape = Shape::round(axes.len());
        let mut kernel = Self {
            centre: axes.iter().map(|at| at.unfold(point[at.index])).collect(),
            units: axes.iter().map(|axis| axis.range).collect(),
            size,
            rates: Rates::new(axes.len().max(1) as f64, ants, shape.haste()),
            shape,
            trail: vec![0.0; axes.len()],
            round_trail: vec![0.0; axes.len()],
            age: 0,
            axes,
            noise: Vec::new(),
            steps: Vec::new(),
        };
        kernel.keep_integers_moving();
        kernel
    }

    /// Whether the parts of a kernel from a checkpoint agree with each other and the variables.
    pub fn fits(&self, variables: usize) -> bool {
        let vectors = [&self.centre, &self.units, &self.trail, &self.round_trail];
        vectors.iter().all(|vector| vector.len() == self.axes.len())
            && self.axes.iter().all(|axis| axis.index < variables)
            && self.shape.fits(self.axes.len())
            && self.ants() >= 4
    }

    pub fn ants(&self) -> usize {
        self.rates.weights.len()
    }

    /// Iterations so far.
    pub fn age(&self) -> u64 {
        self.age
    }

    /// The greatest deviation of a variable, as a share of its range. An integer that has come
    /// to rest has none.
    pub fn width(&self) -> f64 {
        let share = |(index, axis): (usize, &Axis)| match self.deviation(index) {
            deviation if axis.is_integer && deviation < 2.0 * INTEGER_DEVIATION => 0.0,
            deviation => deviation / axis.range,
        };
        self.axes.iter().enumerate().map(share).fold(0.0, f64::max)
    }

    fn deviation(&self, index: usize) -> f64 {
        self.size * self.units[index] * self.shape.deviation(index)
    }

    /// The point of ant number `ant`. Ants go in order, from 0.
    pub fn draw(&mut self, space: &Points, ant: usize, random: &mut Random) -> Vec<f64> {
        let (variables, start) = (space.variables(), ant * self.axes.len());
        self.noise.truncate(start);
        self.noise.extend(self.axes.iter().map(|_| normal(random)));
        self.steps.truncate(start);
        self.steps.extend(self.shape.apply(&self.noise[start..]));
        let mut point: Vec<_> = variables.iter().map(|variable| variable.low).collect();
        for (index, (axis, step)) in self.axes.iter().zip(&self.steps[start..]).enumerate() {
            let place = self.centre[index] + self.size * self.units[index] * step;
            point[axis.index] = variables[axis.index].nearest(axis.fold(place));
        }
        point
    }

    /// Learns from all the ants, given from best to worst. False if the kernel can go no further.
    pub fn learn(&mut self, order: &[usize]) -> bool {
        let (count, rates) = (self.axes.len(), &self.rates);
        let n = count as f64;
        let of = |ant: usize| ant * count..(ant + 1) * count;
        let mean = |all: &[f64], index: usize| -> f64 {
            let parents = order[..order.len() / 2].iter().zip(&rates.weights);
            parents.map(|(ant, w)| w * all[ant * count + index]).sum()
        };
        let fade = |sum: &mut f64, rate: f64, new: f64| {
            *sum = (1.0 - rate) * *sum + (rate * (2.0 - rate) * rates.parents).sqrt() * new;
        };
        self.age += 1;
        for (index, sum) in self.round_trail.iter_mut().enumerate() {
            fade(sum, rates.round_trail, mean(&self.noise, index));
        }
        // The trail's length over that of a random walk, which says whether steps are too short.
        let walk = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let stride = squares(&self.round_trail).sqrt() / walk;
        let filled = 1.0 - libm::pow(1.0 - rates.round_trail, 2.0 * self.age as f64);
        let is_steady = stride < (1.4 + 2.0 / (n + 1.0)) * filled.sqrt();
        for (index, sum) in self.trail.iter_mut().enumerate() {
            let step = mean(&self.steps, index);
            self.centre[index] += self.size * self.units[index] * step;
            fade(sum, rates.trail, if is_steady { step } else { 0.0 });
        }

        let deposits = rates.ant_deposit * rates.weights.iter().sum::<f64>();
        self.shape.evaporate(1.0 - rates.trail_deposit - deposits);
        self.shape.deposit(&self.trail, rates.trail_deposit);
        for (&ant, &weight) in order.iter().zip(&rates.weights) {
            let scale = match weight < 0.0 {
                true => n / squares(&self.noise[of(ant)]),
                false => 1.0,
            };
            (self.shape).deposit(&self.steps[of(ant)], rates.ant_deposit * weight * scale);
        }
        self.size *= exp((rates.round_trail / rates.damping * (stride - 1.0)).min(1.0));
        // The shape changes slowly if there are many variables, and factoring is then dear.
        let is_due = self.age.is_multiple_of(1 + count as u64 / 16);
        let is_sound = self.size.is_normal() && (!is_due || self.shape.refactor());
        self.keep_integers_moving();
        // Wider than the box, it would see only its own mirror images.
        self.size /= self.width().max(1.0);
        is_sound
    }

    fn keep_integers_moving(&mut self) {
        let least = INTEGER_DEVIATION.min(self.rates.parents / self.axes.len() as f64);
        for index in 0..self.axes.len() {
            if self.axes[index].is_integer {
                self.units[index] *= (least / self.deviation(index)).clamp(1.0, 1e20);
            }
        }
    }
}
