//! Keeps built files in the user's cache folder, each under a hash of all that it was built from.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Error;
use paco_opt::run::temporary::Temporary;

/// Beyond this many files, those that were used longest ago are removed.
const KEPT: usize = 200;

pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// The user's cache, or `fallback` if that cannot be written.
    pub fn open(fallback: &Path) -> Self {
        let usable = |folder: &PathBuf| {
            fs::create_dir_all(folder).is_ok() && Temporary::file(folder).is_ok()
        };
        let folder = dirs::cache_dir().map(|cache| cache.join("paco").join("verilator"));
        let folder = folder.filter(usable).unwrap_or_else(|| fallback.into());
        Self { folder }
    }

    /// The file for `key`. If there is none, `build` writes it to the path that it is given.
    /// Both paths end in `kind`, with its extension.
    pub fn get(
        &self,
        kind: &str,
        key: impl Hash,
        build: impl FnOnce(&Path) -> Result<(), Error>,
    ) -> Result<PathBuf, Error> {
        let mut hasher = DefaultHasher::new();
        (key, std::env::consts::ARCH).hash(&mut hasher);
        let path = self.folder.join(format!("{:016x}-{kind}", hasher.finish()));
        if let Ok(file) = File::open(&path) {
            // A file whose time cannot be set is only removed sooner.
            file.set_modified(SystemTime::now()).ok();
            return Ok(path);
        }
        // Another run may be building the same; the rename lets neither see half a file.
        let work = Temporary::folder(&self.folder).map_err(Error::file(&self.folder))?;
        let built = work.path().join(kind);
        build(&built)?;
        fs::rename(built, &path).map_err(Error::file(&path))?;
        // Tidying fails harmlessly if another run is doing the same.
        self.tidy().ok();
        Ok(path)
    }

    fn tidy(&self) -> io::Result<()> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let (path, metadata) = entry.and_then(|e| Ok((e.path(), e.metadata()?)))?;
            if metadata.is_file() {
                files.push((metadata.modified()?, path));
            }
        }
        files.sort();
        let mut stale = files.iter().rev().skip(KEPT);
        stale.try_for_each(|(_, path)| fs::remove_file(path))
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    #[test]
    fn a_file_is_built_once_and_a_failed_build_leaves_nothing() {
        let folder = TempDir::new().unwrap();
        let cache = Cache {
            folder: folder.path().into(),
        };
        let write =
            |text: &'static str| move |to: &Path| fs::write(to, text).map_err(Error::file(to));
        let read = |path: Result<PathBuf, Error>| fs::read_to_string(path.unwrap()).unwrap();
        assert_eq!(read(cache.get("file", 1, write("first"))), "first");
        assert_eq!(read(cache.get("file", 1, write("again"))), "first");
        let fail = |to: &Path| write("half")(to).and(Err(Error::Empty(to.into())));
        assert!(cache.get("file", 2, fail).is_err());
        assert_eq!(read(cache.get("file", 2, write("second"))), "second");
        for key in 3..KEPT + 10 {
            cache.get("file", key, write("more")).unwrap();
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), KEPT);
    }
}
