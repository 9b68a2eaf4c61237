//! The TSP engine against its reference: every decision, cost and state, over sizes, parameters,
//! lanes and seeds.

use paco::check::{Difference, Traced};
use paco::host::{Colony, Device, Driver, Error, Simulated};
use paco::job::hardware::EngineChoice;
use paco::problem::{Problem, Tsp};
use paco::protocol::Transfer;
use paco::rule::{Build, Instance, Reference, State};
use paco_opt::problem::generate;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// Cases of the property test. `PACO_CASES` asks for more.
pub fn cases() -> u64 {
    std::env::var("PACO_CASES").map_or(40, |count| count.parse().unwrap())
}

fn random_choice(random: &mut Random) -> EngineChoice {
    let options: [(&str, &[&str]); 14] = [
        ("lanes", &["1", "1", "2", "3", "5"]),
        ("share", &["1", "2", "4"]),
        ("members", &["1", "2", "3", "8"]),
        ("elite", &["true", "false"]),
        ("elite_weight", &["1", "128", "1024"]),
        ("member_weight", &["1", "3", "128"]),
        (
            "replacement",
            &["age", "quality", "probability", "age-probability"],
        ),
        ("neighbours", &["1", "2", "4", "7", "16"]),
        ("eta_bits", &["1", "6", "8"]),
        ("depth", &["0", "3", "9", "4095"]),
        ("q0", &["0", "0", "0.5", "1"]),
        ("restart", &["0", "1", "3"]),
        ("beta", &["0", "2", "5"]),
        ("ants", &["1", "2", "7", "30"]),
    ];
    let with = |choice: EngineChoice, (name, values): (&str, &[&str])| {
        choice.with(name, values.choose(random).unwrap())
    };
    options.into_iter().fold(EngineChoice::default(), with)
}

fn random_problem(random: &mut Random, size: usize) -> Problem {
    let seed = random.random();
    let mut tsp = match random.random_range(0..4) {
        0 => generate::asymmetric_tsp(size, seed),
        1 => generate::clustered_tsp(size, seed),
        2 => Tsp::from_points(
            "crowd",
            &(0..size).map(|k| [(k % 3) as f64, 0.0]).collect::<Vec<_>>(),
        ),
        _ => generate::uniform_tsp(size, seed),
    }
    .unwrap();
    let mut tour: Vec<u32> = (0..size as u32).collect();
    tour.shuffle(random);
    let mut edges = |step: usize| -> Vec<(u32, u32)> {
        let all = (step..size).map(|k| (tour[k - step], tour[k]));
        all.filter(|_| random.random_bool(0.3)).collect()
    };
    let (fixed, forbidden) = (edges(1), edges(2));
    if size > 4 && random.random_bool(0.3) {
        tsp = tsp.with_fixed_edges(&fixed).unwrap();
    }
    if size > 4 && random.random_bool(0.3) {
        tsp = tsp.with_forbidden_edges(&forbidden).unwrap();
    }
    match random.random_bool(0.2) {
        true => tsp.open().unwrap().into(),
        false => tsp.into(),
    }
}

fn after(colony: &mut impl Colony, instance: &Instance, iterations: u32) -> State {
    colony.load(instance, 5).unwrap();
    colony.run_to(iterations).unwrap();
    colony.state().unwrap()
}

fn example(choice: EngineChoice) -> (Instance, Build) {
    let instance = choice.instance(&Tsp::example().into()).unwrap();
    let build = choice.build(Some(instance.needs())).unwrap();
    (instance, build)
}

#[test]
fn every_ant_of_every_iteration_is_the_references() {
    for case in 0..cases() {
        let mut random = Random::seed_from_u64(case);
        let choice = random_choice(&mut random);
        // One build runs a large and a small instance, one after the other.
        let largest = *[1, 2, 3, 4, 8, 9, 16, 17, 31, 45]
            .choose(&mut random)
            .unwrap();
        let sizes = [largest, random.random_range(1..=largest), largest];
        let instances =
            sizes.map(|size| choice.instance(&random_problem(&mut random, size)).unwrap());
        let needs = instances
            .iter()
            .map(Instance::needs)
            .reduce(|a, b| a.and(b));
        let mut engine = Traced::new(&choice.build(needs).unwrap(), None).unwrap();
        for instance in &instances {
            let (seed, before) = (random.random(), engine.compared());
            let mut reference = Reference::new(instance, seed);
            let mut run = || -> Result<State, Error> {
                engine.load(instance, seed)?;
                engine.run_to(random.random_range(1..5))?;
                engine.run_to(14)?;
                engine.state()
            };
            let state = run().unwrap_or_else(|error| panic!("case {case}, {choice:?}: {error}"));
            reference.run_to(14).unwrap();
            assert_eq!(state, reference.state, "case {case}");
            let reports = 14 * instance.parameters().ants * (instance.needs().size + 1);
            assert!(engine.compared() - before > reports.into(), "case {case}");
        }
    }
}

