//! Readers and writers of problems and solutions.

pub use paco_opt::format::{
    Error as FileError, Input, Layout, Reading, TableOptions, read_assignment, read_problem,
    read_problem_with, read_solution, write_solution,
};

/// Objectives and constraints as formulas.
pub mod formula {
    pub use paco_opt::format::formula::{Error as FormulaError, Formulas};
}

/// Files of fronts.
pub mod front {
    pub use paco_opt::format::front::Sets;
}

/// Functions described in TOML.
pub mod function {
    pub use paco_opt::format::function::{Description, Role};
}

/// An outside program as the objective.
pub mod program {
    pub use paco_opt::format::program::Program;
}
