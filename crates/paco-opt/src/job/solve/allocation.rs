//! An allocation of components to control units.

use std::any::Any;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize, Serializer};

use super::kind::{AlgorithmInfo, Listing, Outline, Solve};
use super::report::{Findings, Json, Report, Statistics, front_rows, row};
use super::settings::{Prepared, Settings};
use crate::format::front::{Entry, Front};
use crate::plot::Chart;
use crate::problem::allocation::{Network, OBJECTIVES, generate};
use crate::run::{Budget, Checkpoint, Cost, Improvement, Observer};
use crate::search::allocation::{Allocated, Allocations, Preset};
use crate::search::{Adaptation, Error, Parameters, Search, front};
use crate::{format, plot};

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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Network", into = "Network")]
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
    #[serde(skip_serializing_if = "Adaptation::is_empty")]
    pub adaptation: Adaptation,
    /// The work done.
    #[serde(skip)]
    pub account: Statistics,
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
        let began = Instant::now();
        settings.check_for_front()?;
        let preset = (settings.algorithm.as_deref()).map_or(Ok(&Preset::ALL[0]), Preset::named)?;
        let space = Allocations(self.network.clone());
        let mut parameters = parameters(preset, settings);
        let algorithm = preset.build(&space, &mut parameters)?;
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
            adaptation: search.adaptation(preset.adapted()),
            account,
        })
    }
}

/// The user's overrides. Release 1's colonies placed components in the file's order, and a run from
/// one of its checkpoints goes on doing so.
fn parameters(preset: &Preset, settings: &Settings) -> Parameters {
    let is_earlier = |path: &Path| Checkpoint::lacks(path, "parameter order");
    let keeps_order = matches!(preset.name, "aco" | "saaco")
        && settings.checkpoint.as_deref().is_some_and(is_earlier);
    let order = keeps_order.then(|| ("order".into(), "file".into()));
    Parameters::new(order.into_iter().chain(settings.set.iter().cloned()))
}

impl From<Network> for AllocationTask {
    fn from(network: Network) -> Self {
        Self::new(network)
    }
}

impl From<AllocationTask> for Network {
    fn from(task: AllocationTask) -> Self {
        Arc::unwrap_or_clone(task.network)
    }
}

impl AllocationSolved {
    /// A chart for each self-adapting parameter: the ants' mean value against evaluations.
    pub fn adaptation_charts(&self) -> Vec<Chart> {
        self.adaptation.charts()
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

impl Solve for AllocationTask {
    fn outline(&self, _: &Settings) -> Outline {
        Outline {
            name: self.network.name().into(),
            goals: Network::goals().into(),
            size: self.network.components(),
        }
    }

    fn report(&self, settings: &Settings, observer: Observer) -> Result<Report, Error> {
        let solved = self.solve_observed(settings, observer)?;
        let points = solved.front.points();
        let breaks = solved.closest.as_ref().map(|at| at.breaks.join("\n  "));
        let mut report = Report::new(solved.account.clone(), (self.clone(), solved));
        report.front = Some(points);
        report.infeasibility = breaks
            .map(|all| format!("no feasible allocation was found; in the closest one:\n  {all}"));
        Ok(report)
    }

    fn algorithms() -> Listing {
        let space = Allocations(Network::new(generate(4, None, 1)?)?.into());
        let info = |preset: &Preset| {
            let mut parameters = Parameters::default();
            preset.build(&space, &mut parameters)?;
            Ok(AlgorithmInfo::new(
                preset.name,
                preset.about,
                "allocations",
                None,
                &parameters,
            ))
        };
        Preset::ALL.iter().map(info).collect()
    }
}

/// A summary leaves out the allocations of a larger front.
const MOST_SHOWN: usize = 10;

/// The report as JSON.
#[derive(Serialize)]
struct Object<'a> {
    problem: &'a str,
    components: usize,
    units: usize,
    #[serde(flatten)]
    solved: &'a AllocationSolved,
    #[serde(flatten)]
    statistics: &'a Statistics,
}

impl Findings for (AllocationTask, AllocationSolved) {
    fn solved(&self) -> &dyn Any {
        &self.1
    }

    fn json<'a>(&'a self, report: &'a Report) -> Json<'a> {
        let (AllocationTask { network }, solved) = self;
        Box::new(Object {
            problem: network.name(),
            components: network.components(),
            units: network.units(),
            solved,
            statistics: &report.statistics,
        })
    }

    fn rows(&self, report: &Report, out: &mut fmt::Formatter, elsewhere: &str) -> fmt::Result {
        let (AllocationTask { network }, AllocationSolved { front, closest, .. }) = self;
        let (components, units) = (network.components(), network.units());
        row(out, "problem", network.name())?;
        row(
            out,
            "size",
            format_args!("{components} components, {units} units"),
        )?;
        front_rows(out, front, elsewhere)?;
        let shown = front
            .solutions
            .iter()
            .filter(|_| front.solutions.len() <= MOST_SHOWN);
        for entry in shown.chain(closest.iter().map(|closest| &closest.entry)) {
            let costs = OBJECTIVES.iter().zip(&entry.costs);
            let costs: Vec<_> = costs.map(|(name, cost)| format!("{name} {cost}")).collect();
            let pairs = entry
                .solution
                .names()
                .map(|(component, unit)| format!(" {component}={unit}"));
            let pairs = pairs.collect::<String>();
            let name = if entry.feasible {
                "allocation"
            } else {
                "closest"
            };
            row(out, name, format_args!("{}:{pairs}", costs.join(", ")))?;
        }
        self.1.adaptation.summary_row(out)?;
        report.statistics.rows(out)
    }

    fn write_solution(&self, path: &Path) -> Result<(), format::Error> {
        let (AllocationTask { network }, solved) = self;
        let components = network.description().components.iter();
        let headings: Vec<_> = components.map(|component| &*component.name).collect();
        let cells =
            |placement: &Placement| placement.names().map(|(_, unit)| unit.into()).collect();
        solved.front.write(path, &headings, cells)
    }

    fn picture(&self, _: &[Improvement]) -> Result<String, plot::Error> {
        let (task, AllocationSolved { front, .. }) = self;
        plot::front(task.network.name(), &front.objectives, &front.points())
    }
}
