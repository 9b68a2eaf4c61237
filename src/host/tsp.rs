//! Writes a TSP instance's tables into an engine.

use super::{Device, Error};
use crate::rule::Build;
use crate::rule::tsp::{Geometry, Listed, Neighbours, Tables};

pub(super) fn fill(device: &mut impl Device, build: &Build, tables: &Tables) -> Result<(), Error> {
    let (geometry, cities) = (Geometry::of(build), 0..tables.size());
    let listed = |city: u32, k: u32| tables.listed(city).get(k as usize).copied();

    let slots = 0..build.wiring.neighbours;
    let entry = |city, k| {
        let Listed { city, eta } = listed(city, k).unwrap_or(Listed { city, eta: 1 });
        eta << build.item_bits() | city
    };
    let row = |city| slots.clone().map(move |k| entry(city, k));
    let rows: Vec<u32> = cities.clone().flat_map(row).collect();
    device.fill(&geometry.neighbours, 0, &rows)?;

    for k in slots.clone() {
        let length = |city| listed(city, k).map_or(0, |to| tables.distance(city, to.city));
        let lengths: Vec<u32> = cities.clone().map(length).collect();
        device.fill(&geometry.lengths, k << build.item_bits(), &lengths)?;
    }

    let mut entries = Vec::new();
    for city in cities.clone() {
        // No ant turns a page after the last that holds a city, unless the table is full.
        entries.clear();
        entries.extend(tables.fallback(city).iter().map(|&to| u32::from(to)));
        entries.resize(
            entries
                .len()
                .max(1)
                .next_multiple_of(geometry.slots as usize),
            city,
        );
        device.fill(&geometry.pages, city * geometry.pages_per_city, &entries)?;
    }

    for high in cities {
        entries.clear();
        for low in 0..=high {
            entries.push(tables.distance(high, low));
            entries.extend(build.asymmetric.then(|| tables.distance(low, high)));
        }
        let row = (high * (high + 1) / 2) << u32::from(build.asymmetric);
        device.fill(&geometry.distances, row, &entries)?;
    }
    Ok(())
}
