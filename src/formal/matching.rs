//! Guesses which part of an edited module stands for which of the generated one. A wrong guess
//! can only make a proof fail, since all that is matched must be proved equal.

use std::collections::{HashMap, HashSet};

use super::circuit::{Block, Circuit};
use super::rtlil::{self, Direction, Wire};

/// Something with a name.
struct Part<'a> {
    name: &'a str,
    line: Option<u32>,
    /// What a renamed part has in common with its original.
    shape: String,
}

/// The names of the generated parts, by those of the edited ones.
pub(super) type Matches<'a> = HashMap<&'a str, &'a str>;

/// Matches equal names, and then what is left by its shape, in the order of declaration.
fn pair<'a>([mut generated, mut edited]: [Vec<Part<'a>>; 2]) -> Matches<'a> {
    let names: HashSet<_> = generated.iter().map(|part| part.name).collect();
    let same = edited.iter().filter(|part| names.contains(part.name));
    let mut matches: Matches = same.map(|part| (part.name, part.name)).collect();
    for parts in [&mut generated, &mut edited] {
        parts.retain(|part| !matches.contains_key(part.name));
        parts.sort_by_key(|part| (part.line, part.name));
    }
    for part in edited {
        if let Some(at) = generated.iter().position(|old| old.shape == part.shape) {
            matches.insert(part.name, generated.remove(at).name);
        }
    }
    matches
}

fn line(attributes: &std::collections::BTreeMap<String, String>) -> Option<u32> {
    rtlil::place(attributes).map(|(_, line)| line)
}

/// Matches the live wires that the Verilog names and that are `wanted`.
fn wires<'a>(blocks: [&Block<'a>; 2], wanted: impl Fn(&Block, &Wire) -> bool) -> Matches<'a> {
    pair(blocks.map(|block| {
        let is_live = |wire: &&Wire| block.live[wire.nets.clone()].contains(&true);
        let wires = block.module.wires.iter().filter(is_live);
        let wires = wires.filter(|wire| wire.name.starts_with('\\') && wanted(block, wire));
        Vec::from_iter(wires.map(|wire| Part {
            name: &wire.name,
            line: line(&wire.attributes),
            shape: wire.nets.len().to_string(),
        }))
    }))
}

pub(super) fn ports<'a>(blocks: [&Block<'a>; 2], direction: Direction) -> Matches<'a> {
    wires(blocks, |_, wire| wire.direction == Some(direction))
}

pub(super) fn registers<'a>(blocks: [&Block<'a>; 2]) -> Matches<'a> {
    wires(blocks, |block, wire| block.is_register(wire))
}

/// The wires that are no registers.
pub(super) fn signals<'a>(blocks: [&Block<'a>; 2]) -> Matches<'a> {
    wires(blocks, |block, wire| !block.is_register(wire))
}

pub(super) fn memories<'a>(blocks: [&Block<'a>; 2]) -> Matches<'a> {
    pair(blocks.map(|block| {
        let is_read = |name| {
            let ports = block.module.cells_of(name, "$memrd");
            ports.iter().any(|port| block.needs(port.port("\\DATA")))
        };
        let memories = block.module.memories.iter();
        let memories = memories.filter(|memory| is_read(&memory.name));
        Vec::from_iter(memories.map(|memory| Part {
            name: &memory.name,
            line: line(&memory.attributes),
            shape: format!("{:?}", memory.shape),
        }))
    }))
}

pub(super) fn instances<'a>(circuits: [&Circuit<'a>; 2], blocks: [&Block<'a>; 2]) -> Matches<'a> {
    pair([0, 1].map(|side| {
        let cells = blocks[side].module.cells.iter();
        let cells = cells.filter(|cell| circuits[side].contains_key(&*cell.kind));
        Vec::from_iter(cells.map(|cell| Part {
            name: &cell.name,
            line: line(&cell.attributes),
            shape: cell.kind.clone(),
        }))
    }))
}
