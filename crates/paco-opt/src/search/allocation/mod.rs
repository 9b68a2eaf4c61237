//! Allocations of components to control units: ACO and SAACO (Foerster et al. 2007), SPEA2 as the
//! control, and our default.

mod colonies;
mod packing;
mod presets;
mod recorded;
mod space;
mod spea;

pub use presets::{Family, Preset};
use space::any;
pub use space::{Allocated, Allocation, Allocations};
