//! The first step: a module as terms, and as one `always` block for each stage or topic.

use super::delay::{self, DelayLine};
use super::lower::Lowered;
use super::term::{Kind, Term, TermId};
use crate::rtl::netlist::{Op, Statement};
use crate::rtl::{Module, Shape};

/// A statement of an `always` block.
pub(super) enum Action {
    /// (Target, value).
    Assign(TermId, TermId),
    If(TermId, Vec<Action>, Vec<Action>),
    Case(TermId, Vec<(TermId, Vec<Action>)>),
    Comment(String),
}

/// An `always` block. No other assigns its registers.
pub(super) struct Block {
    pub heading: Vec<String>,
    pub actions: Vec<Action>,
}

/// What the ports of an instance are connected to.
pub(super) struct Connections {
    pub inputs: Vec<TermId>,
    pub outputs: Vec<TermId>,
}

pub(super) struct Tree {
    pub terms: Vec<Term>,
    pub clock: TermId,
    pub reset: TermId,
    pub blocks: Vec<Block>,
    pub delay_lines: Vec<DelayLine>,
    pub instances: Vec<Connections>,
    /// (Port, value), for each output that no instance drives.
    pub outputs: Vec<(TermId, TermId)>,
}

impl Tree {
    pub fn of(module: &Module) -> Self {
        let mut lowered = Lowered::of(module);
        let [clock, reset] =
            ["clk", "rst"].map(|name| lowered.terms.shared(Kind::Variable(name.into()), 1));
        let delay_lines = delay::lines(module);
        let is_delay = |r: &usize| delay_lines.iter().any(|line| line[1..].contains(r));
        let mut body = module.body.clone();
        body.retain(|statement| !matches!(statement, Statement::Assign(r, _) if is_delay(r)));
        let blocks = split(module, &body).into_iter();
        let blocks = blocks.map(|statements| block(module, &mut lowered, statements, reset));
        let mut blocks: Vec<_> = blocks.collect();
        blocks.extend(
            delay_lines
                .iter()
                .map(|line| shift(module, &mut lowered, line, reset)),
        );
        let mut instances = Vec::new();
        for (instance, outputs) in module.instances.iter().zip(lowered.pins.clone()) {
            let inputs = instance.inputs.iter();
            let inputs = inputs.map(|&id| lowered.packed(id)).collect();
            instances.push(Connections { inputs, outputs });
        }
        let mut outputs = Vec::new();
        for port in &module.outputs {
            let value = lowered.packed(port.node);
            let (name, width) = (port.name.clone(), lowered.terms.width(value));
            outputs.push((lowered.terms.shared(Kind::Variable(name), width), value));
        }
        outputs.retain(|(port, value)| port != value);
        Self {
            terms: lowered.terms.all,
            clock,
            reset,
            blocks,
            delay_lines,
            instances,
            outputs,
        }
    }

    /// The terms that `actions` read, in order.
    pub fn reads(&self, actions: &[Action]) -> Vec<TermId> {
        let reads = |action: &Action| match action {
            &Action::Assign(target, value) => match self.terms[target].kind {
                Kind::Word(_, address) => vec![address, value],
                _ => vec![value],
            },
            Action::If(condition, then, otherwise) => {
                [vec![*condition], self.reads(then), self.reads(otherwise)].concat()
            }
            Action::Case(selector, arms) => {
                let arms = arms.iter();
                let arms = arms.flat_map(|(label, arm)| [vec![*label], self.reads(arm)].concat());
                [*selector].into_iter().chain(arms).collect()
            }
            Action::Comment(_) => vec![],
        };
        actions.iter().flat_map(reads).collect()
    }

    /// The terms that the module's statements, instances and outputs read.
    pub fn roots(&self) -> Vec<TermId> {
        let blocks = self.blocks.iter().flat_map(|b| self.reads(&b.actions));
        let inputs = self.instances.iter().flat_map(|c| c.inputs.iter().copied());
        let outputs = self.outputs.iter().map(|&(_, value)| value);
        blocks.chain(inputs).chain(outputs).collect()
    }
}

/// The registers that `statements` assign, with repeats.
fn assigned(statements: &[Statement]) -> Vec<usize> {
    let mut registers = Vec::new();
    Statement::walk(statements, &mut |statement| {
        if let Statement::Assign(register, _) = *statement {
            registers.push(register);
        }
    });
    registers
}

/// The stage of the first register that `statements` assign.
fn stage<'a>(module: &'a Module, statements: &[Statement]) -> Option<&'a str> {
    let first = *assigned(statements).first()?;
    module.registers[first].stage.as_deref()
}

/// Cuts the body at each remark and change of stage, unless a register is assigned on both sides.
fn split<'a>(module: &Module, body: &'a [Statement]) -> Vec<&'a [Statement]> {
    let mut last = vec![0; module.registers.len()];
    for i in 0..body.len() {
        assigned(&body[i..=i]).into_iter().for_each(|r| last[r] = i);
    }
    let is_comment = |i: usize| matches!(body[i], Statement::Comment(_));
    let (mut blocks, mut start, mut open_until) = (Vec::new(), 0, 0);
    for i in 0..body.len() {
        let registers = assigned(&body[i..=i]).into_iter();
        open_until = registers.fold(open_until, |until, r| until.max(last[r]));
        let next = i + 1;
        let changes = || stage(module, &body[i..=i]) != stage(module, &body[next..=next]);
        let cut = next == body.len() || is_comment(next) || changes();
        if cut && open_until <= i && !is_comment(i) {
            blocks.push(&body[start..next]);
            start = next;
        }
    }
    blocks
}

