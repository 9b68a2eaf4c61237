//! The named algorithms for tours and assignments.

use super::adaptive::ADAPTED;
use super::papers::{
    adaptive, ant_system, cluster, colony_system, crowding, incremental, max_min, paco, rank,
    sharing,
};
use super::recipe::Built;
use super::recipe::{self, Recipe};
use super::{Permutations, focused};
use crate::local::{Method, Stop};
use crate::problem::{MAX_MATRIX_SIZE, Problem, Tsp};
use crate::search::{AdaptiveParameter, Error, Islands, Parameters};

/// A named algorithm for tours and assignments.
pub type Preset = crate::search::Preset<Maker>;

/// Makes an algorithm, and names its usual local search for tours and for assignments.
#[derive(Debug)]
pub struct Maker(fn(&mut Recipe) -> Built, [Method; 2]);

/// A larger problem is a tour whose tables may take seconds. Its parameters are first tried on a
/// small one, so that a wrong one is refused at once.
const MOST_UNREHEARSED: usize = MAX_MATRIX_SIZE;

const NONE: [Method; 2] = [Method::None; 2];

impl Preset {
    /// Every preset. The first is the default.
    pub const ALL: &[Self] = &[
        Self::new(
            "focused",
            "P-ACO whose ants rebuild parts of a member (the default)",
            Maker(focused::make, [Method::LinKernighan, Method::Tabu]),
        ),
        Self::new(
            "paco",
            "population-based ACO (Angus 4.2, 4.3)",
            Maker(paco, NONE),
        ),
        Self::new(
            "crowding",
            "P-ACO with crowding, which keeps several optima (Angus 5.4.3)",
            Maker(crowding, NONE),
        ),
        Self::new(
            "sharing",
            "P-ACO with fitness sharing, which keeps several optima (Angus 5.4.2)",
            Maker(sharing, NONE),
        ),
        Self::new("as", "Ant System (Angus 3.4.1)", Maker(ant_system, NONE)),
        Self::new(
            "rank",
            "rank-based Ant System (Angus 3.4.4)",
            Maker(rank, NONE),
        ),
        Self::new(
            "acs",
            "Ant Colony System (Angus 3.4.2)",
            Maker(colony_system, NONE),
        ),
        Self::new(
            "mmas",
            "MAX-MIN Ant System (Angus 3.4.3)",
            Maker(max_min, NONE),
        ),
        Self::new(
            "pbil",
            "population-based incremental learning (Angus 4.8.1)",
            Maker(incremental, NONE),
        ),
        Self::new(
            "adaptive",
            "Ant Colony System that adapts its own parameters (Randall)",
            Maker(adaptive, [Method::TwoOpt, Method::Exchange]),
        ),
        Self::new(
            "cluster",
            "Ant System whose deposits come from clusters of costs",
            Maker(cluster, NONE),
        ),
    ];

    /// The preset of this name.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        Self::find(name, Self::ALL, "tours and assignments")
    }

    /// The parameters that it adapts by itself.
    pub fn adapted(&self) -> &'static [AdaptiveParameter] {
        if self.name == "adaptive" {
            &ADAPTED
        } else {
            &[]
        }
    }

    /// The local search that it uses unless another is asked for.
    pub fn local_search(&self, problem: &Problem) -> Method {
        self.make.1[usize::from(matches!(problem, Problem::Qap(_)))]
    }

    /// How many iterations take about two seconds, given the parameters that
    /// [`Preset::build`] has read. It is an estimate from sizes, so it is the same on any machine.
    pub fn usual_iterations(
        &self,
        problem: &Problem,
        method: Method,
        parameters: &Parameters,
    ) -> u64 {
        let values = parameters.values();
        let count = |name| values.get(name).and_then(|value| value.as_f64());
        let size = problem.size() as f64;
        let building = match problem {
            Problem::Tsp(_) => size * 50.0,
            Problem::Qap(_) => size * size * 4.0,
        };
        let nanoseconds = match (count("places"), method) {
            (Some(places), _) => size * 10.0 + places * 30_000.0,
            (_, Method::None) => building,
            (_, Method::LinKernighan) => building + size * 4000.0,
            (_, Method::Exchange) => building + size.powi(3),
            (_, Method::Tabu) => {
                building + count("tabu_swaps").unwrap_or(1.0) * size * (size * size / 8.0 + 250.0)
            }
            _ => building + size * 400.0,
        };
        let solutions = count("ants").unwrap_or(1.0) * count("islands").unwrap_or(1.0);
        (2e9 / (nanoseconds * solutions)).clamp(2.0, 100.0 + 50.0 * size) as u64
    }

    /// The algorithm for a space, on as many islands as `parameters` ask for.
    pub fn build(
        &self,
        space: &Permutations,
        parameters: &mut Parameters,
        local_search: Option<Method>,
    ) -> Built {
        self.build_until(space, parameters, local_search, &|| false)
    }

    /// The same, or [`Error::NoResult`] if it must stop.
    pub(crate) fn build_until(
        &self,
        space: &Permutations,
        parameters: &mut Parameters,
        local_search: Option<Method>,
        stop: Stop,
    ) -> Built {
        // Local search goes by distances, which may say little about a user's own cost.
        let usual = if space.has_own_cost() {
            Method::None
        } else {
            self.local_search(space.problem())
        };
        let method = local_search.unwrap_or(usual);
        method.check(space.problem())?;
        let size = space.problem().size();
        if size > MOST_UNREHEARSED {
            let example = Permutations::new(Tsp::example());
            self.assemble(&example, size, &mut parameters.clone(), method, stop)?;
        }
        self.assemble(space, size, parameters, method, stop)
    }

    /// The parameters have the limits of a problem of `size`.
    fn assemble(
        &self,
        space: &Permutations,
        size: usize,
        parameters: &mut Parameters,
        method: Method,
        stop: Stop,
    ) -> Built {
        let mut graph = None;
        let algorithm = Islands::chosen(parameters, |parameters| {
            recipe::check_islands(parameters, size)?;
            (self.make.0)(&mut Recipe {
                space,
                size,
                parameters,
                method,
                graph: &mut graph,
                stop,
            })
        })?;
        parameters.check(self.name)?;
        match graph.is_some() && stop() {
            true => Err(Error::NoResult(crate::run::Stop::Interrupted)),
            false => Ok(algorithm),
        }
    }
}
