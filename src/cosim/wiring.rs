//! Where each port and register lies in a harness's two arrays of words, and the Verilog that
//! connects the design to them.

use std::ops::Range;

use super::outline::Scope;
use super::{Outline, Tool, Wrapper};
use paco_rtl::rtl::netlist::{Port, Register};
use paco_rtl::rtl::{Module, Part, Shape};

/// What an observed signal is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An input port.
    Input,
    /// An output port.
    Output,
    /// A register with a reset.
    Control,
    /// A register without one.
    Data,
}

/// A port or register that each [`Record`](super::Record) holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Observed {
    /// The instances above it and its name in the netlist, as in `lane_0.draw_valid_q`.
    pub path: String,
    /// The name of a port of the top, where a wrapper gives it another.
    pub alias: Option<String>,
    /// Its elements and their width.
    pub shape: Shape,
    /// What it is.
    pub role: Role,
    /// The place in this list of the register that says when it is never unknown.
    pub valid: Option<usize>,
    /// Its place among a record's values.
    pub elements: Range<usize>,
    /// Its place among the harness's probes.
    pub(super) words: Range<u32>,
}

/// An element's place among the probes.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub bit: u32,
    pub width: u32,
}

#[derive(Default)]
pub(super) struct Wiring {
    /// The top module's outputs come first, then its inputs.
    pub observed: Vec<Observed>,
    pub fields: Vec<Field>,
    /// The first word of each of the top module's inputs. Word 0 is the reset.
    pub inputs: Vec<u32>,
    pub outputs: usize,
    pub probes: u32,
    /// The registers, ports and instances that the Verilog lacks.
    pub absent: Vec<String>,
    input_words: u32,
    /// What lies between the harness's instance and the design's top, with a dot at its end.
    root: String,
    text: String,
    /// For Icarus, where a probe costs far more than a bit: the variables inside the design.
    packed: Option<Packed>,
}

/// Variables that are written to the host side by side, and have no probes of their own.
#[derive(Default)]
struct Packed {
    /// The probes before the first.
    probes: u32,
    /// The statements that write the finished groups.
    text: String,
    /// The open group, lowest first.
    names: Vec<String>,
    bits: u32,
}

/// A group of packed variables ends after this many bits. Icarus copies it for each variable.
const GROUP_BITS: u32 = 256;

/// What the harness needs to drive a [`Wrapper`].
const WRAPPER_STATE: &str = "  reg [7:0] noise = 8'd0;
  reg has_begun = 1'b0;
  always @(posedge clk) {noise, has_begun} <= {noise + 8'd1, 1'b1};
";

/// Each word of a variable of `bits` bits: its lowest bit and its width.
fn words(bits: u32) -> impl DoubleEndedIterator<Item = (u32, u32)> {
    (0..bits.div_ceil(32)).map(move |word| (32 * word, (bits - 32 * word).min(32)))
}

/// A module's outputs, and then its inputs.
fn ports(module: &Module) -> impl Iterator<Item = (&Port, Role)> {
    let outputs = module.outputs.iter().map(|port| (port, Role::Output));
    outputs.chain(module.inputs.iter().map(|port| (port, Role::Input)))
}

impl Wiring {
    /// Connects the module `name`, which is `top` or its wrapper, and observes its ports.
    pub fn at_ports(top: &Module, name: &str, wrapper: Option<&Wrapper>) -> Self {
        let mut this = Self {
            input_words: 1,
            outputs: top.outputs.len(),
            ..Self::default()
        };
        let alias = |port: &str| wrapper.and_then(|at| at.names.get(port).cloned());
        let outer = |port: &str| alias(port).unwrap_or_else(|| port.into());
        let reset = match wrapper {
            Some(wrapper) if wrapper.inverts_reset => "!inputs[0][0]",
            Some(wrapper) if wrapper.resets_itself => "inputs[0][0] && has_begun",
            _ => "inputs[0][0]",
        };
        let mut connections = vec![
            format!(".{}(clk)", outer("clk")),
            format!(".{}({reset})", outer("rst")),
        ];
        for port in &top.inputs {
            let (first, bits) = (this.input_words, top.nodes[port.node].shape.bits());
            let word = |(low, width)| format!("inputs[{}][{}:0]", first + low / 32, width - 1);
            let words: Vec<_> = words(bits).rev().map(word).collect();
            let name = outer(&port.name);
            connections.push(format!(".{name}({{{}}})", words.join(",\n        ")));
            this.inputs.push(first);
            this.input_words += words.len() as u32;
        }
        if let Some(Wrapper { ignored, .. }) = wrapper {
            this.text += WRAPPER_STATE;
            let noisy = |(port, width): &(String, u32)| format!(".{port}(noise[{}:0])", width - 1);
            connections.extend(ignored.iter().map(noisy));
        }
        let connections = connections.join(",\n      ");
        this.text += &format!("  {name} dut (\n      {connections}\n  );\n\n");
        for (port, role) in ports(top) {
            this.signal(
                port.name.clone(),
                alias(&port.name),
                top.nodes[port.node].shape,
                role,
                None,
            );
        }
        this
    }

