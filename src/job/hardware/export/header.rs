//! The C header of a core on a memory bus.

use crate::protocol::listing::{self, Constant};
use crate::protocol::registers::{COUNTER_BITS, MAGIC_VALUE};
use crate::rule::stream::CHANCE_BITS;
use crate::rule::{self, Architecture, Build, Kind, Settings, Table, qap, tsp};
use paco_rtl::rtl::verilog::File;

/// The register map in C, with what a program must know of this build.
pub(super) fn header(build: &Build, prefix: &str) -> File {
    let mut groups = vec![of_build(build), of_parameters(build)];
    groups.extend(build.tables().iter().map(|table| of_table(build, table)));
    File {
        name: format!("{prefix}.h"),
        text: listing::c_header(prefix, &groups),
    }
}

fn number((name, value, meaning): (&str, u32, &str)) -> Constant {
    Constant::new(name, format!("{value}u"), meaning)
}

fn of_build(build: &Build) -> Vec<Constant> {
    let identity = [
        ("MAGIC_VALUE", MAGIC_VALUE, "What MAGIC holds."),
        (
            "BUILD_ID_VALUE",
            build.identifier(),
            "What BUILD_ID holds in this build.",
        ),
    ];
    let (is_tour, is_tabu) = (
        build.problem == Kind::Tsp,
        build.architecture() == Architecture::Tabu,
    );
    let mut numbers = vec![
        (
            "SOLVES_TOURS",
            is_tour.into(),
            "1 for tours, 0 for assignments.",
        ),
        ("HAS_TABU", is_tabu.into(), "1 with search=tabu."),
        (
            "ASYMMETRIC",
            build.asymmetric.into(),
            "The largest DIRECTED.",
        ),
        ("MAX_SIZE", build.size, "The largest SIZE."),
        (
            "ITEM_BITS",
            build.item_bits(),
            "The width of a city's or a location's number.",
        ),
        (
            "ENTRY_BITS",
            build.entry_bits,
            "The width of a distance or a matrix entry.",
        ),
        (
            "COST_BITS",
            build.cost_bits,
            "The width of a cost. No solution may cost more.",
        ),
        (
            "COUNTER_BITS",
            COUNTER_BITS,
            "The width of CYCLES and CYCLE_LIMIT.",
        ),
        (
            "ROWS_PER_PLACE",
            1 << build.item_bits(),
            "A solution starts at TABLE_ROW = place * ROWS_PER_PLACE.",
        ),
        (
            "BEST_PLACE",
            build.places() - 1,
            "The place of the best solution.",
        ),
    ];
    match build.architecture() {
        Architecture::Tsp => numbers.extend([
            (
                "ETA_BITS",
                build.wiring.eta_bits,
                "The width of a neighbour's heuristic value.",
            ),
            (
                "DEPTH",
                build.wiring.depth,
                "The most cities on one city's pages.",
            ),
            (
                "PAGES_PER_CITY",
                tsp::Geometry::of(build).pages_per_city,
                "The rows of PAGES_TABLE for each city.",
            ),
        ]),
        Architecture::Qap | Architecture::Tabu => numbers.extend([
            (
                "USUAL_ENTRY_BITS",
                rule::GENERAL_ENTRY_BITS,
                "ENTRY_BITS of an engine that is not sized for an instance.",
            ),
            (
                "WIDEST_COST_BITS",
                rule::MAX_COST_BITS,
                "The most COST_BITS of any engine.",
            ),
        ]),
        Architecture::ThreeOpt => {}
    }
    let word = |(name, value, meaning)| Constant::new(name, format!("{value:#010x}u"), meaning);
    let identity = identity.into_iter().map(word);
    identity.chain(numbers.into_iter().map(number)).collect()
}

fn of_parameters(build: &Build) -> Vec<Constant> {
    let usual = Settings::of(build).parameters;
    let mut constants = Vec::from(
        [
            ("MAX_ANTS", rule::MAX_ANTS, "The largest ANTS."),
            (
                "MAX_Q0",
                u32::from(build.greedy) << CHANCE_BITS,
                "The largest Q0.",
            ),
            ("MAX_RESTART", rule::MAX_RESTART, "The largest RESTART."),
            (
                "DEFAULT_ANTS",
                usual.ants,
                "The parameters that paco uses unless it is told otherwise.",
            ),
            ("DEFAULT_Q0", usual.greedy_chances(), ""),
            ("DEFAULT_RESTART", usual.restart, ""),
        ]
        .map(number),
    );
    match build.architecture() {
        Architecture::Tsp => {
            constants.push(Constant::new(
                "DEFAULT_BETA",
                format!("{:?}", usual.beta),
                "",
            ));
        }
        Architecture::Tabu => {
            constants.push(Constant::new(
                "DEFAULT_TENURE",
                format!("{:?}", usual.tenure),
                "",
            ));
            constants.extend(
                [
                    ("DEFAULT_SWAPS", usual.swaps, ""),
                    ("MAX_SWAPS", (1 << qap::SWAP_BITS) - 1, "The largest SWAPS."),
                    ("MAX_TENURE", qap::MAX_BAN, "The largest TENURE."),
                    (
                        "BAN_PERIOD",
                        qap::BAN_PERIOD,
                        "The swaps in a period of TENURE.",
                    ),
                ]
                .map(number),
            );
        }
        Architecture::Qap | Architecture::ThreeOpt => {}
    }
    constants
}

fn of_table(build: &Build, table: &Table) -> Vec<Constant> {
    let name = table.name.to_uppercase();
    let shape = [
        ("TABLE", table.number, listing::layout(build.problem, table)),
        ("ROWS", table.rows, ""),
        ("COLUMNS", table.columns, ""),
        ("BITS", table.width, ""),
    ];
    let named = |(part, value, meaning)| number((&format!("{name}_{part}"), value, meaning));
    shape.map(named).into()
}
