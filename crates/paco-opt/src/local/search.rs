//! What every local search implements, and how it is stopped early.

/// Asked now and then whether a long search must end early.
pub type Stop<'a> = &'a dyn Fn() -> bool;

/// For a loop over cities: `None` if it must end at this one. It asks only now and then.
#[inline]
pub(crate) fn go_on(step: u32, stop: Stop) -> Option<()> {
    (step % 64 != 63 || !stop()).then_some(())
}

pub(crate) trait Search: Send + Sync {
    fn fork(&self) -> Box<dyn Search>;
    fn improve(&mut self, solution: &mut [u32], stop: Stop);
}
