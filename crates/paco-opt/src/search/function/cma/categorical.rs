//! A categorical variable beside the normal distribution: a chance for each category, which moves
//! towards the better offspring and never falls below a margin, as in CatCMA (Hamano et al., 2024).

use serde::{Deserialize, Serialize};

use crate::problem::function::Variable;
use crate::search::{Random, roulette};

/// The share of the offspring that try another category, once all variables have settled.
const EXPLORING: f64 = 0.25;
/// A run that starts with this deviation, or a greater one, favours no category.
const UNBIASED: f64 = 0.25;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Categorical {
    /// Its place among the variables.
    pub index: usize,
    /// Before the margin. They sum to 1.
    chances: Vec<f64>,
    /// The share of the draws that are uniform.
    margin: f64,
}

impl Categorical {
    /// One for each categorical variable that is not fixed, around a point.
    pub fn all(variables: &[Variable], point: &[f64], sigma: f64) -> Vec<Self> {
        let is_open = |at: &Variable| !at.categories().is_empty() && at.range() > 0.0;
        let open: Vec<_> = (0..point.len())
            .filter(|&at| is_open(&variables[at]))
            .collect();
        let spread = (sigma / UNBIASED).min(1.0);
        let around = |&index: &usize| {
            let count = variables[index].range() as usize + 1;
            let mut chances = vec![spread / count as f64; count];
            chances[(point[index] - variables[index].low) as usize] += 1.0 - spread;
            Self {
                index,
                chances,
                margin: EXPLORING / open.len() as f64,
            }
        };
        open.iter().map(around).collect()
    }

    pub fn count(&self) -> usize {
        self.chances.len()
    }

    /// How undecided it is, on the scale of a deviation; 0 once one category has nearly all.
    pub fn width(&self) -> f64 {
        let others = 1.0 - self.chances.iter().copied().fold(0.0, f64::max);
        if others > 0.2 { UNBIASED * others } else { 0.0 }
    }

    pub fn draw(&self, random: &mut Random) -> usize {
        let least = self.margin / self.count() as f64;
        let chances = (self.chances.iter()).map(|chance| (1.0 - self.margin) * chance + least);
        roulette(chances, random).unwrap_or(0)
    }

    /// Takes the parents' categories with their weights, which sum to 1.
    pub fn learn(&mut self, parents: impl Iterator<Item = (usize, f64)>, rate: f64) {
        (self.chances.iter_mut()).for_each(|chance| *chance *= 1.0 - rate);
        for (category, weight) in parents {
            if let Some(chance) = self.chances.get_mut(category) {
                *chance += rate * weight;
            }
        }
    }
}
