//! The second step: which terms get a wire, and what it is called.
//!
//! A term gets one if Verilog's syntax or width rules need it, if it is logic that is used twice,
//! or if it would make an expression too deep. The name says what the value is for and what it
//! is, as in `cost_sum`.

use std::collections::{HashMap, HashSet};

use super::term::{Kind, Term, TermId};
use super::tree::Tree;
use crate::rtl::netlist::{Binary, NodeId, Op, Statement};
use crate::rtl::{Module, is_identifier};

/// Levels of operators in one expression, beyond which it is hard to read.
const DEEPEST: u32 = 4;

/// Characters in a name that is made of others, beyond which it is no help.
const LONGEST_DESCRIPTION: usize = 40;

pub(super) struct Names {
    /// For each term, the identifier that stands for it.
    pub of: Vec<Option<String>>,
    /// For each term, whether the text holds it.
    pub live: Vec<bool>,
    /// The wire that collects the bits that nothing reads.
    pub unused: String,
}

impl Names {
    pub fn of(module: &Module, tree: &Tree, module_name: &str) -> Self {
        let given = |term: &Term| match &term.kind {
            Kind::Label(name, _) | Kind::Variable(name) | Kind::Wire(name, _) => Some(name.clone()),
            _ => None,
        };
        let mut of: Vec<_> = tree.terms.iter().map(given).collect();
        // A `case` assigns the variable that the design named, with no wire between.
        for term in &tree.terms {
            if let Kind::Wire(ref name, value) = term.kind
                && matches!(tree.terms[value].kind, Kind::Case(..))
            {
                of[value].get_or_insert_with(|| name.clone());
            }
        }
        let memories = module.memories.iter().map(|memory| memory.name.clone());
        let instances = module.instances.iter().map(|child| child.name.clone());
        let others = memories.chain(instances).chain([module_name.into()]);
        let mut taken = Taken(of.iter().flatten().cloned().chain(others).collect());

        let (live, wired) = wires(tree);
        let purposes = purposes(module);
        let mut families: HashMap<(NodeId, String), String> = HashMap::new();
        for (id, term) in tree.terms.iter().enumerate() {
            if let Kind::Pin(instance, output) = term.kind {
                let instance = &module.instances[instance];
                let port = stem(&instance.module.outputs[output].name);
                of[id] = Some(taken.claim(format!("{}_{port}", instance.name)));
            } else if wired[id] && of[id].is_none() {
                let (node, element) = term.origin;
                let (purpose, given_role) = &purposes[node];
                // An element's wire is named after its family, whatever it reads.
                let own = (element.is_none() && given_role.is_none_or(|role| role == "enable"))
                    .then(|| description(&term.kind, purpose, &of));
                let role = given_role.unwrap_or_else(|| role(term));
                let name = own.flatten().unwrap_or(format!("{purpose}_{role}"));
                of[id] = Some(match element {
                    None => taken.claim(name),
                    Some(element) => {
                        let family = families.entry((node, name.clone()));
                        let family = family.or_insert_with(|| taken.claim(name));
                        taken.claim(format!("{family}_{element}"))
                    }
                });
            }
        }
        let unused = taken.claim("unused_bits".into());
        Self { of, live, unused }
    }
}

struct Taken(HashSet<String>);

impl Taken {
    /// `wanted`, or if that is taken, the first free one of `wanted2`, `wanted3` and so on.
    fn claim(&mut self, mut wanted: String) -> String {
        while wanted.contains("__") {
            wanted = wanted.replace("__", "_");
        }
        let numbered = (2..).map(|number: u32| format!("{wanted}{number}"));
        let mut names = [wanted.clone()].into_iter().chain(numbered);
        let name = names.find(|name| !self.0.contains(name) && is_identifier(name));
        let name = name.expect("some number is free");
        self.0.insert(name.clone());
        name
    }
}

/// A name without the suffix of a port or a register.
fn stem(name: &str) -> &str {
    let stems = ["_i", "_o", "_q"].map(|suffix| name.strip_suffix(suffix));
    stems.into_iter().flatten().next().unwrap_or(name)
}

