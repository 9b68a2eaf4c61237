//! The search distribution of CMA-ES, and its update: cumulative step-size adaptation, and the
//! rank-one and active rank-μ updates of the covariance (Hansen, "The CMA Evolution Strategy: A
//! Tutorial", 2016, whose symbols these are).

use libm::{exp, log};
use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::categorical::Categorical;
use crate::search::Random;
use crate::search::function::factored::Factored;
use crate::search::function::sampling::normal;
use crate::search::function::{Points, Sample};

/// An integer's deviation never falls below this, or below the parents per variable.
const INTEGER_DEVIATION: f64 = 0.2;

/// Above this many variables, only their variances are learnt, as in sep-CMA-ES: the rest would take
/// too many points.
const MOST_CORRELATED: usize = 100;

/// A multivariate normal distribution. The `serde` names are those in stored checkpoints.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Distribution {
    axes: Vec<Axis>,
    #[serde(rename = "centre")]
    mean: Vec<f64>,
    /// The length of a unit step on each axis.
    units: Vec<f64>,
    #[serde(rename = "size")]
    sigma: f64,
    #[serde(rename = "shape")]
    covariance: Factored,
    #[serde(default)]
    categoricals: Vec<Categorical>,
    rates: Rates,
    /// The evolution paths p_c and p_σ: fading sums of the mean's moves, plain and whitened.
    #[serde(rename = "trail")]
    covariance_path: Vec<f64>,
    #[serde(rename = "round_trail")]
    sigma_path: Vec<f64>,
    #[serde(rename = "age")]
    generation: u64,
    /// The samples z and the steps y of the offspring that are out, one after another.
    #[serde(skip)]
    noise: Vec<f64>,
    #[serde(skip)]
    steps: Vec<f64>,
}

/// The strategy parameters: recombination weights, learning rates and the step size's damping.
#[derive(Clone, Serialize, Deserialize)]
struct Rates {
    /// By rank. The positive ones sum to 1.
    weights: Vec<f64>,
    /// The variance effective selection mass: the number of equal parents that those are worth.
    #[serde(rename = "parents")]
    mu_eff: f64,
    #[serde(rename = "trail")]
    c_c: f64,
    #[serde(rename = "round_trail")]
    c_sigma: f64,
    #[serde(rename = "trail_deposit")]
    c_1: f64,
    #[serde(rename = "ant_deposit")]
    c_mu: f64,
    damping: f64,
}

fn squares(vector: &[f64]) -> f64 {
    vector.iter().map(|x| x * x).sum()
}

impl Rates {
    fn new(axes: usize, lambda: usize) -> Self {
        let n = axes.max(1) as f64;
        // A diagonal matrix may learn faster.
        let learning_rate_scale = if axes > MOST_CORRELATED {
            (n + 2.0) / 3.0
        } else {
            1.0
        };
        let weight = |rank| log((lambda + 1) as f64 / 2.0) - log(rank as f64);
        let mut weights: Vec<_> = (1..=lambda).map(weight).collect();
        let (better, worse) = weights.split_at_mut(lambda / 2);
        let (gain, loss) = (better.iter().sum::<f64>(), -worse.iter().sum::<f64>());
        let (mu_eff, mu_eff_negative) =
            (gain * gain / squares(better), loss * loss / squares(worse));
        let c_1 = learning_rate_scale * 2.0 / ((n + 1.3).powi(2) + mu_eff);
        let c_mu = 2.0 * (mu_eff - 1.75 + 1.0 / mu_eff) / ((n + 2.0).powi(2) + mu_eff);
        let c_mu = (learning_rate_scale * c_mu).min(0.99 - c_1);
        // The last limit keeps the covariance positive.
        let taken = (1.0 + c_1 / c_mu)
            .min(1.0 + 2.0 * mu_eff_negative / (mu_eff + 2.0))
            .min((1.0 - c_1 - c_mu) / (n * c_mu));
        better.iter_mut().for_each(|weight| *weight /= gain);
        worse.iter_mut().for_each(|weight| *weight *= taken / loss);
        let c_sigma = (mu_eff + 2.0) / (n + mu_eff + 5.0);
        let surplus = (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        Self {
            weights,
            mu_eff,
            c_c: (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n),
            c_sigma,
            c_1,
            c_mu,
            damping: 1.0 + 2.0 * surplus + c_sigma,
        }
    }
}

impl Distribution {
    /// An isotropic distribution whose deviation is `sigma` of each range, for at least four ants.
    pub fn new(space: &Points, point: &[f64], sigma: f64, lambda: usize) -> Self {
        let axes = Axis::all(space.variables());
        let covariance = Factored::identity(axes.len(), axes.len() > MOST_CORRELATED);
        let mut distribution = Self {
            mean: axes.iter().map(|at| at.unfold(point[at.index])).collect(),
            units: axes.iter().map(|axis| axis.range).collect(),
            sigma,
            rates: Rates::new(axes.len(), lambda),
            categoricals: Categorical::all(space.variables(), point, sigma),
            covariance,
            covariance_path: vec![0.0; axes.len()],
            sigma_path: vec![0.0; axes.len()],
            generation: 0,
            axes,
            noise: Vec::new(),
            steps: Vec::new(),
        };
        distribution.keep_integers_moving();
        distribution
    }

    /// Whether its parts, from a checkpoint, agree with each other and the variables.
    pub fn fits(&self, variables: usize) -> bool {
        let vectors = [
            &self.mean,
            &self.units,
            &self.covariance_path,
            &self.sigma_path,
        ];
        vectors.iter().all(|vector| vector.len() == self.axes.len())
            && self.axes.iter().all(|axis| axis.index < variables)
            && (self.covariance).fits(self.axes.len(), self.axes.len() > MOST_CORRELATED)
            && self.categoricals.iter().all(|at| at.index < variables)
            && self.ants() >= 4
    }

