//! What computes a function, as data from which it can be made again.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Sense, Variable};

/// What a function's evaluator was made from. A closure has no such description.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Origin {
    Builtin {
        name: String,
        /// The rows of each data file that it read.
        data: BTreeMap<String, Vec<Vec<f64>>>,
    },
    Formulas {
        /// With their first bounds, which the tolerance of equalities depends on.
        variables: Vec<Variable>,
        formulas: Vec<(Role, String)>,
        equality_tolerance: f64,
    },
    Program {
        command: String,
        workers: usize,
        timeout: Option<Duration>,
        log: Option<(PathBuf, u64)>,
        is_noisy: bool,
    },
}

/// What a formula is for. Definitions are read first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// `NAME = FORMULA`, for other formulas to use.
    Definition,
    /// An objective.
    Objective(Sense),
    /// A comparison that must hold.
    Constraint,
}
