//! The named algorithms for allocations.

use super::colonies::{self, Colonies, Construction};
use super::packing::Packing;
use super::recorded::Recorded;
use super::{Allocations, spea};
use crate::problem::allocation::{Network, OBJECTIVES};
use crate::search::front::{Archive, Selection, Survivors, Watched};
use crate::search::{
    AdaptiveParameter, Algorithm, Colony, Context, Error, Islands, Parameters, Random,
};

/// SPEA2 compares every pair of its members and children.
const MOST_MEMBERS: usize = 2000;

type Boxed = Box<dyn Algorithm<Allocations>>;

/// A named algorithm for allocations.
pub type Preset = crate::search::Preset<(Family, &'static [AdaptiveParameter])>;

/// The families of algorithms.
#[derive(Debug)]
pub enum Family {
    /// P-ACO that rebuilds part of a member.
    Packing,
    /// The colonies of Foerster et al.
    Colonies,
    /// SPEA2.
    Spea,
}

impl Preset {
    /// Every preset; the first is the default.
    pub const ALL: &[Self] = &[
        Self {
            name: "front",
            about: "P-ACO whose ants place part of a member again, where there is room",
            make: (Family::Packing, &[]),
        },
        Self {
            name: "aco",
            about: "colonies with pheromone and correlation matrices (Foerster et al. 4)",
            make: (Family::Colonies, &[]),
        },
        Self {
            name: "saaco",
            about: "the same, with seven self-adapting parameters (Foerster et al. 4.4)",
            make: (Family::Colonies, &colonies::ADAPTED),
        },
        Self {
            name: "spea2",
            about: "a control: SPEA2 with uniform crossover",
            make: (Family::Spea, &[]),
        },
        Self {
            name: "sa-spea2",
            about: "a control: SPEA2 whose solutions carry their rates of crossover and mutation",
            make: (Family::Spea, &spea::ADAPTED),
        },
    ];

    /// The preset of this name.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        Self::find(name, Self::ALL, "allocations")
    }

    /// The parameters that it adapts by itself.
    pub fn adapted(&self) -> &'static [AdaptiveParameter] {
        self.make.1
    }

    /// The algorithm, on as many islands as `parameters` ask for. Its members are the front of its
    /// whole run.
    pub fn build(&self, space: &Allocations, parameters: &mut Parameters) -> Result<Boxed, Error> {
        let network = &space.0;
        let about = "the most allocations in the front";
        let capacity = parameters.count("archive", 2000, 1..=20_000, about);
        let matrices = network.components() * (network.components() + network.units());
        let mut islands = |make: &dyn Fn(&mut Parameters) -> Boxed| {
            Islands::for_fronts(parameters, matrices, |parameters| Ok(make(parameters)))
        };
        let recorded = |algorithm| -> Boxed {
            Box::new(Recorded {
                space: space.clone(),
                algorithm,
                archive: Archive::new(capacity),
                adapted: self.adapted(),
                means: Vec::new(),
            })
        };
        let algorithm = match self.make.0 {
            Family::Packing => islands(&|parameters| packing(network, capacity, parameters))?,
            Family::Colonies => {
                recorded(islands(&|parameters| self.colonies(network, parameters))?)
            }
            Family::Spea => recorded(islands(&|parameters| self.spea(parameters))?),
        };
        parameters.check(self.name)?;
        Ok(Watched::boxed(algorithm))
    }

    fn colonies(&self, network: &Network, parameters: &mut Parameters) -> Boxed {
        let about = "the colonies, each with its own matrices";
        let count_of = parameters.count("colonies", OBJECTIVES.len(), 1..=64, about);
        let orders = [("random", true), ("file", false)];
        let about = "the order in which an ant places the components";
        let is_shuffled = parameters.choice("order", "random", orders, about);
        // With the file's order, the defaults are release 1's.
        let about = "the ants of each colony; by default, 10 with order=file";
        let ants = count(parameters, "ants", if is_shuffled { 2 } else { 10 }, about);
        let members = count(parameters, "members", 40, "the size of the global set");
        let initial = parameters.real("initial", 0.1, 1e-6..=1e6, "each entry at the start");
        let about = "the exponent of the correlations; 0 leaves them out";
        let exponent = parameters.real("correlation_exponent", 1.0, 0.0..=10.0, about);
        let fixed = self.adapted().is_empty().then(|| {
            colonies::ADAPTED.map(|parameter| {
                let middle = (parameter.range.0.midpoint(parameter.range.1) * 1e6).round() / 1e6;
                parameters.real(parameter.name, middle, 0.0..=1.0, parameter.about)
            })
        });
        let construction = Construction {
            exponent: exponent as f32,
            is_shuffled,
        };
        Box::new(Colonies::new(
            network,
            count_of,
            ants,
            members,
            fixed,
            initial,
            construction,
        ))
    }

    fn spea(&self, parameters: &mut Parameters) -> Boxed {
        let ants = count(parameters, "ants", 40, "children made in an iteration");
        let members = count(parameters, "members", 40, "the size of SPEA2's archive");
        let [crossover, mutations] = spea::ADAPTED;
        let fixed = self.adapted().is_empty().then(|| {
            [
                parameters.real(crossover.name, 0.9, 0.0..=1.0, crossover.about),
                parameters.real(mutations.name, 1.0, 0.0..=1000.0, mutations.about),
            ]
        });
        let child = move |context: &Context<Allocations>,
                          parents: &Survivors<Allocations>,
                          random: &mut Random| {
            spea::child(context.space, parents, fixed, random)
        };
        let parents = Survivors::new(members, ants, Selection::Strength);
        Box::new(Colony::new(ants, child, parents))
    }
}

fn packing(network: &Network, capacity: usize, parameters: &mut Parameters) -> Boxed {
    let ants = count(parameters, "ants", 50, "allocations built in an iteration");
    let about = "how much likelier a unit is that a second member has chosen";
    let pheromone = parameters.real("pheromone", 4.0, 0.0..=1e6, about);
    let construct = Packing::new(network, pheromone);
    Box::new(Colony::new(ants, construct, Archive::new(capacity)))
}

fn count(
    parameters: &mut Parameters,
    name: &'static str,
    default: usize,
    about: &'static str,
) -> usize {
    parameters.count(name, default, 1..=MOST_MEMBERS, about)
}
