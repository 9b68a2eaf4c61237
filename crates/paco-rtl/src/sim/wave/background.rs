//! Writes a waveform on a thread of its own. Storing a VCD, or packing an FST, takes about half as
//! long as making it.

use std::io;
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::thread::{self, JoinHandle};

use crate::sim::wave::output::Draft;

pub(super) struct BackgroundWriter<T> {
    full: Option<SyncSender<T>>,
    emptied: Receiver<T>,
    thread: Option<JoinHandle<io::Result<Draft>>>,
}

impl<T: Default + Send + 'static> BackgroundWriter<T> {
    /// Up to `backlog` buffers may wait for `store`.
    pub fn new(
        mut draft: Draft,
        backlog: usize,
        store: fn(&mut T, &mut Draft) -> io::Result<()>,
    ) -> io::Result<Self> {
        let ((full, waiting), (back, emptied)) = (sync_channel(backlog), channel());
        let write = move || {
            for mut buffer in waiting {
                store(&mut buffer, &mut draft)?;
                back.send(buffer).ok();
            }
            Ok(draft)
        };
        let thread = thread::Builder::new().spawn(write)?;
        Ok(Self {
            full: Some(full),
            emptied,
            thread: Some(thread),
        })
    }

    /// Takes a buffer, and leaves in its place one that has been stored, or else a new one.
    pub fn send(&mut self, buffer: &mut T) -> io::Result<()> {
        let buffer = std::mem::replace(buffer, self.emptied.try_recv().unwrap_or_default());
        match self.full.as_ref().map(|full| full.send(buffer)) {
            Some(Ok(())) => Ok(()),
            _ => self.finish().map(drop),
        }
    }
}

impl<T> BackgroundWriter<T> {
    /// Waits until all is written, and gives the file back or the error that stopped the writing.
    pub fn finish(&mut self) -> io::Result<Draft> {
        self.full = None;
        let ended = self.thread.take().and_then(|thread| thread.join().ok());
        ended.unwrap_or_else(|| Err(io::Error::other("an earlier write failed")))
    }
}

impl<T> Drop for BackgroundWriter<T> {
    /// An unfinished file must be gone before the process can end.
    fn drop(&mut self) {
        self.finish().ok();
    }
}
