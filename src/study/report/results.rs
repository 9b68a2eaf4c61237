//! `results.csv`, with a row for each run, and the table of failures.

use super::data::{Entrant, Group, Run};
use super::summaries::names;
use super::table::{Cell, Table};
use crate::study::Standing;
use crate::study::measures::Measure;
use paco_opt::format::{csv_text, guarded};
use paco_opt::run::Cost;

const FIRST: [&str; 10] = [
    "problem",
    "algorithm",
    "parameters",
    "seed",
    "cost",
    "evaluations",
    "seconds",
    "seconds_to_best",
    "iterations",
    "stop",
];
const LAST: [&str; 6] = [
    "solution",
    "budget",
    "all_parameters",
    "version",
    "build",
    "feasible",
];
/// Each has a column if any run has it.
const OPTIONAL: [Measure; 7] = [
    Measure::Gap,
    Measure::Hypervolume,
    Measure::Epsilon,
    Measure::IgdPlus,
    Measure::MaxPeakRatio,
    Measure::Solutions,
    Measure::FailedPoints,
];

/// Whether a file that begins with these bytes is one that [`csv`] made.
pub(super) fn is_ours(start: &str) -> bool {
    start.starts_with(&FIRST.join(","))
}

/// The finished runs, in the plan's order.
pub(super) fn csv(groups: &[Group]) -> (String, Standing) {
    // A gap to the study's best would change a run's row when others are added.
    let is_own =
        |group: &Group, measure| measure != Measure::Gap || group.subject.optimum.is_some();
    let mut measures = [&OPTIONAL[..], &Measure::ENGINE].concat();
    measures.retain(|&at| {
        groups
            .iter()
            .any(|group| is_own(group, at) && group.has(at))
    });
    let row = |group: &Group, entrant: &Entrant, run: &Run| {
        let finding = run.finding;
        let number = |number: Option<f64>| {
            let number = number.filter(|number| number.is_finite());
            number.map_or(String::new(), |number| Cost::Real(number).to_string())
        };
        let mut row = vec![
            guarded(&group.subject.label),
            guarded(&entrant.case.algorithm),
            guarded(&entrant.case.parameters()),
            run.record.id.1.to_string(),
            finding.cost.map_or(String::new(), |cost| cost.to_string()),
            number(group.value(run, Measure::Evaluations)),
            number(Some(finding.seconds)),
            number(finding.seconds_to_best),
            finding.iterations.to_string(),
            finding
                .stop
                .map_or("returned".into(), |stop| stop.to_string()),
        ];
        let own = |&measure: &Measure| group.value(run, measure).filter(|_| is_own(group, measure));
        row.extend(measures.iter().map(own).map(number));
        let solution = Vec::from_iter(finding.solution.iter().map(Cost::to_string));
        row.extend([
            format!("[{}]", solution.join(", ")),
            guarded(&entrant.case.budget),
            guarded(&finding.parameters),
            guarded(&run.record.version),
            format!("#{:016x}", run.record.build),
            run.is_feasible().to_string(),
        ]);
        row
    };
    let entrants =
        (groups.iter()).flat_map(|group| group.entrants.iter().map(move |at| (group, at)));
    let mut standing = Standing::default();
    for (_, entrant) in entrants.clone() {
        let (finished, failed) = (entrant.runs.len(), entrant.failures.len());
        standing.finished += finished;
        standing.failed += failed;
        standing.missing += entrant.case.seeds.len() - finished - failed;
    }
    let names = measures.iter().map(|measure| measure.name());
    let header = FIRST.map(String::from).into_iter().chain(names);
    let header = header.chain(LAST.map(String::from)).collect();
    let rows = entrants.flat_map(|(group, at)| at.runs.iter().map(move |run| row(group, at, run)));
    (csv_text(std::iter::once(header).chain(rows)), standing)
}

pub(super) fn failures(groups: &[Group]) -> Table {
    let note = "They count against the rates of success and feasibility, and in no median. \
                Running the plan again tries them again.";
    let header = ["problem", "algorithm", "seed", "cause"];
    let mut table = Table::new("failures", "Runs that failed", note, &header);
    for group in groups {
        for entrant in &group.entrants {
            for (record, cause) in &entrant.failures {
                let mut row = names(group, entrant);
                row.extend([&*record.id.1.to_string(), cause].map(Cell::from));
                table.rows.push(row);
            }
        }
    }
    table
}
