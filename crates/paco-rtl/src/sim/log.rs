//! A log of what is done to a simulator, from which another can do the same.

use super::{Event, Probe, SignalKind, Simulator};

impl Simulator {
    /// Logs all that is done from now on. The log starts with the present inputs.
    pub fn start_log(&mut self) {
        let mut log = vec![Event::Reset(self.in_reset())];
        let signals = self.signals().iter();
        let inputs = signals.take_while(|s| s.kind == SignalKind::Input && s.scope().is_empty());
        for probe in inputs.map(|input| input.probe).collect::<Vec<_>>() {
            let mut values = vec![0; probe.shape().len as usize];
            self.peek_into(probe, &mut values);
            let elements = values.into_iter().enumerate();
            log.extend(elements.map(|(element, value)| Event::Set {
                signal: probe.signal,
                element,
                value,
            }));
        }
        self.log = Some(log);
    }

    /// The events since [`start_log`](Self::start_log) or the last [`take_log`](Self::take_log).
    pub fn log(&self) -> &[Event] {
        self.log.as_deref().unwrap_or_default()
    }

    /// Empties the log, which then goes on.
    pub fn take_log(&mut self) -> Vec<Event> {
        self.log.as_mut().map(std::mem::take).unwrap_or_default()
    }

    #[inline]
    pub(super) fn note(&mut self, event: Event) {
        let Some(log) = &mut self.log else { return };
        match (log.last_mut(), event) {
            (Some(Event::Run(cycles)), Event::Run(more)) => *cycles += more,
            (Some(Event::Tamper), Event::Tamper) => {}
            _ => log.push(event),
        }
    }

    /// Logs a poke that is about to happen.
    #[cold]
    pub(super) fn note_poke(&mut self, probe: Probe, values: &[u64]) {
        if self.signals()[probe.signal].kind == SignalKind::Register {
            return self.note(Event::Tamper);
        }
        for (position, &value) in values.iter().enumerate() {
            if probe.element(position).map(|old| self.peek(old)) != Some(value) {
                self.note(Event::Set {
                    signal: probe.signal,
                    element: probe.first + position,
                    value,
                });
            }
        }
    }
}
