//! A run's state on disk: versioned, checksummed, tied to its problem, and replaced atomically.
//!
//! The file is a magic line, a version, a header and a payload in CBOR, and a checksum of it all.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use twox_hash::XxHash64;

use super::temporary::Temporary;
use super::{Identity, file};

const MAGIC: &[u8] = b"paco checkpoint\n";
const VERSION: u32 = 1;
const INTERVAL: Duration = Duration::from_secs(1);

/// Why a checkpoint was refused or could not be saved. The file is as it was.
#[derive(Debug, thiserror::Error)]
#[error("checkpoint {}: {fault}", path.display())]
pub struct CheckpointError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("cannot read it: {0}")]
    Read(io::Error),
    #[error("cannot write it: {0}")]
    Write(io::Error),
    #[error("another run is using it; wait for that to end, or choose another name")]
    InUse,
    #[error("it must be an ordinary file")]
    NotAFile,
    #[error("it exists, but is not a checkpoint; remove it or choose another name")]
    NotOurs,
    #[error("its format is version {0}, and this paco reads version {VERSION}")]
    Version(u32),
    #[error("it is damaged; remove it to start afresh")]
    Damaged,
    #[error("it belongs to another run ({0}); match that, remove it or choose another name")]
    Foreign(String),
}

/// The file in which one run keeps its state.
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    identity: Identity,
    due: Instant,
    reservation: Option<Temporary>,
    /// Whether the stored scores are of the problem as an earlier release rounded it.
    pub(super) has_former_scores: bool,
}

impl Checkpoint {
    /// Opens a checkpoint, and gives its payload if the file exists. Nothing is written.
    /// No other run can open it until this one is dropped.
    pub fn open<T: DeserializeOwned>(
        path: impl AsRef<Path>,
        mut identity: Identity,
    ) -> Result<(Self, Option<T>), CheckpointError> {
        let path = path.as_ref();
        let (mut reservation, mut has_former_scores) = (None, false);
        let mut load = || {
            check_is_file(path)?;
            file::check_writable(path).map_err(Fault::Write)?;
            reservation = Some(reserve(path)?);
            let stored = read(path)?;
            let Some((mut stored, payload)) = stored else {
                return Ok(None);
            };
            has_former_scores = identity.update(&mut stored);
            if let Some(difference) = identity.difference(&stored) {
                return Err(Fault::Foreign(difference));
            }
            identity = stored;
            decode(&mut &payload[..]).map(Some)
        };
        let payload = load().map_err(|fault| fault.at(path))?;
        let (path, due) = (path.into(), Instant::now() + INTERVAL);
        Ok((
            Self {
                path,
                identity,
                due,
                reservation,
                has_former_scores,
            },
            payload,
        ))
    }

    /// The seed of the run in a file, if the file exists: a run resumes without being told it.
    pub fn stored_seed(path: impl AsRef<Path>) -> Result<Option<u64>, CheckpointError> {
        let stored = read(path.as_ref()).map_err(|fault| fault.at(path.as_ref()))?;
        Ok(stored.map(|(identity, _)| identity.seed()))
    }

    /// Whether the file is a checkpoint whose identity has no part of this name.
    pub(crate) fn lacks(path: &Path, name: &str) -> bool {
        matches!(read(path), Ok(Some((identity, _))) if !identity.has(name))
    }

    /// Whether it is time to save again: after a second, or longer if saving is slow.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Replaces the file, whole or not at all.
    pub fn save(&mut self, payload: &impl Serialize) -> Result<(), CheckpointError> {
        let began = Instant::now();
        self.reserve()?;
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        ciborium::into_writer(&self.identity, &mut bytes)
            .and_then(|()| ciborium::into_writer(payload, &mut bytes))
            .map_err(io::Error::other)
            .and_then(|()| {
                bytes.extend(checksum(&bytes));
                file::write_atomically(&self.path, bytes)
            })
            .map_err(|cause| Fault::Write(cause).at(&self.path))?;
        // A large state must not spend more than a tenth of the run on being saved.
        self.due = Instant::now() + INTERVAL.max(began.elapsed() * 9);
        Ok(())
    }

    /// Lets other runs open the file, as this one has ended.
    pub fn release(&mut self) {
        self.reservation = None;
    }

