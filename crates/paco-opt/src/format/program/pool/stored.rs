//! Values that were stored or left uncounted are trusted only once the program has repeated a few.

use super::{Call, Origin, key, lock};
use crate::format::program::Mismatch;
use crate::format::program::audit::{Audit, contrast, is_same};
use crate::problem::function::{Fatal, Values};

/// The most points of a result that are evaluated again.
const MOST_REPEATED: usize = 3;

impl Call<'_> {
    /// A stored point's values as a new copy has them; `None` after an interrupt.
    fn ask_afresh(&self, point: &[f64]) -> Result<Option<Result<Values, String>>, Fatal> {
        let must_stop = || self.must_stop();
        let mut audit = Audit::new(self.program, self.shape.width(), &must_stop);
        let now = audit.ask(&self.cells(point).join(" "))?;
        audit.end(false)?;
        Ok(now)
    }

    /// Fails unless the program gives a point what `store` holds for it, as `agrees` judges.
    pub(super) fn check_stored(
        &self,
        store: &str,
        (point, stored): (&[f64], &[f64]),
        agrees: impl Fn(&[f64]) -> bool,
    ) -> Result<(), Fatal> {
        let early = || format!("the run ended before the program had confirmed {store}");
        let now = self.ask_afresh(point)?.ok_or_else(early)?;
        if now.as_ref().is_ok_and(|now| agrees(now)) {
            lock(self.ledger).repeated.insert(key(point));
            return Ok(());
        }
        let cause = contrast(&self.cells(point).join(" "), stored, &now);
        let cause = format!("{store} does not hold this program's results: {cause}");
        Err(Mismatch::Changed(cause).into())
    }

    fn check_logged(&self, point: &[f64], values: &[f64]) -> Result<(), Fatal> {
        let path = self.program.log.as_ref().map(|log| log.0.display());
        let store = path.map(|path| path.to_string()).unwrap_or_default();
        self.check_stored(&store, (point, values), |now| is_same(now, values))
    }

    /// Takes in the log's rows, once the program has repeated the best, the first, and the last
    /// of each worker, which is where a run that was killed shows a shift.
    pub(super) fn admit_log(&self) -> Result<(), Fatal> {
        let rows = std::mem::take(&mut lock(self.ledger).unchecked);
        let judged = rows.iter().enumerate();
        let judged = judged.filter_map(|(at, row)| Some((at, self.shape.outcome(&row.1).ok()?)));
        let (failed, answered): (Vec<_>, Vec<_>) = judged.partition(|at| at.1.is_failed());
        // If every point failed, the program was broken, and may since have been mended.
        let Some(best) = answered.iter().min_by(|a, b| a.1.order(&b.1)) else {
            return Ok(());
        };
        let mut still_fails = true;
        if !self.program.is_noisy {
            let last = answered.iter().rev().take(self.program.workers.max(1));
            let mut chosen: Vec<_> = last.chain([best, &answered[0]]).map(|at| at.0).collect();
            chosen.sort_unstable();
            chosen.dedup();
            self.share(chosen, |at| self.check_logged(&rows[at].0, &rows[at].1))?;
            if let Some(&(at, _)) = failed.last()
                && let Some(Ok(now)) = self.ask_afresh(&rows[at].0)?
            {
                still_fails = self.shape.outcome(&now)?.is_failed();
            }
        }
        let mut ledger = lock(self.ledger);
        for (at, _) in answered.iter().chain(failed.iter().filter(|_| still_fails)) {
            let (point, values) = &rows[*at];
            (ledger.known.entry(key(point))).or_insert((values.clone(), Origin::Log));
        }
        ledger.uncounted.insert(Origin::Log);
        ledger.has_answered = true;
        Ok(())
    }

    /// Evaluates a few points of a result again, if no count of lines vouches for them.
    pub(super) fn repeat_uncounted(&self, reported: &[&[f64]]) -> Result<(), Fatal> {
        let ledger = lock(self.ledger);
        let doubtful = reported.iter().filter_map(|&point| {
            let (values, origin) = ledger.known.get(&key(point))?;
            let is_sure = !ledger.uncounted.contains(origin)
                || ledger.repeated.contains(&key(point))
                || self.shape.outcome(values).ok()?.is_failed();
            (!is_sure).then(|| (point, values.clone(), *origin))
        });
        let doubtful = doubtful.take(MOST_REPEATED).collect();
        drop(ledger);
        self.share(doubtful, |(point, values, origin)| {
            if origin == Origin::Log {
                let checked = self.check_logged(point, &values);
                // An interrupt must not cost the result.
                return checked.or_else(|cause| match cause.is::<Mismatch>() {
                    true => Err(cause),
                    false => Ok(()),
                });
            }
            let must_stop = || self.must_stop();
            let mut audit = Audit::new(self.program, self.shape.width(), &must_stop);
            audit.repeat(&self.cells(point).join(" "), &values)?;
            Ok(audit.end(false).map(drop)?)
        })
    }
}
