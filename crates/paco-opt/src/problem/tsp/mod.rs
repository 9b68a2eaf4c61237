//! The travelling salesman problem: symmetric or not, closed or open, with constrained edges.

mod ends;
mod lengths;
mod own;
mod precision;
mod stored;
mod unrounded;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::edges::{self, Forbidden, Violations};
use super::matrix::{self, Matrix};
use super::metric::{Metric, Point, Space};
use super::{Error, MAX_CITIES, check_costs, check_permutation, check_size, inverse};
pub(super) use unrounded::Unrounded;

/// A travelling salesman instance. Cheap to clone.
///
/// ```
/// # use paco_opt as paco;
/// let tsp = paco::problem::Tsp::from_points("triangle", &[[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]])?;
/// assert_eq!(tsp.cost(&[0, 1, 2])?, 12);
/// assert_eq!(tsp.open()?.cost(&[0, 1, 2])?, 7);
/// # Ok::<(), paco::problem::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tsp {
    name: Arc<str>,
    size: usize,
    distances: Arc<Distances>,
    bound: i64,
    symmetric: bool,
    open: bool,
    /// The first and last cities. Those of a closed tour are the same, and constrain nothing.
    ends: [Option<u32>; 2],
    fixed: Arc<[(u32, u32)]>,
    forbidden: Option<Arc<Forbidden>>,
    display: Option<Arc<[[f64; 2]]>>,
    scale: Option<f64>,
    /// `None` if the distances lost nothing.
    unrounded: Option<Arc<Unrounded>>,
    names: Option<Arc<[String]>>,
}

#[derive(Debug, PartialEq)]
enum Distances {
    Space(Space),
    Matrix(Matrix),
    /// Coordinates, but for some edges whose lengths were set.
    Edited(Space, Edits),
}

type Edits = BTreeMap<(u32, u32), i64>;

impl Tsp {
    /// Cities in the plane, with distances rounded to the nearest integer (`EUC_2D`).
    pub fn from_points(name: &str, points: &[[f64; 2]]) -> Result<Self, Error> {
        let points = points.iter().map(|&[x, y]| [x, y, 0.0]).collect();
        Self::from_coordinates(name, Metric::Euclidean, points)
    }

    /// Cities under any of TSPLIB's metrics. Distances are computed on demand.
    pub fn from_coordinates(name: &str, metric: Metric, points: Vec<Point>) -> Result<Self, Error> {
        Self::from_edited_coordinates(name, metric, points, Edits::new())
    }

    /// The caller makes the instance directed if `edits` are not symmetric.
    pub(super) fn from_edited_coordinates(
        name: &str,
        metric: Metric,
        points: Vec<Point>,
        edits: Edits,
    ) -> Result<Self, Error> {
        let size = points.len();
        check_size(size, MAX_CITIES)?;
        let space = Space::new(metric, points)?;
        let bound = edits.values().fold(space.bound(), |bound, length| {
            bound.max(length.unsigned_abs())
        });
        let distances = if edits.is_empty() {
            Distances::Space(space)
        } else {
            Distances::Edited(space, edits)
        };
        Self::new(name, size, bound, true, distances)
    }

    /// A full matrix, row by row, whose diagonal is ignored. The instance is symmetric if the
    /// matrix is.
    pub fn from_matrix(name: &str, size: usize, mut entries: Vec<i64>) -> Result<Self, Error> {
        matrix::check_square(size, &entries)?;
        entries
            .iter_mut()
            .step_by(size + 1)
            .for_each(|entry| *entry = 0);
        let bound = matrix::largest_magnitude(&entries);
        let symmetric = matrix::is_symmetric(size, &entries);
        let distances = Distances::Matrix(Matrix::new(size, entries));
        Self::new(name, size, bound, symmetric, distances)
    }

    fn new(
        name: &str,
        size: usize,
        bound: u64,
        symmetric: bool,
        distances: Distances,
    ) -> Result<Self, Error> {
        check_costs(bound, size as u128)?;
        Ok(Self {
            name: name.into(),
            size,
            distances: Arc::new(distances),
            bound: bound as i64,
            symmetric,
            open: false,
            ends: [None; 2],
            fixed: Arc::default(),
            forbidden: None,
            display: None,
            scale: None,
            unrounded: None,
            names: None,
        })
    }

    /// Makes the instance asymmetric whatever its distances, so that edges fixed or forbidden
    /// from now on have a direction.
    pub fn directed(mut self) -> Result<Self, Error> {
        self.symmetric = false;
        self.checked()
    }

    /// Asks for an open path: there is no closing edge. [`Tsp::with_ends`] fixes its ends.
    pub fn open(mut self) -> Result<Self, Error> {
        self.open = true;
        self.checked()
    }

