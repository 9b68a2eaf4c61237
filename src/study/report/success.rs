//! Rates of success and feasibility, and the expected running time (ERT).

use super::data::{Entrant, Group};
use super::summaries::names;
use super::table::{Cell, Table};

pub(super) fn table(groups: &[Group]) -> Table {
    let mut table = Table::new(
        "success",
        "Success and expected running time",
        "A run succeeds if it reaches the target. The rates are of all runs, those that failed \
         included. The expected running time (ERT) is the work of the finished runs, each until it \
         reached the target or ended, over the number of successes.",
        &[
            "problem",
            "algorithm",
            "runs",
            "feasible (%)",
            "successful (%)",
            "ERT (evaluations)",
            "ERT (seconds)",
            "target",
            "which is",
        ],
    );
    let (mut infeasible, mut failed) = (Vec::new(), Vec::new());
    for group in groups {
        let worst = || Some((group.worst_median(&group.entrants)?, "worst median"));
        let target = (group.success().or_else(worst)).filter(|_| !group.has_fronts());
        for entrant in &group.entrants {
            let runs = entrant.runs.len() + entrant.failures.len();
            if runs == 0 {
                continue;
            }
            let rate = |count: usize| Cell::Number(100.0 * count as f64 / runs as f64);
            let mut row = names(group, entrant);
            let feasible = entrant.runs.len() - entrant.infeasible();
            row.extend([Cell::Number(runs as f64), rate(feasible)]);
            if let Some((target, kind)) = target {
                let (successes, times) = running_times(group, entrant, target);
                row.push(rate(successes));
                row.extend(times.map(Cell::from));
                row.extend([Cell::Number(target), kind.into()]);
            }
            row.resize(table.header.len(), Cell::Empty);
            table.rows.push(row);
            infeasible.push(entrant.infeasible());
            failed.push(entrant.failures.len());
        }
    }
    table.add_counts("infeasible", &infeasible);
    table.add_counts("failed", &failed);
    table
}

/// The successes, and the ERT in evaluations and in seconds.
fn running_times(group: &Group, entrant: &Entrant, target: f64) -> (usize, [Option<f64>; 2]) {
    let (mut successes, mut work) = (0, [0.0; 2]);
    for run in &entrant.runs {
        let time = group.time_to(run, target);
        successes += usize::from(time.is_some());
        let time = time.unwrap_or(run.length());
        work = [work[0] + time[0], work[1] + time[1]];
    }
    let expected = |column: usize| match successes {
        _ if !entrant.is_timed(column) => None,
        0 => Some(f64::INFINITY),
        _ => Some(work[column] / successes as f64),
    };
    (successes, [0, 1].map(expected))
}
