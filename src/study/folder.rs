//! A study's folder, and the three things that are done to one: running, merging and reporting.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::runner::Runner;
use super::store::Store;
use super::{Error, Plan, Schedule, Tally, report};

/// The folder of a study. Any number of processes may use it at once.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

/// How complete a whole study is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Standing {
    /// Runs with a result.
    pub finished: usize,
    /// Runs that failed when they were last tried.
    pub failed: usize,
    /// Runs that are still to make.
    pub missing: usize,
}

impl Folder {
    /// It is made when there is something to put in it.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// Makes the runs of `plan` that the folder lacks, and stores each as it ends. The folder's
    /// study is that plan from now on, but no earlier run is deleted.
    ///
    /// `observer` is called at the start and after each run.
    pub fn run(
        &self,
        plan: &Plan,
        schedule: &Schedule,
        observer: &(dyn Fn(&Tally) + Sync),
    ) -> Result<Tally, Error> {
        // One that a later version wrote is refused.
        Manifest::read_any(&self.0)?;
        let runner = Runner::new(plan, schedule, Store::open(&self.0)?)?;
        self.describe(&plan.manifest)?;
        runner.run(observer)
    }

    /// Copies the runs of other studies here, and adds them to this folder's study. Shards
    /// of one study join, and the results of different builds stand side by side.
    ///
    /// A `plan` sets the report's title and comparisons, in place of the first study's.
    pub fn merge(&self, others: &[PathBuf], plan: Option<&Plan>) -> Result<(), Error> {
        let mut own = Manifest::read_any(&self.0)?;
        let earlier = own.as_mut().and_then(|own| own.asked.take());
        let asked = plan.map(|plan| plan.manifest.analysis.clone()).or(earlier);
        let mut studies = match own {
            Some(own) if own.sources.is_empty() => vec![(self.way_to(&self.0), own)],
            own => own.unwrap_or_default().sources,
        };
        for other in others {
            let (folder, mut study) = (self.way_to(other), Manifest::read(other)?);
            if folder == self.way_to(&self.0) {
                continue;
            }
            study.sources.clear();
            match studies.iter_mut().find(|known| known.0 == folder) {
                Some(known) => known.1 = study,
                None => studies.push((folder, study)),
            }
        }
        let merged = Manifest::merge(studies, asked);
        let mut store = Store::open(&self.0)?;
        for other in others {
            for (id, record) in Store::open(other)?.records {
                if !store.has(id) && (record.result.is_ok() || !store.records.contains_key(&id)) {
                    store.add(record)?;
                }
            }
        }
        store.flush()?;
        self.describe(&merged)
    }

    /// Writes `results.csv`, `report.html`, `tables/` and `figures/` from the runs so far.
    pub fn report(&self) -> Result<Standing, Error> {
        // In turns, the last report of several processes is the most complete. A file system
        // without locks costs only that.
        let turn = File::create(self.0.join(".lock"));
        let _ = turn.as_ref().map(File::lock);
        report::write(&self.0, &Manifest::read(&self.0)?, &Store::open(&self.0)?)
    }

    /// A path from beside this folder, which stays true if both move.
    fn way_to(&self, other: &Path) -> String {
        let whole = |path: &Path| {
            (path.canonicalize().or_else(|_| std::path::absolute(path))).unwrap_or(path.into())
        };
        let (own, other) = (whole(&self.0), whole(other));
        let way = |(ups, base): (usize, &Path)| {
            let rest = other.strip_prefix(base).ok()?;
            Some(PathBuf::from_iter(std::iter::repeat_n("..", ups)).join(rest))
        };
        let way = own.ancestors().skip(1).enumerate().find_map(way);
        way.unwrap_or(other).display().to_string()
    }

    fn describe(&self, manifest: &Manifest) -> Result<(), Error> {
        fs::create_dir_all(&self.0).map_err(Error::writing(&self.0))?;
        manifest.write(&self.0)
    }
}
