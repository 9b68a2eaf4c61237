//! What the driver asks of an algorithm, and the form in which parts are saved.

use ciborium::Value;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Context, Member, Space};
use crate::run::Cost;

/// Proposes solutions, and learns from their scores. Most are a [`Colony`](super::Colony).
pub trait Algorithm<P: Space>: Send {
    /// How many solutions the next iteration wants; at least 1.
    fn ants(&self) -> usize;

    /// Builds from one to `count` solutions. That is [`Algorithm::ants`], or less if the budget
    /// ends here.
    fn ask(&mut self, context: &Context<P>, count: usize) -> Vec<P::Solution>;

    /// Learns from those solutions, which come in the same order.
    fn tell(&mut self, context: &Context<P>, ants: &[Member<P>]);

    /// For a front, which has no one best cost: how far the last iteration advanced it, if it did.
    /// The driver records that as an improvement.
    fn advance(&self) -> Option<Cost> {
        None
    }

    /// The mean value of each self-adapting parameter over the last iteration's ants, which the
    /// driver records.
    fn adapted(&self) -> Vec<f64> {
        Vec::new()
    }

    /// The solutions that it holds.
    fn members(&self) -> Vec<&Member<P>>;

    /// Takes in solutions from outside: a warm start, migrants, or survivors of a change.
    fn inject(&mut self, context: &Context<P>, members: &[Member<P>]);

    /// Takes in the migrants from another island, in the middle of its run. Most algorithms treat
    /// them as any other solutions from outside.
    fn immigrate(&mut self, context: &Context<P>, migrants: &[Member<P>]) {
        self.inject(context, migrants);
    }

    /// All that it has learnt.
    fn save(&self) -> State;

    /// Returns to a saved state; `None` if that is not one of its own.
    fn restore(&mut self, state: &State) -> Option<()>;
}

/// A part's saved state: any serde value, encoded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State(Vec<u8>);

impl State {
    /// Encodes a value.
    ///
    /// # Panics
    /// If the value's own `Serialize` fails.
    pub fn of(value: &impl Serialize) -> Self {
        let mut bytes = Vec::new();
        ciborium::into_writer(value, &mut bytes).expect("a part's state can be serialised");
        Self(bytes)
    }

    /// The value, if it is of this type.
    pub fn get<T: DeserializeOwned>(&self) -> Option<T> {
        ciborium::from_reader(&self.0[..]).ok()
    }
}

// As a string of bytes, so that states nest at the price of a copy.
impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = Value::deserialize(deserializer)?.into_bytes();
        bytes
            .map(Self)
            .map_err(|_| D::Error::custom("expected bytes"))
    }
}
