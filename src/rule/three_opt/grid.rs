//! Cities as whole coordinates from 0, which is all that the chip knows of an instance.

use crate::protocol::registers::{Code, metric};
use crate::rule::{RuleError, bits};
use paco_opt::problem::{Metric, Point, Tsp};

/// The widest coordinate. Up to here, TSPLIB's formulas in double precision round every distance as
/// exact arithmetic does.
pub(crate) const MAX_GRID_BITS: u32 = 24;
/// The widest coordinate whose differences fit one of an ECP5's multipliers.
pub(crate) const USUAL_GRID_BITS: u32 = 17;

/// How the lengths on a grid stand to the problem's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    /// They are the same.
    Exact,
    /// An edge on the grid is no longer than `factor` times the problem's, plus `slack`.
    Scaled { factor: f64, slack: f64 },
    /// The globe is flattened, which stretches edges by no fixed factor.
    Projected,
}

#[derive(Debug)]
pub(crate) struct Grid {
    pub points: Vec<[u32; 2]>,
    /// A value of the `METRIC` register.
    pub metric: Code,
    pub fit: Fit,
}

impl Grid {
    /// The cities of `tsp`: as they are if the chip can measure them exactly and `grid_bits` is 0,
    /// and otherwise scaled to that many bits.
    pub fn new(tsp: &Tsp, grid_bits: u32) -> Result<Self, RuleError> {
        let (kind, points) = plain_coordinates(tsp)?;
        let flat = match tsp.positions().filter(|_| kind.is_on_globe()) {
            Some(directions) => azimuthal_equidistant(directions),
            None if points.iter().any(|point| point[2] != points[0][2]) => {
                return Err(refusal("cities in three dimensions"));
            }
            None => points.iter().map(|&[x, y, _]| [x, y]).collect(),
        };
        let low = [0, 1].map(|axis| flat.iter().fold(f64::INFINITY, |low, at| low.min(at[axis])));
        let offsets = flat.iter().map(|at| [at[0] - low[0], at[1] - low[1]]);
        let span = offsets.clone().flatten().fold(0.0, f64::max);
        let is_whole = flat.iter().flatten().all(|value| value.fract() == 0.0);

        // The chip's own rounding, the plane's length of one unit of cost, and the most by which
        // an edge's cost is rounded down.
        let (own, unit, loss) = match kind {
            Metric::Euclidean => (Some(metric::EUC_2D), 1.0, 0.5),
            Metric::Ceiling => (Some(metric::CEIL_2D), 1.0, 0.0),
            Metric::Att => (Some(metric::ATT), 10_f64.sqrt(), 0.0),
            Metric::Floor => (None, 1.0, 1.0),
            Metric::Thousandths => (None, 1e-3, 0.5),
            _ if kind.is_on_globe() => (None, 1.0, 0.0),
            _ => return Err(refusal("distances that are not Euclidean")),
        };
        let fits = is_whole && tsp.scale().is_none() && bits(span as u64) <= MAX_GRID_BITS;
        let exact = own.filter(|_| fits && grid_bits == 0);
        let side = (1_u32
            << if grid_bits == 0 {
                USUAL_GRID_BITS
            } else {
                grid_bits
            })
            - 1;
        let scale = if exact.is_some() || span == 0.0 {
            1.0
        } else {
            f64::from(side) / span
        };
        Ok(Self {
            points: offsets
                .map(|at| at.map(|value| (value * scale).round() as u32))
                .collect(),
            metric: exact.unwrap_or(metric::EUC_2D),
            fit: match exact {
                Some(_) => Fit::Exact,
                None if kind.is_on_globe() => Fit::Projected,
                // Rounding both ends adds at most the root of 2, and rounding the length a half.
                None => Fit::Scaled {
                    factor: scale * unit,
                    slack: scale * unit * loss + 2.0,
                },
            },
        })
    }

    /// The length of an edge, in whole numbers throughout.
    pub fn length(&self, from: [u32; 2], to: [u32; 2]) -> u32 {
        let square = square(from, to);
        let square = if self.metric == metric::ATT {
            square.div_ceil(10)
        } else {
            square
        };
        let root = square.isqrt();
        let kept = if self.metric == metric::EUC_2D {
            root
        } else {
            0
        };
        (root + u64::from(square - root * root > kept)) as u32
    }

    /// The largest x and y.
    pub fn corner(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.points.iter().fold(0, |most, at| at[axis].max(most)))
    }
}

/// The squared length of an edge.
pub(super) fn square(from: [u32; 2], to: [u32; 2]) -> u64 {
    [0, 1]
        .map(|axis| u64::from(from[axis].abs_diff(to[axis])).pow(2))
        .iter()
        .sum()
}

/// The coordinates of a closed tour whose every edge is allowed and as long as they say.
fn plain_coordinates(tsp: &Tsp) -> Result<(Metric, &[Point]), RuleError> {
    let cause = match tsp.coordinates() {
        _ if !tsp.is_symmetric() => "an asymmetric instance",
        None => "distances that do not come from coordinates",
        _ if tsp.is_open() => "an open path",
        _ if tsp.has_forbidden() || !tsp.fixed_edges().is_empty() => "fixed or forbidden edges",
        Some(coordinates) => return Ok(coordinates),
    };
    Err(refusal(cause))
}

fn refusal(cause: &str) -> RuleError {
    RuleError::DoesNotFit(format!(
        "the engine with search=3-opt cannot take {cause}; use search=none"
    ))
}

/// Flattens points on the unit sphere, and keeps their distances and bearings from their centre.
fn azimuthal_equidistant(directions: &[Point]) -> Vec<[f64; 2]> {
    let sum = [0, 1, 2].map(|axis| directions.iter().map(|at| at[axis]).sum::<f64>());
    let (longitude, latitude) = (
        libm::atan2(sum[1], sum[0]),
        libm::atan2(sum[2], libm::hypot(sum[0], sum[1])),
    );
    let ((sin_long, cos_long), (sin_lat, cos_lat)) =
        (libm::sincos(longitude), libm::sincos(latitude));
    let flatten = |&[x, y, z]: &Point| {
        let (east, outward) = (cos_long * y - sin_long * x, cos_long * x + sin_long * y);
        let (north, up) = (
            cos_lat * z - sin_lat * outward,
            cos_lat * outward + sin_lat * z,
        );
        let (sin, cos) = libm::sincos(libm::atan2(north, east));
        [cos, sin].map(|part| part * libm::atan2(libm::hypot(east, north), up))
    };
    directions.iter().map(flatten).collect()
}
