//! Functions of real and integer variables, with one objective or several, and constraints.
//!
//! ```
//! # use paco_opt as paco;
//! use paco::problem::function::{Function, Goal, Variable};
//!
//! let variables = vec![Variable::real("x", -1.0, 1.0), Variable::integer("n", 0, 9)];
//! let function = Function::new(variables, vec![Goal::maximize("gain")])?
//!     .with_constraints(1)?
//!     .computed_by(|point, values| {
//!         values[0] = point[0] * point[1];
//!         values[1] = point[1] - 4.0; // met at 0 or less
//!     });
//! assert_eq!(function.evaluate(&[0.5, 6.0]).violation, 2.0);
//! # Ok::<(), paco::problem::function::Error>(())
//! ```

pub mod builtin;
mod equalities;
mod error;
mod evaluator;
mod goal;
mod origin;
mod outcome;
mod variable;

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use equalities::Equalities;
pub use error::Error;
pub use evaluator::{Evaluator, Fatal, MustStop};
pub use goal::{Goal, Sense};
pub(crate) use origin::Origin;
pub use origin::Role;
pub use outcome::{Outcome, Values};
pub use variable::{Scale, Spelt, Variable};

/// The most variables of a function.
pub(crate) const MAX_VARIABLES: usize = 10_000;
/// The most objectives of a function.
pub(crate) const MAX_GOALS: usize = 100;
/// The most constraints of a function.
const MAX_CONSTRAINTS: usize = 100_000;

/// A function to optimise within a box. Cheap to clone.
#[derive(Clone)]
pub struct Function {
    name: Arc<str>,
    variables: Arc<[Variable]>,
    goals: Arc<[Goal]>,
    constraints: usize,
    equalities: Equalities,
    evaluator: Option<Arc<dyn Evaluator>>,
    definition: Arc<str>,
    origin: Option<Arc<Origin>>,
}

impl Function {
    /// Variables and objectives. That is enough for ask and tell; a run also needs
    /// [`Function::computed_by`].
    pub fn new(variables: Vec<Variable>, goals: Vec<Goal>) -> Result<Self, Error> {
        for (what, count, most) in [
            ("variables", variables.len(), MAX_VARIABLES),
            ("objectives", goals.len(), MAX_GOALS),
        ] {
            if !(1..=most).contains(&count) {
                return Err(Error(format!(
                    "a function has 1 to {most} {what}, not {count}"
                )));
            }
        }
        let mut names = HashSet::new();
        if let Some(twin) = variables.iter().find(|known| !names.insert(&known.name)) {
            let name = twin.name.escape_debug();
            return Err(Error(format!("two variables are called `{name}`")));
        }
        let variables = variables.into_iter().map(Variable::checked);
        Ok(Self {
            name: "function".into(),
            variables: variables.collect::<Result<_, _>>()?,
            goals: goals.into(),
            constraints: 0,
            equalities: Equalities::default(),
            evaluator: None,
            definition: "".into(),
            origin: None,
        })
    }

    /// A closure to minimise.
    pub fn minimize(
        variables: Vec<Variable>,
        objective: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let function = Self::new(variables, vec![Goal::minimize("f")])?;
        Ok(function.computed_by(move |point, values| values[0] = objective(point)))
    }

    /// A closure to maximise.
    pub fn maximize(
        variables: Vec<Variable>,
        objective: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let function = Self::new(variables, vec![Goal::maximize("f")])?;
        Ok(function.computed_by(move |point, values| values[0] = objective(point)))
    }

    /// Says how many constraints follow the objectives among the values.
    pub fn with_constraints(mut self, count: usize) -> Result<Self, Error> {
        self.constraints = limited(count)?;
        Ok(self)
    }

    /// Computes the values with a closure; see [`Evaluator`].
    pub fn computed_by(self, compute: impl Fn(&[f64], &mut [f64]) + Send + Sync + 'static) -> Self {
        self.with_evaluator(Arc::new(compute))
    }

    /// Computes the values with any evaluator.
    pub fn with_evaluator(mut self, evaluator: Arc<dyn Evaluator>) -> Self {
        (self.evaluator, self.origin) = (Some(evaluator), None);
        self
    }

    /// Says what its evaluator was made from, so that it can be serialised.
    pub(crate) fn made_from(mut self, origin: Origin) -> Self {
        self.origin = Some(Arc::new(origin));
        self
    }

    /// Computes the values as `other` does, if that has as many variables and values.
    pub(crate) fn computed_as(mut self, other: Self) -> Option<Self> {
        let shape = |at: &Self| (at.variables.len(), at.goals.len(), at.all_constraints());
        let is_alike = shape(&self) == shape(&other);
        (self.constraints, self.equalities) = (other.constraints, other.equalities);
        (self.evaluator, self.origin) = (other.evaluator, other.origin);
        is_alike.then_some(self)
    }

    pub(crate) fn origin(&self) -> Option<&Origin> {
        self.origin.as_deref()
    }

