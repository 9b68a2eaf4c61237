//! The C driver on the Verilated core, against the reference: on both memory buses, for seeded
//! instances one after another, of which some do not fit.

use std::fs;

use paco::host::Colony;
use paco::job::hardware::{Bus, EngineChoice, Export};
use paco::problem::{Metric, Problem, Qap, Tsp};
use paco::rule::{Build, Kind, Reference};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use tempfile::TempDir;

use super::shell;

const ANTS: u32 = 2;
const ITERATIONS: u32 = 3;
/// The model is one unit of C++, as most of its compiler's time goes on Verilator's headers.
const SCRIPT: &str = "\
    cc -std=c99 -Wall -Wextra -pedantic -Wconversion -Wshadow -Werror -O2 -c my_ants_driver.c && \
    test -z \"$(nm -u my_ants_driver.o | grep -v -e __stack_chk -e _GLOBAL_OFFSET -e ' mem')\" && \
    verilator --cc --top-module driver_top --Mdir . *.v && \
    kit=$(verilator --getenv VERILATOR_ROOT)/include && \
    printf '#include \"%s\"\\n' verilated.cpp verilated_threads.cpp V*.cpp driver_host.cpp > all.cc && \
    c++ -I \"$kit\" -I \"$kit/vltstd\" -pthread all.cc my_ants_driver.o -o host && \
    ./host > found.txt";

/// An instance for paco, and as the numbers that `driver_host.cpp` reads.
struct Case {
    problem: Problem,
    kind: u32,
    numbers: Vec<i64>,
}

fn joined(numbers: &[impl ToString]) -> String {
    Vec::from_iter(numbers.iter().map(ToString::to_string)).join(" ")
}

/// The line that the host must print.
fn expected(choice: &EngineChoice, problem: &Problem, seed: u64) -> String {
    let instance = choice.instance(problem).unwrap();
    if let Err(refusal) = choice.build(Some(instance.needs())) {
        let causes = [
            ("holds", "size"),
            ("entry_bits", "entry"),
            ("cost_bits", "cost"),
        ];
        let cause = causes
            .iter()
            .find(|(word, _)| refusal.to_string().contains(word));
        return format!("refused: {}", cause.unwrap().1);
    }
    let mut reference = Reference::new(&instance, seed);
    reference.run_to(ITERATIONS).unwrap();
    let state = reference.state;
    let (mut solution, cost) = instance.solution(&state.best.unwrap()).unwrap();
    problem.orient(&mut solution);
    format!(
        "{cost} {} {ITERATIONS} {}",
        state.signature,
        joined(&solution)
    )
}

