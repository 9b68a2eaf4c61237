//! What the algorithms for functions are made from, and the parameters that they share.

use super::Points;
use crate::run::Budget;
use crate::search::{Algorithm, Error, Parameters, islands};

/// No population or iteration holds more numbers: about 1 GB.
const MOST_ENTRIES: usize = 1 << 27;

/// No default population or restart holds more: 64 MB.
const USUAL_ENTRIES: usize = 1 << 23;

/// A point is held as a member, as an ant of the last iteration, and while it is being built.
const COPIES: usize = 3;

const MOST_POINTS: usize = 100_000;

/// The budget of the thesis's experiments (Angus 6.3.5).
const USUAL_HORIZON: u64 = 50_000;

/// An algorithm, or why there is none.
pub type Built = Result<Box<dyn Algorithm<Points>>, Error>;

/// A named algorithm for functions.
pub type Preset = crate::search::Preset<fn(&mut Recipe) -> Built>;

/// What an algorithm is made from.
pub struct Recipe<'a> {
    /// The function.
    pub space: &'a Points,
    /// The user's overrides.
    pub parameters: &'a mut Parameters,
    /// The run's budget, for an algorithm that plans ahead.
    pub budget: &'a Budget,
}

debug_fields!(Recipe<'a> { parameters, budget } for 'a);

impl Recipe<'_> {
    /// The parameter `ants`.
    pub fn ants(&mut self, default: usize) -> Result<usize, Error> {
        self.points("ants", default, 1, "points built in an iteration")
    }

    /// The parameter `members`.
    pub fn members(&mut self, default: usize, least: usize) -> Result<usize, Error> {
        self.points("members", default, least, "the size of the population")
    }

    /// The evaluations that the budget allows, or the thesis's if it does not say.
    pub fn planned(&self, ants: usize) -> u64 {
        let iterations = self.budget.iterations;
        let limits = [
            self.budget.evaluations,
            iterations.map(|count| count.saturating_mul(ants as u64)),
        ];
        limits.into_iter().flatten().min().unwrap_or(USUAL_HORIZON)
    }

    /// The parameter `horizon`: the evaluations over which steps shrink. It follows the budget.
    pub fn horizon(&mut self, ants: usize) -> u64 {
        let most = u32::MAX as usize;
        let about = "the evaluations over which steps shrink; by default, the budget";
        let ants = ants * islands::count(self.parameters);
        let planned = self.planned(ants).clamp(1, most as u64) as usize;
        self.parameters.count("horizon", planned, 1..=most, about) as u64
    }

    pub(super) fn points(
        &mut self,
        name: &'static str,
        default: usize,
        least: usize,
        about: &'static str,
    ) -> Result<usize, Error> {
        let count = (self.parameters).count(name, default, least..=MOST_POINTS, about);
        let variables = self.space.variables().len();
        let islands = islands::count(self.parameters);
        let (all, most) = (count * islands, MOST_ENTRIES / variables / islands);
        if count > most {
            let shared = if islands > 1 {
                " and that many islands"
            } else {
                ""
            };
            return Err(Error::Setting(format!(
                "with {variables} variables{shared}, {name} can be at most {most}"
            )));
        }
        let mut trial = Vec::<f64>::new();
        if trial.try_reserve_exact(COPIES * all * variables).is_err() {
            return Err(Error::Setting(format!(
                "{all} {name} of {variables} variables need {} MB, which is not available; set fewer {name}",
                (COPIES * all * variables * size_of::<f64>()) >> 20
            )));
        }
        // The compiler may otherwise take an unused allocation to have succeeded.
        std::hint::black_box(trial);
        Ok(count)
    }
}

/// The most points that an algorithm holds or builds at once, unless the user asks for more.
pub(super) fn usual_most_points(space: &Points) -> usize {
    USUAL_ENTRIES / space.variables().len()
}
