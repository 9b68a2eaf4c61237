//! Who leaves a full population (Angus 4.3.1 and 5.4.3). Each works for any kind of solution.

mod age;
mod crowding;
mod probability;
mod quality;
mod strategy;

pub use age::Age;
pub use crowding::Crowding;
pub use probability::{AgeProbability, Probability};
pub use quality::Quality;

use super::{Parameters, Space};
pub use strategy::Replacement;

/// The strategy that the parameter `replacement` names.
pub fn chosen<P: Space>(
    parameters: &mut Parameters,
    default: &'static str,
) -> Box<dyn Replacement<P>> {
    let strategies: [(_, Box<dyn Replacement<P>>); _] = [
        ("age", Box::new(Age)),
        ("quality", Box::new(Quality)),
        ("probability", Box::new(Probability)),
        ("age-probability", Box::new(AgeProbability)),
    ];
    parameters.choice(
        "replacement",
        default,
        strategies,
        "who leaves a full population",
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tests::{Line, member};
    use crate::search::{Context, Member};

    /// How often each member leaves in 6,000 offers, and last how often the newcomer is refused.
    fn leavers(strategy: impl Replacement<Line>, new: Member<Line>) -> [usize; 4] {
        let members = [member(0.0, 2.0), member(5.0, 9.0), member(8.0, 1.0)];
        let mut random = Context::new(&Line, 1, 0).random(0);
        let mut counts = [0; 4];
        for _ in 0..6000 {
            counts[strategy
                .leaver(&Line, &members, &new, &mut random)
                .unwrap_or(3)] += 1;
        }
        counts
    }

    #[track_caller]
    fn assert_near(counts: [usize; 4], expected: [usize; 4]) {
        let is_near = |(count, expected): (&usize, usize)| count.abs_diff(expected) <= expected / 8;
        assert!(counts.iter().zip(expected).all(is_near), "{counts:?}");
    }

    #[test]
    fn age_and_quality_are_certain() {
        assert_eq!(leavers(Age, member(0.0, 99.0)), [6000, 0, 0, 0]);
        assert_eq!(leavers(Quality, member(0.0, 8.0)), [0, 6000, 0, 0]);
        assert_eq!(leavers(Quality, member(0.0, 9.0)), [0, 0, 0, 6000]);
    }

    #[test]
    fn worse_members_leave_more_often() {
        assert_near(
            leavers(Probability, member(0.0, 5.0)),
            [2000, 3000, 1000, 0],
        );
        assert_near(
            leavers(AgeProbability, member(0.0, 5.0)),
            [1200, 2400, 600, 1800],
        );
    }

    #[test]
    fn crowding_challenges_the_closest_in_the_window() {
        assert_eq!(
            leavers(Crowding { window: 1.0 }, member(1.0, 1.5)),
            [6000, 0, 0, 0]
        );
        assert_eq!(
            leavers(Crowding { window: 1.0 }, member(7.0, 1.5)),
            [0, 0, 0, 6000]
        );
        // Two of three: the member at 5 is closest only when the one at 8 is not drawn.
        assert_near(
            leavers(Crowding { window: 0.6 }, member(7.0, 1.5)),
            [0, 2000, 0, 4000],
        );
    }
}
