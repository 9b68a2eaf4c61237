//! Whole runs, which exercise the lanes.

use super::cases::{Case, METRICS, Values};
use super::{Group, Host, LEAST_RUN};
use crate::host::{Colony, Device, Error};
use crate::protocol::registers as r;
use crate::rule::qap::MAX_BAN;
use crate::rule::{Architecture, Build, RING_STAGES};

/// About the cycles that the bus takes for one entry of a table.
const ENTRY_CYCLES: u64 = 7;

/// Each kind of value, metric and option once on a small instance, and the smallest sizes.
pub(super) fn corners(host: &mut Host) -> Result<(), Error> {
    let (size, ants, iterations) = if host.is_thorough {
        (7, 3, 4)
    } else {
        (4, 2, 2)
    };
    let cycles = (host.allowance / 16).max(2 * LEAST_RUN);
    for (turn, values) in Values::ALL.into_iter().enumerate() {
        let case = Case {
            size,
            ants,
            directed: turn % 2 == 0,
            q0: [0.0, 1.0, 0.5][turn % 3],
            metric: turn % METRICS.len(),
            ..Case::small(values)
        };
        solve(host, &case, iterations, cycles)?;
    }
    for size in [1, 2] {
        let case = Case {
            size,
            ants,
            ..Case::small(Values::Random)
        };
        solve(host, &case, iterations, cycles)?;
    }
    Ok(())
}

/// The largest instance that there is time for, and then smaller ones until the time is spent.
pub(super) fn random(host: &mut Host) -> Result<(), Error> {
    let (build, allowance) = (host.bench().build, host.allowance);
    let within = |cycles: u64| {
        let fitting = (1..=build.size).take_while(|&size| first_solution(&build, size) <= cycles);
        fitting.last().unwrap_or(1)
    };
    let busy = match build.architecture() {
        Architecture::Tsp => (RING_STAGES + 2) * build.lanes,
        _ => build.lanes + 1,
    };
    let largest = Case {
        size: within(allowance),
        ants: busy,
        directed: true,
        ..Case::small(Values::Random)
    };
    solve(host, &largest, 4, allowance / 3)?;
    let (end, most) = (
        host.bench().cycle() + allowance * 2 / 3,
        within(allowance / 32),
    );
    for turn in 0.. {
        if host.bench().cycle() >= end {
            break;
        }
        let kinds = [Values::Random, Values::Few, Values::Extreme];
        let case = Case {
            values: kinds[turn % kinds.len()],
            size: host.between(most.div_ceil(3), most),
            ants: host.between(1, 2 * busy),
            directed: host.between(0, 1) == 1,
            q0: f64::from(host.between(0, 4)) / 4.0,
            restart: host.between(0, 3),
            metric: host.between(1, METRICS.len() as u32) as usize - 1,
        };
        let iterations = host.between(3, 12);
        solve(host, &case, iterations, allowance / 16)?;
    }
    Ok(())
}

/// About the cycles from the first entry of a load to the end of the first ant.
fn first_solution(build: &Build, size: u32) -> u64 {
    let (architecture, size) = (build.architecture(), u64::from(size));
    let entries = match architecture {
        Architecture::ThreeOpt => 2 * size,
        _ => 2 * size * size,
    };
    ENTRY_CYCLES * entries + architecture.setup_cycles(size) + architecture.usual_cycles(size, size)
}

/// Loads a case, runs it from a random iteration for `cycles` at most, and reads its state.
fn solve(host: &mut Host, case: &Case, iterations: u32, cycles: u64) -> Result<(), Error> {
    if !host.load(case)? {
        return Ok(());
    }
    let build = host.bench().build;
    let first = host.between(0, u32::MAX - iterations).into();
    host.write(&[(r::ITERATION, first)])?;
    if build.has_register(r::SWAPS) {
        let (swaps, tenure) = (host.between(1, 4 * case.size), host.between(1, MAX_BAN));
        host.write(&[(r::SWAPS, swaps.into()), (r::TENURE, tenure.into())])?;
    }
    host.start(iterations)?;
    let has_ended = host.bench().finish(cycles)?;
    if host.read(r::ITERATION)? > first {
        for goal in case.goals(&build) {
            host.note(Group::Instances, &goal);
        }
    }
    if !has_ended {
        return host.bench().reset();
    }
    for counter in r::ACTIVITIES.into_iter().chain([r::CYCLES, r::STATUS]) {
        host.read(counter)?;
    }
    host.driver.state().map(drop)
}

/// Tables on which an ant finds no city, or no end to its exchanges.
pub(super) fn faults(host: &mut Host) -> Result<(), Error> {
    let build = host.bench().build;
    let tables = build.tables();
    for _ in 0..if host.is_thorough { 6 } else { 1 } {
        let case = Case {
            size: build.size.min(4),
            ants: 2,
            ..Case::small(Values::Random)
        };
        host.load(&case)?;
        match build.architecture() {
            Architecture::Tsp => {
                let geometry = crate::rule::tsp::Geometry::of(&build);
                for (table, rows) in [
                    (geometry.neighbours, 1),
                    (geometry.pages, geometry.pages_per_city),
                ] {
                    let entries = (case.size * rows * table.columns) as usize;
                    host.bench().fill(&table, 0, &vec![0; entries])?;
                }
            }
            // Matrices that are not symmetric, though `DIRECTED` says so.
            Architecture::Qap | Architecture::Tabu => {
                for (table, item) in tables[1..]
                    .iter()
                    .flat_map(|at| (0..case.size).map(move |item| (at, item)))
                {
                    let most = u32::MAX >> (32 - table.width);
                    let row = Vec::from_iter((0..case.size).map(|_| host.between(0, most)));
                    host.bench().fill(table, item << build.item_bits(), &row)?;
                }
            }
            // Any coordinates are an instance.
            Architecture::ThreeOpt => return Ok(()),
        }
        host.start(2)?;
        if host.finish_within(host.allowance / 32)?
            && host.read(r::STATUS)? as u32 & r::status::FAULT.value != 0
        {
            // The next load must put it right.
            host.load(&Case::small(Values::Random))?;
            return host.iterate(1).map(drop);
        }
    }
    Ok(())
}
