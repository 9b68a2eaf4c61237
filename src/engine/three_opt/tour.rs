//! A search lane's tour, as the array representation: the city at each position, the position of
//! each city, and the length of the edge that leaves each position. Holding those lengths spares
//! the search every square root but one for each move.

use super::sizes::Sizes;
use crate::engine::Described;
use paco_rtl::rtl::{Builder, bundle};

bundle! {
    /// A city put at a position.
    pub(super) struct CityWrite(w: Sizes) {
        /// A city moves.
        valid = 1,
        /// Its new position.
        position = w.item,
        /// The city.
        city = w.item,
    }

    /// A length put at a position.
    pub(super) struct LengthWrite(w: Sizes) {
        /// An edge changes.
        valid = 1,
        /// The position that it leaves.
        position = w.item,
        /// Its length.
        length = w.length,
    }

    /// The addresses of the two RAMs that are indexed by position.
    pub(super) struct Positions(w: Sizes) {
        /// The position whose city is wanted.
        city = w.item,
        /// The position whose leaving edge is wanted.
        edge = w.item,
    }

    /// A write shows in the reads of the second cycle after it.
    pub(super) struct Inputs(w: Sizes) {
        /// The city whose position is wanted.
        find = w.item,
        /// The positions to read.
        read: Positions = w,
        /// A city to write.
        put: CityWrite = w,
        /// A length to write.
        join: LengthWrite = w,
    }

    /// What was asked for two cycles before.
    pub(super) struct Words(w: Sizes) {
        /// The position of the city that was asked for two cycles before.
        position = w.item,
        /// The city that was asked for two cycles before.
        city = w.item,
        /// The length that was asked for two cycles before.
        length = w.length,
    }
}

pub(super) fn describe(w: Sizes) -> Described<Inputs<'static>, Words<'static>> {
    let m = Builder::new("tour", "A search lane's tour, by position and by city.");
    let i: Inputs = m.inputs(w);
    let ram = |name, width: u32| m.ram(name, width, w.cities).collisions_unused();
    let (cities, positions) = (ram("cities", w.item), ram("positions", w.item));
    let lengths = ram("lengths", w.length);

    let put = m.stage("put", i.put.valid);
    let (position, city) = (
        put.reg("position", i.put.position),
        put.reg("city", i.put.city),
    );
    m.when(put.valid, || {
        cities.write(position, city);
        positions.write(city, position);
    });
    let join = m.stage("join", i.join.valid);
    let (position, length) = (
        join.reg("position", i.join.position),
        join.reg("length", i.join.length),
    );
    m.when(join.valid, || lengths.write(position, length));

    // A block RAM's word comes too late for any logic.
    let read = Words {
        position: positions.read(i.find),
        city: cities.read(i.read.city),
        length: lengths.read(i.read.edge),
    };
    m.block(i, m.delays("word", m.delays("read", read)))
}
