//! Every algorithm, with its parameters and their defaults.

use super::task::Task;
use crate::rule::{self, Kind};
use paco_opt::job::solve::AlgorithmInfo;

/// The algorithms of the CPU path, and then the engine's rule.
///
/// # Panics
/// If an algorithm's defaults do not suit its sample problem, which is a fault of paco's.
pub fn algorithms() -> Vec<AlgorithmInfo> {
    let listings = Task::listings().into_iter();
    let cpu = listings.flat_map(|listing| listing.expect("the defaults suit the samples"));
    cpu.chain(Kind::ALL.map(engine)).collect()
}

fn engine(kind: Kind) -> AlgorithmInfo {
    AlgorithmInfo {
        name: "engine",
        problems: match kind {
            Kind::Tsp => "tours",
            Kind::Qap => "assignments",
        },
        about: "the hardware's rule, for sim, check, verilog, fpga and studies",
        local_search: None,
        parameters: rule::Settings::schema(kind),
    }
}
