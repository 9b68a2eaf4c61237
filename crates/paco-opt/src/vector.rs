//! Wider vectors where the processor has them. The results are the same.

/// The 32-bit numbers in a vector.
pub(crate) const LANES: usize = 8;

pub(crate) type Vector<T = f32> = [T; LANES];

/// Gives a function a second form in AVX2, which is used where the processor has that.
macro_rules! vectorised {
    ($body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        if $crate::vector::has_avx2() {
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

    use crate::job::solve::{Instance, Settings, ToursTask};
    use crate::measure::{additive_epsilon, hypervolume, igd, igd_plus};
    use crate::problem::generate::{uniform_qap, uniform_tsp};
    use crate::run::Budget;

    thread_local! {
        /// Makes this thread do without AVX2.
        pub(super) static PORTABLE: Cell<bool> = const { Cell::new(false) };
    }

    #[test]
    fn the_portable_forms_make_the_same_searches() {
        let settings = |algorithm: &str| Settings {
            algorithm: Some(algorithm.into()),
            budget: Budget::evaluations(40),
            ..Settings::new(1)
        };
        let [a, b] = [1, 2].map(|seed| uniform_tsp(37, seed).unwrap());
        let instances = [
            Instance::new(a.clone()),
            Instance::new(uniform_qap(37, 1).unwrap()),
        ];
        let front = ToursTask::new(vec![a, b]);
        let results = |portable| {
            PORTABLE.set(portable);
            let mut best = Vec::new();
            for instance in &instances {
                for algorithm in ["paco", "acs", "adaptive"] {
                    best.push(instance.solve(&settings(algorithm)).unwrap().best.solution);
                }
            }
            (
                best,
                front.solve(&settings("paco-mo")).unwrap().front.points(),
            )
        };
        assert_eq!(results(true), results(false));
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
