//! A function's objectives.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Error;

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