/// Gives the causes of the refusals, without repeats.
fn agrees(problem: Kind, size: u32, set: &str, cases: impl Iterator<Item = Case>) -> Vec<String> {
    let mut choice = EngineChoice {
        problem: Some(problem),
        max_size: Some(size),
        ..EngineChoice::default().with("ants", ANTS)
    };
    for (name, value) in set.split(' ').filter_map(|pair| pair.split_once('=')) {
        choice = choice.with(name, value);
    }
    let build: Build = choice.build(None).unwrap();
    let folder = TempDir::new().unwrap();
    for bus in [Bus::Axi4Lite, Bus::Wishbone] {
        let export = Export::core(&build, "my_ants", bus, None).unwrap();
        export.write(folder.path()).unwrap();
    }
    let (mut input, mut lines) = (String::new(), Vec::new());
    for (seed, case) in (u64::MAX / 3..).zip(cases) {
        let (size, kind, numbers) = (case.problem.size(), case.kind, joined(&case.numbers));
        input += &format!("{seed} {ANTS} {ITERATIONS} {size} {kind} {numbers}\n");
        lines.push(expected(&choice, &case.problem, seed));
    }
    for (name, text) in [
        ("cases.txt", &*input),
        ("driver_top.v", include_str!("driver_top.v")),
        ("driver_buses.h", include_str!("driver_buses.h")),
        ("driver_host.cpp", include_str!("driver_host.cpp")),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    shell(folder.path(), SCRIPT).unwrap_or_else(|error| panic!("{error:#?}"));
    let found = fs::read_to_string(folder.path().join("found.txt")).unwrap();
    assert_eq!(found.lines().count(), 2 * lines.len());
    for (found, (line, case)) in found.lines().zip(lines.iter().zip(input.lines()).cycle()) {
        assert_eq!(found, line, "{case}");
    }
    let refusals = lines
        .iter()
        .filter_map(|line| line.strip_prefix("refused: "));
    let mut refusals = Vec::from_iter(refusals.map(String::from));
    assert!(refusals.len() < lines.len() / 2);
    refusals.sort();
    refusals.dedup();
    refusals
}

/// Entries that span `bits` bits: symmetric or not, negative or not, with a constant diagonal or not.
fn matrix(random: &mut Random, size: usize, bits: u32, shape: u32) -> Vec<i64> {
    let [is_symmetric, is_negative, is_constant] = [1, 2, 4].map(|bit| shape & bit != 0);
    let lowest = if is_negative { -(1 << bits) / 3 } else { 0 };
    let drawn =
        Vec::from_iter((0..size * size).map(|_| lowest + random.random_range(0..1 << bits)));
    let entry = |cell: usize| match (cell / size, cell % size) {
        (i, j) if i == j && is_constant => drawn[0],
        (i, j) if is_symmetric => drawn[i.max(j) * size + i.min(j)],
        _ => drawn[cell],
    };
    (0..size * size).map(entry).collect()
}

/// Each pair of shapes, with entries around the engine's width and costs around its limit.
fn assignments(largest: usize, entry_bits: u32) -> impl Iterator<Item = Case> {
    let mut random = Random::seed_from_u64(1);
    (0..64).map(move |shapes| {
        let size = if shapes % 9 == 0 {
            1 + shapes as usize / 9
        } else {
            largest
        };
        let [a, b] = [shapes % 8, shapes / 8].map(|shape| {
            let bits = entry_bits + 1 - [0, 1, 1, 1, 2, 2, 2, 3, 3, 4][random.random_range(0..10)];
            matrix(&mut random, size, bits, shape)
        });
        Case {
            numbers: [&a[..], &b].concat(),
            problem: Qap::new("", size, a, b).unwrap().into(),
            kind: 0,
        }
    })
}

#[test]
fn the_driver_solves_assignments() {
    let refusals = agrees(
        Kind::Qap,
        5,
        "entry_bits=16 cost_bits=34",
        assignments(5, 16),
    );
    assert_eq!(refusals, ["cost", "entry", "size"]);
}

#[test]
fn the_driver_solves_assignments_with_tabu_search() {
    let set = "search=tabu entry_bits=7 cost_bits=16";
    assert_eq!(
        agrees(Kind::Qap, 5, set, assignments(5, 7)),
        ["cost", "entry", "size"]
    );
}

#[test]
fn the_driver_solves_tours_with_3_opt() {
    let mut random = Random::seed_from_u64(1);
    let sizes = [14, 9, 1, 14, 15, 2, 14, 3, 14, 14, 13, 14, 14, 8, 14];
    // Cities on a narrow grid tie, and repeat.
    let spans = [
        300, 1000, 9, 4, 9, 9, 3000, 50, 500, 1024, 3, 99, 700, 1024, 1024,
    ];
    let cases = (0..)
        .zip(sizes)
        .zip(spans)
        .map(|((number, size), span): (_, i64)| {
            let numbers = Vec::from_iter((0..2 * size).map(|_| random.random_range(0..span) - 200));
            let points = numbers
                .chunks(2)
                .map(|at| [at[0] as f64, at[1] as f64, 0.0]);
            let metric = [Metric::Euclidean, Metric::Ceiling, Metric::Att][number % 3];
            Case {
                problem: Tsp::from_coordinates("", metric, points.collect())
                    .unwrap()
                    .into(),
                kind: number as u32 % 3,
                numbers,
            }
        });
    let set = "search=3-opt entry_bits=11 cost_bits=14";
    assert_eq!(agrees(Kind::Tsp, 14, set, cases), ["cost", "entry", "size"]);
}

#[test]
fn tables_made_as_the_header_says_solve_tours() {
    let mut random = Random::seed_from_u64(1);
    let shapes = [
        (16, 9, 1),
        (16, 9, 0),
        (3, 9, 1),
        (17, 9, 1),
        (13, 2, 1),
        (5, 4, 0),
        (16, 3, 0),
    ];
    let cases = shapes.into_iter().map(|(size, bits, is_symmetric)| {
        let mut numbers = matrix(&mut random, size, bits, is_symmetric);
        numbers
            .iter_mut()
            .step_by(size + 1)
            .for_each(|own| *own = 0);
        Case {
            problem: Tsp::from_matrix("", size, numbers.clone()).unwrap().into(),
            kind: 1 - is_symmetric,
            numbers,
        }
    });
    assert_eq!(agrees(Kind::Tsp, 16, "asymmetric=true", cases), ["size"]);
}
