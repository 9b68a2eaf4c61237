//! An assignment as it is serialised.

use serde::{Deserialize, Serialize};

use super::Qap;
use crate::problem::Error;
use crate::run::Cost;

/// What is serialised of a [`Qap`]: the user's own entries, without the dummies.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredQap {
    name: String,
    size: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    facilities: Option<usize>,
    a: Vec<Cost>,
    b: Vec<Cost>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fixed: Vec<(u32, u32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    facility_names: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    location_names: Option<Vec<String>>,
}

impl From<Qap> for StoredQap {
    fn from(qap: Qap) -> Self {
        let [a, b] = [0, 1].map(|matrix| qap.given_rows(matrix).flatten().collect());
        Self {
            name: qap.name().into(),
            size: qap.size,
            facilities: (qap.facilities < qap.size).then_some(qap.facilities),
            a,
            b,
            fixed: qap.fixed().into(),
            facility_names: qap.facility_names().map(Vec::from),
            location_names: qap.location_names().map(Vec::from),
        }
    }
}

impl TryFrom<StoredQap> for Qap {
    type Error = Error;

    fn try_from(stored: StoredQap) -> Result<Self, Error> {
        let (name, size) = (&stored.name, stored.size);
        let (facilities, both) = (stored.facilities.unwrap_or(size), [stored.a, stored.b]);
        let is_whole = |entry: &Cost| matches!(entry, Cost::Whole(_));
        let qap = if both.iter().flatten().all(is_whole) {
            let [a, b] = both.map(|entries| entries.into_iter().map(Cost::floor).collect());
            Self::rectangular(name, facilities, size, a, b)
        } else {
            let [a, b] = both.map(|entries| entries.into_iter().map(Cost::real).collect());
            Self::from_real_matrices(name, facilities, size, a, b)
        };
        qap?.with_names(stored.facility_names, stored.location_names)?
            .with_fixed(&stored.fixed)
    }
}
