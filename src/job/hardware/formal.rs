//! The proof that a folder of Verilog is equal to the generated one.

use std::path::Path;

use super::{Bus, Core, Job, refuse};
use crate::formal::{self, Folder, Proof};
use crate::host::Error;

impl Core {
    /// Tries to prove with Yosys that the Verilog in `folder` is this core, in every cycle and for
    /// every input. What [`Proof::unproved`] names need not be a fault.
    pub fn prove(&self, folder: &Path) -> Result<Proof, Error> {
        let folder = Folder::read(folder, &self.prefix).map_err(Error::device)?;
        formal::prove(&self.export()?.files, &self.top(), &folder).map_err(Error::device)
    }
}

impl Job {
    /// [`Core::prove`] on the job's folder of Verilog. Nothing is run: the problem only sizes the
    /// engine, and only if the folder does not describe its own.
    pub fn prove(&self) -> Result<(Core, Proof), Error> {
        let (folder, prefix) = (&self.verilog.folder, &self.verilog.prefix);
        refuse(folder.is_none().then_some(
            "a proof needs --verilog, with the folder to compare with the generated Verilog",
        ))?;
        self.refuse_waveform()?;
        let folder = folder.as_deref().expect("that was just refused");
        let core = match Core::open(folder, Some(prefix))? {
            Some(core) => core,
            // Release 1 had only these buses.
            None => Core {
                build: self.prepare(1)?.build,
                bus: match folder.join(format!("{prefix}_axi.v")).exists() {
                    true => Bus::Axi4Lite,
                    false => Bus::Native,
                },
                prefix: prefix.clone(),
            },
        };
        let proof = core.prove(folder)?;
        Ok((core, proof))
    }
}
