//! Users' own data: real coordinates and costs, places on the globe, and names.
//!
//! Real lengths are held as whole multiples of a power of ten, about 13 digits below the longest.
//! Searches then add and compare exactly, and decimals such as 0.1 lose nothing. Where digits are
//! lost, `lengths` keeps them for the reported cost, and `precision` sees that they do not matter.

use super::precision::{cap, imprecise, outlier};
use super::{Tsp, Unrounded};
use crate::problem::metric::GREAT_CIRCLE_SCALE;
use crate::problem::{
    Error, MAX_CITIES, MAX_COST, MAX_ENTRY, MAX_MATRIX_SIZE, Metric, Point, check_size, matrix,
    names,
};

impl Tsp {
    /// Cities in the plane or in space, with distances that are not rounded to whole numbers.
    /// A city so far from the rest that their tours cannot be told apart is an error.
    ///
    /// ```
    /// # use paco_opt as paco;
    /// let tsp = paco::problem::Tsp::from_real_points("", &[[0.0, 0.0, 0.0], [0.3, 0.4, 0.0]])?;
    /// assert_eq!(tsp.user_cost(&[0, 1])?.real(), 1.0);
    /// # Ok::<(), paco::problem::Error>(())
    /// ```
    pub fn from_real_points(name: &str, points: &[Point]) -> Result<Self, Error> {
        check_size(points.len(), MAX_CITIES)?;
        if let Some(city) = points
            .iter()
            .position(|point| point.iter().any(|value| !value.is_finite()))
        {
            return Err(Error::NotFinite { city: city as u32 });
        }
        let offsets = points
            .iter()
            .flat_map(|point| (0..3).map(|axis| point[axis] - points[0][axis]));
        let spread = largest(offsets);
        // No two cities are farther apart than twice the root of 3 times the largest offset.
        let scale = scale_for(3.5 * spread, points.len()).ok_or_else(|| outlier(points))?;
        // Scaling coordinates that are far from 0 would round their differences.
        let is_remote = largest(points[0].into_iter()) > 1e7 * spread && spread > 0.0;
        let origin = if is_remote { points[0] } else { [0.0; 3] };
        let scaled = |point: &Point| [0, 1, 2].map(|axis| (point[axis] - origin[axis]) * scale);
        let scaled = points.iter().map(scaled).collect();
        let unrounded = Unrounded::Points {
            points: points.into(),
            origin,
            edits: Default::default(),
        };
        Self::from_coordinates(name, Metric::Euclidean, scaled)?.rounded_from(unrounded, scale)
    }

    /// Places by latitude and longitude in decimal degrees. Costs are great-circle kilometres.
    pub fn from_latitudes_and_longitudes(name: &str, places: &[[f64; 2]]) -> Result<Self, Error> {
        let is_on_globe = |place: &[f64; 2]| place[0].abs() <= 90.0 && place[1].abs() <= 360.0;
        if let Some(city) = places.iter().position(|place| !is_on_globe(place)) {
            return Err(Error::OffTheGlobe { city: city as u32 });
        }
        let points: Vec<_> = places
            .iter()
            .map(|&[latitude, longitude]| [latitude, longitude, 0.0])
            .collect();
        let tsp = Self::from_coordinates(name, Metric::GreatCircle, points.clone())?;
        let unrounded = Unrounded::Points {
            points,
            origin: [0.0; 3],
            edits: Default::default(),
        };
        tsp.rounded_from(unrounded, GREAT_CIRCLE_SCALE)
    }

    /// A full matrix of real costs, row by row. Infinity forbids an edge, and the diagonal is
    /// ignored. If every cost is a whole number below 2^53, so is a tour's. Magnitudes so mixed
    /// that tours cannot be told apart are an error.
    pub fn from_real_matrix(name: &str, size: usize, costs: Vec<f64>) -> Result<Self, Error> {
        Self::from_costs(name, size, costs, f64::abs)
    }