/// For each term: whether it is in use, and whether it needs a name.
fn wires(tree: &Tree) -> (Vec<bool>, Vec<bool>) {
    let terms = &tree.terms;
    let mut uses = vec![0_usize; terms.len()];
    let mut wired = vec![false; terms.len()];
    tree.roots().into_iter().for_each(|id| uses[id] += 1);
    // A product takes its width from the left side of an assignment; nothing else gives it one.
    let is_product = |id: TermId| matches!(terms[id].kind, Kind::Product(..));
    let is_select = |id: TermId| matches!(terms[id].kind, Kind::Select(..));
    // Tools differ in how wide they compute an index, and a product widens its operands.
    let is_open = |id: TermId| {
        use Kind::{Chain, Not, Select, Shift};
        matches!(terms[id].kind, Not(_) | Chain(..) | Shift(..) | Select(..))
    };
    for (id, term) in terms.iter().enumerate().rev() {
        let declared = matches!(term.kind, Kind::Wire(..) | Kind::Pin(..));
        wired[id] |= declared || matches!(term.kind, Kind::Variable(_) | Kind::Label(..));
        wired[id] |= matches!(term.kind, Kind::Case(..));
        // A write's target is not among the uses, but has an address too.
        if let Kind::Word(_, address) = term.kind {
            wired[address] |= is_open(address) || is_product(address);
            wired[address] |= terms[address].kind.operands().into_iter().any(is_select);
        }
        if uses[id] == 0 && !declared {
            continue;
        }
        for operand in term.kind.operands() {
            uses[operand] += 1;
            wired[operand] |= match term.kind {
                Kind::Wire(..) => false,
                Kind::Slice(..) => true,
                Kind::Bit(bits, _) if operand == bits => true,
                Kind::Bit(..) | Kind::Product(..) => is_open(operand) || is_product(operand),
                Kind::Case(..) => {
                    !matches!(terms[operand].kind, Kind::Literal(_) | Kind::Slice(..))
                }
                // Conditionals may follow each other, or be masked terms of a sum, but never nest.
                Kind::Select(.., otherwise) if operand == otherwise => is_product(operand),
                Kind::Chain(Binary::Or, _) | Kind::Concat(_) => is_product(operand),
                _ => is_product(operand) || is_select(operand),
            };
        }
    }
    for &id in tree.instances.iter().flat_map(|child| &child.inputs) {
        wired[id] |= is_product(id);
    }

    let mut depth = vec![0_u32; terms.len()];
    for (id, term) in terms.iter().enumerate() {
        let operands = term.kind.operands();
        let below = operands.iter().map(|&id| depth[id]).max().unwrap_or(0);
        // A chain of conditionals takes a line for each, and is no harder to read when it is long.
        let continues =
            matches!(term.kind, Kind::Select(.., rest) if is_select(rest) && depth[rest] == below);
        let below = below.saturating_sub(continues.into());
        let is_literal = |id: &TermId| matches!(terms[*id].kind, Kind::Literal(_));
        // Repeating these is clearer than a name would be.
        let plain = match term.kind {
            Kind::Literal(_) | Kind::Slice(..) => true,
            Kind::Not(_) | Kind::Repeat(_) | Kind::Shift(..) => below == 0,
            Kind::Concat(_) => below == 0 && operands.len() == 2 && operands.iter().any(is_literal),
            Kind::Chain(Binary::Equal, _) => {
                let is_label = |id: &TermId| matches!(terms[*id].kind, Kind::Label(..));
                below == 0 && operands.iter().any(|id| is_literal(id) || is_label(id))
            }
            _ => false,
        };
        wired[id] |= !plain && uses[id] > 1 || below >= DEEPEST && uses[id] > 0;
        let is_leaf = wired[id] || matches!(term.kind, Kind::Literal(_) | Kind::Slice(..));
        depth[id] = if is_leaf { 0 } else { below + 1 };
    }
    let is_wire = |term: &Term| matches!(term.kind, Kind::Wire(..));
    let live = terms.iter().zip(&uses);
    let live: Vec<_> = live.map(|(term, &n)| n > 0 || is_wire(term)).collect();
    let wired = wired.iter().zip(&live).map(|(a, b)| a & b).collect();
    (live, wired)
}

