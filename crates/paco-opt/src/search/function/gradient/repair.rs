//! Gradient-based repair (Chootinan and Chen, 2006), for a front under equalities or in a thin
//! feasible region. Newton's method takes each ant onto its constraints before the algorithm sees it.
//!
//! Repaired ants keep their Jacobians, and a new ant starts with that of the nearest. So it needs no
//! finite differences as a rule, and under linear constraints no evaluation but its own.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::differences::{Linearisation, Stencil};
use super::subproblem::Subproblem;
use super::{MOST_ENTRIES, moved, norm, step_between};
use crate::measure::weakly_dominates;
use crate::run::Cost;
use crate::search::function::factored::dot;
use crate::search::function::{Points, Sample};
use crate::search::{Algorithm, Context, Space, State};

/// The most repaired ants that are kept.
const MOST_ANCHORS: usize = 64;
/// The most Newton steps and Jacobians for one ant.
const MOST_STEPS: usize = 14;
const MOST_JACOBIANS: usize = 4;
/// A step must leave less than this share of the violation, or the Jacobian is measured anew.
const CONTRACTION: f64 = 0.5;
/// A step aims this share of its way further inside an inequality.
const OVERSHOOT: f64 = 0.1;
/// A predicted change of a cost may be wrong by this share of the most that it could be.
const DOUBT: f64 = 0.5;
/// The ants in a row that decide whether to repair.
const WINDOW: usize = 200;
/// Repair begins if no more than this share of them is feasible, and ends if that is so despite it.
const THIN: f64 = 0.1;

/// An algorithm whose ants are repaired.
pub(in crate::search::function) struct Repaired {
    algorithm: Box<dyn Algorithm<Points>>,
    space: Points,
    kept: Kept,
    /// Whether the algorithm has been asked for the ants that are under repair.
    has_asked: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Kept {
    is_on: bool,
    /// The ants of this window, and the feasible among them.
    seen: [usize; 2],
    /// How often repair has been given up. The window doubles each time.
    defeats: u32,
    anchors: VecDeque<Linearisation>,
    ants: Vec<Ant>,
    /// The iteration and the evaluations at which they were asked for.
    asked_at: (u64, u64),
}

#[derive(Serialize, Deserialize)]
struct Ant {
    need: Need,
    /// Around its last point, or before that around an anchor.
    model: Option<Linearisation>,
    /// Its point of least violation.
    best: Option<Sample>,
    steps: usize,
    jacobians: usize,
}

#[derive(Serialize, Deserialize)]
enum Need {
    Value(Vec<f64>),
    Jacobian(Sample),
    Nothing,
}

impl Repaired {
    /// The same algorithm if the function leaves nothing to repair.
    pub fn boxed(
        space: &Points,
        algorithm: Box<dyn Algorithm<Points>>,
    ) -> Box<dyn Algorithm<Points>> {
        if space.function().sides() == 0 || !super::is_applicable(space) {
            return algorithm;
        }
        Box::new(Self {
            algorithm,
            space: space.clone(),
            kept: Kept {
                is_on: space.function().equalities() > 0,
                ..Kept::default()
            },
            has_asked: false,
        })
    }

