//! The parts of an ant colony on the CPU, and [`Search`], which drives one.

pub use paco_opt::search::{
    Adaptation, Algorithm, Colony, Construct, Context, Error as SearchError, Improve, Intake,
    Member, Memory, Objective, Parameters, Population, Random, Replacement, Score, Search, Space,
    State as SearchState,
};

/// Parts for several objectives.
pub mod front {
    pub use paco_opt::search::front::{
        Archive, FrontCrowding, Fronted, Selection, Survivors, ranks,
    };
}

/// The search space of a function.
pub mod function {
    pub use paco_opt::search::function::Points;
}

/// Parts for tours and assignments.
pub mod permutation {
    pub use paco_opt::search::permutation::{
        Choice, Deposit, Grade, Graph, Guided, LocalSearch, Permutations, Preset,
    };
}
