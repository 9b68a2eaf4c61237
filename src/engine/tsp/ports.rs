//! What passes between a lane for tours and the tables that it shares.

use crate::engine::load::{self, Write};
use crate::engine::widths::Widths;
use crate::rule::Build;
use crate::rule::tsp::Geometry;
use paco_rtl::rtl::{Shape, Signal, bits_for, bundle};

/// The sizes of the bundles, and of the tables.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Sizes {
    pub w: Widths,
    /// The fallback's pages of a city, stored and generated, and the width of a page's number.
    pub pages: u32,
    pub page_bits: u32,
    /// Rows of a lane's `lengths` for each city: its listed edges, then its edges in each member of
    /// bank 0, then those of bank 1.
    pub lengths_per_city: u32,
    /// The width of a row's number in a lane's `lengths`.
    pub length_row: u32,
    /// The lanes that share a table.
    pub lanes: u32,
    /// A city for each slot, and a row of listed neighbours.
    pub page: Shape,
    pub neighbours: Shape,
}

impl Sizes {
    pub fn of(build: &Build) -> Self {
        let (w, geometry) = (Widths::of(build), Geometry::of(build));
        let generated = match build.wiring.depth < build.size - 1 {
            true => (build.size - 1).div_ceil(geometry.slots / 2),
            false => 0,
        };
        let pages = (geometry.pages_per_city + generated).max(1);
        let lengths_per_city = build.wiring.neighbours + 4 * build.wiring.members;
        Self {
            w,
            pages,
            page_bits: bits_for(u64::from(pages) - 1),
            lengths_per_city,
            length_row: bits_for(u64::from(lengths_per_city) - 1) + w.item,
            lanes: 1,
            page: Shape::vector(geometry.slots as usize, w.item),
            neighbours: load::word(&geometry.neighbours),
        }
    }
}

/// The row of a lane's `lengths` for the edge from `city` in `slot` of its roulette.
pub(super) fn length_row<'m>(
    build: &Build,
    slot: Signal<'m>,
    bank: Signal<'m>,
    city: Signal<'m>,
) -> Signal<'m> {
    let wiring = build.wiring;
    let slot = slot.resize(Sizes::of(build).length_row - city.width());
    let in_bank_1 = bank & !slot.below(u64::from(wiring.neighbours));
    in_bank_1
        .select(slot + u64::from(2 * wiring.members), slot)
        .concat(city)
}

bundle! {
    /// A request for a distance.
    pub(in crate::engine) struct Edge(s: Sizes) {
        /// The edge's length is wanted.
        request = 1,
        /// The city that the edge leaves.
        from = s.w.item,
        /// The city that the edge leads to.
        to = s.w.item,
    }

    /// A request for a page of the fallback.
    pub(in crate::engine) struct PageRequest(s: Sizes) {
        /// A page is wanted.
        request = 1,
        /// The city that the ant stands at.
        city = s.w.item,
        /// The page's number among those of that city.
        number = s.page_bits,
    }

    /// What a lane asks of the shared tables.
    pub(in crate::engine) struct Requests(s: Sizes) {
        /// The request for a distance.
        distance: Edge = s,
        /// The request for a page of the fallback.
        page: PageRequest = s,
    }

    /// The writes of a published member into a lane's tables.
    pub(in crate::engine) struct Published(s: Sizes) {
        /// A city's successor and predecessor in a member, by bank and city.
        link: Write = (s.w.item + 1, Shape::vector(2, s.w.item)),
        /// The member that `link` is for.
        link_member = s.w.member,
        /// The length of a slot's edge, from the host or from a member.
        length: Write = (s.length_row, s.w.entry.into()),
    }

    /// What a lane gets from the shared tables. As their output, it has a grant for each lane.
    pub(in crate::engine) struct Replies(s: Sizes) {
        /// The request for a distance of six cycles ago was served.
        distance_granted = 1,
        /// That distance, a cycle after its grant.
        distance = s.w.entry,
        /// The request for a page of four cycles ago was served.
        page_granted = 1,
        /// The cities on that page.
        page = s.page,
        /// The host's writes to the neighbour lists.
        neighbour: Write = (s.w.item, s.neighbours),
        /// The published members.
        ..published: Published = s,
    }
}
