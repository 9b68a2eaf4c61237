//! The lane that builds tours, and the tables that several such lanes share.

mod ant;
mod arbiter;
pub(super) mod distances;
mod lane;
pub(super) mod pages;
mod ports;
pub(super) mod publisher;
mod slots;
mod visited;

use super::Described;
use super::datapath::{Datapath, Lane};
use super::load::Write;
use super::ports::Broadcast;
use crate::rule::Build;
use crate::rule::tsp::Geometry;
pub(super) use lane::ring;
use paco_rtl::rtl::{Builder, Error, bundle};
use ports::Requests;
pub(super) use ports::{Edge, Published, Replies, Sizes};

bundle! {
    /// What the shared tables get.
    pub(super) struct Inputs(s: Sizes) {
        /// What the shell tells every cluster.
        ..shell: Broadcast = s.w,
        /// The requests, an element for each lane.
        ..lanes: Requests[s.lanes] = s,
    }
}

impl Datapath for Sizes {
    type Requests = Requests<'static>;
    type Replies = Replies<'static>;

    fn lane(self, build: &Build) -> Lane<Self> {
        lane::describe(build)
    }

    fn share<'m>(
        self,
        m: &'m Builder,
        build: &Build,
        shell: Broadcast<'m>,
        requests: &[Requests<'m>],
    ) -> Result<Vec<Replies<'m>>, Error> {
        let (pins, all) = m.place("tables", &tables(build, requests.len() as u32)?);
        let lanes = m.joins(requests.iter().copied());
        pins.connect(Inputs { shell, lanes });
        let of_lane = |k| Replies {
            distance_granted: all.distance_granted.at(k),
            page_granted: all.page_granted.at(k),
            ..all
        };
        Ok((0..requests.len()).map(of_lane).collect())
    }
}

fn tables(build: &Build, lanes: u32) -> Described<Inputs<'static>, Replies<'static>> {
    let sizes = Sizes {
        lanes,
        ..Sizes::of(build)
    };
    let m = Builder::new(
        &format!("tables_of_{lanes}"),
        "The distances and the fallback's pages, and all that is written into the lanes' tables.",
    );
    let i: Inputs = m.inputs(sizes);
    let Broadcast {
        settings,
        load,
        member,
        ..
    } = i.shell;
    let (matrix_pins, matrix) = m.place("matrix", &distances::describe(build, sizes)?);
    let (fallback_pins, fallback) = m.place("fallback", &pages::describe(build, sizes)?);
    let (publisher_pins, publisher) = m.place("publisher", &publisher::describe(build)?);

    matrix_pins.connect(distances::Inputs {
        load,
        edge: publisher.edge,
        edge_tag: publisher.edge_tag,
        distance: i.lanes.distance,
    });
    fallback_pins.connect(pages::Inputs {
        load,
        size: settings.size,
        page: i.lanes.page,
    });
    publisher_pins.connect(publisher::Inputs {
        load,
        member,
        directed: settings.directed,
        answered: matrix.edge_answered,
        answered_tag: matrix.edge_answered_tag,
        distance: matrix.distance,
    });
    let replies = Replies {
        distance_granted: matrix.distance_granted,
        distance: matrix.distance,
        page_granted: fallback.page_granted,
        page: fallback.page,
        neighbour: Write::from_afar(&m, build, load, &Geometry::of(build).neighbours),
        published: publisher.published,
    };
    m.block(i, replies)
}
