//! The options that choose an engine.

use std::path::{Path, PathBuf};

use anyhow::Context;
use paco_opt::format::Reading;
use paco_opt::problem::Problem;

use crate::fpga::Manifest;
use crate::job::hardware::{Bus, Core, EditedVerilog, EngineChoice};
use crate::rule::{Instance, Kind};

use crate::cli::run::{Ends, opened, setting};
use crate::cli::table::Table;

const ENGINE: &str = "Engine (by default, sized for FILE)";

/// The options that choose an engine, apart from `--set`.
#[derive(clap::Args)]
#[command(next_help_heading = ENGINE)]
pub struct Engine {
    /// What the engine solves, tsp or qap [default: FILE's problem, or tsp]
    #[arg(long, value_name = "NAME")]
    problem: Option<Kind>,
    /// An engine for any instance of up to N cities or facilities
    #[arg(long, value_name = "N")]
    max_size: Option<u32>,
    /// Pipelines that build solutions side by side; they never change a result [default: 1]
    #[arg(long, value_name = "N")]
    pub lanes: Option<u32>,
    /// Exactly the engine in this folder, which `paco fpga build` or `paco verilog` wrote
    #[arg(long, value_name = "DIR", conflicts_with_all = ["problem", "max_size"])]
    pub build: Option<PathBuf>,
}

impl Engine {
    /// The core that `--build` names, if that is exported Verilog and no FPGA build.
    fn exported(&self) -> anyhow::Result<Option<Core>> {
        let is_exported =
            |folder: &&PathBuf| folder.is_dir() && !folder.join(Manifest::FILE).exists();
        let folder = self.build.as_ref().filter(is_exported);
        Ok(folder.map_or(Ok(None), |folder| Core::open(folder, None))?)
    }

    /// The `build.json` of `--build`, unless that names exported Verilog.
    pub fn manifest(&self) -> anyhow::Result<Option<Manifest>> {
        if self.exported()?.is_some() {
            return Ok(None);
        }
        Ok(self.build.as_ref().map(Manifest::read).transpose()?)
    }

    /// The baud rate of `--build` and the cycles in one of its bits, if it has a serial port.
    pub fn serial(&self) -> anyhow::Result<Option<(u32, u32)>> {
        Ok(match self.exported()?.map(|core| core.bus) {
            Some(Bus::Uart(uart)) => Some((uart.baud(), uart.clocks_per_bit())),
            _ => (self.manifest()?).map(|built| (built.baud, built.clocks_per_bit)),
        })
    }

    /// The engine with the parameters in `set`.
    pub fn choice(&self, set: &[(String, String)]) -> anyhow::Result<EngineChoice> {
        let lanes = self.lanes.map(|lanes| ("lanes".into(), lanes.to_string()));
        let built = self.manifest()?.zip(self.build.as_ref());
        Ok(EngineChoice {
            problem: self.problem,
            max_size: self.max_size,
            built: built
                .map(|(manifest, folder)| manifest.engine(folder))
                .transpose()?
                .or(self.exported()?.map(|core| core.build)),
            set: set.iter().cloned().chain(lanes).collect(),
        })
    }
}

/// The problem in one file or two. Whether the engine suits one file's is for the engine to say.
pub(super) fn read(
    table: &Table,
    files: &[PathBuf],
    choice: &EngineChoice,
) -> anyhow::Result<(Problem, Vec<Reading>)> {
    table.instance(files, (files.len() > 1).then(|| choice.kind(None)))
}

/// The options of a command that makes an engine and runs nothing on it.
#[derive(clap::Args)]
pub struct Design {
    /// The instance to size the engine for [default: any tour of up to 128 cities]
    ///
    /// With --problem qap, two tables are an assignment's flows and distances.
    #[arg(value_name = "FILE", num_args = 0..=2)]
    files: Vec<PathBuf>,
    /// Set a parameter; `paco list` names them
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Size the engine for an open path through FILE
    #[arg(long, requires = "files")]
    open: bool,
    #[command(flatten)]
    ends: Ends,
    #[command(flatten)]
    table: Table,
    #[command(flatten)]
    pub engine: Engine,
}

impl Design {
    /// The engine, and the instance that it must hold.
    pub fn read(&self) -> anyhow::Result<(EngineChoice, Option<Instance>)> {
        self.read_for(self.engine.choice(&self.set)?)
    }

    /// The edited Verilog in `folder`, the choice of its engine, and the instance that it must hold.
    pub fn read_edited(
        &self,
        folder: &Path,
    ) -> anyhow::Result<(EditedVerilog, EngineChoice, Option<Instance>)> {
        let core = Core::open(folder, None)?.with_context(|| {
            let folder = folder.display();
            format!(
                "{folder} does not describe its engine, as a folder that `paco verilog` writes does"
            )
        })?;
        let (choice, instance) = self.read_for(core.settle(self.engine.choice(&self.set)?)?)?;
        choice.build(instance.as_ref().map(Instance::needs))?;
        Ok((EditedVerilog::read(folder, core)?, choice, instance))
    }

    fn read_for(&self, choice: EngineChoice) -> anyhow::Result<(EngineChoice, Option<Instance>)> {
        if self.files.is_empty() {
            self.table.refuse()?;
            anyhow::ensure!(!self.ends.is_given(), "--from and --to need a FILE");
            return Ok((choice, None));
        }
        let problem = opened(read(&self.table, &self.files, &choice)?.0, self.open)?;
        let instance = choice.instance(&self.ends.apply(problem)?)?;
        Ok((choice, Some(instance)))
    }
}
