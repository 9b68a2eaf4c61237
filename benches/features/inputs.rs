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
        "outside.toml" => {
            make("a.tsp", 5)?;
            let head =
                format!("problems = ['a.tsp']\nseeds = {size}\nbudget = {{ seconds = 9 }}\n");
            let echo = "algorithms = [{ name = 'echo', command = 'echo solution 1 2 3 4 5' }]";
            fs::write(name, head + echo)?
        }
        _ => {
            if let Some(text) = table(name, size).or_else(|| formulas(name, size)) {
                fs::write(name, text)?;
            }
        }
    }
    Ok(())
}

fn table(name: &str, size: usize) -> Option<String> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(SEED);
    let mut place = || [35.0..60.0, -10.0..30.0].map(|range| random.random_range::<f64, _>(range));
    let places = Vec::from_iter((0..size).map(|_| place()));
    let cost =
        |a: usize, b: usize| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
    let join = |cell: &dyn Fn(usize) -> String, by| Vec::from_iter((0..size).map(cell)).join(by);
    let row = |a| join(&|b| format!("{:.3}", cost(a, b)), ",");
    Some(match name {
        "places.csv" => {
            let row = |at: usize| format!("c{at},{:.5},{:.5}", places[at][0], places[at][1]);
            format!("name,lat,lon\n{}", join(&row, "\n"))
        }
        "matrix.csv" => join(&row, "\n"),
        "matrix.json" => format!("{{\"durations\": [[{}]]}}", join(&row, "],[")),
        "flows.csv" => join(
            &|a| join(&|b| ((a + b) * a.abs_diff(b) % 7).to_string(), ","),
            "\n",
        ),
        "pairs.csv" => {
            let from = |a| join(&|b| format!("c{a},c{b},{:.3}", cost(a, b)), "\n");
            format!("from,to,cost\n{}", join(&from, "\n"))
        }
        _ => return None,
    })
}

/// A function of `n` variables or objectives.
fn formulas(name: &str, n: usize) -> Option<String> {
    let (sum, reals) = (
        |term| format!("sum(i, 1, {n}, {term})"),
        format!("'x[{n}]=-2..2'"),
    );
    let ends = format!("'{}', '{}'", sum("(x[i] - 1)^2"), sum("i*(x[i] + 1)^2"));
    let (objectives, constraints, variables) = match name {
        "constrained.toml" => {
            let constraints = format!("'{} == 1', 'x1 + x2 <= 0'", sum("x[i]^2"));
            (format!("'{}'", sum("i*(x[i] - 1)^4")), constraints, reals)
        }
        "mixed.toml" => {
            let cost = sum("log10(a[i])^2 + (d[i] - 20)^2 + on[i] + if(m[i] == oak, 0, 1)");
            let kinds = [
                "a=1e-6..1e3:log",
                "d={10,20,35}",
                "on=bool",
                "m={steel,oak,pine}",
            ];
            let kinds = kinds.map(|kind| format!("'{}'", kind.replace('=', &format!("[{n}]="))));
            (format!("'{cost}'"), String::new(), kinds.join(", "))
        }
        "constrained-front.toml" => (ends, format!("'{} >= 1'", sum("x[i]^2")), reals),
        "equality-front.toml" => (ends, format!("'{} == 1'", sum("x[i]^2")), reals),
        "objectives.toml" => {
            let corner = |k| format!("'{} - 2*x{k}'", sum("x[i]^2"));
            (
                Vec::from_iter((1..=n).map(corner)).join(", "),
                String::new(),
                reals,
            )
        }
        _ => return None,
    };
    Some(format!(
        "minimize = [{objectives}]\nsubject_to = [{constraints}]\nvariables = [{variables}]\n"
    ))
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
