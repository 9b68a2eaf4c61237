//! Hashes of all that decides a result. They depend on content alone, never on a path or a date.

use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use twox_hash::XxHash64;

use super::{Error, manifest};

/// A hash in the making.
#[derive(Clone, Default)]
pub(super) struct Fingerprint {
    hasher: XxHash64,
    /// The paths that [`Self::lasting_path`] has added.
    pub lasting: Vec<Lasting>,
}

impl Fingerprint {
    pub fn text(&mut self, text: impl ToString) -> &mut Self {
        let text = text.to_string();
        self.hasher.write(&(text.len() as u64).to_le_bytes());
        self.hasher.write(text.as_bytes());
        self
    }

    /// Adds a file, or all that is in a folder apart from hidden files and studies.
    pub fn path(&mut self, path: &Path) -> Result<&mut Self, Error> {
        self.walk(path, of_file)
    }

    fn walk(&mut self, path: &Path, of: fn(&Path) -> io::Result<u64>) -> Result<&mut Self, Error> {
        if !path.is_dir() {
            return Ok(self.text(of(path).map_err(Error::reading(path))?));
        }
        let names = fs::read_dir(path).and_then(|entries| {
            let names = entries.map(|entry| Ok(entry?.file_name()));
            names.collect::<io::Result<Vec<_>>>()
        });
        let mut names = names.map_err(Error::reading(path))?;
        names.retain(|name| {
            !name.as_encoded_bytes().starts_with(b".")
                && !path.join(name).join(manifest::FILE).exists()
        });
        names.sort();
        for name in names {
            self.text(name.display()).walk(&path.join(name), of)?;
        }
        Ok(self.text("/"))
    }

    /// The same for what each run reads anew, and so must stay as it is.
    pub fn lasting_path(&mut self, path: &Path) -> Result<&mut Self, Error> {
        self.lasting.push(Lasting(path.into(), stamp(path)?));
        self.path(path)
    }

    pub fn finish(&self) -> u64 {
        self.hasher.finish()
    }
}

/// A file or folder, with the sizes and dates that it had when it was hashed.
#[derive(Clone)]
pub(super) struct Lasting(PathBuf, u64);

impl Lasting {
    pub fn check(&self) -> Result<(), String> {
        match stamp(&self.0) {
            Ok(stamp) if stamp == self.1 => Ok(()),
            _ => Err(format!(
                "{} changed while the study ran; if a program writes it, name it within a word, as in --log=FILE",
                self.0.display()
            )),
        }
    }
}

fn stamp(path: &Path) -> Result<u64, Error> {
    let of = |path: &Path| {
        let file = fs::metadata(path)?;
        let stamp = format!("{} {:?}", file.len(), file.modified().ok());
        Ok(XxHash64::oneshot(0, stamp.as_bytes()))
    };
    Ok(Fingerprint::default().walk(path, of)?.finish())
}

/// The hash of this build's sources, which `build.rs` computes.
pub(super) const BUILD: u64 = match u64::from_str_radix(env!("PACO_BUILD"), 10) {
    Ok(hash) => hash,
    Err(_) => panic!("build.rs gives a number"),
};

fn of_file(path: &Path) -> io::Result<u64> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("a study needs an ordinary file"));
    }
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut hasher = XxHash64::default();
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let length = bytes.len();
        hasher.write(bytes);
        reader.consume(length);
    }
    Ok(hasher.finish())
}
