//! Where a plan's files are found, and how its mistakes are placed.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use toml::Spanned;

use crate::study::Error;
use paco_opt::format::Source;

/// What every part of a plan is read with.
pub(super) struct Context<'a> {
    pub source: &'a Source,
    pub folder: &'a Path,
    pub data: Option<&'a Path>,
    pub is_quick: bool,
    pub scale: f64,
    /// Whether a file was not found, with no data folder to look in.
    pub lacks_data: Cell<bool>,
}

impl Context<'_> {
    pub fn mistake<T>(&self, at: &Spanned<T>, cause: impl ToString) -> Error {
        let error = self.source.error_at_offset(at.span().start, cause);
        match self.lacks_data.get() {
            true => Error::NoData(error),
            false => error.into(),
        }
    }

    /// A path beside the plan, or else among the data.
    pub fn find(&self, name: &str) -> Result<PathBuf, String> {
        let folders = std::iter::once(self.folder).chain(self.data);
        let found = folders
            .map(|folder| folder.join(name))
            .find(|path| path.exists());
        found.ok_or_else(|| {
            self.lacks_data.set(self.data.is_none());
            let elsewhere = match self.data {
                Some(data) => format!(" or in {}", data.display()),
                None => String::new(),
            };
            format!(
                "there is no `{}` beside the plan{elsewhere}",
                name.escape_debug()
            )
        })
    }

    /// All of a list; in the quick form, its ends.
    pub fn cut<T>(&self, mut values: Vec<T>) -> Vec<T> {
        if self.is_quick && values.len() > 2 {
            values.drain(1..values.len() - 1);
        }
        values
    }
}
