//! Distances from coordinates, rounded as in section 2 of Reinelt's "TSPLIB 95", or for the types
//! that Helsgaun's LKH adds, as there.

use serde::Serialize;

use super::Error;

/// A city's coordinates. In the plane, the third is 0.
pub type Point = [f64; 3];

/// How coordinates give a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
pub enum Metric {
    /// `EUC_2D` and `EUC_3D`: rounded to the nearest integer, halves up.
    Euclidean,
    /// `CEIL_2D` and `CEIL_3D`: Euclidean, rounded up.
    Ceiling,
    /// `MAN_2D` and `MAN_3D`.
    Manhattan,
    /// `MAX_2D` and `MAX_3D`.
    Maximum,
    /// `ATT`: Euclidean over the root of 10, rounded up.
    Att,
    /// `GEO`: kilometres between latitudes and longitudes written as degrees.minutes.
    Geographic,
    /// `XRAY1`: the time to turn a diffractometer's three motors, all equally fast.
    Xray1,
    /// `XRAY2`: the same with motors of different speeds.
    Xray2,
    /// Not TSPLIB's: the way over a sphere of the Earth's mean radius between latitudes and
    /// longitudes in decimal degrees, in hundredths of a millimetre.
    GreatCircle,
    /// LKH's `FLOOR_2D` and `FLOOR_3D`: Euclidean, rounded down.
    Floor,
    /// LKH's `EXACT_2D` and `EXACT_3D`: Euclidean, in whole thousandths.
    Thousandths,
    /// LKH's `GEOM`: the next whole metre above the way over TSPLIB's sphere, between latitudes and
    /// longitudes in decimal degrees.
    GeographicMetres,
    /// LKH's `GEO_MEEUS`: kilometres over the Earth's ellipsoid, from degrees.minutes.
    Meeus,
    /// LKH's `GEOM_MEEUS`: metres over that ellipsoid, from decimal degrees.
    MeeusMetres,
}

impl Metric {
    /// Whether the coordinates are a latitude and a longitude.
    pub fn is_on_globe(self) -> bool {
        self.radians().is_some()
    }

    /// What turns a latitude or a longitude into radians.
    fn radians(self) -> Option<fn(f64) -> f64> {
        match self {
            Self::Geographic => Some(radians),
            Self::Meeus => Some(|angle| decimal_degrees(angle).to_radians()),
            Self::GreatCircle | Self::GeographicMetres | Self::MeeusMetres => Some(f64::to_radians),
            _ => None,
        }
    }
}

const EARTH_RADIUS: f64 = 6378.388;
/// [`Metric::GreatCircle`]'s units in a kilometre, and its radius in them.
pub(super) const GREAT_CIRCLE_SCALE: f64 = 1e8;
const MEAN_RADIUS: f64 = 6371.0088 * GREAT_CIRCLE_SCALE;

/// Cities under a metric.
#[derive(Debug, PartialEq)]
pub(super) struct Space {
    pub metric: Metric,
    pub points: Vec<Point>,
    /// The points on the unit sphere, for a metric on the globe.
    directions: Vec<Point>,
}

impl Space {
    pub fn new(metric: Metric, points: Vec<Point>) -> Result<Self, Error> {
        let finite = |point: &Point| point.iter().all(|value| value.is_finite());
        if let Some(city) = points.iter().position(|point| !finite(point)) {
            return Err(Error::NotFinite { city: city as u32 });
        }
        let directions = metric.radians().map_or(Vec::new(), |radians| {
            points.iter().map(|at| direction(at, radians)).collect()
        });
        Ok(Self {
            metric,
            points,
            directions,
        })
    }

    /// The distance between two different cities.
    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> i64 {
        match self.metric {
            Metric::Geographic => self.geographic(from, to),
            Metric::GreatCircle => nearest(self.unrounded_great_circle(from, to)),
            Metric::GeographicMetres => metres(&self.directions[from], &self.directions[to]),
            metric => flat(metric, &self.points[from], &self.points[to]),
        }
    }

    /// A distance under [`Metric::GreatCircle`], before it is rounded.
    pub fn unrounded_great_circle(&self, from: usize, to: usize) -> f64 {
        MEAN_RADIUS * angle(&self.directions[from], &self.directions[to])
    }

    /// The Euclidean length of a path whose edges are all below 2^51. Roots are taken in batches,
    /// which the compiler vectorises.
    pub fn short_euclidean_path(&self, path: &[u32]) -> i64 {
        const BATCH: usize = 32;
        // Adding it rounds to a whole number, which then stands in the low bits.
        const SHIFT: f64 = (1_u64 << 52) as f64;
        let (mut last, mut sum) = (self.points[path[0] as usize], 0);
        for cities in path[1..].chunks(BATCH) {
            let mut squares = [0.0; BATCH];
            for (square, &city) in squares.iter_mut().zip(cities) {
                let next = self.points[city as usize];
                let [x, y, z] = [0, 1, 2].map(|axis| next[axis] - last[axis]);
                (*square, last) = (x * x + y * y + z * z, next);
            }
            for square in &squares[..cities.len().next_multiple_of(4)] {
                let raised = square.sqrt() + 0.5;
                let shifted = raised + SHIFT;
                sum += (shifted.to_bits() - SHIFT.to_bits()) as i64
                    - i64::from(shifted - SHIFT > raised);
            }
        }
        sum
    }

