//! A function as its user writes it, in options or in a TOML file.

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::parse_variables;
use crate::format::Error;
use crate::format::formula::{self, Formulas, parse_tolerance};
use crate::format::source::{Source, quoted};
use crate::problem::function::{self, Function, MAX_VARIABLES, Role, Sense, Variable};

/// Variables and formulas that are not yet put together.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Its name in reports.
    pub name: Option<String>,
    /// Its variables, in order.
    pub variables: Vec<Variable>,
    /// Each formula with its role, and its origin for a message: an option, or a file and line.
    pub formulas: Vec<(Role, String, String)>,
    /// See [`Formulas::equality_tolerance`].
    pub equality_tolerance: Option<f64>,
}

type Entry<'a> = Spanned<DeValue<'a>>;

impl Description {
    /// Reads a TOML file. Variables and objectives keep the file's order.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(&Source::read(path.as_ref())?)
    }

    pub(in crate::format) fn from_source(source: &Source) -> Result<Self, Error> {
        let table = DeTable::parse(&source.text).map_err(|error| source.toml_error(&error))?;
        // Counting each formula's line from the top would take quadratic time.
        let (mut offset, mut line) = (0, 1);
        let mut description = Self {
            name: Some(source.stem().into()),
            ..Self::default()
        };
        for (key, value) in in_order(table.get_ref()) {
            let role = match &*key.replace('-', "_") {
                "name" => {
                    description.name = Some(text(source, value)?);
                    continue;
                }
                "equality_tolerance" => {
                    let fault =
                        |cause| source.error_at_offset(value.span().start, format!("{cause}"));
                    let share = parse_tolerance(&text(source, value)?).map_err(fault)?;
                    description.equality_tolerance = Some(share);
                    continue;
                }
                "variable" | "variables" => None,
                "define" => Some(Role::Definition),
                "minimize" | "minimise" => Some(Role::Objective(Sense::Minimize)),
                "maximize" | "maximise" => Some(Role::Objective(Sense::Maximize)),
                "subject_to" => Some(Role::Constraint),
                _ => {
                    let keys = "name, variables, define, minimize, maximize, subject_to and equality_tolerance";
                    let cause = format!("{} is not one of {keys}", quoted(key));
                    return Err(source.error_at_offset(value.span().start, cause));
                }
            };
            for (name, item) in items(value) {
                let start = item.span().start;
                line = line + source.line_ends(offset..start) - source.line_ends(start..offset);
                offset = start;
                description.add(source, role, name, item, line)?;
            }
        }
        Ok(description)
    }

    /// Adds a formula, or with no role a variable.
    fn add(
        &mut self,
        source: &Source,
        role: Option<Role>,
        name: Option<&str>,
        item: &Entry,
        line: usize,
    ) -> Result<(), Error> {
        let at =
            |cause: &dyn ToString| source.error_at_offset(item.span().start, cause.to_string());
        let body = match (role, item.get_ref().as_array().map(|pair| &pair[..])) {
            (None, Some(list)) => {
                let words = list.iter().map(|word| text(source, word));
                let words: Vec<_> = words.collect::<Result<_, _>>()?;
                let is_number = |word: &String| word.trim().parse::<f64>().is_ok();
                match &words[..] {
                    [low, high] if is_number(low) => format!("{low}..{high}"),
                    _ if words.iter().all(is_number) => {
                        let cause = "write two bounds as [0, 5], or listed values as \"{1, 2, 5}\"";
                        return Err(at(&cause));
                    }
                    _ => format!("{{{}}}", words.join(",")),
                }
            }
            _ => text(source, item)?,
        };
        let whole = match name {
            Some(name) if role != Some(Role::Constraint) => format!("{name} = {body}"),
            _ => body,
        };
        match role {
            Some(role) => self.formulas.push((role, whole, source.place(line))),
            None => (self.variables).extend(parse_variables(&whole).map_err(|cause| at(&cause))?),
        }
        if self.variables.len() > MAX_VARIABLES {
            return Err(at(&format!(
                "a function has at most {MAX_VARIABLES} variables"
            )));
        }
        Ok(())
    }

    /// The function that the formulas describe.
    pub fn function(&self) -> Result<Function, function::Error> {
        let mut formulas = Formulas::new(self.variables.clone());
        if let Some(share) = self.equality_tolerance {
            formulas.equality_tolerance(share);
        }
        let mut all: Vec<_> = self.formulas.iter().collect();
        all.sort_by_key(|formula| formula.0 != Role::Definition);
        for (role, text, origin) in all {
            let origin = origin.trim_end_matches([':', ' ']);
            let fault = |cause: formula::Error| function::Error(format!("{origin}: {cause}"));
            match *role {
                Role::Definition => formulas.definition(text),
                Role::Objective(sense) => formulas.objective(sense, text),
                Role::Constraint => formulas.constraint(text),
            }
            .map_err(fault)?;
        }
        let function = formulas.function()?;
        Ok(match &self.name {
            Some(name) => function.named(name),
            None => function,
        })
    }
}

fn in_order<'a, 't>(table: &'a DeTable<'t>) -> Vec<(&'a str, &'a Entry<'t>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    let named = entries.into_iter();
    named
        .map(|(key, value)| (&**key.get_ref(), value))
        .collect()
}

/// A key holds one item, a list of them, or a table of named ones.
fn items<'a, 't>(value: &'a Entry<'t>) -> Vec<(Option<&'a str>, &'a Entry<'t>)> {
    match value.get_ref() {
        DeValue::Array(list) => list.iter().map(|item| (None, item)).collect(),
        DeValue::Table(table) => {
            let entries = in_order(table).into_iter();
            entries.map(|(name, item)| (Some(name), item)).collect()
        }
        _ => vec![(None, value)],
    }
}

fn text(source: &Source, value: &Entry) -> Result<String, Error> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(number) => Ok(number.to_string()),
        DeValue::Float(number) => Ok(number.to_string()),
        other => Err(source.error_at_offset(
            value.span().start,
            format!(
                "expected a string or a number, not this {}",
                other.type_str()
            ),
        )),
    }
}
