//! The serialised form of a [`Function`]: its variables and objectives, and what computes them.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::description::Description;
use crate::format::program::Program;
use crate::problem::function::builtin::Builtin;
use crate::problem::function::{Error, Function, Goal, Origin, Variable};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    name: String,
    variables: Vec<Variable>,
    goals: Vec<Goal>,
    /// With the equalities of formulas.
    constraints: usize,
    /// The number of other equalities, and their tolerance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    equalities: Option<(usize, f64)>,
    definition: String,
    /// `None` if its user computes it, by ask and tell.
    origin: Option<Origin>,
}

impl Serialize for Function {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.evaluator().is_some() && self.origin().is_none() {
            return Err(ser::Error::custom(format_args!(
                "the function {:?} cannot be serialised, as a closure computes it; formulas, \
                 outside programs and built-in functions can",
                self.name()
            )));
        }
        let equalities = (self.equality_tolerance()).map(|share| (self.equalities(), share));
        let stored = Stored {
            name: self.name().into(),
            variables: self.variables().into(),
            goals: self.goals().into(),
            constraints: self.all_constraints() - equalities.map_or(0, |at| at.0),
            equalities,
            definition: self.definition().into(),
            origin: self.origin().cloned(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Function {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?
            .function()
            .map_err(de::Error::custom)
    }
}

impl Stored {
    fn function(self) -> Result<Function, Box<dyn std::error::Error>> {
        let shape =
            Function::new(self.variables, self.goals)?.with_constraints(self.constraints)?;
        let (count, tolerance) = self.equalities.unzip();
        let shape = shape.with_equalities(count.unwrap_or(0), tolerance)?;
        let shape = shape.named(&self.name).defined_as(&self.definition);
        let computed = match self.origin {
            None => return Ok(shape),
            Some(Origin::Builtin { name, data }) => {
                let rows = |file: &str| {
                    let rows = data.get(file).cloned();
                    rows.ok_or_else(|| Error(format!("{name} lacks the data of {file}")))
                };
                Builtin::named(&name)?.function_with(Some(shape.variables().len()), &rows)?
            }
            Some(Origin::Formulas {
                variables,
                formulas,
                equality_tolerance,
            }) => {
                let placed = |(role, text)| (role, text, "a stored formula".into());
                let description = Description {
                    name: None,
                    variables,
                    formulas: formulas.into_iter().map(placed).collect(),
                    equality_tolerance: Some(equality_tolerance),
                };
                description.function()?
            }
            Some(Origin::Program {
                command,
                workers,
                timeout,
                log,
                is_noisy,
            }) => Program {
                workers,
                timeout,
                log,
                is_noisy,
                ..Program::new(command)
            }
            .compute(shape.clone())?,
        };
        let fault = "the function has other variables or values than what computes it";
        Ok(shape.computed_as(computed).ok_or(fault)?)
    }
}
