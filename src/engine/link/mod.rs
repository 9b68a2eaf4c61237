//! The serial link: a UART, frames, and a sequencer that is the master of the engine's bus.
//! It has one block RAM of 512 bytes. `docs/link.md` describes the protocol.

mod checksum;
mod deframer;
mod framer;
mod sequencer;
mod uart;

use std::sync::Arc;

use super::Described;
use super::ports::{Request, Response};
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Error, Module, bundle};
use uart::Line;

/// The shortest serial bit, in clock cycles, that the receiver can sample.
pub const MIN_CLOCKS_PER_BIT: u32 = 4;

bundle! {
    /// The state of the link, for LEDs.
    pub(super) struct Health {
        /// A host has greeted the board.
        connected,
        /// Changes with every request.
        traffic,
        /// A frame has been dropped since the last greeting.
        damaged,
    }

    /// The link's outputs.
    pub(super) struct Outputs {
        /// The serial line to the host.
        tx,
        /// The engine's register bus.
        ..bus: Request,
        /// The state of the link.
        ..health: Health,
    }

    /// The outputs of the engine with its link.
    pub(super) struct Linked {
        /// The serial line to the host.
        tx,
        /// The first lane has made a decision.
        working,
        /// A run has ended.
        done,
        /// The state of the link.
        ..health: Health,
    }
}

/// The engine behind a serial port of 8 data bits, no parity and one stop bit. `rx` may change at
/// any time. The outputs after `tx` are for LEDs:
///
/// | output | is 1 |
/// | --- | --- |
/// | `working` | in the cycles in which the first lane decides |
/// | `done` | once a run has ended |
/// | `connected` | once a host has greeted the board |
/// | `traffic` | after every other request |
/// | `damaged` | if a frame has been dropped since the last greeting |
pub fn linked(build: &Build, clocks_per_bit: u32) -> Result<Arc<Module>, Error> {
    let m = Builder::new("linked", "The engine behind a serial port.");
    let line: Line = m.inputs(());
    let (link_pins, link) = m.place("link", &describe(clocks_per_bit)?);
    let (engine_pins, engine) = m.place("engine", &super::assembly::describe(build)?);
    link_pins.connect((line, engine.host));
    engine_pins.connect(link.bus);
    let outputs = Linked {
        tx: link.tx,
        working: m.flag("working", engine.trace.placed.at(0)),
        done: m.flag("done", engine.done),
        health: link.health,
    };
    Ok(m.block(line, outputs)?.module)
}

fn describe(
    clocks_per_bit: u32,
) -> Described<(Line<'static>, Response<'static>), Outputs<'static>> {
    if clocks_per_bit < MIN_CLOCKS_PER_BIT {
        return Err(Error {
            module: "link".into(),
            cause: format!(
                "a serial bit needs at least {MIN_CLOCKS_PER_BIT} clock cycles, not {clocks_per_bit}"
            ),
        });
    }
    let m = Builder::new("link", "Makes a serial port the master of the bus.");
    let checksum = checksum::describe()?;
    let (line, bus): (Line, Response) = m.inputs(((), ()));
    let (receiver_pins, received) = m.place("uart_receiver", &uart::receiver(clocks_per_bit)?);
    let (deframer_pins, deframer) = m.place("deframer", &deframer::describe(&checksum)?);
    let (sequencer_pins, sequencer) = m.place("sequencer", &sequencer::describe()?);
    let (framer_pins, framer) = m.place("framer", &framer::describe(&checksum)?);
    let (transmitter_pins, transmitter) =
        m.place("uart_transmitter", &uart::transmitter(clocks_per_bit)?);

    receiver_pins.connect(line);
    deframer_pins.connect(deframer::Inputs {
        received,
        execution: sequencer.execution,
    });
    sequencer_pins.connect(sequencer::Inputs {
        arrival: deframer.arrival,
        bus,
        reply_ready: framer.reply_ready,
        framer_idle: framer.idle,
    });
    framer_pins.connect(framer::Inputs {
        reply: sequencer.reply,
        send_ready: transmitter.ready,
    });
    transmitter_pins.connect(framer.send);
    let health = Health {
        connected: sequencer.connected,
        traffic: sequencer.traffic,
        damaged: deframer.damaged,
    };
    m.block(
        (line, bus),
        Outputs {
            tx: transmitter.tx,
            bus: sequencer.bus,
            health,
        },
    )
}
