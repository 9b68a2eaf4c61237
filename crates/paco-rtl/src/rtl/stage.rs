//! A pipeline stage: registers that share a name and one valid bit.

use super::{Builder, Signal};

/// The registers at the end of one cycle of a pipeline.
#[derive(Debug, Clone, Copy)]
pub struct Stage<'m> {
    m: &'m Builder,
    /// `{stage}_valid_q`: the stage's other registers mean something, and none is unknown.
    pub valid: Signal<'m>,
    /// The valid bit's place among the module's registers, which knows the stage's name.
    index: usize,
}

impl Builder {
    /// A stage that is valid one cycle after `valid`.
    #[track_caller]
    pub fn stage<'m>(&'m self, name: &str, valid: Signal<'m>) -> Stage<'m> {
        let stage = self.open_stage(name);
        stage.valid.set(valid);
        stage
    }

    /// A stage whose registers are set later, which is how a ring closes.
    #[track_caller]
    pub fn open_stage(&self, name: &str) -> Stage<'_> {
        let index = self.module.borrow().registers.len();
        let valid = self.declare(&format!("{name}_valid"), 1.into(), Some(0), Some(name));
        Stage {
            m: self,
            valid,
            index,
        }
    }
}

impl<'m> Stage<'m> {
    /// `value` one cycle later, as `{stage}_{name}_q`.
    #[track_caller]
    pub fn reg(self, name: &str, value: Signal<'m>) -> Signal<'m> {
        self.raw(name, value).valid_with(self.valid)
    }

    /// [`reg`](Self::reg) for a value that may be unknown even when the stage is valid.
    #[track_caller]
    pub fn raw(self, name: &str, value: Signal<'m>) -> Signal<'m> {
        let register = self.open(name, value.shape, None);
        register.set(value);
        register
    }

    /// [`reg`](Self::reg) for a value that the reset clears.
    #[track_caller]
    pub fn flag(self, name: &str, value: Signal<'m>) -> Signal<'m> {
        let register = self.open(name, value.shape, Some(0));
        register.set(value);
        register
    }

    /// A register of this stage that is still to be [`set`](Signal::set).
    #[track_caller]
    pub fn open(
        self,
        name: &str,
        shape: impl Into<super::Shape>,
        reset: Option<u64>,
    ) -> Signal<'m> {
        let stage = self.m.module.borrow().registers[self.index].stage.clone();
        let name = format!("{}_{name}", stage.as_deref().unwrap_or_default());
        self.m.declare(&name, shape.into(), reset, stage.as_deref())
    }
}
