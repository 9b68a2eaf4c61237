//! A report's files: which are there from the last report, and which are the user's own.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use super::{page, results};
use crate::study::{Error, manifest};
use paco_opt::format::{self, Draft};

pub(super) const RESULTS: &str = "results.csv";
pub(super) const PAGE: &str = "report.html";
/// Lists the tables and figures of the last report, so that the next one touches no other file.
const INVENTORY: &str = ".report";
const FOLDERS: [&str; 2] = ["tables", "figures"];
/// A file shows within this many bytes whether a study wrote it.
const START: u64 = 1 << 20;

/// Refuses a folder in which a study would take the place of files that no study wrote.
pub(in crate::study) fn check_vacant(folder: &Path) -> Result<(), Error> {
    let check = |name: &str, is_ours: fn(&str) -> bool| match start(&folder.join(name)) {
        Some(start) if !is_ours(&start) => Err(Error::Occupied(folder.join(name))),
        _ => Ok(()),
    };
    check(RESULTS, results::is_ours)?;
    check(PAGE, page::is_ours)?;
    for path in FOLDERS.map(|name| folder.join(name)) {
        let is_filled = fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_some());
        // A study writes its manifest first, so one that starts at this moment is not mistaken.
        if path.is_file() || is_filled && !folder.join(manifest::FILE).exists() {
            return Err(Error::Occupied(path));
        }
    }
    Ok(())
}

/// The start of an ordinary file that holds something.
fn start(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    let file = path.is_file().then(|| File::open(path).ok())??;
    file.take(START).read_to_end(&mut bytes).ok()?;
    (!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into())
}

/// Writes these tables and figures in place of the last report's.
pub(super) fn replace(folder: &Path, files: &[(String, String)], force: bool) -> Result<(), Error> {
    let inventory = fs::read_to_string(folder.join(INVENTORY)).unwrap_or_default();
    let earlier: HashSet<_> = inventory.lines().collect();
    let names: Vec<_> = files.iter().map(|file| &*file.0).collect();
    // A copy of a folder may lack the hidden inventory, but its page names the files too.
    let page = fs::read_to_string(folder.join(PAGE)).unwrap_or_default();
    let is_foreign = |name: &&&str| {
        let stem = name.rsplit_once('.').map_or(**name, |parts| parts.0);
        !earlier.contains(**name)
            && folder.join(name).exists()
            && !page.contains(&format!("<code>{stem}."))
    };
    if let Some(name) = names.iter().find(is_foreign).filter(|_| !force) {
        return Err(Error::Occupied(folder.join(name)));
    }
    let stale = &earlier - &HashSet::from_iter(names.clone());
    for inner in FOLDERS {
        let path = folder.join(inner);
        let entries = fs::create_dir_all(&path).and_then(|()| fs::read_dir(&path));
        for entry in entries.map_err(Error::writing(&path))?.flatten() {
            if stale.contains(&*format!("{inner}/{}", entry.file_name().display())) {
                fs::remove_file(entry.path()).map_err(Error::writing(&entry.path()))?;
            }
        }
    }
    format::write_atomically(folder.join(INVENTORY), names.join("\n"))?;
    // They are many, and can be made again, so nothing waits for the disk.
    files.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        let write = |mut draft: Draft| {
            draft
                .write_all(text.as_bytes())
                .and_then(|()| draft.commit())
        };
        (Draft::create(&path).and_then(write)).map_err(Error::writing(&path))
    })
}
