//! A climb on the way to a new peak, which is cut short once it cannot match the best.

use serde::{Deserialize, Serialize};

use super::archive::{Archive, Peak};
use super::source::{Seed, Source};
use crate::search::function::climb::Climb;
use crate::search::function::{Points, Sample};

/// Iterations between two looks at whether it has strayed onto a known peak.
const CHECK_INTERVAL: u64 = 5;

#[derive(Serialize, Deserialize)]
pub(super) struct Ascent {
    pub climb: Climb,
    seed: Seed,
    source: Source,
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

impl Ascent {
    pub fn new(space: &Points, seed: Seed, source: Source, ants: usize) -> Box<Self> {
        let climb = Climb::new(space, &seed.point, seed.width, ants * seed.crowd);
        Box::new(Self {
            climb: if source == Source::Roam {
                climb.lenient()
            } else {
                climb
            },
            seed,
            source,
        })
    }

    pub fn tell(&mut self, space: &Points, archive: &Archive, ants: &[Sample]) -> Verdict {
        self.climb.tell(space, ants);
        let climb = &self.climb;
        let Some(best) = climb.best() else {
            return Verdict::GiveUp;
        };
        let (spread, gap, width) = (climb.spread(space), archive.gap(best), climb.width());
        let is_local = matches!(self.source, Source::Roam | Source::Hop);
        if is_local && gap > 0.0 && width > 4.0 * self.seed.width {
            return Verdict::GiveUp;
        }
        let may_be_cut = self.source != Source::Polish;
        if may_be_cut && gap > 0.0 && spread > gap {
            self.seed.lore.reach = width;
        }
        let is_settled =
            climb.is_done() || width < 1e-6 && spread <= archive.tolerance(best).max(1e-8 * gap);
        if is_settled || may_be_cut && spread < 0.01 * gap {
            let start = self.seed.sample.as_ref().filter(|start| start.beats(best));
            return Verdict::Top(Peak {
                top: start.unwrap_or(best).clone(),
                blur: width,
                is_settled,
                isolation: 1.0,
                lore: self.seed.lore,
            });
        }
        // A climb onto a lesser peak is soon cut short anyway.
        let rivals = climb.age().is_multiple_of(CHECK_INTERVAL);
        let rivals = rivals.then(|| archive.rank(best).min(archive.globals()));
        match rivals.and_then(|count| archive.nearest(space, &best.solution, count)) {
            Some((away, peak)) if away < 2.0 * width => Verdict::Check(peak, best.clone()),
            _ => Verdict::GoOn,
        }
    }
}
