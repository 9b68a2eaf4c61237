//! Checks a description, and turns its names into indices.

use std::collections::{BTreeSet, HashMap};

use super::{
    Amounts, Constraint, Description, Error, MAX_COMPONENTS, MAX_KINDS, MAX_UNITS, Name, Network,
    OBJECTIVES, VERSION,
};

/// No number is larger, so that no sum overflows.
const LARGEST: f64 = 1e100;
const MOST_LISTED: usize = 12;

/// The things of one kind, by name.
struct Names<'a> {
    kind: &'static str,
    list: Vec<&'a str>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    fn new(
        (kind, key): (&'static str, &'static str),
        names: impl IntoIterator<Item = &'a str>,
        range: std::ops::RangeInclusive<usize>,
    ) -> Result<Self, Error> {
        let list: Vec<_> = names.into_iter().collect();
        if !range.contains(&list.len()) {
            let (least, most, count) = (range.start(), range.end(), list.len());
            return Err(whole(format!(
                "a network has {least} to {most} {key}, not {count}"
            )));
        }
        let mut indices = HashMap::new();
        for (index, &name) in list.iter().enumerate() {
            if indices.insert(name, index).is_some() {
                return Err(at(key, index)(format!(
                    "two {key} are called {}",
                    Name(name)
                )));
            }
        }
        Ok(Self {
            kind,
            list,
            indices,
        })
    }

    fn index(&self, name: &str) -> Result<usize, String> {
        self.indices.get(name).copied().ok_or_else(|| {
            let known: Vec<_> = self
                .list
                .iter()
                .map(|name| Name(name).to_string())
                .collect();
            let choice = match known.len() {
                1..=MOST_LISTED => format!("; choose from {}", known.join(", ")),
                _ => String::new(),
            };
            format!("there is no {} {}{choice}", self.kind, Name(name))
        })
    }

    /// The indices of a list that names nothing twice.
    fn each(&self, names: &[String]) -> Result<Vec<usize>, String> {
        let mut seen = BTreeSet::new();
        let index = |name: &String| match self.index(name)? {
            index if seen.insert(index) => Ok(index),
            _ => Err(format!("{} is listed twice", Name(name))),
        };
        names.iter().map(index).collect()
    }

    /// A number for each thing, which is `usual` for one that `amounts` does not name.
    fn row(&self, amounts: &Amounts, usual: f64) -> Result<Vec<f64>, String> {
        let mut row = vec![usual; self.list.len()];
        for (name, &value) in amounts {
            row[self.index(name)?] = amount(&Name(name), value)?;
        }
        Ok(row)
    }
}

fn amount(what: &dyn std::fmt::Display, value: f64) -> Result<f64, String> {
    match (0.0..=LARGEST).contains(&value) {
        true => Ok(value),
        false => Err(format!(
            "{what} is {value}, and must be from 0 to {LARGEST:e}"
        )),
    }
}

fn whole(cause: String) -> Error {
    Error { place: None, cause }
}

fn at(key: &'static str, index: usize) -> impl Fn(String) -> Error {
    move |cause| Error {
        place: Some((key, index)),
        cause,
    }
}

/// The same for a thing with a name.
fn within(names: &Names, key: &'static str, index: usize) -> impl Fn(String) -> Error {
    let (kind, name) = (names.kind, Name(names.list[index]));
    move |cause| at(key, index)(format!("{kind} {name}: {cause}"))
}

impl Network {
    /// Fails on an unknown name, a number out of range, or constraints that contradict each other.
    /// Too few resources are no fault: a search then reports what is short.
    pub fn new(description: Description) -> Result<Self, Error> {
        let Description {
            units,
            components,
            buses,
            ..
        } = &description;
        if let Some(version) = description.version.filter(|&version| version != VERSION) {
            return Err(whole(format!(
                "version {version} is unknown; this paco reads {VERSION}"
            )));
        }
        let unit_names = units.iter().map(|unit| &*unit.name);
        let unit_names = Names::new(("unit", "units"), unit_names, 1..=MAX_UNITS)?;
        let parts = components.iter().map(|component| &*component.name);
        let parts = Names::new(("component", "components"), parts, 1..=MAX_COMPONENTS)?;
        let bus_names = buses.iter().map(|bus| &*bus.name);
        let bus_names = Names::new(("bus", "buses"), bus_names, 0..=MAX_UNITS)?;
        let resources = units.iter().flat_map(|unit| unit.resources.keys());
        let resources: BTreeSet<_> = resources.map(String::as_str).collect();
        let resources = Names::new(("resource", "resources"), resources, 0..=MAX_KINDS)?;
        let suppliers = components.iter().flat_map(|component| &component.suppliers);
        let suppliers: BTreeSet<_> = suppliers.map(String::as_str).collect();
        let suppliers = Names::new(("supplier", "suppliers"), suppliers, 0..=MAX_KINDS)?;
        let goals = Names::new(("objective", "objectives"), OBJECTIVES, 4..=4)?;
        let limits = goals.row(&description.limits, f64::INFINITY);
        let limits = limits.map_err(|cause| whole(format!("limits: {cause}")))?;

        let mut network = Self {
            description: description.clone(),
            resources: resources.list.iter().map(|&name| name.into()).collect(),
            capacities: Vec::new(),
            needs: Vec::new(),
            costs: Vec::new(),
            allowed: Vec::new(),
            suppliers: Vec::new(),
            signals: Vec::new(),
            together: Vec::new(),
            apart: Vec::new(),
            blocks: Vec::new(),
            buses: Vec::new(),
            limits: std::array::from_fn(|goal| limits[goal]),
            grains: [1.0; 4],
        };
        for (index, bus) in buses.iter().enumerate() {
            amount(&"capacity", bus.capacity.unwrap_or(0.0))
                .map_err(within(&bus_names, "buses", index))?;
        }
        for (index, unit) in units.iter().enumerate() {
            let mut add = || {
                amount(&"cost", unit.cost).and(amount(&"standby", unit.standby))?;
                network
                    .capacities
                    .extend(resources.row(&unit.resources, 0.0)?);
                network.buses.push(match &unit.bus {
                    Some(name) => bus_names.index(name)?,
                    None if buses.len() <= 1 => 0,
                    None => return Err("there are several buses, so it needs `bus`".into()),
                });
                Ok(())
            };
            add().map_err(within(&unit_names, "units", index))?;
        }
        for (index, component) in components.iter().enumerate() {
            let mut add = || {
                network.needs.extend(resources.row(&component.needs, 0.0)?);
                network.costs.extend(unit_names.row(&component.costs, 0.0)?);
                let own = suppliers.each(&component.suppliers)?;
                network.suppliers.push(own.iter().map(|bit| 1 << bit).sum());
                let mut allowed = match &component.units {
                    Some(names) if names.is_empty() => return Err("`units` is empty".into()),
                    Some(names) => unit_names.each(names)?,
                    None => (0..units.len()).collect(),
                };
                allowed.sort_unstable();
                network
                    .allowed
                    .push(allowed.iter().map(|&unit| unit as u16).collect());
                Ok(())
            };
            add().map_err(within(&parts, "components", index))?;
        }
        for (index, signal) in description.signals.iter().enumerate() {
            let ends = || {
                Ok((
                    parts.index(&signal.from)?,
                    parts.index(&signal.to)?,
                    amount(&"load", signal.load)?,
                ))
            };
            network.signals.push(ends().map_err(at("signals", index))?);
        }
        network.constrain(&description.constraints, &parts)?;
        network.grains = network.grains();
        Ok(network)
    }

