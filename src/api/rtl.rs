//! Synchronous hardware as data. The package `paco-rtl` has the rest: the netlist behind a
//! [`Module`], typed ports and pipeline stages.

pub use paco_rtl::rtl::{
    Builder, Child, Error as DesignError, Module, Operand, Ram, Shape, Signal,
};

/// The Verilog printer.
pub mod verilog {
    pub use paco_rtl::rtl::verilog::{BadPrefix, File, print};
}
