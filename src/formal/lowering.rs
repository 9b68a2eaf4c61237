//! Turns one side's nets into [`Logic`], as functions of the module's inputs, its registers, its
//! memories and its instances' outputs. Those that are matched are the same variables on both sides.

use std::collections::HashMap;

use super::circuit::{Block, Driver};
use super::logic::{self, Logic, Node, Value, ZERO};
use super::matching::Matches;
use super::rtlil::{Bit, Cell};

/// The generated module's names for the parts of the edited one.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub inputs: Matches<'a>,
    pub registers: Matches<'a>,
    pub signals: Matches<'a>,
    pub memories: Matches<'a>,
    /// Each instance's name, and those of its outputs.
    pub instances: HashMap<&'a str, (&'a str, Matches<'a>)>,
}

/// The edited side's X bits, by the wire that they are assigned to and their order there.
pub(super) type Unknowns<'a> = HashMap<(&'a str, usize), Value>;

/// Which side is lowered. The edited one comes first.
pub(super) enum Side<'a, 'b> {
    /// Each X is a variable of its own, so a proof holds whatever a tool makes of it.
    Edited(&'b Names<'a>),
    /// An X means that any value will do. It takes that of the edited side's X, or else 0.
    Generated,
}

pub(super) struct Lowering<'a, 'b> {
    pub logic: &'b mut Logic,
    /// The wires that cannot be lowered, and why.
    pub obstacles: Vec<(&'a str, &'static str)>,
    block: &'b Block<'a>,
    side: Side<'a, 'b>,
    unknowns: &'b mut Unknowns<'a>,
    unknowns_seen: HashMap<&'a str, usize>,
    nets: Vec<Progress>,
    cells: HashMap<&'a str, Vec<Value>>,
}

#[derive(Clone, Copy)]
enum Progress {
    Untouched,
    Begun,
    Done(Value),
}

impl<'a, 'b> Lowering<'a, 'b> {
    pub fn new(
        block: &'b Block<'a>,
        side: Side<'a, 'b>,
        logic: &'b mut Logic,
        unknowns: &'b mut Unknowns<'a>,
    ) -> Self {
        Self {
            logic,
            obstacles: Vec::new(),
            block,
            side,
            unknowns,
            unknowns_seen: HashMap::new(),
            nets: vec![Progress::Untouched; block.drivers.len()],
            cells: HashMap::new(),
        }
    }

    /// The values of `bits`, which go to what the generated module calls `target`.
    pub fn values(&mut self, bits: &[Bit], target: &'a str) -> Vec<Value> {
        bits.iter().map(|&bit| self.value(bit, target)).collect()
    }

    /// An address, whose leading zeros do not matter.
    pub fn address(&mut self, port: &Cell, target: &'a str) -> Vec<Value> {
        let mut address = self.values(port.port("\\ADDR"), target);
        while address.len() > 1 && address.last() == Some(&ZERO) {
            address.pop();
        }
        address
    }

    fn value(&mut self, bit: Bit, target: &'a str) -> Value {
        let net = match bit {
            Bit::Constant(bit) => return Value::Constant(bit),
            Bit::Unknown => return self.unknown(target),
            Bit::Net(net) => net,
        };
        match self.nets[net] {
            Progress::Done(value) => return value,
            Progress::Begun => return self.obstacle(target, "is in a combinational loop"),
            Progress::Untouched => self.nets[net] = Progress::Begun,
        }
        let value = self.net(net, target);
        self.nets[net] = Progress::Done(value);
        value
    }

    fn net(&mut self, net: usize, target: &'a str) -> Value {
        let wire = self.block.module.owner(net);
        let (name, bit) = (wire.name.as_str(), net - wire.nets.start);
        let target = match name.starts_with('\\') {
            true => self.shared(name, |names| &names.signals).unwrap_or(name),
            false => target,
        };
        let variable = match self.block.drivers[net] {
            Driver::Nothing => return self.unknown(target),
            Driver::Assignment(source) => return self.value(source, target),
            Driver::Input => {
                (self.shared(name, |names| &names.inputs)).map(|name| format!("input {name} {bit}"))
            }
            Driver::Cell(cell, ..) if cell.kind == "$dff" => {
                let name = self.shared(name, |names| &names.registers);
                name.map(|name| format!("register {name} {bit}"))
            }
            Driver::Cell(cell, port, bit) if is_instance(cell) => match self.side {
                Side::Generated => Some((&*cell.name, port)),
                Side::Edited(names) => (names.instances.get(&*cell.name))
                    .and_then(|(name, ports)| Some((*name, *ports.get(port)?))),
            }
            .map(|(name, port)| format!("instance {name} {port} {bit}")),
            Driver::Cell(cell, _, bit) => return self.output(cell, bit, target),
        };
        match variable {
            Some(name) => self.logic.variable(name),
            None => self.logic.fresh(),
        }
    }

    fn output(&mut self, cell: &'a Cell, bit: usize, target: &'a str) -> Value {
        if let Some(values) = self.cells.get(&*cell.name) {
            return values[bit];
        }
        let values = if logic::is_combinational(&cell.kind) {
            let inputs = cell.ports.iter().filter(|(port, _)| *port != "\\Y");
            let parameter = |name: &String| Some((name.clone(), cell.number(name)?));
            let node = Node {
                kind: cell.kind.clone(),
                parameters: cell.parameters.keys().filter_map(parameter).collect(),
                inputs: (inputs.map(|(port, bits)| (port.clone(), self.values(bits, target))))
                    .collect(),
                width: cell.port("\\Y").len(),
            };
            self.logic.add(node)
        } else if cell.kind.starts_with("$memrd") && cell.number("\\CLK_ENABLE") == Some(0) {
            let memory = match self.shared(cell.memory(), |names| &names.memories) {
                Some(name) => name.into(),
                None => format!("edited {}", cell.memory()),
            };
            let address = self.address(cell, target);
            self.logic.read(&memory, address, cell.port("\\DATA").len())
        } else if cell.ports.contains_key("\\Q") {
            return self.obstacle(target, "is a latch, or has an asynchronous reset");
        } else {
            return self.obstacle(target, "uses an operator that the solver lacks");
        };
        self.cells.entry(&cell.name).or_insert(values)[bit]
    }

    /// The generated module's name for a part, if it has the part.
    fn shared(
        &self,
        name: &'a str,
        among: impl Fn(&'b Names<'a>) -> &'b Matches<'a>,
    ) -> Option<&'a str> {
        match self.side {
            Side::Generated => Some(name),
            Side::Edited(names) => among(names).get(name).copied(),
        }
    }

    fn unknown(&mut self, target: &'a str) -> Value {
        let seen = self.unknowns_seen.entry(target).or_default();
        *seen += 1;
        let entry = self.unknowns.entry((target, *seen));
        match self.side {
            Side::Edited(_) => *entry.or_insert(self.logic.fresh()),
            Side::Generated => *entry.or_insert(ZERO),
        }
    }

    fn obstacle(&mut self, target: &'a str, cause: &'static str) -> Value {
        self.obstacles.push((target, cause));
        self.logic.fresh()
    }
}

fn is_instance(cell: &Cell) -> bool {
    !cell.kind.starts_with('$') || cell.kind.starts_with("$paramod")
}
