//! Reads RTLIL, Yosys's text format. Its JSON would not do: that merges the wires that an
//! assignment joins, which hides second drivers and the names of registers.

use std::collections::{BTreeMap, HashMap};

/// The modules by name.
pub(super) type Design = BTreeMap<String, Module>;
type Attributes = BTreeMap<String, String>;

/// One bit of a signal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bit {
    Constant(bool),
    /// X or Z.
    Unknown,
    /// An index of [`Module::owners`].
    Net(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Input,
    Output,
    Both,
}

#[derive(Debug, Default)]
pub(super) struct Module {
    pub attributes: Attributes,
    pub wires: Vec<Wire>,
    pub memories: Vec<Memory>,
    pub cells: Vec<Cell>,
    /// Each assignment's target and source.
    pub assignments: Vec<(Bit, Bit)>,
    /// The wire of each net.
    pub owners: Vec<usize>,
    names: HashMap<String, usize>,
}

#[derive(Debug)]
pub(super) struct Wire {
    pub name: String,
    pub nets: std::ops::Range<usize>,
    pub direction: Option<Direction>,
    pub attributes: Attributes,
}

#[derive(Debug)]
pub(super) struct Memory {
    pub name: String,
    /// Its width, its size and its first address.
    pub shape: [i64; 3],
    pub attributes: Attributes,
}

#[derive(Debug)]
pub(super) struct Cell {
    /// One of Yosys's own, such as `$add`, or a module's name.
    pub kind: String,
    pub name: String,
    pub parameters: BTreeMap<String, String>,
    pub ports: BTreeMap<String, Vec<Bit>>,
    pub attributes: Attributes,
}

impl Module {
    pub fn wire(&self, name: &str) -> Option<&Wire> {
        self.names.get(name).map(|&index| &self.wires[index])
    }

    pub fn owner(&self, net: usize) -> &Wire {
        &self.wires[self.owners[net]]
    }

    /// The write ports or the initial contents of `memory`, in the order of their priority.
    pub fn cells_of(&self, memory: &str, kind: &str) -> Vec<&Cell> {
        let is_wanted = |cell: &&Cell| cell.kind.starts_with(kind) && cell.memory() == memory;
        let mut cells: Vec<_> = self.cells.iter().filter(is_wanted).collect();
        cells.sort_by_key(|cell| cell.number("\\PORTID").or(cell.number("\\PRIORITY")));
        cells
    }

    /// Takes one signal from `words`, lowest bit first.
    fn signal(&self, words: &mut &[&str]) -> Option<Vec<Bit>> {
        let word = *words.split_off_first()?;
        let mut bits = match word {
            "{" => {
                let mut parts = Vec::new();
                while *words.first()? != "}" {
                    parts.push(self.signal(words)?);
                }
                words.split_off_first();
                parts.into_iter().rev().flatten().collect()
            }
            _ if word.starts_with(['\\', '$']) => {
                self.wire(word)?.nets.clone().map(Bit::Net).collect()
            }
            _ => constant(word)?,
        };
        if let Some(range) = words.first().and_then(|word| word.strip_prefix('[')) {
            let range = range.strip_suffix(']')?;
            let (high, low) = range.split_once(':').unwrap_or((range, range));
            bits = bits.get(low.parse().ok()?..=high.parse().ok()?)?.to_vec();
            words.split_off_first();
        }
        Some(bits)
    }
}

impl Cell {
    /// What a port is connected to; nothing if it is open.
    pub fn port(&self, name: &str) -> &[Bit] {
        self.ports.get(name).map_or(&[], Vec::as_slice)
    }

    /// A parameter's value.
    pub fn number(&self, name: &str) -> Option<u64> {
        let bits = constant(self.parameters.get(name)?)?;
        let digits = bits.iter().rev().map(|&bit| bit == Bit::Constant(true));
        Some(digits.fold(0, |number, digit| number << 1 | u64::from(digit)))
    }

    /// The memory that it is a port of, or nothing.
    pub fn memory(&self) -> &str {
        let quoted = self.parameters.get("\\MEMID").map_or("", String::as_str);
        let name = quoted.trim_matches('"');
        name.strip_prefix('\\').unwrap_or(name)
    }
}

