//! A folder of edited Verilog in the place of the generated engine, on a board or in the emulator.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use twox_hash::XxHash64;

use super::{Bus, Core};
use crate::engine;
use crate::formal::Folder;
use crate::fpga::Error;
use paco_rtl::rtl::{Module, verilog};

/// The Verilog that `paco verilog` wrote for `core`, as someone has since changed it.
#[derive(Debug, Clone)]
pub(crate) struct EditedVerilog {
    pub core: Core,
    folder: Folder,
}

impl EditedVerilog {
    pub fn read(path: &Path, core: Core) -> Result<Self, Error> {
        let folder = Folder::read(path, &core.prefix).map_err(Error::Edited)?;
        Ok(Self { core, folder })
    }

    /// The XXH64 hash of each file, by its name.
    pub fn hashes(&self) -> BTreeMap<String, String> {
        let hash = |text: &str| format!("{:016x}", XxHash64::oneshot(0, text.as_bytes()));
        let sources = self.folder.sources.iter();
        (sources.map(|(name, source)| (name.clone(), hash(&source.text)))).collect()
    }

    /// Writes its files into `target`.
    pub fn copy(&self, target: &Path) -> Result<(), Error> {
        self.folder.copy(target).map_err(Error::Edited)
    }

    /// Those of them that a tool must be given.
    pub fn files(&self) -> Vec<&str> {
        self.folder.files()
    }

    /// The modules of `design` that the folder was not exported with. The outermost gets `prefix`.
    pub fn around(
        &self,
        design: &Arc<Module>,
        clocks_per_bit: u32,
        prefix: &str,
    ) -> Result<Vec<verilog::File>, Error> {
        let Core { build, bus, .. } = &self.core;
        let exported = match bus {
            Bus::Uart(uart) if uart.clocks_per_bit() != clocks_per_bit => {
                return Err(Error::Edited(self.folder.refusal(format!(
                    "its serial port has {} cycles in a bit, and the board's has {clocks_per_bit}; \
                     choose --clock and --baud to suit it",
                    uart.clocks_per_bit()
                ))));
            }
            Bus::Uart(_) => engine::linked(build, clocks_per_bit)?,
            _ => engine::top(build)?,
        };
        // A module that the folder has lost must be missed, not quietly replaced.
        let exported = verilog::print(&exported, &self.core.prefix)?;
        let mut around = verilog::print(design, &self.core.prefix)?;
        around.retain(|file| exported.iter().all(|own| own.name != file.name));
        let [old, new] = [&self.core.prefix, prefix]
            .map(|prefix| format!("module {} ", verilog::module_name(design, prefix)));
        for file in &mut around {
            if self.folder.sources.contains_key(&file.name) {
                let cause = format!(
                    "{} has the name of a file that paco adds; give a folder that `paco verilog` wrote",
                    file.name
                );
                return Err(Error::Edited(self.folder.refusal(cause)));
            }
            file.text = file.text.replace(&old, &new);
        }
        Ok(around)
    }
}
