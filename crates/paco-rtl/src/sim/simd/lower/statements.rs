//! Lowers statements. A condition becomes a mask. What it guards runs in every cycle if that is
//! cheap, and otherwise behind a branch that is taken if the mask has any element set.

use std::collections::{HashMap, HashSet};

use super::limbs::Limbs;
use super::{Lowering, Site};
use crate::rtl::netlist::{Binary, NodeId, Statement};
use crate::sim::Simd;
use crate::sim::layout::Form;
use crate::sim::simd::graph::{Op, Row, Step, Value};

/// An arm gets a branch from this many operations on: if its condition is the same in all
/// instances, and otherwise. Measured on our engines.
const BRANCH_FROM: [usize; 2] = [2, 10];

/// A statement, or one arm of it.
enum Item<'s> {
    /// Assignments that need no branch.
    Updates(Vec<Update>),
    Write(usize, NodeId, NodeId),
    /// (Condition, statements).
    Arm(Value, &'s [Statement]),
}

/// A register's new rows, in the elements of a mask.
struct Update {
    register: usize,
    mask: Value,
    rows: Vec<Value>,
}

impl Lowering<'_> {
    /// The steps of `body` in the elements of `mask`.
    pub(super) fn block(&mut self, body: &[Statement], mask: Value) -> Vec<Step> {
        let mut items = self.items(body);
        let roots = items.iter().flat_map(|item| match item {
            Item::Updates(updates) => updates
                .iter()
                .flat_map(|update| update.rows.clone())
                .collect(),
            Item::Write(..) => Vec::new(),
            Item::Arm(condition, _) => vec![*condition],
        });
        let added = self.unneeded(roots.collect(), usize::MAX);
        self.needed.extend(&added);
        for item in &mut items {
            if let Item::Arm(condition, arm) = *item
                && let Some(updates) = self.without_branch(condition, arm)
            {
                *item = Item::Updates(updates);
            }
        }

        // An update waits for the next one of its register, unless a branch comes between them.
        let (mut waits, mut next_merges) = (HashSet::new(), HashMap::new());
        for (position, item) in items.iter().enumerate().rev() {
            match item {
                Item::Updates(updates) => {
                    let merged = updates
                        .iter()
                        .filter(|u| next_merges.insert(u.register, true) == Some(true));
                    waits.extend(merged.map(|update| (position, update.register)));
                }
                Item::Arm(_, arm) => Statement::walk(arm, &mut |statement| {
                    if let Statement::Assign(register, _) = *statement {
                        next_merges.insert(register, false);
                    }
                }),
                Item::Write(..) => {}
            }
        }
        let (mut steps, mut waiting) = (Vec::new(), HashMap::new());
        for (position, item) in items.into_iter().enumerate() {
            match item {
                Item::Updates(updates) => {
                    for update in updates {
                        let update = self.after(waiting.remove(&update.register), update);
                        match waits.contains(&(position, update.register)) {
                            true => drop(waiting.insert(update.register, update)),
                            false => self.store(update, mask, &mut steps),
                        }
                    }
                }
                Item::Write(memory, address, word) => {
                    steps.extend(self.write(memory, address, word, mask))
                }
                Item::Arm(condition, arm) if self.graph.is_full(condition) => {
                    steps.extend(self.block(arm, mask))
                }
                Item::Arm(condition, arm) if self.graph.is_uniform(condition) => {
                    steps.push(Step::If(condition, true, self.block(arm, mask)));
                }
                Item::Arm(condition, arm) => {
                    let mask = self.graph.and(mask, condition);
                    steps.push(Step::If(mask, true, self.block(arm, mask)));
                }
            }
        }
        for value in &added {
            self.needed.remove(value);
        }
        steps
    }

    /// The site of the unit that a statement belongs to, unless it does nothing.
    fn site_of_statement(&self, statement: &Statement) -> Option<Site> {
        let (design, mut unit) = (self.design, None);
        Statement::walk(std::slice::from_ref(statement), &mut |each| match *each {
            Statement::Assign(register, _) => unit = Some(design.registers[register].unit),
            Statement::Write(memory, ..) => unit = Some(design.memories[memory].unit),
            _ => {}
        });
        unit.map(|unit| self.site(unit))
    }

    fn items<'s>(&mut self, body: &'s [Statement]) -> Vec<Item<'s>> {
        let mut items = Vec::new();
        for statement in body {
            let Some(at) = self.site_of_statement(statement) else {
                continue;
            };
            match *statement {
                Statement::Assign(register, _) if self.layout.follows[register] => {}
                Statement::Assign(register, value) => items.push(Item::Updates(vec![Update {
                    register,
                    mask: self.graph.truth(true),
                    rows: self.rows_of(value, self.layout.registers[register].form, at),
                }])),
                Statement::Write(memory, address, word) => {
                    items.push(Item::Write(memory, address, word))
                }
                Statement::When(condition, ref then, ref otherwise) => {
                    let condition = self.mask(condition, 0, at);
                    items.push(Item::Arm(condition, then));
                    items.push(Item::Arm(self.graph.not(condition), otherwise));
                }
                Statement::Switch(selector, ref arms) => {
                    let width = self.design.shape(selector).width;
                    for (label, arm) in arms {
                        let [a, b] = [selector, *label].map(|node| self.number(node, 0, at));
                        let g = &mut self.graph;
                        items.push(Item::Arm(
                            a.binary(g, Binary::Equal, b, width).is_set(g),
                            arm,
                        ));
                    }
                }
                Statement::Comment(_) => {}
            }
        }
        let is_idle = |item: &Item| matches!(*item, Item::Arm(mask, arm) if arm.is_empty() || self.graph.is_zero(mask));
        items.retain(|item| !is_idle(item));
        items
    }

    /// The value of `node` in the rows of a form.
    pub(super) fn rows_of(&mut self, node: NodeId, form: Form, at: Site) -> Vec<Value> {
        let shape = self.design.shape(node);
        let limbs = shape.width.div_ceil(32) as usize;
        let row = |row: usize| match form {
            Form::Packed => self.limb(node, row, at),
            Form::Filled | Form::Opmask => self.mask(node, row, at),
            Form::Limbs | Form::Plain => {
                let Limbs(both) = self.number(node, row / limbs, at);
                both[row % limbs]
            }
        };
        (0..form.rows(shape)).map(row).collect()
    }

    /// The updates of an arm, if they cost less than a branch.
    fn without_branch(&mut self, condition: Value, arm: &[Statement]) -> Option<Vec<Update>> {
        let most = BRANCH_FROM[usize::from(!self.graph.is_uniform(condition))];
        let updates = self.updates(condition, arm, most)?;
        let rows = updates.iter().flat_map(|update| &update.rows);
        let values = rows
            .clone()
            .chain(updates.iter().map(|update| &update.mask));
        let operations = self.unneeded(values.copied().collect(), most).into_iter();
        let loads = |value| match self.graph.op(value) {
            Op::Gather(gather) => gather.count.into(),
            _ => 1,
        };
        let cost = 2 * rows.count() + operations.map(loads).sum::<usize>();
        (cost < most).then_some(updates)
    }

    /// All that `body` does under a condition, unless it writes a RAM or more than `most` registers.
    fn updates(
        &mut self,
        condition: Value,
        body: &[Statement],
        most: usize,
    ) -> Option<Vec<Update>> {
        let mut all: Vec<Update> = Vec::new();
        for item in self.items(body) {
            let updates = match item {
                Item::Updates(updates) => updates,
                Item::Arm(condition, arm) => self.updates(condition, arm, most)?,
                Item::Write(..) => return None,
            };
            for update in updates {
                let earlier = all
                    .iter()
                    .position(|earlier| earlier.register == update.register);
                let update = self.after(earlier.map(|position| all.remove(position)), update);
                all.push(update);
            }
            if all.len() > most {
                return None;
            }
        }
        for update in &mut all {
            update.mask = self.graph.and(condition, update.mask);
        }
        Some(all)
    }

    /// Two updates of one register as one.
    fn after(&mut self, earlier: Option<Update>, mut later: Update) -> Update {
        if let Some(earlier) = earlier {
            for (new, old) in later.rows.iter_mut().zip(earlier.rows) {
                *new = self.graph.select(later.mask, *new, old);
            }
            later.mask = self.graph.or(earlier.mask, later.mask);
        }
        later
    }

    /// The operations behind `values` that nothing around them needs; at most `most` of them.
    fn unneeded(&self, mut values: Vec<Value>, most: usize) -> HashSet<Value> {
        let mut found = HashSet::new();
        while let Some(value) = values.pop().filter(|_| found.len() < most) {
            if !self.graph.is_leaf(value) && !self.needed.contains(&value) && found.insert(value) {
                values.extend(self.graph.op(value).operands());
            }
        }
        found
    }

    fn store(&mut self, update: Update, mask: Value, steps: &mut Vec<Step>) {
        let place = self.layout.registers[update.register];
        let (mask, is_first) = (
            self.graph.and(mask, update.mask),
            self.stored.insert(update.register),
        );
        // Later steps store whatever this one leaves out of a sliding register.
        let is_whole = self.graph.is_full(mask) || place.sliding && is_first;
        for (position, value) in update.rows.into_iter().enumerate() {
            let mut row = self.row(place, position);
            row.offset -= if place.sliding {
                self.layout.step as i32
            } else {
                0
            };
            steps.push(match is_whole {
                true => Step::Store(row, value, None),
                false => self.store_masked(row, value, mask),
            });
        }
    }

    /// The step that stores `value` in the elements of `mask`.
    pub(super) fn store_masked(&mut self, row: Row, value: Value, mask: Value) -> Step {
        let g = &mut self.graph;
        if g.simd == Simd::Avx512 && !g.is_mask(value) {
            return Step::Store(row, value, Some(mask));
        }
        let old = g.alike(value, Op::Reload(row, g.len()), u32::MAX);
        Step::Store(row, g.select(mask, value, old), None)
    }
}
