//! Tours with several objectives: PACO-MO, CPACO-MOTSP (Angus 4.4 and 7.4) and our default.

mod ants;
mod guides;
mod neighbours;
mod pareto;
mod presets;
mod space;
#[cfg(test)]
mod tests;
mod trail;
mod walk;

pub use presets::Preset;
pub use space::Tour;
pub use space::Tours;
