//! The fewest suppliers that between them can supply some components: set covering, exactly.

/// Each component has a bit for each of its suppliers, and at least one.
pub(super) fn least(components: &[u64]) -> u32 {
    let mut best = components.len() as u32;
    search(components, 0, 0, &mut best);
    best
}

/// Lowers `best` if a smaller cover holds all of `taken` and none of `barred`.
fn search(components: &[u64], taken: u64, mut barred: u64, best: &mut u32) {
    // Components with no supplier in common each need one of their own.
    let (mut bound, mut claimed, mut hardest) = (taken.count_ones(), 0, None);
    for &suppliers in components.iter().filter(|&&at| at & taken == 0) {
        let open = suppliers & !barred;
        if open & claimed == 0 {
            (bound, claimed) = (bound + 1, claimed | open);
        }
        if hardest.is_none_or(|hardest: u64| open.count_ones() < hardest.count_ones()) {
            hardest = Some(open);
        }
    }
    let Some(mut open) = hardest else {
        *best = bound.min(*best);
        return;
    };
    while open != 0 && bound < *best {
        let supplier = open & open.wrapping_neg();
        search(components, taken | supplier, barred, best);
        (open, barred) = (open ^ supplier, barred | supplier);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_equals_trying_every_set(pairs in proptest::collection::vec((0..9_u32, 0..9_u32, 0..9_u32), 0..14)) {
            let components: Vec<u64> = pairs.iter().map(|&(a, b, c): &(u32, u32, u32)| 1 << a | 1 << b | 1 << c).collect();
            let covers = (0..512_u64).filter(|set| components.iter().all(|own| own & set != 0));
            prop_assert_eq!(Some(super::least(&components)), covers.map(u64::count_ones).min());
        }
    }
}
