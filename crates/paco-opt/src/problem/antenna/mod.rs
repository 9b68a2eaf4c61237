//! Calibration of a radio interferometer's antennas from residual delays (Angus 8).
//!
//! Each antenna has seven corrections. The delay that they model, in nanoseconds, is
//! `position . direction / c + offset[band] + rate t + acceleration t^2`, with `t` in days since
//! the first observation. A baseline's delay is that of its second antenna less that of its first.

mod algebra;
mod fit;
mod formulation;
mod generate;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use fit::Fit;
pub use formulation::{Formulation, Ranges};
pub use generate::{Synthetic, generate};

/// The most antennas.
pub const MAX_ANTENNAS: usize = 64;
/// No delay, in nanoseconds, and no time, in days, is larger.
pub const LARGEST: f64 = 1e12;
/// In metres a nanosecond.
const LIGHT: f64 = 0.299_792_458;

/// One of an antenna's corrections.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// Its unit.
    pub unit: &'static str,
    /// The thesis searches this far to either side of 0 (Table 8.1).
    pub bound: f64,
}

const fn parameter(name: &'static str, unit: &'static str, bound: f64) -> Parameter {
    Parameter { name, unit, bound }
}

/// An antenna's corrections, in order.
pub const PARAMETERS: [Parameter; 7] = [
    parameter("x", "m", 1.0),
    parameter("y", "m", 1.0),
    parameter("z", "m", 1.0),
    parameter("offset1", "ns", 5.0),
    parameter("offset2", "ns", 5.0),
    parameter("rate", "ns/day", 50.0),
    parameter("acceleration", "ns/day^2", 50.0),
];

/// A value for each of the [`PARAMETERS`].
pub type Corrections = [f64; 7];

/// Why observations, or a formulation, are refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    /// The index of the observation at fault, if one is.
    pub observation: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

fn fault(cause: impl Into<String>) -> Error {
    Error {
        observation: None,
        cause: cause.into(),
    }
}

/// One measured residual delay.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Observation {
    /// In days, from any origin.
    pub time: f64,
    /// The baseline's antennas, as indices.
    pub ends: [usize; 2],
    /// The index of the band.
    pub band: usize,
    /// The unit vector towards the source, in the frame of the antennas' positions.
    pub direction: [f64; 3],
    /// In nanoseconds.
    pub delay: f64,
}

/// A pair of antennas, with its observations.
#[derive(Clone, Debug, PartialEq)]
pub struct Baseline {
    /// Its antennas, in the order in which it was first observed.
    pub ends: [usize; 2],
    /// The indices of its observations.
    pub observations: Vec<usize>,
    /// The triangle of the QR factorisation of its terms beside its delays. Misfits follow from
    /// it exactly, in a time that does not depend on the number of observations.
    factor: [[f64; 8]; 8],
}

/// Observations that have been checked. Cheap to clone.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "StoredSession", into = "StoredSession")]
pub struct Session {
    /// Its name in reports.
    pub name: String,
    antennas: Arc<[String]>,
    bands: Arc<[String]>,
    observations: Arc<[Observation]>,
    baselines: Arc<[Baseline]>,
    epoch: f64,
    reference: usize,
}

impl Observation {
    /// What each correction is multiplied by.
    fn terms(&self, epoch: f64) -> Corrections {
        let ([x, y, z], time) = (self.direction.map(|part| part / LIGHT), self.time - epoch);
        let band = |band: usize| f64::from(self.band == band);
        [x, y, z, band(0), band(1), time, time * time]
    }

    fn modelled(&self, epoch: f64, corrections: &[Corrections]) -> f64 {
        let pairs = difference(self.ends, corrections)
            .into_iter()
            .zip(self.terms(epoch));
        pairs.map(|(value, term)| value * term).sum()
    }

    fn check(&self, antennas: usize, bands: usize) -> Result<(), String> {
        let length = self
            .direction
            .iter()
            .map(|part| part * part)
            .sum::<f64>()
            .sqrt();
        if self.ends.iter().any(|&end| end >= antennas) || self.band >= bands {
            Err("there is no such antenna or band".into())
        } else if self.ends[0] == self.ends[1] {
            Err("a baseline needs two different antennas".into())
        } else if !(0.98..=1.02).contains(&length) {
            Err(format!(
                "the direction must be a unit vector, and its length is {length:.3}"
            ))
        } else if !(self.time.abs() <= LARGEST && self.delay.abs() <= LARGEST) {
            Err(format!(
                "a time in days or a delay in ns is at most {LARGEST:e}"
            ))
        } else {
            Ok(())
        }
    }
}

fn difference([first, second]: [usize; 2], corrections: &[Corrections]) -> Corrections {
    std::array::from_fn(|at| corrections[second][at] - corrections[first][at])
}

impl Baseline {
    fn new(indices: Vec<usize>, all: &[Observation], epoch: f64) -> Self {
        let ends = all[indices[0]].ends;
        let mut factor = [[0.0; 8]; 8];
        for observation in indices.iter().map(|&index| &all[index]) {
            let sign = if observation.ends == ends { 1.0 } else { -1.0 };
            let mut row = [sign * observation.delay; 8];
            row[..7].copy_from_slice(&observation.terms(epoch));
            algebra::absorb(&mut factor, &mut row);
        }
        Self {
            ends,
            observations: indices,
            factor,
        }
    }

    /// The sum of its squared misfits, given its second antenna's corrections less its first's.
    #[inline]
    fn squares(&self, difference: &Corrections) -> f64 {
        let misfit = |row: &[f64; 8]| {
            let terms = row.iter().zip(difference).map(|(term, value)| term * value);
            (terms.sum::<f64>() - row[7]).powi(2)
        };
        self.factor.iter().map(misfit).sum()
    }

