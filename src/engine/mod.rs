//! The hardware, one file for each module. `docs/pipeline.md` has the picture.
//!
//! The shell knows only permutations and costs. It opens an iteration; each station deals its lane
//! the numbers of ants and keeps the best solution that comes back; the shell collects the winner
//! and publishes the changed members. Two iterations are under way at once, each in its own
//! *bank*: the parity of its number.
//!
//! Ports of the same name in one module are connected to each other.

mod axi;
mod cluster;
mod keeper;
mod link;
mod load;
mod qap;
mod roulette;
mod shell;
mod station;
mod stream;
mod tickets;
mod tsp;
mod widths;
mod wiring;

use std::sync::Arc;

use crate::rtl::{Builder, Error, Module};
use crate::rule::{Build, Kind};
pub use axi::axi_lite;
pub use link::{MIN_CLOCKS_PER_BIT, linked};
pub use roulette::Wheel;

/// A finished module, or the parameter that is out of range, or a mistake in the description.
type Described = Result<Arc<Module>, Error>;

/// The outputs that show what the lanes do, each a vector with an element for every lane.
/// The last four are 0 unless `trace_placed` or `trace_finished` is 1.
pub(crate) const TRACE: [&str; 6] = [
    "trace_placed",
    "trace_finished",
    "trace_iteration",
    "trace_ant",
    "trace_item",
    "trace_cost",
];

/// The outputs of the bus, and the interrupt.
const HOST: [&str; 5] = ["req_ready", "rsp_valid", "rsp_data", "rsp_error", "done"];

/// All that is particular to one problem.
struct Parts {
    /// Takes tickets and reports solutions; see [`station`].
    lane: Arc<Module>,
    /// The most ants in a lane at once.
    contexts: u32,
    /// Describes what this many lanes share; see [`cluster`].
    shared: fn(&Build, u32) -> Described,
}

/// Whether the engine may reach across a chip, as one with several clusters does. Then a few long
/// ways get one more register.
fn is_spread(build: &Build) -> bool {
    build.lanes > build.share
}

/// The whole engine.
///
/// ```
/// use paco::rule::{Build, Kind, Needs, Settings};
///
/// let build = Build::new(Needs::general(Kind::Tsp, 128, None)?, &Settings::new(Kind::Tsp))?;
/// assert_eq!(paco::engine::top(&build)?.name, "top");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn top(build: &Build) -> Described {
    build.check().map_err(|cause| Error {
        module: "top".into(),
        cause: cause.to_string(),
    })?;
    let parts = match build.problem {
        Kind::Tsp => tsp::parts(build)?,
        Kind::Qap => qap::parts(build)?,
    };
    let station = station::describe(build, &parts)?;
    let m = Builder::new("top", &format!("Counter-based P-ACO for {build}."));
    let shell = m.instance("shell", &shell::describe(build)?);

    let full = cluster::describe(build, &parts, &station, build.share)?;
    let mut clusters = Vec::new();
    for first in (0..build.lanes).step_by(build.share as usize) {
        let module = match build.lanes - first {
            rest if rest < build.share => cluster::describe(build, &parts, &station, rest)?,
            _ => full.clone(),
        };
        let cluster = m.instance(&format!("cluster{}", clusters.len()), &module);
        cluster.connect("first_lane", u64::from(first));
        cluster.connect_from(shell);
        clusters.push(cluster);
    }
    for name in cluster::MERGED {
        shell.connect(name, wiring::any(&clusters, name));
    }
    shell.connect("activity", cluster::activity(&clusters, build.lanes));
    shell.export_inputs();
    wiring::export(&m, &[shell], &HOST);
    wiring::export(&m, &clusters, &TRACE);
    m.finish()
}
