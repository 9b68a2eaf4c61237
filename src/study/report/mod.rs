//! A study's results as files: a row for each run, tables, figures, and a page that holds them all.

mod album;
mod cautions;
mod data;
mod figures;
mod files;
mod fronts;
mod indicators;
mod page;
mod ranks;
mod results;
mod series;
mod significance;
mod success;
mod summaries;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;

use rayon::prelude::*;

use super::manifest::Manifest;
use super::store::Store;
use super::{Error, Standing};
use album::Figure;
use data::Group;
pub(super) use files::check_vacant;
use paco_opt::format;

/// With `force`, it also replaces tables and figures that no study wrote.
pub(super) fn write(
    folder: &Path,
    manifest: &Manifest,
    store: &Store,
    force: bool,
) -> Result<Standing, Error> {
    let save_results = |groups: &[Group]| {
        let (results, standing) = results::csv(groups);
        format::write_atomically(folder.join(files::RESULTS), results).map(|()| standing)
    };
    // The results come first, whatever becomes of their analysis. Fronts then add two columns.
    let mut groups = Group::all(manifest, store);
    let standing = save_results(&groups)?;
    groups.par_iter_mut().try_for_each(Group::analyse)?;
    if groups.iter().any(Group::has_fronts) {
        save_results(&groups)?;
    }
    let mut tables = summaries::tables(&groups);
    tables.push(success::table(&groups));
    tables.extend(ranks::tables(&groups)?);
    tables.extend(significance::tables(
        &groups,
        manifest.analysis.baseline.as_deref(),
    )?);
    tables.push(results::failures(&groups));
    tables.retain(|table| !table.rows.is_empty());
    let figures = groups.par_iter().map(figures::of);
    let figures: Vec<_> = figures.collect::<Result<_, _>>()?;

    let mut files = series::files(&groups);
    let series = Vec::from_iter(files.iter().map(|file| file.0.clone()));
    for table in &tables {
        files.push((format!("tables/{}.csv", table.name), table.csv()));
        files.push((format!("tables/{}.tex", table.name), table.latex()));
    }
    let file = |figure: &Figure| (format!("figures/{}.svg", figure.name), figure.svg.clone());
    files.extend(figures.iter().flatten().map(file));
    files::replace(folder, &files, force)?;
    let cautions = cautions::cautions(manifest, &groups, standing);
    let page = page::html_page(
        &manifest.analysis,
        standing.finished,
        &cautions,
        &tables,
        &series,
        &groups,
        &figures,
    );
    format::write_atomically(folder.join(files::PAGE), page)?;
    Ok(standing)
}
