//! How every hardware command chooses its engine.

use crate::rule::qap::MAX_CELLS;
use crate::rule::three_opt::USUAL_GRID_BITS;
use crate::rule::{Build, ChipSearch, Instance, Kind, Needs, RuleError, Settings};
use paco_opt::problem::Problem;

/// The size of an engine that neither an instance nor the user gives one.
const USUAL_SIZE: u32 = 128;

/// An engine: sized for the instance, or for any up to a size, or one that is built already.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EngineChoice {
    /// What it solves, if no instance says so; by default tours, or assignments with `search=tabu`.
    pub problem: Option<Kind>,
    /// It holds any instance up to this size, whatever the instance at hand.
    pub max_size: Option<u32>,
    /// It is exactly this one.
    pub built: Option<Build>,
    /// Parameters by name; see [`Settings::with`].
    pub set: Vec<(String, String)>,
}

impl EngineChoice {
    /// Adds a parameter.
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set.push((name.into(), value.to_string()));
        self
    }

    /// The parameters, for an instance of this kind if there is one.
    pub fn settings(&self, instance: Option<Kind>) -> Result<Settings, RuleError> {
        if let Some(needed) = instance {
            self.kind(instance).admits(needed)?;
        }
        match &self.built {
            Some(build) => build.settings(&self.set),
            None => Settings::with(self.kind(instance), self.set.iter().cloned()),
        }
    }

    /// The engine. If there is an instance, it is an error that the engine cannot run it.
    pub fn build(&self, instance: Option<Needs>) -> Result<Build, RuleError> {
        let kind = instance.map(|needs| needs.problem);
        let (settings, kind) = (self.settings(kind)?, self.kind(kind));
        let search = settings.parameters.wiring.search;
        let usual_size = if search == ChipSearch::Tabu {
            MAX_CELLS
        } else {
            USUAL_SIZE
        };
        let searches = search == ChipSearch::ThreeOpt;
        let entry_bits = (settings.sizing.entry_bits).or(searches.then_some(USUAL_GRID_BITS + 1));
        let general = |size| Needs::general(kind, size, entry_bits);
        // As in a new engine, no more lanes share than there are.
        let mut sizing = settings.sizing;
        sizing.share = sizing.share.min(sizing.lanes);
        let build = match (self.built, self.max_size, instance) {
            (Some(build), ..) if sizing != Settings::of(&build).sizing => {
                return Err(RuleError::Parameter(
                    "the lanes and the word widths of a built engine cannot change".into(),
                ));
            }
            (Some(build), ..) => build,
            (None, None, Some(needs)) => Build::new(needs, &settings)?,
            (None, size, _) => Build::new(general(size.unwrap_or(usual_size))?, &settings)?,
        };
        if let Some(needs) = instance {
            build.admits(needs, &settings.parameters)?;
        }
        Ok(build)
    }

    /// The tables of `problem`, under these parameters.
    pub fn instance(&self, problem: &Problem) -> Result<Instance, RuleError> {
        Instance::new(problem, &self.settings(Some(Kind::of(problem)))?.parameters)
    }

    /// What it solves, given the kind of the instance if there is one.
    pub fn kind(&self, instance: Option<Kind>) -> Kind {
        let built = self.built.map(|build| build.problem);
        let is_tabu =
            |(name, value): &(String, String)| (name.trim(), value.trim()) == ("search", "tabu");
        let usual = if self.set.iter().any(is_tabu) {
            Kind::Qap
        } else {
            Kind::Tsp
        };
        built.or(self.problem).or(instance).unwrap_or(usual)
    }
}