    /// Adds edges that every tour must use. They have a direction if the instance is asymmetric.
    pub fn with_fixed_edges(mut self, edges: &[(u32, u32)]) -> Result<Self, Error> {
        edges::check_ends(self.size, edges)?;
        let mut seen = HashSet::new();
        let is_new = |&(from, to): &(u32, u32)| {
            !(self.symmetric && seen.contains(&(to, from))) && seen.insert((from, to))
        };
        self.fixed = self
            .fixed
            .iter()
            .chain(edges)
            .copied()
            .filter(is_new)
            .collect();
        self.checked()
    }

    /// Adds edges that no tour may use. They have a direction if the instance is asymmetric.
    pub fn with_forbidden_edges(mut self, edges: &[(u32, u32)]) -> Result<Self, Error> {
        edges::check_ends(self.size, edges)?;
        let mut forbidden = Arc::unwrap_or_clone(self.forbidden.take().unwrap_or_default());
        forbidden.add(self.size, self.directions(edges));
        self.with_forbidden(forbidden)
    }

    /// Forbids every edge but these, for a graph that is not complete.
    pub fn with_only_edges(self, edges: &[(u32, u32)]) -> Result<Self, Error> {
        edges::check_ends(self.size, edges)?;
        let allowed = |&(from, to): &(u32, u32)| !self.is_forbidden(from as usize, to as usize);
        let forbidden = Forbidden::all_but(self.size, self.directions(edges).filter(allowed));
        self.with_forbidden(forbidden)
    }

    pub(crate) fn with_display(mut self, points: Vec<[f64; 2]>) -> Self {
        self.display = Some(points.into());
        self
    }

    fn with_forbidden(mut self, forbidden: Forbidden) -> Result<Self, Error> {
        self.forbidden = forbidden.any().then(|| Arc::new(forbidden));
        self.checked()
    }

    /// The edges, and in a symmetric instance their reverses too.
    fn directions(&self, edges: &[(u32, u32)]) -> impl Iterator<Item = (u32, u32)> {
        let reversed = if self.symmetric { edges } else { &[] };
        edges
            .iter()
            .copied()
            .chain(reversed.iter().map(|&(from, to)| (to, from)))
    }

    fn checked(self) -> Result<Self, Error> {
        if self.fixed.is_empty() {
            return self.check_path_ends().map(|()| self);
        }
        edges::check_fixed(self.size, &self.fixed, self.symmetric)?;
        if self.open && self.fixed.len() == self.size {
            return Err(Error::FixedTourIsClosed);
        }
        self.check_path_ends()?;
        let is_capped = |edge: &&(u32, u32)| self.is_capped(edge.0 as usize, edge.1 as usize);
        if let Some(&(from, to)) = self.fixed.iter().find(is_capped) {
            return Err(Error::Imprecise { from, to });
        }
        let forbidden = |edge: &&(u32, u32)| self.is_forbidden(edge.0 as usize, edge.1 as usize);
        match self.fixed.iter().find(forbidden) {
            Some(&(from, to)) => Err(Error::FixedAndForbidden { from, to }),
            None => Ok(self),
        }
    }

    /// The instance's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of cities; at least 1.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether direction never matters, in distances or in constraints.
    pub fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    /// Whether a solution is a path with no closing edge.
    pub fn is_open(&self) -> bool {
        self.open
    }

    /// The metric and the cities' coordinates, if these give every distance.
    pub fn coordinates(&self) -> Option<(Metric, &[Point])> {
        match &*self.distances {
            Distances::Space(space) => Some((space.metric, &space.points)),
            _ => None,
        }
    }

    pub(super) fn space(&self) -> Option<&Space> {
        match &*self.distances {
            Distances::Space(space) | Distances::Edited(space, _) => Some(space),
            Distances::Matrix(_) => None,
        }
    }

    /// Points that are close in a straight line when their cities are, edited edges aside.
    pub fn positions(&self) -> Option<&[Point]> {
        self.space().map(Space::positions)
    }

    /// The edges whose lengths do not follow from their cities' coordinates.
    pub(crate) fn edited_edges(&self) -> impl Iterator<Item = (u32, u32)> {
        let edits = match &*self.distances {
            Distances::Edited(_, edits) => Some(edits),
            _ => None,
        };
        edits.into_iter().flat_map(Edits::keys).copied()
    }

    /// Where to draw the cities, if the instance's file had display data.
    pub fn display(&self) -> Option<&[[f64; 2]]> {
        self.display.as_deref()
    }

    /// No distance is larger in magnitude. Exact for a matrix; otherwise from the bounding box.
    pub(crate) fn distance_bound(&self) -> i64 {
        self.bound
    }