    /// Twelve digits of the most that each objective can be.
    fn grains(&self) -> [f64; 4] {
        let units = &self.description.units;
        let dearest = self.costs.chunks(units.len());
        let dearest = dearest.map(|row| row.iter().copied().fold(0.0, f64::max));
        let most: [f64; 4] = [
            dearest.chain(units.iter().map(|unit| unit.cost)).sum(),
            self.signals.iter().map(|signal| signal.2).sum(),
            units.iter().map(|unit| unit.standby).sum(),
            MAX_KINDS as f64,
        ];
        most.map(|most| libm::exp10(12.0 - libm::log10(most.max(1.0 / LARGEST)).ceil()))
    }

    /// Reads the constraints, joins components into blocks, and looks for contradictions.
    fn constrain(&mut self, constraints: &[Constraint], parts: &Names) -> Result<(), Error> {
        let name = |component: usize| Name(parts.list[component]);
        let listed = |list: &[usize]| {
            let names: Vec<_> = list.iter().map(|&at| name(at).to_string()).collect();
            names.join(", ")
        };
        let mut block_of: Vec<_> = (0..self.components()).collect();
        let own = |(component, allowed): (usize, &Vec<u16>)| (vec![component], allowed.clone());
        self.blocks = self.allowed.iter().enumerate().map(own).collect();
        let mut apart = Vec::new();
        for (index, constraint) in constraints.iter().enumerate() {
            let (Constraint::Together(names) | Constraint::Apart(names)) = constraint;
            let fault = at("constraints", index);
            let list = parts.each(names).map_err(&fault)?;
            if matches!(constraint, Constraint::Apart(_)) {
                apart.push((fault, list));
                continue;
            }
            for pair in list.windows(2) {
                let (kept, joined) = (block_of[pair[0]], block_of[pair[1]]);
                if kept != joined {
                    let (members, open) = std::mem::take(&mut self.blocks[joined]);
                    members.iter().for_each(|&member| block_of[member] = kept);
                    let block = &mut self.blocks[kept];
                    block.0.extend(members);
                    block.1.retain(|unit| open.binary_search(unit).is_ok());
                    if block.1.is_empty() {
                        let names = listed(&block.0);
                        return Err(fault(format!(
                            "{names} must be together, but no unit is open to them all"
                        )));
                    }
                }
            }
            self.together.push(list);
        }
        for (fault, list) in apart {
            let mut seen = HashMap::new();
            for &component in &list {
                if let Some(other) = seen.insert(block_of[component], component) {
                    let (a, b) = (name(other), name(component));
                    return Err(fault(format!(
                        "{a} and {b} must be both together and apart"
                    )));
                }
            }
            let open: Vec<_> = list
                .iter()
                .map(|&at| &self.blocks[block_of[at]].1[..])
                .collect();
            let mut holders = vec![None; self.units()];
            let mut is_seated =
                |item| seat(item, &open, &mut holders, &mut vec![false; self.units()]);
            if !(0..list.len()).all(&mut is_seated) {
                let names = listed(&list);
                return Err(fault(format!(
                    "{names} must be apart, but too few units are open to them"
                )));
            }
            self.apart.push(list);
        }
        self.blocks.retain(|(members, _)| !members.is_empty());
        Ok(())
    }
}

/// Finds `item` a unit of its own, moving others if need be: a step of bipartite matching.
fn seat(item: usize, open: &[&[u16]], holders: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    for unit in open[item].iter().map(|&unit| usize::from(unit)) {
        if !std::mem::replace(&mut tried[unit], true)
            && holders[unit].is_none_or(|holder| seat(holder, open, holders, tried))
        {
            holders[unit] = Some(item);
            return true;
        }
    }
    false
}
