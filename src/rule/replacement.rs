//! How a winner joins the reference's population (Angus 2008, Algorithm 1 and 4.3.1).

use super::roulette::spin;
use super::stream::{Random, Stream};
use super::{MAX_ANTS, Replacement, RuleMember, RuleParameters, State};

/// Moves the pending winner into the population.
pub(super) fn admit(state: &mut State, parameters: &RuleParameters, seed: u64) {
    let Some(winner) = state.pending.take() else {
        return;
    };
    if parameters.restart > 0 && restarts(state, winner.cost, parameters.restart) {
        return;
    }
    let wiring = parameters.wiring;
    let (elite, ordinary) = state.members.split_at_mut(wiring.first_ordinary());
    if let [elite] = elite
        && elite.as_ref().is_none_or(|elite| winner.cost < elite.cost)
    {
        *elite = Some(winner);
    } else if let Some(vacant) = ordinary.iter_mut().find(|place| place.is_none()) {
        *vacant = Some(winner);
    } else if !ordinary.is_empty() {
        let random = Stream::new(seed, state.iteration, MAX_ANTS).take();
        let leaving = leaving(
            wiring.replacement,
            ordinary,
            &winner,
            &mut state.oldest,
            random,
        );
        if let Some(place) = leaving.and_then(|place| ordinary.get_mut(place)) {
            *place = Some(winner);
        }
    }
}

/// Counts stale winners, and empties the population after `patience` of them. Two winners are
/// dropped then, because the second was also built from the population that is gone.
fn restarts(state: &mut State, cost: u64, patience: u32) -> bool {
    if state.stale >= patience {
        state.members.fill(None);
        (state.oldest, state.record) = (0, None);
        state.stale = if state.stale == patience {
            patience + 1
        } else {
            0
        };
        return true;
    }
    if state.record.is_none_or(|record| cost < record) {
        (state.record, state.stale) = (Some(cost), 0);
    } else {
        state.stale += 1;
    }
    false
}

/// The place that the winner takes in a full population. One past the last is the winner's own.
fn leaving(
    strategy: Replacement,
    members: &[Option<RuleMember>],
    winner: &RuleMember,
    oldest: &mut u32,
    random: Random,
) -> Option<usize> {
    let mut costs: Vec<u64> = members.iter().flatten().map(|member| member.cost).collect();
    match strategy {
        Replacement::Age => {
            let place = *oldest as usize;
            *oldest = (*oldest + 1) % costs.len() as u32;
            Some(place)
        }
        Replacement::Quality => {
            let worst = *costs.iter().max()?;
            let place = costs.iter().position(|&cost| cost == worst);
            place.filter(|_| winner.cost < worst)
        }
        Replacement::Probability => by_chance(&costs, random),
        Replacement::AgeProbability => {
            costs.push(winner.cost);
            by_chance(&costs, random)
        }
    }
}

/// Any may go, and the worst is about three times as likely to as the best.
fn by_chance(costs: &[u64], random: Random) -> Option<usize> {
    let (least, most) = (*costs.iter().min()?, *costs.iter().max()?);
    let weights = costs
        .iter()
        .map(|cost| cost - least + (most - least) / 2 + 1);
    spin(weights, random)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Kind;

    /// The members' costs after these winners; 0 is a vacant place.
    fn after(winners: &[u64], seed: u64, change: impl Fn(&mut RuleParameters)) -> Vec<u64> {
        let mut parameters = RuleParameters::new(Kind::Tsp);
        parameters.wiring.members = 3;
        change(&mut parameters);
        let mut state = State::empty(3);
        for &cost in winners {
            state.pending = Some(RuleMember {
                items: vec![],
                cost,
            });
            admit(&mut state, &parameters, seed);
        }
        let cost = |place: &Option<RuleMember>| place.as_ref().map_or(0, |member| member.cost);
        state.members.iter().map(cost).collect()
    }

    #[test]
    fn the_elite_keeps_the_best_and_the_rest_queue() {
        assert_eq!(after(&[50, 40], 1, |_| {}), [40, 0, 0]);
        assert_eq!(after(&[50, 60, 70, 80], 1, |_| {}), [50, 80, 70]);
        assert_eq!(
            after(&[50, 60, 70, 80], 1, |p| p.wiring.elite = false),
            [80, 60, 70]
        );
    }

    #[test]
    fn quality_admits_only_what_beats_the_worst() {
        let quality = |p: &mut RuleParameters| p.wiring.replacement = Replacement::Quality;
        assert_eq!(after(&[50, 60, 70, 80], 1, quality), [50, 60, 70]);
        assert_eq!(after(&[50, 60, 70, 65], 1, quality), [50, 60, 65]);
    }

    #[test]
    fn chance_favours_the_better_and_may_refuse_the_winner() {
        let share = |strategy, outcome: [u64; 3]| {
            let run = |seed| {
                after(&[50, 100, 200, 200], seed, |p| {
                    p.wiring.replacement = strategy
                })
            };
            (0..1000).filter(|&seed| run(seed) == outcome).count()
        };
        // Weights 51 and 151, and 151 for the winner if it takes part.
        assert!(share(Replacement::Probability, [50, 200, 200]).abs_diff(252) < 50);
        assert!(share(Replacement::AgeProbability, [50, 200, 200]).abs_diff(144) < 50);
    }

    #[test]
    fn a_restart_drops_the_population_and_two_winners() {
        let patient = |p: &mut RuleParameters| p.restart = 2;
        assert_eq!(after(&[50, 60, 70], 1, patient), [50, 60, 70]);
        assert_eq!(after(&[50, 60, 70, 10, 20], 1, patient), [0, 0, 0]);
        assert_eq!(after(&[50, 60, 70, 10, 20, 90], 1, patient), [90, 0, 0]);
    }
}
