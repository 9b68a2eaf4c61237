//! Tours and assignments: their space, the parts that build and remember them, and the presets.
//!
//! ```
//! # use paco_opt as paco;
//! use paco::problem::Tsp;
//! use paco::run::Budget;
//! use paco::search::permutation::{Permutations, Preset};
//! use paco::search::{Parameters, Search};
//!
//! let space = Permutations::new(Tsp::example());
//! let mut parameters = Parameters::new([("ants", 10)]);
//! let algorithm = Preset::named("mmas")?.build(&space, &mut parameters, None)?;
//! let mut search = Search::new(space, algorithm, 1);
//! search.run(&Budget::iterations(50))?;
//! assert_eq!(search.best().unwrap().solution.len(), 64);
//! # Ok::<(), paco::search::Error>(())
//! ```

mod adaptive;
mod ants;
mod batch;
#[cfg(target_arch = "x86_64")]
mod bitsets;
mod choice;
mod focused;
mod graph;
mod guide;
mod lanes;
mod lengths;
mod look_ahead;
mod papers;
mod pheromone;
mod presets;
mod recipe;
mod rules;
mod scheduled;
mod simd_rng;
mod space;
mod stepwise;
#[cfg(test)]
mod tests;
mod trails;
mod visited;
mod walk;
mod wheel;

use ants::Ants;
pub use choice::Choice;
pub use graph::Graph;
pub use guide::{Deposit, Guided};
use pheromone::{Feedback, Pheromone, Rule};
pub use presets::{Maker, Preset};
pub use recipe::LocalSearch;
pub(crate) use scheduled::Scheduled;
pub use space::Graded;
pub use space::{Grade, Permutations, Quality};
use trails::Trails;