    /// The same, where a forbidden edge is as long as the largest `measure` of a cost. That length
    /// shows only in an infeasible tour's cost.
    pub(crate) fn from_costs(
        name: &str,
        size: usize,
        mut costs: Vec<f64>,
        measure: fn(f64) -> f64,
    ) -> Result<Self, Error> {
        matrix::check_square(size, &costs)?;
        costs
            .iter_mut()
            .step_by(size + 1)
            .for_each(|cost| *cost = 0.0);
        let edge = |cell: usize| ((cell / size) as u32, (cell % size) as u32);
        if let Some(cell) = costs
            .iter()
            .position(|&cost| cost.is_nan() || cost == f64::NEG_INFINITY)
        {
            let (from, to) = edge(cell);
            return Err(Error::NotACost { from, to });
        }
        let is_symmetric = matrix::is_symmetric(size, &costs);
        let forbidden: Vec<_> = (0..costs.len())
            .filter(|&cell| costs[cell].is_infinite())
            .map(edge)
            .collect();
        let finite = costs.iter().copied().filter(|cost| cost.is_finite());
        let longest = largest(finite.clone());
        let stand_in = finite.clone().map(measure).fold(0.0, f64::max);
        let is_whole = finite.clone().all(|cost| cost.fract() == 0.0)
            && longest < MAX_ENTRY as f64
            && longest as u128 * size as u128 <= MAX_COST as u128;
        let rounded = |most: f64, scale: f64| {
            let entry = |cost: &f64| (cost.min(most) * scale).round() as i64;
            let mut tsp = Self::from_matrix(name, size, costs.iter().map(entry).collect())?;
            tsp.symmetric = is_symmetric;
            match forbidden.is_empty() {
                true => Ok(tsp),
                false => tsp.with_forbidden_edges(&forbidden),
            }
        };
        if is_whole {
            return rounded(stand_in, 1.0);
        }
        let cost = |from: usize, to: usize| costs[from * size + to];
        let scaled = |most: f64| {
            let most = most.min(stand_in);
            let scale = scale_for(largest(finite.clone().map(|cost| cost.min(most))), size);
            let scale = scale.filter(|_| (longest * size as f64).is_finite());
            let scale = scale.ok_or_else(|| imprecise(size, cost))?;
            let given = |&cost: &f64| if cost.is_finite() { cost } else { most };
            let given = Unrounded::Matrix(costs.iter().map(given).collect());
            rounded(most, scale)?.rounded_from(given, scale)
        };
        // Entries that no best tour can use, such as stand-ins for infinity, need not set the unit.
        scaled(stand_in).or_else(|error| match cap(size, cost) {
            cap if cap > 0.0 && cap < stand_in => scaled(cap),
            _ => Err(error),
        })
    }

    /// The instance as version 0.1.0 rounded it, with no cap and no origin, if that differs.
    /// That version's checkpoints identify it so.
    pub(crate) fn former_rounding(&self) -> Option<Self> {
        let size = self.size;
        let edges = (0..size).flat_map(|from| (0..size).map(move |to| (from, to)));
        let (plain, scale) = match self.unrounded()? {
            Unrounded::Points { points, origin, .. } if *origin != [0.0; 3] => {
                let scale = self.scale?;
                let scaled = points.iter().map(|point| point.map(|value| value * scale));
                let plain = Self::from_coordinates("", Metric::Euclidean, scaled.collect());
                (plain, scale)
            }
            Unrounded::Matrix(costs) if edges.clone().any(|(a, b)| self.is_capped(a, b)) => {
                let longest = largest(costs.iter().copied());
                let scale = scale_for(longest, size)?;
                // An infinite cost was as long as the longest.
                let entry = |(from, to): (usize, usize)| {
                    let is_infinite = self.is_forbidden(from, to)
                        && !self.is_capped(from, to)
                        && self.distance(from, to) == self.bound;
                    let cost = if is_infinite {
                        longest
                    } else {
                        costs[from * size + to]
                    };
                    (cost * scale).round() as i64
                };
                (
                    Self::from_matrix("", size, edges.map(entry).collect()),
                    scale,
                )
            }
            _ => return None,
        };
        Some(Self {
            distances: plain.ok()?.distances,
            scale: Some(scale),
            ..self.clone()
        })
    }