    /// Also observes each register and inner port that `outline` has.
    pub fn look_inside(
        &mut self,
        tool: Tool,
        top: &Module,
        name: &str,
        wrapper: Option<&Wrapper>,
        outline: &Outline,
    ) {
        self.packed = (tool == Tool::Icarus).then(|| Packed {
            probes: self.probes,
            ..Packed::default()
        });
        let mut found = outline.module(name);
        if let Some(&Wrapper { instance, .. }) = wrapper {
            self.root = format!("{instance}.");
            found = found.and_then(|outer| outline.instance(outer, instance));
            self.absent.extend(found.is_none().then(|| instance.into()));
        }
        if let Some(found) = found {
            self.inside(top, "", found, outline);
        }
        self.close_group();
    }

    /// A harness from its template.
    pub fn fill(&self, template: &str) -> String {
        let packed = self.packed.as_ref();
        let probes = packed.map_or(self.probes, |packed| packed.probes);
        template
            .replace("@INPUTS@", &self.input_words.to_string())
            .replace("@PROBES@", &probes.max(1).to_string())
            .replace("@PACKED@", packed.map_or("", |packed| &packed.text))
            .replace("@WIRING@", &self.text)
    }

    fn inside(&mut self, module: &Module, scope: &str, found: &Scope, outline: &Outline) {
        let has = |register: &&Register| {
            let parts = Part::of(&register.name, register.shape);
            parts.iter().all(|part| found.has(&part.name))
        };
        let (kept, gone): (Vec<_>, Vec<_>) = module.registers.iter().partition(has);
        let path = |name: &str| format!("{scope}{name}");
        self.absent.extend(gone.iter().map(|at| path(&at.name)));
        let first = self.observed.len();
        for register in &kept {
            let role = register.reset.map_or(Role::Data, |_| Role::Control);
            let valid = register.valid.map(|valid| &module.registers[valid].name);
            let valid = valid.and_then(|name| kept.iter().position(|at| at.name == *name));
            let valid = valid.map(|place| first + place);
            self.signal(path(&register.name), None, register.shape, role, valid);
        }
        for child in &module.instances {
            let Some(found) = outline.instance(found, &child.name) else {
                self.absent.push(path(&child.name));
                continue;
            };
            let scope = path(&child.name) + ".";
            for (Port { name, node, .. }, role) in ports(&child.module) {
                let (path, shape) = (format!("{scope}{name}"), child.module.nodes[*node].shape);
                match found.has(name) {
                    true => self.signal(path, None, shape, role, None),
                    false => self.absent.push(path),
                }
            }
            self.inside(&child.module, &scope, found, outline);
        }
    }

    fn signal(
        &mut self,
        path: String,
        alias: Option<String>,
        shape: Shape,
        role: Role,
        valid: Option<usize>,
    ) {
        let (first_word, first_element) = (self.probes, self.fields.len());
        let variables = match role {
            Role::Input | Role::Output => vec![Part {
                name: alias.clone().unwrap_or_else(|| path.clone()),
                elements: 0..shape.len,
            }],
            Role::Control | Role::Data => Part::of(&path, shape),
        };
        for Part { name, elements } in variables {
            let (len, width) = (elements.len() as u32, shape.width);
            let start = 32 * self.probes + self.packed.as_ref().map_or(0, |packed| packed.bits);
            let bits = (0..len).map(|element| start + element * width);
            self.fields.extend(bits.map(|bit| Field { bit, width }));
            self.probe(&format!("{}{name}", self.root), len * width);
        }
        self.observed.push(Observed {
            path,
            alias,
            shape,
            role,
            valid,
            elements: first_element..self.fields.len(),
            words: first_word..self.probes,
        });
    }

    fn close_group(&mut self) {
        let Some(packed) = self.packed.as_mut().filter(|packed| packed.bits > 0) else {
            return;
        };
        let (mut names, bits) = (
            std::mem::take(&mut packed.names),
            std::mem::take(&mut packed.bits),
        );
        let spare = bits.next_multiple_of(32) - bits;
        names.extend((spare > 0).then(|| format!("{spare}'d0")));
        names.reverse();
        packed.text += &format!(
            "        $fwrite(host, \"@FOUR_STATE@\", {{{}}});\n",
            names.join(", ")
        );
        self.probes += bits.div_ceil(32);
    }

    fn probe(&mut self, name: &str, bits: u32) {
        // Verilog would silently cut or pad a variable whose width someone has changed.
        self.text += &format!(
            "  initial if ($bits(dut.{name}) != {bits}) begin $display(\"{name} has %0d bits, \
             but this design needs {bits}\", $bits(dut.{name})); $finish; end\n"
        );
        if let Some(packed) = &mut self.packed {
            packed.names.push(format!("dut.{name}"));
            packed.bits += bits;
            if packed.bits >= GROUP_BITS {
                self.close_group();
            }
            return;
        }
        for (low, width) in words(bits) {
            let range = match bits {
                ..=32 => String::new(),
                _ => format!("[{low}+:{width}]"),
            };
            self.text += &format!("  assign probes[{}] = dut.{name}{range};\n", self.probes);
            self.probes += 1;
        }
    }
}
