//! The options of `paco solve`.

use std::path::PathBuf;

use anyhow::ensure;
use paco_opt::job::solve::Settings;

use super::definition::Definition;
use crate::cli::run::{Monitor, Options};
use crate::cli::table::Table;
use crate::rule::Kind;

/// Solve a problem on the CPU
///
/// With no budget, a run ends within seconds. Ctrl-C ends it with its best so far. Exits with
/// status 1 if no feasible solution was found.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    paco solve berlin52.tsp --plot tour.svg\n  \
    paco solve --function himmelblau --optima\n  \
    paco solve --minimize '(x-1)^2 + y^2' --variable x=-6..6 --variable y=-6..6\n  \
    paco solve kroA100.tsp kroB100.tsp --output front.csv\n  \
    paco solve nug30.dat --seconds 2\n  \
    paco solve --problem qap flows.csv distances.csv --fix Press Dock\n  \
    paco solve kroA100.tsp --algorithm mmas --set beta=2 --evaluations 100000")]
pub struct Arguments {
    /// A TSPLIB or QAPLIB instance, a table of points or costs, or a function in TOML; - is standard input
    ///
    /// Several files of the same cities are one objective each. A file may also be a CSV of
    /// antennas' delays, or a TOML file of components and control units.
    #[arg(value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    /// What the files hold, tsp or qap; with qap, two tables are the flows and the distances
    #[arg(long, value_name = "NAME", requires = "files")]
    pub(super) problem: Option<Kind>,
    /// The algorithm; `paco list` names them [default: the best for the problem]
    #[arg(short, long, value_name = "NAME")]
    pub(super) algorithm: Option<String>,
    /// Threads, which never change the result; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
    pub(super) threads: u16,
    /// Report every distinct optimum that was found
    #[arg(long)]
    pub(super) optima: bool,
    /// For antennas, the one whose corrections are 0 [default: the one in the most baselines]
    #[arg(long, value_name = "NAME")]
    pub(super) reference_antenna: Option<String>,
    /// Save a picture of how the parameters of adaptive, saaco or sa-spea2 moved, as SVG
    #[arg(long, value_name = "FILE")]
    pub(super) plot_parameters: Option<PathBuf>,
    #[command(flatten)]
    pub(super) table: Table,
    #[command(flatten)]
    pub(super) options: Options,
    #[command(flatten)]
    pub(super) function: Definition,
}

impl Arguments {
    /// Fails if an option for tours and assignments was given for this other `kind` of problem.
    pub(super) fn refuse_tour_options(&self, kind: &str) -> anyhow::Result<()> {
        let options = &self.options;
        for (name, is_given) in [
            ("local-search", options.local_search.is_some()),
            ("open", options.open),
            ("from", options.ends.from.is_some()),
            ("to", options.ends.to.is_some()),
            ("fix", !options.fix.is_empty()),
            ("forbid", !options.forbid.is_empty()),
            ("schedule", options.schedule.is_some()),
        ] {
            ensure!(!is_given, "--{name} is not for {kind}");
        }
        Ok(())
    }

    /// Call it once, as it may draw the seed.
    pub(super) fn settings(&self) -> anyhow::Result<Settings> {
        Ok(Settings {
            algorithm: self.algorithm.clone(),
            set: self.options.set.clone(),
            seed: self.options.seed()?,
            budget: self.options.budget(),
            threads: self.threads.into(),
            optima: self.optima,
            checkpoint: self.options.checkpoint.clone(),
            interrupt: Some(Monitor::interrupt()),
        })
    }
}
