//! The Verilog that a tool compiles: a fresh copy, or the user's folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::{Error, Options, Tool, icarus, verilator};
use paco_opt::process;
use paco_opt::run::temporary::Temporary;
use paco_rtl::rtl::{Module, verilog};

/// Those of the files that the tools are given.
pub(super) const EXTENSIONS: &[&str] = &["v", "sv"];

pub(super) struct Sources {
    /// Tools run here, so that the Verilog can name other files relative to it.
    pub folder: PathBuf,
    /// Relative to the folder.
    files: Vec<PathBuf>,
    /// For the harness and what is built from it.
    scratch: Temporary,
}

impl Sources {
    pub fn gather(top: &Arc<Module>, options: &Options) -> Result<Self, Error> {
        let fresh = verilog::print(top, &options.prefix)?;
        let scratch = Temporary::scratch().map_err(Error::file(std::env::temp_dir()))?;
        let mut this = Self {
            folder: options.folder.as_deref().unwrap_or(scratch.path()).into(),
            files: Vec::new(),
            scratch,
        };
        if options.folder.is_none() {
            for file in fresh {
                this.write(&file.name, &file.text)?;
            }
        }
        this.files = files(&this.folder, EXTENSIONS)?;
        if this.files.is_empty() {
            return Err(Error::Empty(this.folder));
        }
        Ok(this)
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Writes a file in the scratch folder.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf, Error> {
        let path = self.scratch().join(name);
        fs::write(&path, text).map_err(Error::file(&path))?;
        Ok(path)
    }

    /// Runs a compiler with the design's files as its last arguments.
    pub fn compile(&self, compiler: &mut Command) -> Result<String, Error> {
        compiler.current_dir(&self.folder).args(&self.files);
        process::run(compiler).map_err(|cause| self.refusal(cause))
    }

    /// The design as `tool` sees it, with its macros expanded and the files that it includes.
    pub fn preprocess(&self, tool: Tool) -> Result<String, Error> {
        match tool {
            Tool::Icarus => icarus::preprocess(self),
            Tool::Verilator => verilator::preprocess(self),
        }
    }

    /// Points at the user's folder, if that is what a tool failed on.
    pub fn refusal(&self, cause: process::Error) -> Error {
        if self.folder == self.scratch() || matches!(cause, process::Error::System { .. }) {
            return cause.into();
        }
        let folder = self.folder.clone();
        // Later errors follow from the first, and only one in the harness speaks of a misfit.
        let is_own = |log: &str| {
            let mut errors = log
                .lines()
                .filter(|line| line.to_lowercase().contains("error"));
            errors
                .next()
                .is_none_or(|first| !first.contains("harness."))
        };
        match &cause {
            process::Error::Failed { log, .. } if is_own(log) => Error::Invalid { folder, cause },
            _ => Error::Refused { folder, cause },
        }
    }
}

/// The files in `folder` with one of `extensions`, in order, as `./name`. Hidden files, such as
/// editors leave, do not count.
pub(super) fn files(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::file(folder))? {
        let name = entry.map_err(Error::file(folder))?.file_name();
        let path = Path::new(".").join(&name);
        let wanted = extensions
            .iter()
            .any(|&e| path.extension() == Some(e.as_ref()));
        if wanted && !name.as_encoded_bytes().starts_with(b".") {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}