/// The bits of `8'0000x101`, of `8'x` or of a decimal number, lowest first.
pub(super) fn constant(word: &str) -> Option<Vec<Bit>> {
    let Some((width, digits)) = word.split_once('\'') else {
        let number: i64 = word.parse().ok()?;
        return Some(Vec::from_iter(
            (0..32).map(|k| Bit::Constant(number >> k & 1 == 1)),
        ));
    };
    let bit = |digit| match digit {
        '0' | '1' => Bit::Constant(digit == '1'),
        _ => Bit::Unknown,
    };
    let mut bits = Vec::from_iter(digits.trim_start_matches('s').chars().rev().map(bit));
    let fill = match bits.last() {
        Some(Bit::Unknown) => Bit::Unknown,
        _ => Bit::Constant(false),
    };
    bits.resize(width.parse().ok()?, fill);
    Some(bits)
}

/// The file and the line that something was declared in.
pub(super) fn place(attributes: &Attributes) -> Option<(&str, u32)> {
    let source = attributes.get("\\src")?.trim_matches('"');
    let (file, span) = source.split('|').next()?.rsplit_once(':')?;
    let line = span.split('.').next()?.parse().ok()?;
    Some((file.trim_start_matches("./"), line))
}

/// Reads a design that has no processes left. The error is the line that was not understood.
pub(super) fn parse(text: &str) -> Result<Design, String> {
    let mut parser = Parser::default();
    for line in text.lines() {
        let words: Vec<_> = line.split_ascii_whitespace().collect();
        parser.statement(&words).ok_or(line.trim())?;
    }
    Ok(parser.design)
}

#[derive(Default)]
struct Parser {
    design: Design,
    name: String,
    module: Module,
    cell: Option<Cell>,
    /// For whatever is declared next.
    attributes: Attributes,
}

impl Parser {
    fn statement(&mut self, words: &[&str]) -> Option<()> {
        use std::mem::take;
        let option = |name, default| match words.iter().position(|&word| word == name) {
            Some(at) => words.get(at + 1)?.parse::<i64>().ok(),
            None => Some(default),
        };
        let module = &mut self.module;
        match (words, &mut self.cell) {
            ([] | ["#" | "autoidx", ..], _) | (["parameter", ..], None) => {}
            (["attribute", name, value @ ..], _) => {
                self.attributes.insert((*name).into(), value.join(" "));
            }
            (["module", name], _) => {
                (self.name, module.attributes) = ((*name).into(), take(&mut self.attributes));
            }
            (["wire", options @ .., name], _) => {
                let (index, first) = (module.wires.len(), module.owners.len());
                let end = first + usize::try_from(option("width", 1)?).ok()?;
                module.owners.resize(end, index);
                module.names.insert((*name).into(), index);
                module.wires.push(Wire {
                    name: (*name).into(),
                    nets: first..end,
                    direction: options.iter().find_map(|&word| match word {
                        "input" => Some(Direction::Input),
                        "output" => Some(Direction::Output),
                        "inout" => Some(Direction::Both),
                        _ => None,
                    }),
                    attributes: take(&mut self.attributes),
                });
            }
            (["memory", .., name], _) => module.memories.push(Memory {
                name: (*name).into(),
                shape: [
                    option("width", 1)?,
                    option("size", 0)?,
                    option("offset", 0)?,
                ],
                attributes: take(&mut self.attributes),
            }),
            (["cell", kind, name], cell) => {
                *cell = Some(Cell {
                    kind: (*kind).into(),
                    name: (*name).into(),
                    parameters: BTreeMap::new(),
                    ports: BTreeMap::new(),
                    attributes: take(&mut self.attributes),
                });
            }
            (["parameter", rest @ ..], Some(cell)) => {
                let at = rest.iter().position(|word| word.starts_with(['\\', '$']))?;
                let value = rest[at + 1..].join(" ");
                cell.parameters.insert(rest[at].into(), value);
            }
            (["connect", port, signal @ ..], Some(cell)) => {
                let bits = module.signal(&mut &*signal)?;
                cell.ports.insert((*port).into(), bits);
            }
            (["connect", signals @ ..], None) => {
                let rest = &mut &*signals;
                let (targets, sources) = (module.signal(rest)?, module.signal(rest)?);
                module.assignments.extend(targets.into_iter().zip(sources));
            }
            (["end"], cell @ Some(_)) => module.cells.extend(cell.take()),
            (["end"], None) => {
                self.design.insert(take(&mut self.name), take(module));
            }
            _ => return None,
        }
        Some(())
    }
}
