//! What it takes to connect and load an instance over the serial link.
//!
//!     cargo bench --bench link -- FILE...
//!
//! Bytes and round trips are counted on an emulated board. The times follow from them.

use paco::engine::MIN_CLOCKS_PER_BIT;
use paco::format::read_problem;
use paco::host::serial::Emulated;
use paco::host::{Colony, Driver, Serial};
use paco::job::hardware::EngineChoice;

const BYTES_PER_MILLISECOND: f64 = 3e6 / 10.0 / 1e3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!(
        "| instance | bytes | round trips | ms on the wire | at 1 ms a round trip | at 16 ms |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for file in std::env::args().skip(1).filter(|word| word != "--bench") {
        let (problem, choice) = (read_problem(&file)?, EngineChoice::default());
        let instance = choice.instance(&problem)?;
        let board = Emulated::new(&choice.build(Some(instance.needs()))?, MIN_CLOCKS_PER_BIT)?;
        let mut driver = Driver::connect(Serial::over(board, 1)?)?;
        driver.load(&instance, 1)?;
        let traffic = driver.device.traffic;
        let (bytes, trips) = (traffic.sent + traffic.received, traffic.round_trips);
        let [wire, fast, slow] = [0, 1, 16]
            .map(|latency| bytes as f64 / BYTES_PER_MILLISECOND + (latency * trips) as f64);
        println!(
            "| {} | {bytes} | {trips} | {wire:.0} | {fast:.0} | {slow:.0} |",
            problem.name()
        );
    }
    Ok(())
}
