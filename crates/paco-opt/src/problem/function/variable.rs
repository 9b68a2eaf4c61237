//! A function's variables: real, integer, logarithmic, listed and categorical.

use std::fmt;

use libm::{exp, log};
use serde::{Deserialize, Serialize};

use super::Error;
use crate::run::Cost;

/// No bound is larger in magnitude, so that ranges and their squares stay finite.
const LARGEST_BOUND: f64 = 1e150;
/// Beyond this, `f64` has no halves, which rounding needs.
const LARGEST_INTEGER: f64 = (1_u64 << 52) as f64;
/// The most listed values or categories of a variable.
const MOST_CHOICES: usize = 1000;

/// A variable, and the values that it may take. Equal bounds fix it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// Its name in formulas and reports.
    pub name: String,
    /// Its least value.
    pub low: f64,
    /// Its greatest value.
    pub high: f64,
    /// Whether it takes only whole values.
    pub is_integer: bool,
    /// How its values lie between the bounds.
    #[serde(default, skip_serializing_if = "Scale::is_linear")]
    pub scale: Scale,
}

/// How a variable's values lie between its bounds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// Equal differences count alike.
    #[default]
    Linear,
    /// Equal ratios count alike.
    Logarithmic,
    /// Only these values, in ascending order.
    Listed(Vec<f64>),
    /// Names in no order. A point holds a category's index, from 0.
    Categories(Vec<String>),
}

impl Scale {
    /// Whether it is the plain scale.
    pub fn is_linear(&self) -> bool {
        matches!(self, Self::Linear)
    }
}

/// A variable's value as its user writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Spelt {
    /// A number, which is whole if the variable is an integer.
    Number(Cost),
    /// A category's name.
    Category(String),
}

impl fmt::Display for Spelt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Category(name) => name.fmt(out),
        }
    }
}

impl Variable {
    /// A real variable. Both bounds are included.
    pub fn real(name: impl Into<String>, low: f64, high: f64) -> Self {
        Self {
            name: name.into(),
            low,
            high,
            is_integer: false,
            scale: Scale::Linear,
        }
    }

    /// An integer variable. Both bounds are included.
    pub fn integer(name: impl Into<String>, low: i64, high: i64) -> Self {
        Self {
            is_integer: true,
            ..Self::real(name, low as f64, high as f64)
        }
    }

    /// A switch, which is 0 or 1.
    pub fn boolean(name: impl Into<String>) -> Self {
        Self::integer(name, 0, 1)
    }

    /// A variable that takes only these values, which may come in any order.
    pub fn listed(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self {
            scale: Scale::Listed(values.into_iter().collect()),
            ..Self::real(name, -LARGEST_BOUND, LARGEST_BOUND)
        }
    }

    /// A choice among names. A point holds the index of one.
    pub fn categorical(
        name: impl Into<String>,
        categories: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        let categories: Vec<_> = categories.into_iter().map(Into::into).collect();
        let last = categories.len().saturating_sub(1) as i64;
        Self {
            scale: Scale::Categories(categories),
            ..Self::integer(name, 0, last)
        }
    }

    /// The same real or integer variable on a logarithmic scale. Its bounds must be above 0.
    pub fn logarithmic(self) -> Self {
        Self {
            scale: Scale::Logarithmic,
            ..self
        }
    }

    /// Real variables `x1`, `x2`, … with the same bounds.
    pub fn many(count: usize, low: f64, high: f64) -> Vec<Self> {
        let numbered = |number| Self::real(format!("x{number}"), low, high);
        (1..=count).map(numbered).collect()
    }

    /// The distance between its bounds.
    pub fn range(&self) -> f64 {
        self.high - self.low
    }

    /// Its categories, if it has any.
    pub fn categories(&self) -> &[String] {
        match &self.scale {
            Scale::Categories(names) => names,
            _ => &[],
        }
    }

    /// Whether it takes every value between its bounds.
    pub fn is_continuous(&self) -> bool {
        !self.is_integer && !matches!(self.scale, Scale::Listed(_))
    }