    /// The matrix that a closure gives for each pair of cities; see [`Tsp::from_real_matrix`].
    pub fn from_fn(
        name: &str,
        size: usize,
        mut cost: impl FnMut(usize, usize) -> f64,
    ) -> Result<Self, Error> {
        check_size(size, MAX_MATRIX_SIZE)?;
        let entry = |cell| match (cell / size, cell % size) {
            (from, to) if from == to => 0.0,
            (from, to) => cost(from, to),
        };
        Self::from_real_matrix(name, size, (0..size * size).map(entry).collect())
    }

    /// Gives each city a name.
    pub fn with_names(self, names: Vec<String>) -> Result<Self, Error> {
        match (names.len(), self.size) {
            (found, size) if found != size => Err(Error::NameCount { found, size }),
            _ => Ok(Self {
                names: Some(names.into()),
                ..self
            }),
        }
    }

    /// The cities' names, if they have any.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// The city with this name, or else with this number from 1.
    pub fn city(&self, name: &str) -> Result<u32, Error> {
        match names::candidates(name, self.names(), self.size)[..] {
            [city] => Ok(city),
            [] => Err(Error::UnknownCity(name.into())),
            _ => Err(Error::SharedName(name.into())),
        }
    }

    /// For an instance with real lengths, what they were multiplied by, before rounding, to give
    /// its distances. Coordinates in the plane are multiplied by it too.
    pub fn scale(&self) -> Option<f64> {
        self.scale
    }
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).fold(0.0, f64::max)
}

/// The largest power of ten that leaves room for a changing problem to grow sixteenfold.
fn scale_for(longest: f64, size: usize) -> Option<f64> {
    let room = ((1_u64 << 56) / size as u64).min(1 << 48) as f64;
    let digits = libm::log10(room / if longest > 0.0 { longest } else { 1.0 }).floor();
    // Parsing gives the nearest number, which a power function need not.
    let scale = format!("1e{}", digits.min(200.0)).parse().ok();
    scale.filter(|&scale| scale > 1e-200)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn length(tsp: &Tsp, tour: &[u32]) -> f64 {
        tsp.user_cost(tour).unwrap().real()
    }

    #[test]
    fn lengths_keep_twelve_digits_at_any_magnitude() {
        for side in [1e-30, 0.001, 1.0, 7e12, 1e100] {
            let tsp =
                Tsp::from_real_points("", &[[0.0; 3], [side, 0.0, 0.0], [0.0, side, 0.0]]).unwrap();
            let exact = side * (2.0 + 2.0_f64.sqrt());
            assert!(
                (length(&tsp, &[0, 1, 2]) / exact - 1.0).abs() < 1e-12,
                "{side}"
            );
        }
        assert!(Tsp::from_real_points("", &[[-1e308; 3], [1e308; 3]]).is_err());
    }

    #[test]
    fn the_equator_has_its_length() {
        let places = [[0.0, 0.0], [0.0, 180.0], [0.0, -90.0]];
        let tsp = Tsp::from_latitudes_and_longitudes("", &places).unwrap();
        assert!((length(&tsp, &[0, 1, 2]) - std::f64::consts::TAU * 6371.0088).abs() < 1e-7);
        assert!(Tsp::from_latitudes_and_longitudes("", &[[91.0, 0.0]]).is_err());
    }

    #[test]
    fn decimals_are_exact_and_infinity_forbids_one_direction() {
        let tsp = Tsp::from_fn("", 3, |from, to| {
            if (from, to) == (1, 0) {
                f64::INFINITY
            } else {
                0.1
            }
        })
        .unwrap();
        assert_eq!(length(&tsp, &[0, 1, 2]), 0.3);
        assert!(tsp.is_forbidden(1, 0) && !tsp.is_forbidden(0, 1));
        assert_eq!(Tsp::from_fn("", 2, |_, _| 3.0).unwrap().scale(), None);
        assert!(Tsp::from_fn("", 2, |_, _| f64::NAN).is_err());
    }
}
