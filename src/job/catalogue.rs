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
use paco_opt::search::permutation::{self, Permutations};
use paco_opt::search::{Parameter, Parameters, Preset, allocation, tours};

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

impl Algorithm {
    /// The entry for a preset, with the parameters that `build` reads.
    fn of<M, T>(
        preset: &Preset<M>,
        problems: &'static str,
        local_search: Option<Method>,
        build: impl FnOnce(&mut Parameters) -> Result<T, paco_opt::search::Error>,
    ) -> Self {
        let mut parameters = Parameters::default();
        build(&mut parameters).expect("the defaults suit the samples");
        Self {
            name: preset.name,
            problems,
            about: preset.about,
            local_search,
            parameters: parameters.list().into(),
        }
    }
}

/// Those of the CPU path, and then the engine's rule.
pub fn algorithms() -> Vec<Algorithm> {
    let mut all = cpu().expect("the samples are valid");
    all.extend(Kind::ALL.map(engine));
    all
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

fn cpu() -> Result<Vec<Algorithm>, Box<dyn std::error::Error>> {
    let mut all = Vec::new();
    let samples: [(_, Problem); 2] = [
        ("tours", Tsp::example().into()),
        ("assignments", generate::uniform_qap(64, 1)?.into()),
    ];
    for preset in permutation::Preset::ALL {
        for (problems, sample) in &samples {
            let (space, method) = (
                Permutations::new(sample.clone()),
                preset.local_search(sample),
            );
            let build = |set: &mut _| preset.build(&space, set, None);
            all.push(Algorithm::of(preset, problems, Some(method), build));
        }
    }
    for (presets, problems, sample) in [
        (function::Preset::SINGLE, "functions", "sphere"),
        (function::Preset::FRONTS, "fronts of functions", "zdt1"),
    ] {
        let space = Points::new(Builtin::named(sample)?.function(Some(64))?);
        for preset in presets {
            let build = |set: &mut _| preset.build(&space, set, &Budget::default());
            all.push(Algorithm::of(preset, problems, None, build));
        }
    }
    let space = tours::Tours::new(vec![Tsp::example(); 2])?;
    for preset in tours::Preset::ALL {
        let method = preset.local_search();
        let build = |set: &mut _| preset.build(&space, set, method);
        all.push(Algorithm::of(
            preset,
            "fronts of tours",
            Some(method),
            build,
        ));
    }
    let network = Network::new(paco_opt::problem::allocation::generate(4, None, 1)?)?;
    let space = allocation::Allocations(network.into());
    for preset in allocation::Preset::ALL {
        let build = |set: &mut _| preset.build(&space, set);
        all.push(Algorithm::of(preset, "allocations", None, build));
    }
    let session = paco_opt::problem::antenna::generate(3, 0.0, 1)?.session;
    let parameters = AntennaTask { session }.parameters(&Settings::new(1))?;
    let antennas = |name, about, parameters: &[Parameter]| Algorithm {
        name,
        problems: "antennas",
        about,
        local_search: None,
        parameters: parameters.into(),
    };
    let about =
        "the default; any other algorithm for functions takes the same first five parameters";
    all.push(antennas(
        function::Preset::SINGLE[0].name,
        about,
        parameters.list(),
    ));
    all.push(antennas(
        AntennaTask::LEAST_SQUARES,
        "the exact optimum",
        &[],
    ));
    Ok(all)
}
