//! A pattern search along the variables that are not real, which a gradient cannot move. It
//! matters under an equality, as a random step of all variables at once would leave that.

use serde::{Deserialize, Serialize};

use crate::search::function::{Points, Sample};

/// One variable is tried this many times at most before the next.
const MOST_REPEATS: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PatternSearch {
    pub best: Sample,
    pub has_gained: bool,
    /// The points to evaluate, which differ from the best in this variable.
    pub points: Vec<Vec<f64>>,
    variable: usize,
    repeats: usize,
}

impl PatternSearch {
    /// `None` if every variable is real or fixed.
    pub fn new(space: &Points, best: Sample) -> Option<Self> {
        let mut search = Self {
            best,
            has_gained: false,
            points: Vec::new(),
            variable: 0,
            repeats: 0,
        };
        search.turn_to(space, 0).then_some(search)
    }

    /// Takes the results, and says whether it goes on. It passes over the variables once.
    pub fn tell(&mut self, space: &Points, ants: &[Sample]) -> bool {
        let better = crate::search::best_of(ants).filter(|ant| ant.beats(&self.best));
        if let Some(better) = better {
            (self.best, self.has_gained) = (better.clone(), true);
        }
        let stays = better.is_some() && self.repeats < MOST_REPEATS;
        self.repeats = if stays { self.repeats + 1 } else { 0 };
        self.turn_to(space, self.variable + usize::from(!stays))
    }

    /// Aims at the first variable from `first` on that it can move, by 1, 2, 4 and so on each way.
    fn turn_to(&mut self, space: &Points, first: usize) -> bool {
        let mut variables = space.variables().iter().enumerate().skip(first);
        let Some((index, variable)) = variables.find(|at| at.1.is_integer && at.1.range() > 0.0)
        else {
            return false;
        };
        let steps = std::iter::successors(Some(1.0), |step| Some(2.0 * step));
        let steps = steps.take_while(|&step| step <= variable.range());
        let own = self.best.solution[index];
        let values = steps.flat_map(|step| [own - step, own + step]);
        let point = |value: f64| {
            let mut point = self.best.solution.clone();
            point[index] = value;
            point
        };
        let within = values.filter(|value| (variable.low..=variable.high).contains(value));
        (self.points, self.variable) = (within.map(point).collect(), index);
        true
    }
}
