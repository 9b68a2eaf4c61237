//! A function's variables and objectives.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Error;

/// No bound is larger in magnitude, so that ranges and their squares stay finite.
const LARGEST_BOUND: f64 = 1e150;
/// Beyond this, `f64` has no halves, which rounding needs.
const LARGEST_INTEGER: f64 = (1_u64 << 52) as f64;

/// A variable, and the values that it may take. Equal bounds fix it.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
pub struct Variable {
    /// Its name in formulas and reports.
    pub name: String,
    /// Its least value.
    pub low: f64,
    /// Its greatest value.
    pub high: f64,
    /// Whether it takes only whole values.
    pub is_integer: bool,
}

impl Variable {
    /// A real variable. Both bounds are included.
    pub fn real(name: impl Into<String>, low: f64, high: f64) -> Self {
        Self {
            name: name.into(),
            low,
            high,
            is_integer: false,
        }
    }

    /// An integer variable. Both bounds are included.
    pub fn integer(name: impl Into<String>, low: i64, high: i64) -> Self {
        Self {
            is_integer: true,
            ..Self::real(name, low as f64, high as f64)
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

    /// The nearest value that it may take.
    #[inline]
    pub fn nearest(&self, value: f64) -> f64 {
        // Adding 0 turns -0 into 0, so that equal points are written alike.
        let value = if self.is_integer {
            value.round() + 0.0
        } else {
            value
        };
        value.max(self.low).min(self.high)
    }

    /// The value at a share of the way from 0 to 1. Each integer has an equal part of the way.
    #[inline]
    pub fn at(&self, share: f64) -> f64 {
        let margin = self.margin();
        self.nearest(self.low - margin + share * (self.range() + 2.0 * margin))
    }

    /// The inverse of [`Variable::at`]; one half for a fixed variable.
    #[inline]
    pub fn share(&self, value: f64) -> f64 {
        let (margin, range) = (self.margin(), self.range());
        if range == 0.0 {
            return 0.5;
        }
        (value - self.low + margin) / (range + 2.0 * margin)
    }

    /// How far beyond each bound a number still rounds to it.
    pub(crate) fn margin(&self) -> f64 {
        if self.is_integer { 0.5 } else { 0.0 }
    }

    /// The same variable if it is valid, with an integer's bounds moved in to whole numbers.
    pub(crate) fn checked(mut self) -> Result<Self, Error> {
        let largest = if self.is_integer {
            LARGEST_INTEGER
        } else {
            LARGEST_BOUND
        };
        let fault = if self.name.is_empty() {
            "a variable needs a name".into()
        } else if !(self.low.abs() <= largest && self.high.abs() <= largest) {
            format!("its bounds must be numbers within {largest:.1e} of 0")
        } else if self.low > self.high {
            "its lower bound is above its upper bound".into()
        } else if self.is_integer && self.low.ceil() > self.high.floor() {
            "no integer lies between its bounds".into()
        } else {
            if self.is_integer {
                (self.low, self.high) = (self.low.ceil() + 0.0, self.high.floor());
            }
            return Ok(self);
        };
        Err(Error(format!("variable {self}: {fault}")))
    }
}

/// The variable as `NAME=LOW..HIGH`.
impl fmt::Display for Variable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, low, high) = (self.name.escape_debug(), self.low, self.high);
        if self.is_integer && low.abs().max(high.abs()) <= LARGEST_INTEGER {
            write!(out, "{name}={low}..{high}:int")
        } else {
            write!(out, "{name}={low:?}..{high:?}")
        }
    }
}

/// Whether less or more is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sense {
    /// Less is better.
    #[serde(rename = "min")]
    Minimize,
    /// More is better.
    #[serde(rename = "max")]
    Maximize,
}

impl Sense {
    /// Turns a value in the user's sign into a cost to minimise, or back. It never gives -0.
    #[inline]
    pub fn turn(self, value: f64) -> f64 {
        match self {
            Self::Minimize => value + 0.0,
            Self::Maximize => 0.0 - value,
        }
    }
}

impl fmt::Display for Sense {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Minimize => "min",
            Self::Maximize => "max",
        })
    }
}

impl FromStr for Sense {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match &*text.trim().to_lowercase() {
            "min" | "minimize" | "minimise" => Ok(Self::Minimize),
            "max" | "maximize" | "maximise" => Ok(Self::Maximize),
            _ => Err(Error(format!(
                "`{}` is neither min nor max",
                text.escape_debug()
            ))),
        }
    }
}

/// An objective.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub struct Goal {
    /// Its name in reports.
    pub name: String,
    /// Whether less or more is better.
    pub sense: Sense,
}

impl Goal {
    /// An objective to minimise.
    pub fn minimize(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            sense: Sense::Minimize,
        }
    }

    /// An objective to maximise.
    pub fn maximize(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            sense: Sense::Maximize,
        }
    }

    /// Objectives `f1`, `f2`, … with these senses; a single one is `f`.
    pub fn numbered(senses: &[Sense]) -> Vec<Self> {
        let name = |index: usize| match senses.len() {
            1 => "f".into(),
            _ => format!("f{}", index + 1),
        };
        let goal = |(index, &sense)| Self {
            name: name(index),
            sense,
        };
        senses.iter().enumerate().map(goal).collect()
    }
}

/// As the heading of a column: `min:NAME` or `max:NAME`.
impl fmt::Display for Goal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.sense, self.name)
    }
}