    /// Takes the file back for a run that goes on.
    pub fn reserve(&mut self) -> Result<(), CheckpointError> {
        if self.reservation.is_none() {
            self.reservation = Some(reserve(&self.path).map_err(|fault| fault.at(&self.path))?);
        }
        Ok(())
    }

    /// The error for a payload that is intact, but that the run finds it cannot use.
    pub fn damaged(&self) -> CheckpointError {
        Fault::Damaged.at(&self.path)
    }
}

impl Fault {
    fn at(self, path: &Path) -> CheckpointError {
        CheckpointError {
            path: path.into(),
            fault: self,
        }
    }
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    XxHash64::oneshot(0, bytes).to_le_bytes()
}

fn decode<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Fault> {
    ciborium::from_reader(bytes).map_err(|_| Fault::Damaged)
}

fn reserve(path: &Path) -> Result<Temporary, Fault> {
    let reserved = file::reserve(path).map_err(Fault::Write)?;
    reserved.ok_or(Fault::InUse)
}

fn check_is_file(path: &Path) -> Result<(), Fault> {
    let is_other = std::fs::metadata(path).is_ok_and(|metadata| !metadata.is_file());
    match is_other || file::is_standard_output(path) {
        true => Err(Fault::NotAFile),
        false => Ok(()),
    }
}

/// The identity and the encoded payload.
fn read(path: &Path) -> Result<Option<(Identity, Vec<u8>)>, Fault> {
    check_is_file(path)?;
    let mut file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        file => file.map_err(Fault::Read)?,
    };
    let mut bytes = Vec::new();
    let mut opening = file.by_ref().take(MAGIC.len() as u64);
    opening.read_to_end(&mut bytes).map_err(Fault::Read)?;
    if bytes != MAGIC {
        return Err(Fault::NotOurs);
    }
    file.read_to_end(&mut bytes).map_err(Fault::Read)?;
    let (version, _) = bytes[MAGIC.len()..]
        .split_first_chunk()
        .ok_or(Fault::Damaged)?;
    if *version != VERSION.to_le_bytes() {
        return Err(Fault::Version(u32::from_le_bytes(*version)));
    }
    let summed = bytes
        .split_last_chunk()
        .filter(|(body, sum)| checksum(body) == **sum);
    let body = summed.and_then(|(body, _)| body.get(MAGIC.len() + version.len()..));
    let mut body = body.ok_or(Fault::Damaged)?;
    Ok(Some((decode(&mut body)?, body.to_vec())))
}

#[cfg(test)]
mod tests {
    use super::*;

    type Payload = (Vec<u32>, f64);

    fn identity(seed: u64, problem: &str, ants: u32) -> Identity {
        Identity::new(seed)
            .hashed("problem", problem)
            .with("ants", ants)
    }

    fn saved() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        let (mut checkpoint, old) =
            Checkpoint::open::<Payload>(&path, identity(1, "a", 5)).unwrap();
        assert!(old.is_none() && !path.exists());
        checkpoint.save(&(vec![2, 0, 1], f64::INFINITY)).unwrap();
        (folder, path)
    }

    #[test]
    fn only_its_own_run_resumes() {
        let (_folder, path) = saved();
        let open = |identity| Checkpoint::open::<Payload>(&path, identity);
        assert_eq!(
            open(identity(1, "a", 5)).unwrap().1,
            Some((vec![2, 0, 1], f64::INFINITY))
        );
        assert_eq!(Checkpoint::stored_seed(&path).unwrap(), Some(1));
        for (other, cause) in [
            (identity(2, "a", 5), "its seed is 1, not 2"),
            (identity(1, "b", 5), "its problem differs"),
            (identity(1, "a", 6), "its ants is 5, not 6"),
            (Identity::new(1), "another command"),
            (identity(1, "a", 5).starting_from(&[3]), "another start"),
        ] {
            let message = open(other).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn any_damage_is_refused_and_left_alone() {
        let (_folder, path) = saved();
        let whole = std::fs::read(&path).unwrap();
        for place in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[place] ^= 4;
            for damaged in [&flipped, &whole[..place]] {
                std::fs::write(&path, damaged).unwrap();
                assert!(Checkpoint::open::<Payload>(&path, identity(1, "a", 5)).is_err());
                assert_eq!(std::fs::read(&path).unwrap(), damaged);
            }
        }
    }
}
