//! Algorithms for functions with several objectives: our default, PACO-MOFO and NSGA-II.

mod edge;
mod kernels;
mod mofo;
mod moves;
mod nsga;
mod relaxed;
mod successes;
#[cfg(test)]
mod tests;

use super::Preset;

impl Preset {
    /// Those for several objectives; the first is the default.
    pub const FRONTS: &[Self] = &[
        Self {
            name: "front",
            about: "a hybrid of P-ACO's kernels, differential mutation and selection by hypervolume",
            make: kernels::make,
        },
        Self {
            name: "paco-mofo",
            about: "P-ACO with crowding, and sharing among the objectives (Angus 7.5)",
            make: mofo::make,
        },
        Self {
            name: "nsga-ii",
            about: "a control: NSGA-II, with simulated binary or uniform crossover",
            make: nsga::make,
        },
    ];
}
