//! Every algorithm, with its parameters and their defaults.
//!
//! ```
//! let all = paco::job::catalogue::algorithms();
//! let mmas = all.iter().find(|algorithm| algorithm.name == "mmas").unwrap();
//! assert!(mmas.parameters.iter().any(|parameter| parameter.name == "evaporation"));
//! ```

use serde::Serialize;

use super::solve::{AntennaTask, Settings};
use crate::rule::{self, Kind};
use paco_opt::local::Method;
use paco_opt::problem::allocation::Network;
use paco_opt::problem::function::builtin::Builtin;
use paco_opt::problem::{Problem, Tsp, generate};
use paco_opt::run::Budget;
use paco_opt::search::function::{self, Points};
use paco_opt::search::permutation::{Permutations, Preset};
use paco_opt::search::{Parameter, Parameters, allocation, tours};

/// An algorithm on one kind of problem.
#[derive(Clone, Debug, Serialize)]
pub struct Algorithm {
    /// Its name in settings and plans.
    pub name: &'static str,
    /// The kind of problem, in words.
    pub problems: &'static str,
    /// What it is.
    pub about: &'static str,
    /// Its own local search, if the CPU path has any for these problems.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local_search: Option<Method>,
    /// With the defaults of a sample problem, as some depend on the size.
    pub parameters: Vec<Parameter>,
}

type Listing = Result<Vec<Algorithm>, Box<dyn std::error::Error>>;

/// Those of the CPU path, and then the engine's rule.
pub fn algorithms() -> Vec<Algorithm> {
    let listings = [
        permutation_algorithms(),
        function_algorithms(function::Preset::SINGLE, "functions", "sphere"),
        function_algorithms(function::Preset::FRONTS, "fronts of functions", "zdt1"),
        other_algorithms(),
    ];
    let listed = |listing: Listing| listing.expect("the defaults suit the samples");
    listings
        .into_iter()
        .flat_map(listed)
        .chain(Kind::ALL.map(engine))
        .collect()
}

fn engine(kind: Kind) -> Algorithm {
    Algorithm {
        name: "engine",
        problems: match kind {
            Kind::Tsp => "tours",
            Kind::Qap => "assignments",
        },
        about: "the hardware's rule, for sim, check, verilog, fpga and studies",
        local_search: None,
        parameters: rule::Settings::schema(kind),
    }
}

fn permutation_algorithms() -> Listing {
    let samples: [(_, Problem); 2] = [
        ("tours", Tsp::example().into()),
        ("assignments", generate::uniform_qap(64, 1)?.into()),
    ];
    let mut algorithms = Vec::new();
    for preset in Preset::ALL {
        for (problems, sample) in &samples {
            let mut parameters = Parameters::default();
            preset.build(&Permutations::new(sample.clone()), &mut parameters, None)?;
            algorithms.push(Algorithm {
                name: preset.name,
                problems,
                about: preset.about,
                local_search: Some(preset.local_search(sample)),
                parameters: parameters.list().into(),
            });
        }
    }
    Ok(algorithms)
}

/// Those for tours with several objectives, and for the applications.
fn other_algorithms() -> Listing {
    let mut algorithms = Vec::new();
    let mut add = |name, problems, about, local_search, parameters: Parameters| {
        let parameters = parameters.list().into();
        algorithms.push(Algorithm {
            name,
            problems,
            about,
            local_search,
            parameters,
        });
    };
    let space = tours::Tours::new(vec![Tsp::example(); 2])?;
    for preset in tours::Preset::ALL {
        let (mut parameters, method) = (Parameters::default(), preset.local_search);
        preset.build(&space, &mut parameters, method)?;
        add(
            preset.name,
            "fronts of tours",
            preset.about,
            Some(method),
            parameters,
        );
    }
    let network = Network::new(paco_opt::problem::allocation::generate(4, None, 1)?)?;
    let space = allocation::Allocations(network.into());
    for preset in allocation::Preset::ALL {
        let mut parameters = Parameters::default();
        preset.build(&space, &mut parameters)?;
        add(preset.name, "allocations", preset.about, None, parameters);
    }
    let session = paco_opt::problem::antenna::generate(3, 0.0, 1)?.session;
    let parameters = AntennaTask { session }.parameters(&Settings::new(1))?;
    let about =
        "the default; any other algorithm for functions takes the same first five parameters";
    add(
        function::Preset::SINGLE[0].name,
        "antennas",
        about,
        None,
        parameters,
    );
    add(
        AntennaTask::LEAST_SQUARES,
        "antennas",
        "the exact optimum",
        None,
        Parameters::default(),
    );
    Ok(algorithms)
}

/// With the defaults that they have on a built-in function.
fn function_algorithms(
    presets: &[function::Preset],
    problems: &'static str,
    sample: &str,
) -> Listing {
    let space = Points::new(Builtin::named(sample)?.function(Some(64))?);
    let algorithm = |preset: &function::Preset| {
        let mut parameters = Parameters::default();
        preset.build(&space, &mut parameters, &Budget::default())?;
        Ok(Algorithm {
            name: preset.name,
            problems,
            about: preset.about,
            local_search: None,
            parameters: parameters.list().into(),
        })
    };
    presets.iter().map(algorithm).collect()
}
