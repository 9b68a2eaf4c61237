//! A function that is a sum of parts with no variable in common (Angus 8.3).

use super::{Points, Sample};
use crate::search::{Algorithm, Context, Member, Objective, State};

/// Runs an algorithm for each part, side by side. A point of the whole joins one of each, so one
/// evaluation serves them all.
pub struct Separable {
    parts: Vec<Part>,
    best: Option<Sample>,
}

struct Part {
    space: Points,
    algorithm: Box<dyn Algorithm<Points>>,
    best: Option<Sample>,
    /// How many of this iteration's points are its own.
    asked: usize,
}

impl Separable {
    /// Each part with its algorithm, in the order of the whole's variables. The whole's cost must
    /// rise with that of each part.
    pub fn new(parts: impl IntoIterator<Item = (Points, Box<dyn Algorithm<Points>>)>) -> Self {
        let part = |(space, algorithm)| Part {
            space,
            algorithm,
            best: None,
            asked: 0,
        };
        Self {
            parts: parts.into_iter().map(part).collect(),
            best: None,
        }
    }

    /// Gives each part its own slices of `members`, scored, as many as it `wants`.
    fn share(
        &mut self,
        context: &Context<Points>,
        members: &[Sample],
        wants: impl Fn(&Part) -> usize,
        give: impl Fn(&mut dyn Algorithm<Points>, &Context<Points>, &[Sample]),
    ) {
        let mut first = 0;
        for (index, part) in self.parts.iter_mut().enumerate() {
            let size = part.space.variables().len();
            let own = |member: &Sample| {
                let solution = member.solution[first..][..size].to_vec();
                let score = part.space.score(&solution);
                Member { solution, score }
            };
            let own: Vec<_> = members.iter().take(wants(part)).map(own).collect();
            own.iter()
                .for_each(|member| _ = member.breaks(&mut part.best));
            give(
                &mut *part.algorithm,
                &Context {
                    space: &part.space,
                    ..context.fork(index)
                },
                &own,
            );
            first += size;
        }
        members
            .iter()
            .for_each(|member| _ = member.breaks(&mut self.best));
    }
}

impl Algorithm<Points> for Separable {
    /// One more than any part wants, to join the best of each.
    fn ants(&self) -> usize {
        let most = self.parts.iter().map(|part| part.algorithm.ants()).max();
        most.unwrap_or(1) + usize::from(self.best.is_some())
    }

    fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        let size = context.space.variables().len();
        let mut points: Vec<_> = (0..count).map(|_| Vec::with_capacity(size)).collect();
        let room = (count - usize::from(self.best.is_some())).max(1);
        for (index, part) in self.parts.iter_mut().enumerate() {
            let context = Context {
                space: &part.space,
                ..context.fork(index)
            };
            let own = part
                .algorithm
                .ask(&context, room.min(part.algorithm.ants()));
            let filling = part.best.as_ref().map_or(&own[0], |best| &best.solution);
            for (ant, point) in points.iter_mut().enumerate() {
                point.extend(own.get(ant).unwrap_or(filling));
            }
            part.asked = own.len();
        }
        points
    }

    fn tell(&mut self, context: &Context<Points>, ants: &[Sample]) {
        self.share(
            context,
            ants,
            |part| part.asked,
            |part, context, own| part.tell(context, own),
        );
    }

    fn members(&self) -> Vec<&Sample> {
        self.best.iter().collect()
    }

    fn inject(&mut self, context: &Context<Points>, members: &[Sample]) {
        self.share(
            context,
            members,
            |_| members.len(),
            |part, context, own| part.inject(context, own),
        );
    }

    fn save(&self) -> State {
        let parts = self
            .parts
            .iter()
            .map(|part| (part.algorithm.save(), &part.best));
        State::of(&(parts.collect::<Vec<_>>(), &self.best))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let parts: Vec<(State, Option<Sample>)>;
        (parts, self.best) = state.get()?;
        (parts.len() == self.parts.len()).then_some(())?;
        for (part, (state, best)) in self.parts.iter_mut().zip(parts) {
            part.best = best;
            part.algorithm.restore(&state)?;
        }
        Some(())
    }
}