    /// The exact length of an edge: 0 from a city to itself, and perhaps negative in a matrix.
    ///
    /// A forbidden edge has an ordinary length too, so ask [`Tsp::is_forbidden`]. Like a slice's
    /// index, each city must be below the size.
    ///
    /// # Panics
    /// It may, if a city is not below the size.
    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> i64 {
        match &*self.distances {
            Distances::Matrix(matrix) => matrix.get(from, to),
            _ if from == to => 0,
            Distances::Space(space) => space.distance(from, to),
            Distances::Edited(space, edits) => edited_distance(space, edits, from, to),
        }
    }

    /// The edges that every tour must use: disjoint paths, or one whole tour.
    pub fn fixed_edges(&self) -> &[(u32, u32)] {
        &self.fixed
    }

    /// Whether no tour may go from one city straight to the other.
    ///
    /// # Panics
    /// It may, if a city is not below the size.
    #[inline]
    pub fn is_forbidden(&self, from: usize, to: usize) -> bool {
        self.forbidden
            .as_ref()
            .is_some_and(|edges| edges.contains(from, to))
    }

    /// Whether any edge is forbidden.
    pub fn has_forbidden(&self) -> bool {
        self.forbidden.is_some()
    }

    /// Whether every edge is forbidden but the listed ones.
    pub(crate) fn is_sparse(&self) -> bool {
        self.forbidden
            .as_ref()
            .is_some_and(|edges| edges.lists_allowed)
    }

    /// A sparse instance's allowed edges, or any other's forbidden ones; each once.
    pub(crate) fn listed_edges(&self) -> impl Iterator<Item = (u32, u32)> {
        let edges = self.forbidden.iter().flat_map(|edges| edges.listed());
        edges.filter(|(from, to)| !self.symmetric || from < to)
    }

    /// The edges that a tour travels.
    #[inline]
    pub(crate) fn edges(&self, tour: &[u32]) -> impl Iterator<Item = (u32, u32)> {
        assert_eq!(tour.len(), self.size, "a tour visits every city once");
        let closing = (!self.open).then(|| (tour[self.size - 1], tour[0]));
        tour.windows(2)
            .map(|pair| (pair[0], pair[1]))
            .chain(closing)
    }

    /// The sum of a tour's distances, or an error if it is no permutation of `0..size`. It cannot
    /// overflow, and holds no penalty for [`Tsp::violations`]. For an instance with a
    /// [scale](Tsp::scale), the cost to report is [`Tsp::user_cost`].
    pub fn cost(&self, tour: &[u32]) -> Result<i64, Error> {
        check_permutation(tour, self.size).map(|()| self.unchecked_cost(tour))
    }

    /// [`Tsp::cost`] of what is known to be a tour.
    pub(crate) fn unchecked_cost(&self, tour: &[u32]) -> i64 {
        let edges = self
            .edges(tour)
            .map(|(from, to)| (from as usize, to as usize));
        match &*self.distances {
            // The commonest case, with its dispatch out of the loop.
            Distances::Space(space)
                if space.metric == Metric::Euclidean && self.bound < 1 << 50 =>
            {
                let closing = self.distance(tour[self.size - 1] as usize, tour[0] as usize);
                space.short_euclidean_path(tour) + if self.open { 0 } else { closing }
            }
            _ => edges.map(|(from, to)| self.distance(from, to)).sum(),
        }
    }

    /// The forbidden edges that a tour uses, and the fixed edges and ends that it lacks.
    pub fn violations(&self, tour: &[u32]) -> Result<Violations, Error> {
        check_permutation(tour, self.size).map(|()| self.unchecked_violations(tour))
    }

    /// [`Tsp::violations`] of what is known to be a tour.
    pub(crate) fn unchecked_violations(&self, tour: &[u32]) -> Violations {
        let [from, to] = self.ends();
        let ends = Violations {
            start_missed: from.filter(|city| tour.first() != Some(city)),
            end_missed: to.filter(|city| tour.last() != Some(city)),
            ..Violations::default()
        };
        if self.fixed.is_empty() && self.forbidden.is_none() {
            return ends;
        }
        let positions = inverse(tour);
        let travels = |from: u32, to: u32| {
            let next = positions[from as usize] as usize + 1;
            (next < self.size || !self.open) && tour[next % self.size] == to
        };
        let missing =
            |&(from, to): &(u32, u32)| !(travels(from, to) || self.symmetric && travels(to, from));
        let forbidden = |&(from, to): &(u32, u32)| self.is_forbidden(from as usize, to as usize);
        Violations {
            forbidden_used: self.edges(tour).filter(forbidden).collect(),
            fixed_missing: self.fixed.iter().copied().filter(missing).collect(),
            ..ends
        }
    }
}

/// Kept out of line, so that the common cases stay small enough to inline.
#[inline(never)]
fn edited_distance(space: &Space, edits: &Edits, from: usize, to: usize) -> i64 {
    let edit = edits.get(&(from as u32, to as u32)).copied();
    edit.unwrap_or_else(|| space.distance(from, to))
}

#[cfg(test)]
mod tests;
