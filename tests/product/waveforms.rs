//! VCD, FST and the save file: their values, the choice of signals and cycles, and their errors.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use paco::rtl::{Builder, Shape};
use paco::sim::Simulator;
use paco::sim::wave::{Options, Recorder};
use paco_rtl::rtl::Part;
use paco_rtl::sim::SignalKind;
use rand::{RngExt, SeedableRng};
use tempfile::{TempDir, tempdir};

use crate::random_netlist::{Random, random_netlist, stir};
use crate::waves_read::Waves;

/// Two lanes, each of which delays a counter by two stages.
fn pipeline() -> Simulator {
    let m = Builder::new("lane", "Two stages.");
    let count = m.input("count", 32);
    let draw = m.stage("draw", count.bit(0));
    let pair = draw.reg("pair", count.unpack(16));
    let pick = m.stage("pick", draw.valid);
    m.output("low", pick.reg("low", pair.at(0)));
    m.output("valid", pick.valid);
    let lane = m.finish().unwrap();

    let m = Builder::new("top", "A counter and two lanes.");
    let count = m.control("count", 32, 0);
    count.set(count + 1);
    for name in ["lane_0", "lane_1"] {
        let child = m.instance(name, &lane);
        child.connect("count", count);
        m.output(name, child.output("low"));
    }
    Simulator::new(&m.finish().unwrap()).unwrap()
}

fn both_formats() -> (TempDir, Options) {
    let folder = tempdir().unwrap();
    let options = Options {
        vcd: Some(folder.path().join("run.vcd")),
        fst: Some(folder.path().join("run.fst")),
        ..Options::default()
    };
    (folder, options)
}

fn read_both(options: &Options) -> [Waves; 2] {
    [&options.vcd, &options.fst].map(|path| Waves::read(path.as_ref().unwrap(), "paco_top"))
}

fn record(options: &Options, cycles: u64) -> u64 {
    let mut simulator = pipeline();
    let mut recorder = Recorder::new(&simulator, options).unwrap();
    recorder.run(&mut simulator, cycles);
    assert_eq!(simulator.cycle(), cycles);
    recorder.finish().unwrap()
}

fn numbers(digits: &[String]) -> Vec<u64> {
    let number = |digits: &String| u64::from_str_radix(digits, 2).unwrap();
    digits.iter().map(number).collect()
}

