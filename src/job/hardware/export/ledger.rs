//! The hashes of the files that paco wrote in a folder, which tell them from someone's edits.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use twox_hash::XxHash64;

use paco_opt::format::Error;
use paco_rtl::rtl::verilog::File;

/// Each file's name with its hash.
pub(super) struct Ledger(BTreeMap<String, u64>);

impl Ledger {
    pub const FILE: &str = ".paco-files";

    /// Without one that can be read, every file counts as edited.
    pub fn read(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(Self::FILE)).unwrap_or_default();
        Self(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    /// Fails if writing `file` would lose something.
    pub fn check(&self, folder: &Path, file: &File) -> Result<(), Error> {
        let path = folder.join(&file.name);
        let is_ours = |old: Vec<u8>| {
            old == file.text.as_bytes() || self.0.get(&file.name) == Some(&hash(&old))
        };
        if !path.is_file() || fs::read(&path).is_ok_and(is_ours) {
            return Ok(());
        }
        let cause = match self.0.contains_key(&file.name) {
            true => "it has been edited",
            false => "paco has no record of writing it",
        };
        let cause = io::Error::new(io::ErrorKind::AlreadyExists, cause);
        Err(Error::Write { path, cause })
    }

    /// Its file's content once `files` are written.
    pub fn text_with<'a>(mut self, files: impl Iterator<Item = &'a File>) -> String {
        let entry = |file: &File| (file.name.clone(), hash(file.text.as_bytes()));
        self.0.extend(files.map(entry));
        serde_json::to_string(&self.0).expect("every key is text") + "\n"
    }
}

fn hash(bytes: &[u8]) -> u64 {
    XxHash64::oneshot(0, bytes)
}
