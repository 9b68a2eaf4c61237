//! Observed against modelled delays (Angus, Figure 8.6).

use super::{Chart, Error, Series, charts, check_lengths};
use crate::problem::antenna::{Baseline, Corrections, Observation, Session};

/// More would make a picture that is too large to open.
const MOST_BASELINES: usize = 11;
const MOST_DOTS: usize = 600;

/// One panel of all observed delays against the modelled ones, and then one for each of the first
/// eleven baselines, of both against time.
pub fn delays(session: &Session, corrections: &[Corrections]) -> Result<String, Error> {
    let antennas = session.antennas().len();
    check_lengths([corrections.len()].into_iter(), antennas, "antennas")?;
    let modelled = |at: &Observation| session.modelled(at, corrections);
    let hours = |at: &Observation| (at.time - session.epoch()) * 24.0;
    let dots = |name: &str, baseline: &Baseline, dot: &dyn Fn(&Observation, f64) -> (f64, f64)| {
        // An odd stride does not keep to one of two alternating bands.
        let stride = baseline.observations.len().div_ceil(MOST_DOTS) | 1;
        let shown = baseline
            .observations
            .iter()
            .step_by(stride)
            .map(|&at| &session.observations()[at]);
        Series {
            name: name.into(),
            points: shown
                .map(|at| dot(at, if at.ends == baseline.ends { 1.0 } else { -1.0 }))
                .collect(),
            is_line: false,
        }
    };
    let baselines = session.baselines().iter().take(MOST_BASELINES);
    let against = |own: &Baseline| {
        dots(&session.baseline_name(own.ends), own, &|at, sign| {
            (sign * modelled(at), sign * at.delay)
        })
    };
    let mut panels = vec![Chart {
        title: format!("RMS {:.4} ns", session.rms(corrections)),
        axes: ["modelled delay (ns)".into(), "observed delay (ns)".into()],
        series: baselines.clone().map(against).collect(),
    }];
    panels.extend(baselines.map(|own| Chart {
        title: format!(
            "{}, RMS {:.4} ns",
            session.baseline_name(own.ends),
            own.rms(corrections)
        ),
        axes: ["hours".into(), "delay (ns)".into()],
        series: vec![
            dots("observed", own, &|at, sign| (hours(at), sign * at.delay)),
            dots("modelled", own, &|at, sign| {
                (hours(at), sign * modelled(at))
            }),
        ],
    }));
    charts(&panels)
}
