//! Wider vectors where the processor has them. The results are the same.

/// Gives a function a second form in AVX2, which is used where the processor has that.
macro_rules! vectorised {
    ($body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        if $crate::measure::vector::has_avx2() {
            #[target_feature(enable = "avx2")]
            fn wide<T>(body: impl FnOnce() -> T) -> T {
                body()
            }
            // SAFETY: the processor has AVX2.
            return unsafe {
                wide(
                    #[inline(always)]
                    || $body,
                )
            };
        }
        $body
    }};
}

pub(crate) use vectorised;

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn has_avx2() -> bool {
    #[cfg(test)]
    if tests::PORTABLE.get() {
        return false;
    }
    is_x86_feature_detected!("avx2")
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use std::cell::Cell;

    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use crate::measure::{additive_epsilon, hypervolume, igd, igd_plus};

    thread_local! {
        /// Makes this thread do without AVX2.
        pub(super) static PORTABLE: Cell<bool> = const { Cell::new(false) };
    }

    #[test]
    fn the_portable_forms_give_the_same_bits() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (objectives, size) in [(2, 1), (3, 17), (4, 100), (5, 70), (7, 33)] {
            let mut set = || -> Vec<Vec<f64>> {
                let point = |_| (0..objectives).map(|_| random.random()).collect();
                (0..size).map(point).collect()
            };
            let (front, other) = (set(), set());
            let values = |portable| {
                PORTABLE.set(portable);
                [
                    hypervolume(&front, &vec![1.0; objectives]),
                    additive_epsilon(&front, &other),
                    igd(&front, &other),
                    igd_plus(&front, &other),
                ]
                .map(|value| value.unwrap().to_bits())
            };
            assert_eq!(values(true), values(false));
        }
    }
}
