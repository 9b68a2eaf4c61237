//! The named algorithms for functions.

use super::recipe::{Built, Preset, Recipe};
use super::{Points, Window, genetic, normalised, peaks, restarts, thesis};
use crate::run::Budget;
use crate::search::{Error, Islands, Parameters};

impl Preset {
    /// Those for one objective.
    pub const SINGLE: &[Self] = &[
        Self {
            name: "cma-es",
            about: "CMA-ES with restarts, which is not ACO (the default)",
            make: restarts::make,
        },
        Self {
            name: "peaks",
            about: "CMA-ES with the hill-valley test, which is not ACO (the default for all optima)",
            make: peaks::make,
        },
        Self {
            name: "acocd",
            about: "ACO for continuous domains (Angus 4.5)",
            make: thesis::continuous_domains,
        },
        Self {
            name: "crowding",
            about: "P-ACO with crowding, which keeps several optima (Angus 6.3)",
            make: thesis::crowding,
        },
        Self {
            name: "sharing",
            about: "P-ACO with fitness sharing (Angus 6.3)",
            make: thesis::sharing,
        },
        Self {
            name: "crowding-ga",
            about: "a control: the genetic algorithm with deterministic crowding (Angus 6.3.5)",
            make: genetic::make,
        },
        Self {
            name: "random",
            about: "a control: uniform random search",
            make: thesis::random,
        },
        Self {
            name: "random-crowding",
            about: "a control: random search with crowding replacement (Angus 8.2.2)",
            make: thesis::random_crowding,
        },
        Self {
            name: "window",
            about: "any of these in a window that a coordinate search narrows, and that moves (Angus 8.4)",
            make: windowed,
        },
    ];

    /// The preset of this name among those for a `kind` of problem.
    pub fn named(name: &str, among: &'static [Self], kind: &str) -> Result<&'static Self, Error> {
        Self::find(name, among, kind)
    }

    /// Whether it is the default for one optimum, for every optimum or for a front.
    pub(crate) fn is_default(&self) -> bool {
        ["cma-es", "peaks", Self::FRONTS[0].name].contains(&self.name)
    }

    /// The algorithm for a function. It fails if an override in `parameters` was not understood.
    pub fn build(&self, space: &Points, parameters: &mut Parameters, budget: &Budget) -> Built {
        let algorithm = normalised::around(space, self.is_default(), |space| {
            self.assemble(&mut Recipe {
                space,
                parameters,
                budget,
            })
        })?;
        parameters.check(self.name).map(|()| algorithm)
    }

    /// The algorithm on as many islands as the parameters ask for.
    pub(super) fn assemble(&self, recipe: &mut Recipe) -> Built {
        let (space, budget) = (recipe.space, recipe.budget);
        let island = |parameters: &mut Parameters| {
            (self.make)(&mut Recipe {
                space,
                parameters,
                budget,
            })
        };
        match space.function().goals().len() {
            // Its islands share the one window.
            _ if self.name == "window" => island(recipe.parameters),
            1 => Islands::chosen(recipe.parameters, island),
            _ => Islands::for_fronts(recipe.parameters, space.variables().len(), island),
        }
    }
}

/// The preset `window`.
fn windowed(recipe: &mut Recipe) -> Built {
    let others = Preset::SINGLE.iter().filter(|at| at.name != "window");
    let (others, about) = (
        others.map(|at| (at.name, at)),
        "the algorithm within the window",
    );
    let inner = recipe.parameters.choice("inner", "crowding", others, about);
    let first = recipe.space.variables().into();
    Window::chosen(first, recipe.parameters, true, 9).around(inner, recipe)
}
