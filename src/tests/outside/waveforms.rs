//! Our waveforms against those of Icarus, and in GTKWave's own reader.

use std::process::Command;

use crate::check::lockstep::Lockstep;
use crate::cosim::{Options, Tool};
use crate::sim::wave;
use paco_opt::process;
use paco_rtl::sim::Simulator;
use rand::SeedableRng;

use super::random_netlist::{Random, random_netlist, seeds, stir};
use super::waves_read::Waves;

const CYCLES: usize = 40;

#[test]
#[ignore = "needs outside tools"]
fn wellen_reads_the_same_names_and_values_from_ours_and_from_icarus() {
    for seed in seeds(13, 5) {
        let folder = tempfile::tempdir().unwrap();
        let [vcd, fst, icarus] = ["our.vcd", "our.fst", "its.vcd"].map(|f| folder.path().join(f));
        let (top, random) = (random_netlist(seed, true), &mut Random::seed_from_u64(seed));
        let mut simulator = Simulator::new(&top).unwrap();
        let options = Options {
            vcd: Some(icarus.clone()),
            ..Options::default()
        };
        let mut lockstep = Lockstep::start(Tool::Icarus, &top, &options, &mut simulator).unwrap();
        let options = wave::Options {
            vcd: Some(vcd.clone()),
            fst: Some(fst.clone()),
            ..wave::Options::default()
        };
        let mut recorder = wave::Recorder::new(&simulator, &options).unwrap();
        for cycle in 0..CYCLES {
            simulator.set_reset(cycle % 30 == 0);
            stir(&mut simulator, random);
            recorder.run(&mut simulator, 1);
        }
        recorder.finish().unwrap();
        lockstep.catch_up(&mut simulator).unwrap();
        drop(lockstep);

        let theirs = Waves::read(&icarus, "Harness.dut");
        for ours in [vcd, fst].map(|path| Waves::read(&path, "paco_top")) {
            assert!(ours.times.len() == CYCLES && ours.variables.len() > 20);
            for (name, values) in &ours.variables {
                // Before the first clock edge, Icarus knows nothing.
                let theirs = theirs.variables.get(name).map(|values| &values[1..CYCLES]);
                assert_eq!(Some(&values[1..]), theirs, "seed {seed}, {name}");
            }
        }
    }
}

#[test]
#[ignore = "needs outside tools"]
fn gtkwave_reads_an_fst_of_many_blocks_as_the_vcd() {
    let folder = tempfile::tempdir().unwrap();
    let [vcd, fst, back] = ["our.vcd", "our.fst", "back.vcd"].map(|f| folder.path().join(f));
    let mut simulator = Simulator::new(&super::harness::counter()).unwrap();
    simulator.set("step_i", 3).unwrap();
    let options = wave::Options {
        vcd: Some(vcd.clone()),
        fst: Some(fst.clone()),
        cycles: 5..=300_000,
        ..wave::Options::default()
    };
    let mut recorder = wave::Recorder::new(&simulator, &options).unwrap();
    recorder.run(&mut simulator, 400_000);
    recorder.finish().unwrap();
    let mut convert = Command::new(process::find("fst2vcd", "install GTKWave").unwrap());
    process::run(convert.arg("-f").arg(fst).arg("-o").arg(&back)).unwrap();
    let [ours, theirs] = [vcd, back].map(|path| Waves::read(&path, "paco_top"));
    assert!(ours.times == theirs.times && ours.variables == theirs.variables);
}
