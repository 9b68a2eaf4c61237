//! A folder of edited Verilog, read once, so that what is checked is what is used.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::Error;
use super::screening::{Screening, screen};

/// A file of Verilog.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub text: String,
    pub(super) screening: Screening,
    /// It is read only where another file includes it.
    pub is_included: bool,
}

/// The `.v` and `.sv` files of a folder, and those that they include.
#[derive(Debug, Clone)]
pub(crate) struct Folder {
    pub path: PathBuf,
    /// By their paths in the folder.
    pub sources: BTreeMap<String, Source>,
    /// The names of its other entries, apart from hidden ones.
    pub passed_over: Vec<String>,
}

impl Folder {
    /// Reads the folder, except the testbench that paco writes for modules of this `prefix`.
    pub fn read(path: &Path, prefix: &str) -> Result<Self, Error> {
        let mut this = Self {
            path: path.into(),
            sources: BTreeMap::new(),
            passed_over: Vec::new(),
        };
        let testbench = format!("{prefix}_testbench.v");
        for entry in fs::read_dir(path).map_err(Error::file(path))? {
            let name = entry.map_err(Error::file(path))?.file_name();
            let name = name.to_string_lossy().into_owned();
            if name.starts_with('.') {
                continue;
            }
            if (name.ends_with(".v") || name.ends_with(".sv")) && name != testbench {
                this.add(&name, false)?;
            }
            this.passed_over.push(name);
        }
        if this.sources.is_empty() {
            return Err(this.refusal("it holds no .v or .sv file"));
        }
        (this.passed_over).retain(|name| !this.sources.contains_key(name));
        this.passed_over.sort();
        Ok(this)
    }

    fn add(&mut self, name: &str, is_included: bool) -> Result<(), Error> {
        if let Some(source) = self.sources.get_mut(name) {
            source.is_included |= is_included;
            return Ok(());
        }
        // Yosys expands patterns in a file's name, and its scripts have no escapes.
        if name.contains(|c: char| c.is_control() || "\"*?[]\\;#".contains(c)) {
            return Err(self.refusal(format!("Yosys cannot read a file named {name:?}")));
        }
        let path = self.path.join(name);
        let bytes = fs::read(&path).map_err(Error::file(path))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        let screening = screen(&text);
        let includes = screening.includes.clone();
        let source = Source {
            text,
            screening,
            is_included,
        };
        self.sources.insert(name.into(), source);
        for (included, line) in includes {
            let relative = included.trim_start_matches("./");
            let is_plain = |part| matches!(part, Component::Normal(_));
            if !Path::new(relative).components().all(is_plain)
                || !self.path.join(relative).is_file()
            {
                let cause =
                    format!("{name}:{line} includes {included}, which is not in the folder");
                return Err(self.refusal(cause));
            }
            self.add(relative, true)?;
        }
        Ok(())
    }

    /// The files that a tool is given.
    pub fn files(&self) -> Vec<&str> {
        let given = self.sources.iter().filter(|(_, file)| !file.is_included);
        given.map(|(name, _)| name.as_str()).collect()
    }

    /// Each module's name, file and line.
    pub fn modules(&self) -> impl Iterator<Item = (&str, &str, u32)> {
        self.sources.iter().flat_map(|(file, source)| {
            let modules = source.screening.modules.iter();
            modules.map(move |(name, line)| (name.as_str(), file.as_str(), *line))
        })
    }

    /// Writes its sources into `folder`.
    pub fn copy(&self, folder: &Path) -> Result<(), Error> {
        self.sources.iter().try_for_each(|(name, source)| {
            let path = folder.join(name);
            let written = fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, &source.text));
            written.map_err(Error::file(path))
        })
    }

    pub fn refusal(&self, cause: impl ToString) -> Error {
        Error::Refused {
            folder: self.path.clone(),
            cause: cause.to_string(),
        }
    }
}
