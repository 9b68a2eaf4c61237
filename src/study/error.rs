//! Why a study cannot go on.

use std::io;
use std::path::{Path, PathBuf};

use paco_opt::{format, measure, plot};

/// Why a study cannot go on. A run that fails is no such reason.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A plan has a mistake, or a file could not be read or written.
    #[error(transparent)]
    File(#[from] format::Error),
    /// A plan names a file that is not beside it, and no data folder was given.
    #[error(transparent)]
    NoData(format::Error),
    /// A folder holds no study, or one that this version cannot read.
    #[error("{}: {cause}", path.display())]
    Folder {
        /// The folder, or a file in it.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A study would write over files that no study wrote. [`Folder::force`](super::Folder::force) lets it.
    #[error("{} is in the way, and no study wrote it", .0.display())]
    Occupied(PathBuf),
    /// An outside program does not repeat a stored result.
    #[error(
        "{run}: {cause}\nfor a changed program, name a new folder; if its answers vary by themselves, give its problem noisy = true"
    )]
    Program {
        /// The stored run.
        run: String,
        /// What differs.
        cause: String,
    },
    /// A figure could not be drawn.
    #[error(transparent)]
    Plot(#[from] plot::Error),
    /// A statistic is undefined.
    #[error(transparent)]
    Measure(#[from] measure::Error),
}

impl Error {
    pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| {
            let path = path.into();
            format::Error::Read { path, cause }.into()
        }
    }

    pub(super) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| {
            let path = path.into();
            format::Error::Write { path, cause }.into()
        }
    }

    pub(super) fn folder(path: &Path, cause: impl ToString) -> Self {
        Self::Folder {
            path: path.into(),
            cause: cause.to_string(),
        }
    }
}