    /// Those of its listed values that are within its bounds.
    pub(crate) fn listed_values(&self) -> &[f64] {
        let Scale::Listed(values) = &self.scale else {
            return &[];
        };
        let values = &values[values.partition_point(|&value| value < self.low)..];
        &values[..values.partition_point(|&value| value <= self.high)]
    }

    /// The index of the nearest among [`Variable::listed_values`].
    pub(crate) fn listed_index(&self, value: f64) -> usize {
        let values = self.listed_values();
        let above = values.partition_point(|&listed| listed < value);
        let is_lower = |below: &usize| {
            (values.get(above)).is_none_or(|high| value - values[*below] < high - value)
        };
        above.checked_sub(1).filter(is_lower).unwrap_or(above)
    }

    /// The nearest value that it may take.
    #[inline]
    pub fn nearest(&self, value: f64) -> f64 {
        let value = match self.scale {
            Scale::Listed(_) => self.listed_values()[self.listed_index(value)],
            // Adding 0 turns -0 into 0, so that equal points are written alike.
            _ if self.is_integer => value.round() + 0.0,
            _ => value,
        };
        value.max(self.low).min(self.high)
    }

    /// The value at a share of the way from 0 to 1 on its scale. Each listed value, and each
    /// integer on a linear scale, has an equal part of the way.
    #[inline]
    pub fn at(&self, share: f64) -> f64 {
        let margin = self.margin();
        match self.scale {
            Scale::Listed(_) => {
                let values = self.listed_values();
                values[((share * values.len() as f64) as usize).min(values.len() - 1)]
            }
            Scale::Logarithmic if share >= 1.0 => self.high,
            Scale::Logarithmic => {
                let (low, high) = (self.low - margin, self.high + margin);
                self.nearest(low * exp(share * log(high / low)))
            }
            _ => self.nearest(self.low - margin + share * (self.range() + 2.0 * margin)),
        }
    }

    /// The inverse of [`Variable::at`]; one half for a fixed variable.
    #[inline]
    pub fn share(&self, value: f64) -> f64 {
        let (margin, range) = (self.margin(), self.range());
        match self.scale {
            _ if range == 0.0 => 0.5,
            Scale::Listed(_) => {
                (self.listed_index(value) as f64 + 0.5) / self.listed_values().len() as f64
            }
            Scale::Logarithmic => {
                let (low, high) = (self.low - margin, self.high + margin);
                log(value / low) / log(high / low)
            }
            _ => (value - self.low + margin) / (range + 2.0 * margin),
        }
    }

    /// How far beyond each bound a number still rounds to it.
    pub(crate) fn margin(&self) -> f64 {
        if self.is_integer { 0.5 } else { 0.0 }
    }

    /// One of its values as its user writes it.
    pub fn spell(&self, value: f64) -> Spelt {
        match self.categories().get(value as usize) {
            Some(name) => Spelt::Category(name.clone()),
            None if self.is_integer => Spelt::Number(Cost::Whole(value as i64)),
            None => Spelt::Number(Cost::Real(value)),
        }
    }

    /// The value for which a word stands: a category's index, or a switch's `true` or `false`.
    pub fn named_value(&self, word: &str) -> Option<f64> {
        let index = match self.categories() {
            [] if self.is_integer && (self.low, self.high) == (0.0, 1.0) => {
                (["false", "true"].iter()).position(|name| name.eq_ignore_ascii_case(word))
            }
            names => names.iter().position(|name| name == word),
        };
        index.map(|index| index as f64)
    }

    /// The same variable if it is valid, with its bounds moved in to values that it may take.
    pub(crate) fn checked(mut self) -> Result<Self, Error> {
        if let Scale::Listed(values) = &mut self.scale {
            values.iter_mut().for_each(|value| *value += 0.0);
            values.sort_by(f64::total_cmp);
        }
        if let Some(fault) = self.fault_of_scale().or_else(|| self.fault_of_bounds()) {
            return Err(Error(format!("variable {self}: {fault}")));
        }
        if let values @ &[low, ..] = self.listed_values() {
            let is_whole = |value: &f64| value.fract() == 0.0 && value.abs() <= LARGEST_INTEGER;
            (self.is_integer, self.low, self.high) =
                (values.iter().all(is_whole), low, values[values.len() - 1]);
        } else if self.is_integer {
            (self.low, self.high) = (self.low.ceil() + 0.0, self.high.floor());
        }
        Ok(self)
    }