    /// The same function on a part of its box: the nearest values to each variable's low and high.
    pub fn within(&self, ranges: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut variables = self.variables.to_vec();
        for (variable, (low, high)) in variables.iter_mut().zip(ranges) {
            let low = variable.nearest(low);
            (variable.low, variable.high) = (low, variable.nearest(high).max(low));
        }
        self.over(variables)
    }

    /// The same in all but its variables, which are valid.
    pub(crate) fn over(&self, variables: Vec<Variable>) -> Self {
        Self {
            variables: variables.into(),
            ..self.clone()
        }
    }

    /// Gives it a name for reports.
    pub fn named(mut self, name: &str) -> Self {
        self.name = name.into();
        self
    }

    /// Adds any text that defines the evaluator, so that a checkpoint refuses another.
    pub fn defined_as(mut self, definition: &str) -> Self {
        self.definition = definition.into();
        self
    }

    /// Its name in reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn definition(&self) -> &str {
        &self.definition
    }

    /// Its variables, in the order of a point's coordinates.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// Its objectives.
    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// The number of its constraints that are no equalities.
    pub fn constraints(&self) -> usize {
        self.constraints
    }

    /// The number of its constraints and equalities.
    pub fn all_constraints(&self) -> usize {
        self.constraints + self.equalities()
    }

    /// The number of a point's values.
    pub fn width(&self) -> usize {
        self.goals.len() + self.constraints + self.equalities.width()
    }

    /// What computes it, unless its user does.
    pub fn evaluator(&self) -> Option<&dyn Evaluator> {
        self.evaluator.as_deref()
    }

    /// A point's objectives in the user's sign, then its constraints and equalities.
    ///
    /// # Panics
    /// It may, unless the point has a value for each variable.
    pub fn values(&self, point: &[f64]) -> Values {
        let mut values = Values::from_elem(f64::NAN, self.width());
        if let Some(evaluator) = &self.evaluator {
            evaluator.evaluate(point, &mut values);
        }
        values
    }

    /// Computes and judges a point.
    ///
    /// # Panics
    /// It may, unless the point has a value for each variable.
    pub fn evaluate(&self, point: &[f64]) -> Outcome {
        self.judge(self.values(point))
    }

    /// The same, but a program may fail for good, or give `None` once it must stop.
    pub fn evaluate_until(
        &self,
        point: &[f64],
        must_stop: MustStop,
    ) -> Result<Option<Outcome>, Fatal> {
        let evaluator = self.evaluator().ok_or("nothing computes the function")?;
        match evaluator.evaluate_until(&[point.into()], must_stop) {
            None => Ok(Some(self.evaluate(point))),
            Some(rows) => Ok(rows?.first().map(|at| self.outcome(at)).transpose()?),
        }
    }

    /// Judges values that were computed elsewhere.
    pub fn outcome(&self, values: &[f64]) -> Result<Outcome, Error> {
        let (goals, width) = (self.goals.len(), self.width());
        if values.len() != width {
            return Err(Error(format!(
                "a point has {width} values ({goals} for objectives, {} for constraints), not {}",
                width - goals,
                values.len()
            )));
        }
        Ok(self.judge(values.into()))
    }

    fn judge(&self, mut values: Values) -> Outcome {
        self.equalities.to_sides(&mut values);
        Outcome::new(&self.goals, values)
    }

    /// An outcome's objectives in the user's sign.
    pub fn objectives(&self, outcome: &Outcome) -> Vec<f64> {
        let pairs = self.goals.iter().zip(&outcome.costs);
        pairs.map(|(goal, &cost)| goal.sense.turn(cost)).collect()
    }

    /// Fails unless the point has a value for each variable, and one that it may take.
    pub fn check(&self, point: &[f64]) -> Result<(), Error> {
        let (found, wanted) = (point.len(), self.variables.len());
        if found != wanted {
            return Err(Error(format!(
                "the point has {found} values, and the function has {wanted} variables"
            )));
        }
        let mut pairs = self.variables.iter().zip(point);
        match pairs.find(|&(variable, &value)| variable.nearest(value) != value) {
            Some((variable, value)) => Err(Error(format!("{value} is not a value of {variable}"))),
            None => Ok(()),
        }
    }
}

fn limited(constraints: usize) -> Result<usize, Error> {
    let cause = format!("a function has at most {MAX_CONSTRAINTS} constraints, not {constraints}");
    (constraints <= MAX_CONSTRAINTS)
        .then_some(constraints)
        .ok_or(Error(cause))
}

/// All that tells it from another function.
impl fmt::Debug for Function {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = out.debug_struct("Function");
        if let Some(tolerance) = self.equality_tolerance() {
            fields.field("equalities", &(self.equalities(), tolerance));
        }
        fields
            .field("name", &self.name)
            .field("variables", &self.variables)
            .field("goals", &self.goals)
            .field("constraints", &self.all_constraints())
            .field("definition", &self.definition)
            .finish_non_exhaustive()
    }
}
