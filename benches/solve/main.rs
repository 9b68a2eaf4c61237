//! The CPU path beside its peers, on one thread. `docs/solve-performance.md` has the method.
//!
//! `PACO_DATA=DIR cargo bench --bench solve -- SECTION [PEER=PATH]... [INSTANCE]...`

mod commands;
mod ours;
mod peers;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use ours::{Case, median};
use paco::measure::{Alternative, mann_whitney};
use paco::problem::Tsp;
use paco::run::Budget;
use rand::{RngExt, SeedableRng};

const USAGE: &str = "usage: SECTION [PEER=PATH]... [INSTANCE]...
  sections: construction, tours, optimum, assignments, scale, uniform, threads, gaps
  peers: faco, adaptive, acotsp, acoqap, lkh, and for optimum and assignments, eax, paco and other";

struct Bench {
    peers: HashMap<String, PathBuf>,
    instances: Vec<String>,
}

fn main() {
    let mut arguments = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench");
    let section = arguments.next().unwrap_or_default();
    let mut bench = Bench {
        peers: HashMap::new(),
        instances: Vec::new(),
    };
    for argument in arguments {
        match argument.split_once('=') {
            Some((peer, path)) => drop(bench.peers.insert(
                peer.into(),
                std::fs::canonicalize(path).expect("a peer's path"),
            )),
            None => bench.instances.push(argument),
        }
    }
    match &*section {
        "construction" => bench.each("kroA100 d198 pcb442 pr1002", construction),
        "tours" => bench.each("pcb442 att532 gr666 rat783 dsj1000 pr1002 pcb1173", tours),
        "optimum" => optimum(&bench),
        "assignments" => bench.each("nug30 tai35a sko64 tai50b", |bench, case| {
            commands::race(bench, case, 15.0, 3.0);
        }),
        "scale" => bench.each("usa13509", scale),
        "threads" => bench.each("pr2392 tai50a", threads),
        "gaps" => bench.each("berlin52 kroA100", gaps),
        "uniform" => uniform(),
        _ => println!("{USAGE}"),
    }
}

impl Bench {
    fn each(&self, usual: &str, mut section: impl FnMut(&Self, &Case)) {
        let usual: Vec<_> = usual.split(' ').map(String::from).collect();
        for name in if self.instances.is_empty() {
            &usual
        } else {
            &self.instances
        } {
            println!("{name}");
            section(self, &Case::read(name));
        }
    }