fn block(module: &Module, lowered: &mut Lowered, statements: &[Statement], reset: TermId) -> Block {
    let mut heading = Vec::new();
    let mut rest = statements;
    while let [Statement::Comment(text), after @ ..] = rest {
        heading.push(text.clone());
        rest = after;
    }
    if let Some(stage) = stage(module, rest) {
        heading.insert(0, format!("Stage {stage}."));
    }
    let mut actions = lower(module, lowered, rest);
    let mut registers = assigned(rest);
    registers.sort_unstable();
    registers.dedup();
    let resets = registers.iter().flat_map(|&r| resets(module, lowered, r));
    let resets: Vec<_> = resets
        .map(|(target, value)| Action::Assign(target, value))
        .collect();
    // The reset comes last, so that it wins, and registers without one do not depend on it.
    if !resets.is_empty() {
        actions.push(Action::If(reset, resets, Vec::new()));
    }
    Block { heading, actions }
}

/// A delay line as one shift register for each of its variables.
fn shift(module: &Module, lowered: &mut Lowered, line: &[usize], reset: TermId) -> Block {
    let variables: Vec<_> = line.iter().rev().map(|&r| lowered.variables(r)).collect();
    let shift = |part: usize| {
        let taps: Vec<_> = variables.iter().map(|parts| parts[part]).collect();
        let [targets, sources] = [&taps[..taps.len() - 1], &taps[1..]];
        let [targets, sources] = [targets, sources].map(|taps| lowered.terms.concat(taps.into()));
        Action::Assign(targets, sources)
    };
    let mut actions: Vec<_> = (0..variables[0].len()).map(shift).collect();
    let resets = line[1..]
        .iter()
        .rev()
        .flat_map(|&r| resets(module, lowered, r));
    let (targets, values): (Vec<_>, Vec<_>) = resets.unzip();
    if !targets.is_empty() {
        let [targets, values] = [targets, values].map(|all| lowered.terms.concat(all));
        actions.push(Action::If(
            reset,
            vec![Action::Assign(targets, values)],
            Vec::new(),
        ));
    }
    let (source, cycles) = (&module.registers[line[0]].name, line.len() - 1);
    let heading = vec![format!(
        "Delay line: {source}, up to {cycles} cycles later."
    )];
    Block { heading, actions }
}

/// Each variable of a register that has a reset, with its value then.
fn resets(module: &Module, lowered: &mut Lowered, register: usize) -> Vec<(TermId, TermId)> {
    let shape = module.registers[register].shape;
    let Some(value) = module.registers[register].reset else {
        return Vec::new();
    };
    let values = lowered.each(shape, |this, _| this.terms.literal(value, shape.width));
    lowered
        .variables(register)
        .into_iter()
        .zip(values)
        .collect()
}

fn assignments(targets: Vec<TermId>, values: Vec<TermId>) -> impl Iterator<Item = Action> {
    let pairs = targets.into_iter().zip(values);
    pairs.map(|(target, value)| Action::Assign(target, value))
}

fn lower(module: &Module, lowered: &mut Lowered, statements: &[Statement]) -> Vec<Action> {
    let mut actions = Vec::new();
    for statement in statements {
        match *statement {
            Statement::Assign(register, value) => {
                let mut targets = lowered.variables(register);
                let node = &module.nodes[value];
                let values = match node.op {
                    // Each register gets whole words from a port of its own, as block RAM needs.
                    Op::Read(memory, address) if node.name.is_none() => {
                        let width = module.memories[memory].shape.bits();
                        let ports = module.nodes[address].shape.len;
                        if ports == 1 {
                            targets = vec![lowered.terms.concat(targets)];
                        }
                        lowered.terms.origin = (value, None);
                        lowered.each(Shape::vector(ports as usize, width), |this, i| {
                            let address = this.element(address, i);
                            this.terms.fresh(Kind::Word(memory, address), width)
                        })
                    }
                    _ => lowered.parts[value].clone(),
                };
                actions.extend(assignments(targets, values));
            }
            Statement::Write(memory, address, word) => {
                let (address, word) = (lowered.packed(address), lowered.packed(word));
                let width = lowered.terms.width(word);
                let target = lowered.terms.fresh(Kind::Word(memory, address), width);
                actions.push(Action::Assign(target, word));
            }
            Statement::When(condition, ref then, ref otherwise) => {
                let condition = lowered.packed(condition);
                let then = lower(module, lowered, then);
                let otherwise = lower(module, lowered, otherwise);
                actions.push(Action::If(condition, then, otherwise));
            }
            Statement::Switch(selector, ref arms) => {
                let arms = arms.iter();
                let arms = arms.map(|(id, arm)| (lowered.packed(*id), lower(module, lowered, arm)));
                let arms = arms.collect();
                let selector = lowered.packed(selector);
                // The labels are as wide as the selector, so even a product has its width here.
                actions.push(Action::Case(selector, arms));
            }
            Statement::Comment(ref text) => actions.push(Action::Comment(text.clone())),
        }
    }
    actions
}
