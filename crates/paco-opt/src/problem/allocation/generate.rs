//! Synthetic networks in the shape of the paper's, whose own is not public.

use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::{
    Component, Constraint, Description, Error, MAX_COMPONENTS, MAX_UNITS, Network, Signal, Unit,
    VERSION,
};

/// The paper's instance: 23 components on 5 units, with this share of allocations feasible.
const PAPER: (usize, usize, f64) = (23, 5, 2e-5);
/// Capacities are set so that about this many uniform allocations, of those drawn, are feasible.
const HITS: f64 = 40.0;
/// The spare capacity of larger networks, in which no sample would hit a feasible allocation.
const SPARE: f64 = 0.1;
const RESOURCES: [(&str, u32, u32); 2] = [("memory", 4, 64), ("space", 2, 20)];
const SUPPLIERS: usize = 6;
/// A vehicle function, such as door locking, has about this many components.
const PER_FUNCTION: usize = 6;

/// A network with a feasible allocation. Without `units`, there are 5 for every 23 components.
///
/// Up to 23 components, capacities are set by sampling, so that the feasible share falls evenly
/// with the size to 0.002%. Above that, each unit has 10% more than a hidden allocation needs.
pub fn generate(components: usize, units: Option<usize>, seed: u64) -> Result<Description, Error> {
    let units = units.unwrap_or(
        (components.saturating_mul(PAPER.1))
            .div_ceil(PAPER.0)
            .max(2),
    );
    if !(2..=MAX_COMPONENTS).contains(&components)
        || !(2..=MAX_UNITS.min(components)).contains(&units)
    {
        let cause = format!(
            "a generated network has 2 to {MAX_COMPONENTS} components, on 2 to {MAX_UNITS} units and no more units than components"
        );
        return Err(Error { place: None, cause });
    }
    let random = &mut Random::seed_from_u64(seed);
    let mut hidden = vec![0; components];
    for (turn, component) in sample(random, components, components).iter().enumerate() {
        hidden[component] = (turn % units) as u16;
    }
    let mut description = drawn(&hidden, units, random);
    description.name = Some(format!("synthetic-{components}x{units}-{seed}"));
    let network = Network::new(description.clone())?;
    let loads = network.loads(&hidden);
    let scale = match components <= PAPER.0 {
        true => sampled_scale(&network, &loads, random),
        false => 1.0 + SPARE,
    };
    for (unit, loads) in description
        .units
        .iter_mut()
        .zip(loads.chunks(RESOURCES.len()))
    {
        for (capacity, load) in unit.resources.values_mut().zip(loads) {
            *capacity = (load * scale + 1e-9).floor();
        }
    }
    Ok(description)
}

/// All but the capacities. The hidden allocation meets every rule.
fn drawn(hidden: &[u16], units: usize, random: &mut Random) -> Description {
    let count = hidden.len();
    let unit_name = |unit: usize| format!("ecu{}", unit + 1);
    let name = |at: usize| {
        format!(
            "function{}-part{}",
            at / PER_FUNCTION + 1,
            at % PER_FUNCTION + 1
        )
    };
    let place =
        |random: &mut Random| (random.random_range(0.0..4.5), random.random_range(0.0..1.8));
    let places: Vec<(f64, f64)> = (0..units).map(|_| place(random)).collect();
    let mut description = Description {
        version: Some(VERSION),
        ..Description::default()
    };
    for unit in 0..units {
        description.units.push(Unit {
            name: unit_name(unit),
            bus: None,
            cost: random.random_range(15..=30).into(),
            standby: random.random_range(2..=9).into(),
            resources: RESOURCES.map(|(name, ..)| (name.into(), 0.0)).into(),
        });
    }
    for (index, &home) in hidden.iter().enumerate() {
        let ((x, y), wires) = (place(random), f64::from(random.random_range(1..=4)));
        let cable = |(unit, at): (usize, &(f64, f64))| {
            let length = (at.0 - x).abs() + (at.1 - y).abs();
            (unit_name(unit), (length * wires * 4.0).round() / 10.0)
        };
        let makers = random.random_range(1..=3);
        let makers = sample(random, SUPPLIERS, makers).into_iter();
        let other = (usize::from(home) + random.random_range(1..units)) % units;
        let needs = RESOURCES
            .map(|(name, least, most)| (name.into(), random.random_range(least..=most).into()));
        description.components.push(Component {
            name: name(index),
            always_active: random.random_bool(0.25),
            suppliers: makers.map(|at| format!("supplier{}", at + 1)).collect(),
            units: (index % 23 == 7).then(|| vec![unit_name(home.into()), unit_name(other)]),
            needs: needs.into(),
            costs: places.iter().enumerate().map(cable).collect(),
        });
    }
    // Most traffic stays within a function.
    for to in 1..count {
        let first = (to - 1) / PER_FUNCTION * PER_FUNCTION;
        let near = random.random_range(first..to);
        let far = random.random_range(0..to);
        let is_far = far != near && random.random_bool(0.5);
        for (from, most) in [(near, 20)].into_iter().chain(is_far.then_some((far, 6))) {
            description.signals.push(Signal {
                from: name(from),
                to: name(to),
                load: random.random_range(1..=most).into(),
            });
        }
    }
    for first in (0..count).step_by(PAPER.0) {
        let mate = (first + 1..count).find(|&at| hidden[at] == hidden[first]);
        let last = (first + PAPER.0).min(count) - 1;
        let rival = (0..last).rfind(|&at| hidden[at] != hidden[last]);
        let constraints = &mut description.constraints;
        constraints.extend(mate.map(|at| Constraint::Together(vec![name(first), name(at)])));
        constraints.extend(rival.map(|at| Constraint::Apart(vec![name(at), name(last)])));
    }
    description
}

/// The multiple of `loads`, at least 1, that as capacities lets the wanted share of allocations in.
fn sampled_scale(network: &Network, loads: &[f64], random: &mut Random) -> f64 {
    let share = libm::pow(PAPER.2, network.components() as f64 / PAPER.0 as f64);
    let mut allocation = vec![0; network.components()];
    let mut scales = Vec::new();
    for _ in 0..(HITS / share) as usize {
        allocation.fill_with(|| random.random_range(0..network.units() as u16));
        let mut is_lawful = true;
        network.broken_rules(&allocation, |_| is_lawful = false);
        if is_lawful {
            let own = network.loads(&allocation);
            let ratios = own.iter().zip(loads).map(|(own, load)| own / load);
            scales.push(ratios.fold(1.0, f64::max));
        }
    }
    scales.sort_unstable_by(f64::total_cmp);
    let chosen = scales.get(HITS as usize - 1).or(scales.last());
    chosen.copied().unwrap_or(1.0)
}
