//! One set of cities with a cost matrix for each objective.

use crate::problem::function::{MAX_GOALS, Outcome};
use crate::problem::{self, Tsp};
use crate::run::Cost;
use crate::search::Member;
use crate::search::permutation::Permutations;
use crate::search::{Error, Objective, Random, Space};

/// The most entries of all matrices together: two objectives have up to 4,096 cities.
const MAX_ENTRIES: usize = 1 << 25;

/// The tours of several instances with the same cities. An edge that one of them fixes or forbids
/// is so for all.
#[derive(Clone)]
pub struct Tours {
    objectives: Vec<Tsp>,
    rules: Rules,
    /// An instance with all the constraints and no lengths.
    frame: Tsp,
    permutations: Permutations,
}

debug_fields!(Tours { objectives });

#[derive(Clone)]
struct Rules {
    is_directed: bool,
    is_open: bool,
    ends: [Option<u32>; 2],
    fixed: Vec<(u32, u32)>,
    forbidden: Vec<(u32, u32)>,
}

impl Rules {
    fn instance(&self, size: usize, entries: Vec<i64>) -> Result<Tsp, problem::Error> {
        let mut tsp = Tsp::from_matrix("", size, entries)?;
        if self.is_directed {
            tsp = tsp.directed()?;
        }
        if self.is_open {
            tsp = tsp.open()?;
        }
        if self.ends != [None; 2] {
            tsp = tsp.with_ends(self.ends[0], self.ends[1])?;
        }
        if self.fixed.is_empty() && self.forbidden.is_empty() {
            return Ok(tsp);
        }
        tsp.with_fixed_edges(&self.fixed)?
            .with_forbidden_edges(&self.forbidden)
    }
}

impl Tours {
    /// Each instance is one objective.
    pub fn new(objectives: Vec<Tsp>) -> Result<Self, Error> {
        check(&objectives).map_err(Error::Setting)?;
        let size = objectives[0].size();
        let restricted: Vec<_> = objectives.iter().filter(|at| at.has_forbidden()).collect();
        let is_forbidden = |&(from, to): &(u32, u32)| {
            let forbids = |tsp: &&Tsp| tsp.is_forbidden(from as usize, to as usize);
            from != to && restricted.iter().any(forbids)
        };
        let edges = (0..size as u32).flat_map(|from| (0..size as u32).map(move |to| (from, to)));
        let rules = Rules {
            is_directed: objectives.iter().any(|tsp| !tsp.is_symmetric()),
            is_open: objectives[0].is_open(),
            ends: objectives[0].ends(),
            fixed: (objectives.iter().flat_map(Tsp::fixed_edges).copied()).collect(),
            forbidden: edges.filter(is_forbidden).collect(),
        };
        let frame = rules.instance(size, vec![0; size * size]);
        let frame =
            frame.map_err(|cause| Error::Setting(format!("the files disagree: {cause}")))?;
        Ok(Self {
            objectives,
            rules,
            permutations: Permutations::new(frame.clone()),
            frame,
        })
    }

    /// The instances.
    pub fn objectives(&self) -> &[Tsp] {
        &self.objectives
    }

    /// The number of cities.
    pub fn size(&self) -> usize {
        self.frame.size()
    }

    /// A tour's cost in each objective, from the user's own numbers.
    pub fn costs(&self, tour: &[u32]) -> Result<Vec<Cost>, problem::Error> {
        problem::check_permutation(tour, self.size()).map(|()| self.unchecked_costs(tour).collect())
    }

    /// [`Tours::costs`] of what is known to be a tour.
    pub(crate) fn unchecked_costs(&self, tour: &[u32]) -> impl Iterator<Item = Cost> {
        let objectives = self.objectives.iter();
        objectives.map(|tsp| tsp.unchecked_user_cost(tour))
    }

    pub(super) fn frame(&self) -> &Tsp {
        &self.frame
    }

    /// An instance with the same constraints and these lengths, which are below 2^40.
    pub(super) fn with_lengths(&self, entries: Vec<i64>) -> Tsp {
        let instance = self.rules.instance(self.size(), entries);
        instance.expect("the frame has the same size and constraints")
    }
}

fn check(objectives: &[Tsp]) -> Result<(), String> {
    let (count, Some(first)) = (objectives.len(), objectives.first()) else {
        return Err("a front needs at least one instance".into());
    };
    let named = objectives.iter().find(|tsp| tsp.names().is_some());
    for other in objectives {
        let (a, b) = (first.name().escape_debug(), other.name().escape_debug());
        if other.size() != first.size() {
            let (first, other) = (first.size(), other.size());
            return Err(format!(
                "{a} has {first} cities and {b} has {other}, but objectives need the same cities; \
                 the two matrices of an assignment need `--problem qap`"
            ));
        } else if other.is_open() != first.is_open() {
            return Err(format!("only one of {a} and {b} is an open path"));
        } else if other.ends() != first.ends() {
            return Err(format!("the paths of {a} and {b} have different ends"));
        }
        let (ours, theirs) = (named.and_then(Tsp::names), other.names());
        let mut pairs = (1..).zip(ours.into_iter().flatten().zip(theirs.into_iter().flatten()));
        if let Some((city, (ours, theirs))) = pairs.find(|(_, (ours, theirs))| ours != theirs) {
            let (ours, theirs) = (ours.escape_debug(), theirs.escape_debug());
            return Err(format!(
                "city {city} is `{theirs}` in {b} and `{ours}` before; list the cities in one order"
            ));
        }
    }
    let most = (MAX_ENTRIES / count).isqrt();
    if count > MAX_GOALS {
        Err(format!(
            "there are at most {MAX_GOALS} objectives, not {count}"
        ))
    } else if first.size() > most {
        let size = first.size();
        Err(format!(
            "{count} objectives have at most {most} cities, not {size}"
        ))
    } else {
        Ok(())
    }
}

impl Space for Tours {
    type Solution = Vec<u32>;
    type Score = Outcome;

    fn check(&self, tour: &Vec<u32>) -> Result<(), String> {
        self.permutations.check(tour)
    }

    fn holds(&self, tour: &Vec<u32>, outcome: &Outcome) -> bool {
        self.check(tour).is_ok() && outcome.costs.len() == self.objectives.len()
    }

    fn random(&self, random: &mut Random) -> Vec<u32> {
        self.permutations.random(random)
    }

    fn difference(&self, a: &Vec<u32>, b: &Vec<u32>) -> f64 {
        self.permutations.difference(a, b)
    }
}

impl Objective for Tours {
    fn score(&self, tour: &Vec<u32>) -> Outcome {
        Outcome {
            costs: self.unchecked_costs(tour).map(Cost::real).collect(),
            violation: self.frame.unchecked_violations(tour).count() as f64,
            sense: None,
            constraints: Box::default(),
        }
    }
}

/// A tour with its costs.
pub type Tour = Member<Tours>;
