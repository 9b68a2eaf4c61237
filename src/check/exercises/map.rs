//! Every address, the edges of every register's range, and the window on the tables.

use super::Host;
use crate::host::Error;
use crate::protocol::registers as r;
use crate::protocol::{ADDRESS_BITS, Access, Transfer};

pub(super) fn registers(host: &mut Host) -> Result<(), Error> {
    read_all(host)?;
    let build = host.bench().build;
    let held = r::ALL.iter().filter(|&&at| build.has_register(at));
    let plain = held.filter(|&&at| at.access == Access::ReadWrite && at != r::TABLE_DATA);
    let words = Vec::from_iter(plain.flat_map(|at| at.read()).map(Transfer::address));
    for &address in &words {
        range(host, address)?;
    }
    for place in 0..build.places() {
        let cost = u64::MAX >> (64 - build.cost_bits) >> place;
        host.write(&[(r::PLACE, place.into()), (r::COST, cost)])?;
    }
    for place in 0..build.places() {
        host.write(&[(r::PLACE, place.into())])?;
        host.read(r::COST)?;
    }
    let is_barred = |address: &u32| !words.contains(address) && *address != r::TABLE_DATA.address;
    let step = if host.is_thorough { 1 } else { 4 };
    let addresses = (0..1 << ADDRESS_BITS).step_by(step);
    for address in addresses
        .chain(r::SEED.address + 1..r::SEED.address + 4)
        .filter(is_barred)
    {
        // As a command, 4 is unknown.
        host.try_write(address, 4)?;
        if address % 4 != 0 {
            host.bench().access(Transfer::Read(address))?;
        }
    }
    for unknown in [0].into_iter().chain((2..32).map(|bit| 1 << bit | 1)) {
        host.try_write(r::COMMAND.address, unknown)?;
    }
    read_all(host)?;
    host.bench().reset()?;
    read_all(host)
}

/// Reads every word but the window, behind which a RAM may be unknown.
pub(super) fn read_all(host: &mut Host) -> Result<(), Error> {
    let words = (0..1 << ADDRESS_BITS).step_by(4);
    let mut words = words.filter(|&address| address != r::TABLE_DATA.address);
    words.try_for_each(|address| host.bench().access(Transfer::Read(address)).map(drop))
}

/// Finds the largest value that a word takes, and tries those around both ends of its range.
fn range(host: &mut Host, address: u32) -> Result<(), Error> {
    let (mut fitting, mut excess) = (0, 33);
    while excess - fitting > 1 {
        let width = (fitting + excess) / 2;
        match host.try_write(address, 1 << (width - 1))? {
            true => fitting = width,
            false => excess = width,
        }
    }
    let mut most = u32::MAX.unbounded_shr(32 - fitting);
    if !host.try_write(address, most)? {
        most = 0;
        for bit in (0..fitting).rev() {
            most |= u32::from(host.try_write(address, most | 1 << bit)?) << bit;
        }
    }
    let alone = (0..32).filter(|_| host.is_thorough).map(|bit| 1 << bit);
    let edges = [
        0,
        1,
        most & 0xaaaa_aaaa,
        most,
        most.wrapping_add(1),
        u32::MAX,
    ];
    for value in Vec::from_iter(alone.chain(edges)) {
        if host.try_write(address, value)? {
            host.bench().access(Transfer::Read(address))?;
        }
    }
    Ok(())
}

pub(super) fn tables(host: &mut Host) -> Result<(), Error> {
    let window = r::TABLE_DATA.address;
    for table in host.bench().build.tables() {
        let ones = u32::MAX >> (32 - table.width);
        let powers = (0..table.rows.ilog2()).filter(|_| host.is_thorough);
        let rows = Vec::from_iter(powers.map(|bit| 1 << bit).chain([table.rows - 1, 0]));
        for row in rows {
            let place = [(r::TABLE, table.number.into()), (r::TABLE_ROW, row.into())];
            host.write(&place)?;
            host.try_write(window, ones.wrapping_add(1))?;
            // One entry more reaches the next row, or the table's end.
            for column in 0..=table.columns {
                let entry = if column == 0 {
                    ones
                } else {
                    host.between(0, ones)
                };
                host.try_write(window, entry)?;
            }
            host.read(r::TABLE_ROW)?;
            host.write(&place)?;
            host.read(r::TABLE_DATA)?;
            host.read(r::TABLE_DATA)?;
        }
    }
    Ok(())
}
