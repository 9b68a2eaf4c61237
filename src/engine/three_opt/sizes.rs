//! The widths and the small records that the search's modules share.

use crate::engine::widths::Widths;
use crate::rule::Build;
use paco_rtl::rtl::{Shape, Signal, bits_for, bundle};

/// Bits in each kind of number.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Sizes {
    /// A city or a position.
    pub item: u32,
    /// A count of cities.
    pub size: u32,
    pub coordinate: u32,
    /// An edge's length. No edge has the highest value.
    pub length: u32,
    /// The lengths of up to three edges, less those of others.
    pub gain: u32,
    /// A search lane's number among those of its ring.
    pub lane: u32,
    /// Not a width: the entries of a neighbour list.
    pub neighbours: usize,
    /// Not a width: the most cities.
    pub cities: usize,
    /// Not a width: the search lanes of this ring.
    pub lanes: u32,
}

impl Sizes {
    pub fn of(build: &Build, lanes: u32) -> Self {
        let w = Widths::of(build);
        Self {
            item: w.item,
            size: w.size,
            coordinate: w.entry - 1,
            length: w.entry,
            gain: w.entry + 2,
            lane: bits_for(u64::from(build.share) - 1),
            neighbours: build.wiring.neighbours as usize,
            cities: build.size as usize,
            lanes,
        }
    }

    /// A city's x and y.
    pub fn point(self) -> Shape {
        Shape::vector(2, self.coordinate)
    }

    /// The width of an edge's squared length.
    pub fn square(self) -> u32 {
        2 * self.coordinate + 1
    }

    /// The most branches of one city's search: two ways round, and two sides of each neighbour.
    pub fn branches(self) -> usize {
        2 + 4 * self.neighbours
    }

    /// The width of a count of branches.
    pub fn branch(self) -> u32 {
        bits_for(self.branches() as u64)
    }
}

bundle! {
    /// How many cities the instance has.
    pub(super) struct Circle(w: Sizes) {
        /// The cities of the instance.
        size = w.size,
        /// The last position of a tour.
        last = w.item,
    }

    /// A city's neighbours, nearest first. Where there are too few, the city itself stands in.
    pub(super) struct List(w: Sizes) {
        /// The neighbours.
        cities = Shape::vector(w.neighbours, w.item),
        /// The length of the edge to each.
        lengths = Shape::vector(w.neighbours, w.length),
    }

    /// A write to every copy of the coordinates.
    pub(super) struct PointWrite(w: Sizes) {
        /// The host has given a city's coordinates.
        valid = 1,
        /// That city.
        city = w.item,
        /// Its x and y.
        point = w.point(),
    }

    /// A write to every copy of the neighbour lists.
    pub(super) struct ListWrite(w: Sizes) {
        /// A city's list is complete.
        valid = 1,
        /// That city.
        city = w.item,
        /// Its list.
        list: List = w,
    }
}

impl<'m> Circle<'m> {
    /// The next position round a tour.
    pub fn after(self, position: Signal<'m>) -> Signal<'m> {
        position.is(self.last).select(0, position + 1)
    }

    /// The position before.
    pub fn before(self, position: Signal<'m>) -> Signal<'m> {
        position.is(0).select(self.last, position - 1)
    }
}
