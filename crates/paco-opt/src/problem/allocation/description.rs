//! A network as its user writes it, with everything by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The version of the format that this is.
pub const VERSION: u32 = 1;

/// Numbers by name.
pub type Amounts = BTreeMap<String, f64>;

/// Control units, the components to put on them, and what ties those together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    /// [`VERSION`], if it is given.
    pub version: Option<u32>,
    /// A name for reports.
    pub name: Option<String>,
    /// The most that an objective may be, by its name in [`OBJECTIVES`](super::OBJECTIVES).
    #[serde(default, skip_serializing_if = "Amounts::is_empty")]
    pub limits: Amounts,
    /// Without any, all units share one bus.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buses: Vec<Bus>,
    /// The control units.
    pub units: Vec<Unit>,
    /// The components.
    pub components: Vec<Component>,
    /// The communication between components.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<Signal>,
    /// Components that must share a unit, or must not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constraints: Vec<Constraint>,
}

/// A bus.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bus {
    /// Its name.
    pub name: String,
    /// The most load that it may carry.
    pub capacity: Option<f64>,
}

/// A control unit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unit {
    /// Its name.
    pub name: String,
    /// The bus that it is on; needed if there are several.
    pub bus: Option<String>,
    /// What it costs, if it holds any component.
    #[serde(default)]
    pub cost: f64,
    /// What it draws with the ignition off, if it holds a component that is always active.
    #[serde(default = "one")]
    pub standby: f64,
    /// How much it has of each resource; of any other, nothing.
    #[serde(default)]
    pub resources: Amounts,
}

/// Software with the hardware that must be beside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Component {
    /// Its name.
    pub name: String,
    /// Whether it runs with the ignition off.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub always_active: bool,
    /// Those who can supply it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suppliers: Vec<String>,
    /// The units that it may be on; without the list, all.
    pub units: Option<Vec<String>>,
    /// How much it takes of each resource.
    #[serde(default)]
    pub needs: Amounts,
    /// What it costs on each unit, mostly in cable; on any other, nothing.
    #[serde(default)]
    pub costs: Amounts,
}

/// Traffic between two components, which loads their units' buses unless they share a unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signal {
    /// The sender.
    pub from: String,
    /// The receiver.
    pub to: String,
    /// Its load.
    pub load: f64,
}

/// A rule on a list of components.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Constraint {
    /// All are on one unit.
    Together(Vec<String>),
    /// No two are on one unit.
    Apart(Vec<String>),
}

fn one() -> f64 {
    1.0
}
