//! The finding of a comparison that fails.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::lockstep;
use crate::host;

/// The first value in which the simulator and what it is checked against disagree. With neither
/// cycle nor iteration, it is a part of a bitstream that is not as it was routed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
pub struct Difference {
    /// The simulator's cycle, counted from its reset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycle: Option<u64>,
    /// The iteration, counted from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iteration: Option<u32>,
    /// What differs.
    pub signal: String,
    /// The simulator's value.
    pub simulator: Value,
    /// The other's value; text if it has unknown bits.
    pub other: Value,
    /// The other's name.
    #[serde(skip)]
    pub against: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cycle = self.cycle.map(|cycle| format!("cycle {cycle}"));
        let iteration = self.iteration.map(|number| format!("iteration {number}"));
        let when: Vec<_> = cycle.into_iter().chain(iteration).collect();
        let plain = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), String::from)
        };
        let (when, ours) = match when.is_empty() {
            true => ("the run is equal, but".into(), "the routed design"),
            false => (format!("in {},", when.join(" of ")), "the simulator"),
        };
        write!(
            f,
            "{when} {} is {} in {ours} and {} in {}",
            self.signal,
            plain(&self.simulator),
            plain(&self.other),
            self.against
        )
    }
}

impl Difference {
    /// The difference that ended a run, if one did.
    pub fn behind(error: &host::Error) -> Option<&Self> {
        match error {
            host::Error::Device(cause) => cause.downcast_ref(),
            _ => None,
        }
    }
}

impl From<lockstep::Error> for host::Error {
    fn from(error: lockstep::Error) -> Self {
        let lockstep::Error::Different(found) = error else {
            return Self::device(error);
        };
        let element = found.element.map(|element| format!("[{element}]"));
        Self::device(Difference {
            cycle: Some(found.cycle),
            iteration: None,
            signal: format!("{}{}", found.signal, element.unwrap_or_default()),
            simulator: found.simulator.into(),
            other: match found.unknown {
                0 => found.verilog.into(),
                _ => found.verilog_text().into(),
            },
            against: found.tool.to_string(),
        })
    }
}
