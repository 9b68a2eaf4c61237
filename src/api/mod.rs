//! What `paco` shows of the packages `paco-opt` and `paco-rtl`, item by item. Code in this package
//! names those two directly.

pub mod format;
pub mod local;
pub mod measure;
pub mod problem;
pub mod rtl;
pub mod run;
pub mod search;
