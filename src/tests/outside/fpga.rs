//! Real builds: what Yosys and nextpnr make does what the simulator does, and a change is caught.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;

use crate::fpga::{Board, Clock, Family, NETLIST, Tool};
use crate::job::hardware::{Job, Product, Verdict};
use paco_opt::problem::generate;
use paco_opt::run::Budget;
use paco_opt::{format, process};
use serde_json::Value;
use tempfile::TempDir;

use super::data;

fn check(job: &Job, product: Product, folder: &Path) -> Verdict {
    let go_on = &mut |_: &_| ControlFlow::Continue(());
    let verdict = job.check_build(product, folder, &mut |_, _| {}, go_on);
    verdict.unwrap()
}

/// Inverts one LUT of the seeder, which no pin shows until a result is read.
fn change_a_cell(folder: &Path) {
    let path = folder.join(NETLIST);
    let mut netlist: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let cells = netlist["modules"]["paco_board"]["cells"]
        .as_object_mut()
        .unwrap();
    let (_, cell) = (cells.iter_mut())
        .find(|(name, cell)| name.contains("seeder.x_q") && cell["type"] == "SB_LUT4")
        .unwrap();
    let table = &mut cell["parameters"]["LUT_INIT"];
    let inverse = table
        .as_str()
        .unwrap()
        .chars()
        .map(|bit| if bit == '0' { '1' } else { '0' });
    *table = inverse.collect::<String>().into();
    fs::write(path, netlist.to_string()).unwrap();
}

/// Inverts one LUT of a wide accumulator in `routed.txt`. That of a short counter would not do: it
/// may only make the counter pass through its states in another order.
fn change_a_lut(folder: &Path) {
    /// Where a tile's two rows for one cell hold its LUT, and enable its carry and its flip-flop.
    const LUT: std::ops::Range<usize> = 36..44;
    const CARRY_AND_FLIP_FLOP: std::ops::Range<usize> = 44..46;
    let path = folder.join("routed.txt");
    let routed = fs::read_to_string(&path).unwrap();
    let mut lines: Vec<Vec<u8>> = routed.lines().map(Into::into).collect();
    let mut tiles = (0..lines.len()).filter(|&line| lines[line].starts_with(b".logic_tile"));
    let accumulates =
        |tile: &usize| (0..8).all(|cell| &lines[tile + 1 + 2 * cell][CARRY_AND_FLIP_FLOP] == b"11");
    let row = tiles.find(accumulates).unwrap() + 1;
    for line in &mut lines[row..row + 2] {
        line[LUT].iter_mut().for_each(|bit| *bit ^= 1);
    }
    fs::write(path, lines.join(&b'\n')).unwrap();
}

fn pack(folder: &Path) {
    let mut pack = Command::new(Tool::Packer(Family::Ice40).find().unwrap());
    process::run(pack.args(["routed.txt", "paco.bin"]).current_dir(folder)).unwrap();
}

/// A job on att48, and the folder of its build for the HX8K.
fn built() -> (Job, TempDir) {
    let job = Job::new(
        format::read_problem(data::path("tsplib/att48.tsp")).unwrap(),
        1,
    );
    let folder = build_for(&job, "ice40-hx8k");
    (job, folder)
}

/// Builds a job's engine, and holds the estimate against what it uses.
fn build_for(job: &Job, board: &str) -> TempDir {
    let board = Board::find(board).unwrap();
    let clock = Clock::at_most(&board, board.clock_mhz, board.baud).unwrap();
    let needs = job.engine.instance(&job.problem).unwrap().needs();
    let plan = job.engine.plan(Some(needs), &board, clock).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let used = plan
        .build(1, folder.path(), &mut |_, _| {})
        .unwrap()
        .resources;
    assert_eq!(used.block_rams, plan.estimate.block_rams);
    assert!(used.logic_cells.abs_diff(plan.estimate.logic_cells) < used.logic_cells / 10);
    folder
}

/// One test, as the build takes minutes.
#[test]
#[ignore = "needs outside tools"]
fn an_ice40_bitstream_equals_the_simulator_until_it_is_changed() {
    let (job, folder) = built();
    let folder = folder.path();
    let report = check(&job, Product::Bitstream, folder).finding.unwrap();
    assert_eq!(report.outcome.decisions, 1000 * 48 * 48);

    let short = Job {
        budget: Budget::iterations(2),
        ..job
    };
    let difference = |product| check(&short, product, folder).finding.unwrap_err();
    change_a_lut(folder);
    let found = difference(Product::Bitstream).to_string();
    assert!(
        found.starts_with("the run is equal, but row 0 of logic_tile"),
        "{found}"
    );

    pack(folder);
    let found = difference(Product::Bitstream);
    assert_eq!(found.against, "the bitstream");
    // The whole instance is loaded before a sum or a random number matters.
    assert!(found.cycle.unwrap() > 100_000, "{found}");

    change_a_cell(folder);
    let found = difference(Product::Netlist);
    assert!(found.cycle.unwrap() > 100_000, "{found}");
}

#[test]
#[ignore = "needs outside tools"]
fn an_ecp5_netlist_equals_the_simulator() {
    let mut job = Job::new(generate::uniform_tsp(40, 1).unwrap().into(), 1);
    job.engine = job.engine.with("visited_word", true).with("ants", 24);
    job.budget = Budget::iterations(8);
    let (board, go_on) = (Board::find("ulx3s-85f").unwrap(), &mut |_: &_| {
        ControlFlow::Continue(())
    });
    let verdict = job.check_fresh(Product::Netlist, &board, &mut |_, _| {}, go_on);
    assert_eq!(
        verdict.unwrap().finding.unwrap().outcome.decisions,
        40 * 24 * 8
    );
}

#[test]
#[ignore = "needs outside tools"]
fn the_netlists_of_the_lanes_with_search_equal_the_simulator() {
    let tour = generate::uniform_tsp(20, 1).unwrap().into();
    let assignment = generate::uniform_qap(5, 1).unwrap().into();
    for (problem, search, size) in [(tour, "3-opt", 20), (assignment, "tabu", 5)] {
        let mut job = Job::new(problem, 1);
        job.engine = job.engine.with("search", search).with("ants", 2);
        job.budget = Budget::iterations(5);
        let board = Board::find("ulx3s-85f").unwrap();
        let go_on = &mut |_: &_| ControlFlow::Continue(());
        let verdict = job.check_fresh(Product::Netlist, &board, &mut |_, _| {}, go_on);
        let outcome = verdict.unwrap().finding.unwrap().outcome;
        assert_eq!(outcome.decisions, size * 2 * 5, "{search}");
    }
}

/// Some ten minutes of tools, so `.ci/run` leaves it out.
#[test]
#[ignore = "needs outside tools"]
fn the_tang_nano_routes_a_tour_and_an_assignment_whose_netlists_equal_the_simulator() {
    let tour = generate::uniform_tsp(16, 1).unwrap().into();
    let assignment = generate::uniform_qap(12, 1).unwrap().into();
    for (problem, size) in [(tour, 16), (assignment, 12)] {
        let mut job = Job::new(problem, 1);
        job.engine = job.engine.with("lanes", 1).with("ants", 12);
        job.budget = Budget::iterations(2);
        let folder = build_for(&job, "tang-nano-20k");
        assert!(folder.path().join("paco.fs").is_file());
        let report = check(&job, Product::Netlist, folder.path()).finding;
        assert_eq!(report.unwrap().outcome.decisions, size * 12 * 2);
    }
}
