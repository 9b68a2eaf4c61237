//! Algorithms for functions of real and integer variables (Angus 4.5 and 6.3).

mod cma;
mod coordinate;
mod factored;
mod front;
mod genetic;
mod gradient;
mod multistart;
mod normalised;
mod peaks;
mod presets;
mod recipe;
mod restarts;
mod sampling;
mod separable;
mod space;
mod sweep;
mod thesis;
mod window;

pub use normalised::gauged;
pub use recipe::{Built, Preset, Recipe};
pub(crate) use separable::Separable;
pub use space::{Points, Sample};
pub(crate) use window::Window;
