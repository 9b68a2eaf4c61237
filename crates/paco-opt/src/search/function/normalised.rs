//! A function in units that suit a search, whatever those of its user.
//!
//! A logarithmic variable becomes its share of the way between its bounds, and a listed one its
//! index. Each constraint is measured on a few fixed points, and its violation counts in
//! proportion to that size.

use std::sync::OnceLock;

use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use super::{Built, Points, Sample};
use crate::problem::function::{Fatal, Function, MustStop, Outcome, Scale, Variable};
use crate::run::Cost;
use crate::search::{Algorithm, Context, Random, Space, State};

/// The points of a round of measuring.
const GAUGES: usize = 8;
/// If most points fail, it measures for up to this many rounds.
const MOST_ROUNDS: usize = 4;
/// A residual's size is at least this share of its least magnitude away from the origin, so that
/// rounding does not keep every point from meeting it.
const LEAST_SHARE: f64 = 1e-3;

/// The algorithm that `make` gives for the normalised function. Only if it `weighs` constraints
/// does it see other violations than the user's.
pub(super) fn around(user: &Points, weighs: bool, make: impl FnOnce(&Points) -> Built) -> Built {
    let function = user.function();
    let weighs = weighs && function.all_constraints() > 1;
    let measures = weighs || function.equality_tolerance().is_some();
    if !measures && !user.variables().iter().any(is_coded) {
        return make(user);
    }
    let space = Points::new(function.over(user.variables().iter().map(coded).collect()));
    Ok(Box::new(Normalised {
        algorithm: make(&space)?,
        user: user.clone(),
        space,
        weighs,
        kept: Kept {
            gauges: measures.then(Vec::new),
            ..Kept::default()
        },
        asked: Vec::new(),
        members: OnceLock::new(),
    }))
}

/// The next `count` of the fixed points. Every seed then has the same equalities to meet. Where
/// there are residuals, the first point is that nearest the origin.
fn gauge_points(user: &Points, measured: usize, count: usize) -> Vec<Vec<f64>> {
    let random = &mut Random::seed_from_u64(measured as u64);
    let mut points = Vec::from_iter((0..count).map(|_| user.random(random)));
    let has_origin = measured == 0 && user.function().equality_tolerance().is_some();
    if let Some(first) = points.first_mut().filter(|_| has_origin) {
        *first = user.variables().iter().map(|at| at.nearest(0.0)).collect();
    }
    points
}

/// The size against which each residual is judged. Its magnitude nearest the origin stands for a
/// formula's constant term: over a wide box, that of `x^3 - y` says nothing of where it is 0.
fn residual_sizes(function: &Function, gauges: &[Sample]) -> Vec<f64> {
    let size = |index: usize| {
        let magnitude = |at: &Sample| {
            let value = at.score.constraints.get(index).map(|value| value.abs());
            value.filter(|value| value.is_finite() && !at.score.is_failed())
        };
        let others = gauges.iter().skip(1).filter_map(magnitude);
        let least = others.filter(|size| size.is_normal()).reduce(f64::min);
        let least = least.unwrap_or(1.0);
        let at_origin = gauges.first().and_then(magnitude);
        at_origin.map_or(least, |size| size.clamp(LEAST_SHARE * least, least))
    };
    let sides = function.sides();
    (sides - function.equalities()..sides).map(size).collect()
}

/// Whether these fixed points are enough to measure the constraints by.
fn are_enough(gauges: &[Sample]) -> bool {
    let answered = gauges.iter().filter(|at| !at.score.is_failed());
    answered.count() >= GAUGES / 2 || gauges.len() >= MOST_ROUNDS * GAUGES
}

