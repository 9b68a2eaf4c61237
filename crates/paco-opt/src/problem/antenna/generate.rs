//! Synthetic observations, from known corrections plus noise. The thesis's own are not public.

use std::f64::consts::TAU;

use libm::sincos;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Corrections, Error, MAX_ANTENNAS, Observation, PARAMETERS, Session, fault};

/// One scan every five minutes, for a day.
const SCANS: usize = 288;
const SOURCES: usize = 12;
/// The Earth's turns in a day.
const TURNS: f64 = 1.002_737_9;
/// Planted corrections are within these shares of the thesis's bounds.
const SHARES: Corrections = [0.8, 0.8, 0.8, 0.8, 0.8, 0.1, 0.1];

/// Generated observations, and the truth behind them.
#[derive(Clone, Debug)]
pub struct Synthetic {
    /// The observations.
    pub session: Session,
    /// Each antenna's true corrections; those of the first are 0.
    pub planted: Vec<Corrections>,
    /// The deviation of the noise, in nanoseconds.
    pub noise: f64,
}

/// A day's observations of southern sources in two bands, from the first antenna to each other.
pub fn generate(antennas: usize, noise: f64, seed: u64) -> Result<Synthetic, Error> {
    if !(2..=MAX_ANTENNAS).contains(&antennas) {
        return Err(fault(format!(
            "a session has 2 to {MAX_ANTENNAS} antennas, not {antennas}"
        )));
    } else if !(0.0..=1e6).contains(&noise) {
        return Err(fault(format!("the noise is from 0 to 1e6 ns, not {noise}")));
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut planted = vec![[0.0; 7]; antennas];
    for own in &mut planted[1..] {
        *own = std::array::from_fn(|at| {
            PARAMETERS[at].bound * SHARES[at] * random.random_range(-1.0..1.0)
        });
    }
    let sources: [_; SOURCES] =
        std::array::from_fn(|_| (random.random::<f64>(), random.random_range(-80.0..20.0)));
    let mut observations = Vec::new();
    for scan in 0..SCANS {
        let (time, (start, declination)) = (scan as f64 / SCANS as f64, sources[scan % SOURCES]);
        for (antenna, band) in (1..antennas).flat_map(|antenna| [(antenna, 0), (antenna, 1)]) {
            let mut observation = Observation {
                time,
                ends: [0, antenna],
                band,
                direction: Observation::towards(360.0 * (start + TURNS * time), declination),
                delay: noise * random.sample::<f64, _>(StandardNormal),
            };
            observation.delay += observation.modelled(0.0, &planted);
            observations.push(observation);
        }
    }
    let names = (1..=antennas).map(|number| format!("A{number}")).collect();
    let (name, bands) = (
        format!("synthetic-{antennas}-{seed}"),
        vec!["S".into(), "X".into()],
    );
    Ok(Synthetic {
        session: Session::new(&name, names, bands, observations)?,
        planted,
        noise,
    })
}

impl Observation {
    /// The direction of a source in the Earth-fixed frame, from its Greenwich hour angle and its
    /// declination in degrees.
    pub fn towards(hour_angle: f64, declination: f64) -> [f64; 3] {
        let [(sin_h, cos_h), (sin_d, cos_d)] =
            [hour_angle, declination].map(|angle| sincos(angle * TAU / 360.0));
        [cos_d * cos_h, -cos_d * sin_h, sin_d]
    }
}
