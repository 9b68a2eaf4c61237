//! The signals that a user can name, and how a name is found.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Error;
use super::design::{Design, SignalKind};
use super::layout::{Layout, Place};
use crate::rtl::netlist::Op;
use crate::rtl::{Part, Shape};

/// Tells one simulator from all others, so that it knows the handles that it gave out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Owner(u64);

impl Owner {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A signal, or one of its elements, of the simulator that gave it out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Probe {
    pub(super) owner: Owner,
    pub(super) signal: usize,
    pub(super) first: usize,
    shape: Shape,
}

impl Probe {
    /// The elements that it covers, and their width.
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// A probe of one of its elements; `None` past the end.
    pub fn element(self, position: usize) -> Option<Probe> {
        (position < self.shape.len as usize).then(|| Probe {
            first: self.first + position,
            shape: self.shape.width.into(),
            ..self
        })
    }
}

/// A port, register or named wire.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SignalInfo {
    /// Its instances' names and its own, joined by dots, as in `lane_1.draw_valid_q`.
    pub path: String,
    /// The last part of the path.
    pub name: String,
    /// Its elements and their width.
    pub shape: Shape,
    /// What it is in its module.
    pub kind: SignalKind,
    /// The pipeline stage of a register.
    pub stage: Option<String>,
    /// For the register of a state machine, the name of each value. Otherwise it is empty.
    pub states: BTreeMap<u64, String>,
    /// For reading it.
    pub probe: Probe,
}

impl SignalInfo {
    /// The path of its instance; empty at the top.
    pub fn scope(&self) -> &str {
        self.path.rsplit_once('.').map_or("", |(scope, _)| scope)
    }
}

/// The logic that is settled together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Logic {
    /// The top's outputs, which a driver reads in every cycle.
    Outputs,
    /// Everything that has a name.
    All,
}

/// Where a signal's value is found.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub place: Place,
    /// What must be settled first.
    pub logic: Option<Logic>,
    pub settable: bool,
}

pub(super) struct Signals {
    pub infos: Vec<SignalInfo>,
    pub homes: Vec<Home>,
    by_path: OnceLock<HashMap<String, usize>>,
}

impl Signals {
    pub fn new(design: &Design, layout: &Layout, owner: Owner) -> Self {
        let (mut infos, mut homes) = (Vec::new(), Vec::new());
        for (signal, name) in design.names.iter().enumerate() {
            let (node, top) = (design.source(name.node), !name.path.contains('.'));
            let (place, logic) = match *design.op(node) {
                Op::Register(register) => (layout.registers[register], None),
                Op::Input(input) => (layout.inputs[input], None),
                _ if top && name.kind == SignalKind::Output => {
                    (layout.wires[&node], Some(Logic::Outputs))
                }
                _ => (layout.wires[&node], Some(Logic::All)),
            };
            let settable =
                name.kind == SignalKind::Register || top && name.kind == SignalKind::Input;
            homes.push(Home {
                place,
                logic,
                settable,
            });
            let shape = design.shape(node);
            infos.push(SignalInfo {
                path: name.path.clone(),
                name: last_part(&name.path).into(),
                shape,
                kind: name.kind,
                stage: name.stage.clone(),
                states: name.states.clone(),
                probe: Probe {
                    owner,
                    signal,
                    first: 0,
                    shape,
                },
            });
        }
        Self {
            infos,
            homes,
            by_path: OnceLock::new(),
        }
    }

    pub fn find(&self, path: &str) -> Result<Probe, Error> {
        let paths = self.infos.iter().map(|info| info.path.as_str());
        (self.get(path)).ok_or_else(|| unknown("signal", path, paths))
    }

    pub fn get(&self, path: &str) -> Option<Probe> {
        let paths = self.infos.iter().map(|info| info.path.as_str());
        let index = || paths.clone().map(str::to_owned).zip(0..).collect();
        let by_path = self.by_path.get_or_init(index);
        let whole = |path: &str| by_path.get(path).map(|&signal| &self.infos[signal]);
        let element = || {
            let (stem, suffix) = path.strip_suffix("_q").map_or((path, ""), |s| (s, "_q"));
            let info = whole(&format!("{}{suffix}", stem.rsplit_once('_')?.0))?;
            let parts = Part::of(&info.path, info.shape);
            info.probe
                .element(parts.iter().position(|part| part.name == path)?)
        };
        whole(path).map(|info| info.probe).or_else(element)
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// The error for a name that is not among `paths`, with those that the user may have meant.
pub(super) fn unknown<'a>(
    what: &'static str,
    name: &str,
    paths: impl Iterator<Item = &'a str>,
) -> Error {
    Error::Unknown {
        what,
        name: name.into(),
        near: similar(name, paths),
    }
}

/// The few of `paths` that are most like `name`, the closest first.
pub(super) fn similar<'a>(name: &str, paths: impl Iterator<Item = &'a str>) -> Vec<String> {
    const SUGGESTIONS: usize = 3;
    let likeness = |a, b| strsim::normalized_levenshtein(a, b);
    let mut near: Vec<(f64, &str)> = paths
        // Much longer names are not alike, and are slow to compare.
        .filter(|path| name.len() <= 4 * path.len())
        .map(|path| (likeness(last_part(name), last_part(path)), path))
        .filter(|&(score, _)| score >= 0.5)
        .map(|(score, path)| (score + likeness(name, path), path))
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near = near.iter().take(SUGGESTIONS);
    near.map(|&(_, path)| path.into()).collect()
}
