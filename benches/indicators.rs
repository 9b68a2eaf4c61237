//! The indicators' speed beside moocore's, on the same sets.
//!
//! `cargo bench --bench indicators -- PYTHON`, where that interpreter has moocore.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use paco::measure::{additive_epsilon, hypervolume, igd_plus};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

const REPEATS: usize = 15;

const PEER: &str = "
import sys, timeit, moocore, numpy
name, repeats, objectives = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
a, b = (numpy.fromfile(path).reshape(-1, objectives) for path in sys.argv[4:])
run = {'hypervolume': lambda: moocore.hypervolume(a, ref=[1.1] * objectives),
       'epsilon': lambda: moocore.epsilon_additive(a, ref=b),
       'igd+': lambda: moocore.igd_plus(a, ref=b)}[name]
print(run(), min(timeit.repeat(run, number=1, repeat=repeats)))
";

const SHAPES: [&str; 6] = ["sphere", "simplex", "cube", "ties", "curve", "flat"];

/// Two fronts, a cube in which most points are dominated, and three degenerate sets: a sphere
/// rounded to a coarse grid, a front of one dimension, and a sphere whose last objective is 0.
fn set(shape: &str, points: usize, objectives: usize, seed: u64) -> Vec<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut values = Vec::new();
    for _ in 0..points {
        let draw = |_| random.sample::<f64, _>(StandardNormal).abs();
        let mut point: Vec<_> = (0..objectives).map(draw).collect();
        if shape == "flat" {
            point[objectives - 1] = 0.0;
        }
        let sum: f64 = point.iter().sum();
        let length = point.iter().map(|value| value * value).sum::<f64>().sqrt();
        let along: f64 = random.random();
        values.extend(point.iter().enumerate().map(|(axis, value)| match shape {
            "simplex" => value / sum,
            "cube" => random.random(),
            "ties" => (value / length * 16.0).round() / 16.0,
            "curve" => [along, 1.0 - along][axis % 2],
            _ => value / length,
        }));
    }
    values
}

fn save(path: &Path, values: &[f64]) -> std::io::Result<()> {
    let bytes = values.iter().flat_map(|value| value.to_ne_bytes());
    std::fs::write(path, bytes.collect::<Vec<_>>())
}

fn main() -> Result<(), Box<dyn Error>> {
    let python = std::env::args().skip(1).find(|word| word != "--bench");
    let python = python.ok_or("name a Python interpreter that has moocore")?;
    let folder = tempfile::tempdir()?;
    let paths = ["a", "b"].map(|name| folder.path().join(name));
    println!("indicator    shape    points objectives    paco ms  moocore ms  ratio  difference");
    for (name, points, objectives) in [
        ("hypervolume", 1000, 3),
        ("hypervolume", 1000, 4),
        ("hypervolume", 100_000, 2),
        ("hypervolume", 100_000, 3),
        ("hypervolume", 1000, 5),
        ("hypervolume", 100, 7),
        ("epsilon", 1000, 3),
        ("igd+", 1000, 3),
    ] {
        for shape in SHAPES {
            let values = [1, 2].map(|seed| set(shape, points, objectives, seed));
            save(&paths[0], &values[0])?;
            save(&paths[1], &values[1])?;
            let rows = |set: usize| values[set].chunks(objectives).collect::<Vec<_>>();
            let (a, b, reference) = (rows(0), rows(1), vec![1.1; objectives]);
            let (mut value, mut seconds) = (0.0, f64::MAX);
            for _ in 0..REPEATS {
                let began = Instant::now();
                value = black_box(match name {
                    "hypervolume" => hypervolume(&a, &reference),
                    "epsilon" => additive_epsilon(&a, &b),
                    _ => igd_plus(&a, &b),
                })?;
                seconds = seconds.min(began.elapsed().as_secs_f64());
            }
            let mut peer = Command::new(&python);
            peer.args([
                "-c",
                PEER,
                name,
                &REPEATS.to_string(),
                &objectives.to_string(),
            ]);
            let answer = paco_opt::process::run(peer.args(&paths))?;
            let (theirs, time) = answer
                .trim()
                .split_once(' ')
                .ok_or("moocore gave no time")?;
            let (theirs, time): (f64, f64) = (theirs.parse()?, time.parse()?);
            println!(
                "{name:<12} {shape:<8} {points:>6} {objectives:>10} {:>10.3} {:>11.3} {:>6.1} {:>11.1e}",
                seconds * 1e3,
                time * 1e3,
                time / seconds,
                (value - theirs).abs()
            );
        }
    }
    Ok(())
}
