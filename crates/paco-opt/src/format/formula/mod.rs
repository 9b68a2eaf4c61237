//! Formulas as objectives and constraints.
//!
//! ```
//! # use paco_opt as paco;
//! use paco::format::formula::Formulas;
//! use paco::problem::function::{Sense, Variable};
//!
//! let mut formulas = Formulas::new(Variable::many(3, -5.0, 5.0));
//! formulas.objective(Sense::Minimize, "sum(i, 1, 3, x[i]^2)")?;
//! formulas.constraint("x1 + x2 >= 1")?;
//! assert_eq!(formulas.function()?.values(&[1.0, 2.0, 3.0])[..], [14.0, -2.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod code;
mod equality;
mod error;
mod operation;
mod parser;
#[cfg(test)]
mod tests;
mod token;

use std::collections::HashMap;
use std::sync::Arc;

use crate::problem::function::{self, Function, Goal, Origin, Role, Sense, Variable};
use code::{Builder, Value};
use equality::EQUALITY_TOLERANCE;
pub use error::Error;
use operation::Operation;
use parser::{Link, Parser};
pub(super) use token::is_name;

/// Reads a value for [`Formulas::equality_tolerance`].
pub fn parse_tolerance(text: &str) -> Result<f64, function::Error> {
    let share = text.parse().ok().filter(|share| (0.0..1.0).contains(share));
    share.ok_or_else(|| function::Error("a tolerance is at least 0, and less than 1".into()))
}

/// A function that is put together from formulas.
#[derive(Clone)]
pub struct Formulas {
    variables: Vec<Variable>,
    names: HashMap<String, Value>,
    code: Builder,
    objectives: Vec<(Sense, Option<String>, Value)>,
    constraints: Vec<Link>,
    tolerance: f64,
    /// Every formula so far.
    given: Vec<(Role, String)>,
}

debug_fields!(Formulas { variables, given });

impl Formulas {
    /// No formulas yet. A variable hides a constant of the same name, such as `e`.
    pub fn new(variables: Vec<Variable>) -> Self {
        let name = |(index, at): (u32, &Variable)| (at.name.clone(), Value::Register(index));
        Self {
            names: (0..).zip(&variables).map(name).collect(),
            code: Builder::new(variables.len()),
            variables,
            objectives: Vec::new(),
            constraints: Vec::new(),
            tolerance: EQUALITY_TOLERANCE,
            given: Vec::new(),
        }
    }

    /// Adds `NAME = FORMULA`, a name that later formulas may use.
    pub fn definition(&mut self, text: &str) -> Result<(), Error> {
        let (name, value) = self.parser(Role::Definition, text)?.definition()?;
        self.names.insert(name.into(), value);
        Ok(())
    }

    /// Adds an objective: `FORMULA`, or `NAME = FORMULA` to name it in reports.
    pub fn objective(&mut self, sense: Sense, text: &str) -> Result<(), Error> {
        let (name, value) = self.parser(Role::Objective(sense), text)?.objective()?;
        self.objectives.push((sense, name.map(Into::into), value));
        Ok(())
    }

    /// Adds a comparison such as `x + y <= 1`. A chain such as `0 < x < y` is one for each link.
    pub fn constraint(&mut self, text: &str) -> Result<(), Error> {
        let excesses = self.parser(Role::Constraint, text)?.constraint()?;
        self.constraints.extend(excesses);
        Ok(())
    }

    /// Sets the share of an equality's size by which its sides may differ. The default is 1e-6.
    pub fn equality_tolerance(&mut self, share: f64) {
        self.tolerance = share;
    }

    /// The function, with its objectives in the order in which they were added.
    pub fn function(mut self) -> Result<Function, function::Error> {
        let senses: Vec<_> = self.objectives.iter().map(|goal| goal.0).collect();
        let (mut goals, mut outputs) = (Goal::numbered(&senses), Vec::new());
        for (goal, (_, name, value)) in goals.iter_mut().zip(self.objectives) {
            name.into_iter().for_each(|name| goal.name = name);
            outputs.push(value);
        }
        let (mut differences, mut bands) = (Vec::new(), Vec::new());
        for link in &self.constraints {
            match self.code.band(link.value) {
                _ if link.is_equality => differences.push(link.value),
                Some(band) => bands.push(band),
                None => outputs.push(link.value),
            }
        }
        let shape = Function::new(self.variables, goals)?;
        let shape = shape.with_constraints(outputs.len() - senses.len())?;
        let shape = shape.with_sides(differences.len() + bands.len())?;
        let allowed = equality::allowances(
            &mut self.code,
            shape.variables(),
            &differences,
            self.tolerance,
        );
        bands.extend(differences.into_iter().zip(allowed));
        for sign in [1.0, -1.0] {
            for &(residual, allowed) in &bands {
                let operands = [Value::Constant(sign), residual];
                let signed = self.code.apply(Operation::Multiply, &operands);
                outputs.push(self.code.apply(Operation::Subtract, &[signed, allowed]));
            }
        }
        let mut text: String = self.given.iter().flat_map(|at| [&at.1, "\n"]).collect();
        if self.tolerance != EQUALITY_TOLERANCE {
            text += &format!("within {}\n", self.tolerance);
        }
        let origin = Origin::Formulas {
            variables: shape.variables().into(),
            formulas: self.given,
            equality_tolerance: self.tolerance,
        };
        Ok(shape
            .with_evaluator(Arc::new(self.code.finish(&outputs)))
            .named("formula")
            .defined_as(&text)
            .made_from(origin))
    }

    fn parser<'a, 't>(&'a mut self, role: Role, text: &'t str) -> Result<Parser<'a, 't>, Error> {
        self.given.push((role, text.into()));
        Parser::new(text, &self.names, &self.variables, &mut self.code)
    }
}
