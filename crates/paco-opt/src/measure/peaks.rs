//! The peak ratio of the CEC 2013 niching competition.

use super::order::order;
use super::{Error, check, squared_distance};

/// What is known of a function's global optima.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peaks {
    /// How many there are.
    pub count: usize,
    /// Their cost.
    pub cost: f64,
    /// Points this close are at the same one.
    pub radius: f64,
}

impl Peaks {
    /// The share of them that were found: by a point whose cost is within `accuracy` of theirs,
    /// and that is not within the radius of a better such point. Each row is a point's variables
    /// and then its cost.
    ///
    /// ```
    /// # use paco_opt as paco;
    /// let peaks = paco::measure::Peaks { count: 4, cost: 0.0, radius: 0.5 };
    /// let rows = [[1.0, 0.0], [1.1, 0.001], [3.0, 0.005], [5.0, 0.2]];
    /// assert_eq!(peaks.ratio(&rows, 0.01), Ok(0.5));
    /// ```
    pub fn ratio(&self, rows: &[impl AsRef<[f64]>], accuracy: f64) -> Result<f64, Error> {
        check(&[[self.cost, self.radius, accuracy]], 3)?;
        let width = rows.first().map_or(1, |row| row.as_ref().len());
        check(rows, width)?;
        let mut seeds: Vec<&[f64]> = Vec::new();
        let mut found = 0;
        for index in order(rows.len(), |index| rows[index].as_ref()[width - 1]) {
            let (point, cost) = rows[index as usize].as_ref().split_at(width - 1);
            let is_apart = |seed: &&[f64]| squared_distance(seed, point).sqrt() > self.radius;
            if cost[0] - self.cost > accuracy {
                break;
            } else if seeds.iter().all(is_apart) {
                seeds.push(point);
                found += usize::from((cost[0] - self.cost).abs() <= accuracy);
            }
        }
        Ok(found.min(self.count) as f64 / self.count.max(1) as f64)
    }
}