    /// Gives the algorithm its ants, and decides by them whether to repair the next.
    fn deliver(&mut self, context: &Context<Points>, ants: &[Sample]) {
        self.algorithm.tell(context, ants);
        let kept = &mut self.kept;
        kept.seen[0] += ants.len();
        kept.seen[1] += ants.iter().filter(|ant| ant.score.is_feasible()).count();
        let window = if kept.is_on {
            WINDOW / 4
        } else {
            WINDOW << kept.defeats.min(20)
        };
        if kept.seen[0] >= window {
            let [all, feasible] = std::mem::take(&mut kept.seen);
            if (feasible as f64) < THIN * all as f64 {
                kept.defeats += u32::from(kept.is_on);
                kept.is_on = !kept.is_on;
            }
        }
    }
}

impl Ant {
    fn new(space: &Points, point: Vec<f64>, anchors: &VecDeque<Linearisation>) -> Self {
        let away = |anchor: &Linearisation| space.difference(&anchor.base.solution, &point);
        let placed = anchors.iter().map(|anchor| (away(anchor), anchor));
        let model = (placed.min_by(|a, b| a.0.total_cmp(&b.0))).map(|nearest| nearest.1.clone());
        let projected = (model.as_ref()).and_then(|model| {
            projected(space, model, &point, &model.constraints_at(space, &point))
        });
        Self {
            need: Need::Value(projected.unwrap_or(point)),
            model,
            best: None,
            steps: 0,
            jacobians: 0,
        }
    }

    fn wants(&self, space: &Points) -> usize {
        match self.need {
            Need::Value(_) => 1,
            Need::Jacobian(_) => space.reals().len(),
            Need::Nothing => 0,
        }
    }

    fn points(&self, space: &Points) -> Vec<Vec<f64>> {
        match &self.need {
            Need::Value(point) => vec![point.clone()],
            Need::Jacobian(base) => Stencil::Forward.probes(space, &base.solution).collect(),
            Need::Nothing => Vec::new(),
        }
    }

    /// Takes the results at its points. It is left as it is if `is_futile` says so of the costs
    /// that it would have after the next step.
    fn tell(&mut self, space: &Points, results: &[Sample], is_futile: impl Fn(&[f64]) -> bool) {
        let sample = match std::mem::replace(&mut self.need, Need::Nothing) {
            Need::Nothing => return,
            Need::Jacobian(base) => {
                self.model = Some(Linearisation::new(space, &base, results));
                self.jacobians += 1;
                self.need = self.newton_step(space).map_or(Need::Nothing, Need::Value);
                return;
            }
            Need::Value(_) => &results[0],
        };
        let before = self.best.as_ref().map(|best| best.score.violation);
        sample.breaks(&mut self.best);
        self.steps += 1;
        if sample.score.is_failed() {
            return;
        }
        (self.model.iter_mut()).for_each(|model| model.move_to(space, sample));
        if sample.score.is_feasible() || self.steps > MOST_STEPS {
            return;
        }
        let is_fast = before.is_none_or(|before| sample.score.violation < CONTRACTION * before);
        self.need = match (self.newton_step(space).filter(|_| is_fast), &self.model) {
            (Some(point), Some(model)) if is_futile(&hope(space, model, &point)) => Need::Nothing,
            (Some(point), _) => Need::Value(point),
            _ if self.jacobians < MOST_JACOBIANS => Need::Jacobian(sample.clone()),
            _ => Need::Nothing,
        };
    }

    fn newton_step(&self, space: &Points) -> Option<Vec<f64>> {
        let model = self.model.as_ref()?;
        let Sample { solution, score } = &model.base;
        projected(space, model, solution, &score.constraints).filter(|point| point != solution)
    }
}

/// The nearest point that meets the model's constraints, which have these values at `point`.
fn projected(
    space: &Points,
    model: &Linearisation,
    point: &[f64],
    values: &[f64],
) -> Option<Vec<f64>> {
    let subproblem = Subproblem {
        space,
        model,
        point,
        values,
    };
    let step = subproblem.solve(None, |index| OVERSHOOT * values[index].max(0.0));
    let step = step.or_else(|| subproblem.elastic())?;
    Some(moved(space, point, &step.direction, 1.0))
}

/// The least costs that a model leaves likely at a point.
fn hope(space: &Points, model: &Linearisation, point: &[f64]) -> Vec<f64> {
    let step = step_between(space, &model.base.solution, point);
    let pairs = model.base.score.costs.iter().zip(&model.gradients);
    let least = |(cost, gradient): (&f64, &Vec<f64>)| {
        cost + dot(gradient, &step) - DOUBT * norm(gradient) * norm(&step)
    };
    pairs.map(least).collect()
}

impl Algorithm<Points> for Repaired {
    fn ants(&self) -> usize {
        match self.kept.ants.is_empty() {
            true => self.algorithm.ants(),
            false => self
                .kept
                .ants
                .iter()
                .map(|ant| ant.wants(&self.space))
                .sum(),
        }
    }

    fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        let kept = &mut self.kept;
        if !kept.is_on {
            return self.algorithm.ask(context, count);
        }
        if kept.ants.is_empty() {
            let points = self.algorithm.ask(context, count).into_iter();
            let ant = |point| Ant::new(context.space, point, &kept.anchors);
            kept.ants = points.map(ant).collect();
            kept.asked_at = (context.iteration, context.evaluations);
        } else if !self.has_asked {
            // A checkpoint lacks what an algorithm remembers between asking and being told.
            let mut then = context.over(context.space);
            (then.iteration, then.evaluations) = kept.asked_at;
            self.algorithm.ask(&then, kept.ants.len());
        }
        self.has_asked = true;
        let points = kept.ants.iter().flat_map(|ant| ant.points(context.space));
        points.take(count).collect()
    }

    fn tell(&mut self, context: &Context<Points>, mut results: &[Sample]) {
        if !self.kept.is_on {
            return self.deliver(context, results);
        }
        let (space, kept, members) = (context.space, &mut self.kept, self.algorithm.members());
        let is_futile = |costs: &[f64]| {
            let mut feasible = members.iter().filter(|member| member.score.is_feasible());
            feasible.any(|member| weakly_dominates(&member.score.costs, costs))
        };
        for ant in &mut kept.ants {
            // The run ends within this iteration, and each ant stays as it is.
            let Some((own, rest)) = results.split_at_checked(ant.wants(space)) else {
                kept.ants
                    .iter_mut()
                    .for_each(|ant| ant.need = Need::Nothing);
                break;
            };
            ant.tell(space, own, is_futile);
            results = rest;
        }
        if kept.ants.iter().any(|ant| ant.wants(space) > 0) {
            return;
        }
        let entries = space.reals().len() * space.function().sides();
        let mut ants = Vec::new();
        for ant in kept.ants.drain(..) {
            let anchor = ant
                .model
                .filter(|_| ant.best.iter().any(|at| at.score.is_feasible()));
            kept.anchors.extend(anchor);
            ants.extend(ant.best);
        }
        let most = MOST_ANCHORS.min(MOST_ENTRIES / entries);
        kept.anchors
            .drain(..kept.anchors.len().saturating_sub(most));
        if !ants.is_empty() {
            self.deliver(context, &ants);
        }
    }

    fn advance(&self) -> Option<Cost> {
        (self.algorithm.advance()).filter(|_| self.kept.ants.is_empty())
    }

    fn members(&self) -> Vec<&Sample> {
        // Ants under repair have not competed for a place, so they count only while none is taken.
        let mut members = self.algorithm.members();
        if !members.iter().any(|member| member.score.is_feasible()) {
            members.extend(self.kept.ants.iter().flat_map(|ant| &ant.best));
        }
        members
    }

    fn inject(&mut self, context: &Context<Points>, members: &[Sample]) {
        self.algorithm.inject(context, members);
    }

    fn save(&self) -> State {
        State::of(&(self.algorithm.save(), &self.kept))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        // Release 1 stored the algorithm's state alone.
        let Some((inner, kept)) = state.get::<(State, Kept)>() else {
            return self.algorithm.restore(state);
        };
        let mut models = (kept.anchors.iter()).chain(kept.ants.iter().flat_map(|ant| &ant.model));
        models.all(|model| model.fits(&self.space)).then_some(())?;
        (self.kept, self.has_asked) = (kept, false);
        self.algorithm.restore(&inner)
    }
}