    pub fn positions(&self) -> &[Point] {
        if !self.directions.is_empty() {
            &self.directions
        } else {
            &self.points
        }
    }

    /// No distance is larger.
    pub fn bound(&self) -> u64 {
        let corner = |pick: fn(f64, f64) -> f64| {
            let fold = |a: Point, b: Point| [0, 1, 2].map(|axis| pick(a[axis], b[axis]));
            self.points.iter().copied().reduce(fold).unwrap_or_default()
        };
        let (low, high) = (corner(f64::min), corner(f64::max));
        match self.metric {
            Metric::Geographic => (EARTH_RADIUS * std::f64::consts::PI) as u64 + 1,
            Metric::GreatCircle => (MEAN_RADIUS * std::f64::consts::PI) as u64 + 1,
            // Half of TSPLIB's equator is 20,038.3 km, and no way over the ellipsoid is longer.
            Metric::Meeus => 20_100,
            Metric::GeographicMetres | Metric::MeeusMetres => 20_100_000,
            // The first angle wraps, so opposite corners need not be farthest apart.
            Metric::Xray1 | Metric::Xray2 => {
                (flat(Metric::Maximum, &low, &high) as u64 + 1).saturating_mul(100)
            }
            metric => flat(metric, &low, &high) as u64,
        }
    }

    /// A dot product spares three cosines. It differs from TSPLIB's formula by rounding
    /// errors, below 1e-6 km near any whole kilometre, so close calls go to that formula.
    fn geographic(&self, from: usize, to: usize) -> i64 {
        let (a, b) = (&self.directions[from], &self.directions[to]);
        let length = arc(a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
        let whole = length as i64;
        if (1e-4..1.0 - 1e-4).contains(&(length - whole as f64)) {
            whole
        } else {
            geographic_by_the_book(&self.points[from], &self.points[to])
        }
    }
}

#[inline]
fn flat(metric: Metric, a: &Point, b: &Point) -> i64 {
    let (x, y, z) = (
        (a[0] - b[0]).abs(),
        (a[1] - b[1]).abs(),
        (a[2] - b[2]).abs(),
    );
    let squared = || x * x + y * y + z * z;
    let turn = || x.min((x - 360.0).abs());
    match metric {
        Metric::Euclidean => euclidean(x, y, z),
        Metric::Ceiling => ceiling(squared().sqrt()),
        Metric::Manhattan => nearest(x + y + z),
        Metric::Maximum => nearest(x.max(y).max(z)),
        Metric::Att => ceiling((squared() / 10.0).sqrt()),
        Metric::Geographic => geographic_by_the_book(a, b),
        Metric::Floor => squared().sqrt() as i64,
        Metric::Thousandths => nearest(1000.0 * squared().sqrt()),
        Metric::GreatCircle | Metric::GeographicMetres => {
            unreachable!("these distances come from the cities' directions")
        }
        Metric::Meeus => nearest(ellipsoid(a, b, decimal_degrees)),
        Metric::MeeusMetres => nearest(1000.0 * ellipsoid(a, b, |degrees| degrees)),
        Metric::Xray1 => nearest(100.0 * turn().max(y).max(z)),
        Metric::Xray2 => nearest(100.0 * (turn() / 1.25).max(y / 1.5).max(z / 1.15)),
    }
}

/// The rounded length of a vector.
#[inline]
pub(crate) fn euclidean(x: f64, y: f64, z: f64) -> i64 {
    nearest((x * x + y * y + z * z).sqrt())
}

#[inline]
fn nearest(length: f64) -> i64 {
    (length + 0.5) as i64
}

/// `f64::ceil` is a library call on baseline x86-64.
#[inline]
fn ceiling(length: f64) -> i64 {
    let whole = length as i64;
    whole.saturating_add(i64::from((whole as f64) < length))
}

#[expect(
    clippy::approx_constant,
    reason = "TSPLIB's optima rest on this value of pi"
)]
fn radians(degrees_minutes: f64) -> f64 {
    3.141592 * decimal_degrees(degrees_minutes) / 180.0
}

fn decimal_degrees(degrees_minutes: f64) -> f64 {
    let degrees = degrees_minutes.trunc();
    degrees + 5.0 * (degrees_minutes - degrees) / 3.0
}

// `libm`, unlike the system's library, gives the same bits on every platform.
fn direction(point: &Point, radians: fn(f64) -> f64) -> Point {
    let (height, radius) = libm::sincos(radians(point[0]));
    let (sine, cosine) = libm::sincos(radians(point[1]));
    [radius * cosine, radius * sine, height]
}

/// From two chords, which unlike a cosine lose no digits between near or opposite points.
fn angle(a: &Point, b: &Point) -> f64 {
    let chord = |sign: f64| {
        (0..3)
            .map(|axis| a[axis] + sign * b[axis])
            .map(|step| step * step)
            .sum::<f64>()
            .sqrt()
    };
    2.0 * libm::atan2(chord(-1.0), chord(1.0))
}

