//! How a run's self-adapting parameters moved (Randall 3.3, Foerster et al. 4.4).

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::run::Spent;

/// A longer record loses every second row.
const MOST_ROWS: usize = 1000;

/// A parameter that can adapt itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AdaptiveParameter {
    /// Its name as a parameter, where it is fixed.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// The ends of its range.
    pub range: (f64, f64),
}

/// The evaluations done, and the ants' mean value of each parameter.
pub type Row = (u64, Vec<f64>);

/// How a run's self-adapting parameters moved. In JSON, it is an object with the list `evaluations`
/// and a list for each parameter.
#[derive(Clone, Debug, Default)]
pub struct Adaptation {
    /// The parameters; none for an algorithm that does not adapt.
    pub adapted: &'static [AdaptiveParameter],
    rows: Vec<Row>,
}

impl Adaptation {
    /// A row for each of some iterations, which are spread evenly over the run.
    pub fn rows(&self) -> Vec<Row> {
        self.rows.clone()
    }

    /// Whether no parameter adapted.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The evaluations and the value in each row, for the parameter of this index.
    pub(crate) fn course(&self, parameter: usize) -> impl Iterator<Item = (u64, f64)> {
        (self.rows.iter()).map(move |(evaluations, values)| (*evaluations, values[parameter]))
    }
}

impl Serialize for Adaptation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        let evaluations = Vec::from_iter(self.rows.iter().map(|row| row.0));
        map.serialize_entry("evaluations", &evaluations)?;
        for (index, parameter) in self.adapted.iter().enumerate() {
            let values = Vec::from_iter(self.course(index).map(|(_, value)| value));
            map.serialize_entry(parameter.name, &values)?;
        }
        map.end()
    }
}

/// The rows that a search keeps as it goes.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Log {
    rows: Vec<Row>,
    /// How often it has lost every second row.
    halvings: u32,
}

impl Log {
    /// Takes the `means` of the iteration that has just ended, if a row is due.
    pub fn note(&mut self, spent: &Spent, means: impl FnOnce() -> Vec<f64>) {
        if (spent.iterations - 1).trailing_zeros() < self.halvings {
            return;
        }
        let row = Some((spent.evaluations, means()));
        self.rows.extend(row.filter(|row| !row.1.is_empty()));
        if self.rows.len() > MOST_ROWS {
            self.rows = self.rows.drain(..).step_by(2).collect();
            self.halvings += 1;
        }
    }

    /// The rows that have a value for each of these parameters.
    pub fn of(&self, adapted: &'static [AdaptiveParameter]) -> Adaptation {
        let whole = self.rows.iter().filter(|row| row.1.len() == adapted.len());
        Adaptation {
            adapted,
            rows: whole.cloned().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_evenly_spaced_rows() {
        let (mut log, mut spent) = (Log::default(), Spent::default());
        for iteration in 1..=5000 {
            (spent.iterations, spent.evaluations) = (iteration, 10 * iteration);
            log.note(&spent, || vec![iteration as f64]);
        }
        let expected = (1..=5000).step_by(8).map(|at| (10 * at, vec![at as f64]));
        assert_eq!(log.rows, Vec::from_iter(expected));
    }
}
