//! What a check ought to make an engine do, and what it has seen the engine do.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Share;
use crate::protocol::registers::{self as r, Code, command, status};
use crate::protocol::{Access, Register, Transfer};
use crate::rule::Build;

/// A kind of thing to exercise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// Reads and writes of each word of the map.
    Registers,
    /// Each command, on an idle and on a busy engine.
    Commands,
    /// Each reason for which a run ends.
    Stops,
    /// Each kind of access that the engine refuses.
    Refusals,
    /// A restart of the population, and resets.
    Resets,
    /// Ties, and extreme values and sizes.
    Instances,
    /// What only this bus can do.
    Bus,
}

impl Group {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Registers => "register accesses",
            Self::Commands => "commands",
            Self::Stops => "ways to stop",
            Self::Refusals => "refusals",
            Self::Resets => "restarts and resets",
            Self::Instances => "kinds of instance",
            Self::Bus => "bus cases",
        }
    }
}

const UNMAPPED: &str = "an address that is no register's";
const READ_ONLY: &str = "a write to a register that is read-only";
const WRITE_ONLY: &str = "a read of COMMAND";
const UNKNOWN: &str = "an unknown command";
const RANGE: &str = "a value outside a register's range";
const BUSY_WRITE: &str = "a write during a run";
const BUSY_WINDOW: &str = "an access to TABLE_DATA during a run";
const WINDOW_WRITE: &str = "an entry that does not fit its table";
const WINDOW_READ: &str = "a read of a table that cannot be read";

/// Each goal, and whether it has been met.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    goals: BTreeMap<Group, BTreeMap<String, bool>>,
    /// The last access to be noted. A table's thousands of entries are all alike.
    last: Option<(u32, bool, bool, bool)>,
}

fn access_name(word: &str, writes: bool) -> String {
    match writes {
        true => format!("a write to {word}"),
        false => format!("a read of {word}"),
    }
}

fn command_name(code: &Code, is_busy: bool) -> String {
    let when = if is_busy {
        "during a run"
    } else {
        "while idle"
    };
    format!("{} {when}", code.name)
}

fn stops() -> impl Iterator<Item = (u32, String)> {
    let reasons = status::ALL
        .iter()
        .filter(|bit| bit.value > status::DONE.value);
    reasons.map(|bit| (bit.value, format!("a stop with {}", bit.name)))
}

impl Tally {
    /// Sets a goal, which may have been met already.
    pub fn want(&mut self, group: Group, goal: &str) {
        self.goal(group, goal);
    }

    /// Says that a goal has been met.
    pub fn note(&mut self, group: Group, goal: &str) {
        *self.goal(group, goal) = true;
    }

    fn goal(&mut self, group: Group, goal: &str) -> &mut bool {
        let goals = self.goals.entry(group).or_default();
        goals.entry(goal.into()).or_default()
    }

    /// Sets the goals that follow from the register map.
    pub fn want_map(&mut self, build: &Build) {
        for register in r::ALL.iter().filter(|&&at| build.has_register(at)) {
            for (writes, barred) in [(false, Access::Write), (true, Access::Read)] {
                for word in register.words().filter(|_| register.access != barred) {
                    self.want(Group::Registers, &access_name(&word.name, writes));
                }
            }
        }
        for code in command::ALL {
            self.want(Group::Commands, &command_name(code, false));
            self.want(Group::Commands, &command_name(code, true));
        }
        stops().for_each(|(_, stop)| self.want(Group::Stops, &stop));
        for refusal in [
            UNMAPPED,
            READ_ONLY,
            WRITE_ONLY,
            UNKNOWN,
            RANGE,
            BUSY_WRITE,
            BUSY_WINDOW,
            WINDOW_WRITE,
            WINDOW_READ,
        ] {
            self.want(Group::Refusals, refusal);
        }
    }

    /// Notes what an access has shown. Its `answer` is `None` if it was refused.
    pub fn note_access(
        &mut self,
        build: &Build,
        transfer: Transfer,
        was_busy: bool,
        answer: Option<u32>,
    ) {
        let (address, writes) = (transfer.address(), transfer.value().is_some());
        let kind = Some((address, writes, was_busy, answer.is_some()));
        if std::mem::replace(&mut self.last, kind) == kind && address == r::TABLE_DATA.address {
            return;
        }
        let holds = |at: &&Register| at.read().any(|word| word.address() == address);
        let Some(&register) = r::ALL
            .iter()
            .find(holds)
            .filter(|&&at| build.has_register(at))
        else {
            return self.note(Group::Refusals, UNMAPPED);
        };
        let is_given = |code: &&Code| transfer == Transfer::Write(r::COMMAND.address, code.value);
        if let Some(code) = command::ALL.iter().find(is_given) {
            self.note(Group::Commands, &command_name(code, was_busy));
        }
        let Some(value) = answer else {
            let cause = match (register, writes) {
                (r::COMMAND, false) => WRITE_ONLY,
                (r::COMMAND, true) if !was_busy => UNKNOWN,
                (r::TABLE_DATA, _) if was_busy => BUSY_WINDOW,
                (r::TABLE_DATA, true) => WINDOW_WRITE,
                (r::TABLE_DATA, false) => WINDOW_READ,
                _ if register.access == Access::Read => READ_ONLY,
                _ if was_busy => BUSY_WRITE,
                _ => RANGE,
            };
            return self.note(Group::Refusals, cause);
        };
        for word in register.words().filter(|word| word.address == address) {
            self.note(Group::Registers, &access_name(&word.name, writes));
        }
        for (_, stop) in stops().filter(|(bit, _)| register == r::STATUS && value & bit != 0) {
            self.note(Group::Stops, &stop);
        }
    }

    /// How many goals of a group are still to be met.
    pub fn missed(&self, group: Group) -> usize {
        let goals = self
            .goals
            .get(&group)
            .into_iter()
            .flat_map(BTreeMap::values);
        goals.filter(|is_met| !**is_met).count()
    }

    pub fn shares(&self) -> Vec<Share> {
        let share = |(&group, goals): (&Group, &BTreeMap<String, bool>)| {
            let missed = goals.iter().filter(|(_, is_met)| !**is_met);
            let never = Vec::from_iter(missed.map(|(goal, _)| goal.clone()));
            Share {
                group,
                exercised: goals.len() - never.len(),
                of: goals.len(),
                never,
            }
        };
        self.goals.iter().map(share).collect()
    }
}
