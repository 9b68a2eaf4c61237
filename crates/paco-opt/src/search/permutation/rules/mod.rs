//! The papers' pheromone update rules. `evaporation` is always the share that is lost.

mod ant_system;
mod cluster;
mod colony_system;
mod incremental;
mod max_min;
mod rank;

pub use ant_system::AntSystem;
pub use cluster::{Clustered, Clustering};
pub use colony_system::ColonySystem;
pub use incremental::Incremental;
pub use max_min::MaxMin;
pub use rank::RankBased;
