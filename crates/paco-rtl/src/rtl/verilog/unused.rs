//! Finds the bits that nothing reads. Linters accept them once a wire called `unused_…` does.

use super::expression::bit_range;
use super::layout::literal;
use super::naming::Names;
use super::term::Kind;
use super::tree::Tree;
use crate::rtl::{Module, bits_for};

/// Each variable, slice or RAM that is declared and never read.
pub(super) fn bits(module: &Module, tree: &Tree, names: &Names) -> Vec<String> {
    let terms = &tree.terms;
    let mut whole = tree.roots();
    if !tree.blocks.is_empty() || !tree.instances.is_empty() {
        whole.push(tree.clock);
    }
    if !tree.instances.is_empty() {
        whole.push(tree.reset);
    }
    let mut slices = vec![Vec::new(); terms.len()];
    let mut memories = vec![false; module.memories.len()];
    for (term, _) in terms.iter().zip(&names.live).filter(|(_, live)| **live) {
        match term.kind {
            Kind::Slice(id, low) => slices[id].push((low, low + term.width)),
            ref kind => whole.extend(kind.operands()),
        }
        if let Kind::Word(memory, _) = term.kind {
            memories[memory] = true;
        }
    }
    for id in whole {
        slices[id].push((0, terms[id].width));
    }

    let mut unused = Vec::new();
    for ((term, name), mut slices) in terms.iter().zip(&names.of).zip(slices) {
        let Some(name) = name else { continue };
        let is_output = module.outputs.iter().any(|port| port.name == *name);
        if is_output || matches!(term.kind, Kind::Label(..)) {
            continue;
        }
        slices.sort_unstable();
        let mut next = 0;
        for (low, end) in slices.into_iter().chain([(term.width, term.width)]) {
            match low.saturating_sub(next) {
                0 => {}
                gap if gap == term.width => unused.push(name.clone()),
                gap => unused.push(format!("{name}{}", bit_range(next, gap))),
            }
            next = next.max(end);
        }
    }
    for (memory, _) in module.memories.iter().zip(memories).filter(|(_, r)| !r) {
        let first = literal(0, bits_for(memory.depth as u64 - 1));
        unused.push(format!("{}[{first}]", memory.name));
    }
    unused
}
