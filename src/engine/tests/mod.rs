//! A table of cycles for each module, which also shows how the module is used.
//!
//! A row is `cycles | inputs | outputs | remark`. An input starts as 0, and keeps its value until a
//! row changes it. The outputs must hold in each of the row's cycles. `...` in place of a number
//! waits for the first cycle in which they hold. A vector's elements have commas between them.

mod link;
mod qap;
mod shell;
mod station;
mod tabu;
mod three_opt;
mod tsp;

use std::sync::Arc;

use crate::rule::{Build, Kind, Needs, Settings};
use paco_rtl::rtl::Module;
use paco_rtl::sim::Simulator;

/// The longest that `...` waits.
const MAX_WAIT: u64 = 1000;

/// One module in the simulator, after its reset.
struct Bench(Simulator);

/// Two lanes for up to 8 items, with an elite and one more member, unless `changes` say otherwise.
fn build(kind: Kind, changes: &[(&str, &str)]) -> Build {
    let mut settings = Settings::new(kind);
    let small = [("members", "2"), ("elite", "true"), ("replacement", "age")];
    for (name, value) in small.iter().chain(changes) {
        settings.set(name, value).unwrap();
    }
    settings.sizing.lanes = 2;
    Build::new(Needs::general(kind, 8, None).unwrap(), &settings).unwrap()
}

/// The module `name` of the small engine for `kind`.
fn bench(kind: Kind, name: &str) -> Bench {
    Bench::new(&super::top(&build(kind, &[])).unwrap(), name)
}

/// The ports of one cell of a row, with their values.
fn ports(cell: &str, suffix: &str) -> Vec<(String, Vec<u64>)> {
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).unwrap(),
        None => text.parse().unwrap(),
    };
    let port = |pair: &str| {
        let (name, values) = pair.split_once('=').unwrap();
        (
            format!("{name}{suffix}"),
            values.split(',').map(number).collect(),
        )
    };
    cell.split_whitespace().map(port).collect()
}

impl Bench {
    /// The module `name` within `top`.
    fn new(top: &Arc<Module>, name: &str) -> Self {
        let module = top
            .hierarchy()
            .into_iter()
            .find(|module| module.name == name);
        let mut simulator = Simulator::new(&module.expect(name)).unwrap();
        simulator.set_reset(true);
        simulator.step();
        simulator.set_reset(false);
        Self(simulator)
    }

    /// Fills the RAM at `path` from its first entry on.
    fn fill(mut self, path: &str, entries: impl IntoIterator<Item = u64>) -> Self {
        let ram = self.0.memory(path).unwrap();
        self.0.write_memory(ram, 0, entries).unwrap();
        self
    }

    /// Goes through `table`, and fails at the first output that differs.
    #[track_caller]
    fn run(&mut self, table: &str) {
        for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
            let cells: Vec<_> = row.split('|').map(str::trim).collect();
            for (name, values) in ports(cells[1], "_i") {
                self.0.set_vector(&name, &values).unwrap();
            }
            let expected = ports(cells[2], "_o");
            let found = |simulator: &mut Simulator| {
                let read = |name: &String| (name.clone(), simulator.get_vector(name).unwrap());
                Vec::from_iter(expected.iter().map(|(name, _)| name).map(read))
            };
            let (waits, deadline) = (cells[0] == "...", self.0.cycle() + MAX_WAIT);
            while waits && found(&mut self.0) != expected && self.0.cycle() < deadline {
                self.0.step();
            }
            for _ in 0..if waits { 1 } else { cells[0].parse().unwrap() } {
                let cycle = self.0.cycle() - 1;
                assert_eq!(found(&mut self.0), expected, "in cycle {cycle}, at: {row}");
                self.0.step();
            }
        }
    }
}
