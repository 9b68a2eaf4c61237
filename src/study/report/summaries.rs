//! The tables of medians and quartiles.

use std::collections::HashSet;

use super::data::{Entrant, Group, compared};
use super::table::{Cell, INFEASIBLE, Table, short};
use crate::study::measures::Measure;
use paco_opt::measure::Summary;

/// More algorithms than this do not fit beside each other.
const MOST_COLUMNS: usize = 20;
/// Medians that differ by no more than this share are equal but for rounding.
const ROUNDING: f64 = 1e-12;

pub(super) fn tables(groups: &[Group]) -> Vec<Table> {
    let mut measures = compared(groups);
    let medians = measures
        .iter()
        .filter_map(|&measure| medians(groups, measure));
    let mut tables: Vec<_> = medians.collect();
    if !measures.contains(&Measure::Cost) {
        measures.push(Measure::Cost);
    }
    tables.extend(measures.iter().map(|&measure| spread(groups, measure)));
    tables.extend([scales(groups), effort(groups), census(groups)]);
    tables
}

/// A median, marked if none on its problem is better by as much as the table shows.
fn median_cell(group: &Group, entrant: &Entrant, measure: Measure, best: Option<f64>) -> Cell {
    let is_level = |median: f64, best: f64| {
        short(median) == short(best) || (median - best).abs() <= ROUNDING * best.abs()
    };
    match (group.median(entrant, measure), best) {
        (Some(median), Some(best)) if may_be_best(entrant) && is_level(median, best) => {
            Cell::Best(median)
        }
        (median, _) => median.into(),
    }
}

/// To find nothing, however quickly, is not the best.
fn may_be_best(entrant: &Entrant) -> bool {
    2 * entrant.infeasible() < entrant.runs.len()
}

fn best_median(group: &Group, measure: Measure) -> Option<f64> {
    let mut ranked = (group.ranking(measure).into_iter()).map(|at| &group.entrants[at]);
    let best = group.median(ranked.find(|at| may_be_best(at))?, measure);
    best.filter(|best| best.is_finite())
}

/// Problems down, and algorithms across.
fn medians(groups: &[Group], measure: Measure) -> Option<Table> {
    let groups = groups
        .iter()
        .filter(|at| at.compared.contains(&measure) && at.has(measure));
    let entrants = groups.clone().flat_map(|group| &group.entrants);
    let (mut names, mut seen) = (Vec::from_iter(entrants.map(|at| &*at.name)), HashSet::new());
    names.retain(|&name| seen.insert(name));
    if names.len() > MOST_COLUMNS {
        return None;
    }
    let mut table = Table::new(
        &format!("median_{}", measure.name()),
        &format!("Median {}", measure.heading()),
        &format!("The best of each row is bold. {}", measure.note()),
        &[&["problem"], &names[..]].concat(),
    );
    for group in groups.clone() {
        let best = best_median(group, measure);
        let cell = |name: &&str| match group.entrants.iter().find(|at| at.name == *name) {
            Some(entrant) => median_cell(group, entrant, measure, best),
            None => Cell::Empty,
        };
        let label = std::iter::once(Cell::from(&*group.subject.label));
        table
            .rows
            .push(label.chain(names.iter().map(cell)).collect());
    }
    for name in names {
        let count = |group: &Group| {
            let entrant = group.entrants.iter().find(|at| at.name == name);
            entrant.map_or(0, Entrant::infeasible)
        };
        let counts: Vec<_> = groups.clone().map(count).collect();
        table.add_counts(&format!("infeasible runs of {name}"), &counts);
    }
    Some(table)
}

/// The first cells of an entrant's row.
pub(super) fn names(group: &Group, entrant: &Entrant) -> Vec<Cell> {
    vec![
        Cell::from(&*group.subject.label),
        Cell::from(&*entrant.name),
    ]
}

fn spread(groups: &[Group], measure: Measure) -> Table {
    let header = [
        "problem",
        "algorithm",
        "runs",
        "min",
        "q1",
        "median",
        "q3",
        "max",
        "mean",
    ];
    let title = format!("Quartiles of {}", measure.heading());
    let mut table = Table::new(&measure.name(), &title, measure.note(), &header);
    if measure == Measure::Gap {
        table.header.extend(["from".into(), "which is".into()]);
    }
    let mut infeasible = Vec::new();
    for group in groups {
        let best = best_median(group, measure);
        for entrant in &group.entrants {
            let sample = group.sample(entrant, measure);
            let Ok(Summary { quartiles, mean }) = Summary::of(&sample) else {
                continue;
            };
            let mut row = names(group, entrant);
            row.push(Cell::Number(sample.len() as f64));
            row.extend(quartiles.into_iter().chain([mean]).map(Cell::Number));
            row[5] = median_cell(group, entrant, measure, best);
            if measure == Measure::Gap {
                let kind = group.subject.optimum.map_or("best found", |_| "best known");
                row.extend([group.reference.into(), kind.into()]);
            }
            table.rows.push(row);
            infeasible.push(entrant.infeasible());
        }
    }
    table.add_counts(INFEASIBLE, &infeasible);
    table
}

