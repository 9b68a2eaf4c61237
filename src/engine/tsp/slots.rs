//! The four stages of a lane that turn an ant's city into weighted slots. There is no pheromone
//! matrix (Angus 2008, 4.6): an edge has a slot if it is listed, and one for each member that
//! uses it, so the roulette itself adds up its pheromone.

use super::ant::Ant;
use super::ports::Replies;
use crate::engine::load::{self, Write};
use crate::engine::widths::Widths;
use crate::rule::tsp::Geometry;
use crate::rule::{Architecture, Build, three_opt};
use paco_rtl::rtl::{Builder, Shape, Signal, Stage, bits_for};

/// The slots in one stage: the listed neighbours, then each member's successor and predecessor.
#[derive(Clone, Copy)]
pub(super) struct Slots<'m> {
    pub cities: Signal<'m>,
    /// The heuristic values of the listed slots; from `look` on, of all; at `weigh`, the weights.
    pub values: Signal<'m>,
}

/// The pheromone that each slot stands for.
fn pheromone(build: &Build) -> Vec<u64> {
    let wiring = build.wiring;
    let members = (0..2 * wiring.members as usize).map(|edge| wiring.weight(edge / 2).into());
    let listed = std::iter::repeat_n(1, wiring.neighbours as usize);
    listed.chain(members).collect()
}

/// A width that holds the sum of all weights.
pub(super) fn weight_bits(build: &Build) -> u32 {
    bits_for(((1 << build.wiring.eta_bits) - 1) * pheromone(build).iter().sum::<u64>())
}

/// Reads the rows of the ant's city.
pub(super) fn fetch<'m>(
    m: &'m Builder,
    build: &Build,
    s: Stage<'m>,
    ant: Ant<'m>,
    tables: Replies<'m>,
) -> Slots<'m> {
    let (w, table) = (Widths::of(build), Geometry::of(build).neighbours);
    let neighbours = load::ram(m, &table);
    tables.neighbour.apply(m, neighbours);
    let listed = s.reg("listed", neighbours.read(ant.city));

    let pair = Shape::vector(2, w.item);
    let link = tables.published.link;
    let links = (0..build.wiring.members).map(|member| {
        let name = format!("member{member}");
        let ram = m.ram(&name, pair, 2 << w.item).collisions_unused();
        let enable = link.enable & tables.published.link_member.is(u64::from(member));
        Write { enable, ..link }.apply(m, ram);
        s.reg(&name, ram.read(ant.bank.concat(ant.city)))
    });
    Slots {
        cities: m.join([listed.resize(w.item)].into_iter().chain(links)),
        values: match build.architecture() {
            Architecture::ThreeOpt => {
                let ranks = 0..build.wiring.neighbours;
                let etas = ranks.map(|rank| three_opt::eta(&build.wiring, rank).into());
                m.constants(build.wiring.eta_bits, &Vec::from_iter(etas))
            }
            _ => listed.top(build.wiring.eta_bits),
        },
    }
}

/// Puts a page of the fallback in the slots' place, if one has come.
pub(super) fn gather<'m>(s: Stage<'m>, slots: Slots<'m>, tables: Replies<'m>) -> Slots<'m> {
    Slots {
        cities: s.reg(
            "cities",
            tables.page_granted.select(tables.page, slots.cities),
        ),
        values: s.reg("etas", slots.values),
    }
}

/// Gives a member's edge the heuristic value that it is listed with, or 0.
pub(super) fn look<'m>(m: &'m Builder, s: Stage<'m>, slots: Slots<'m>) -> Slots<'m> {
    let (cities, listed) = (slots.cities, slots.values);
    let linked = cities.shuffle((listed.len()..cities.len()).map(Some));
    let from = |k| {
        linked
            .is(cities.at(k))
            .select(listed.at(k).repeat(linked.len()), 0)
    };
    let etas = (1..listed.len()).fold(from(0), |etas, k| etas | from(k));
    Slots {
        cities: s.reg("cities", cities),
        values: s.reg("etas", m.join([listed, etas])),
    }
}

/// Weighs each slot; a heuristic value counts as at least 1.
pub(super) fn weigh<'m>(
    m: &'m Builder,
    build: &Build,
    s: Stage<'m>,
    slots: Slots<'m>,
) -> Slots<'m> {
    let pheromone = pheromone(build);
    let pheromone = m.constants(
        bits_for(pheromone.iter().fold(1, |a, &b| b.max(a))),
        &pheromone,
    );
    let etas = slots.values.is(0).select(1, slots.values).named("etas");
    let weights = etas.times(pheromone).resize(weight_bits(build));
    Slots {
        cities: s.reg("cities", slots.cities),
        values: s.reg("weights", weights),
    }
}
