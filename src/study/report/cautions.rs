//! What a reader must know before trusting a report's figures.

use super::data::{Group, Run};
use super::significance::lacks_seeds;
use super::table::short;
use crate::study::Standing;
use crate::study::manifest::Manifest;
use crate::study::measures::Measure;

/// A gap this far below 0, in per cent, is more than a rounded best known cost explains.
const ROUNDING: f64 = -1e-4;
/// A run may take this many times its budget of seconds, and one more, without a caution.
const OVERRUN: f64 = 1.1;

/// A sentence for each.
pub(super) fn cautions(manifest: &Manifest, groups: &[Group], standing: Standing) -> Vec<String> {
    let Standing {
        failed, missing, ..
    } = standing;
    let mut all = Vec::new();
    if failed + missing > 0 {
        all.push(format!(
            "The study is not complete: {missing} runs are missing, and {failed} failed."
        ));
    }
    if let Some(case) = manifest.cases.iter().find(|case| case.scale != 1.0) {
        all.push(format!("Runs had {} times the plan's budget.", case.scale));
    }
    for measure in &manifest.analysis.compare {
        if !groups.iter().any(|group| group.has(*measure)) {
            all.push(format!(
                "The plan compares {}, which no run has.",
                measure.words()
            ));
        }
    }
    for group in groups {
        let mut count = |what: &str, is_one: &dyn Fn(&Run) -> bool| {
            let (count, label) = (
                group.runs().filter(|run| is_one(run)).count(),
                &group.subject.label,
            );
            all.extend((count > 0).then(|| format!("On {label}, {count} of the runs {what}.")));
        };
        count("found nothing feasible", &|run| !run.is_feasible());
        count("were of an engine too large for its board", &|run| {
            run.finding.measure(Measure::Fits) == Some(0.0)
        });
        count(
            "have a front that lies wholly beyond the reference point",
            &|run| run.is_feasible() && group.value(run, Measure::Hypervolume) == Some(0.0),
        );
        count("had points that could not be computed", &|run| {
            run.finding.measure(Measure::FailedPoints).is_some()
        });
        count(
            "beat the best known cost, which may be that of another problem",
            &|run| (group.value(run, Measure::Gap)).is_some_and(|gap| gap < ROUNDING),
        );
        for entrant in &group.entrants {
            let allowed = (entrant.case.limit("seconds")).map(|most| most * OVERRUN + 1.0);
            let is_late = |run: &&Run| allowed.is_some_and(|most| run.finding.seconds > most);
            if let late @ 1.. = entrant.runs.iter().filter(is_late).count() {
                let (label, name) = (&group.subject.label, &entrant.name);
                all.push(format!(
                    "On {label}, {late} of the runs of {name} took longer than their budget."
                ));
            }
        }
        if let Some(error) = group.yardstick.as_ref().and_then(|at| at.standard_error) {
            all.push(format!(
                "On {}, hypervolumes are estimated by sampling, with standard errors up to {}.",
                group.subject.label,
                short(error)
            ));
        }
    }
    let baseline = manifest.analysis.baseline.as_deref();
    let blind = groups.iter().filter(|group| lacks_seeds(group, baseline));
    let blind: Vec<_> = blind.map(|group| &*group.subject.label).collect();
    if !blind.is_empty() {
        all.push(format!(
            "On {}, the seeds are too few for the number of pairs: the tests can miss even the \
             largest difference.",
            blind.join(", ")
        ));
    }
    all
}
