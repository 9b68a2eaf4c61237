//! Files and folders that must not outlive their process, however it ends.
//!
//! Each is locked while it is in use. The system drops the lock with the process, so one that can
//! be locked was left by a kill, and the next process that writes to its folder removes it.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const PREFIX: &str = ".paco-draft-";

/// The temporaries of this process.
static LIVE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// The folders that this process has cleared.
static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A file or folder that is removed when this is dropped.
#[derive(Debug)]
pub struct Temporary {
    path: PathBuf,
    /// Holds the lock. Windows cannot open a folder.
    handle: Option<File>,
}

impl Temporary {
    /// A new, empty file in `folder`, and a handle to write it.
    pub fn file(folder: &Path) -> io::Result<(Self, File)> {
        let made = Self::unique(folder, |path| File::create_new(path).map(Some))?;
        let file = made.handle.as_ref().map(File::try_clone);
        Ok((made, file.expect("a file has a handle")?))
    }

    /// A new, empty folder in `folder`, which only its owner can read.
    pub fn folder(folder: &Path) -> io::Result<Self> {
        Self::unique(folder, |path| {
            #[cfg_attr(not(unix), expect(unused_mut))]
            let mut builder = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.create(path).map(|()| File::open(path).ok())
        })
    }

    /// A new, empty folder in the system's temporary folder.
    pub fn scratch() -> io::Result<Self> {
        Self::folder(&std::env::temp_dir())
    }

    /// The lock file for `key` in `folder`; `None` if another holds it.
    pub fn lock(folder: &Path, key: u64) -> io::Result<Option<Self>> {
        let path = std::path::absolute(folder)?.join(format!("{PREFIX}{key:016x}.lock"));
        loop {
            let file = lockable().create(true).truncate(false).open(&path)?;
            if is_held(&file) {
                return Ok(None);
            }
            if is_at(&file, &path) {
                return Ok(Some(Self::registered(path, Some(file))));
            }
        }
    }

    fn unique(folder: &Path, make: impl Fn(&Path) -> io::Result<Option<File>>) -> io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        sweep(&folder);
        loop {
            let path = folder.join(format!("{PREFIX}{:016x}", rand::random::<u64>()));
            let handle = make(&path)?;
            // Another process may sweep it away before it is locked.
            if (handle.as_ref()).is_none_or(|file| !is_held(file) && is_at(file, &path)) {
                return Ok(Self::registered(path, handle));
            }
        }
    }

    fn registered(path: PathBuf, handle: Option<File>) -> Self {
        locked(&LIVE).insert(path.clone());
        Self { path, handle }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Renames it to `path`, where it stays.
    pub fn persist(self, path: &Path) -> io::Result<()> {
        fs::rename(&self.path, path)?;
        locked(&LIVE).remove(&self.path);
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut live = locked(&LIVE);
        if live.remove(&self.path) {
            remove(&self.path);
        }
    }
}

/// Removes every draft and scratch folder of this process, and then calls `end`, during which no
/// other can appear. It is for a program that must end at once, without unwinding.
pub fn discard_drafts<T>(end: impl FnOnce() -> T) -> T {
    let live = locked(&LIVE);
    live.iter().for_each(|path| remove(path));
    end()
}

/// Whether a name in a folder is that of a temporary.
fn is_temporary(name: &std::ffi::OsStr) -> bool {
    let key = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
    let key = key.map(|key| key.strip_suffix(".lock").unwrap_or(key));
    key.is_some_and(|key| key.len() == 16 && u64::from_str_radix(key, 16).is_ok())
}

/// Removes what killed processes left in `folder`.
fn sweep(folder: &Path) {
    if !locked(&SWEPT).insert(folder.into()) {
        return;
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_plain = |kind: fs::FileType| kind.is_file() || kind.is_dir();
    let ours = entries.filter(|entry| is_temporary(&entry.file_name()));
    for entry in ours.filter(|entry| entry.file_type().is_ok_and(is_plain)) {
        let path = entry.path();
        if let Ok(file) = lockable().open(&path).or_else(|_| File::open(&path))
            && file.try_lock().is_ok()
            && is_at(&file, &path)
        {
            remove(&path);
        }
    }
}

/// Over NFS, only a file that is open for writing can be locked. On Windows, one that is open only
/// for appending cannot.
fn lockable() -> OpenOptions {
    let mut options = File::options();
    options.write(true);
    options
}

/// Takes the lock unless another has it. Some network file systems have no locks.
fn is_held(file: &File) -> bool {
    matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// Whether `path` still leads to an open file.
fn is_at(file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(open), Ok(named)) = (file.metadata(), fs::metadata(path)) {
        use std::os::unix::fs::MetadataExt;
        return (open.dev(), open.ino()) == (named.dev(), named.ino());
    }
    #[cfg(not(unix))]
    let _ = file;
    !fs::metadata(path).is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

fn remove(path: &Path) {
    // What cannot be removed now is left for a later sweep.
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_dead_process_left_is_swept() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name.replace('*', PREFIX));
        let (dead, dead_folder) = (at("*0123456789abcdef"), at("*1123456789abcdef"));
        let (in_use, users) = (at("*2123456789abcdef"), at("*notes"));
        fs::create_dir(&dead_folder).unwrap();
        for path in [&dead, &in_use, &users, &dead_folder.join("inner")] {
            fs::write(path, "text").unwrap();
        }
        let holder = File::open(&in_use).unwrap();
        holder.lock().unwrap();
        drop(Temporary::file(folder.path()).unwrap());
        let exist = [dead, dead_folder, in_use, users].map(|path| path.exists());
        assert_eq!(exist, [false, false, true, true]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_lock_has_one_holder_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let lock = |key| Temporary::lock(folder.path(), key).unwrap();
        let first = lock(1).unwrap();
        assert!(lock(1).is_none() && lock(2).is_some());
        drop(first);
        assert!(lock(1).is_some());
    }
}