/// A name that says what a comparison or a multiplexer computes, if what it reads has names.
fn description(kind: &Kind, purpose: &str, names: &[Option<String>]) -> Option<String> {
    let name = |id: TermId| Some(stem(names[id].as_ref()?).to_lowercase());
    let description = match *kind {
        Kind::Chain(Binary::Equal, ref pair) => format!("{}_is_{}", name(pair[0])?, name(pair[1])?),
        Kind::Chain(Binary::Less, ref pair) => {
            format!("{}_below_{}", name(pair[0])?, name(pair[1])?)
        }
        Kind::Select(selector, ..) | Kind::Case(selector, _) => {
            format!("{purpose}_by_{}", name(selector)?)
        }
        _ => return None,
    };
    (description.len() <= LONGEST_DESCRIPTION).then_some(description)
}

/// What kind of value a term is.
fn role(term: &Term) -> &'static str {
    match (&term.kind, term.width) {
        (Kind::Word(..), _) => "word",
        (Kind::Chain(Binary::Add, _), _) => "sum",
        (Kind::Chain(Binary::Subtract, _), _) => "difference",
        (Kind::Chain(Binary::Equal, _), _) => "match",
        (Kind::Chain(Binary::Less, _), _) => "less",
        (Kind::Chain(Binary::Xor, _), _) => "mixed",
        (Kind::Chain(Binary::And, _), 2..) => "masked",
        (Kind::Chain(Binary::Or, _), 2..) => "merged",
        (Kind::Reduce(Binary::Or, _), _) => "any",
        (Kind::Reduce(Binary::And, _), _) => "all",
        (Kind::Product(..), _) => "product",
        (Kind::Shift(..), _) => "shifted",
        (Kind::Select(..) | Kind::Case(..) | Kind::Bit(..), _) => "choice",
        (Kind::Not(_), 2..) => "inverse",
        (_, 1) => "condition",
        _ => "bits",
    }
}

/// What a node is for, and the part that it plays there if it has a special one.
type Purpose = (String, Option<&'static str>);

/// The purpose of each node: the nearest named thing that it feeds.
fn purposes(module: &Module) -> Vec<Purpose> {
    let mut found: Vec<Option<Purpose>> = vec![None; module.nodes.len()];
    let mut claim = |id: NodeId, name: &str, role: Option<&'static str>| {
        found[id].get_or_insert_with(|| (stem(name).into(), role));
    };
    for (id, node) in module.nodes.iter().enumerate() {
        if let Some(name) = &node.name {
            claim(id, name, None);
        }
    }
    Statement::walk(&module.body, &mut |statement| match *statement {
        Statement::Assign(register, value) => {
            claim(value, &module.registers[register].name, Some("d"));
        }
        Statement::Write(memory, address, word) => {
            claim(
                address,
                &module.memories[memory].name,
                Some("write_address"),
            );
            claim(word, &module.memories[memory].name, Some("write_word"));
        }
        _ => {}
    });
    for port in &module.outputs {
        claim(port.node, &port.name, Some("value"));
    }
    for child in &module.instances {
        for (port, &id) in child.module.inputs.iter().zip(&child.inputs) {
            claim(id, &format!("{}_{}", child.name, port.name), Some("in"));
        }
    }
    for (id, node) in module.nodes.iter().enumerate() {
        if let Op::Read(memory, address) = node.op {
            claim(id, &module.memories[memory].name, Some("word"));
            claim(address, &module.memories[memory].name, Some("read_address"));
        }
    }
    Statement::walk(&module.body, &mut |statement| {
        let (id, role) = match *statement {
            Statement::When(condition, ..) => (condition, "enable"),
            Statement::Switch(selector, _) => (selector, "case"),
            _ => return,
        };
        let mut target = None;
        Statement::walk(std::slice::from_ref(statement), &mut |inner| {
            target = target.or(match *inner {
                Statement::Assign(register, _) => Some(&module.registers[register].name),
                Statement::Write(memory, ..) => Some(&module.memories[memory].name),
                _ => None,
            });
        });
        claim(id, target.unwrap_or(&module.name), Some(role));
    });
    let mut inherited: Vec<Option<String>> = vec![None; module.nodes.len()];
    let mut purposes = Vec::new();
    for (id, node) in module.nodes.iter().enumerate().rev() {
        let inherit = || (inherited[id].take().unwrap_or(module.name.clone()), None);
        let purpose = found[id].take().unwrap_or_else(inherit);
        for operand in node.op.operands() {
            inherited[operand] = Some(purpose.0.clone());
        }
        purposes.push(purpose);
    }
    purposes.reverse();
    purposes
}
