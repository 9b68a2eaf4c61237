//! Finished runs, in journals under `runs/`.
//!
//! A process appends to a journal of its own and reads everybody's, so nothing needs a lock. A
//! journal is a line that names its format, then frames: a length, a CRC-32 and a record in CBOR.
//! A frame that was cut short or damaged ends its journal, and the runs after it are made again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Error;
use super::measures::Measure;
use paco_opt::run::{Cost, Stop};
use paco_opt::search::function::Sample;

const FAMILY: &[u8] = b"paco runs ";
const HEADER: &[u8] = b"paco runs 1\n";
const EXTENSION: &str = "runs";
/// A killed process loses nothing. A machine that fails loses the runs that ended within this
/// time of the last flush.
const FLUSH_INTERVAL: Duration = Duration::from_secs(1);

/// A case's key, and a seed.
pub(super) type RunId = (u64, u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub id: RunId,
    pub version: String,
    /// The identifier of the build of paco that made it.
    pub build: u64,
    /// What the run found, or why it failed.
    pub result: Result<Finding, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Finding {
    /// Every parameter with its value, defaults included.
    pub parameters: String,
    /// In the user's sign. Most fronts have none, nor has a run without a feasible solution.
    pub cost: Option<Cost>,
    /// The best permutation, from 1, or the best point.
    pub solution: Vec<Cost>,
    pub iterations: u64,
    /// 0 if nothing counted them.
    pub evaluations: u64,
    /// `None` if an outside algorithm returned within its budget.
    pub stop: Option<Stop>,
    pub seconds: f64,
    pub seconds_to_best: Option<f64>,
    /// Evaluations, seconds and cost at improvements.
    pub history: Vec<[f64; 3]>,
    /// Costs to minimise.
    pub front: Vec<Vec<f64>>,
    /// For each iteration, how many ants built each watched solution.
    pub census: Vec<Vec<u32>>,
    /// What only some kinds of run have.
    pub measures: Vec<(Measure, f64)>,
    /// For an outside program, points that show whether it is still the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub witnesses: Vec<Sample>,
}

impl Finding {
    pub fn measure(&self, measure: Measure) -> Option<f64> {
        self.measures
            .iter()
            .find(|at| at.0 == measure)
            .map(|at| at.1)
    }
}

/// How complete a whole study is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Standing {
    /// Runs with a result.
    pub finished: usize,
    /// Runs that failed when they were last tried.
    pub failed: usize,
    /// Runs that are still to make.
    pub missing: usize,
}

pub(super) struct Store {
    folder: PathBuf,
    pub records: HashMap<RunId, Record>,
    /// How far each journal has been read.
    read: HashMap<PathBuf, u64>,
    journal: Option<(File, PathBuf)>,
    flushed: Instant,
}

