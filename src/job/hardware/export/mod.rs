//! An engine as files for other tools. `docs/integration.md` describes them.

mod axi;
mod ledger;
mod testbench;

use std::path::Path;

use ledger::Ledger;
pub use testbench::Vectors;

use crate::host::Error;
use crate::rtl::verilog::{self, File};
use crate::rule::Build;
use crate::{engine, format};

/// How a design reaches the engine's registers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Bus {
    /// The engine's own requests and responses, on `{prefix}_top`.
    #[default]
    Native,
    /// AXI4-Lite, on `{prefix}_axi`. A C header and a FuseSoC core come with it.
    Axi4Lite,
}

/// The files of an engine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Export {
    /// The name of the top module.
    pub top: String,
    /// One for each module, the top's last; then those that are not part of the design.
    pub files: Vec<File>,
}

impl Export {
    /// The Verilog of `build`, whose top module is `{prefix}_top`.
    pub fn new(build: &Build, prefix: &str) -> Result<Self, Error> {
        Self::core(build, prefix, Bus::Native, None)
    }

    /// The engine on a bus, and a testbench if there are vectors for one.
    pub fn core(
        build: &Build,
        prefix: &str,
        bus: Bus,
        vectors: Option<&Vectors>,
    ) -> Result<Self, Error> {
        let design = match bus {
            Bus::Native => engine::top(build),
            Bus::Axi4Lite => engine::axi_lite(build),
        };
        let design = design.map_err(Error::device)?;
        let mut files = verilog::print(&design, prefix).map_err(Error::device)?;
        let mut top = verilog::module_name(&design, prefix);
        let bench = vectors.map(|vectors| testbench::files(build, prefix, bus, vectors));
        let bench = bench.transpose()?.unwrap_or_default();
        if bus == Bus::Axi4Lite {
            top = format!("{prefix}_axi");
            files.push(axi::wrapper(&design, prefix));
            files.extend([
                axi::fusesoc_core(build, prefix, &files, &bench),
                axi::header(build, prefix),
            ]);
        }
        files.extend(bench);
        Ok(Self { top, files })
    }

    /// Writes the files into `folder`, which is made if need be. None is written unless all can
    /// be, or if one would replace a file that has been edited since paco wrote it.
    pub fn write(&self, folder: &Path) -> Result<(), format::Error> {
        let ledger = Ledger::read(folder);
        (self.files.iter()).try_for_each(|file| ledger.check(folder, file))?;
        self.overwrite(folder)
    }

    /// The same, whatever the folder holds.
    pub fn overwrite(&self, folder: &Path) -> Result<(), format::Error> {
        let ledger = Ledger::read(folder).text_with(&self.files);
        let files = self.files.iter().map(|file| (&*file.name, &*file.text));
        format::write_files(folder, files.chain([(Ledger::FILE, &*ledger)]))
    }

    /// The files in `folder` that are named like an engine's but are not this one's. Tools that
    /// are given `*.v` trip over those of an earlier engine, but they may hold someone's edits.
    pub fn leftovers(&self, folder: &Path) -> Vec<String> {
        let prefix = self.top.rsplit_once('_').map_or("", |(prefix, _)| prefix);
        let is_leftover = |name: &String| {
            let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
            (stem == prefix || stem.starts_with(&format!("{prefix}_")))
                && ["v", "h", "core", "hex", "txt"].contains(&extension)
                && self.files.iter().all(|file| file.name != *name)
        };
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(is_leftover).collect();
        names.sort();
        names
    }
}