    fn fault_of_bounds(&self) -> Option<String> {
        let largest = if self.is_integer {
            LARGEST_INTEGER
        } else {
            LARGEST_BOUND
        };
        Some(if self.name.is_empty() {
            "a variable needs a name".into()
        } else if !(self.low.abs() <= largest && self.high.abs() <= largest) {
            format!("its bounds must be numbers within {largest:.1e} of 0")
        } else if self.low > self.high {
            "its lower bound is above its upper bound".into()
        } else if self.is_integer && self.low.ceil() > self.high.floor() {
            "no integer lies between its bounds".into()
        } else {
            return None;
        })
    }

    fn fault_of_scale(&self) -> Option<String> {
        let miscounted = |count: usize| !(1..=MOST_CHOICES).contains(&count);
        let count = || format!("it must have 1 to {MOST_CHOICES} values");
        Some(match &self.scale {
            Scale::Logarithmic if self.low < 1.0 / LARGEST_BOUND => {
                "a logarithmic scale needs bounds above 0, and at least 1e-150".into()
            }
            Scale::Listed(values)
                if values.iter().any(|x| x.is_nan() || x.abs() > LARGEST_BOUND) =>
            {
                format!("its values must be numbers within {LARGEST_BOUND:.1e} of 0")
            }
            Scale::Listed(_) if miscounted(self.listed_values().len()) => count(),
            Scale::Listed(values) => {
                let twins = values.windows(2).find(|pair| pair[0] == pair[1])?;
                format!("{} is listed twice", twins[0])
            }
            Scale::Categories(names) if miscounted(names.len()) => count(),
            Scale::Categories(names)
                if !self.is_integer || self.low < 0.0 || self.high >= names.len() as f64 =>
            {
                "its bounds must be indices of its categories".into()
            }
            Scale::Categories(names) if !names.iter().all(|name| is_category(name)) => {
                "a category is a letter or a digit, then letters, digits and _ - + . /".into()
            }
            Scale::Categories(names) => {
                let mut names = names.iter().enumerate();
                let twin = names.find(|(at, name)| self.categories()[..*at].contains(name))?;
                format!("{} is listed twice", twin.1)
            }
            _ => return None,
        })
    }
}

/// A category is one word for a program, and plain text in a spreadsheet.
fn is_category(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && (name.chars()).all(|letter| letter.is_alphanumeric() || "_-+./".contains(letter))
}

/// The variable as `--variable` takes it.
impl fmt::Display for Variable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, low, high) = (self.name.escape_debug(), self.low, self.high);
        let choices: Vec<_> = match &self.scale {
            Scale::Listed(values) => values.iter().map(|&x| Cost::Real(x).to_string()).collect(),
            Scale::Categories(names) => {
                (names.iter().map(|at| at.escape_debug().to_string())).collect()
            }
            scale => {
                let log = if scale.is_linear() { "" } else { ":log" };
                return match self.is_integer && low.abs().max(high.abs()) <= LARGEST_INTEGER {
                    true => write!(out, "{name}={low}..{high}:int{log}"),
                    false => write!(out, "{name}={low:?}..{high:?}{log}"),
                };
            }
        };
        write!(out, "{name}={{{}}}", choices.join(","))
    }
}

/// Stored studies know a program's variables by this text, so it leaves out a linear scale.
impl fmt::Debug for Variable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = out.debug_struct("Variable");
        (fields.field("name", &self.name).field("low", &self.low))
            .field("high", &self.high)
            .field("is_integer", &self.is_integer);
        if !self.scale.is_linear() {
            fields.field("scale", &self.scale);
        }
        fields.finish()
    }
}
