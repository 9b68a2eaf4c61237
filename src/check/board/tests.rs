//! A stuck bit in an emulated board is found again through its serial link.

use super::{BoardLockstep, Diagnosis};
use crate::check::Difference;
use crate::host::serial::Emulated;
use crate::host::{Colony, Driver, Serial, StuckBit};
use crate::job::hardware::EngineChoice;
use crate::rule::{Build, Instance};
use paco_opt::problem::{Problem, generate};

fn engine(problem: &Problem, search: &str) -> (Build, Instance) {
    let choice = EngineChoice::default()
        .with("search", search)
        .with("lanes", 3);
    let instance = choice.instance(problem).unwrap();
    (choice.build(Some(instance.needs())).unwrap(), instance)
}

fn tour() -> Problem {
    generate::uniform_tsp(12, 1).unwrap().into()
}

fn diagnose(problem: Problem, search: &str, stuck: &str) -> Diagnosis {
    let (build, instance) = engine(&problem, search);
    let mut board = Emulated::new(&build, 4).unwrap();
    board.plant(&stuck.parse().unwrap()).unwrap();
    let mut board = Driver::connect(Serial::over(board, 1).unwrap()).unwrap();
    let mut lockstep = BoardLockstep::new(&mut board, &build, None).unwrap();
    lockstep.load(&instance, 1).unwrap();
    assert!(Difference::behind(&lockstep.run_to(3).unwrap_err()).is_some());
    lockstep.diagnose().unwrap().unwrap()
}

#[test]
fn a_stuck_register_is_traced_to_its_lane() {
    let found = diagnose(
        tour(),
        "none",
        "cluster0.station1.ant_dispatch.seeder.x_q:3=1",
    );
    assert_eq!(found.wrong_lanes, ["cluster0.station1"]);
    assert_eq!(found.table, None);
    assert!(found.to_string().starts_with("the lane cluster0.station1,"));
}

#[test]
fn a_stuck_bit_in_a_table_is_named() {
    let assignment = || generate::uniform_qap(6, 1).unwrap().into();
    for (problem, search, stuck) in [
        (tour(), "none", "cluster1.station0.lane.lengths:0=1"),
        (
            assignment(),
            "none",
            "cluster0.station1.lane.exchange.difference.flows[10]:5=1",
        ),
    ] {
        let found = diagnose(problem, search, stuck);
        assert_eq!(found.stuck.as_deref(), Some(stuck), "{found}");
    }
}

#[test]
fn a_fault_in_the_shell_blames_no_lane() {
    let found = diagnose(tour(), "none", "shell.control.stagnation_q:9=1");
    assert_eq!((found.wrong_ants, found.table), (0, None));
}

#[test]
fn only_a_bit_that_exists_can_be_planted() {
    for text in ["", "a", "a:1", "a:1=2", "a[:1=0", "a[-1]:1=0"] {
        assert!(text.parse::<StuckBit>().is_err(), "{text}");
    }
    let mut board = Emulated::new(&engine(&tour(), "none").0, 4).unwrap();
    for (text, cause) in [
        ("nothing:0=1", "neither a register"),
        ("shell.control.busy_q:1=1", "it has 1 bits"),
        ("cluster1.station0.lane.lengths[9999]:0=1", "rows of"),
    ] {
        let error = board.plant(&text.parse().unwrap()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