    /// The root mean square of its misfits in nanoseconds, given each antenna's corrections.
    ///
    /// # Panics
    /// It may, unless there are corrections for each antenna.
    pub fn rms(&self, corrections: &[Corrections]) -> f64 {
        (self.squares(&difference(self.ends, corrections)) / self.observations.len() as f64).sqrt()
    }
}

impl Session {
    /// The reference antenna is the first of those in the most baselines.
    pub fn new(
        name: &str,
        antennas: Vec<String>,
        bands: Vec<String>,
        observations: Vec<Observation>,
    ) -> Result<Self, Error> {
        if observations.is_empty() {
            return Err(fault("there are no observations"));
        } else if antennas.len() > MAX_ANTENNAS || bands.len() > 2 {
            return Err(fault(format!(
                "a session has at most {MAX_ANTENNAS} antennas and 2 bands"
            )));
        }
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, observation) in observations.iter().enumerate() {
            (observation.check(antennas.len(), bands.len())).map_err(|cause| Error {
                observation: Some(index),
                cause,
            })?;
            let [a, b] = observation.ends;
            groups.entry((a.min(b), a.max(b))).or_default().push(index);
        }
        let epoch = observations
            .iter()
            .map(|at| at.time)
            .fold(f64::MAX, f64::min);
        let baseline = |indices| Baseline::new(indices, &observations, epoch);
        let baselines: Arc<[_]> = groups.into_values().map(baseline).collect();
        let degree = |antenna: &usize| {
            baselines
                .iter()
                .filter(|at| at.ends.contains(antenna))
                .count()
        };
        Ok(Self {
            name: name.into(),
            reference: (0..antennas.len()).rev().max_by_key(degree).unwrap_or(0),
            antennas: antennas.into(),
            bands: bands.into(),
            observations: observations.into(),
            baselines,
            epoch,
        })
    }

    /// Gives all corrections relative to this antenna.
    pub fn with_reference(mut self, name: &str) -> Result<Self, Error> {
        let found = self.antennas.iter().position(|known| known == name);
        self.reference = found.ok_or_else(|| {
            let (name, names) = (name.escape_debug(), self.antennas.join(", "));
            fault(format!(
                "there is no antenna `{name}`; choose from {}",
                names.escape_debug()
            ))
        })?;
        Ok(self)
    }

    /// The antennas' names.
    pub fn antennas(&self) -> &[String] {
        &self.antennas
    }

    /// The bands' names, in the order of their offsets.
    pub fn bands(&self) -> &[String] {
        &self.bands
    }

    /// The observations.
    pub fn observations(&self) -> &[Observation] {
        &self.observations
    }

    /// The pairs of antennas that have observations.
    pub fn baselines(&self) -> &[Baseline] {
        &self.baselines
    }

    /// The index of the antenna whose corrections are 0.
    pub fn reference(&self) -> usize {
        self.reference
    }

    /// The time of the first observation, at which the offsets hold.
    pub fn epoch(&self) -> f64 {
        self.epoch
    }

    /// A baseline's name, such as `North-South`.
    ///
    /// # Panics
    /// If either index is not that of an antenna.
    pub fn baseline_name(&self, [first, second]: [usize; 2]) -> String {
        format!("{}-{}", self.antennas[first], self.antennas[second])
    }

    /// The delay that each antenna's corrections give for an observation.
    ///
    /// # Panics
    /// It may, unless there are corrections for each antenna.
    pub fn modelled(&self, observation: &Observation, corrections: &[Corrections]) -> f64 {
        observation.modelled(self.epoch, corrections)
    }

    /// The root mean square of all misfits, in nanoseconds.
    ///
    /// # Panics
    /// It may, unless there are corrections for each antenna.
    pub fn rms(&self, corrections: &[Corrections]) -> f64 {
        let squares = |at: &Baseline| at.squares(&difference(at.ends, corrections));
        (self.baselines.iter().map(squares).sum::<f64>() / self.observations.len() as f64).sqrt()
    }

    /// The change of each correction that moves a delay by at most 1 ns.
    fn natural_units(&self) -> Corrections {
        let times = self.observations.iter().map(|at| at.time - self.epoch);
        // A millionth of a day keeps the units finite if all times are equal.
        let span = times.fold(1e-6, f64::max);
        [
            LIGHT,
            LIGHT,
            LIGHT,
            1.0,
            1.0,
            1.0 / span,
            1.0 / (span * span),
        ]
    }
}

/// What is serialised of a [`Session`].
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSession {
    name: String,
    antennas: Vec<String>,
    bands: Vec<String>,
    observations: Vec<Observation>,
    reference: usize,
}

impl From<Session> for StoredSession {
    fn from(session: Session) -> Self {
        Self {
            name: session.name,
            antennas: session.antennas.to_vec(),
            bands: session.bands.to_vec(),
            observations: session.observations.to_vec(),
            reference: session.reference,
        }
    }
}

impl TryFrom<StoredSession> for Session {
    type Error = Error;

    fn try_from(stored: StoredSession) -> Result<Self, Error> {
        let reference = Some(stored.reference).filter(|&at| at < stored.antennas.len());
        Ok(Self {
            reference: reference.ok_or_else(|| fault("there is no such reference antenna"))?,
            ..Self::new(
                &stored.name,
                stored.antennas,
                stored.bands,
                stored.observations,
            )?
        })
    }
}
