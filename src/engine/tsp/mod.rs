//! The lane that builds tours, and the tables that several such lanes share.

mod ant;
mod distances;
mod lane;
mod pages;
mod publisher;
mod slots;
mod visited;

use super::load::Write;
use super::{Described, Parts, wiring};
use crate::rtl::{Builder, Error, Shape, Signal, bits_for};
use crate::rule::Build;
use crate::rule::tsp::Geometry;

/// The stages of a lane's ring, and so the ants that it interleaves.
const CONTEXTS: u32 = 12;

pub(super) fn parts(build: &Build) -> Result<Parts, Error> {
    Ok(Parts {
        lane: lane::describe(build)?,
        contexts: CONTEXTS,
        shared,
    })
}

fn shared(build: &Build, lanes: u32) -> Described {
    let m = Builder::new(
        &format!("tables_of_{lanes}"),
        "The distances and the fallback's pages, and all that is written into the lanes' tables.",
    );
    let children = [
        m.instance("matrix", &distances::describe(build, lanes)?),
        m.instance("fallback", &pages::describe(build, lanes)?),
        m.instance("publisher", &publisher::describe(build)?),
    ];
    wiring::connect_siblings(&children);
    let answers = ["distance_granted", "distance", "page_granted", "page"];
    wiring::export(&m, &children, &answers);
    let writes = ["link_write", "link_row", "link_word", "link_member"];
    wiring::export(&m, &children, &writes);
    wiring::export(
        &m,
        &children,
        &["length_write", "length_row", "length_word"],
    );
    Write::from_afar(&m, build, &Geometry::of(build).neighbours).send(&m, "neighbour");
    m.finish()
}

/// Rows of a lane's `lengths` for each city: its listed edges, then its edges in each member of
/// bank 0, then those of bank 1.
fn lengths_per_city(build: &Build) -> u32 {
    build.wiring.neighbours + 4 * build.wiring.members
}

/// The width of a row's number in a lane's `lengths`.
fn length_row_bits(build: &Build) -> u32 {
    bits_for(u64::from(lengths_per_city(build)) - 1) + build.item_bits()
}

/// The row of a lane's `lengths` for the edge from `city` in `slot` of its roulette.
fn length_row<'m>(
    build: &Build,
    slot: Signal<'m>,
    bank: Signal<'m>,
    city: Signal<'m>,
) -> Signal<'m> {
    let wiring = build.wiring;
    let slot = slot.resize(length_row_bits(build) - city.width());
    let in_bank_1 = bank & !slot.below(u64::from(wiring.neighbours));
    in_bank_1
        .select(slot + u64::from(2 * wiring.members), slot)
        .concat(city)
}

/// The lowest of up to 128 requests in a vector of bits, as a mask, and a way to its operands. A
/// mask that is wider than a scalar can be is a vector of bits.
fn arbitrate<'m>(m: &'m Builder, requests: Signal<'m>) -> (Signal<'m>, Signal<'m>) {
    const WORD: usize = u64::BITS as usize;
    let count = requests.len();
    if count <= WORD {
        let winner = requests.first().named("winner");
        return (wiring::one_hot(m, winner, count as u32), winner);
    }
    let [low, high] = [0..WORD, WORD..count].map(|part| requests.shuffle(part.map(Some)));
    let width = bits_for(count as u64 - 1);
    let [first_low, first_high] = [low, high].map(|part| part.first().resize(width));
    let winner = low.any().select(first_low, first_high + WORD as u64);
    let (winner, numbers) = (winner.named("winner"), Vec::from_iter(0..count as u64));
    (m.constants(width, &numbers).is(winner), winner)
}

/// The input `name` of each of `lanes` lanes.
fn of_lanes<'m>(m: &'m Builder, name: &str, lanes: u32, width: u32) -> Signal<'m> {
    m.input(name, Shape::vector(lanes as usize, width))
}