#[test]
fn a_planted_fault_is_named() {
    let finding = |register: &str| {
        let (instance, build) = example(EngineChoice::default().with("ants", 20));
        let mut engine = Traced::new(&build, None).unwrap();
        engine.load(&instance, 1).unwrap();
        engine.run_to(2).unwrap();
        let value = engine.simulator().get(register).unwrap();
        engine.simulator().set(register, value ^ 1).unwrap();
        let error = engine.run_to(5).unwrap_err();
        Difference::behind(&error).unwrap().clone()
    };
    let found = finding("shell.settings.seed_q");
    assert_eq!((found.iteration, &found.signal[..8]), (Some(2), "choice 0"));
    assert_eq!(
        finding("shell.control.signature_q").signal,
        "state.signature"
    );
    assert!(finding("shell.settings.ants_q").signal.contains("ant 20"));
}

/// Hides the simulator's direct way into the RAMs.
struct OnlyBus(Simulated);

impl Device for OnlyBus {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        self.0.transfer(batch)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        self.0.wait(cycles)
    }
}

#[test]
fn filling_rams_directly_is_the_same_as_loading_over_the_bus() {
    let (instance, build) = example(EngineChoice::default().with("lanes", 3).with("share", 2));
    let mut direct = Driver::connect(Simulated::new(&build).unwrap()).unwrap();
    let mut bus = Driver::connect(OnlyBus(Simulated::new(&build).unwrap())).unwrap();
    assert_eq!(
        after(&mut direct, &instance, 3),
        after(&mut bus, &instance, 3)
    );
    let (direct, bus) = (&direct.device.simulator, &bus.device.0.simulator);
    assert!(bus.cycle() > direct.cycle() + 10_000);
    let mut compared = 0;
    for table in build.tables() {
        for (name, rows) in table.banks().chain([(table.name.into(), 0..table.rows)]) {
            for (path, _) in direct
                .memories()
                .filter(|(path, _)| path.ends_with(&format!(".{name}")))
            {
                let [ours, theirs] = [direct, bus].map(|simulator| {
                    let mut entries = vec![0; rows.len() * table.columns as usize];
                    let id = simulator.memory(path).unwrap();
                    simulator.read_memory(id, 0, &mut entries).unwrap();
                    entries
                });
                assert_eq!(ours, theirs, "{path}");
                compared += 1;
            }
        }
    }
    // The population, two tables in each of three lanes, and two in each of two clusters.
    assert!(compared >= 11, "{compared}");
}

#[test]
fn a_state_moves_between_colonies() {
    let choice = EngineChoice::default()
        .with("ants", 9)
        .with("members", 4)
        .with("restart", 4);
    let (instance, build) = example(choice.with("lanes", 2));
    let mut engine = Driver::connect(Simulated::new(&build).unwrap()).unwrap();
    let mut reference = Reference::new(&instance, 5);
    let halfway = after(&mut reference, &instance, 11);
    engine.load(&instance, 5).unwrap();
    engine.set_state(&halfway).unwrap();
    assert_eq!(engine.state().unwrap(), halfway);
    engine.run_to(30).unwrap();
    assert_eq!(
        engine.state().unwrap(),
        after(&mut reference, &instance, 30)
    );

    let mut forged = halfway;
    forged.best.as_mut().unwrap().cost -= 1;
    assert!(
        engine
            .set_state(&forged)
            .unwrap_err()
            .to_string()
            .contains("claims to cost")
    );
}

#[test]
fn tables_that_are_no_instances_end_in_a_fault() {
    let (instance, build) = example(EngineChoice::default());
    let mut engine = Driver::connect(Simulated::new(&build).unwrap()).unwrap();
    engine.load(&instance, 1).unwrap();
    let pages = build
        .tables()
        .into_iter()
        .find(|table| table.name == "pages")
        .unwrap();
    let zeros = vec![0; (pages.rows * pages.columns) as usize];
    engine.device.fill(&pages, 0, &zeros).unwrap();
    assert!(
        engine
            .run_to(5)
            .unwrap_err()
            .to_string()
            .contains("nowhere to go")
    );
    assert_eq!(
        after(&mut engine, &instance, 2),
        after(&mut Reference::new(&instance, 5), &instance, 2)
    );
}

#[test]
fn the_lanes_account_for_every_cycle() {
    let (instance, build) = example(EngineChoice::default().with("lanes", 3));
    let mut engine = Driver::connect(Simulated::new(&build).unwrap()).unwrap();
    engine.load(&instance, 1).unwrap();
    let work = engine.run_to(20).unwrap();
    assert_eq!(work.activities[0], 20 * 192 * 64);
    assert_eq!(work.activities.iter().sum::<u64>(), 3 * work.cycles);
    assert!(work.activities[0] > 3 * work.cycles * 3 / 4);
}
