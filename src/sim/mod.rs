//! The compiled, cycle-accurate simulator, and its waveforms.

pub mod explain;

pub use paco_rtl::sim::{Error as SimulatorError, MemoryId, Probe, Simulator};

pub mod wave {
    //! Waveforms, as VCD and FST.

    use std::io::{self, Seek, SeekFrom, Write};
    use std::path::Path;

    use paco_opt::format::Draft;
    use paco_rtl::sim::wave::Output;
    pub use paco_rtl::sim::wave::{Condition, Error as WaveError, Note, Options};

    /// Writes the waveform of one simulator. Its files appear when it is finished, and not at all
    /// if it is dropped before.
    pub type Recorder = paco_rtl::sim::wave::Recorder<AtomicFile>;

    /// A waveform's file, which takes the place of an older one whole or not at all.
    #[derive(Debug)]
    pub struct AtomicFile(Draft);

    impl Output for AtomicFile {
        fn create(path: &Path) -> io::Result<Self> {
            Draft::create(path).map(Self)
        }

        fn is_file(&self) -> bool {
            self.0.is_file()
        }

        fn commit(self: Box<Self>) -> io::Result<()> {
            self.0.commit()
        }
    }

    impl Write for AtomicFile {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            self.0.flush()
        }
    }

    impl Seek for AtomicFile {
        fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
            self.0.seek(position)
        }
    }
}
