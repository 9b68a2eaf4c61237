//! `build.json`: what a build's folder holds. It is written last, so only a whole build has one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Board, Error, Resources, read_text};
use crate::rule::Build;
use paco_opt::run::file::write_atomically;

/// The content of `build.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of this format: [`Manifest::FORMAT`].
    pub format: u32,
    /// The version of paco that built it.
    pub version: String,
    /// The board's name.
    pub board: String,
    /// The engine.
    pub parameters: Build,
    /// The [`Build::REVISION`] of the paco that built it.
    pub revision: u32,
    /// Its lanes.
    pub lanes: u32,
    /// What the engine reports over its bus: [`Build::identifier`].
    pub identifier: u32,
    /// What the board runs at.
    pub clock_mhz: f64,
    /// The fastest clock that the routed design allows, by nextpnr's timing model.
    pub fmax_mhz: f64,
    /// The rate of the host's serial port.
    pub baud: u32,
    /// Clock cycles in one serial bit.
    pub clocks_per_bit: u32,
    /// What the routed design uses.
    pub resources: Resources,
    /// The placer's seed.
    pub seed: u32,
    /// The version of each tool that reports one.
    pub tools: BTreeMap<String, String>,
    /// The board's description, without its pins.
    pub hardware: Board,
    /// If it was built from a folder of edited Verilog, the hash of each file of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edited: Option<BTreeMap<String, String>>,
}

impl Manifest {
    /// The version of the format that is read and written.
    pub const FORMAT: u32 = 1;
    /// Its name in a build's folder.
    pub const FILE: &str = "build.json";

    /// Reads the manifest of the build in `folder`.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }

        let folder = folder.as_ref();
        let path = folder.join(Self::FILE);
        if !path.exists() {
            let cause = "not the folder of a finished `paco fpga build`: it has no build.json";
            return Err(Error::invalid(folder, cause));
        }
        let text = read_text(&path)?;
        let invalid = |cause: String| Error::invalid(&path, cause);
        let Head { format } = serde_json::from_str(&text).map_err(|e| invalid(e.to_string()))?;
        if format != Self::FORMAT {
            return Err(invalid(format!(
                "its format is {format}, and this version of paco reads only {}",
                Self::FORMAT
            )));
        }
        let manifest: Self = serde_json::from_str(&text).map_err(|e| invalid(e.to_string()))?;
        manifest.check().map_err(invalid)?;
        Ok(manifest)
    }

    /// The engine of the build in `folder`, if this paco makes the very same.
    pub fn engine(&self, folder: impl AsRef<Path>) -> Result<Build, Error> {
        if self.revision == Build::REVISION {
            return Ok(self.parameters);
        }
        let cause = format!(
            "its engine has revision {}, and this paco makes {}; build it again, or use paco {}",
            self.revision,
            Build::REVISION,
            self.version.escape_debug()
        );
        Err(Error::invalid(folder.as_ref(), cause))
    }

    /// The bitstream of the build in `folder`.
    pub fn bitstream(&self, folder: impl AsRef<Path>) -> PathBuf {
        folder.as_ref().join(self.hardware.family.bitstream_file())
    }

    /// Writes it into `folder`, whole or not at all.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let path = folder.as_ref().join(Self::FILE);
        let text = serde_json::to_string_pretty(self).map_err(|e| Error::invalid(&path, e))?;
        write_atomically(&path, text + "\n").map_err(Error::file(&path))
    }

    fn check(&self) -> Result<(), String> {
        self.parameters.check().map_err(|e| e.to_string())?;
        self.hardware.check()?;
        let identifier = self.parameters.identifier_in(self.revision);
        if self.identifier != identifier || self.lanes != self.parameters.lanes {
            return Err("its parameters are not those that it was built with".into());
        }
        if self.baud == 0 || self.clocks_per_bit == 0 || self.clock_mhz <= 0.0 {
            return Err("baud, clocks_per_bit and clock_mhz must be above 0".into());
        }
        Ok(())
    }
}
