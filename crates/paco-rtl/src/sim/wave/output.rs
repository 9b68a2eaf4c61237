//! Where a waveform's bytes go.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

/// A file that a [`Recorder`](super::Recorder) writes.
pub trait Output: Write + Seek + Send + 'static {
    /// Starts the new content of `path`.
    fn create(path: &Path) -> io::Result<Self>
    where
        Self: Sized;

    /// Whether it is an ordinary file, and not a device or a pipe. Only a file can seek.
    fn is_file(&self) -> bool;

    /// Says that the content is complete.
    fn commit(self: Box<Self>) -> io::Result<()>;
}

/// An output that is not yet complete.
pub(super) type Draft = Box<dyn Output>;

/// Written in place.
impl Output for File {
    fn create(path: &Path) -> io::Result<Self> {
        File::create(path)
    }

    fn is_file(&self) -> bool {
        self.metadata().is_ok_and(|metadata| metadata.is_file())
    }

    fn commit(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}
