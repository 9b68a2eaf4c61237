//! What is optimised, and what a solution costs.

pub use paco_opt::problem::{
    Border, Change, ChangeError, Changing, Error as ProblemError, Metric, Permutation, Problem,
    Qap, Schedule, ScheduleError, Tsp, Turnover, Violations,
};

/// Allocation of components to the units of a network.
pub mod allocation {
    pub use paco_opt::problem::allocation::Network;
}

/// Calibration of an array of antennas.
pub mod antenna {
    pub use paco_opt::problem::antenna::Session;
}

/// Functions of real and integer variables.
pub mod function {
    pub use paco_opt::problem::function::{
        Error as FunctionError, Function, Goal, Outcome, Scale, Sense, Variable,
    };
}

/// Seeded random instances.
pub mod generate {
    pub use paco_opt::problem::generate::{clustered_tsp, uniform_tsp};
}