/// What hypervolume and epsilon are measured by, in the user's units.
fn scales(groups: &[Group]) -> Table {
    let mut table = Table::new(
        "scales",
        "The scale of the fronts",
        "Each objective is scaled to be 0 at the ideal and 1 at the nadir. Where the plan gives \
         the reference point, the hypervolume is not scaled.",
        &[
            "problem",
            "objective",
            "ideal",
            "nadir",
            "reference",
            "which is",
        ],
    );
    for group in groups {
        let (subject, Some(yardstick)) = (group.subject, &group.yardstick) else {
            continue;
        };
        let (ideal, nadir): (Vec<_>, Vec<_>) = yardstick.scale.iter().copied().unzip();
        let columns = [&ideal, &nadir, &yardstick.reference].map(|at| subject.turned(at));
        let kind = (subject.reference.as_ref()).map_or("from the fronts", |_| "from the plan");
        for (axis, goal) in subject.goals.iter().enumerate().take(ideal.len()) {
            let mut row = vec![Cell::from(&*subject.label), Cell::from(&*goal.0)];
            row.extend(columns.iter().map(|column| Cell::Number(column[axis])));
            row.push(kind.into());
            table.rows.push(row);
        }
    }
    table
}

/// What each result cost: time, and for the engine cycles and parts of a chip.
fn effort(groups: &[Group]) -> Table {
    let usual = [
        Measure::Evaluations,
        Measure::Seconds,
        Measure::SecondsToBest,
    ];
    let mut measures = [
        &[Measure::Gap, Measure::Solutions][..],
        &usual,
        &Measure::ENGINE,
    ]
    .concat();
    measures.retain(|&measure| groups.iter().any(|group| group.has(measure)));
    let mut note = "Seconds are those of the machine that made each run.".to_owned();
    if measures.contains(&Measure::LogicCells) {
        note +=
            " The engine's are the simulator's, and its resources are estimated from the netlist.";
    }
    let headings = measures.iter().map(|measure| measure.heading());
    let header = Vec::from_iter(["problem", "algorithm"].into_iter().chain(headings));
    let mut table = Table::new("effort", "Median effort", &note, &header);
    let mut infeasible = Vec::new();
    for group in groups {
        for entrant in group.entrants.iter().filter(|at| !at.runs.is_empty()) {
            let mut row = names(group, entrant);
            row.extend(
                measures
                    .iter()
                    .map(|&at| Cell::from(group.median(entrant, at))),
            );
            table.rows.push(row);
            infeasible.push(entrant.infeasible());
        }
    }
    table.add_counts(INFEASIBLE, &infeasible);
    table
}

fn census(groups: &[Group]) -> Table {
    let mut table = Table::new(
        "watched",
        "Watched solutions",
        "A run keeps a solution if an ant builds it in the last tenth of the iterations.",
        &[
            "problem",
            "algorithm",
            "runs",
            "runs that find all",
            "runs that keep all",
        ],
    );
    let mut infeasible = Vec::new();
    let has_all = |counts: &[Vec<u32>]| {
        (0..counts[0].len()).all(|which| counts.iter().any(|counts| counts[which] > 0))
    };
    for group in groups {
        for entrant in &group.entrants {
            let all = entrant.runs.iter().map(|run| &run.finding.census[..]);
            let all: Vec<_> = all.filter(|census| !census.is_empty()).collect();
            if !all.is_empty() {
                let found = all.iter().filter(|census| has_all(census)).count();
                let kept = all
                    .iter()
                    .filter(|at| has_all(&at[at.len() * 9 / 10..]))
                    .count();
                let mut row = names(group, entrant);
                row.extend([all.len(), found, kept].map(|count| Cell::Number(count as f64)));
                table.rows.push(row);
                infeasible.push(entrant.infeasible());
            }
        }
    }
    table.add_counts(INFEASIBLE, &infeasible);
    table
}
