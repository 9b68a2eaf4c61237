use super::*;

fn edited(session: &Session, edit: impl FnMut(&mut Observation)) -> Session {
    let mut observations = session.observations().to_vec();
    observations.iter_mut().for_each(edit);
    Session::new(
        "",
        session.antennas().into(),
        session.bands().into(),
        observations,
    )
    .unwrap()
}

#[test]
fn one_delay_follows_the_model() {
    let observation = Observation {
        time: 12.0,
        ends: [1, 0],
        band: 1,
        direction: [0.0, 1.0, 0.0],
        delay: 0.0,
    };
    let corrections = [[9.0, LIGHT, 9.0, 9.0, 10.0, 100.0, 1000.0], [0.0; 7]];
    assert!((observation.modelled(10.0, &corrections) - 4211.0).abs() < 1e-9);
}

#[test]
fn the_factored_rms_is_that_of_the_observations_either_way_round() {
    let synthetic = generate(3, 0.5, 1).unwrap();
    let session = edited(&synthetic.session, |at| {
        if at.band == 1 {
            at.ends.reverse();
            at.delay = -at.delay;
        }
    });
    let corrections = [[0.1; 7], [0.3; 7], [-0.2; 7]];
    let misfit = |at: &Observation| (session.modelled(at, &corrections) - at.delay).powi(2);
    let squares: f64 = session.observations().iter().map(misfit).sum();
    let plain = (squares / session.observations().len() as f64).sqrt();
    assert!((session.rms(&corrections) / plain - 1.0).abs() < 1e-12);
    assert_eq!(session.baselines().len(), 2);
}

#[test]
fn least_squares_misses_the_truth_by_its_own_standard_errors() {
    let mut squares = Vec::new();
    for seed in 0..20 {
        let Synthetic {
            session, planted, ..
        } = generate(5, 0.5, seed).unwrap();
        let fit = session.least_squares();
        assert!(fit.rms <= session.rms(&planted));
        for (antenna, at) in (1..5).flat_map(|antenna| (0..7).map(move |at| (antenna, at))) {
            let miss = fit.corrections[antenna][at] - planted[antenna][at];
            squares.push((miss / fit.errors[antenna][at].unwrap()).powi(2));
        }
    }
    let mean = squares.iter().sum::<f64>() / squares.len() as f64;
    assert!((0.8..1.25).contains(&mean), "{mean}");
}

#[test]
fn what_the_data_cannot_tell_has_no_error() {
    let session = generate(2, 0.1, 3).unwrap().session;
    let lost = |session: Session| -> Vec<_> {
        let errors = session.least_squares().errors[1];
        (0..7)
            .filter(|&at| errors[at].is_none())
            .map(|at| PARAMETERS[at].name)
            .collect()
    };
    assert_eq!(lost(edited(&session, |at| at.band = 0)), ["offset2"]);
    assert_eq!(
        lost(edited(&session, |at| at.time = 5.0)),
        ["rate", "acceleration"]
    );
    let one_source =
        |at: &mut Observation| at.direction = Observation::towards(361.0 * at.time, -40.0);
    assert_eq!(
        lost(edited(&session, one_source)),
        ["z", "offset1", "offset2"]
    );
}

#[test]
fn estimated_ranges_surround_a_line_in_the_proportions_of_the_thesis() {
    // A line in time for each band, and around it misfits that no line can explain.
    let mut index = 0;
    let session = edited(&generate(2, 0.0, 1).unwrap().session, |at| {
        let sign = [1.0, -1.0, -1.0, 1.0][index / 2 % 4];
        at.time = (index / 2) as f64 / 287.0;
        at.delay = [2.0, -1.0][at.band] + 3.0 * at.time + sign * [0.352, 0.436][at.band];
        index += 1;
    });
    let variables = session.variables(Formulation::Relative, Ranges::Estimated);
    let centres = [0.0, 0.0, 0.0, 2.0, -1.0, 3.0, 0.0];
    // The column ATCA of Table 8.9.
    let widths = [0.236, 0.236, 0.236, 0.352, 0.436, 0.788, 0.788];
    assert_eq!(variables.len(), 7);
    for ((variable, centre), width) in variables.iter().zip(centres).zip(widths) {
        assert!((variable.low.midpoint(variable.high) - centre).abs() < 1e-9);
        assert!((variable.range() - width).abs() < 1e-3, "{variable:?}");
    }
}