/// The median magnitude of each of an outcome's constraints.
fn sizes(function: &Function, gauges: &[Sample], injected: &[Sample]) -> Vec<f64> {
    let answered = || gauges.iter().filter(|at| !at.score.is_failed());
    let size = |index: usize| {
        let samples = answered().chain(injected);
        let values = samples.filter_map(|at| at.score.constraints.get(index));
        let sizes = values.map(|value| value.abs());
        let mut sizes: Vec<_> = sizes.filter(|size| size.is_normal()).collect();
        // A start is near its constraints, so it counts only where nothing else does.
        sizes.truncate(answered().count().max(1));
        sizes.sort_by(f64::total_cmp);
        sizes.get(sizes.len() / 2).copied().unwrap_or(1.0)
    };
    (0..function.sides()).map(size).collect()
}

/// The same function with its equalities measured as a search measures them, for an algorithm that
/// is not ours.
pub fn gauged(function: &Function, must_stop: MustStop) -> Result<Function, Fatal> {
    let (user, mut gauges) = (Points::new(function.unmeasured()), Vec::new());
    let function = user.function();
    while function.equality_tolerance().is_some() {
        if are_enough(&gauges) {
            function.measured(&residual_sizes(function, &gauges));
            break;
        }
        for solution in gauge_points(&user, gauges.len(), GAUGES) {
            let score = function.evaluate_until(&solution, must_stop)?;
            let score = score.ok_or("it was interrupted")?;
            gauges.push(Sample { solution, score });
        }
    }
    Ok(function.clone())
}

fn is_coded(variable: &Variable) -> bool {
    matches!(variable.scale, Scale::Logarithmic | Scale::Listed(_))
}

fn coded(variable: &Variable) -> Variable {
    let name = variable.name.clone();
    match variable.scale {
        Scale::Logarithmic => Variable::real(name, 0.0, f64::from(variable.range() > 0.0)),
        Scale::Listed(_) => Variable::integer(name, 0, variable.listed_values().len() as i64 - 1),
        _ => variable.clone(),
    }
}

struct Normalised {
    algorithm: Box<dyn Algorithm<Points>>,
    user: Points,
    /// What the algorithm searches.
    space: Points,
    weighs: bool,
    kept: Kept,
    /// The algorithm's own points of this iteration.
    asked: Vec<Vec<f64>>,
    /// Its members as the user has them, made when they are asked for.
    members: OnceLock<Vec<Sample>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Kept {
    /// The fixed points so far, while it measures.
    gauges: Option<Vec<Sample>>,
    /// The median magnitude of each of an outcome's constraints.
    sizes: Vec<f64>,
    /// The size of each equality's residual.
    residuals: Vec<f64>,
    /// Samples from outside. A logarithm and its inverse would change their last digits.
    injected: Vec<Sample>,
}

impl Normalised {
    fn encode(&self, point: &[f64]) -> Vec<f64> {
        let code = |(variable, &value): (&Variable, &f64)| match variable.scale {
            Scale::Logarithmic if variable.range() == 0.0 => 0.0,
            Scale::Logarithmic => variable.share(value).clamp(0.0, 1.0),
            Scale::Listed(_) => variable.listed_index(value) as f64,
            _ => value,
        };
        self.user.variables().iter().zip(point).map(code).collect()
    }

    fn decode(&self, codes: &[f64]) -> Vec<f64> {
        let value = |(variable, &code): (&Variable, &f64)| match variable.scale {
            Scale::Logarithmic => variable.at(code),
            Scale::Listed(_) => variable.listed_values()[code as usize],
            _ => code,
        };
        self.user.variables().iter().zip(codes).map(value).collect()
    }

    /// An outcome whose violation is the sum of each excess over its size.
    fn weighed(&self, outcome: &Outcome, sizes: impl Iterator<Item = f64>) -> Outcome {
        let mut outcome = outcome.clone();
        let has_values = !outcome.is_failed() && !outcome.constraints.is_empty();
        if self.weighs && has_values && !outcome.is_feasible() {
            let pairs = outcome.constraints.iter().zip(sizes);
            let sum: f64 = pairs.map(|(value, size)| value.max(0.0) / size).sum();
            outcome.violation = sum.clamp(f64::from_bits(1), f64::MAX);
        }
        outcome
    }

