//! The papers' algorithms: each is a choice of parts, with its paper's parameters as defaults.

use super::adaptive::Adaptive;
use super::recipe::Built;
use super::recipe::Recipe;
use super::rules::{
    AntSystem, Clustered, Clustering, ColonySystem, Incremental, MaxMin, RankBased,
};
use super::stepwise::{Alike, AntParameters, Stepwise};
use super::{Choice, Deposit, Guided};
use crate::search::niche::Sharing;
use crate::search::replacement::{self, Age, Crowding};
use crate::search::{Intake, Population};

/// Table 6.2.
pub(super) fn paco(recipe: &mut Recipe) -> Built {
    let (ants, members) = (recipe.ants(10), recipe.members(2));
    let replacement = replacement::chosen(recipe.parameters, "age");
    let has_elite =
        recipe
            .parameters
            .switch("elite", true, "whether one member is the best so far");
    let elite_weight = recipe.share(
        "elite_weight",
        0.25,
        "the elite's weight; another member's is the rest",
    ) as f32;
    let (choice, (graph, quality)) = (recipe.choice(5.0, 0.5), recipe.graph_and_quality());
    // The thesis starts at one over the nearest-neighbour length, and has a maximum of 1.
    let size = recipe.size as f64;
    let ratio = if recipe.is_tour() {
        quality.reference.clamp(size, 1e12)
    } else {
        size
    };
    let ratio = recipe.parameters.real(
        "pheromone_ratio",
        ratio,
        1.0..=1e12,
        "the most pheromone over the initial",
    );
    let each = (ratio - 1.0) as f32 / members as f32;
    let deposit = Deposit::Fixed {
        elite: elite_weight * each,
        member: if has_elite {
            (1.0 - elite_weight) * each
        } else {
            each
        },
    };
    let population = Population::new(members - usize::from(has_elite), Intake::Best, replacement);
    recipe.colony(
        ants,
        Guided::new(graph, choice, deposit),
        population.with_elite(has_elite),
    )
}

/// Table 6.2.
pub(super) fn crowding(recipe: &mut Recipe) -> Built {
    let (ants, members) = (recipe.ants(50), recipe.members(50));
    let window = recipe.share(
        "window",
        0.1,
        "the share of the population that a solution is compared with",
    );
    let (choice, (graph, quality)) = (recipe.choice(3.0, 0.5), recipe.graph_and_quality());
    let population = Population::new(members, Intake::All, Box::new(Crowding { window }));
    recipe.colony(
        ants,
        Guided::new(graph, choice, Deposit::Quality(quality)),
        population.starting_random(),
    )
}

/// Table 6.2.
pub(super) fn sharing(recipe: &mut Recipe) -> Built {
    let ants = recipe.ants(50);
    let members = recipe.members(ants);
    let sharing = Sharing {
        radius: recipe.share(
            "radius",
            0.1,
            "the difference within which solutions share their quality",
        ),
        power: recipe.parameters.real(
            "power",
            1.0,
            0.01..=100.0,
            "the shape of the sharing function",
        ),
    };
    let (choice, (graph, quality)) = (recipe.choice(3.0, 0.5), recipe.graph_and_quality());
    let population = Population::new(members, Intake::All, Box::new(Age));
    recipe.colony(
        ants,
        Guided::new(graph, choice, Deposit::Shared(quality, sharing)),
        population.starting_random(),
    )
}

pub(super) fn ant_system(recipe: &mut Recipe) -> Built {
    let (ants, evaporation) = (recipe.many_ants(), recipe.evaporation(0.5));
    recipe.classic(ants, 2.0, AntSystem { ants, evaporation })
}

pub(super) fn rank(recipe: &mut Recipe) -> Built {
    let (ants, evaporation) = (recipe.many_ants(), recipe.evaporation(0.1));
    let ranks = recipe.parameters.count(
        "ranks",
        6,
        1..=10_000,
        "solutions that deposit, the best so far included",
    );
    recipe.classic(ants, 2.0, RankBased { ranks, evaporation })
}

