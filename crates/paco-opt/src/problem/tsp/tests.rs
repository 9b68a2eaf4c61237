use super::*;

fn square() -> Tsp {
    Tsp::from_points("square", &[[0.0, 0.0], [3.0, 0.0], [3.0, 4.0], [0.0, 4.0]]).unwrap()
}

#[test]
fn tiny_and_huge_tours_are_exact() {
    let cost = |points: &[[f64; 2]]| {
        let tour: Vec<u32> = (0..points.len() as u32).collect();
        Tsp::from_points("", points).map(|tsp| tsp.unchecked_cost(&tour))
    };
    assert_eq!(cost(&[[1.0, 1.0]]), Ok(0));
    assert_eq!(cost(&[[0.0, 0.0], [7.0, 0.0]]), Ok(14));
    assert_eq!(cost(&[[0.0, 0.0], [2.5, 0.0], [2.5, 6.0]]), Ok(16));
    assert_eq!(
        cost(&[[0.0, 0.0], [3e9, 0.0], [3e9, 4e9]]),
        Ok(12_000_000_000)
    );
    assert_eq!(cost(&[[0.0, 0.0], [1e300, 0.0]]), Err(Error::Overflow));
    assert_eq!(cost(&[[0.0, f64::NAN]]), Err(Error::NotFinite { city: 0 }));
    assert_eq!(cost(&[]), Err(Error::Empty));
}

#[test]
fn a_matrix_ignores_its_diagonal() {
    let tsp = Tsp::from_matrix("", 2, vec![i64::MAX, -3, 5, 9_999_999]).unwrap();
    assert_eq!(
        (
            tsp.distance(1, 1),
            tsp.distance_bound(),
            tsp.unchecked_cost(&[0, 1])
        ),
        (0, 5, 2)
    );
    assert!(!tsp.is_symmetric());
}

#[test]
fn fixed_edges_must_fit_a_tour() {
    let fix =
        |tsp: Tsp, edges: &[(u32, u32)]| tsp.with_fixed_edges(edges).map(|tsp| tsp.fixed.len());
    let whole = [(0, 1), (2, 3), (2, 1), (3, 0)];
    assert_eq!(fix(square(), &whole), Ok(4));
    assert_eq!(fix(square(), &[(0, 1), (1, 0)]), Ok(1));
    assert_eq!(
        fix(square().open().unwrap(), &whole),
        Err(Error::FixedTourIsClosed)
    );
    assert_eq!(
        fix(square().directed().unwrap(), &whole),
        Err(Error::FixedBranch { city: 2 })
    );
    assert_eq!(
        fix(square(), &[(0, 1), (0, 2), (3, 0)]),
        Err(Error::FixedBranch { city: 0 })
    );
    assert_eq!(
        fix(square(), &[(0, 1), (1, 2), (2, 0)]),
        Err(Error::FixedCycle { city: 0 })
    );
    let forbidden = square().with_forbidden_edges(&[(1, 0)]).unwrap();
    assert_eq!(
        fix(forbidden, &[(0, 1)]),
        Err(Error::FixedAndForbidden { from: 0, to: 1 })
    );
}

#[test]
fn violations_follow_direction_and_openness() {
    let count = |tsp: Tsp, tour: &[u32]| {
        let tsp = tsp.with_fixed_edges(&[(0, 3)]).unwrap();
        tsp.with_forbidden_edges(&[(2, 1)])
            .unwrap()
            .unchecked_violations(tour)
            .count()
    };
    assert_eq!(count(square(), &[0, 1, 2, 3]), 1);
    assert_eq!(count(square().open().unwrap(), &[0, 1, 2, 3]), 2);
    assert_eq!(count(square().directed().unwrap(), &[0, 3, 1, 2]), 0);
    let ring = square()
        .with_only_edges(&[(0, 1), (1, 2), (2, 3), (3, 0)])
        .unwrap();
    assert!(ring.unchecked_violations(&[3, 2, 1, 0]).is_empty());
    assert_eq!(
        ring.unchecked_violations(&[0, 2, 1, 3]).forbidden_used,
        [(0, 2), (1, 3)]
    );
}
