//! All of the engine that knows only permutations and costs.

mod access;
mod best_selection;
mod bus;
mod control;
mod counters;
mod population;
mod replacement;
mod settings;
mod store;
mod window;

use super::Described;
use super::ports::{Broadcast, Progress, Request, Response};
use super::widths::Widths;
use crate::protocol::registers::ACTIVITIES;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Shape, bits_for, bundle};

bundle! {
    /// What comes from the host and from the lanes.
    pub(super) struct Inputs(w: Widths) {
        /// The register bus.
        ..host: Request = (),
        /// The progress of the open iterations.
        ..progress: Progress = w,
        /// How many lanes do each kind of work.
        activity = Shape::vector(ACTIVITIES.len(), bits_for(w.lanes.into())),
    }

    /// What goes to the host and to the lanes.
    pub(super) struct Outputs {
        /// The register bus.
        ..host: Response,
        /// A run has ended, and the host has not acknowledged it.
        done,
        /// What every lane is told.
        ..lanes: Broadcast,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "shell",
        "The bus, the control of iterations, the choice of the winner, and the population.",
    );
    let i: Inputs = m.inputs(Widths::of(build));
    let (bus_pins, bus) = m.place("bus", &bus::describe(build)?);
    let (settings_pins, settings) = m.place("settings", &settings::describe(build)?);
    let (window_pins, window) = m.place("window", &window::describe(build)?);
    let (control_pins, control) = m.place("control", &control::describe(build)?);
    let (counters_pins, counters) = m.place("counters", &counters::describe(build)?);
    let (selection_pins, selection) = m.place("best_selection", &best_selection::describe(build)?);
    let (population_pins, population) = m.place("population", &population::describe(build)?);
    let (store_pins, store) = m.place("store", &store::describe(build)?);

    let read_data = settings.read_data
        | window.read_data
        | control.read_data
        | counters.read_data
        | population.read_data
        | store.read_data;
    let (access, busy, parameters) = (bus.bus, control.busy, settings.settings);
    // Only the counters work in every cycle.
    counters_pins.connect(counters::Inputs {
        bus: access,
        busy,
        starting: control.starting,
        activity: i.activity,
    });
    bus_pins.skipped_when_idle().connect(bus::Inputs {
        host: i.host,
        busy,
        writable: window.writable,
        readable: window.readable,
        read_data,
    });
    settings_pins.skipped_when_idle().connect(access);
    window_pins
        .skipped_when_idle()
        .connect(window::Inputs { bus: access, busy });
    control_pins.skipped_when_idle().connect(control::Inputs {
        bus: access,
        settled: population.settled,
        improved: population.improved,
        published: store.published,
        unfinished: i.progress.unfinished,
        fault: i.progress.fault,
        iteration_signature: selection.signature,
        best_present: population.best_present,
        best_cost: population.best_cost,
        cycles: counters.cycles,
    });
    selection_pins
        .skipped_when_idle()
        .connect(best_selection::Inputs {
            start: control.select,
            size: parameters.size,
            answer: i.progress.answer,
        });
    population_pins
        .skipped_when_idle()
        .connect(population::Inputs {
            bus: access,
            settings: parameters,
            iteration: control.iteration,
            selected: selection.done,
            winner_cost: selection.cost,
            admit: control.admit,
            copied: store.copied,
        });
    store_pins.skipped_when_idle().connect(store::Inputs {
        bus: access,
        busy,
        size: parameters.size,
        window_row: window.row,
        load: window.load,
        winner: selection.winner,
        update: population.update,
        publish: control.publish,
        publish_bank: control.publish_bank,
    });

    let lanes = Broadcast {
        running: control.running,
        open: control.open,
        iteration: control.iteration,
        settings: parameters,
        query: selection.query,
        load: window.load,
        member: store.member,
    };
    let (host, done) = (bus.host, control.done);
    m.block(i, Outputs { host, done, lanes })
}
