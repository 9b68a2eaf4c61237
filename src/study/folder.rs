//! A study's folder, and the three things that are done to one: running, merging and reporting.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::manifest::{Manifest, Subject};
use super::runner::Runner;
use super::store::{Standing, Store};
use super::{Error, RunOptions, StudyPlan, Tally, report};

/// The folder of a study. Any number of processes may use it at once.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    force: bool,
}

impl Folder {
    /// It is made when there is something to put in it.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            force: false,
        }
    }

    /// Sets whether the study's files may replace others of their names that no study wrote.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Makes the runs of `plan` that the folder lacks, and stores each as it ends. The folder's
    /// study is that plan from now on, but no earlier run is deleted.
    ///
    /// `observer` is called at the start and after each run.
    pub fn run(
        &self,
        plan: &StudyPlan,
        options: &RunOptions,
        observer: &(dyn Fn(&Tally) + Sync),
    ) -> Result<Tally, Error> {
        self.claim()?;
        let runner = Runner::new(plan, options, Store::open(&self.path)?)?;
        self.describe(&plan.manifest)?;
        runner.run(observer)
    }

    /// Copies the runs of other studies here, and adds them to this folder's study. Shards
    /// of one study join, and the results of different builds stand side by side.
    ///
    /// A `plan` sets the report's title, comparisons and reference points, in place of the first study's.
    pub fn merge(&self, others: &[PathBuf], plan: Option<&StudyPlan>) -> Result<(), Error> {
        let mut own = self.claim()?;
        let earlier = own.as_mut().and_then(|own| own.asked.take());
        let asked = plan.map(|plan| plan.manifest.analysis.clone()).or(earlier);
        let mut studies = match own {
            Some(own) if own.sources.is_empty() => vec![(self.way_to(&self.path), own)],
            own => own.unwrap_or_default().sources,
        };
        for other in others {
            let (folder, mut study) = (self.way_to(other), Manifest::read(other)?);
            if folder == self.way_to(&self.path) {
                continue;
            }
            study.sources.clear();
            match studies.iter_mut().find(|known| known.0 == folder) {
                Some(known) => known.1 = study,
                None => studies.push((folder, study)),
            }
        }
        let subjects = studies.iter_mut().flat_map(|study| &mut study.1.problems);
        for subject in subjects {
            let mut planned = plan.iter().flat_map(|plan| &plan.manifest.problems);
            let is_same = |at: &&Subject| {
                (at.fingerprint, &at.label) == (subject.fingerprint, &subject.label)
            };
            if let Some(planned) = planned.find(is_same) {
                subject.reference.clone_from(&planned.reference);
                subject.reference_set.clone_from(&planned.reference_set);
            }
        }
        let merged = Manifest::merge(studies, asked);
        let mut store = Store::open(&self.path)?;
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
        let turn = File::create(self.path.join(".lock"));
        let _ = turn.as_ref().map(File::lock);
        if !self.force {
            report::check_vacant(&self.path)?;
        }
        let (manifest, store) = (Manifest::read(&self.path)?, Store::open(&self.path)?);
        report::write(&self.path, &manifest, &store, self.force)
    }

    /// The study that is here already. Refuses the user's own files, and a later version's study.
    fn claim(&self) -> Result<Option<Manifest>, Error> {
        match Manifest::read_any(&self.path) {
            Err(Error::Occupied(_)) if self.force => Ok(None),
            Ok(own) if !self.force => report::check_vacant(&self.path).map(|()| own),
            other => other,
        }
    }

    /// A path from beside this folder, which stays true if both move.
    fn way_to(&self, other: &Path) -> String {
        let whole = |path: &Path| {
            (path.canonicalize().or_else(|_| std::path::absolute(path))).unwrap_or(path.into())
        };
        let (own, other) = (whole(&self.path), whole(other));
        let way = |(ups, base): (usize, &Path)| {
            let rest = other.strip_prefix(base).ok()?;
            Some(PathBuf::from_iter(std::iter::repeat_n("..", ups)).join(rest))
        };
        let way = own.ancestors().skip(1).enumerate().find_map(way);
        way.unwrap_or(other).display().to_string()
    }

    fn describe(&self, manifest: &Manifest) -> Result<(), Error> {
        fs::create_dir_all(&self.path).map_err(Error::writing(&self.path))?;
        manifest.write(&self.path)
    }
}
