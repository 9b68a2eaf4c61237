//! The sections of a TSPLIB file that list edges: a sparse graph's, forbidden ones and fixed ones.

use super::document::Document;
use crate::format::Error;
use crate::format::source::{Source, words};
use crate::problem::Tsp;

type Edges = Vec<(u32, u32)>;
/// The number of a file's first city, and how many it has.
type Numbers = (i64, usize);

/// A city's number in the file, as an index from 0.
pub(super) fn city(source: &Source, word: &str, (first, size): Numbers) -> Result<u32, Error> {
    source.index((source.integer(word)?, source.offset(word)), first, size)
}

pub(super) fn read(document: &Document, mut tsp: Tsp, first: i64) -> Result<Tsp, Error> {
    let (source, range) = (document.source, (first, tsp.size()));
    if let Some(section) = document.get("EDGE_DATA_SECTION") {
        let formats = [("EDGE_LIST", false), ("ADJ_LIST", true)];
        let mut edges = match document.choice("EDGE_DATA_FORMAT", formats)? {
            Some(true) => adjacency_lists(source, section, range)?,
            Some(false) | None => edge_list(source, section, range)?,
        };
        edges.retain(|(from, to)| from != to);
        tsp = tsp
            .with_only_edges(&edges)
            .map_err(|cause| source.error_at(section, cause))?;
    }
    if let Some(section) = document.get("FORBIDDEN_EDGES_SECTION") {
        let edges = edge_list(source, section, range)?;
        tsp = tsp
            .with_forbidden_edges(&edges)
            .map_err(|cause| source.error_at(section, cause))?;
    }
    if let Some(section) = document.get("FIXED_EDGES_SECTION") {
        let edges = edge_list(source, section, range)?;
        tsp = tsp
            .with_fixed_edges(&edges)
            .map_err(|cause| source.error_at(section, cause))?;
    }
    Ok(tsp)
}

/// Pairs of cities, ended by -1.
fn edge_list(source: &Source, section: &str, range: Numbers) -> Result<Edges, Error> {
    let mut numbers = words(section);
    let mut edges = Vec::new();
    while let Some(from) = numbers.next().filter(|&word| word != "-1") {
        let to = numbers.next().filter(|&word| word != "-1");
        let to = to.ok_or_else(|| source.error_at(from, "this edge has only one end"))?;
        edges.push((city(source, from, range)?, city(source, to, range)?));
    }
    match numbers.find(|&word| word != "-1") {
        Some(word) => Err(source.error_at(word, "a -1 has already ended this list of edges")),
        None => Ok(edges),
    }
}

/// Lists of a city and its neighbours, each ended by -1.
fn adjacency_lists(source: &Source, section: &str, range: Numbers) -> Result<Edges, Error> {
    let mut edges = Vec::new();
    let mut from = None;
    for word in words(section) {
        match from {
            _ if word == "-1" => from = None,
            None => from = Some(city(source, word, range)?),
            Some(from) => edges.push((from, city(source, word, range)?)),
        }
    }
    Ok(edges)
}
