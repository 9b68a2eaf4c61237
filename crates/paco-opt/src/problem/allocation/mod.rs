//! The allocation of components to a vehicle's control units (Foerster et al. 2007, section 2).
//!
//! An allocation gives each component, in the description's order, the index of its unit.

mod cover;
mod description;
mod generate;
mod resolve;
#[cfg(test)]
mod tests;

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::function::{Goal, Outcome};
pub use description::{Amounts, Bus, Component, Constraint, Description, Signal, Unit, VERSION};
pub use generate::generate;

/// The objectives, all minimised.
pub const OBJECTIVES: [&str; 4] = ["cost", "busload", "consumption", "suppliers"];
/// The most components.
pub const MAX_COMPONENTS: usize = 2000;
/// The most units, and the most buses.
pub const MAX_UNITS: usize = 500;
/// The most kinds of resource, and the most suppliers.
pub const MAX_KINDS: usize = 64;

/// A sum may pass its limit by this share, which is rounding: 0.1 and 0.2 fit into 0.3.
const ROUNDING: f64 = 1e-12;

/// Why a description is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    /// The list that holds the fault, such as `components`, and the index in it.
    pub place: Option<(&'static str, usize)>,
    /// What is wrong, by name.
    pub cause: String,
}

/// A description that has been checked, with its names turned into indices.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "Description", into = "Description")]
pub struct Network {
    description: Description,
    pub(crate) resources: Vec<String>,
    /// For each unit, then for each resource.
    pub(crate) capacities: Vec<f64>,
    /// For each component, then for each resource.
    pub(crate) needs: Vec<f64>,
    /// For each component, then for each unit.
    pub(crate) costs: Vec<f64>,
    /// For each component, the rising indices of the units that it may be on.
    pub(crate) allowed: Vec<Vec<u16>>,
    /// For each component, a bit for each supplier.
    pub(crate) suppliers: Vec<u64>,
    pub(crate) signals: Vec<(usize, usize, f64)>,
    pub(crate) together: Vec<Vec<usize>>,
    pub(crate) apart: Vec<Vec<usize>>,
    /// The components that must share a unit, directly or through others, with the units open to
    /// them all. Every component is in one block.
    pub(crate) blocks: Vec<(Vec<usize>, Vec<u16>)>,
    buses: Vec<usize>,
    limits: [f64; 4],
    /// Each objective is rounded to one over this, so that the order of a sum cannot matter.
    grains: [f64; 4],
}

/// A constraint that an allocation breaks.
#[derive(Clone, Copy)]
enum Breach {
    Resource { unit: usize, resource: usize },
    Bus(usize),
    Limit(usize),
    Unit { component: usize, unit: usize },
    Together(usize, usize),
    Apart(usize, usize),
}

type Few<T> = SmallVec<[T; 32]>;

/// Whether `used` is more than `limit`, and not just by rounding.
#[inline]
pub(crate) fn exceeds(used: f64, limit: f64) -> bool {
    used > limit * (1.0 + ROUNDING)
}

impl Network {
    /// What it was made from.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Its name in reports.
    pub fn name(&self) -> &str {
        self.description.name.as_deref().unwrap_or("network")
    }

    /// The number of components.
    pub fn components(&self) -> usize {
        self.description.components.len()
    }

    /// The number of units.
    pub fn units(&self) -> usize {
        self.description.units.len()
    }

    /// The [`OBJECTIVES`].
    pub fn goals() -> [Goal; 4] {
        OBJECTIVES.map(Goal::minimize)
    }

    /// An allocation's objectives. Its violation counts each excess as a share of what is used,
    /// and any other broken constraint as 1.
    ///
    /// # Panics
    /// Unless there is the index of a unit for each component.
    pub fn evaluate(&self, allocation: &[u16]) -> Outcome {
        let mut violation = 0.0;
        let costs = self.inspect(allocation, |_, used, limit| violation += 1.0 - limit / used);
        Outcome {
            costs: costs.into(),
            violation,
            sense: None,
            constraints: Box::default(),
        }
    }

    /// The constraints that an allocation breaks, in words.
    ///
    /// # Panics
    /// Unless there is the index of a unit for each component.
    pub fn breaches(&self, allocation: &[u16]) -> Vec<String> {
        let Description {
            units,
            components,
            buses,
            ..
        } = &self.description;
        let unit = |unit: usize| Name(&units[unit].name);
        let part = |component: usize| Name(&components[component].name);
        let mut breaches = Vec::new();
        self.inspect(allocation, |breach, used, limit| {
            let used: f64 = format!("{used:.11e}").parse().unwrap_or(used);
            breaches.push(match breach {
                Breach::Resource { unit: at, resource } => {
                    let resource = Name(&self.resources[resource]);
                    format!(
                        "unit {} needs {used} of {resource}, and has {limit}",
                        unit(at)
                    )
                }
                Breach::Bus(bus) => {
                    let bus = Name(&buses[bus].name);
                    format!("bus {bus} carries {used}, and its capacity is {limit}")
                }
                Breach::Limit(goal) => {
                    format!("{} is {used}, and its limit is {limit}", OBJECTIVES[goal])
                }
                Breach::Unit {
                    component,
                    unit: at,
                } => {
                    format!("{} may not be on {}", part(component), unit(at))
                }
                Breach::Together(a, b) => format!("{} and {} must be together", part(a), part(b)),
                Breach::Apart(a, b) => format!("{} and {} must be apart", part(a), part(b)),
            });
        });
        breaches
    }

