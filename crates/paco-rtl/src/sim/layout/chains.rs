//! Finds the registers that can slide with the frame.

use std::collections::{HashMap, HashSet};

use crate::rtl::netlist::{Op, Statement};
use crate::sim::design::{Design, UnitId};

/// A unit's sliding registers, in lists in which each delays the one before.
pub(super) fn chains(design: &Design, id: UnitId) -> Vec<Vec<usize>> {
    let unit = &design.units[id];
    let mut assignments: HashMap<usize, usize> = HashMap::new();
    Statement::walk(&unit.body, &mut |statement| {
        if let Statement::Assign(register, _) = *statement {
            *assignments.entry(register).or_default() += 1;
        }
    });
    let sliding = always_assigned(&unit.body);
    let mut next = HashMap::new();
    for statement in &unit.body {
        if let Statement::Assign(register, value) = *statement
            && let Op::Register(source) = *design.op(value)
            && assignments[&register] == 1
            && sliding.binary_search(&source).is_ok()
        {
            next.entry(source).or_insert(register);
        }
    }
    let followers: HashSet<usize> = next.values().copied().collect();
    let mut placed = HashSet::new();
    let mut chains = Vec::new();
    // What is left after the true heads are rings, which may be cut anywhere.
    let heads = sliding.iter().filter(|r| !followers.contains(r));
    for &head in heads.chain(&sliding) {
        let links = std::iter::successors(Some(head), |register| next.get(register).copied());
        let chain: Vec<usize> = links
            .take_while(|&register| placed.insert(register))
            .collect();
        if !chain.is_empty() {
            chains.push(chain);
        }
    }
    chains
}

/// The registers that `body` assigns whichever branches it takes, in order.
fn always_assigned(body: &[Statement]) -> Vec<usize> {
    let mut assigned = Vec::new();
    for statement in body {
        match statement {
            Statement::Assign(register, _) => assigned.push(*register),
            Statement::When(_, then, otherwise) if !otherwise.is_empty() => {
                let (then, otherwise) = (always_assigned(then), always_assigned(otherwise));
                assigned.extend(then.iter().filter(|r| otherwise.binary_search(r).is_ok()));
            }
            _ => {}
        }
    }
    assigned.sort_unstable();
    assigned.dedup();
    assigned
}
