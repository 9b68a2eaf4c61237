//! What an edge costs the search. Constraints become penalties that outweigh any length.

use std::ops::{Add, Sub};
use std::sync::Arc;

use super::layout::{Flat, Layout, Pieces};
use crate::problem::{Metric, Tsp, euclidean};

/// A number in which sums of lengths cannot overflow.
pub(super) trait Length:
    Copy + Ord + Default + Add<Output = Self> + Sub<Output = Self> + Into<i128> + Send + Sync
{
}

impl Length for i64 {}
impl Length for i128 {}

pub(super) trait Costs: Clone + Send + Sync + 'static {
    type Length: Length;
    /// The layout that suits the moves under these costs.
    type Layout: Layout;
    /// A trial change that still loses after this many reversals is searched no further.
    const MOST_LOSING_FLIPS: usize = usize::MAX;

    /// The city after the last one stands for the gap of an open path, and its edges are free.
    fn length(&self, from: u32, to: u32) -> Self::Length;

    /// A change in the sum of a tour's lengths, in the problem's own units.
    fn saving(&self, gain: i128) -> i128 {
        gain
    }
}

#[derive(Clone)]
pub(super) struct Plain(pub Tsp);

impl Costs for Plain {
    type Length = i64;
    type Layout = Flat;

    #[inline]
    fn length(&self, from: u32, to: u32) -> i64 {
        if from.max(to) as usize >= self.0.size() {
            0
        } else {
            self.0.distance(from as usize, to as usize)
        }
    }
}

/// The most common instance, a closed tour in the plane, with no dispatch on the way to a length.
#[derive(Clone)]
pub(super) struct Plane(Arc<[[f64; 2]]>);

impl Plane {
    pub fn new(tsp: &Tsp) -> Option<Self> {
        (!tsp.is_open()).then(|| Self::of_cities(tsp)).flatten()
    }

    /// It knows nothing of an open path's gap.
    fn of_cities(tsp: &Tsp) -> Option<Self> {
        let (metric, points) = tsp.coordinates()?;
        let suits = metric == Metric::Euclidean && points.iter().all(|point| point[2] == 0.0);
        suits.then(|| Self(points.iter().map(|&[x, y, _]| [x, y]).collect()))
    }
}

impl Costs for Plane {
    type Length = i64;
    type Layout = Flat;

    #[inline]
    fn length(&self, from: u32, to: u32) -> i64 {
        let (a, b) = (self.0[from as usize], self.0[to as usize]);
        euclidean(a[0] - b[0], a[1] - b[1], 0.0)
    }
}

/// Lengths with a Held-Karp penalty added at each end, which changes every tour alike; see
/// [`super::ascent`].
#[derive(Clone)]
pub(super) struct HeldKarp<C> {
    costs: C,
    /// Penalties have this many bits below the problem's unit.
    shift: u32,
    penalties: Arc<[i64]>,
}

impl<C> HeldKarp<C> {
    pub fn new(tsp: &Tsp, costs: C, penalties: &[f64]) -> Self {
        let shift = if tsp.distance_bound() < 1 << 40 { 8 } else { 0 };
        let most = tsp.distance_bound() << shift;
        let whole = |penalty: &f64| ((penalty * f64::from(1 << shift)) as i64).clamp(-most, most);
        // The last is that of an open path's gap.
        Self {
            costs,
            shift,
            penalties: penalties.iter().map(whole).chain([0]).collect(),
        }
    }
}

impl<C: Costs<Length = i64>> Costs for HeldKarp<C> {
    type Length = i64;
    type Layout = Flat;

    #[inline]
    fn length(&self, from: u32, to: u32) -> i64 {
        (self.costs.length(from, to) << self.shift)
            + self.penalties[from as usize]
            + self.penalties[to as usize]
    }

    fn saving(&self, gain: i128) -> i128 {
        gain >> self.shift
    }
}

#[derive(Clone)]
pub(super) struct Constrained {
    plain: Plain,
    plane: Option<Plane>,
    /// The ends of the fixed edges that leave each city, and then the gap of an open path.
    fixed: Arc<[[u32; 2]]>,
}

const NO_CITY: u32 = u32::MAX;
const PENALTY: i128 = 1 << 64;

impl Constrained {
    pub fn new(tsp: &Tsp) -> Self {
        let mut fixed = vec![[NO_CITY; 2]; tsp.size() + 1];
        let mut fix = |from: u32, to| fixed[from as usize] = [to, fixed[from as usize][0]];
        for (from, to) in tsp.fixed_edges_with_gap() {
            fix(from, to);
            if tsp.is_symmetric() {
                fix(to, from);
            }
        }
        Self {
            plain: Plain(tsp.clone()),
            plane: Plane::of_cities(tsp),
            fixed: fixed.into(),
        }
    }
}

impl Costs for Constrained {
    type Length = i128;
    type Layout = Pieces;
    // Repairing a broken constraint leaves a long edge, which would be moved across the whole tour.
    // With long fixed edges on 10,000 cities, 200 gained more in a second than 60 or no limit.
    const MOST_LOSING_FLIPS: usize = 200;

    #[inline(always)]
    fn length(&self, from: u32, to: u32) -> i128 {
        let tsp = &self.plain.0;
        let is_gap = from.max(to) as usize >= tsp.size();
        let penalty = if self.fixed[from as usize].contains(&to) {
            -PENALTY
        } else if !is_gap && tsp.is_forbidden(from as usize, to as usize) {
            PENALTY
        } else {
            0
        };
        penalty
            + i128::from(match &self.plane {
                Some(plane) if !is_gap => plane.length(from, to),
                _ => self.plain.length(from, to),
            })
    }
}
