//! One choice of an ant, in the numbers of the user's file.

use std::fmt;

use crate::rule::Kind;
use crate::rule::stream::DRAW_BITS;

/// How an ant came to its choice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// The first city of a tour: any, with equal chances.
    Start,
    /// The first slot whose running sum of weights exceeds the threshold.
    Roulette,
    /// The candidate whose slots weigh most together.
    Greedy,
    /// The other end of a fixed edge.
    Fixed,
    /// No slot was free, so the first free city of the fallback's list.
    Fallback,
}

impl Manner {
    /// Its name in a log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Roulette => "roulette",
            Self::Greedy => "greedy",
            Self::Fixed => "fixed",
            Self::Fallback => "fallback",
        }
    }
}

/// An ant adds a city to its tour, or gives a facility its location.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decision {
    /// Which of the two it is.
    pub kind: Kind,
    /// The cycle in which the roulette shows the choice, counted as in a waveform.
    pub cycle: u64,
    /// The lane that has the ant, from 0.
    pub lane: u32,
    /// The ant's iteration, from 0.
    pub iteration: u32,
    /// The ant's number in it, from 0.
    pub ant: u32,
    /// The choices that the ant has made before.
    pub step: u32,
    /// The city at which it stands, unless it is starting; or the facility that it places.
    pub from: Option<u32>,
    /// The city or the location. The gap between the ends of an open path is city 0.
    pub chosen: u32,
    /// How it was chosen.
    pub manner: Manner,
    /// The roulette's random number, in units of 2^-18.
    pub draw: u32,
    /// That share of the total weight, rounded down.
    pub threshold: u64,
    /// Each slot's candidate and weight, if it has any weight.
    pub slots: Vec<Option<(u32, u64)>>,
}

impl Decision {
    /// The candidate and the weight of each slot that has weight.
    pub fn offers(&self) -> impl Iterator<Item = (u32, u64)> + Clone + '_ {
        self.slots.iter().flatten().copied()
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (ant, iteration, chosen) = (self.ant, self.iteration, self.chosen);
        write!(out, "ant {ant} of iteration {iteration} ")?;
        match (self.kind, self.from) {
            (_, None) => write!(out, "started at city {chosen}"),
            (Kind::Tsp, Some(from)) => write!(out, "went from city {from} to {chosen}"),
            (Kind::Qap, Some(from)) => write!(out, "put facility {from} at location {chosen}"),
        }?;
        let total: u64 = self.offers().map(|(_, weight)| weight).sum();
        let share = f64::from(self.draw) / f64::from(1 << DRAW_BITS);
        match self.manner {
            Manner::Start => return write!(out, " by the draw {share:.3}"),
            Manner::Fixed => return write!(out, " over a fixed edge"),
            Manner::Fallback => return write!(out, " by the fallback, as no slot was free"),
            Manner::Greedy => write!(out, " as the heaviest")?,
            Manner::Roulette => {
                write!(
                    out,
                    " by the draw {share:.3}, or {} of {total},",
                    self.threshold
                )?;
            }
        }
        let offers = (self.offers()).map(|(item, weight)| format!("{item} (weight {weight})"));
        write!(out, " among {}", Vec::from_iter(offers).join(", "))
    }
}
