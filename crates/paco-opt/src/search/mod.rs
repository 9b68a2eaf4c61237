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
//! Parts draw every random number from their [`Context`], so a result never depends on the threads,
//! and a checkpoint holds no generator.

mod adaptation;
mod algorithm;
pub mod allocation;
mod colony;
mod context;
mod driver;
mod error;
pub mod front;
pub mod function;
mod halt;
mod islands;
pub mod niche;
mod parameters;
pub mod permutation;
mod population;
mod preset;
pub mod replacement;
mod space;
#[cfg(test)]
mod tests;
pub mod tours;
mod workers;

pub use adaptation::{Adaptation, AdaptiveParameter};
pub use algorithm::{Algorithm, State};
pub use colony::{Colony, Construct, Improve, Memory};
pub use context::{Context, Random, roulette};
pub use driver::{Changes, Search};
pub use error::Error;
pub use islands::Islands;
pub use parameters::{Parameter, Parameters};
pub use population::{Intake, Population};
pub use preset::Preset;
pub use replacement::Replacement;
pub use space::{Member, Objective, Score, Space, best_of};
pub use workers::{Threads, WorkerPool};
