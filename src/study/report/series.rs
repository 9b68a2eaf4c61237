//! Each run's convergence curve or front, in a file of CSV for each problem.

use super::data::{Entrant, Group, Run};
use paco_opt::format::{csv_text, guarded};
use paco_opt::run::Cost;

/// Their names in the study's folder, and their texts.
pub(super) fn files(groups: &[Group]) -> Vec<(String, String)> {
    let with_runs = groups.iter().filter(|group| group.runs().next().is_some());
    let file = |group: &Group| {
        let (kind, text) = match group.has_fronts() {
            true => ("fronts", fronts(group)),
            false => ("convergence", convergence(group)),
        };
        (format!("tables/{}_{kind}.csv", group.stem()), text)
    };
    with_runs.map(file).collect()
}

/// `paco indicator` reads these headings, and takes each run for a set.
fn fronts(group: &Group) -> String {
    let heading = |(name, is_maximised): &(String, bool)| {
        format!("{}:{name}", if *is_maximised { "max" } else { "min" })
    };
    let goals = group.subject.goals.iter().map(heading);
    let mut set = 0;
    csv(group, goals.chain(["set".into()]).collect(), |run| {
        set += 1;
        let row = |point: &Vec<f64>| {
            let values = group.subject.turned(point).into_iter().map(cell);
            values.chain([set.to_string()]).collect()
        };
        run.finding.front.iter().map(row).collect()
    })
}

/// A row for each improvement. The last row of a run is its end, with no cost if it is infeasible.
fn convergence(group: &Group) -> String {
    let headings = ["evaluations", "seconds", "cost"].map(String::from).into();
    csv(group, headings, |run| {
        let is_counted = run.finding.evaluations > 0;
        let row = |[evaluations, seconds]: [f64; 2], cost: Option<f64>| {
            let cells = [is_counted.then_some(evaluations), Some(seconds), cost];
            cells.map(|at| at.map(cell).unwrap_or_default()).into()
        };
        let end = row(run.length(), run.finding.cost.map(Cost::real));
        let improvements = run.history().iter();
        let rows = improvements.map(|at| row([at[0], at[1]], Some(at[2])));
        rows.chain([end]).collect()
    })
}

fn cell(number: f64) -> String {
    Cost::Real(number).to_string()
}

fn csv(
    group: &Group,
    headings: Vec<String>,
    mut rows: impl FnMut(&Run) -> Vec<Vec<String>>,
) -> String {
    let labelled = |(entrant, run): (&Entrant, &Run)| {
        let start = vec![guarded(&entrant.name), run.record.id.1.to_string()];
        (rows(run).into_iter()).map(move |row| [start.clone(), row].concat())
    };
    let runs = (group.entrants.iter()).flat_map(|at| at.runs.iter().map(move |run| (at, run)));
    let header = [vec!["algorithm".into(), "seed".into()], headings].concat();
    csv_text(std::iter::once(header).chain(runs.flat_map(labelled)))
}