/// Randall 3, whose control it is.
pub(super) fn colony_system(recipe: &mut Recipe) -> Built {
    let (ants, evaporation) = (recipe.ants(10), recipe.evaporation(0.1));
    let local_evaporation = recipe.share(
        "local_evaporation",
        0.1,
        "the share lost where an ant passes",
    ) as f32;
    let tuning = AntParameters {
        choice: Choice::chosen(recipe.parameters, Some(2.0), 0.9),
        local_evaporation,
    };
    let memory = recipe.pheromone(ColonySystem { evaporation });
    recipe.colony(ants, Alike(tuning, Stepwise::default()), memory)
}

/// Table 6.2.
pub(super) fn max_min(recipe: &mut Recipe) -> Built {
    let (ants, evaporation) = (recipe.ants(25), recipe.evaporation(0.1));
    let parameters = &mut *recipe.parameters;
    let p_best = parameters.real(
        "p_best",
        0.05,
        1e-9..=1.0,
        "the chance of building the best again, once converged",
    );
    let ratio = parameters.real(
        "pheromone_ratio",
        0.0,
        0.0..=1e12,
        "the most pheromone over the least; 0 takes it from p_best",
    ) as f32;
    let best_every = parameters.count(
        "best_every",
        25,
        1..=1_000_000_000,
        "iterations between deposits of the best so far",
    );
    let restart = parameters.count(
        "restart",
        250,
        0..=1_000_000_000,
        "idle iterations before a converged map is reset; 0 is never",
    );
    recipe.classic(
        ants,
        3.0,
        MaxMin::new(evaporation, p_best, best_every as u64, restart as u64)
            .with_ratio((ratio > 0.0).then_some(ratio)),
    )
}

pub(super) fn incremental(recipe: &mut Recipe) -> Built {
    let ants = recipe.ants(50);
    let rule = Incremental {
        learning_rate: recipe.share(
            "learning_rate",
            0.1,
            "how far the model moves towards the best",
        ) as f32,
        mutation: recipe.share("mutation", 0.02, "the probability that a row mutates"),
        mutation_shift: recipe.share("mutation_shift", 0.05, "how far it then moves") as f32,
    };
    recipe.classic(ants, 0.0, rule)
}

/// Randall 3.
pub(super) fn adaptive(recipe: &mut Recipe) -> Built {
    let ants = recipe.ants(10);
    let divisions = recipe.parameters.count(
        "divisions",
        20,
        1..=100,
        "the values that each adapted parameter can take",
    );
    let memory = recipe.pheromone(ColonySystem { evaporation: 0.5 });
    recipe.colony(ants, Adaptive::new(&memory, ants, divisions), memory)
}

/// The paper sweeps its parameters; these are among the best of its section 3.4.4.
pub(super) fn cluster(recipe: &mut Recipe) -> Built {
    let (ants, evaporation) = (recipe.many_ants(), recipe.evaporation(0.1));
    let count = recipe.count(
        "clusters",
        ants * 7 / 10,
        "how many, unless they come from density",
    );
    let threshold = recipe.parameters.real(
        "threshold",
        1.0,
        0.0..=1000.0,
        "density's widest gap, in average gaps",
    );
    let methods = [
        ("grid", Clustering::Grid(count)),
        ("k-means", Clustering::Means(count)),
        ("k-medians", Clustering::Medians(count)),
        ("density", Clustering::Density(threshold)),
    ];
    let clustering =
        recipe
            .parameters
            .choice("clustering", "density", methods, "how costs are grouped");
    let updates = [("primary", false), ("secondary", true)];
    let is_secondary = recipe.parameters.choice(
        "update",
        "secondary",
        updates,
        "clusters deposit in place of ants, or after them",
    );
    recipe.classic(
        ants,
        2.0,
        Clustered {
            system: AntSystem { ants, evaporation },
            clustering,
            is_secondary,
        },
    )
}