    /// A component's need of each resource.
    #[inline]
    pub(crate) fn needs_of(&self, component: usize) -> &[f64] {
        &self.needs[component * self.resources.len()..][..self.resources.len()]
    }

    /// For each unit, then for each resource, how much is taken.
    pub(crate) fn loads(&self, allocation: &[u16]) -> Few<f64> {
        let mut loads = smallvec![0.0; self.capacities.len()];
        for (component, &unit) in allocation.iter().enumerate() {
            let own = &mut loads[usize::from(unit) * self.resources.len()..];
            (own.iter_mut().zip(self.needs_of(component))).for_each(|(load, need)| *load += need);
        }
        loads
    }

    /// The objectives. `broken` hears of each breach, with an amount and the limit that it passes.
    fn inspect(&self, allocation: &[u16], mut broken: impl FnMut(Breach, f64, f64)) -> [f64; 4] {
        assert_eq!(
            allocation.len(),
            self.components(),
            "the allocation is of another network"
        );
        let Description {
            units,
            components,
            buses,
            ..
        } = &self.description;
        let on = |component: usize| usize::from(allocation[component]);
        let mut check = |breach, used: f64, limit: f64| {
            if exceeds(used, limit) {
                broken(breach, used, limit);
            }
        };
        let kinds = self.resources.len();
        for (cell, (&load, &capacity)) in self
            .loads(allocation)
            .iter()
            .zip(&self.capacities)
            .enumerate()
        {
            let (unit, resource) = (cell / kinds, cell % kinds);
            check(Breach::Resource { unit, resource }, load, capacity);
        }
        self.broken_rules(allocation, |breach| check(breach, 1.0, 0.0));

        let mut traffic: Few<f64> = smallvec![0.0; buses.len().max(1)];
        for &(from, to, load) in &self.signals {
            let (from, to) = (on(from), on(to));
            traffic[self.buses[from]] += load * f64::from(from != to);
            traffic[self.buses[to]] += load * f64::from(self.buses[from] != self.buses[to]);
        }
        for (index, (bus, &load)) in buses.iter().zip(&traffic).enumerate() {
            check(
                Breach::Bus(index),
                load,
                bus.capacity.unwrap_or(f64::INFINITY),
            );
        }

        // Each unit's components as a linked list, which ends past the last component.
        let mut firsts: Few<usize> = smallvec![usize::MAX; units.len()];
        let link = |component| std::mem::replace(&mut firsts[on(component)], component);
        let nexts: Few<usize> = (0..components.len()).map(link).collect();
        let (mut cost, mut consumption, mut suppliers) = (0.0, 0.0, 0);
        let mut choices: Few<u64> = Few::new();
        for (index, (unit, mut component)) in units.iter().zip(firsts).enumerate() {
            let mut is_awake = false;
            cost += unit.cost * f64::from(component < nexts.len());
            choices.clear();
            while component < nexts.len() {
                cost += self.costs[component * units.len() + index];
                is_awake |= components[component].always_active;
                choices.extend(Some(self.suppliers[component]).filter(|&bits| bits != 0));
                component = nexts[component];
            }
            consumption += unit.standby * f64::from(is_awake);
            suppliers += cover::least(&choices);
        }
        let suppliers = f64::from(suppliers) / units.len() as f64;
        let mut objectives = [cost, traffic.iter().sum(), consumption, suppliers];
        for (goal, value) in objectives.iter_mut().enumerate() {
            check(Breach::Limit(goal), *value, self.limits[goal]);
            *value = (*value * self.grains[goal]).round() / self.grains[goal];
        }
        objectives
    }

    fn broken_rules(&self, allocation: &[u16], mut broken: impl FnMut(Breach)) {
        for (component, (allowed, unit)) in self.allowed.iter().zip(allocation).enumerate() {
            if allowed.len() < self.units() && allowed.binary_search(unit).is_err() {
                let unit = usize::from(*unit);
                broken(Breach::Unit { component, unit });
            }
        }
        for pair in self.together.iter().flat_map(|list| list.windows(2)) {
            if allocation[pair[0]] != allocation[pair[1]] {
                broken(Breach::Together(pair[0], pair[1]));
            }
        }
        for list in &self.apart {
            for (index, &a) in list.iter().enumerate() {
                let mut others = list[index + 1..].iter();
                if let Some(&b) = others.find(|&&b| allocation[a] == allocation[b]) {
                    broken(Breach::Apart(a, b));
                }
            }
        }
    }
}

/// A user's name in a message.
struct Name<'a>(&'a str);

impl fmt::Display for Name<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}`", self.0.escape_debug())
    }
}

impl From<Network> for Description {
    fn from(network: Network) -> Self {
        network.description
    }
}

impl TryFrom<Description> for Network {
    type Error = Error;

    fn try_from(description: Description) -> Result<Self, Error> {
        Self::new(description)
    }
}
