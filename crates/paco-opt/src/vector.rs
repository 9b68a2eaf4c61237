//! Wider vectors where the processor has them. The results are the same.

/// The 32-bit numbers in a vector.
pub(crate) const LANES: usize = 8;

pub(crate) type Vector<T = f32> = [T; LANES];

/// Returns `$body`, compiled with these features, if the processor has `$level`.
macro_rules! return_with {
    ($level:ident, $features:literal, $body:expr) => {
        #[cfg(target_arch = "x86_64")]
        if $crate::vector::Level::$level.is_available() {
            #[target_feature(enable = $features)]
            fn wide<T>(body: impl FnOnce() -> T) -> T {
                body()
            }
            // SAFETY: the two macros below name only the features that their level detects.
            return unsafe {
                wide(
                    #[inline(always)]
                    || $body,
                )
            };
        }
    };
}

/// Gives a function a second form in AVX2, which is used where the processor has that.
macro_rules! vectorised {
    ($body:expr) => {{
        $crate::vector::return_with!(Avx2, "avx2", $body);
        $body
    }};
}

/// Like [`vectorised`], with a third form in AVX-512 for code whose vectors have 64 bytes.
macro_rules! widest {
    ($body:expr) => {{
        $crate::vector::return_with!(Avx512, "avx512f,avx512bw,avx512dq,avx512vl", $body);
        $crate::vector::vectorised!($body)
    }};
}

pub(crate) use {return_with, vectorised, widest};

/// A set of vector instructions. Each includes those before it.
#[cfg(any(test, target_arch = "x86_64"))]
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Level {
    #[cfg(test)]
    Portable,
    Avx2,
    Avx512,
}

#[cfg(target_arch = "x86_64")]
impl Level {
    #[inline(always)]
    pub fn is_available(self) -> bool {
        #[cfg(test)]
        if self > HIGHEST.get() {
            return false;
        }
        is_x86_feature_detected!("avx2")
            && (self != Self::Avx512
                || is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512bw")
                    && is_x86_feature_detected!("avx512dq")
                    && is_x86_feature_detected!("avx512vl"))
    }
}

#[cfg(test)]
thread_local! {
    /// Makes this thread do without the levels above.
    pub(crate) static HIGHEST: std::cell::Cell<Level> = const { std::cell::Cell::new(Level::Avx512) };
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::{HIGHEST, Level};
    use crate::job::solve::{Instance, Settings, ToursTask};
    use crate::measure::{additive_epsilon, hypervolume, igd, igd_plus};
    use crate::problem::generate::{uniform_qap, uniform_tsp};
    use crate::run::Budget;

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
        let results = |level| {
            HIGHEST.set(level);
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
        assert_eq!(results(Level::Portable), results(Level::Avx512));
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
            let values = |level| {
                HIGHEST.set(level);
                [
                    hypervolume(&front, &vec![1.0; objectives]),
                    additive_epsilon(&front, &other),
                    igd(&front, &other),
                    igd_plus(&front, &other),
                ]
                .map(|value| value.unwrap().to_bits())
            };
            assert_eq!(values(Level::Portable), values(Level::Avx512));
        }
    }
}
