//! The CPU path: parts that combine into algorithms, and the one driver that runs them (Angus 4.7).
//!
//! | part | job |
//! | --- | --- |
//! | [`Space`], [`Objective`] | what a solution is, how two compare and differ, and what one costs |
//! | [`Construct`] | builds an iteration's solutions from a memory |
//! | [`Improve`] | local search |
//! | [`Memory`] | learns from solutions: a [`Population`] with a [`Replacement`], or pheromone |
//! | [`Colony`], [`Islands`] | those parts as an [`Algorithm`]; several that exchange solutions |
//! | [`Search`] | the loop, budgets, threads, history and checkpoints; also ask and tell |
//!
//! Parts draw every random number from their [`Turn`], so a result never depends on the threads,
//! and a checkpoint holds no generator.

mod algorithm;
pub mod allocation;
mod colony;
mod crew;
mod driver;
pub mod front;
pub mod function;
mod halt;
mod islands;
pub mod niche;
mod parameters;
pub mod permutation;
mod population;
pub mod replacement;
mod space;
#[cfg(test)]
mod tests;
pub mod tours;
mod turn;

pub use algorithm::{Algorithm, State};
pub use colony::{Colony, Construct, Improve, Memory};
pub use crew::{Crew, Threads};
pub use driver::{Changes, Search};
pub use islands::Islands;
pub use parameters::{Parameter, Parameters};
pub use population::{Intake, Population};
pub use replacement::Replacement;
pub use space::{Member, Objective, Score, Space, best_of};
pub use turn::{Random, Turn, roulette};

/// Why a search cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An algorithm or parameter is unknown or out of range, or does not suit the problem.
    #[error("{0}")]
    Setting(String),
    /// The local search does not suit the problem.
    #[error(transparent)]
    Local(#[from] crate::local::Error),
    /// A schedule of changes does not fit the problem.
    #[error(transparent)]
    Schedule(#[from] crate::problem::ScheduleError),
    /// A checkpoint was refused, or could not be saved.
    #[error(transparent)]
    Checkpoint(#[from] crate::run::CheckpointError),
    /// The objective failed in a way that ends the run.
    #[error("{0}")]
    Objective(Box<dyn std::error::Error + Send + Sync>),
    /// The time ran out, or the run was interrupted, before any solution had a score.
    #[error("{}", .0.before_any_result())]
    NoResult(crate::run::Stop),
    /// [`Search::tell`] got other scores than [`Search::ask`] asked for.
    #[error("{told} scores were told, but {asked} solutions await one")]
    Tell {
        /// The solutions that await a score.
        asked: usize,
        /// The scores given.
        told: usize,
    },
}

/// The one of `presets` that has this name, or an error that lists them for this `kind` of problem.
fn named<'a, T>(
    name: &str,
    presets: &'a [T],
    name_of: impl Fn(&T) -> &'static str,
    kind: &str,
) -> Result<&'a T, Error> {
    let is_it = |preset: &&T| name_of(preset).eq_ignore_ascii_case(name);
    presets.iter().find(is_it).ok_or_else(|| {
        let names: Vec<_> = presets.iter().map(&name_of).collect();
        let (name, names) = (name.escape_debug(), names.join(", "));
        Error::Setting(format!(
            "`{name}` is not an algorithm for {kind}; choose from {names}"
        ))
    })
}
