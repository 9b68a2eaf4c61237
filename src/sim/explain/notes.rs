//! The variables that a waveform has beside the Verilog's: each stage's ant, and each decision.

use super::Decision;
use super::station::{Moment, ROULETTE, STAGES, Seat, Station};
use crate::rule::MAX_ANTS;
use crate::sim::wave::Note;
use paco_rtl::rtl::bits_for;

/// The value of a note that has nothing to say.
const NOTHING: i64 = -1;
const DECISION: &str = "decision";

type Field = fn(&Decision) -> Option<i64>;

/// A decision's notes, but for its slots.
const FIELDS: [(&str, Field); 7] = [
    ("iteration", |it| Some(it.iteration.into())),
    ("ant", |it| Some(it.ant.into())),
    ("step", |it| Some(it.step.into())),
    ("from", |it| it.from.map(i64::from)),
    ("chosen", |it| Some(it.chosen.into())),
    ("draw", |it| Some(it.draw.into())),
    ("threshold", |it| Some(it.threshold as i64)),
];

#[derive(Clone, Copy)]
enum Source {
    Ant(Seat),
    Field(Field),
    Candidate(usize),
    Weight(usize),
}

#[derive(Default)]
pub(super) struct Notes {
    pub notes: Vec<Note>,
    /// Each note's station, and what it shows of that.
    sources: Vec<(usize, Source)>,
}

impl Notes {
    pub fn of(stations: &[Station]) -> Self {
        let mut this = Self::default();
        for (index, station) in stations.iter().enumerate() {
            let mut add = |scope: &str, name: String, group: &str, source| {
                let bits = match source {
                    Source::Ant(_) => bits_for(MAX_ANTS.into()),
                    _ => u32::BITS,
                };
                this.sources.push((index, source));
                this.notes.push(Note {
                    scope: scope.into(),
                    name,
                    group: group.into(),
                    width: bits + 1,
                });
            };
            let fields = FIELDS.map(|(name, field)| (name.to_owned(), Source::Field(field)));
            let slots = (0..station.slots()).flat_map(|slot| {
                let candidate = (format!("candidate_{slot}"), Source::Candidate(slot));
                [candidate, (format!("weight_{slot}"), Source::Weight(slot))]
            });
            for (name, source) in fields.into_iter().chain(slots) {
                add(
                    &station.scope,
                    format!("{DECISION}_{name}"),
                    DECISION,
                    source,
                );
            }
            let roulette = format!("{}.roulette", station.builder);
            let scopes = [(&station.builder, 0), (&roulette, ROULETTE)];
            for (scope, first) in scopes.into_iter().filter(|_| station.has_ring()) {
                for (stage, name) in STAGES.into_iter().enumerate().skip(first) {
                    let source = Source::Ant(Seat::Stage(stage));
                    add(scope, format!("{name}_ant"), name, source);
                }
            }
            for (lane, scope) in station.lanes.iter().enumerate() {
                let source = Source::Ant(Seat::Lane(lane));
                add(scope, "current_ant".into(), "ant", source);
            }
        }
        this
    }

    /// The value of a note. `decisions` are those of the stations.
    pub fn value(
        &self,
        note: usize,
        at: Moment,
        stations: &[Station],
        decisions: &[Option<Decision>],
    ) -> i64 {
        let (station, source) = self.sources[note];
        let decision = decisions[station].as_ref();
        let offer = |slot: usize| decision.and_then(|decision| decision.slots[slot]);
        let value = match source {
            Source::Ant(seat) => stations[station].ant(at, seat).map(i64::from),
            Source::Field(field) => decision.and_then(field),
            Source::Candidate(slot) => offer(slot).map(|(item, _)| item.into()),
            Source::Weight(slot) => offer(slot).map(|(_, weight)| weight as i64),
        };
        value.unwrap_or(NOTHING)
    }

    /// The groups that a viewer should open with, to show a station: titles, and paths.
    pub fn featured(&self, station: usize) -> [(&'static str, Vec<String>); 2] {
        let paths = |of_decision| {
            let own = self.notes.iter().zip(&self.sources);
            let own = own.filter(|(note, source)| {
                source.0 == station
                    && (note.group == DECISION) == of_decision
                    && !note.scope.ends_with(".roulette")
            });
            own.map(|(note, _)| note.path()).collect()
        };
        [("ants", paths(false)), (DECISION, paths(true))]
    }
}