fn metres(a: &Point, b: &Point) -> i64 {
    (1000.0 * EARTH_RADIUS * angle(a, b) + 1.0) as i64
}

/// Kilometres by Andoyer's correction of the great circle for the Earth's flattening, which LKH
/// takes from Meeus's "Astronomical Algorithms".
#[inline(never)]
fn ellipsoid(a: &Point, b: &Point, degrees: fn(f64) -> f64) -> f64 {
    const EQUATOR_RADIUS: f64 = 6378.137;
    const FLATTENING: f64 = 1.0 / 298.257;
    let half_sine_squared = |axis: usize, sign: f64| {
        let sine = libm::sin((degrees(a[axis]) + sign * degrees(b[axis])).to_radians() / 2.0);
        sine * sine
    };
    let [middle, north, east] =
        [(0, 1.0), (0, -1.0), (1, -1.0)].map(|(axis, sign)| half_sine_squared(axis, sign));
    // The squared sine and cosine of half the angle between the places.
    let near = north * (1.0 - east) + (1.0 - middle) * east;
    let far = ((1.0 - north) * (1.0 - east) + middle * east).max(f64::MIN_POSITIVE);
    if near == 0.0 {
        return 0.0;
    }
    let half = libm::atan2(near.sqrt(), far.sqrt());
    let ratio = 3.0 * (near * far).sqrt() / half;
    let correction = (ratio - 1.0) * middle * (1.0 - north) / far
        - (ratio + 1.0) * (1.0 - middle) * north / near;
    EQUATOR_RADIUS * half * (2.0 + FLATTENING * correction)
}

fn arc(cosine: f64) -> f64 {
    EARTH_RADIUS * libm::acos(cosine.clamp(-1.0, 1.0)) + 1.0
}

fn geographic_by_the_book(a: &Point, b: &Point) -> i64 {
    let q1 = libm::cos(radians(a[1]) - radians(b[1]));
    let q2 = libm::cos(radians(a[0]) - radians(b[0]));
    let q3 = libm::cos(radians(a[0]) + radians(b[0]));
    arc(0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_origin(metric: Metric, point: Point) -> i64 {
        let space = Space::new(metric, vec![[0.0; 3], point]).unwrap();
        assert!(space.distance(0, 1) as u64 <= space.bound());
        space.distance(0, 1)
    }

    #[test]
    fn each_metric_rounds_its_own_way() {
        for (metric, point, expected) in [
            (Metric::Euclidean, [2.5, 0.0, 0.0], 3),
            (Metric::Euclidean, [2.0, 3.0, 6.0], 7),
            (Metric::Ceiling, [1.0, 1.0, 0.0], 2),
            (Metric::Ceiling, [3.0, 4.0, 0.0], 5),
            (Metric::Manhattan, [1.3, -1.3, 1.0], 4),
            (Metric::Maximum, [1.3, -2.5, 1.0], 3),
            (Metric::Att, [10.0, 0.0, 0.0], 4),
            (Metric::Geographic, [0.0, 0.55, 0.0], 103),
            (Metric::Geographic, [0.0, -1.30, 0.0], 167),
            (Metric::Geographic, [0.0, 0.62, 0.0], 116),
            (Metric::Xray1, [350.0, 3.0, 4.0], 1000),
            (Metric::Xray2, [350.0, 3.0, 4.0], 800),
            (Metric::Xray2, [0.0, 3.0, 2.0], 200),
        ] {
            assert_eq!(from_origin(metric, point), expected, "{metric:?} {point:?}");
        }
    }

    #[test]
    fn a_path_in_batches_is_the_sum_of_its_edges() {
        // Halves and whole numbers, which are where two ways of rounding could differ.
        for unit in [0.25, 0.37, 1e12 + 0.5] {
            let points = (0..75).map(|city| {
                [
                    f64::from(city * city % 31) * unit,
                    f64::from(city / 40),
                    0.0,
                ]
            });
            let space = Space::new(Metric::Euclidean, points.collect()).unwrap();
            let sum = (1..75)
                .map(|city| space.distance(city - 1, city))
                .sum::<i64>();
            assert_eq!(space.short_euclidean_path(&Vec::from_iter(0..75)), sum);
        }
    }

    #[test]
    fn the_geographic_shortcut_equals_the_formula() {
        // A grid over the globe, with poles and antipodes, and a town's worth of close points.
        let globe = (0..361).map(|i| [(i / 19 * 10 - 90) as f64, (i % 19 * 20 - 180) as f64, 0.0]);
        let town = (0..400).map(|i| [48.0 + (i / 20) as f64 * 0.003, (i % 20) as f64 * 0.007, 0.0]);
        let space = Space::new(Metric::Geographic, globe.chain(town).collect()).unwrap();
        for (from, a) in space.points.iter().enumerate() {
            for (to, b) in space.points.iter().enumerate() {
                assert_eq!(space.distance(from, to), geographic_by_the_book(a, b));
            }
        }
    }
}
