//! Dominance, quality indicators and statistical tests.

pub use paco_opt::measure::{
    Alternative, Error as MeasureError, Friedman, KruskalWallis, MannWhitney, Peaks, Summary,
    SurfaceComparison, additive_epsilon, attainment_surface, compare_surfaces, friedman, holm,
    holm_among, hypervolume, igd, igd_plus, kruskal_wallis, mann_whitney, multiplicative_epsilon,
    non_dominated, ranks, thin,
};
