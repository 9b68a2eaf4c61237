//! `{prefix}_engine.json`: which engine an exported folder holds, and on which bus.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Bus, Export};
use crate::engine;
use crate::fpga::Error as FileError;
use crate::host::Error;
use crate::job::hardware::EngineChoice;
use crate::rule::{Build, RuleError};
use paco_rtl::rtl::Module;
use paco_rtl::rtl::verilog::File;

/// How the name of a description ends.
const SUFFIX: &str = "_engine.json";
const FORMAT: u32 = 1;

/// An engine on a bus, under a name: all that decides its Verilog.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Core {
    /// The engine.
    pub build: Build,
    /// The bus of its top module.
    pub bus: Bus,
    /// What its modules' names start with.
    pub prefix: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    bus: Bus,
    /// For other tools; paco derives it.
    top: String,
    parameters: Build,
    revision: u32,
    identifier: u32,
}

impl Core {
    /// The core that `paco verilog` wrote in `folder`; `prefix` chooses among several. A folder
    /// of release 1 does not describe its core, and gives `None`.
    pub fn open(folder: &Path, prefix: Option<&str>) -> Result<Option<Self>, Error> {
        let entries = fs::read_dir(folder).map_err(FileError::file(folder))?;
        let names = entries.flatten().map(|entry| entry.file_name());
        let mut prefixes: Vec<String> = names
            .filter_map(|name| Some(name.to_str()?.strip_suffix(SUFFIX)?.to_owned()))
            .filter(|found| !found.starts_with('.') && prefix.is_none_or(|own| own == found))
            .collect();
        prefixes.sort();
        // Without --prefix, commands have always meant the usual one.
        let usual = prefixes.iter().find(|found| *found == "paco");
        match (usual, &prefixes[..]) {
            (_, []) => Ok(None),
            (Some(prefix), _) | (None, [prefix]) => Self::read(folder, prefix).map(Some),
            (None, several) => {
                let several = several.join(", ");
                let cause = format!("it holds several engines: {}", several.escape_debug());
                Err(FileError::invalid(folder, cause).into())
            }
        }
    }

    fn read(folder: &Path, prefix: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }

        let path = folder.join(format!("{prefix}{SUFFIX}"));
        let text = fs::read_to_string(&path).map_err(FileError::file(&path))?;
        let invalid = |cause: String| Error::from(FileError::invalid(&path, cause));
        let Head { format } = serde_json::from_str(&text).map_err(|e| invalid(e.to_string()))?;
        if format != FORMAT {
            return Err(invalid(format!(
                "its format is {format}, and this version of paco reads only {FORMAT}"
            )));
        }
        let stored: Stored = serde_json::from_str(&text).map_err(|e| invalid(e.to_string()))?;
        let (build, revision) = (stored.parameters, stored.revision);
        build.check().map_err(|e| invalid(e.to_string()))?;
        if stored.identifier != build.identifier_in(revision) {
            let cause = "its parameters are not those that the Verilog was written with";
            return Err(invalid(cause.into()));
        }
        if revision != Build::REVISION {
            return Err(invalid(format!(
                "its engine has revision {revision}, and this paco makes {}; write it again",
                Build::REVISION
            )));
        }
        Ok(Self {
            build,
            bus: stored.bus,
            prefix: prefix.into(),
        })
    }

    /// The name of the top module.
    pub fn top(&self) -> String {
        let module = match self.bus {
            Bus::Native => "top",
            Bus::Axi4Lite => "axi",
            Bus::Wishbone => "wishbone",
            Bus::Uart(_) => "uart",
        };
        format!("{}_{module}", self.prefix)
    }

    /// The netlist of the engine with its bridge. On any bus but the native one, the top module
    /// holds this and gives its ports the bus's usual names.
    pub fn design(&self) -> Result<Arc<Module>, Error> {
        let design = match self.bus {
            Bus::Native => engine::top(&self.build),
            Bus::Axi4Lite => engine::axi_lite(&self.build),
            Bus::Wishbone => engine::wishbone(&self.build),
            Bus::Uart(uart) => engine::linked(&self.build, uart.clocks_per_bit()),
        };
        design.map_err(Error::device)
    }

    /// Its files as paco writes them, without a testbench.
    pub fn export(&self) -> Result<Export, Error> {
        Export::core(&self.build, &self.prefix, self.bus, None)
    }

    /// `choice`, settled on this engine. It is an error that it names another.
    pub fn settle(&self, choice: EngineChoice) -> Result<EngineChoice, RuleError> {
        let build = self.build;
        let is_other = choice.built.is_some_and(|built| built != build)
            || choice.problem.is_some_and(|kind| kind != build.problem)
            || choice.max_size.is_some_and(|size| size != build.size);
        if is_other {
            return Err(RuleError::Mismatch(format!(
                "the Verilog is that of an engine for {build}, and the options name another"
            )));
        }
        Ok(EngineChoice {
            built: Some(build),
            ..choice
        })
    }

    pub(super) fn description(&self) -> File {
        let stored = Stored {
            format: FORMAT,
            bus: self.bus,
            top: self.top(),
            parameters: self.build,
            revision: Build::REVISION,
            identifier: self.build.identifier(),
        };
        File {
            name: format!("{}{SUFFIX}", self.prefix),
            text: serde_json::to_string_pretty(&stored).expect("every key is text") + "\n",
        }
    }
}
