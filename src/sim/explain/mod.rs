//! Says what a simulated engine does in the rule's terms: which ant is where, what each decides,
//! and when a trigger holds. It only reads the engine's signals, so it costs no hardware.

mod decision;
mod explainer;
mod log;
mod notes;
mod numbering;
mod progress;
mod station;
mod taps;
mod trigger;

pub use decision::{Decision, Manner};
use explainer::Explainer;
pub(crate) use explainer::Wanted;
pub(crate) use numbering::Numbered;
pub use trigger::{Fired, Trigger};
