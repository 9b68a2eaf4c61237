//! Bad arguments to the hardware's part of the library give errors, and never a panic or a crash.

use crate::engine::{self, Wheel};
use crate::fpga::{self, Board, Clock, FreeParameters, Request};
use crate::host::Simulated;
use crate::host::serial::Emulated;
use crate::job::hardware::Export;
use crate::rule::{Build, Kind, Needs, Settings};
use crate::sim::wave::{self, Recorder};
use paco_rtl::rtl::Builder;
use paco_rtl::sim::{Error, Simulator};

fn build(kind: Kind) -> Build {
    Build::new(Needs::general(kind, 8, None).unwrap(), &Settings::new(kind)).unwrap()
}

#[test]
fn a_build_out_of_range_is_refused_by_all_that_take_one() {
    let fields: [fn(&mut Build) -> &mut u32; 10] = [
        |b| &mut b.lanes,
        |b| &mut b.size,
        |b| &mut b.entry_bits,
        |b| &mut b.cost_bits,
        |b| &mut b.wiring.members,
        |b| &mut b.wiring.member_weight,
        |b| &mut b.wiring.elite_weight,
        |b| &mut b.wiring.neighbours,
        |b| &mut b.wiring.eta_bits,
        |b| &mut b.share,
    ];
    let board = Board::find("ulx3s-85f").unwrap();
    let clock = Clock::at_most(&board, 80.0, board.baud).unwrap();
    for (kind, value) in [(Kind::Tsp, 0), (Kind::Tsp, u32::MAX), (Kind::Qap, 0)] {
        for field in fields {
            let mut bad = build(kind);
            *field(&mut bad) = value;
            assert!(engine::top(&bad).is_err(), "{bad:?}");
            assert!(engine::axi_lite(&bad).is_err() && engine::linked(&bad, 8).is_err());
            assert!(Simulated::new(&bad).is_err() && Emulated::new(&bad, 8).is_err());
            assert!(crate::check::Traced::new(&bad, None).is_err());
            assert!(bad.tables().is_empty() && bad.population().number == 0);
            assert!(Export::new(&bad, "paco").is_err());
            // A plan is told its share apart from the build.
            let request = Request {
                build: bad,
                share: 1,
                ants: 1,
                free: FreeParameters::default(),
            };
            let plan = || request.fit(&board, clock);
            assert!(bad.share != 1 || plan().is_err());
        }
    }
    let idle = Build {
        lanes: 0,
        ..build(Kind::Tsp)
    };
    assert!(engine::top(&idle).unwrap_err().cause.contains("lanes"));
}

#[test]
fn parts_out_of_range_are_refused() {
    for (slots, bits) in [(0, 4), (1, 4), (u32::MAX, 4), (4, 0), (4, u32::MAX)] {
        let wheel = Wheel {
            slots,
            item_bits: bits,
            weight_bits: bits,
            range_bits: bits,
            greedy: true,
        };
        assert!(wheel.describe().is_err());
    }
    assert!(engine::linked(&build(Kind::Tsp), 0).is_err());
    let linked = engine::linked(&build(Kind::Tsp), u32::MAX).unwrap();
    let mut board = Board::find("ice40-hx8k").unwrap();
    board.leds = u32::MAX;
    assert!(fpga::pins(&linked, &board).is_err());

    let m = Builder::new("wide", "Repeats a bit too often.");
    m.output("bits", m.input("bit", 1).repeat(usize::MAX));
    assert!(m.finish().is_err());
}

fn counter() -> Simulator {
    let m = Builder::new("counter", "Counts, and keeps the counts in a RAM.");
    let (count, ram) = (m.control("count", 4, 0), m.ram("counts", 4, 16));
    count.set(count + 1);
    ram.write(count, count);
    m.output("count", ram.read(count));
    Simulator::new(&m.finish().unwrap()).unwrap()
}

#[test]
fn a_simulator_knows_the_handles_of_another() {
    let engine = Simulated::new(&build(Kind::Tsp)).unwrap().simulator;
    for other in [engine, counter()] {
        let mut own = counter();
        own.run(3);
        let probe = other.signals().last().unwrap().probe;
        assert_eq!(own.poke(probe, 0), Err(Error::Foreign("probe")));
        assert_eq!(own.try_peek(probe), Err(Error::Foreign("probe")));
        assert_eq!((own.peek(probe), own.run_until(probe, 1, 9)), (0, 0));
        assert!(own.sampler(&[probe]).is_empty());
        let mut values = [7];
        own.sample(&other.sampler(&[probe]), &mut values);
        assert_eq!(values, [7]);

        let (_, ram) = other.memories().last().unwrap();
        assert_eq!(own.write_memory(ram, 0, [1]), Err(Error::Foreign("RAM")));
        assert!(own.read_memory(ram, 0, &mut values).is_err());

        let folder = tempfile::tempdir().unwrap();
        let options = wave::Options {
            vcd: Some(folder.path().join("a.vcd")),
            ..Default::default()
        };
        let mut recorder = Recorder::new(&other, &options).unwrap();
        assert_eq!(recorder.run_until(&mut own, probe, 1, 9), 0);
        recorder.run(&mut own, 2);
        let message = recorder.finish().unwrap_err().to_string();
        assert!(message.contains("another simulator"), "{message}");
        assert_eq!(own.get("count_q"), Ok(5));
    }
}
