//! The generated inputs. A file's name says what it holds.

use std::fs;

use anyhow::Result;
use paco_opt::format::{application, write_problem};
use paco_opt::problem::{allocation, antenna, generate};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// No default was tuned on inputs from this seed.
pub const SEED: u64 = 90_210;
/// The folder that features write into.
const OUTPUTS: &str = "out";

/// Writes the file `name` at this size, if that is the name of an input.
pub fn make(name: &str, size: usize) -> Result<()> {
    match name {
        "a.tsp" => write_problem(name, &generate::uniform_tsp(size, SEED)?.into())?,
        "towns.tsp" => write_problem(name, &generate::clustered_tsp(size, SEED)?.into())?,
        "a.atsp" => write_problem(name, &generate::asymmetric_tsp(size, SEED)?.into())?,
        "a.dat" => write_problem(name, &generate::uniform_qap(size, SEED)?.into())?,
        "delays.csv" => application::write_session(name, &antenna::generate(size, 0.5, SEED)?)?,
        "network.toml" => {
            application::write_network(name, &allocation::generate(size, None, SEED)?)?
        }
        "front.txt" => fs::write(name, front(size, 3, SEED))?,
        "best.txt" => fs::write(name, front(size, 3, !SEED))?,
        "runs.txt" => {
            let runs: Vec<_> = (0..20).map(|run| front(size, 2, SEED + run)).collect();
            fs::write(name, runs.join("\n"))?
        }
        "plan.toml" => {
            make("a.tsp", 20)?;
            let algorithm = |name| format!("[[algorithms]]\nname = '{name}'\n");
            let head = format!("problems = ['a.tsp']\nseeds = {}\n", size / 2);
            let budget = "budget = { evaluations = 100 }\n";
            fs::write(
                name,
                head + budget + &algorithm("mmas") + &algorithm("paco"),
            )?
        }
        _ => {}
    }
    Ok(())
}

/// Removes what the last run wrote, so that the next one cannot reuse it.
pub fn clear_outputs() -> Result<()> {
    if fs::exists(OUTPUTS)? {
        fs::remove_dir_all(OUTPUTS)?;
    }
    Ok(fs::create_dir(OUTPUTS)?)
}

/// Lines of points on the unit sphere, so that none dominates another.
fn front(points: usize, objectives: usize, seed: u64) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let line = |_| {
        let point: Vec<f64> = (0..objectives).map(|_| random.random()).collect();
        let length = point.iter().map(|x| x * x).sum::<f64>().sqrt();
        let words: Vec<_> = point.iter().map(|x| (x / length).to_string()).collect();
        words.join(" ") + "\n"
    };
    (0..points).map(line).collect()
}
