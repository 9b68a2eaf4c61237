//! A log that the search would not replay, as it was written by an earlier release or with other
//! parameters. Its evaluations may have been dear, so the search starts from them.

use std::collections::HashMap;

use super::FunctionTask;
use crate::job::solve::Settings;
use crate::problem::function::Values;
use crate::search::function::{Points, Sample};
use crate::search::{Error, Search};

/// The search starts from this many of the best, and from all that no other beats.
const BEST: usize = 10;

type Evaluation = (Vec<f64>, Values);

impl FunctionTask {
    /// Gives a new search the log's evaluations unless it would replay them, and says whether.
    pub(super) fn adopt_log(
        &self,
        search: &mut Search<Points>,
        settings: &Settings,
    ) -> Result<bool, Error> {
        let must_stop = settings.stop_after(0.0);
        let logged = self.function.evaluator().map(|at| at.logged(&must_stop));
        let logged = logged
            .transpose()
            .map_err(Error::Objective)?
            .unwrap_or_default();
        if logged.is_empty() || self.replays(&logged, settings)? {
            return Ok(false);
        }
        let function = search.space().function();
        let sample = |(solution, values): Evaluation| {
            function.check(&solution).ok()?;
            let score = function.outcome(&values).ok()?;
            Some(Sample { solution, score })
        };
        let mut samples: Vec<_> = logged.into_iter().filter_map(sample).collect();
        search.count(&samples);
        samples.sort_by(|a, b| a.score.order(&b.score));
        let mut chosen = crate::search::front::front(&samples);
        chosen.extend(samples.iter().take(BEST).skip(chosen.len()));
        search.inject(&Vec::from_iter(chosen.into_iter().cloned()));
        Ok(!samples.is_empty())
    }

    /// Whether a trial of the search, which evaluates nothing, comes to the log's last point.
    fn replays(&self, logged: &[Evaluation], settings: &Settings) -> Result<bool, Error> {
        let key = |point: &[f64]| Vec::from_iter(point.iter().map(|x| (x + 0.0).to_bits()));
        let known: HashMap<_, _> = logged.iter().map(|row| (key(&row.0), &row.1)).collect();
        let (.., mut trial) = self.search(settings, &mut settings.parameters())?;
        let (function, last) = (
            trial.space().function().clone(),
            &logged[logged.len() - 1].0,
        );
        let sample = |point: &Vec<f64>| {
            let score = function.outcome(known.get(&key(point))?).ok()?;
            let solution = point.clone();
            Some(Sample { solution, score })
        };
        let mut asked = self.start.clone();
        // A search among few integers may ask for known points without end.
        for turn in 0..100 * logged.len() + 1000 {
            if asked.contains(last) {
                return Ok(true);
            }
            let Some(samples) = asked.iter().map(sample).collect::<Option<Vec<_>>>() else {
                break;
            };
            match turn {
                0 if samples.is_empty() => {}
                0 => {
                    trial.count(&samples);
                    trial.inject(&samples);
                }
                _ => trial.tell(samples.into_iter().map(|sample| sample.score).collect())?,
            }
            asked = trial.ask().into();
        }
        Ok(false)
    }
}
