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
mod three_opt;
mod tsp;
mod widths;

use std::sync::Arc;

use crate::rule::{Architecture, Build};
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
    build.lanes > build.share || build.architecture() == Architecture::ThreeOpt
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
    let clusters = match build.architecture() {
        Architecture::Tsp => sharing(build, tsp::Sizes::of(build))?,
        Architecture::Qap => sharing(build, qap::Sizes::of(build))?,
        Architecture::ThreeOpt => rings(build)?,
    };
    assemble(build, &clusters)
}

/// A cluster, and its stations.
type Cluster = (Block<cluster::Inputs<'static>, Status<'static>>, u32);

/// Clusters of `share` lanes, and one of the rest, in which each lane is a station.
fn sharing(build: &Build, datapath: impl Datapath) -> Result<Vec<Cluster>, Error> {
    let station = station::describe(build, datapath)?;
    let cluster = |lanes| Ok((cluster::describe(build, datapath, &station, lanes)?, lanes));
    let mut clusters = vec![cluster(build.share)?; (build.lanes / build.share) as usize];
    if let rest @ 1.. = build.lanes % build.share {
        clusters.push(cluster(rest)?);
    }
    Ok(clusters)
}

/// A cluster for each ring. All rings get as many ants, so they share the search lanes evenly.
fn rings(build: &Build) -> Result<Vec<Cluster>, Error> {
    let (rings, mut clusters) = (build.stations(), Vec::new());
    let (lanes, larger) = (build.lanes / rings, build.lanes % rings);
    for (lanes, count) in [(lanes + 1, larger), (lanes, rings - larger)] {
        if count > 0 {
            let datapath = three_opt::Sizes::of(build, lanes);
            let station = station::describe(build, datapath)?;
            let cluster = (cluster::describe(build, datapath, &station, 1)?, 1);
            clusters.extend(vec![cluster; count as usize]);
        }
    }
    Ok(clusters)
}

/// The shell, and its clusters.
fn assemble(build: &Build, blocks: &[Cluster]) -> Described<Request<'static>, Outputs<'static>> {
    let m = Builder::new("top", &format!("Counter-based P-ACO for {build}."));
    let host: Request = m.inputs(());
    let (shell_pins, shell) = m.place("shell", &shell::describe(build)?);

    let (mut clusters, mut first) = (Vec::new(), 0);
    for (block, stations) in blocks {
        let (pins, cluster) = m.place(&format!("cluster{}", clusters.len()), block);
        pins.connect(cluster::Inputs {
            first_lane: m.constant(widths::Widths::of(build).lane, first),
            shell: shell.lanes,
        });
        clusters.push(cluster);
        first += u64::from(*stations);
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
