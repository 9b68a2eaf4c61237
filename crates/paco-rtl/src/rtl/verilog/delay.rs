//! Finds delay lines: pipeline registers that only copy each other.

use std::collections::{BTreeMap, HashSet};

use crate::rtl::Module;
use crate::rtl::netlist::{Op, Statement};

/// Registers of which each but the first, the source, takes the one before it in every cycle.
pub(super) type DelayLine = Vec<usize>;

/// The lines of at least two copies. A stage's valid bit is in none, so each stage keeps a block.
pub(super) fn lines(module: &Module) -> Vec<DelayLine> {
    let registers = &module.registers;
    let mut assignments = vec![0; registers.len()];
    Statement::walk(&module.body, &mut |statement| {
        if let Statement::Assign(register, _) = *statement {
            assignments[register] += 1;
        }
    });
    let mut next = BTreeMap::new();
    for pair in module.body.windows(2) {
        // A remark must keep the statement that it is about.
        if let [before, Statement::Assign(copy, value)] = pair
            && !matches!(before, Statement::Comment(_))
            && let Op::Register(source) = module.nodes[*value].op
            && let Some(stage) = &registers[*copy].stage
            && registers[*copy].name != format!("{stage}_valid_q")
            && assignments[*copy] == 1
        {
            next.entry(source).or_insert(*copy);
        }
    }
    let copies: HashSet<_> = next.values().collect();
    let line = |&source| std::iter::successors(Some(source), |r| next.get(r).copied()).collect();
    let lines = next.keys().filter(|r| !copies.contains(r)).map(line);
    lines.filter(|line: &DelayLine| line.len() > 2).collect()
}
