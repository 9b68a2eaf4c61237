//! A cost as users see it: an exact whole number, or a real one.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A cost. Whole costs stay exact past 2^53 and print without a point, in JSON too.
///
/// The two kinds compare by value: `Cost::from(3) == Cost::from(3.0)`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cost {
    /// The cost of a tour or an assignment with whole entries.
    Whole(i64),
    /// Any other cost.
    Real(f64),
}

impl Cost {
    /// A problem's whole-number cost in the user's units; see
    /// [`Problem::scale`](crate::problem::Problem::scale).
    pub fn scaled(cost: i64, scale: Option<f64>) -> Self {
        scale.map_or(Self::Whole(cost), |scale| Self::Real(cost as f64 / scale))
    }

    /// The nearest real number.
    pub fn real(self) -> f64 {
        match self {
            Self::Whole(cost) => cost as f64,
            Self::Real(cost) => cost,
        }
    }

    /// The largest whole cost that is no greater: what a target means to a whole-number problem.
    pub fn floor(self) -> i64 {
        match self {
            Self::Whole(cost) => cost,
            Self::Real(cost) => cost.floor() as i64,
        }
    }
}

impl From<i64> for Cost {
    fn from(cost: i64) -> Self {
        Self::Whole(cost)
    }
}

impl From<f64> for Cost {
    fn from(cost: f64) -> Self {
        Self::Real(cost)
    }
}

impl PartialEq for Cost {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let by_value = self.real().partial_cmp(&other.real())?;
        // Large whole numbers that differ may round to one real number.
        Some(by_value.then_with(|| self.floor().cmp(&other.floor())))
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Whole(cost) => cost.fmt(out),
            Self::Real(cost) if cost == 0.0 || (1e-5..1e16).contains(&cost.abs()) => cost.fmt(out),
            Self::Real(cost) => fmt::LowerExp::fmt(&cost, out),
        }
    }
}

impl FromStr for Cost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text.parse(), text.parse::<f64>()) {
            (Ok(whole), _) => Ok(Self::Whole(whole)),
            (_, Ok(real)) if real.is_finite() => Ok(Self::Real(real)),
            _ => Err("a cost is a finite number"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_costs_stay_exact() {
        let (large, larger) = (Cost::Whole(1 << 60), Cost::Whole((1 << 60) + 1));
        assert!(large < larger && Cost::Real(large.real()) < larger);
        let json = serde_json::to_string(&[larger, Cost::Real(0.5)]).unwrap();
        assert_eq!(json, "[1152921504606846977,0.5]");
        assert_eq!(larger.to_string().parse(), Ok(larger));
        assert!(Cost::Whole(7) < "7.5".parse().unwrap());
        assert!("nan".parse::<Cost>().is_err());
    }
}