    pub fn ants(&self) -> usize {
        self.rates.weights.len()
    }

    /// Iterations so far.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The greatest deviation of a variable, as a share of its range. An integer that has come
    /// to rest has none.
    pub fn width(&self) -> f64 {
        let share = |(index, axis): (usize, &Axis)| match self.deviation(index) {
            deviation if axis.is_integer && deviation < 2.0 * INTEGER_DEVIATION => 0.0,
            deviation => deviation / axis.range,
        };
        let open = self.categoricals.iter().map(Categorical::width);
        (self.axes.iter().enumerate().map(share).chain(open)).fold(0.0, f64::max)
    }

    fn deviation(&self, index: usize) -> f64 {
        self.sigma * self.units[index] * self.covariance.deviation(index)
    }

    /// The point of ant number `ant`. Ants go in order, from 0.
    pub fn sample(&mut self, space: &Points, ant: usize, random: &mut Random) -> Vec<f64> {
        let (variables, start) = (space.variables(), ant * self.axes.len());
        self.noise.truncate(start);
        self.noise.extend(self.axes.iter().map(|_| normal(random)));
        self.steps.truncate(start);
        self.steps
            .extend(self.covariance.apply(&self.noise[start..]));
        let mut point: Vec<_> = variables.iter().map(|variable| variable.low).collect();
        for (index, (axis, step)) in self.axes.iter().zip(&self.steps[start..]).enumerate() {
            let place = self.mean[index] + self.sigma * self.units[index] * step;
            point[axis.index] = variables[axis.index].nearest(axis.fold(place));
        }
        for choice in &self.categoricals {
            point[choice.index] += choice.draw(random) as f64;
        }
        point
    }

    /// Updates the categories' chances from all the offspring, given from best to worst.
    pub fn update_categories(&mut self, space: &Points, ants: &[Sample], order: &[usize]) {
        let unknowns: usize = self.categoricals.iter().map(Categorical::count).sum();
        let mu_eff = self.rates.mu_eff;
        let rate = mu_eff / (2.0 * mu_eff + (unknowns + 2 * self.axes.len()) as f64);
        for choice in &mut self.categoricals {
            let (index, low) = (choice.index, space.variables()[choice.index].low);
            let parents = order[..order.len() / 2].iter().zip(&self.rates.weights);
            let parents = parents.map(|(&ant, &w)| ((ants[ant].solution[index] - low) as usize, w));
            choice.learn(parents, rate);
        }
    }

    /// Updates from all the offspring, given from best to worst. False if it can go no further.
    pub fn update(&mut self, order: &[usize]) -> bool {
        let (count, rates) = (self.axes.len(), &self.rates);
        let n = count as f64;
        let of = |ant: usize| ant * count..(ant + 1) * count;
        let recombined = |all: &[f64], index: usize| -> f64 {
            let parents = order[..order.len() / 2].iter().zip(&rates.weights);
            parents.map(|(ant, w)| w * all[ant * count + index]).sum()
        };
        let cumulate = |sum: &mut f64, rate: f64, new: f64| {
            *sum = (1.0 - rate) * *sum + (rate * (2.0 - rate) * rates.mu_eff).sqrt() * new;
        };
        self.generation += 1;
        if count == 0 {
            return !self.categoricals.is_empty();
        }
        for (index, sum) in self.sigma_path.iter_mut().enumerate() {
            cumulate(sum, rates.c_sigma, recombined(&self.noise, index));
        }
        // The step-size path's length over that of a random walk says whether steps are too short.
        let expected_norm = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let path_ratio = squares(&self.sigma_path).sqrt() / expected_norm;
        let filled = 1.0 - libm::pow(1.0 - rates.c_sigma, 2.0 * self.generation as f64);
        let h_sigma = path_ratio < (1.4 + 2.0 / (n + 1.0)) * filled.sqrt();
        for (index, sum) in self.covariance_path.iter_mut().enumerate() {
            let step = recombined(&self.steps, index);
            self.mean[index] += self.sigma * self.units[index] * step;
            cumulate(sum, rates.c_c, if h_sigma { step } else { 0.0 });
        }

        let rank_mu = rates.c_mu * rates.weights.iter().sum::<f64>();
        self.covariance.decay(1.0 - rates.c_1 - rank_mu);
        self.covariance
            .add_outer_product(&self.covariance_path, rates.c_1);
        for (&ant, &weight) in order.iter().zip(&rates.weights) {
            let scale = match weight < 0.0 {
                true => n / squares(&self.noise[of(ant)]),
                false => 1.0,
            };
            (self.covariance).add_outer_product(&self.steps[of(ant)], rates.c_mu * weight * scale);
        }
        self.sigma *= exp((rates.c_sigma / rates.damping * (path_ratio - 1.0)).min(1.0));
        // The covariance changes slowly if there are many variables, and factoring is then dear.
        let is_due = self.generation.is_multiple_of(1 + count as u64 / 16);
        let is_sound = self.sigma.is_normal() && (!is_due || self.covariance.refactor());
        self.keep_integers_moving();
        // Wider than the box, it would see only its own mirror images.
        self.sigma /= self.width().max(1.0);
        is_sound
    }

    fn keep_integers_moving(&mut self) {
        let least = INTEGER_DEVIATION.min(self.rates.mu_eff / self.axes.len() as f64);
        for index in 0..self.axes.len() {
            if self.axes[index].is_integer {
                self.units[index] *= (least / self.deviation(index)).clamp(1.0, 1e20);
            }
        }
    }
}
