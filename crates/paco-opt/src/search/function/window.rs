//! A search within a window on the ranges, which a coordinate search may narrow, and which may move
//! to the best point now and then (Angus 8.4). It works for any function with one objective.

use super::coordinate::{CoordinateSearch, PROBES};
use super::{Built, Points, Preset, Recipe, Sample};
use crate::problem::function::Variable;
use crate::run::Budget;
use crate::search::{Algorithm, Context, Parameters, State};

/// How a window starts and moves. It never leaves the function's own bounds.
#[derive(Clone, Debug)]
pub struct Window {
    /// Its first ranges, one for each variable.
    pub first: Vec<Variable>,
    /// Whether a coordinate search narrows those before the search.
    pub is_narrowed: bool,
    /// How often in the run it moves. The algorithm starts afresh each time.
    pub shifts: usize,
}

impl Window {
    /// The parameters `narrow` and `shifts`, with these defaults.
    pub fn chosen(
        first: Vec<Variable>,
        parameters: &mut Parameters,
        narrow: bool,
        shifts: usize,
    ) -> Self {
        let about = "how often the window moves to the best point";
        Self {
            first,
            is_narrowed: parameters.switch(
                "narrow",
                narrow,
                "a coordinate search narrows the window first",
            ),
            shifts: parameters.count("shifts", shifts, 0..=10_000, about),
        }
    }

    /// An algorithm within this window. The budget is shared evenly among the window's places.
    pub fn around(&self, preset: &'static Preset, recipe: &mut Recipe) -> Built {
        let centre: Vec<_> = self
            .first
            .iter()
            .map(|at| at.low.midpoint(at.high))
            .collect();
        let reaches: Vec<_> = self.first.iter().map(|at| at.range() / 2.0).collect();
        let space = framed(recipe.space, &centre, &reaches);
        let mut trial = recipe.parameters.clone();
        let ants = preset
            .assemble(&mut Recipe {
                space: &space,
                parameters: &mut trial,
                budget: recipe.budget,
            })?
            .ants();
        let fit = u64::from(self.is_narrowed) * CoordinateSearch::evaluations(centre.len());
        let mut period = (recipe.planned(ants).saturating_sub(fit))
            .div_ceil(self.shifts as u64 + 1)
            .max(1);
        if self.shifts > 0 {
            let most = u32::MAX as usize;
            let about = "the evaluations between moves; by default, an even share of the budget";
            let usual = period.min(most as u64) as usize;
            period = recipe.parameters.count("period", usual, 1..=most, about) as u64;
        }
        let budget = &Budget::evaluations(period);
        let algorithm = preset.assemble(&mut Recipe {
            space: &space,
            parameters: recipe.parameters,
            budget,
        })?;
        let centre: Vec<_> = (space.variables().iter().zip(centre))
            .map(|(at, value)| at.nearest(value))
            .collect();
        Ok(Box::new(Windowed {
            preset,
            parameters: recipe.parameters.clone(),
            period,
            moves: self.shifts > 0,
            whole: recipe.space.clone(),
            space,
            algorithm,
            fit: self
                .is_narrowed
                .then(|| CoordinateSearch::new(centre.clone(), reaches.clone())),
            centre,
            reaches,
            began: 0,
            best: None,
        }))
    }
}

/// The part of a space around `centre`, pushed back within the bounds where it would cross them.
fn framed(whole: &Points, centre: &[f64], reaches: &[f64]) -> Points {
    let range = |((variable, &centre), &reach): ((&Variable, &f64), &f64)| {
        let reach = if variable.is_integer {
            reach.max(1.0)
        } else {
            reach
        };
        let low = (centre - reach)
            .min(variable.high - 2.0 * reach)
            .max(variable.low);
        (low, low + 2.0 * reach)
    };
    let ranges = whole.variables().iter().zip(centre).zip(reaches).map(range);
    Points::new(whole.function().within(ranges))
}

struct Windowed {
    preset: &'static Preset,
    parameters: Parameters,
    /// The evaluations in one place.
    period: u64,
    moves: bool,
    whole: Points,
    space: Points,
    algorithm: Box<dyn Algorithm<Points>>,
    fit: Option<CoordinateSearch>,
    centre: Vec<f64>,
    reaches: Vec<f64>,
    /// The evaluations before the window came to this place.
    began: u64,
    best: Option<Sample>,
}

impl Windowed {
    fn restart(&mut self) {
        self.space = framed(&self.whole, &self.centre, &self.reaches);
        let recipe = &mut Recipe {
            space: &self.space,
            parameters: &mut self.parameters,
            budget: &Budget::evaluations(self.period),
        };
        self.algorithm = self
            .preset
            .assemble(recipe)
            .expect("only the ranges have changed");
    }
}

/// The context as the algorithm in the window sees it.
fn inner<'a>(context: &Context<'a, Points>, space: &'a Points, began: u64) -> Context<'a, Points> {
    Context {
        space,
        evaluations: context.evaluations.saturating_sub(began),
        ..*context
    }
}

impl Algorithm<Points> for Windowed {
    fn ants(&self) -> usize {
        self.fit
            .as_ref()
            .map_or_else(|| self.algorithm.ants(), |_| PROBES)
    }

    fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        match &self.fit {
            Some(fit) => fit.probes(context.space).take(count).collect(),
            None => self
                .algorithm
                .ask(&inner(context, &self.space, self.began), count),
        }
    }

    fn tell(&mut self, context: &Context<Points>, ants: &[Sample]) {
        ants.iter().for_each(|ant| _ = ant.breaks(&mut self.best));
        let (done, Some(best)) = (context.evaluations + ants.len() as u64, &self.best) else {
            return;
        };
        if let Some(fit) = &mut self.fit {
            fit.learn(ants, best);
            let Some(fit) = self.fit.take_if(|fit| fit.is_done()) else {
                return;
            };
            self.reaches = fit.reaches;
        } else {
            self.algorithm
                .tell(&inner(context, &self.space, self.began), ants);
            if !self.moves || done - self.began < self.period {
                return;
            }
        }
        (self.centre, self.began) = (best.solution.clone(), done);
        self.restart();
    }

    fn members(&self) -> Vec<&Sample> {
        self.best.iter().chain(self.algorithm.members()).collect()
    }

    /// The window moves to the best of them.
    fn inject(&mut self, context: &Context<Points>, members: &[Sample]) {
        for member in members {
            if member.breaks(&mut self.best) {
                self.centre.clone_from(&member.solution);
            }
        }
        if let Some(fit) = &mut self.fit {
            fit.centre.clone_from(&self.centre);
        }
        self.began = context.evaluations;
        self.restart();
    }

    fn save(&self) -> State {
        let place = (&self.centre, &self.reaches, self.began);
        State::of(&(place, &self.fit, &self.best, self.algorithm.save()))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let algorithm: State;
        (
            (self.centre, self.reaches, self.began),
            self.fit,
            self.best,
            algorithm,
        ) = state.get()?;
        self.restart();
        self.algorithm.restore(&algorithm)
    }
}
