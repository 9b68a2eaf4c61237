//! The named algorithms for tours with several objectives.

use super::Tours;
use super::ants::Ants;
use super::guides::{Aimed, Neighbourhood, Ranked};
use super::pareto::ParetoSearch;
use super::walk::{Blend, Tables};
use crate::local::Method;
use crate::search::front::{Archive, FrontCrowding, Watched};
use crate::search::permutation::Choice;
use crate::search::{Algorithm, Colony, Error, Intake, Islands, Parameters, Population};

const MOST_TOURS: usize = 20_000;

/// A named algorithm for tours with several objectives.
pub type Preset = crate::search::Preset<(Make, Method)>;

type Make = fn(&Tours, &mut Parameters, Method) -> Box<dyn Algorithm<Tours>>;

impl Preset {
    /// Every preset; the first is the default.
    pub const ALL: &[Self] = &[
        Self {
            name: "front",
            about: "P-ACO in which each ant has its own weights, with Pareto local search",
            make: (aimed, Method::LinKernighan),
        },
        Self {
            name: "paco-mo",
            about: "P-ACO with an archive, of which a few similar tours guide (Angus 4.4)",
            make: (paco_mo, Method::None),
        },
        Self {
            name: "cpaco-motsp",
            about: "P-ACO with crowding, ranks and random weights (Angus 7.4)",
            make: (cpaco, Method::None),
        },
    ];

    /// The preset of this name.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        Self::find(name, Self::ALL, "tours with several objectives")
    }

    /// The local search that it uses unless another is asked for.
    pub fn local_search(&self) -> Method {
        self.make.1
    }

    /// The algorithm, on as many islands as `parameters` ask for. Each ant's local search shortens
    /// its own weighted sum of the objectives.
    pub fn build(
        &self,
        space: &Tours,
        parameters: &mut Parameters,
        method: Method,
    ) -> Result<Box<dyn Algorithm<Tours>>, Error> {
        method.check(&space.frame().clone().into())?;
        let entries = space.size().pow(2) * space.objectives().len();
        let algorithm = Islands::for_fronts(parameters, entries, |parameters| {
            Ok((self.make.0)(space, parameters, method))
        })?;
        parameters.check(self.name)?;
        Ok(algorithm)
    }
}

fn aimed(space: &Tours, parameters: &mut Parameters, method: Method) -> Box<dyn Algorithm<Tours>> {
    let ants = ants(parameters, 32);
    let archive = archive(parameters, 1000);
    let size = members(parameters, 4, "the tours that guide an ant");
    let choice = Choice::chosen(parameters, Some(3.0), 0.9);
    let guide = Aimed {
        size,
        amount: (space.size() as f32 / size as f32).max(1.0),
        margin: margin(parameters, 0.1),
    };
    let tables = Tables::new(space, choice, Blend::Exponents);
    let construct = Ants::new(guide, tables, method);
    if method == Method::None {
        return Watched::boxed(Box::new(Colony::new(ants, construct, archive)));
    }
    let construct = ParetoSearch::after(construct);
    Watched::by_members(Box::new(Colony::new(ants, construct, archive)))
}

/// With the settings of Table 7.1. Pheromone runs from 1 / (n - 1) to 1.
fn paco_mo(
    space: &Tours,
    parameters: &mut Parameters,
    method: Method,
) -> Box<dyn Algorithm<Tours>> {
    let ants = ants(parameters, 1);
    let archive = archive(parameters, MOST_TOURS).starting_random(half(space));
    // The table's k of 5 counts the neighbours, without the tour in their middle (4.4 and 7.4.3).
    let size = members(parameters, 6, "the tours that lay pheromone");
    let guide = Neighbourhood {
        size,
        amount: space.size().saturating_sub(2) as f32 / size as f32,
    };
    let choice = Choice::chosen(parameters, Some(3.0), 0.9);
    let tables = Tables::new(space, choice, Blend::Probabilities);
    let construct = Ants::new(guide, tables, method);
    Watched::boxed(Box::new(Colony::new(ants, construct, archive)))
}

/// With the settings of Table 7.1.
fn cpaco(space: &Tours, parameters: &mut Parameters, method: Method) -> Box<dyn Algorithm<Tours>> {
    let ants = ants(parameters, half(space));
    let members = members(parameters, half(space), "the size of the population");
    let crowding = Box::new(FrontCrowding::chosen(parameters, 0.1));
    let choice = Choice::chosen(parameters, Some(3.0), 0.9);
    let guide = Ranked {
        amount: space.size() as f32 - 1.0,
        margin: margin(parameters, if method == Method::None { 0.0 } else { 0.1 }),
    };
    let tables = Tables::new(space, choice, Blend::Exponents);
    let population = Population::new(members, Intake::All, crowding).starting_random();
    let construct = Ants::new(guide, tables, method);
    Watched::boxed(Box::new(Colony::new(ants, construct, population)))
}

fn half(space: &Tours) -> usize {
    (space.size() / 2).max(1)
}

fn ants(parameters: &mut Parameters, default: usize) -> usize {
    let about = "tours built in an iteration";
    parameters.count("ants", default, 1..=MOST_TOURS, about)
}

fn members(parameters: &mut Parameters, default: usize, about: &'static str) -> usize {
    parameters.count("members", default, 1..=MOST_TOURS, about)
}

fn archive(parameters: &mut Parameters, default: usize) -> Archive<Tours> {
    let about = "the most tours in the front";
    Archive::new(parameters.count("archive", default, 1..=MOST_TOURS, about))
}

fn margin(parameters: &mut Parameters, default: f64) -> f32 {
    let about = "of two objectives, the share of ants that heed only one";
    parameters.real("margin", default, 0.0..=0.99, about) as f32
}
