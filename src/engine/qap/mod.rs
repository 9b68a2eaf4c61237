//! The lane that builds assignments, and improves them by pair exchange or by tabu search.
//! `docs/qap.md` and `docs/tabu.md` have the rules.

mod construction;
mod difference;
mod exchange;
mod lane;
mod matrix;
mod pair;
mod ports;
mod tabu;

use super::Described;
use super::datapath::{Datapath, Lane};
use super::load::Write;
use super::ports::Broadcast;
use super::widths::Widths;
use crate::rule::Build;
use crate::rule::qap::Geometry;
use paco_rtl::rtl::{Builder, Error};
pub(super) use ports::Sizes;
use ports::{Matrices, Writes};

impl Datapath for Sizes {
    type Requests = ();
    type Replies = Writes<'static>;

    fn lane(self, build: &Build) -> Lane<Self> {
        lane::describe(build)
    }

    fn share<'m>(
        self,
        m: &'m Builder,
        build: &Build,
        shell: Broadcast<'m>,
        lanes: &[()],
    ) -> Result<Vec<Writes<'m>>, Error> {
        let (pins, writes) = m.place("tables", &tables(build, lanes.len())?);
        pins.connect(shell);
        Ok(vec![writes; lanes.len()])
    }
}

/// An exchange reads both ports of both matrices in every cycle, so each lane has its own copies,
/// and lanes share only the way into them.
fn tables(build: &Build, lanes: usize) -> Described<Broadcast<'static>, Writes<'static>> {
    let m = Builder::new(
        &format!("tables_of_{lanes}"),
        "Passes the host's matrices and the published members on to the lanes.",
    );
    let i: Broadcast = m.inputs(Widths::of(build));
    let (geometry, member) = (Geometry::of(build), i.member);
    let [flows, distances] = [geometry.flows, geometry.distances]
        .map(|table| Write::merge(&m, table.name, &[Write::from_host(&m, i.load, &table)]));
    let published = Write {
        enable: member.valid,
        row: member.number.concat(member.bank).concat(member.position),
        word: member.present.concat(member.item),
    };
    let (matrices, guide) = (
        Matrices { flows, distances },
        Write::merge(&m, "guide", &[published]),
    );
    m.block(i, Writes { matrices, guide })
}
