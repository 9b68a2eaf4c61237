//! Mean ranks over problems, with Friedman's test.

use std::collections::{HashMap, HashSet};

use super::data::{Entrant, Group, compared};
use super::table::{Cell, Table};
use crate::study::Error;
use crate::study::measures::Measure;
use paco_opt::measure::friedman;

/// A problem's algorithms in the plan's order, and for each a value that is less if it is better.
struct Block<'a> {
    label: &'a str,
    names: Vec<&'a str>,
    values: HashMap<&'a str, f64>,
}

/// Gaps rank as costs do, so problems with and without a best known cost rank together.
fn ranked_as(measure: Measure) -> Measure {
    match measure {
        Measure::Gap => Measure::Cost,
        other => other,
    }
}

fn block<'a>(group: &'a Group, measure: Measure) -> Block<'a> {
    let value = |entrant: &'a Entrant| {
        let has_only_failed = entrant.runs.is_empty() && !entrant.failures.is_empty();
        let median = (group.median(entrant, measure)).map(|median| median * group.sign(measure));
        let value = median.or(has_only_failed.then_some(f64::INFINITY))?;
        Some((&*entrant.name, value))
    };
    let values: Vec<_> = group.entrants.iter().filter_map(value).collect();
    Block {
        label: &group.subject.label,
        names: values.iter().map(|pair| pair.0).collect(),
        values: values.into_iter().collect(),
    }
}

pub(super) fn tables(groups: &[Group]) -> Result<[Table; 2], Error> {
    let mut ranks = Table::new(
        "mean_ranks",
        "Mean ranks over the problems",
        "On each problem the algorithms are ranked by their medians, from 1 for the best, and equal \
         ones share their ranks. One whose runs all failed is last. Each set of algorithms that a \
         problem has is a comparison, over all the problems that have that set.",
        &["comparison", "measure", "algorithm", "mean rank"],
    );
    let mut tests = Table::new(
        "friedman",
        "Do the algorithms differ over the problems?",
        "Friedman's test of those ranks, corrected for ties. Its p is by the chi-squared \
         approximation, which is rough with fewer than about ten problems.",
        &[
            "comparison",
            "measure",
            "algorithms",
            "problems",
            "chi-squared",
            "p",
            "which problems",
        ],
    );
    let mut seen = HashSet::new();
    for measure in compared(groups).into_iter().map(ranked_as) {
        let has_it = |group: &&Group| group.compared.iter().any(|&at| ranked_as(at) == measure);
        let blocks = Vec::from_iter(groups.iter().filter(has_it).map(|at| block(at, measure)));
        for Block { names, .. } in &blocks {
            if names.len() < 2 || !seen.insert((measure.name(), names.clone())) {
                continue;
            }
            let (labels, rows): (Vec<_>, Vec<Vec<_>>) = (blocks.iter())
                .filter_map(|block| {
                    let row = names.iter().map(|name| block.values.get(name).copied());
                    Some((block.label, row.collect::<Option<_>>()?))
                })
                .unzip();
            if rows.len() < 2 {
                continue;
            }
            let test = friedman(&rows)?;
            let start = [
                Cell::Number((tests.rows.len() + 1) as f64),
                measure.words().into(),
            ];
            let best = test
                .mean_ranks
                .iter()
                .copied()
                .fold(f64::INFINITY, f64::min);
            for (&name, &rank) in names.iter().zip(&test.mean_ranks) {
                let rank = if rank == best {
                    Cell::Best(rank)
                } else {
                    Cell::Number(rank)
                };
                ranks.rows.push([&start[..], &[name.into(), rank]].concat());
            }
            let numbers = [
                names.len() as f64,
                rows.len() as f64,
                test.chi_squared,
                test.p,
            ];
            let which = [Cell::Text(labels.join(", "))];
            (tests.rows).push([&start[..], &numbers.map(Cell::Number), &which].concat());
        }
    }
    Ok([ranks, tests])
}
