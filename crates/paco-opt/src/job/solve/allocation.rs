//! An allocation of components to control units.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use serde::{Serialize, Serializer};

use super::{Account, Observer, Prepared, Settings};
use crate::format::front::{Entry, Front};
use crate::plot::{Chart, Series};
use crate::problem::allocation::Network;
use crate::run::{Budget, Cost};
use crate::search::allocation::{Adaptation, Allocated, Allocations, Preset};
use crate::search::{Error, Search, front};

const USUAL_EVALUATIONS: u64 = 200_000;

/// A network whose components are to be allocated.
///
/// ```
/// # use paco_opt as paco;
/// use paco::job::solve::{AllocationTask, Settings};
/// use paco::problem::allocation::{Network, generate};
///
/// let task = AllocationTask::new(Network::new(generate(8, None, 1)?)?);
/// let solved = task.solve(&Settings::new(1))?;
/// assert!(solved.closest.is_none() && !solved.front.solutions.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct AllocationTask {
    /// The network.
    pub network: Arc<Network>,
}

/// Each component's unit. In JSON, it is an object of their names.
#[derive(Clone, Debug)]
pub struct Placement {
    network: Arc<Network>,
    /// The index of each component's unit.
    pub units: Vec<u16>,
}

/// The allocation that came nearest to being feasible.
#[derive(Clone, Debug, Serialize)]
pub struct Closest {
    /// It, and its costs.
    #[serde(flatten)]
    pub entry: Entry<Placement>,
    /// The constraints that it breaks, in words.
    pub breaks: Vec<String>,
}

/// What a run on an [`AllocationTask`] found.
#[derive(Clone, Debug, Serialize)]
pub struct AllocationSolved {
    /// The feasible allocations that no other dominates, by rising cost; one for each list of costs.
    #[serde(flatten)]
    pub front: Front<Placement>,
    /// Only if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closest: Option<Closest>,
    /// How the self-adapting parameters moved.
    #[serde(skip)]
    pub adaptation: Adaptation,
    /// The work done.
    #[serde(flatten)]
    pub account: Account,
}

impl AllocationTask {
    /// The task of this network.
    pub fn new(network: Network) -> Self {
        Self {
            network: Arc::new(network),
        }
    }

    /// Searches until the budget ends.
    pub fn solve(&self, settings: &Settings) -> Result<AllocationSolved, Error> {
        self.solve_observed(settings, &mut |_| ControlFlow::Continue(()))
    }

    /// The same with an observer.
    pub fn solve_observed(
        &self,
        settings: &Settings,
        observer: Observer,
    ) -> Result<AllocationSolved, Error> {
        let (began, mut parameters) = (Instant::now(), settings.parameters());
        settings.check_for_front()?;
        let preset = (settings.algorithm.as_deref()).map_or(Ok(&Preset::ALL[0]), Preset::named)?;
        let space = Allocations(self.network.clone());
        let (algorithm, adaptation) = preset.build(&space, &mut parameters)?;
        let prepared = Prepared {
            search: Search::new(space, algorithm, settings.seed),
            algorithm: preset.name,
            parameters: &parameters,
            identify: &|identity| identity.hashed("problem", self.network.description()),
            usual_budget: Budget::evaluations(USUAL_EVALUATIONS),
            began,
        };
        let (search, account) = settings.drive(prepared, observer)?;
        let entry = |member: &Allocated| Entry {
            costs: member.score.costs.iter().copied().map(Cost::Real).collect(),
            solution: Placement {
                network: self.network.clone(),
                units: member.solution.units.clone(),
            },
            feasible: member.score.is_feasible(),
        };
        let closest = search.best().filter(|best| !best.score.is_feasible());
        Ok(AllocationSolved {
            front: Front::new(
                &Network::goals(),
                front::front(search.members()).into_iter().map(entry),
            ),
            closest: closest.map(|best| Closest {
                entry: entry(best),
                breaks: self.network.breaches(&best.solution.units),
            }),
            adaptation,
            account,
        })
    }
}

impl AllocationSolved {
    /// A chart for each self-adapting parameter: the ants' mean value against evaluations.
    pub fn adaptation_charts(&self) -> Vec<Chart> {
        let rows = self.adaptation.rows();
        let adapted = self.adaptation.adapted.iter().enumerate();
        let charts = adapted.map(|(index, parameter)| Chart {
            title: format!(
                "{}, from {} to {}",
                parameter.name, parameter.range.0, parameter.range.1
            ),
            axes: ["evaluations".into(), "mean of the ants".into()],
            series: vec![Series {
                name: String::new(),
                points: rows
                    .iter()
                    .map(|(done, values)| (*done as f64, values[index]))
                    .collect(),
                is_line: true,
            }],
        });
        charts.collect()
    }
}

impl Placement {
    /// Each component's name with that of its unit.
    pub fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        let description = self.network.description();
        let pairs = description.components.iter().zip(&self.units);
        pairs.map(|(component, &unit)| {
            (
                &*component.name,
                &*description.units[usize::from(unit)].name,
            )
        })
    }
}

impl Serialize for Placement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names())
    }
}
