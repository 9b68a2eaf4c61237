//! The top module: the shell and its clusters, for each architecture.

use std::sync::Arc;

use super::datapath::Datapath;
use super::ports::{Request, Response, Status, Trace};
use super::{Described, cluster, qap, shell, station, three_opt, tsp, widths};
use crate::rule::{Architecture, Build};
use paco_rtl::rtl::{Block, Builder, Error, Module, bundle};

bundle! {
    /// The engine's outputs.
    pub(super) struct Outputs {
        /// The register bus.
        ..host: Response,
        /// The interrupt: a run has ended, and the host has not acknowledged it.
        done,
        /// What each lane does, for checks. These may stay open.
        trace: Trace,
    }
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

pub(super) fn describe(build: &Build) -> Described<Request<'static>, Outputs<'static>> {
    build.check().map_err(|cause| Error {
        module: "top".into(),
        cause: cause.to_string(),
    })?;
    let clusters = match build.architecture() {
        Architecture::Tsp => sharing(build, tsp::Sizes::of(build))?,
        Architecture::Qap | Architecture::Tabu => sharing(build, qap::Sizes::of(build))?,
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