    fn inward(&self, solution: Vec<f64>, outcome: &Outcome) -> Sample {
        let sizes = (self.kept.sizes.iter().copied()).chain(std::iter::repeat(1.0));
        let score = self.weighed(outcome, sizes);
        Sample { solution, score }
    }

    fn pass_on(&mut self, context: &Context<Points>, members: &[Sample]) {
        let coded = |at: &Sample| self.inward(self.encode(&at.solution), &at.score);
        let members: Vec<_> = members.iter().map(coded).collect();
        self.algorithm.inject(&context.over(&self.space), &members);
    }

    /// Ends the measuring, if these points are enough for it.
    fn measure(&mut self, context: &Context<Points>, gauges: Vec<Sample>) {
        if !are_enough(&gauges) {
            self.kept.gauges = Some(gauges);
            return;
        }
        self.kept.sizes = sizes(self.user.function(), &gauges, &self.kept.injected);
        self.kept.residuals = residual_sizes(self.user.function(), &gauges);
        self.user.function().measured(&self.kept.residuals);
        if !self.kept.injected.is_empty() {
            self.pass_on(&context.fork(usize::MAX), &self.kept.injected.clone());
        }
    }
}

impl Algorithm<Points> for Normalised {
    fn ants(&self) -> usize {
        match self.kept.gauges {
            Some(_) => GAUGES,
            None => self.algorithm.ants(),
        }
    }

    fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        if let Some(gauges) = &self.kept.gauges {
            return gauge_points(&self.user, gauges.len(), count);
        }
        self.asked = self.algorithm.ask(&context.over(&self.space), count);
        self.asked.iter().map(|codes| self.decode(codes)).collect()
    }

    fn tell(&mut self, context: &Context<Points>, ants: &[Sample]) {
        self.members.take();
        if let Some(gauges) = self.kept.gauges.take() {
            return self.measure(context, [&gauges, ants].concat());
        }
        let pairs = std::mem::take(&mut self.asked).into_iter().zip(ants);
        let ants = pairs.map(|(codes, ant)| self.inward(codes, &ant.score));
        let ants: Vec<_> = ants.collect();
        self.algorithm.tell(&context.over(&self.space), &ants);
    }

    fn advance(&self) -> Option<Cost> {
        self.algorithm.advance()
    }

    fn members(&self) -> Vec<&Sample> {
        if let Some(gauges) = &self.kept.gauges {
            return self.kept.injected.iter().chain(gauges).collect();
        }
        let outward = |member: &Sample| {
            let is_it = |given: &&Sample| {
                given.score.costs == member.score.costs
                    && self.encode(&given.solution) == member.solution
            };
            let given = self.kept.injected.iter().find(is_it);
            given.cloned().unwrap_or_else(|| Sample {
                solution: self.decode(&member.solution),
                score: self.weighed(&member.score, std::iter::repeat(1.0)),
            })
        };
        let members = || self.algorithm.members().into_iter().map(outward).collect();
        self.members.get_or_init(members).iter().collect()
    }

    fn inject(&mut self, context: &Context<Points>, members: &[Sample]) {
        self.members.take();
        self.kept.injected.extend_from_slice(members);
        if self.kept.gauges.is_none() {
            self.pass_on(context, members);
        }
    }

    fn save(&self) -> State {
        State::of(&(&self.kept, self.algorithm.save()))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.members.take();
        // Release 1 stored the algorithm's state alone, with violations as the user has them.
        let inner;
        (self.kept, inner) = (state.get()).unwrap_or_else(|| (Kept::default(), state.clone()));
        if !self.kept.sizes.is_empty() {
            let function = self.user.function();
            let counts = (self.kept.sizes.len(), self.kept.residuals.len());
            (counts == (function.sides(), function.equalities())).then_some(())?;
            function.measured(&self.kept.residuals);
        }
        self.algorithm.restore(&inner)?;
        let mut members = self.algorithm.members().into_iter();
        (members.all(|at| self.space.holds(&at.solution, &at.score))).then_some(())
    }
}
