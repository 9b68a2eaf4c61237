//! The random statements of a module.

use paco_rtl::rtl::Signal;

use super::{Duty, Generator, Memory, pick};

impl<'m> Generator<'m, '_> {
    /// Carries out `duties` in order, under conditions nested at most `depth` deep.
    pub fn statements(&mut self, mut duties: &[Duty<'m>], depth: u32) {
        let m = self.m;
        while !duties.is_empty() {
            let (some, rest) = duties.split_at(self.range(1, duties.len() as u32) as usize);
            duties = rest;
            match if depth == 0 { 0 } else { self.range(0, 4) } {
                0 => some.iter().for_each(|&duty| self.perform(duty)),
                1 => {
                    let condition = self.condition();
                    m.when(condition, || self.statements(some, depth - 1));
                }
                2 => {
                    let (condition, (then, otherwise)) =
                        (self.condition(), some.split_at(some.len() / 2));
                    let again = then.iter().filter(|duty| matches!(duty, Duty::Assign(_)));
                    let otherwise: Vec<Duty> = again.chain(otherwise).copied().collect();
                    let this = std::cell::RefCell::new(&mut *self);
                    let block = |duties| this.borrow_mut().statements(duties, depth - 1);
                    m.either(condition, || block(then), || block(&otherwise));
                }
                3 => {
                    // The comment keeps this apart from an earlier switch on the same selector.
                    m.comment("A choice.");
                    let (bits, start) = (self.range(2, 3), self.range(0, 7) as u64);
                    let selector = self.fitted(1, bits);
                    for (value, arm) in (start..).zip(some.chunks(some.len().div_ceil(4))) {
                        let label = m.label(&self.name("label"), bits, value % (1 << bits));
                        m.case(selector, label, || self.statements(arm, depth - 1));
                    }
                }
                _ => self.statements(some, depth - 1),
            }
        }
    }

    fn condition(&mut self) -> Signal<'m> {
        let [a, b] = [(); 2].map(|()| self.fitted(1, 1));
        *pick(self.random, &[a, !a, a & b, a & !b, a | b])
    }

    fn perform(&mut self, duty: Duty<'m>) {
        match duty {
            Duty::Assign(register) => register.set(self.like(register)),
            Duty::Write(index) => {
                let Memory {
                    ram,
                    word,
                    depth,
                    written,
                } = self.rams[index];
                let address = self.address(1, ram);
                ram.write(address, self.fitted(word.len as usize, word.width));
                if let Some(written) = written {
                    let all: Vec<u64> = (0..depth as u64).collect();
                    written.set(written | self.m.constants(ram.address_bits(), &all).is(address));
                }
            }
        }
    }
}
