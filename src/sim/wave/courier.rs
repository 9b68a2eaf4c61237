//! Writes a waveform's text on a thread of its own. The system takes about half as long to store
//! a VCD as the simulator takes to make it.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::thread::{self, JoinHandle};

use crate::run::file::Draft;

/// Buffers that may wait to be written.
const WAITING: usize = 4;

pub(super) struct Courier {
    /// Buffers, each with the length of its text.
    full: Option<SyncSender<(Vec<u8>, usize)>>,
    emptied: Receiver<Vec<u8>>,
    thread: Option<JoinHandle<io::Result<Draft>>>,
}

impl Courier {
    pub fn new(mut draft: Draft) -> io::Result<Self> {
        let ((full, waiting), (back, emptied)) = (sync_channel(WAITING), channel::<Vec<u8>>());
        let write = move || {
            for (buffer, length) in waiting {
                let buffer: Vec<u8> = buffer;
                draft.write_all(&buffer[..length])?;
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

    /// Takes the first `length` bytes of `buffer`, and leaves another of the same size in its place.
    pub fn send(&mut self, buffer: &mut Vec<u8>, length: usize) -> io::Result<()> {
        let spare = self
            .emptied
            .try_recv()
            .unwrap_or_else(|_| vec![0; buffer.len()]);
        let text = (std::mem::replace(buffer, spare), length);
        match self.full.as_ref().map(|full| full.send(text)) {
            Some(Ok(())) => Ok(()),
            _ => self.finish().map(drop),
        }
    }

    /// Waits until all is written, and gives the file back or the error that stopped the writing.
    pub fn finish(&mut self) -> io::Result<Draft> {
        self.full = None;
        let ended = self.thread.take().and_then(|thread| thread.join().ok());
        ended.unwrap_or_else(|| Err(io::Error::other("an earlier write failed")))
    }
}

impl Drop for Courier {
    /// An unfinished file must be gone before the process can end.
    fn drop(&mut self) {
        self.finish().ok();
    }
}
