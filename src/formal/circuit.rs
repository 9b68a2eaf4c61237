//! A design with the driver of each net, and with the nets that can reach the top's outputs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::rtlil::{Bit, Cell, Design, Direction, Module, Wire};

/// What gives a net its value.
#[derive(Debug, Clone, Copy)]
pub(super) enum Driver<'a> {
    Nothing,
    Input,
    Assignment(Bit),
    /// A cell, its port, and the bit of that.
    Cell(&'a Cell, &'a str, usize),
}

/// A module of a [`Circuit`].
pub(super) struct Block<'a> {
    pub module: &'a Module,
    pub drivers: Vec<Driver<'a>>,
    /// The nets that an output may depend on, in any instance and any cycle.
    pub live: Vec<bool>,
    /// The nets with two drivers, and the ports that go both ways.
    pub contested: Vec<usize>,
}

/// The blocks by their modules' names.
pub(super) type Circuit<'a> = BTreeMap<&'a str, Block<'a>>;

/// The generated design and the edited one. If they have the same ports and registers, all of those
/// count as outputs, since a simulation compares them too.
pub(super) fn analyse<'a>(designs: &'a [Design; 2], top: &'a str) -> [Circuit<'a>; 2] {
    let mut circuits = designs.each_ref().map(|design| -> Circuit {
        let block = |(name, module): (&'a String, _)| (name.as_str(), Block::new(design, module));
        design.iter().map(block).collect()
    });
    let observed = circuits.each_ref().map(ports_and_registers);
    let names = (observed.each_ref())
        .map(|wires| BTreeSet::from_iter(wires.iter().map(|(module, wire)| (module, &wire.name))));
    let is_alike = names[0] == names[1];
    for (circuit, wires) in circuits.iter_mut().zip(&observed) {
        let is_output = |(module, wire): &&(&str, &Wire)| {
            is_alike || *module == top && wire.direction == Some(Direction::Output)
        };
        let outputs = wires.iter().filter(is_output);
        let nets = outputs
            .flat_map(|&(module, wire)| wire.nets.clone().map(move |net| (module, Bit::Net(net))));
        mark_live(circuit, nets.collect());
    }
    circuits
}

/// Each with its module's name.
fn ports_and_registers<'a>(circuit: &Circuit<'a>) -> Vec<(&'a str, &'a Wire)> {
    let mut found = Vec::new();
    for (&name, block) in circuit {
        let is_named_register =
            |wire: &Wire| wire.name.starts_with('\\') && block.is_register(wire);
        let wires = block.module.wires.iter();
        let wires = wires.filter(|wire| wire.direction.is_some() || is_named_register(wire));
        found.extend(wires.map(|wire| (name, wire)));
    }
    found
}

impl<'a> Block<'a> {
    fn new(design: &Design, module: &'a Module) -> Self {
        let mut this = Self {
            module,
            drivers: vec![Driver::Nothing; module.owners.len()],
            live: vec![false; module.owners.len()],
            contested: Vec::new(),
        };
        for wire in &module.wires {
            match wire.direction {
                Some(Direction::Input) => this.drivers[wire.nets.clone()].fill(Driver::Input),
                Some(Direction::Both) => this.contested.extend(wire.nets.clone()),
                _ => {}
            }
        }
        for &(target, source) in &module.assignments {
            this.drive(target, Driver::Assignment(source));
        }
        for cell in &module.cells {
            let is_output = |port: &str| match design.get(&cell.kind) {
                Some(child) => {
                    (child.wire(port)).is_some_and(|wire| wire.direction != Some(Direction::Input))
                }
                None if cell.kind.starts_with("$memrd") => port == "\\DATA",
                None => matches!(port, "\\Y" | "\\Q"),
            };
            for (port, bits) in cell.ports.iter().filter(|(port, _)| is_output(port)) {
                for (index, &bit) in bits.iter().enumerate() {
                    this.drive(bit, Driver::Cell(cell, port, index));
                }
            }
        }
        this
    }

    fn drive(&mut self, target: Bit, driver: Driver<'a>) {
        if let Bit::Net(net) = target {
            let earlier = std::mem::replace(&mut self.drivers[net], driver);
            if !matches!(earlier, Driver::Nothing) {
                self.contested.push(net);
            }
        }
    }

    /// The flip-flop that drives `net`, and its bit.
    pub fn flip_flop(&self, net: usize) -> Option<(&'a Cell, usize)> {
        match self.drivers[net] {
            Driver::Cell(cell, _, index) if cell.kind == "$dff" => Some((cell, index)),
            _ => None,
        }
    }

    pub fn is_register(&self, wire: &Wire) -> bool {
        (wire.nets.clone()).any(|net| self.flip_flop(net).is_some())
    }

    /// Whether any of `bits` is live.
    pub fn needs(&self, bits: &[Bit]) -> bool {
        (bits.iter()).any(|bit| matches!(*bit, Bit::Net(net) if self.live[net]))
    }
}

/// Marks all that the bits of `work`, each in its module, may depend on.
fn mark_live<'a>(circuit: &mut Circuit<'a>, mut work: Vec<(&'a str, Bit)>) {
    let mut instances = BTreeMap::<&str, Vec<(&str, &Cell)>>::new();
    for (&parent, block) in &*circuit {
        for cell in &block.module.cells {
            if circuit.contains_key(&*cell.kind) {
                let list = instances.entry(&cell.kind).or_default();
                list.push((parent, cell));
            }
        }
    }
    let mut visited = HashSet::new();
    while let Some((name, bit)) = work.pop() {
        let (Bit::Net(net), Some(block)) = (bit, circuit.get_mut(name)) else {
            continue;
        };
        if std::mem::replace(&mut block.live[net], true) {
            continue;
        }
        let module = block.module;
        match block.drivers[net] {
            Driver::Nothing => {}
            Driver::Assignment(source) => work.push((name, source)),
            Driver::Input => {
                let wire = module.owner(net);
                for (parent, cell) in instances.get(name).into_iter().flatten() {
                    let source = cell.port(&wire.name).get(net - wire.nets.start);
                    work.extend(source.map(|&source| (*parent, source)));
                }
            }
            Driver::Cell(cell, _, index) if cell.kind == "$dff" => {
                let sources = cell.port("\\CLK").iter().chain(cell.port("\\D").get(index));
                work.extend(sources.map(|&source| (name, source)));
            }
            Driver::Cell(cell, port, index) => {
                if let Some(child) = circuit.get(&*cell.kind) {
                    let net = (child.module.wire(port)).and_then(|w| w.nets.clone().nth(index));
                    work.extend(net.map(|net| (&*cell.kind, Bit::Net(net))));
                } else if visited.insert((name, &cell.name)) {
                    let mut cells = vec![cell];
                    if cell.kind.starts_with("$memrd") {
                        cells.extend(module.cells_of(cell.memory(), "$memwr"));
                    }
                    let sources = cells.iter().flat_map(|cell| cell.ports.values().flatten());
                    work.extend(sources.map(|&source| (name, source)));
                }
            }
        }
    }
}