fn files(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn both_formats_hold_every_value_of_random_designs() {
    for seed in 0..6 {
        let mut simulator = Simulator::new(&random_netlist(seed, false)).unwrap();
        let (signals, random) = (
            simulator.signals().to_vec(),
            &mut Random::seed_from_u64(seed),
        );
        let (_folder, options) = both_formats();
        let mut recorder = Recorder::new(&simulator, &options).unwrap();
        let mut expected: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for _ in 0..30 {
            stir(&mut simulator, random);
            let reset = random.random_bool(0.1);
            simulator.set_reset(reset);
            let mut note = |name: String, digits| expected.entry(name).or_default().push(digits);
            note("rst".into(), u8::from(reset).to_string());
            for signal in &signals {
                let Shape { len, width } = signal.shape;
                let is_port = matches!(signal.kind, SignalKind::Input | SignalKind::Output);
                let (values, width) = (simulator.get_vector(&signal.path).unwrap(), width as usize);
                let whole = Shape::vector(len as usize, 1);
                for part in Part::of(&signal.path, if is_port { whole } else { signal.shape }) {
                    let digits = |i: u32| format!("{:0width$b}", values[i as usize]);
                    note(part.name, part.elements.rev().map(digits).collect());
                }
            }
            recorder.run(&mut simulator, 1);
        }
        assert_eq!(recorder.finish().unwrap(), 30);
        for mut waves in read_both(&options) {
            let implicit = |name: &str| name.ends_with("clk") || name.ends_with(".rst");
            waves.variables.retain(|name, _| !implicit(name));
            assert!(waves.variables == expected, "seed {seed}");
        }
    }
}

#[test]
fn the_window_counts_from_an_origin_that_is_set_later() {
    let (_folder, mut options) = both_formats();
    options.cycles = 20..=22;
    let mut simulator = pipeline();
    let count = simulator.find("count_q").unwrap();
    let mut recorder = Recorder::new(&simulator, &options).unwrap();
    recorder.set_origin(u64::MAX);
    recorder.run(&mut simulator, 100);
    recorder.set_origin(simulator.cycle());
    assert_eq!(recorder.idle_cycles(&simulator), 20);
    let ran = recorder.run_until(&mut simulator, count, 121, 999);
    assert_eq!((ran, recorder.idle_cycles(&simulator)), (21, 0));
    recorder.record(&mut simulator);
    assert!(!recorder.has_closed(&simulator));
    let ran = recorder.run_until(&mut simulator, count, 0, 999);
    assert_eq!((ran, recorder.idle_cycles(&simulator)), (999, u64::MAX));
    assert_eq!(recorder.finish().unwrap(), 3);
    for waves in read_both(&options) {
        assert_eq!(waves.times, [205, 215, 225]);
        assert_eq!(numbers(&waves.variables["count_q"]), [120, 121, 122]);
        assert_eq!(numbers(&waves.variables["lane_1.low_o"]), [118, 119, 120]);
    }
}

#[test]
fn a_window_that_never_opens_gives_files_with_no_cycle() {
    let (_folder, mut options) = both_formats();
    options.cycles = 50..=60;
    assert_eq!(record(&options, 50), 0);
    assert!(read_both(&options).iter().all(|w| w.times.is_empty()));
}

#[test]
fn a_run_of_many_blocks_loses_nothing() {
    let (_folder, options) = both_formats();
    assert_eq!(record(&options, 200_000), 200_000);
    for waves in read_both(&options) {
        let counts = numbers(&waves.variables["count_q"]);
        assert!(counts.into_iter().eq(0..200_000));
    }
}

#[test]
fn globs_choose_by_path_name_vector_or_instance() {
    let lane = "lane_1.clk lane_1.count_i lane_1.draw_pair_0_q lane_1.draw_pair_1_q \
        lane_1.draw_valid_q lane_1.low_o lane_1.pick_low_q lane_1.pick_valid_q lane_1.rst \
        lane_1.valid_o";
    for (globs, expected) in [
        ("paco_top.count_q", "count_q"),
        ("pick_v*", "lane_0.pick_valid_q lane_1.pick_valid_q"),
        (
            "lane_0.draw_pair_q",
            "lane_0.draw_pair_0_q lane_0.draw_pair_1_q",
        ),
        ("lane_[1-9].*_1_q count_q", "count_q lane_1.draw_pair_1_q"),
        ("lane_1", lane),
    ] {
        let (_folder, mut options) = both_formats();
        options.signals = globs.split(' ').map(str::to_owned).collect();
        record(&options, 2);
        for waves in read_both(&options) {
            let names: Vec<_> = waves.variables.into_keys().collect();
            assert_eq!(names.join(" "), format!("clk {expected} rst"));
        }
    }
}

#[test]
fn bad_options_are_refused_before_any_file_is_made() {
    type Change = fn(&mut Options);
    let cases: [(Change, &str); 7] = [
        (
            |o| o.signals = vec!["*".into(), "cuont_q*".into()],
            "no signal matches cuont_q*; similar names: count_q",
        ),
        (|o| o.signals = vec!["lane_[".into()], "unclosed character"),
        (
            |o| o.cycles = u64::MAX..=*o.cycles.start(),
            "end at cycle 0",
        ),
        (|o| o.prefix = "a b".into(), "legal Verilog names"),
        (|o| o.fst = o.vcd.clone(), "both the VCD and the FST"),
        (|o| o.fst = Some("-".into()), "FST needs a file"),
        (|o| o.fst.as_mut().unwrap().push("inside"), "cannot write"),
    ];
    for (change, expected) in cases {
        let (folder, mut options) = both_formats();
        change(&mut options);
        let error = Recorder::new(&pipeline(), &options).err().unwrap();
        assert!(error.to_string().contains(expected), "{error}");
        assert_eq!(files(folder.path()), 0);
    }
}

#[test]
fn an_unfinished_recording_leaves_the_old_file() {
    let (folder, options) = both_formats();
    let (mut simulator, vcd) = (pipeline(), options.vcd.as_ref().unwrap());
    fs::write(vcd, "old").unwrap();
    let mut recorder = Recorder::new(&simulator, &options).unwrap();
    recorder.run(&mut simulator, 10_000);
    drop(recorder);
    assert_eq!(fs::read_to_string(vcd).unwrap(), "old");
    assert_eq!(files(folder.path()), 1);
}

#[test]
fn the_save_file_groups_the_stages_and_spares_the_users_own() {
    let (folder, options) = both_formats();
    let path = folder.path().join("run.gtkw");
    record(&options, 2);
    let text = fs::read_to_string(&path).unwrap();
    let open = "@800200\n-lane_0: pick\n@28\npaco_top.lane_0.pick_valid_q\n\
        @24\npaco_top.lane_0.pick_low_q[15:0]\n@1000200\n-lane_0: pick\n";
    for part in [open, "@c00200\n-lane_1: pick\n", "run.fst\"\n"] {
        assert!(text.contains(part), "{text}");
    }
    fs::write(&path, text.replace("pick", "stale")).unwrap();
    record(&options, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    fs::write(&path, "[*] Mine\n").unwrap();
    record(&options, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), "[*] Mine\n");
}
