//! All that a colony remembers between two iterations.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A solution as the engine holds it. [`Instance`](super::Instance) translates to and from the
/// problem's own numbering and cost.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleMember {
    /// A permutation.
    pub items: Vec<u32>,
    /// Its cost by the engine's tables.
    pub cost: u64,
}

/// The state after some whole iterations. With the instance, the parameters and the seed, it
/// decides the rest of the run on any back end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// Finished iterations, and so the number of the next.
    pub iteration: u32,
    /// The population that the next iteration builds from; the elite, if any, comes first.
    pub members: Vec<Option<RuleMember>>,
    /// The last iteration's winner. It joins the population one iteration late, so that
    /// hardware can update while ants are under way.
    pub pending: Option<RuleMember>,
    /// The best solution of the run.
    pub best: Option<RuleMember>,
    /// Iterations since `best` was found.
    pub stagnation: u32,
    /// The ordinary member that the age strategy replaces next, counted from the first.
    pub oldest: u32,
    /// The lowest cost since the last restart, if restarts are on.
    pub record: Option<u64>,
    /// Winners since `record` was set.
    pub stale: u32,
    /// The wrapping sum of every ant's hash.
    pub signature: u32,
}

impl State {
    /// The state before iteration 0, with room for `members`.
    pub fn empty(members: u32) -> Self {
        Self {
            iteration: 0,
            members: vec![None; members as usize],
            pending: None,
            best: None,
            stagnation: 0,
            oldest: 0,
            record: None,
            stale: 0,
            signature: 0,
        }
    }

    /// Every place for a solution, in the engine's order: the members, `pending`, `best`.
    pub fn places(&self) -> impl Iterator<Item = &Option<RuleMember>> {
        self.members.iter().chain([&self.pending, &self.best])
    }

    /// [`places`](Self::places), to change.
    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Option<RuleMember>> {
        let others = [&mut self.pending, &mut self.best];
        self.members.iter_mut().chain(others)
    }

    /// The numbers that it holds.
    pub fn values(&self) -> u64 {
        let solutions = self
            .places()
            .flatten()
            .map(|member| member.items.len() as u64 + 1);
        solutions.sum::<u64>() + 6
    }

    /// The name of a value in which two states differ, such as `best.items[3]`, and both values.
    pub fn first_difference(&self, other: &Self) -> Option<(String, Value, Value)> {
        let tree = |state| serde_json::to_value(state).unwrap_or_default();
        (self != other).then(|| descend("state".into(), &tree(self), &tree(other)))
    }

    /// Makes `winner` the pending winner, and the best if it is better.
    pub fn offer(&mut self, winner: RuleMember) {
        if self
            .best
            .as_ref()
            .is_none_or(|best| winner.cost < best.cost)
        {
            self.best = Some(winner.clone());
            self.stagnation = 0;
        }
        self.pending = Some(winner);
    }
}

/// Follows two unequal values down to where they part.
fn descend(path: String, ours: &Value, theirs: &Value) -> (String, Value, Value) {
    let inner = match (ours, theirs) {
        (Value::Object(a), Value::Object(b)) => {
            let mut fields = a.iter().zip(b.values());
            let field = fields.find(|((_, a), b)| a != b);
            field.map(|((name, a), b)| (format!("{path}.{name}"), a, b))
        }
        (Value::Array(a), Value::Array(b)) => {
            let element = a.iter().zip(b).enumerate().find(|(_, (a, b))| a != b);
            element.map(|(k, (a, b))| (format!("{path}[{k}]"), a, b))
        }
        _ => None,
    };
    let brief = |value: &Value| match value {
        Value::Object(_) => "present".into(),
        Value::Null => "absent".into(),
        other => other.clone(),
    };
    match inner {
        Some((path, ours, theirs)) => descend(path, ours, theirs),
        None => (path, brief(ours), brief(theirs)),
    }
}
