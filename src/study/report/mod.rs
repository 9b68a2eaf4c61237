//! A study's results as files: a row for each run, tables, figures, and a page that holds them all.

mod cautions;
mod data;
mod figures;
mod fronts;
mod page;
mod results;
mod significance;
mod summaries;
mod table;

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use rayon::prelude::*;

use super::manifest::Manifest;
use super::store::Store;
use super::{Error, Standing};
use crate::format::{self, Draft};
use data::Group;

/// Lists the tables and figures of the last report, so that the next one removes no other file.
const INVENTORY: &str = ".report";
const FOLDERS: [&str; 2] = ["tables", "figures"];

/// A figure, with its file's name and what it shows.
struct Figure {
    name: String,
    note: String,
    svg: String,
}

pub(super) fn write(folder: &Path, manifest: &Manifest, store: &Store) -> Result<Standing, Error> {
    let groups = Group::all(manifest, store)?;
    let (results, standing) = results::csv(&groups);
    format::write_atomically(folder.join("results.csv"), results)?;
    let mut tables = summaries::tables(&groups);
    tables.extend(significance::tables(
        &groups,
        manifest.analysis.baseline.as_deref(),
    )?);
    tables.push(results::failures(&groups));
    tables.retain(|table| !table.rows.is_empty());
    let figures = groups.par_iter().map(figures::of);
    let figures: Vec<_> = figures.collect::<Result<_, _>>()?;

    let mut files = Vec::new();
    for table in &tables {
        files.push((format!("tables/{}.csv", table.name), table.csv()));
        files.push((format!("tables/{}.tex", table.name), table.latex()));
    }
    let file = |figure: &Figure| (format!("figures/{}.svg", figure.name), figure.svg.clone());
    files.extend(figures.iter().flatten().map(file));
    replace(folder, &files)?;
    let cautions = cautions::cautions(manifest, &groups, standing);
    let page = page::html_page(
        &manifest.analysis,
        standing.finished,
        &cautions,
        &tables,
        &groups,
        &figures,
    );
    format::write_atomically(folder.join("report.html"), page)?;
    Ok(standing)
}

/// Writes these files in place of the last report's.
fn replace(folder: &Path, files: &[(String, String)]) -> Result<(), Error> {
    let earlier = fs::read_to_string(folder.join(INVENTORY)).unwrap_or_default();
    let names: Vec<_> = files.iter().map(|file| &*file.0).collect();
    let stale = &HashSet::from_iter(earlier.lines()) - &HashSet::<_>::from_iter(names.clone());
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
