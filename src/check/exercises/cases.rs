//! Instances that a given engine can hold, with ties and with values at the ends of its words.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::rule::{Architecture, Build, Instance, Settings};
use paco_opt::problem::{Metric, Problem, Qap, Tsp};

/// The metrics of an engine with 3-opt, with their names in the register map.
pub(super) const METRICS: [(Metric, &str); 3] = [
    (Metric::Euclidean, "EUC_2D"),
    (Metric::Ceiling, "CEIL_2D"),
    (Metric::Att, "ATT"),
];

/// The distances, flows or coordinates of an instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Values {
    /// All are the largest that fit, so every solution ties with every other.
    Equal,
    Zero,
    /// From 0 to 3.
    Few,
    /// Next to 0, or next to the largest that fits.
    Extreme,
    Random,
}

impl Values {
    pub const ALL: [Self; 5] = [
        Self::Equal,
        Self::Zero,
        Self::Few,
        Self::Extreme,
        Self::Random,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Equal => "an instance whose solutions all tie",
            Self::Zero => "an instance of zeros",
            Self::Few => "an instance with many ties",
            Self::Extreme => "an instance of the smallest and the largest values",
            Self::Random => "an instance of random values",
        }
    }

    fn draw(self, most: i64, random: &mut Random) -> i64 {
        match self {
            Self::Equal => most,
            Self::Zero => 0,
            Self::Few => random.random_range(0..=most.min(3)),
            Self::Extreme => {
                let near = i64::from(random.random_ratio(1, 4)).min(most);
                if random.random() { near } else { most - near }
            }
            Self::Random => random.random_range(0..=most),
        }
    }
}

/// An instance with its parameters. What the engine lacks is left out.
#[derive(Debug, Clone, Copy)]
pub(super) struct Case {
    pub values: Values,
    pub size: u32,
    pub ants: u32,
    pub directed: bool,
    pub q0: f64,
    pub restart: u32,
    /// A place in [`METRICS`].
    pub metric: usize,
}

const SMALLEST: &str = "an instance of size 1";
const DIRECTED: &str = "an asymmetric instance";
const GREEDY: &str = "a run with greedy choices";

fn largest(build: &Build) -> String {
    format!("an instance of the full size, {}", build.size)
}

fn with_metric(name: &str) -> String {
    format!("an instance with the metric {name}")
}

/// The kinds of instance that `build` ought to make an iteration on.
pub(super) fn goals(build: &Build) -> Vec<String> {
    let mut goals = Vec::from_iter(Values::ALL.map(|values| values.name().into()));
    goals.extend([SMALLEST.into(), largest(build)]);
    goals.extend(build.asymmetric.then(|| DIRECTED.into()));
    goals.extend(build.greedy.then(|| GREEDY.into()));
    if build.architecture() == Architecture::ThreeOpt {
        goals.extend(METRICS.map(|(_, name)| with_metric(name)));
    }
    goals
}

impl Case {
    /// One whose iteration takes few cycles on any engine.
    pub fn small(values: Values) -> Self {
        Self {
            values,
            size: 3,
            ants: 1,
            directed: false,
            q0: 0.0,
            restart: 0,
            metric: 0,
        }
    }

    /// Those of the [`goals`] that it meets.
    pub fn goals(&self, build: &Build) -> Vec<String> {
        let size = self.size.min(build.size);
        let is_plural = size > 2 || size == build.size;
        let mut met = vec![];
        met.extend(is_plural.then(|| self.values.name().into()));
        met.extend(is_plural.then(|| with_metric(METRICS[self.metric].1)));
        met.extend(
            (is_plural && self.directed && self.values == Values::Random).then(|| DIRECTED.into()),
        );
        met.extend((is_plural && self.q0 > 0.0).then(|| GREEDY.into()));
        met.extend((size == 1).then(|| SMALLEST.into()));
        met.extend((size == build.size).then(|| largest(build)));
        let wanted = goals(build);
        met.retain(|goal| wanted.contains(goal));
        met
    }

    /// The instance with the largest values for which no word of `build` overflows.
    pub fn instance(&self, build: &Build, random: &mut Random) -> Option<Instance> {
        let mut parameters = Settings::of(build).parameters;
        (parameters.ants, parameters.restart) = (self.ants, self.restart);
        parameters.q0 = if build.greedy { self.q0 } else { 0.0 };
        parameters.swaps = parameters.swaps.min(1);
        let has_coordinates = build.architecture() == Architecture::ThreeOpt;
        let widest = (1_i64 << (build.entry_bits - u32::from(has_coordinates))) - 1;
        let smaller = |&most: &i64| (most > 0).then_some(most * 3 / 4);
        std::iter::successors(Some(widest), smaller).find_map(|most| {
            let instance = Instance::new(&self.problem(build, most, random)?, &parameters).ok()?;
            let fits = build.admits(instance.needs(), &parameters).is_ok();
            fits.then_some(instance)
        })
    }

    fn problem(&self, build: &Build, most: i64, random: &mut Random) -> Option<Problem> {
        let (size, architecture) = (self.size.min(build.size) as usize, build.architecture());
        let directed = self.directed && build.asymmetric;
        let has_diagonal = directed || architecture == Architecture::Qap;
        let mut draw = || self.values.draw(most, random);
        let mut matrix = || {
            let mut entries = vec![0; size * size];
            for row in 0..size {
                for column in 0..row + usize::from(has_diagonal) {
                    let entry = draw();
                    entries[row * size + column] = entry;
                    entries[column * size + row] = if directed { draw() } else { entry };
                }
            }
            entries
        };
        let name = "exercise";
        Some(match architecture {
            Architecture::Tsp => Tsp::from_matrix(name, size, matrix()).ok()?.into(),
            Architecture::Qap | Architecture::Tabu => {
                Qap::new(name, size, matrix(), matrix()).ok()?.into()
            }
            Architecture::ThreeOpt => {
                let points = (0..size)
                    .map(|_| [draw() as f64, draw() as f64, 0.0])
                    .collect();
                Tsp::from_coordinates(name, METRICS[self.metric].0, points)
                    .ok()?
                    .into()
            }
        })
    }
}
