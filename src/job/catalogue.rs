//! Every algorithm, with its parameters and their defaults.

use super::task::Task;
use crate::rule::{self, ChipSearch, Kind};
use paco_opt::job::solve::AlgorithmInfo;

/// The algorithms of the CPU path, and then the engine's rule.
///
/// # Panics
/// If an algorithm's defaults do not suit its sample problem, which is a fault of paco's.
pub fn algorithms() -> Vec<AlgorithmInfo> {
    let listings = Task::listings().into_iter();
    let cpu = listings.flat_map(|listing| listing.expect("the defaults suit the samples"));
    let engines = [
        ("tours", Kind::Tsp, ChipSearch::None),
        ("assignments", Kind::Qap, ChipSearch::None),
        ("tours, with search=3-opt", Kind::Tsp, ChipSearch::ThreeOpt),
        ("assignments, with search=tabu", Kind::Qap, ChipSearch::Tabu),
    ];
    cpu.chain(engines.map(engine)).collect()
}

fn engine((problems, kind, search): (&'static str, Kind, ChipSearch)) -> AlgorithmInfo {
    AlgorithmInfo {
        name: "engine",
        problems,
        about: "the hardware's rule, for sim, check, verilog, fpga and studies",
        local_search: None,
        parameters: rule::Settings::schema_with(kind, search),
    }
}
