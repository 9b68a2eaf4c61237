//! A run on the way to a new peak, which is cut short once it cannot match the best.

use serde::{Deserialize, Serialize};

use super::archive::{Archive, Peak};
use super::seeding::{Seed, Seeding};
use crate::search::function::cma::CmaRun;
use crate::search::function::{Points, Sample};

/// Iterations between two looks at whether it has strayed onto a known peak.
const CHECK_INTERVAL: u64 = 5;
/// Its iterations before SQP takes over, under an equality. An inequality slows it much less.
const HAND_OVER: u64 = 5;

#[derive(Serialize, Deserialize)]
pub(super) struct LocalRun {
    #[serde(rename = "climb")]
    pub run: CmaRun,
    seed: Seed,
    #[serde(rename = "source")]
    seeding: Seeding,
}

/// What follows an iteration.
pub(super) enum Verdict {
    GoOn,
    /// It has left the place that it was to look at.
    GiveUp,
    /// Its best point may be on the peak of this index.
    Check(usize, Sample),
    Top(Peak),
}

impl LocalRun {
    pub fn new(space: &Points, seed: Seed, seeding: Seeding, ants: usize) -> Box<Self> {
        let run = CmaRun::new(space, &seed.point, seed.width, ants * seed.crowd);
        Box::new(Self {
            run: if seeding == Seeding::Farthest {
                run.lenient()
            } else {
                run
            },
            seed,
            seeding,
        })
    }

    /// A run that `may_hand_over` ends early, for SQP to follow the constraints far faster.
    pub fn tell(
        &mut self,
        space: &Points,
        archive: &Archive,
        ants: &[Sample],
        may_hand_over: bool,
    ) -> Verdict {
        self.run.tell(space, ants);
        let run = &self.run;
        let Some(best) = run.best() else {
            return Verdict::GiveUp;
        };
        let (spread, gap, width) = (run.spread(space), archive.gap(best), run.width());
        let is_local = matches!(self.seeding, Seeding::Farthest | Seeding::BasinHop);
        if is_local && gap > 0.0 && width > 4.0 * self.seed.width {
            return Verdict::GiveUp;
        }
        let may_be_cut = self.seeding != Seeding::Polish;
        if may_be_cut && gap > 0.0 && spread > gap {
            self.seed.hints.reach = width;
        }
        let is_settled =
            run.is_done() || width < 1e-6 && spread <= archive.tolerance(best).max(1e-8 * gap);
        let allowed = match space.function().equalities() {
            0 => HAND_OVER * (6 + 2 * space.variables().len() as u64),
            _ => HAND_OVER,
        };
        let is_over = may_hand_over && run.generation() >= allowed;
        if is_settled || may_be_cut && (is_over || spread < 0.01 * gap) {
            let start = self.seed.sample.as_ref().filter(|start| start.beats(best));
            return Verdict::Top(Peak {
                top: start.unwrap_or(best).clone(),
                final_width: width,
                is_settled,
                isolation: 1.0,
                hints: self.seed.hints,
            });
        }
        // A run onto a lesser peak is soon cut short anyway.
        let rivals = run.generation().is_multiple_of(CHECK_INTERVAL);
        let rivals = rivals.then(|| archive.rank(best).min(archive.globals()));
        match rivals.and_then(|count| archive.nearest(space, &best.solution, count)) {
            Some((away, peak)) if away < 2.0 * width => Verdict::Check(peak, best.clone()),
            _ => Verdict::GoOn,
        }
    }
}
