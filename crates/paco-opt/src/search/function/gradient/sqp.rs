//! One local search by sequential quadratic programming, after Han and Powell. Without constraints
//! it is the BFGS method within bounds.

use serde::{Deserialize, Serialize};

use super::differences::{Linearisation, Stencil};
use super::hessian::Hessian;
use super::line_search::{LineSearch, Verdict};
use super::pattern::PatternSearch;
use super::subproblem::Subproblem;
use super::{moved, norm};
use crate::search::function::{Points, Sample};

/// A gain below this share of the cost is rounding.
const ROUNDING: f64 = 1e-15;
/// A search is cut short if it expects to gain less than this share of what it lacks.
const HOPELESS: f64 = 0.05;
/// A penalty is at least this many times its multiplier.
const SAFETY: f64 = 1.5;
/// A search whose last step was to be shorter than this has converged.
const CONVERGED: f64 = 1e-5;
/// A search that stalls within this many steps has had a wrong gradient.
const FEW_STEPS: usize = 3;
/// That was noise, if a wider stencil makes it this many times smaller.
const NOISY: f64 = 20.0;
/// The first step after the Hessian was discarded.
const SECOND_REACH: f64 = 1e-3;
/// The most steps in a row whose linearised constraints contradict each other.
const MOST_ELASTIC: usize = 12;
/// The most projections that make the last point feasible.
const MOST_PROJECTIONS: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::search::function) struct Sqp {
    phase: Phase,
    stencil: Stencil,
    model: Option<Linearisation>,
    hessian: Option<Hessian>,
    /// Those of the last step.
    multipliers: Vec<f64>,
    penalties: Vec<f64>,
    /// The length of a step under a new Hessian.
    reach: f64,
    steps: usize,
    elastic_steps: usize,
    /// The steps before the Hessian was last discarded for want of progress.
    reset_at: Option<usize>,
    /// Whether it has reached a stationary point, or one that cannot match the best.
    is_converged: bool,
    best: Option<Sample>,
    /// Where it has ended.
    last: Option<Sample>,
    reals: usize,
}

#[derive(Clone, Serialize, Deserialize)]
enum Phase {
    /// The first point is evaluated with its probes, as a stored outcome may be of another scale.
    Start(Vec<f64>),
    Gradient(Sample),
    Search(LineSearch),
    /// The point to evaluate, and the projections before it.
    Projection(Vec<f64>, usize),
    Pattern(PatternSearch),
    Done,
}

impl Sqp {
    /// Starts at a point, with a first step of this share of the ranges.
    pub fn new(space: &Points, point: Vec<f64>, reach: f64) -> Box<Self> {
        Box::new(Self {
            phase: Phase::Start(point),
            stencil: Stencil::Forward,
            model: None,
            hessian: None,
            multipliers: Vec::new(),
            penalties: Vec::new(),
            reach,
            steps: 0,
            elastic_steps: 0,
            reset_at: None,
            is_converged: false,
            best: None,
            last: None,
            reals: space.reals().len(),
        })
    }

    /// Whether one from a checkpoint can be of this function.
    pub fn fits(&self, space: &Points) -> bool {
        let (point, needs_model) = match &self.phase {
            Phase::Start(point) => (point, false),
            Phase::Gradient(sample) => (&sample.solution, true),
            Phase::Search(search) => (&search.point, true),
            Phase::Projection(point, _) => (point, true),
            Phase::Pattern(search) => match search.points.first() {
                Some(point) => (point, true),
                None => return false,
            },
            Phase::Done => return false,
        };
        super::is_applicable(space)
            && self.reals == space.reals().len()
            && point.len() == space.variables().len()
            && (self.model.as_ref()).map_or(!needs_model, |model| model.fits(space))
            && (self.hessian.iter()).all(|at| at.matrix.fits(space.reals().len(), false))
    }