impl Store {
    /// Reads the runs of the study in `folder`.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let mut store = Self {
            folder: folder.join("runs"),
            records: HashMap::new(),
            read: HashMap::new(),
            journal: None,
            flushed: Instant::now(),
        };
        store.refresh().map(|()| store)
    }

    /// Whether the run has ended well. One that failed is tried again.
    pub fn has(&self, id: RunId) -> bool {
        (self.records.get(&id)).is_some_and(|record| record.result.is_ok())
    }

    /// Reads what other processes have added.
    pub fn refresh(&mut self) -> Result<(), Error> {
        let paths = fs::read_dir(&self.folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> = match paths {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            paths => paths.map_err(Error::reading(&self.folder))?,
        };
        let own = self.journal.as_ref().map(|journal| &journal.1);
        paths.retain(|path| path.extension() == Some(EXTENSION.as_ref()) && Some(path) != own);
        paths.sort();
        paths.into_iter().try_for_each(|path| self.catch_up(path))
    }

    fn catch_up(&mut self, path: PathBuf) -> Result<(), Error> {
        let (start, mut bytes) = (self.read.get(&path).copied().unwrap_or(0), Vec::new());
        let mut file = File::open(&path).map_err(Error::reading(&path))?;
        (file.seek(SeekFrom::Start(start)))
            .and_then(|_| file.read_to_end(&mut bytes))
            .map_err(Error::reading(&path))?;
        let foreign = || Error::folder(&path, "another version of paco wrote it");
        let mut rest = match bytes.strip_prefix(HEADER) {
            _ if start > 0 => &bytes[..],
            Some(rest) => rest,
            None if bytes.starts_with(FAMILY) && !HEADER.starts_with(&bytes) => {
                return Err(foreign());
            }
            None => return Ok(()),
        };
        while let Some((body, after)) = frame(rest) {
            self.remember(ciborium::from_reader(body).map_err(|_| foreign())?);
            rest = after;
        }
        (self.read).insert(path, start + (bytes.len() - rest.len()) as u64);
        Ok(())
    }

    fn remember(&mut self, record: Record) {
        match self.records.entry(record.id) {
            Entry::Occupied(known) if known.get().result.is_ok() => {}
            entry => drop(entry.insert_entry(record)),
        }
    }

    /// Writes a run down. After an error, the next one goes to a new journal.
    pub fn add(&mut self, record: Record) -> Result<(), Error> {
        let mut bytes = vec![0; 8];
        ciborium::into_writer(&record, &mut bytes).expect("memory takes any record");
        let (length, sum) = (bytes.len() as u32 - 8, crc32fast::hash(&bytes[8..]));
        bytes[..8].copy_from_slice([length, sum].map(u32::to_le_bytes).as_flattened());
        let (mut file, path) = match self.journal.take() {
            Some(journal) => journal,
            None => self.begin().map_err(Error::writing(&self.folder))?,
        };
        file.write_all(&bytes).map_err(Error::writing(&path))?;
        self.journal = Some((file, path));
        self.remember(record);
        if self.flushed.elapsed() >= FLUSH_INTERVAL {
            self.flush()?;
        }
        Ok(())
    }

    /// Names are random, so journals from many machines can be copied into one folder.
    fn begin(&self) -> io::Result<(File, PathBuf)> {
        fs::create_dir_all(&self.folder)?;
        let name = format!("{:032x}.{EXTENSION}", rand::random::<u128>());
        let path = self.folder.join(name);
        let mut file = File::create_new(&path)?;
        file.write_all(HEADER).map(|()| (file, path))
    }

    /// Waits until the disk holds all that was added.
    pub fn flush(&mut self) -> Result<(), Error> {
        if let Some((file, path)) = &self.journal {
            file.sync_data().map_err(Error::writing(path))?;
        }
        self.flushed = Instant::now();
        Ok(())
    }
}

/// The record that `bytes` begin with, and what follows it. A crash may leave zeros, which are none.
fn frame(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (sum, rest) = rest.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    let is_whole = crc32fast::hash(body) == u32::from_le_bytes(*sum);
    (is_whole && !body.is_empty()).then_some((body, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_journal_that_is_cut_anywhere_gives_its_whole_records() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        let mut ends = Vec::new();
        for seed in 0..3 {
            let record = Record {
                id: (7, seed),
                version: "1".into(),
                build: 0,
                result: Err("failed".into()),
            };
            store.add(record).unwrap();
            ends.push(store.journal.as_ref().unwrap().0.metadata().unwrap().len());
        }
        let path = store.journal.unwrap().1;
        let bytes = fs::read(&path).unwrap();
        fs::write(&path, []).unwrap();
        let mut follower = Store::open(folder.path()).unwrap();
        for length in 0..=bytes.len() {
            fs::write(&path, &bytes[..length]).unwrap();
            let whole = ends.iter().filter(|&&end| end <= length as u64).count();
            assert_eq!(Store::open(folder.path()).unwrap().records.len(), whole);
            follower.refresh().unwrap();
            assert_eq!(follower.records.len(), whole);
        }
        fs::write(&path, [&bytes[..], &[0; 40]].concat()).unwrap();
        assert_eq!(Store::open(folder.path()).unwrap().records.len(), 3);
        let unknown = [1, crc32fast::hash(&[7])].map(u32::to_le_bytes);
        fs::write(&path, [&bytes, unknown.as_flattened(), &[7]].concat()).unwrap();
        assert!(Store::open(folder.path()).is_err());
    }
}
