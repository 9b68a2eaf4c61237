//! Commands, limits, restarts and resets.

use super::cases::{Case, Values};
use super::{Group, Host, LEAST_RUN, map};
use crate::host::Error;
use crate::protocol::registers::{self as r, command};
use crate::protocol::{Register, Transfer};
use crate::rule::MAX_RESTART;

const RESTART: &str = "a restart of the population";
const IN_RUN: &str = "a reset during a run";
const IN_ACCESS: &str = "a reset during an access";
pub(super) const GOALS: [&str; 3] = [RESTART, IN_RUN, IN_ACCESS];

/// The cycles of a run at which it first looks at its limits lie within these.
const FIRST_LOOK: std::ops::RangeInclusive<u64> = 14..=19;

/// Each limit just below, at and just above its counter. `ITERATION_LIMIT` keeps every run from
/// making an iteration, and the status still shows each limit that is reached.
pub(super) fn edges(host: &mut Host) -> Result<(), Error> {
    let build = host.bench().build;
    let (best, dearest) = (
        u64::from(build.places() - 1),
        u64::MAX >> (64 - build.cost_bits),
    );
    let look = |host: &mut Host, limit: Register, values: &[u64]| {
        for &value in values {
            host.write(&[(limit, value), (r::COMMAND, command::START.value.into())])?;
            host.finish_within(0)?;
        }
        host.write(&[(limit, 0)])
    };
    look(host, r::TARGET, &[1])?;
    host.write(&[(r::PRESENT, 1 << best), (r::PLACE, best)])?;
    for cost in [1, dearest] {
        host.write(&[(r::COST, cost)])?;
        look(host, r::TARGET, &[cost - 1, cost, cost + 1])?;
    }
    for count in [2, 1 << 31] {
        host.write(&[(r::STAGNATION, count), (r::ITERATION, count)])?;
        look(host, r::STAGNATION_LIMIT, &[count - 1, count, count + 1])?;
        look(host, r::ITERATION_LIMIT, &[count - 1, count])?;
    }
    let high = [1 << 32 | 1, 1 << (r::COUNTER_BITS - 1) | 1];
    look(
        host,
        r::CYCLE_LIMIT,
        &Vec::from_iter(FIRST_LOOK.chain(high)),
    )
}

pub(super) fn commands(host: &mut Host) -> Result<(), Error> {
    host.load(&Case::small(Values::Random))?;
    host.command(command::PAUSE)?;
    host.command(command::ACKNOWLEDGE)?;
    host.start(u32::MAX)?;
    host.command(command::START)?;
    host.command(command::ACKNOWLEDGE)?;
    map::read_all(host)?;
    host.read(r::TABLE_DATA)?;
    // Every register takes 1 while the engine is idle, or else 0.
    for word in r::ALL.iter().flat_map(|register| register.read()) {
        host.try_write(word.address(), 1)?;
        host.try_write(word.address(), 0)?;
    }
    host.command(command::PAUSE)?;
    if host.finish_within(0)? {
        host.command(command::PAUSE)?;
        host.read(r::STATUS)?;
        host.command(command::ACKNOWLEDGE)?;
        host.read(r::STATUS)?;
        host.iterate(1)?;
    }
    map::read_all(host)
}

/// Each limit ends a run that has made iterations, and the next goes on from there.
pub(super) fn limits(host: &mut Host) -> Result<(), Error> {
    host.load(&Case::small(Values::Equal))?;
    let any = 1 << host.bench().build.cost_bits;
    for (limit, value) in [
        (r::TARGET, any),
        (r::STAGNATION_LIMIT, 2),
        (r::CYCLE_LIMIT, 100),
    ] {
        host.write(&[(limit, value)])?;
        if !host.iterate(4)? {
            break;
        }
        host.write(&[(limit, 0)])?;
    }
    Ok(())
}

/// No winner beats another where all costs are equal, so `STALE` falls only at a restart.
pub(super) fn restarts(host: &mut Host) -> Result<(), Error> {
    host.load(&Case::small(Values::Equal))?;
    host.write(&[(r::RESTART, 1)])?;
    let mut stale = 0;
    for _ in 0..6 {
        if !host.iterate(1)? {
            return Ok(());
        }
        let before = std::mem::replace(&mut stale, host.read(r::STALE)?);
        if stale < before {
            host.note(Group::Resets, RESTART);
        }
    }
    // The counters at the ends of their ranges.
    let (longest, last) = (u64::from(MAX_RESTART), u64::from(u32::MAX));
    host.write(&[
        (r::RESTART, longest),
        (r::STALE, longest - 1),
        (r::STAGNATION, last - 1),
        (r::ITERATION, last - 4),
    ])?;
    host.iterate(4)?;
    map::read_all(host)
}

pub(super) fn resets(host: &mut Host) -> Result<(), Error> {
    for cycles in 1..=5 {
        host.bench()
            .interrupt(Transfer::Write(r::SEED.address, u32::MAX), cycles)?;
        host.read(r::SEED)?;
        host.note(Group::Resets, IN_ACCESS);
    }
    let (rounds, longest) = if host.is_thorough {
        (12, LEAST_RUN)
    } else {
        (2, 200)
    };
    for _ in 0..rounds {
        host.load(&Case::small(Values::Random))?;
        host.start(u32::MAX)?;
        let cycles = host.between(1, longest as u32);
        if !host.bench().finish(cycles.into())? {
            host.note(Group::Resets, IN_RUN);
        }
        host.bench().reset()?;
        host.read(r::STATUS)?;
    }
    Ok(())
}
