//! A seeded rule that keeps swapping items between a problem and a pool of spares.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Change, Label, Schedule};
use crate::problem::Error;

/// The most replacements that one rule may make in all.
const MAX_REPLACEMENTS: u64 = 200_000;

/// "Replace 5% of the cities every 50 iterations." The problem's size stays the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turnover {
    /// The share of the present items to replace each time; at least one item.
    pub fraction: f64,
    /// The number of iterations between replacements.
    pub every: u64,
    /// No replacement comes later than this iteration.
    pub until: u64,
    /// The share of the instance's items that start out absent, as spares.
    pub spare: f64,
    /// Chooses the items, the same on every platform.
    pub seed: u64,
}

impl Schedule {
    /// Adds a rule's changes for an instance of `size` items. Items that the schedule already
    /// removes or restores are left alone, so the two cannot conflict.
    pub fn add_turnover(&mut self, size: usize, rule: Turnover) -> Result<(), Error> {
        self.add_turnover_sparing(size, rule, &[])
    }

    /// The same, where the `spared` items, such as a path's ends, are left alone too.
    pub fn add_turnover_sparing(
        &mut self,
        size: usize,
        rule: Turnover,
        spared: &[Label],
    ) -> Result<(), Error> {
        let refuse = |cause: String| Err(Error::Turnover(cause));
        for (name, share) in [("fraction", rule.fraction), ("spare", rule.spare)] {
            if !(share > 0.0 && share <= 1.0) {
                return refuse(format!(
                    "{name} is {share}, but must be above 0 and at most 1; 5% is 0.05"
                ));
            }
        }
        if rule.every == 0 || rule.until < rule.every {
            return refuse("every must be at least 1, and until at least as large".into());
        }
        let mut present = self.untouched(size);
        present.retain(|label| !spared.contains(label));
        let spares = (rule.spare * present.len() as f64).round() as usize;
        let active = present.len() - spares;
        let count = ((rule.fraction * active as f64).round() as usize).max(1);
        if count > spares.min(active) {
            return refuse(format!(
                "cannot replace {count} of {active} items from {spares} spares"
            ));
        }
        let times = rule.until / rule.every;
        if times.saturating_mul(count as u64) > MAX_REPLACEMENTS {
            return refuse(format!(
                "{times} times {count} replacements is above the limit of {MAX_REPLACEMENTS}"
            ));
        }

        let random = &mut Xoshiro256PlusPlus::seed_from_u64(rule.seed);
        let mut draw = |labels: &mut Vec<Label>, count: usize| -> Vec<Label> {
            let one = |_| labels.swap_remove(random.random_range(0..labels.len() as u32) as usize);
            (0..count).map(one).collect()
        };
        let mut absent = draw(&mut present, spares);
        absent
            .iter()
            .for_each(|&label| self.push(0, Change::Remove(label)));
        for iteration in (1..=times).map(|time| time * rule.every) {
            let (leaving, coming) = (draw(&mut present, count), draw(&mut absent, count));
            for (leaving, coming) in leaving.into_iter().zip(coming) {
                self.push(iteration, Change::Remove(leaving));
                self.push(iteration, Change::Restore(coming));
                absent.push(leaving);
                present.push(coming);
            }
        }
        Ok(())
    }

    fn untouched(&self, size: usize) -> Vec<Label> {
        let touched = self
            .batches
            .values()
            .flatten()
            .filter_map(|change| match change {
                Change::Remove(label) | Change::Restore(label) => Some(*label),
                _ => None,
            });
        let touched: std::collections::HashSet<_> = touched.collect();
        (1..=size as Label)
            .filter(|label| !touched.contains(label))
            .collect()
    }
}