    fn peer(&self, name: &str) -> Option<&PathBuf> {
        self.peers.get(name)
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// MAX-MIN Ant System with no local search. The two take turns, so that they meet the same load.
fn construction(bench: &Bench, case: &Case) {
    const ITERATIONS: u64 = 2000;
    // With the best so far depositing in every second iteration, the gaps are like FocusedACO's or lower.
    let set = "ants=25 neighbours=8 beta=2 evaporation=0.02 best_every=2";
    let options = "--alg mmas --local-search 0 -a 25 --beta 2 --rho 0.98 --cand-list-size 8";
    let (mut own, mut theirs) = (Vec::new(), Vec::new());
    for seed in 1..=(2000 / case.problem.size() as u64).clamp(3, 15) {
        let solved = case.solve("mmas", set, Budget::iterations(ITERATIONS), seed, 1);
        own.push((solved.account.seconds, solved.best.score.cost.real()));
        let run = bench
            .peer("faco")
            .map(|faco| peers::focused(faco, case, options, ITERATIONS, seed));
        theirs.extend(run.map(|run| (run.seconds, run.cost)));
    }
    for (name, runs) in [("paco", own), ("faco", theirs)]
        .into_iter()
        .filter(|(_, runs)| !runs.is_empty())
    {
        let (seconds, gaps): (Vec<_>, Vec<_>) = runs
            .iter()
            .map(|&(seconds, cost)| (seconds, case.gap(cost)))
            .unzip();
        let each = median(seconds) * 1e9 / (ITERATIONS as f64 * 25.0 * case.problem.size() as f64);
        println!(
            "  {name:<8} {each:5.1} ns a decision, mean gap {:.2}%",
            mean(&gaps)
        );
    }
}

/// The median time to a gap, set-up included. An ACO peer is stopped at `patience` times ours.
/// LKH stops at nothing but the optimum, so its time is to that, or to its last trial.
fn race(bench: &Bench, case: &Case, gap: f64, seeds: u64, patience: f64) {
    let target = case.target(gap);
    let budget = Budget {
        target: Some(target.into()),
        ..Budget::seconds(30.0)
    };
    let time = |seed| {
        let account = case.solve("focused", "", budget, seed, 1).account;
        account.setup_seconds + account.seconds
    };
    let own = median((1..=3 * seeds).map(time).collect());
    println!("  {:<8} {own:.3} s", "paco");
    let limit = own * patience;
    for name in ["faco", "adaptive", "acotsp", "lkh"] {
        let Some(peer) = bench.peer(name) else {
            continue;
        };
        let time = |seed| match name {
            "acotsp" => peers::acotsp_time(peer, case, target, limit, seed),
            "lkh" => peers::lkh_time(peer, case, seed),
            _ => peers::focused_time(peer, case, target, limit, seed),
        };
        match (1..=seeds).map(time).collect::<Option<_>>().map(median) {
            None => println!("  {name:<8} cannot read it"),
            Some(f64::INFINITY) => println!("  {name:<8} over {limit:.3} s (over {patience}x)"),
            Some(time) => println!("  {name:<8} {time:.3} s ({:.1}x)", time / own),
        }
    }
}

fn tours(bench: &Bench, case: &Case) {
    race(bench, case, 0.5, 5, 10.0);
}

/// CPU time to the optimum, on instances that the default was not tuned on.
fn optimum(bench: &Bench) {
    let usual = "u724 dsj1000 u1060 pcb1173 rl1304 nrw1379 d1655 vm1748 u2152 pr2392";
    let mut logarithms = BTreeMap::<_, Vec<_>>::new();
    bench.each(usual, |bench, case| {
        for (name, time) in commands::race(bench, case, 5.0, 10.0) {
            logarithms.entry(name).or_default().push(time.ln());
        }
    });
    println!("geometric mean of the means");
    for (name, logarithms) in logarithms {
        println!("  {name:<18} {:7.1} ms", mean(&logarithms).exp());
    }
}

fn scale(bench: &Bench, case: &Case) {
    race(bench, case, 2.0, 1, 10.0);
}

fn threads(_: &Bench, case: &Case) {
    let iterations = case
        .solve("focused", "", Budget::seconds(1.0), 1, 1)
        .account
        .iterations;
    let speed_up = |_| {
        let [one, two] = [1, 2]
            .map(|threads| case.solve("focused", "", Budget::iterations(iterations), 1, threads));
        assert_eq!(
            one.best.solution, two.best.solution,
            "threads changed the result"
        );
        one.account.seconds / two.account.seconds
    };
    println!(
        "  two threads: {:.2}x, with the same result",
        median((0..3).map(speed_up).collect())
    );
}

/// The papers' algorithms against their authors' own code, over 20 seeds.
fn gaps(bench: &Bench, case: &Case) {
    let tours = 300 * case.problem.size() as u64;
    for (name, set, options) in [
        (
            "as",
            "ants=25 beta=2 evaporation=0.5",
            "--as -m 25 -b 2 -e 0.5",
        ),
        (
            "acs",
            "ants=10 beta=2 evaporation=0.1 q0=0.9",
            "--acs -m 10 -b 2 -e 0.1 -q 0.9 --xi 0.1",
        ),
        (
            "mmas",
            "ants=25 beta=2 evaporation=0.02",
            "--mmas -m 25 -b 2 -e 0.02",
        ),
    ] {
        let gap = |seed| {
            case.gap(
                case.solve(name, set, Budget::evaluations(tours), seed, 1)
                    .best
                    .score
                    .cost
                    .real(),
            )
        };
        let own: Vec<_> = (1..=20).map(gap).collect();
        print!("  {name:<5} paco {:.2}%", mean(&own));
        // It stops only when both its tours and its time are used up.
        if let Some(acotsp) = bench.peer("acotsp") {
            let theirs = peers::acotsp_gaps(
                acotsp,
                case,
                &format!("{options} -l 0 -g 20 -r 20 -t 0.001 -s {tours}"),
                1,
            );
            let p =
                mann_whitney(&own, &theirs, Alternative::TwoSided).map_or(f64::NAN, |test| test.p);
            print!(", acotsp {:.2}%, Mann-Whitney p = {p:.2}", mean(&theirs));
        }
        println!();
    }
}

/// 100,000 cities against Beardwood, Halton and Hammersley's estimate.
fn uniform() {
    const SIDE: f64 = 1e6;
    let mut random = paco::search::Random::seed_from_u64(1);
    let points: Vec<_> = (0..100_000)
        .map(|_| [(); 2].map(|()| random.random_range(0.0..SIDE)))
        .collect();
    let optimum = (0.7124 * SIDE * (points.len() as f64).sqrt()) as i64;
    let problem = Tsp::from_points("uniform", &points)
        .expect("the points are finite")
        .into();
    let case = Case {
        path: PathBuf::new(),
        problem,
        optimum,
    };
    let solved = case.solve("focused", "", Budget::seconds(10.0), 1, 1);
    let (setup, history) = (solved.account.setup_seconds, &solved.account.history);
    for found in [&history[0], &history[history.len() - 1]] {
        println!(
            "{:.2}% above the estimate after {:.1} s",
            case.gap(found.cost.real()),
            setup + found.seconds
        );
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory: {}", peak.trim());
    }
}
