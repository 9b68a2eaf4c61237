//! Writing a file whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use twox_hash::XxHash64;

use super::temporary::Temporary;

/// Writes `bytes` so that the file holds either its old content or all the new.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    Draft::holding(path.as_ref(), bytes.as_ref())?.commit()
}

/// An atomic write piece by piece, for output that is too large to hold. It has no buffer.
/// If it is dropped before [`commit`](Self::commit), a file stays as it was.
pub struct Draft(Destination);

debug_fields!(Draft {});

enum Destination {
    StandardOutput,
    Stream(File),
    File(File, Temporary, PathBuf),
}

impl Draft {
    /// Starts the new content of `path`.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        Ok(Self(match resolve(path)? {
            Target::StandardOutput => Destination::StandardOutput,
            Target::Stream => Destination::Stream(OpenOptions::new().append(true).open(path)?),
            Target::File(path) => {
                let (draft, file) = draft_beside(&path)?;
                Destination::File(file, draft, path)
            }
        }))
    }

    /// The whole new content of `path`, safely on the disk but not yet in its place.
    pub fn holding(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let mut draft = Self::create(path)?;
        draft.write_all(bytes)?;
        if let Destination::File(file, ..) = &draft.0 {
            file.sync_all()?;
        }
        Ok(draft)
    }

    /// Whether it will be a file, and not a device or a pipe. Only a file can seek.
    pub fn is_file(&self) -> bool {
        matches!(self.0, Destination::File(..))
    }

    /// Puts the file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        match self.0 {
            Destination::File(_, draft, path) => draft.persist(&path),
            _ => Ok(()),
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.0 {
            Destination::StandardOutput => unless_closed(io::stdout().write(bytes), bytes.len()),
            Destination::Stream(file) => file.write(bytes),
            Destination::File(file, ..) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self.0 {
            Destination::StandardOutput => unless_closed(io::stdout().flush(), ()),
            _ => Ok(()),
        }
    }
}

impl Seek for Draft {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match &mut self.0 {
            Destination::File(file, ..) => file.seek(position),
            _ => Err(ErrorKind::NotSeekable.into()),
        }
    }
}

fn unless_closed<T>(result: io::Result<T>, closed: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(closed),
        result => result,
    }
}

/// Fails as [`write_atomically`] would, but changes nothing. Call it before a long run.
pub fn check_writable(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    let check = |target| match target {
        // Opening a named pipe would wait for its reader, and closing it would end the stream.
        Target::StandardOutput | Target::Stream => Ok(()),
        Target::File(path) => draft_beside(&path).map(drop),
    };
    resolve(path).and_then(check)
}

/// Whether writing to `path` would take the place of a file that holds something.
pub fn would_replace(path: &Path) -> bool {
    let is_filled = |path: &Path| fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0);
    matches!(resolve(path), Ok(Target::File(path)) if is_filled(&path))
}

/// Reserves a file that is replaced again and again, under whatever name it is reached, until
/// the result is dropped. `None` if another has reserved it.
pub fn reserve(path: &Path) -> io::Result<Option<Temporary>> {
    let file = file_behind(path).ok_or(ErrorKind::NotFound)?;
    let name = file.file_name().unwrap_or_default().as_encoded_bytes();
    Temporary::lock(folder(&file), XxHash64::oneshot(0, name))
}

/// Whether writing to `path` writes to standard output.
pub fn is_standard_output(path: impl AsRef<Path>) -> bool {
    matches!(resolve(path.as_ref()), Ok(Target::StandardOutput))
}

/// One name for each ordinary file, present or not; none for a stream, which many may share.
pub fn file_behind(path: &Path) -> Option<PathBuf> {
    match resolve(path).ok()? {
        Target::File(path) => Some(folder(&path).canonicalize().ok()?.join(path.file_name()?)),
        // A descriptor may be open on an ordinary file.
        _ => path
            .canonicalize()
            .ok()
            .filter(|file| path != "-" && file.is_file()),
    }
}

enum Target {
    StandardOutput,
    Stream,
    File(PathBuf),
}

/// Follows links one at a time: the last may dangle, and one that names an open descriptor must
/// not lead to the file behind it, which a rename would take from under its other writers.
fn resolve(path: &Path) -> io::Result<Target> {
    if cfg!(windows) && is_windows_device(path) {
        return Ok(Target::Stream);
    }
    let is_device = match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() && path != "-" => {
            return Err(ErrorKind::IsADirectory.into());
        }
        Ok(metadata) => !metadata.is_file(),
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        Err(error) => return Err(error),
    };
    let mut path = path.to_path_buf();
    loop {
        if ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
            .iter()
            .any(|name| path == **name)
        {
            return Ok(Target::StandardOutput);
        }
        if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
            return fs::metadata(path).map(|_| Target::Stream);
        }
        match fs::read_link(&path) {
            Ok(link) => path = folder(&path).join(link),
            Err(_) if is_device => return Ok(Target::Stream),
            Err(_) => return Ok(Target::File(path)),
        }
    }
}

/// Whether it names a device, such as `NUL` or `\\.\pipe\name`, which has no metadata to ask for.
fn is_windows_device(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = path.components().next() else {
        return false;
    };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

fn folder(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| *parent != "")
        .unwrap_or(Path::new("."))
}

/// An empty file that can be renamed to `path`, with the permissions that it should then have.
fn draft_beside(path: &Path) -> io::Result<(Temporary, File)> {
    if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::new(
            ErrorKind::InvalidInput,
            "the path has no file name",
        ));
    }
    // A rename ignores the old file's permissions, so open it to respect them.
    let old = match OpenOptions::new().write(true).open(path) {
        Ok(file) => Some(file.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let (draft, file) = Temporary::file(folder(path))?;
    if let Some(permissions) = old {
        file.set_permissions(permissions)?;
    }
    Ok((draft, file))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn links_and_permissions_survive() {
        let folder = tempfile::tempdir().unwrap();
        let [link, file, plain] = ["link", "file", "plain"].map(|name| folder.path().join(name));
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        symlink("file", &link).unwrap();
        fs::write(&plain, "").unwrap();
        write_atomically(&link, "old").unwrap();
        assert_eq!(mode(&file), mode(&plain));
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        write_atomically(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(
            (fs::read(&file).unwrap(), mode(&file)),
            (b"new".to_vec(), 0o640)
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    fn a_check_foresees_failure_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        check_writable(folder.path().join("new")).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        symlink("loop", folder.path().join("loop")).unwrap();
        for name in ["", "missing/file", "missing/", "loop"] {
            assert!(check_writable(folder.path().join(name)).is_err(), "{name}");
        }
    }

    #[test]
    fn a_device_is_written_in_place() {
        assert!(matches!(
            resolve(Path::new("/dev/null")),
            Ok(Target::Stream)
        ));
        write_atomically("/dev/null", "gone").unwrap();
    }
}