    pub fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Done)
    }

    /// Whether the function has proved smooth enough for it to finish.
    pub fn is_converged(&self) -> bool {
        self.is_converged
    }

    /// The local optimum, if it has converged on a feasible one.
    pub fn optimum(&self) -> Option<&Sample> {
        self.last
            .as_ref()
            .filter(|last| self.is_converged && last.score.is_feasible())
    }

    pub fn best(&self) -> Option<&Sample> {
        self.best.as_ref()
    }

    pub fn ants(&self) -> usize {
        let probes = self.stencil.width() * self.reals;
        match &self.phase {
            Phase::Pattern(search) => search.points.len(),
            Phase::Start(_) => probes + 1,
            Phase::Gradient(_) => probes,
            _ => 1,
        }
    }

    pub fn ask(&self, space: &Points, count: usize) -> Vec<Vec<f64>> {
        let (own, centre) = match &self.phase {
            Phase::Start(point) => (Some(point), Some(point)),
            Phase::Gradient(sample) => (None, Some(&sample.solution)),
            Phase::Search(LineSearch { point, .. }) | Phase::Projection(point, _) => {
                (Some(point), None)
            }
            Phase::Pattern(search) => return search.points.iter().take(count).cloned().collect(),
            Phase::Done => (None, None),
        };
        let probes = centre
            .into_iter()
            .flat_map(|at| self.stencil.probes(space, at));
        own.cloned().into_iter().chain(probes).take(count).collect()
    }

    /// Takes the results. It gives up on a point that will not come near the cost of a `rival`.
    pub fn tell(&mut self, space: &Points, ants: &[Sample], rival: Option<f64>) {
        ants.iter().for_each(|ant| _ = ant.breaks(&mut self.best));
        if ants.len() < self.ants() {
            return;
        }
        self.phase = match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::Start(_) if ants[0].score.is_failed() => Phase::Done,
            Phase::Start(_) => self.linearised(space, &ants[0], &ants[1..], rival),
            Phase::Gradient(base) => self.linearised(space, &base, ants, rival),
            Phase::Search(search) => self.searched(space, search, &ants[0]),
            Phase::Projection(_, count) => self.projection(space, &ants[0], count + 1),
            Phase::Pattern(mut search) => match (search.tell(space, ants), search.has_gained) {
                (true, _) => Phase::Pattern(search),
                (false, true) => self.afresh(space, search.best.solution),
                (false, false) => Phase::Done,
            },
            Phase::Done => Phase::Done,
        };
    }

    /// Fits the real variables to new values of the others.
    fn afresh(&mut self, space: &Points, point: Vec<f64>) -> Phase {
        let best = self.best.take();
        *self = Self {
            best,
            ..*Self::new(space, point, SECOND_REACH)
        };
        std::mem::replace(&mut self.phase, Phase::Done)
    }

    fn linearised(
        &mut self,
        space: &Points,
        base: &Sample,
        probes: &[Sample],
        rival: Option<f64>,
    ) -> Phase {
        let model = Linearisation::new(space, base, probes);
        if let Some(before) = &self.model {
            // Noise makes a gradient grow as its differences shrink. Only an equality is then
            // worth a coarse one.
            let is_noisy = before.base.solution == base.solution
                && norm(&before.gradients[0]) > NOISY * norm(&model.gradients[0]);
            if is_noisy
                && self.steps < FEW_STEPS
                && !self.is_converged
                && space.function().equalities() == 0
            {
                return Phase::Done;
            }
            let updated = |old: Hessian| old.updated(space, [before, &model], &self.multipliers);
            self.hessian = self.hessian.take().and_then(updated);
        }
        self.model = Some(model);
        self.step(space, rival)
    }

    fn model(&self) -> &Linearisation {
        self.model.as_ref().expect("the first phase makes one")
    }

    /// Solves the subproblem, and starts the search along its step.
    fn step(&mut self, space: &Points, rival: Option<f64>) -> Phase {
        if self.hessian.is_none() {
            self.hessian = Hessian::reaching(&self.model().gradients[0], self.reach);
            self.penalties = vec![0.0; space.function().sides()];
        }
        let Some(search) = self.search(space) else {
            return self.stalled(space);
        };
        let cost = self.model().base.score.costs[0];
        let is_optimising = self.hessian.is_some() && self.elastic_steps == 0;
        let is_informed = (self.hessian.as_ref()).is_some_and(|at| at.updates >= 3);
        let lack = rival.map_or(0.0, |rival| cost - rival);
        self.is_converged = norm(&search.direction) < CONVERGED && self.steps > 0;
        if is_optimising && is_informed && search.slope.abs() < HOPELESS * lack {
            self.is_converged = true;
            return Phase::Done;
        }
        if self.steps > 100 + 10 * space.reals().len() || self.elastic_steps > MOST_ELASTIC {
            return self.finish(space);
        }
        let least = if is_optimising {
            ROUNDING * cost.abs()
        } else {
            0.0
        };
        match -search.slope > least && search.point != self.model().base.solution {
            true => Phase::Search(search),
            false => self.stalled(space),
        }
    }

    fn search(&mut self, space: &Points) -> Option<LineSearch> {
        let model = self.model.as_ref()?;
        let subproblem = Subproblem {
            space,
            model,
            point: &model.base.solution,
            values: &model.base.score.constraints,
        };
        let hessian = self.hessian.as_ref().map(|at| &at.matrix);
        let step = subproblem.solve(hessian, |_| 0.0);
        self.elastic_steps = if step.is_some() {
            0
        } else {
            self.elastic_steps + 1
        };
        let (Some(step), Some(_)) = (&step, hessian) else {
            // Only the distance from the constraints counts, to first order.
            let direction = step.or_else(|| subproblem.elastic())?.direction;
            let pairs = model.jacobian.iter().zip(subproblem.values);
            let distances = pairs.map(|(row, value)| (value / norm(row), norm(row)));
            let known = distances.clone().filter(|(_, norm)| norm.is_normal());
            let farthest = known.fold(0.0, |most, (distance, _)| distance.max(most));
            let weight = |(distance, norm): (f64, f64)| match norm.is_normal() {
                true => distance.max(0.1 * farthest) / norm,
                false => 0.0,
            };
            let weights = (0.0, distances.map(weight).collect());
            self.multipliers.clear();
            return Some(LineSearch::new(space, model, direction, weights));
        };
        // Powell's rule. Both sides of an equality have one penalty.
        for (index, penalty) in self.penalties.iter_mut().enumerate() {
            let other = space.function().other_side(index).unwrap_or(index);
            let needed = SAFETY * step.multipliers[index].max(step.multipliers[other]);
            *penalty = needed.max(needed.midpoint(*penalty));
        }
        self.multipliers.clone_from(&step.multipliers);
        let weights = (1.0, self.penalties.clone());
        Some(LineSearch::new(
            space,
            model,
            step.direction.clone(),
            weights,
        ))
    }

    fn searched(&mut self, space: &Points, mut search: LineSearch, sample: &Sample) -> Phase {
        let hessian = self.hessian.as_ref().filter(|_| self.elastic_steps == 0);
        match search.tell(space, self.model(), hessian.map(|at| &at.matrix), sample) {
            Verdict::GoOn => Phase::Search(search),
            Verdict::Fail => self.stalled(space),
            Verdict::Accept(sample) => {
                self.steps += 1;
                Phase::Gradient(sample)
            }
        }
    }

    /// Better gradients may help, or a fresh Hessian.
    fn stalled(&mut self, space: &Points) -> Phase {
        let base = self.model().base.clone();
        let was_useful = self.reset_at.is_none_or(|steps| self.steps > steps + 2);
        self.stencil = match self.stencil {
            Stencil::Forward => Stencil::Central,
            Stencil::Central if self.steps < FEW_STEPS && !self.is_converged => Stencil::Coarse,
            _ if was_useful && self.hessian.as_ref().is_some_and(|at| at.updates > 0) => {
                let was_converged = self.is_converged;
                (self.hessian, self.reach, self.reset_at) = (None, SECOND_REACH, Some(self.steps));
                let phase = self.step(space, None);
                self.is_converged |= was_converged;
                return phase;
            }
            _ => return self.finish(space),
        };
        Phase::Gradient(base)
    }

    fn finish(&mut self, space: &Points) -> Phase {
        self.projection(space, &self.model().base.clone(), 0)
    }

    /// Newton's method brings a last point inside the constraints that it has all but met.
    fn projection(&mut self, space: &Points, sample: &Sample, count: usize) -> Phase {
        self.last = Some(sample.clone());
        if sample.score.is_feasible() && space.function().equalities() > 0 {
            return PatternSearch::new(space, sample.clone()).map_or(Phase::Done, Phase::Pattern);
        }
        if sample.score.is_feasible() || sample.score.is_failed() || count == MOST_PROJECTIONS {
            return Phase::Done;
        }
        let subproblem = Subproblem {
            space,
            model: self.model(),
            point: &sample.solution,
            values: &sample.score.constraints,
        };
        let inset = |index: usize| (count + 1) as f64 * subproblem.values[index].max(0.0);
        subproblem.solve(None, inset).map_or(Phase::Done, |step| {
            Phase::Projection(moved(space, &sample.solution, &step.direction, 1.0), count)
        })
    }
}
