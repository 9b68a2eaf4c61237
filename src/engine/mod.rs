//! The hardware, one file for each module. `docs/pipeline.md` has the picture.
//!
//! The shell knows only permutations and costs. It opens an iteration; each station deals its lane
//! the numbers of ants and keeps the best solution that comes back; the shell collects the winner
//! and publishes the changed members. Two iterations are under way at once, each in its own
//! *bank*: the parity of its number.
//!
//! Each module declares its `Inputs` and `Outputs`; the bundles that several share are in `ports`.

mod ant_dispatch;
mod axi;
mod cluster;
mod datapath;
mod header;
mod link;
mod load;
mod logic;
mod ports;
mod qap;
mod roulette;
mod shell;
mod solution_buffer;
mod station;
mod stream;
#[cfg(test)]
mod tests;
mod tsp;
mod widths;

use std::sync::Arc;

use crate::rule::{Build, Kind};
pub(crate) use axi::axi_lite;
use datapath::Datapath;
pub(crate) use header::add_headers;
pub use link::MIN_CLOCKS_PER_BIT;
pub(crate) use link::linked;
use paco_rtl::rtl::{Block, Builder, Error, Module, bundle};
use ports::{Request, Response, Status, Trace};
pub use roulette::Wheel;

/// A finished module, or the parameter that is out of range, or a mistake in the description.
type Described<I, O> = Result<Block<I, O>, Error>;

/// The names of the outputs that show what the lanes do, for the simulators.
pub(crate) const TRACE: [&str; 6] = [
    "trace_placed",
    "trace_finished",
    "trace_iteration",
    "trace_ant",
    "trace_item",
    "trace_cost",
];

bundle! {
    /// The engine's outputs.
    struct Outputs {
        /// The register bus.
        ..host: Response,
        /// The interrupt: a run has ended, and the host has not acknowledged it.
        done,
        /// What each lane does, for checks. These may stay open.
        trace: Trace,
    }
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
pub fn top(build: &Build) -> Result<Arc<Module>, Error> {
    Ok(describe(build)?.module)
}

fn describe(build: &Build) -> Described<Request<'static>, Outputs<'static>> {
    build.check().map_err(|cause| Error {
        module: "top".into(),
        cause: cause.to_string(),
    })?;
    match build.problem {
        Kind::Tsp => assemble(build, tsp::Sizes::of(build)),
        Kind::Qap => assemble(build, qap::Sizes::of(build)),
    }
}

/// The shell, and the clusters of `datapath`.
fn assemble(
    build: &Build,
    datapath: impl Datapath,
) -> Described<Request<'static>, Outputs<'static>> {
    let station = station::describe(build, datapath)?;
    let m = Builder::new("top", &format!("Counter-based P-ACO for {build}."));
    let host: Request = m.inputs(());
    let (shell_pins, shell) = m.place("shell", &shell::describe(build)?);

    let full = cluster::describe(build, datapath, &station, build.share)?;
    let mut clusters = Vec::new();
    for first in (0..build.lanes).step_by(build.share as usize) {
        let block = match build.lanes - first {
            rest if rest < build.share => &cluster::describe(build, datapath, &station, rest)?,
            _ => &full,
        };
        let (pins, cluster) = m.place(&format!("cluster{}", clusters.len()), block);
        let first_lane = m.constant(widths::Widths::of(build).lane, first.into());
        pins.connect(cluster::Inputs {
            first_lane,
            shell: shell.lanes,
        });
        clusters.push(cluster);
    }
    let Status {
        progress,
        activity,
        trace,
    } = Status::merge(&m, clusters.into_iter(), build.lanes);
    shell_pins.connect(shell::Inputs {
        host,
        progress,
        activity,
    });
    m.block(
        host,
        Outputs {
            host: shell.host,
            done: shell.done,
            trace,
        },
    )
}
